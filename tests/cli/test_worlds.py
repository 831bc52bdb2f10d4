"""A scenario can take every branch that the game takes: handles, the game's types, checks, behaviors and shared set-up."""

import json

from support import CliTest

ACTOR = {"fields": {"hp": "int32", "heat": "float", "mood": {"enum": ["CALM", "ANGRY"]},
                    "foe": {"handle": {"type": 0}, "name": "actor"}}, "new": {"hp": 20}}
VOCABULARY = {"vocabulary": 3, "entity": {"type": 0}, "game": {"fields": {"gold": "int32", "foes": {"list": ACTOR["fields"]["foe"]}}}, "types": [ACTOR]}
TAKE = {"variables": {"crate": None}, "tree": {"if": "not has(crate)", "sequence": [
    {"set": {"crate": {"$expr": "filter(game.free, c => has(c) and not c.taken)[0]"}}}, {"if": "has(crate)"}, {"set": {"crate.taken": True}}]}}


def handle(path):
    return {"$handle": path}


class WorldTest(CliTest):
    def play(self, rules, *steps, status=0, **keys):
        return self.cli("test", self.write("t.json", {"rules": rules, "entities": [{}], "steps": list(steps), **keys}), status=status).stdout


class Handles(WorldTest):
    YARD = {"crates": {"a": {"taken": False}, "b": {"taken": False}}, "free": [handle("game.crates.a"), handle("game.crates.b")]}

    def test_two_colonists_never_take_one_crate(self):
        held = [{"crate": handle("game.crates.a")}, {"crate": handle("game.crates.b")}, {"crate": None}]
        self.play(TAKE, {"check": {"variables": held, "game": {"crates.b.taken": True}}}, entities=[{}, {}, {}], game=self.YARD)
        self.assertIn("game.crates.a", self.play(TAKE, {"check": {"variables": held[1:]}}, entities=[{}, {}], game=self.YARD, status=1))

    def test_one_is_dead_once_nothing_is_there(self):
        rules = {"if": "has(foe)", "set": {"foe.hp": {"$expr": "foe.hp - 1"}}, "else": {"action": "alone"}}
        self.play([rules], {"expect": [], "check": {"game": {"bob.hp": 4}}}, {"game": {"bob": None}, "expect": ["alone"]},
                  {"game": {"bob": {"hp": 5}}, "expect": ["alone"]}, {"entities": [{"foe": handle("game.bob")}], "expect": []},
                  entities=[{"foe": handle("game.bob")}], game={"bob": {"hp": 5}})

    def test_one_to_nowhere_gets_a_place_and_a_fix(self):
        said = self.play([], {}, entities=[{"foe": handle("game.actors.bobb")}], game={"actors": {"bob": {}}}, status=1)
        self.assertRegex(said, r'(?s)t\.json:1:\d+: error: this handle leads nowhere.*fix: did you mean "bob"')
        self.assertIn("starts with game or entities", self.play([], {}, entities=[{"foe": handle("bob")}], status=1))

    def test_none_leads_to_an_entity_that_is_streamed(self):
        lines = "{}\n" * 3 + json.dumps({"foe": handle("entities[0]")})
        self.assertIn("one at a time", self.cli("run", self.write("r.json", [{"action": "a"}]), "-", stdin=lines, status=1).stderr)

    def test_a_save_keeps_them(self):
        self.write("r.json", {"variables": {"foe": {"$expr": "game.foes[0]"}}, "tree": {"set": {"foe.hp": {"$expr": "foe.hp - 1"}}}})
        self.write("s.json", {"entities": [{}], "game": {"bob": {"hp": 9}, "foes": [handle("game.bob")]}})
        self.cli("run", "r.json", "s.json", "--ticks", 2, "--save", "save.json")
        [last] = self.events("r.json", "s.json", "--ticks", 3, "--resume", "save.json", "--final")
        self.assertEqual((last["final"]["game"]["bob"], last["final"]["variables"]), ({"hp": 4}, [{"foe": handle("game.bob")}]))


