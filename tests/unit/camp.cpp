#include "camp.hpp"

Camp::Camp(std::size_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    ids.push_back(UnitId{i + 1});
    units.push_back({ids.back(),
                     static_cast<UnitId>((i + 1) % count + 1),
                     static_cast<int>(i),
                     {static_cast<float>(i), 1},
                     {3, 1, 2}});
  }
}

Unit* Camp::find(UnitId id) {
  const std::size_t index = static_cast<std::size_t>(id) - 1;
  return index < units.size() && !units[index].dead ? &units[index] : nullptr;
}

std::string Camp::text() const {
  json all = {score};
  for (const Unit& unit : units)
    all.push_back({unit.leader, unit.n, unit.position.x, unit.position.y, unit.items, unit.bag});
  return all.dump();
}

void bind_camp(sutra::Sutra<Unit, Camp>& rules) {
  rules.field("id", &Unit::id).field("leader", &Unit::leader).field("n", &Unit::n).field("position", &Unit::position);
  rules.field("items", &Unit::items).field("bag", &Unit::bag).field("x", &Vec2::x).field("y", &Vec2::y);
  rules.field("ids", &Camp::ids).field("score", &Camp::score);
  rules.field("chief", [](const Unit&, Camp& camp) { return camp.find(UnitId{1}); });
  rules.handle<UnitId>("unit", [](Camp& camp, UnitId id) { return camp.find(id); });
}

namespace {

json computed(const std::string& text) { return {{"$expr", text}}; }

}  // namespace

std::string RandomMemoryRules::number() {
  if (!locals_.empty() && below(3) == 0) return one_of(locals_);
  return one_of({"n",
                 "count",
                 "1",
                 "2",
                 "game.score",
                 "leader.n",
                 "chief.n",
                 "foe.n",
                 "leader.leader.n",
                 "gap",
                 "twice(n)",
                 "spot.x",
                 "bag[word]",
                 "pick(items)",
                 "sum(items, i => i * n)",
                 "maxBy(game.ids, u => u.n).n",
                 "floor(random(0, 3))",
                 "filter(game.ids, u => has(u)).length",
                 "round(length(spot - position))",
                 "word.length"});
}

std::string RandomMemoryRules::condition() {
  if (below(4) == 0) return one_of({"has(foe)", "has(leader)", "foe == leader", "count < 2", "clock.tick % 5 < 3"});
  const std::string left = number();
  return "floor(" + left + " + clock.tick) % 4 " + one_of({"< 2", "< 3", "!= 1", "== 0"});
}

json RandomMemoryRules::write() {
  const std::vector<std::pair<std::string, std::string>> others{
      {"foe", "minBy(filter(game.ids, u => has(u) and u != id), u => u.n)"},
      {"foe", "leader"},
      {"foe", "null"},
      {"spot", "position"},
      {"spot", "point(n, 0.5) * 0.5"},
      {"spot", "point(1, 2, 3)"},
      {"word", "'k' + text(n % 2)"},
      {"leader", "pick(game.ids)"},
      {"position", "point(spot.x, 2)"}};
  if (below(3) == 0) {
    const auto& other = others[below(others.size())];
    return {{"set", {{other.first, computed(other.second)}}}};
  }
  const std::string path = one_of(
      {"n", "count", "game.score", "leader.n", "chief.n", "foe.n", "bag[word]", "items[n % 3]", "spot.x", "boss.n"});
  return {{"set", {{path, computed("floor(abs(" + number() + ") + 1) % 7")}}}};
}

json RandomMemoryRules::leaf() {
  switch (below(9)) {
    case 0: return {{"task", "quick"}, {"out", {{"found", one_of({"count", "n"})}, {"who", "foe"}}}};
    case 1: return {{"task", "slow"}, {"data", {{"at", computed(one_of({"spot", "foe.position", "position"}))}}}};
    case 2: return {{"wait", 1 + below(3)}};
    case 3:
      return below(2) == 0 ? json{{"await", "ping"}} : json{{"emit", "ping"}, {"data", {{"who", computed("leader")}}}};
    case 4: return {{"if", condition()}};
    case 5: return {{"action", "tell"}, {"data", {{"value", computed(number())}}}};
    case 6: return {{"task", "slow"}};
    default: return write();
  }
}

json RandomMemoryRules::nodes(int depth) {
  json list = json::array();
  for (std::size_t left = 1 + below(3); left > 0; --left) list.push_back(node(depth - 1));
  return list;
}

json RandomMemoryRules::guarded(const json& child) {
  // No other node is this map. A reload could otherwise take this for one that has gained a `finally`.
  return {
      {"map", "opening"}, {"then", {{"sequence", {{{"action", "open"}}, child}}}}, {"finally", {{"action", "close"}}}};
}

json RandomMemoryRules::scored(int depth) {
  json made{{"selector", nodes(depth)}, {"reactive", below(3) > 0}};
  for (json& child : made["selector"]) child["score"] = "floor(" + number() + " + clock.tick / 3) % 4";
  if (made["reactive"] == true) made["bias"] = 0.5;
  return made;
}

