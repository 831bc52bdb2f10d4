// In these patterns, `text` in backticks stands for {"$expr": "text"}.
#include "village_rules.hpp"

#include "village_expressions.hpp"

namespace {

Grammar values() {
  return {
      {"bool", {{"true", "false"}}},
      {"spot", {{"`@point`", "`@place`", R"({"x": 1, "y": 0.1})", R"({"x": `@num`, "y": `n`})"}}},
      {"target", {{"`@flat`", "`@flat`", "`@flat`", R"({"x": 3, "y": 0.1})", R"({"x": `@num`, "y": 2})"}}},
      {"value",
       {{"`@any`", "`@any`", "`@any`", "`@any`", "@spot", "null", "7", R"("text")", "[`@any`, 1]",
         R"({"x": `@num`, "tag": `@word`})"}}},
      {"write",
       {{R"("n": `@int % 7`)",
         R"("food": `@num`)",
         R"("wealth": `@num`)",
         R"("awake": `@test`)",
         R"("trade": `@trade`)",
         R"("rota[@index]": `@name`)",
         R"("name": `@word`)",
         R"("mate": `@who`)",
         R"("rival": `@who`)",
         R"("rival": null)",
         R"("cargo": `@crate`)",
         R"("stores[@index]": `@crate`)",
         R"("position": @target)",
         R"("place": @target)",
         R"("home": @target)",
         R"("goal": @target)",
         R"("goal": null)",
         R"("luck": `@num`)",
         R"("aim.z": `@num`)",
         R"("route[@index]": @target)",
         R"("route": `@points`)",
         R"("friends": `@people`)",
         R"("chores[@index].effort": `@int`)",
         R"("purse": `@purse`)",
         R"("badge": `@badge`)",
         R"("mate.n": `@int % 7`)",
         R"("load.position": @target)",
         R"("game.well": @target)",
         R"("speed": `base(speed) + @digit - 1`)",
         R"("armour": `(base(armour) + 3) % 11`)",
         R"("mood": `base(mood) * 0.5 + food`)",
         R"("grit": `n * 2`)"}}},
      {"output", {{R"("amount": "wealth")", R"("who": "mate")", R"("at": "home")", R"("path": "route")"}}},
      {"walk",
       {{R"({"to": @target, "pace": `@num`})", R"({"to": @target, "pace": `speed`, "tries": @digit})",
         R"({"to": @target, "pace": 0.1, "tries": `@int % 4`})", R"({"to": {"x": 1, "y": 2}, "pace": 3})",
         R"({"to": @target, "pace": `speed * 1.5`, "tries": `counts[@index]`})"}}},
      {"haul",
       {{R"({"crate": `@crate`, "trade": "smith", "gently": @bool})",
         R"({"crate": `@crate`, "trade": `@trade`, "gently": `@test`, "helper": `@who`})",
         R"({"crate": `@crate`, "trade": `@name`, "gently": true, "to": @target, "helper": null})",
         R"({"crate": `@crate`, "trade": `@trade`, "gently": false, "to": `goal`})"}}},
      {"study",
       {{R"({"word": `@word`, "route": `@points`, "purse": `@purse`})",
         R"({"word": "w", "route": [@target], "purse": {"coins": `@int`, "debt": 0.1, "open": true}, "aim": `aim`})"}}},
      {"call", {{R"({"who": `@who`, "at": @target, "amount": `@num`, "trade": `@trade`})"}}},
      {"boon",
       {{"{}", R"({"by": `@num`})", R"({"by": 2, "tag": `@word`})", R"({"by": 0.1, "gift": @value})",
         R"({"shape": {"x": `@num`, "y": 2}, "gift": `@who`})", R"({"shape": @spot})"}}},
      {"behavior", {{R"("haste")", R"("curse")", R"("errand")"}}},
      {"id", {{R"("haste")", R"("curse")", R"("extra")", "`'k' + text(n % 3)`"}}},
      {"attribute", {{"speed", "speed", "armour", "mood", "grit", "power"}}},
      {"apply", {{"value * 2", "value + 0.1", "value - n", "value * 0.5 + food", "max(value, 3)", "value + 1"}}},
      {"modifier",
       {{R"({"attribute": "@attribute", "apply": "@apply"})",
         R"({"attribute": "@attribute", "apply": "@apply", "order": @digit})"}}},
      {"limits", {{"", R"(, "min": 0)", R"(, "min": 1, "max": 6)", R"(, "max": 5, "clampBase": false)"}}},
  };
}

Grammar leaves() {
  return {
      {"tell",
       {{R"({"action": "tell", "data": {"a": @value}})", R"({"action": "tell", "data": {"a": `@badge`, "b": @value}})",
         R"({"action": "tell", "data": {"a": `@any`, "b": `@any`}})"}}},
      {"set", {{R"({"set": {@write}})"}}},
      {"request",
       {{R"({"emit": "call", "data": @call})", R"({"emit": "news", "data": {"what": @value}})",
         R"({"attach": @behavior, "options": @boon, "for": @digit.5})",
         R"({"attach": @behavior, "id": @id, "options": @boon})", R"({"attach": @behavior, "id": @id, "for": 2})",
         R"({"detach": @id})"}}},
      {"instant", {{"@tell", "@tell", "@set", "@set", "@set", R"({"action": "greet", "data": @call})"}}},
      {"task",
       {{R"({"task": "walk", "data": @walk})", R"({"task": "march", "data": @walk})",
         R"({"task": "stray", "data": @walk})", R"({"task": "ask", "data": @walk, "out": {@output}})",
         R"({"task": "haul", "data": @haul, "out": {@output}})", R"({"task": "study", "data": @study})",
         R"({"task": "look", "out": {@output}})", R"({"task": "work", "data": {"a": @value}, "out": {@output}})",
         R"({"task": "toil", "data": {"a": @value, "b": `@any`}})",
         R"({"task": "order", "data": {"a": @value}, "out": {@output}})"}}},
      {"leaf", {{"@instant", "@instant", "@task", "@task", "@task", "@request", R"({"wait": @digit})"}}},
  };
}

Grammar nodes() {
  return {
      {"score", {{"@num", "@int", "@test ? 2 : 0", "1", "clock.tick % 3", "@test ? 1 : 0.75"}}},
      {"choice", {{R"({"score": "@score", "sequence": [@node]})", R"({"score": "@score", "sequence": [@task]})"}}},
      {"loop",
       {{R"("in": "@numbers", "each": "k#", @num=k#;@any=k#;@body)",
         R"("in": "@points", "each": "q#", @place=q#;@flat=q#;@body)",
         R"("in": "@people", "each": "p#", @who=p#;@write="p#.n": `@digit`;@body)",
         R"("in": "@chores", "each": "c#", @chore=c#;@flat=c#.at;@trade=c#.trade;@body)",
         R"("in": "game.stock", "each": "c#", @crate=c#;@body)", R"("in": "shifts", "each": "t#", @trade=t#;@body)",
         R"("in": [{"x": 1, "y": 2}, {"x": 0.1, "y": 0}], "each": "q#", @place=q#;@flat=q#;@body)",
         R"("in": [1, "two", null, [3]], "each": "v#", @any=v#;@body)"}}},
      {"body", {{R"("do": @round)", R"("index": "i#", @index=i#;@int=i#;"do": @round)"}}},
      {"round", {{"@node", "@task", R"({"succeed": {"sequence": [@tell, @node]}})"}}},
      {"node",
       {{"@leaf", "@leaf", R"({"sequence": [@set, @tell, @task]})"},
        {R"({"sequence": [@node, @node, @node]})", R"({"sequence": [@node, @node], "resume": true})",
         R"({"selector": [{"if": "@test", "then": @node}, @node], "reactive": true})",
         R"({"selector": [@choice, @choice, @choice], "reactive": true, "bias": 0.25})",
         R"({"selector": [@choice, @choice], "reactive": @bool})",
         R"({"if": "@test", "recheck": @bool, "then": @node, "else": @node})",
         R"({"parallel": [@node, @node], "succeed": "any"})", R"({"timeout": @node, "seconds": 1})",
         R"({"sequence": [@node], "finally": [@set, @instant]})", R"({@loop})", R"({"resume": true, @loop})",
         R"({"if": "clock.tick % 4 > 0", "then": {"resume": true, @loop}})"},
        3}},
  };
}

Grammar subtrees() {
  return {
      {"travel", {{R"({"options": {"to": null, "by": 1},
          @place=options.to;@flat=options.to;@num=options.by;
          "variables": {"path": null, "start": `@point`, "steps": 0}, "memory": {"trips": 0, "kept": null},
          @points=path;@place=start;@int=trips;@any=kept;@write="kept": @value;@write="steps": `steps + 1`;
          "tree": {"sequence": [
            {"set": {"trips": `trips + 1`}}, @instant,
            {"task": "ask", "data": @walk, "out": {"path": "path"}},
            {"each": "corner", "in": "path", "do": {"task": "walk", "data": {"to": `corner`, "pace": `speed`, "tries": 1}}},
            @node], "finally": @instant}})"}}},
      {"hold", {{R"({"options": {"whom": null, "thing": null, "tag": "smith"},
          @who=options.whom;@any=options.thing;@word=options.tag;
          "variables": {"mine": `options.thing`, "held": `@who`}, "memory": {"seen": `@place`, "note": "n"},
          @any=mine;@who=held;@place=seen;@word=note;@write="mine": @value;@write="seen": @spot;@write="note": `@word`;
          @output="who": "held";@output="at": "seen";
          "tree": {"sequence": [@leaf, {"slot": "job", "default": @task}, @instant], "finally": [@tell, @set]}})"}}},
      {"visit",
       {{R"({"subtree": "travel", "options": {"to": @target, "by": `@num`}})",
         R"({"subtree": "travel", "options": {"to": @target}, "out": {"path": "way", "start": "spot"}})",
         R"({"subtree": "hold", "options": {"whom": `@who`, "thing": @value}, "out": {"mine": "stuff", "held": "foe"}})",
         R"({"subtree": "hold", "options": {"whom": `@who`, "tag": `@word`}, "slots": {"job": @task}})"}}},
      // The task that starts reads what the `finally` of the one that it interrupts has just written.
      {"handover",
       {{R"({"reactive": true, "selector": [
          {"if": "clock.tick % 4 > 1", "task": "@walker", "data": {"to": `mark`, "pace": `total`}},
          {"sequence": [@task, {"wait": 3}], "finally": {"set": {"mark": @target, "total": `total + 1`}}}]})",
         R"({"reactive": true, "bias": 0.5, "selector": [
          {"score": "clock.tick % 4", "task": "toil", "data": {"a": `stuff`, "b": `foe`, "c": `word`}},
          {"score": 1, "wait": 3, "finally": {"set": {"stuff": @value, "foe": `@who`, "word": `@word`}}}]})"}}},
      {"walker", {{"walk", "march", "stray", "ask"}}},
  };
}

Grammar blocks() {
  return {
      {"state", {{R"({"variables": {"own#": `@any`, "at#": @spot, "sum#": 0},
          @any=own#;@place=at#;@num=sum#;@write="own#": @value;@write="at#": @spot;@write="sum#": `@num`;
          "modifiers": [@modifier], "enter": @instant, "exit": @tell, "tree": @node@history})"}}},
      {"history", {{"", R"(, "history": "deep")"}}},
      {"options", {{R"("options": {"by": 1, "tag": "t", "gift": null, "shape": {"x": 1, "y": 0}})"}}},
      {"charm", {{R"({@options, @apply=value + options.by;@apply=value * options.shape.x;
          @apply=options.tag == 'smith' ? 0 : value;"modifiers": [@modifier, @modifier]})"}}},
      {"errand", {{R"({@options, @num=options.by;@word=options.tag;@any=options.gift;@place=options.shape;
          "variables": {"got": `options.gift`, "from": `@place`}, @any=got;@place=from;@write="got": @value;
          "modifiers": [{"attribute": "@attribute", "apply": "value - options.by"}],
          "on": {"call": @instant}, "exit": @tell, "tree": {"sequence": [@tell, @task, @instant]}})"}}},
      {"oncall", {{R"(@who=event.who;@place=event.at;@flat=event.at;@num=event.amount;@trade=event.trade;
          [@instant, @instant, {"set": {"foe": `event.who`}}])"}}},
      {"onnews", {{R"(@any=event.what;[@tell, {"set": {"stuff": `event.what`}}])"}}},
      {"onchange", {{R"({"action": "tell", "data": {"a": `event.value`, "b": `event.previous`}})"}}},
      {"use", {{"[]", "[]", R"(["errand"])", R"([{"name": "haste", "options": {"by": `n`}}])"}}},
      {"root", {{R"({
          "attributes": {"speed": {"base": 2@limits}, "armour": {"base": 1@limits}, "mood": {"base": 3@limits},
                         "grit": {"base": 1@limits}, "power": {"derive": "speed * 2 + armour"}},
          "variables": {"tally": 0, "total": 0.5, "flag": false, "word": "smith", "foe": `mate`, "box": null,
                        "spot": @origin, "mark": @origin, "way": `route`, "crew": `friends`, "wallet": `purse`,
                        "job": null, "stuff": null, "token": null, "table": {"farmer": 1, "smith": 2, "guard": 0}},
          @int=tally;@num=total;@num=table[@trade];@test=flag == true;@word=word;@who=foe;@crate=box;@place=spot;
          @place=mark;@flat=mark;@points=way;@people=crew;@purse=wallet;@chore=job;@any=stuff;@any=spot;
          @write="tally": `@int % 9`;@write="total": `@num`;@write="flag": `@test`;@write="word": `@word`;
          @write="foe": `@who`;@write="box": `@crate`;@write="spot": @spot;@write="spot.x": `@num`;
          @write="mark": @target;@write="way": `@points`;@write="way[@index]": @target;@write="crew": `@people`;
          @write="wallet": `@purse`;@write="wallet.coins": `@int`;@write="job": `@chore`;@write="stuff": @value;
          @write="table[@trade]": `@num`;@write="foe.food": `@num`;@write="box.weight": `@int`;
          @write="mark": `spot`, "spot": `mark`;@write="foe": null, "box": null;
          @output="who": "foe";@output="at": "spot";@output="at": "mark", "amount": "total";@output="path": "way";
          @output="purse": "wallet", "crate": "box";@output="at": "stuff";
          @rest)"}}},
      {"origin", {{"`position`", "`home`", R"({"x": 1, "y": 2})", "`point(n, 0.1)`"}}},
      {"rest", {{"@parts", "@parts", "@parts", R"(@write="token": `@badge`;@badge=token;@any=token;@parts)"}}},
      {"parts", {{R"(
          "subtrees": {"travel": @travel, "hold": @hold},
          "behaviors": {"haste": @charm, "curse": @charm, "errand": @errand}, "use": @use,
          "on": {"call": @oncall, "news": @onnews, "changed:@attribute": @onchange},
          @leaf=@visit;@leaf=@visit;@leaf=@handover;@leaf=@instant;@leaf=@task;
          "tree": [@node, @node, @instant], "initial": "s0", "states": {"s0": @state, "s1": @state},
          "transitions": [{"from": "s0", "to": "s1", "when": "@test"}, {"from": "s0", "to": "s1", "on": "news"},
                          {"from": "s1", "to": "s0", "after": 3, "do": @instant}]})"}}},
  };
}

Grammar whole_grammar() {
  Grammar all = village_expressions();
  for (const auto part : {values, leaves, nodes, subtrees, blocks}) all.merge(part());
  return all;
}

}  // namespace

json village_rules(std::uint64_t seed) {
  static const Grammar grammar = whole_grammar();
  RandomRules random(seed);
  std::string text;
  bool inside = false;
  for (const char c : random_text(grammar, "@root", random)) {
    if (c == '`') {
      text += inside ? R"("})" : R"({"$expr": ")";
      inside = !inside;
    } else {
      text += c;
    }
  }
  return json::parse(text);
}