class Types(WorldTest):
    def typed(self, tree, *steps, **keys):
        return self.play({"$vocabulary": self.write("v.json", VOCABULARY), "tree": tree}, *steps, **keys)

    def test_a_field_that_is_left_out_is_as_in_a_new_struct(self):
        self.typed([], {"check": {"entities": [{"hp": 20, "heat": 0, "mood": "CALM", "foe": None}], "game": {"gold": 0}}})

    def test_a_float_rounds_and_an_int_stays_whole(self):
        self.typed([{"set": {"heat": 16777217}}, {"if": "heat == 16777216", "action": "rounded"}], {"expect": ["rounded"]})
        self.assertIn("does not fit", self.typed([], {"entities": [{"hp": 1.5}]}, status=1))
        self.assertIn("fraction", self.typed({"set": {"hp": {"$expr": "hp / 3"}}}, {}, status=1))

    def test_what_the_game_lacks_is_an_error(self):
        self.assertIn('did you mean "heat"', self.typed([], {}, entities=[{"haet": 1}], status=1))
        self.assertIn('did you mean "ANGRY"', self.typed([], {"entities": [{"mood": "ANGYR"}]}, status=1))
        self.assertIn("mana", self.typed({"if": "mana > 0", "action": "cast"}, {}, status=1))
        self.assertIn("glod", self.typed([], {"check": {"game": {"glod": 0}}}, status=1))

    def test_entities_hurt_each_other_through_the_games_handles(self):
        self.typed({"if": "has(foe)", "set": {"foe.hp": {"$expr": "foe.hp - 3"}}}, {"check": {"entities": [{"hp": 20}, {"hp": 17}]}},
                   entities=[{"foe": handle("entities[1]")}, {}])

    def test_an_object_in_a_handles_place_ends_with_its_field_unless_the_new_value_keeps_it(self):
        rules = {"$vocabulary": self.write("v.json", VOCABULARY), "variables": {"first": {"$expr": "game.foes[0]"}, "second": {"$expr": "game.foes[1]"}}}
        for foes, first, second in [([{"hp": 2}], None, None), ([handle("game.foes[1]")], None, {"hp": 2}),
                                    ([handle("game.foes[1]"), handle("game.foes[0]")], handle("game.foes[1]"), handle("game.foes[0]"))]:
            self.play(rules, {"game": {"foes": foes}, "check": {"variables": [{"first": first, "second": second}]}}, game={"foes": [{"hp": 1}, {"hp": 2}]})
        self.assertIn("$handle", self.typed([], {}, entities=[{"foe": 1}], status=1))

    def test_an_object_is_found_where_the_rules_have_moved_it(self):
        living = {"set": {"game.foes": {"$expr": "filter(game.foes, f => f.hp > 0)"}}}
        for change, left in ({"foes[1]": {"hp": 30}}, [20, 30]), ({"foes": [handle("game.foes[0]")]}, [20]):
            self.typed(living, {}, {"game": change}, game={"foes": [{"hp": 0}, {"hp": 20}]}, final={"game": {"foes": [{"hp": hp} for hp in left]}})

    def test_a_save_keeps_such_objects_when_the_game_gains_a_field(self):
        self.write("r.json", {"$vocabulary": self.write("v.json", VOCABULARY), "variables": {"foe": {"$expr": "game.foes[0]"}},
                              "tree": {"set": {"foe.hp": {"$expr": "foe.hp - 1"}}}})
        self.cli("run", "r.json", self.write("s.json", {"entities": [{}], "game": {"foes": [{"hp": 9}]}}), "--save", "save.json")
        self.write("v.json", {**VOCABULARY, "types": [{**ACTOR, "fields": {"age": {"enum": ["x"]}, **ACTOR["fields"]}}]})
        self.assertEqual(self.events("r.json", "s.json", "--resume", "save.json", "--final")[0]["final"]["game"]["foes"][0]["hp"], 7)

    def test_a_vocabulary_that_leads_on_for_ever_is_an_error(self):
        loop = {"fields": {"f": {"handle": {"handle": "int32", "name": "a"}, "name": "a"}}}
        tree = {"fields": {"f": {"list": {"type": 0}}}, "new": {"f": [{}, {}, {}]}}
        for actor, entity in (loop, {"f": {}}), (tree, {}):
            vocabulary = self.write("v.json", {**VOCABULARY, "game": {"fields": {}}, "types": [actor]})
            self.assertIn("vocabulary again", self.play({"$vocabulary": vocabulary, "tree": []}, {}, entities=[entity], status=1))

    def test_an_archetype_is_held_to_its_bases_vocabulary(self):
        self.write("base/r.json", {"$vocabulary": "../" + self.write("v.json", VOCABULARY), "tree": []})
        self.assertIn("haet", self.play({"extends": "base/r.json"}, {}, entities=[{"haet": 1}], status=1))