json RandomMemoryRules::call(int depth) {
  if (!may_call_) return leaf();
  json made{{"subtree", "wrap"}, {"out", {{"tally", "count"}}}};
  made["options"] = {{"by", computed(number())}};
  made["slots"] = {{"work", node(depth - 1)}};
  return made;
}

json RandomMemoryRules::node(int depth) {
  if (depth <= 0) return leaf();
  json made;
  switch (below(13)) {
    case 0:
    case 1: made = guarded(node(depth - 1)); break;
    case 2: made = scored(depth); break;
    case 3: made = call(depth); break;
    case 4:
      made = {{"each", "item" + std::to_string(depth)}, {"in", one_of({"items", "map(game.ids, u => u.n)"})}};
      locals_.push_back(made["each"]);
      made["do"] = node(depth - 1);
      locals_.pop_back();
      break;
    case 5: made = {{"every", node(depth - 1)}, {"seconds", 1 + below(4)}, {"stagger", below(2) == 0}}; break;
    case 6: made = {{"limit", node(depth - 1)}, {"times", 1 + below(3)}}; break;
    case 7:
      made = {{"cooldown", node(depth - 1)},
              {"seconds", 2},
              {"shared", one_of({"a", "b"})},
              {"after", one_of({"success", "failure", "end"})}};
      break;
    case 8:
      made = {{"if", condition()}, {"recheck", below(2) == 0}, {"then", nodes(depth)}, {"else", nodes(depth - 1)}};
      break;
    case 9:
      made = {
          {one_of({"sequence", "selector"}), nodes(depth)}, {"reactive", true}, {"halt", one_of({"before", "after"})}};
      break;
    case 10: made = {{"parallel", nodes(depth)}, {"succeed", "any"}}; break;
    case 11: made = {{"timeout", node(depth - 1)}, {"seconds", 2}}; break;
    default: made = {{"sequence", nodes(depth)}};
  }
  if (below(5) == 0) made["id"] = "n" + std::to_string(++ids_);
  return made;
}

json RandomMemoryRules::subtree() {
  may_call_ = false;
  locals_ = {"tally", "options.by"};
  const json step{{"set", {{"tally", computed("(tally + 1) % 5")}}}};
  json made{{"options", {{"by", 1}}}, {"variables", {{"tally", computed("floor(abs(options.by)) % 5")}}}};
  made["tree"] = guarded({{"sequence", {step, node(1), {{"slot", "work"}}}}});
  may_call_ = true;
  locals_.clear();
  return made;
}

json RandomMemoryRules::rules() {
  json made = json::parse(R"json({
    "variables": {"count": 0, "foe": null, "spot": {"x": 1, "y": 2}, "word": "k0"},
    "values": {"boss": "leader.leader", "gap": "has(leader) ? distance(position, leader.position) : 0"},
    "maps": {"opening": {}},
    "functions": {"twice": {"parameters": ["a"], "returns": "a * 2 + count"}},
    "on": {"ping": [{"set": {"foe": {"$expr": "event.who"}}}, {"attach": {"$expr": "count < 3 ? 'busy' : 'idle'"}, "for": 3}]},
    "behaviors": {"idle": {}, "busy": {"variables": {"home": {"$expr": "position"}}}},
    "initial": "out",
    "states": {"out": {"variables": {"mood": {"$expr": "n"}}}, "in": {"history": true, "initial": "a", "states": {"a": {}, "b": {}},
               "transitions": [{"from": "a", "to": "b", "ended": true}, {"from": "b", "to": "a", "after": 4}]}},
    "transitions": [{"from": "out", "to": "in.b", "ended": "failure"}, {"from": "out", "to": "in", "after": 5},
                    {"from": "in", "to": "out", "when": "clock.tick % 7 == 0"}]})json");
  made["subtrees"]["wrap"] = subtree();
  made["tree"] = nodes(4);
  made["states"]["in"]["states"]["a"]["tree"] = nodes(2);
  made["states"]["in"]["states"]["b"]["tree"] = nodes(2);
  locals_ = {"mood"};
  made["states"]["out"]["tree"] = nodes(3);
  locals_ = {"home.x"};
  made["behaviors"]["busy"]["tree"] = nodes(2);
  locals_.clear();
  return made;
}

void RandomMemoryRules::edit(json& list) {
  const auto at = list.begin() + static_cast<std::ptrdiff_t>(below(list.size()));
  const std::size_t how = below(5);
  if (how == 0)
    list.insert(at, node(2));
  else if (how == 1 && list.size() > 1)
    list.erase(at);
  else if (how == 2)
    *at = guarded(*at);
  else if (how == 3 && at->contains("finally"))
    *at = json((*at)["then"]["sequence"][1]);
  else
    std::reverse(list.begin(), list.end());
}

json RandomMemoryRules::edited(json rules) {
  edit(rules["tree"]);
  if (below(2) == 0) edit(rules["states"]["out"]["tree"]);
  if (below(2) == 0) edit(rules["behaviors"]["busy"]["tree"]);
  if (below(4) == 0) rules["subtrees"]["wrap"] = subtree();
  rules["variables"]["added" + std::to_string(below(3))] = below(2) == 0 ? json(1) : json();
  return rules;
}