class Steps(WorldTest):
    RULES = {"attributes": {"speed": {"base": 10}}, "initial": "idle", "states": {"idle": {"variables": {"naps": 2}}, "busy": {}},
             "transitions": [{"from": "idle", "to": "busy", "on": "work"}],
             "behaviors": {"haste": {"options": {"by": 2}, "variables": {"left": 7}, "modifiers": [{"attribute": "speed", "apply": "value * options.by"}]}}}

    def test_each_check_passes_on_what_is_so_and_on_nothing_else(self):
        step = {"attach": [{"name": "haste", "options": {"by": 3}, "entity": 0}], "send": [{"name": "work", "entity": 1}]}
        for right, wrong in [({"attributes": [{"speed": 30}, {"speed": 10}]}, {"attributes": [{"speed": 10}]}),
                             ({"entities": [{"speed": 10}]}, {"entities": [{"speed": 30}]}),
                             ({"variables": [{"naps": 2, "haste.left": 7}]}, {"variables": [{}, {"naps": 2}]}),
                             ({"states": [["idle"], ["busy"]]}, {"states": [["idle"], ["idle"]]}),
                             ({"states": ["idle", "busy"]}, {"states": ["idle", "idle"]})]:
            self.play(self.RULES, {**step, "check": right}, entities=[{}, {}])
            self.play(self.RULES, {**step, "check": wrong}, entities=[{}, {}], status=1)

    def test_a_behavior_is_attached_and_detached_as_by_the_game(self):
        speed = [{"check": {"attributes": [{"speed": value}]}} for value in (10, 20)]
        self.play(self.RULES, {"attach": ["haste"], **speed[1]}, {"detach": ["haste"], **speed[0]},
                  {"attach": [{"name": "haste", "for": 2}], **speed[1]}, {"ticks": 2, **speed[0]}, dt=1)
        self.assertRegex(self.play(self.RULES, {"attach": ["hast"]}, status=1), r"(?s)t\.json:1:\d+: error.*haste")

    def test_what_would_check_or_do_nothing_fails(self):
        self.assertIn("no behavior has the id", self.play(self.RULES, {"detach": ["zzz"]}, status=1))
        self.assertIn("checks nothing", self.play([{"action": "go", "data": {"to": 1}}], {"never": [{"name": "go", "data": {"too": 1}}]}, status=1))

    def test_memory_is_checked_while_its_subtree_is_idle_or_its_state_is_left(self):
        rules = {**self.RULES, "subtrees": {"tally": {"memory": {"n": 0}, "tree": {"set": {"n": {"$expr": "n + 1"}}}}},
                 "states": {"idle": {"history": "deep", "tree": {"subtree": "tally"}}, "busy": {}}}
        check = {"check": {"variables": [{"tally.n": 2}]}}
        self.play(rules, {"ticks": 2, **check}, {"send": [{"name": "work"}], "states": ["busy"], **check})

    def test_a_key_that_looks_like_a_path_is_one(self):
        players = {"players": [{"health": 1}, {"health": 2, "name": "b"}]}
        self.play([], {"game": {"players[1].health": 0}}, game=players, final={"game": {"players": [{"health": 1}, {"health": 0, "name": "b"}]}})
        self.assertIn("where nothing is", self.play([], {"game": {"player[1].health": 0}}, game=players, status=1))
        self.play([], {"game": {"a.b": 2}}, game={"a.b": 1}, final={"game": {"a.b": 2}})


class SharedSetUp(CliTest):
    def file(self, *scenarios):
        return self.write("t.json", {"rules": [{"if": "hp < game.limit", "task": "flee"}],
                                     "game": {"limit": 5}, "entities": [{"hp": 1}], "tasks": {"flee": {"ticks": 0}}, "scenarios": list(scenarios)})

    def test_each_scenario_starts_from_it_with_its_own_keys_laid_over(self):
        fled = [{"includes": [["success", "flee"]]}]
        self.file({"name": "a", "game": {"limit": 0}, "steps": [{"expect": []}]}, {"name": "b", "steps": fled},
                  {"name": "c", "entities": [{"hp": 9}, {"hp": 2}], "steps": [{"includes": [{"name": "flee", "entity": 1}], "never": [{"entity": 0}]}]})
        self.assertEqual(self.cli("test", ".").stdout, "3 passed, 0 failed\n")
        self.cli("check", "t.json", "--werror")

    def test_update_writes_into_the_scenario(self):
        self.cli("test", self.file({"name": "a", "steps": [{"expect": []}]}), "--update")
        self.assertEqual(json.loads((self.folder / "t.json").read_text())["scenarios"][0]["steps"], [{"expect": [["start", "flee"], ["success", "flee"]]}])

    def test_two_scenarios_cannot_have_one_name(self):
        self.assertRegex(self.cli("test", self.file({"name": "a"}, {"name": "a"}), status=1).stdout, r"(?s)t\.json:1:\d+: error: .*has this name too.*fix: ")
        self.assertIn("has this name too", self.cli("check", "t.json", status=1).stderr)
