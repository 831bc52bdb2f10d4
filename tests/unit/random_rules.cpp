#include "random_rules.hpp"

#include <cmath>

// Each draw is a statement of its own, as the order in which arguments are evaluated differs between compilers.

std::size_t RandomRules::below(std::size_t limit) {
  state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<std::size_t>((state_ >> 33U) % limit);
}

Enemy RandomRules::enemy() {
  Enemy e;
  e.armed = below(2) == 1;
  e.kind = static_cast<Kind>(below(3));
  e.i8 = pick<std::int8_t>({-128, -1, 0, 1, 2, 127});
  e.u8 = pick<std::uint8_t>({0, 1, 2, 127, 128, 255});
  e.i16 = pick<std::int16_t>({-32768, -1, 0, 2, 256, 32767});
  e.u16 = pick<std::uint16_t>({0, 1, 255, 256, 65535});
  e.ammo = pick({INT32_MIN, -1, 0, 1, 2, 50, INT32_MAX});
  e.u32 = pick<std::uint32_t>({0, 1, 50, 0x80000000, UINT32_MAX});
  e.health = pick<float>({-INFINITY, -2.5F, -0.0F, 0, 0.5F, 1, 50, INFINITY, NAN, -NAN});
  e.f64 = pick<double>({-HUGE_VAL, -2.5, -0.0, 0, 0.5, 50, 1e300, std::nan(""), -std::nan("")});
  e.i64 = pick<std::int64_t>({INT64_MIN, -1, 0, 50, 9007199254740993, INT64_MAX});
  e.u64 = pick<std::uint64_t>({0, 1, 9007199254740993, std::uint64_t{1} << 63U, UINT64_MAX});
  e.name = pick({"", "a", "b"});
  e.position.x = pick<float>({-1, 0, 2});
  return e;
}

json to_json(const Enemy& e) {
  return {{"armed", e.armed},   {"kind", std::array{"BOSS", "GRUNT", "ARCHER"}[static_cast<std::size_t>(e.kind)]},
          {"i8", e.i8},         {"u8", e.u8},
          {"i16", e.i16},       {"u16", e.u16},
          {"ammo", e.ammo},     {"u32", e.u32},
          {"health", e.health}, {"f64", e.f64},
          {"i64", e.i64},       {"u64", e.u64},
          {"name", e.name},     {"position", {{"x", e.position.x}}}};
}

json RandomRules::comparison() {
  static const json numbers = json::parse(
      "[-1e30, -32768, -129, -128, -2.5, -1, 0, 0.5, 1, 2, 50, 127, 128, 255, 256, 65535, 2147483648, 4294967296, "
      "9007199254740992, 18446744073709551615]");
  json made{{"op", pick({"==", "!="})}};
  const std::size_t what = below(10);
  if (what == 0) {
    made.update({{"property", "armed"}, {"value", below(2) == 1}});
  } else if (what == 1) {
    made.update({{"property", "kind"}, {"value", pick({"BOSS", "GRUNT", "ARCHER"})}});
  } else if (what == 2) {
    made.update({{"property", "name"}, {"value", pick({"", "a", "c"})}});
  } else {
    made["op"] = pick({"==", "!=", "<", "<=", ">", ">="});
    if (what == 3)
      made["gameProperty"] = "score";
    else
      made["property"] = pick({"i8", "u8", "i16", "u16", "ammo", "u32", "health", "f64", "i64", "u64", "position.x"});
    made["value"] = numbers[below(numbers.size())];
  }
  return made;
}

json RandomRules::condition(int depth) {
  if (depth == 0 || below(2) == 0) return below(12) == 0 ? json("(armed)") : comparison();
  json parts = json::array();
  for (std::size_t n = 1 + below(3); n > 0; --n) parts.push_back(condition(depth - 1));
  if (below(4) == 0) return parts;
  return {{"op", pick({"and", "or", "not"})}, {"conditions", parts}};
}

json RandomRules::tree(int depth, bool effects, bool callbacks) {
  json nodes = json::array();
  for (std::size_t n = below(4); n > 0; --n) {
    json& node = nodes.emplace_back(json::object());
    const std::size_t what = below(12);
    if (depth > 0 && what < 7) {
      node["if"] = condition();
      if (callbacks && below(4) == 0) node["if"] = json::array({node["if"], "asks"});
      node["then"] = tree(depth - 1, effects, callbacks);
      if (below(2) == 0) node["else"] = tree(depth - 1, effects, callbacks);
    } else if (effects && what == 7) {
      node["set"] = json::parse(pick({R"({"u8": 2})", R"({"armed": {"$expr": "not armed"}, "name": "a"})",
                                      R"({"game.score": {"$expr": "(game.score + 1) % 3"}})"}));
    } else if (effects && what == 8) {
      node = {{"action", "computed"}, {"data", {{"sum", {{"$expr", "u8 + i8"}}}, {"name", {{"$expr", "name"}}}}}};
    } else if (effects && what == 9 && depth > 0) {
      json children = tree(depth - 1, effects, callbacks);
      children.push_back({{"action", "last"}});
      node[pick({"selector", "sequence"})] = children;
    } else if (callbacks && what == 10 && below(3) == 0) {
      node["map"] = "drains";
    } else {
      node["action"] = "a" + std::to_string(below(9));
    }
  }
  return nodes;
}

json RandomRules::simple_condition() {
  return pick(
      {"(armed)", "not armed", "ammo > 1", "health < 50", "armed and ammo < 3", "ammo % 2 == 0", "armed or ammo == 0"});
}

json RandomRules::remembering_node(int depth) {
  const auto inner = [&] { return timed_node(std::max(depth - 1, 0)); };
  const auto say = [this](const char* what) { return json{{"action", what}, {"data", {{"block", serial_}}}}; };
  json node = json::object();
  switch (below(8)) {
    case 0:
    case 1:
      for (std::size_t n = 2 + below(3); n > 0; --n) node["sequence"].push_back(inner());
      node["resume"] = true;
      return {{"if", simple_condition()}, {"then", node}};
    case 2:
      node = json::parse(
          R"j({"each": "item", "index": "i", "in": "range(ammo + 1)", "do": {"sequence": [{"action": "at", "data": {"i": {"$expr": "i + item"}}}]}})j");
      node["resume"] = below(3) > 0;
      node["do"]["sequence"].push_back(inner());
      return {{"if", simple_condition()}, {"then", node}};
    case 3:
      for (std::size_t n = 2 + below(2); n > 0; --n) node["parallel"].push_back({{"sequence", {inner()}}});
      node["parallel"][below(node["parallel"].size())]["main"] = true;
      return node;
    case 4:
      node["subtree"] = "turns";
      if (below(2) == 0) node["slots"]["work"] = inner();
      return node;
    case 5:
      node = {{"cooldown", inner()}, {"seconds", 3}, {"shared", "spell"}};
      return {{"if", "ready('spell')"}, {"then", node}};
    case 6:
      node["task"] = "t" + std::to_string(below(4));
      node["finally"] = {{"action", "cleaned"}};
      return {{"sequence", {{{"action", "dirtied"}}, node}}};
    default:
      ++serial_;
      node = {{"sequence", {say("in")}}, {"finally", say("out")}};
      node["sequence"].push_back(inner());
      return node;
  }
}

json RandomRules::timed_node(int depth) {
  if (is_remembering_ && depth > 0 && below(2) == 0) return remembering_node(depth);
  const auto children = [&] {
    json all = json::array();
    for (std::size_t n = 1 + below(3); n > 0; --n) all.push_back(timed_node(depth - 1));
    return all;
  };
  json node = json::object();
  switch (depth == 0 ? below(5) : below(17)) {
    case 0:
    case 1: node["task"] = "t" + std::to_string(below(4)); break;
    case 2: node["action"] = "a" + std::to_string(below(9)); break;
    case 3: node["wait"] = below(4) == 0 ? json{{"$expr", "randomInt(0, 2)"}} : json(below(3)); break;
    case 4: node["if"] = simple_condition(); break;
    case 5:
    case 6:
    case 7:
      node["if"] = simple_condition();
      node["then"] = below(4) == 0 ? children() : timed_node(depth - 1);
      if (below(3) == 0) node["else"] = timed_node(depth - 1);
      break;
    case 8:
      node["parallel"] = children();
      node["succeed"] = pick({"all", "any"});
      break;
    case 9:
      node = timed_node(depth - 1);
      node = {{pick({"invert", "succeed", "fail"}), node}};
      break;
    case 10:
    case 11:
      node = timed_node(depth - 1);
      node = {{pick({"repeat", "retry", "timeout", "cooldown"}), node}};
      node[node.contains("repeat") || node.contains("retry") ? "times" : "seconds"] = 1 + below(3);
      break;
    default:
      node = children();
      node = {{pick({"sequence", "selector"}), node}};
      node["reactive"] = below(2) == 0;
      node["shuffle"] = below(6) == 0;
  }
  if (below(8) == 0) node["id"] = "n" + std::to_string(below(4));
  return node;
}

json RandomRules::request() {
  return json::parse(pick({R"({"emit": "e0"})", R"({"emit": "e1"})",
                           R"({"attach": "boost", "for": 2, "options": {"by": {"$expr": "ammo + 1"}}})",
                           R"({"attach": "b0", "id": "extra"})", R"({"detach": "boost"})", R"({"detach": "b0"})",
                           R"({"detach": "extra"})", R"({"consume": true})",
                           R"({"set": {"i16": {"$expr": "(base(i16) + 1) % 5"}}})"}));
}

json RandomRules::block(const std::string& name, int depth, bool may_use) {
  const auto say = [&name](const char* what) { return json{{"action", what}, {"data", {{"block", name}}}}; };
  json made{{"enter", say("in")}, {"exit", say("out")}};
  if (below(2) == 0 || is_remembering_) made["tree"] = timed_node(2);
  for (const char* event : {"e0", "e1"}) {
    if (below(3) == 0) made["on"][event] = json::array({say("heard"), request()});
  }
  if (below(4) == 0) made["modifiers"] = {{{"attribute", "i16"}, {"apply", pick({"value * 2", "value + 3"})}}};
  if (may_use && below(3) == 0) made["use"] = {pick({"b0", "b1"})};
  if (depth == 0 || below(4) == 0) return made;
  const std::size_t count = 2 + below(2);
  made["initial"] = "s0";
  for (std::size_t i = 0; i < count; ++i) {
    json edge{{"from", below(3) == 0 ? "*" : "s" + std::to_string(i)}};
    edge["to"] = "s" + std::to_string(below(count));
    const std::size_t trigger = below(4);
    if (trigger == 0) edge["when"] = simple_condition();
    if (trigger == 1) edge["after"] = below(2) == 0 ? json{{"$expr", "1 + ammo"}} : json(2);
    if (trigger > 1) edge["on"] = pick({"e0", "e1"});
    if (is_remembering_ && below(2) == 0) edge["do"] = json::array({{{"action", "crossed"}}, request()});
    if (edge.contains("do") && edge["do"][1].contains("consume")) edge["do"].erase(1);
    made["transitions"].push_back(edge);
    json state = block(name + "." + std::to_string(++serial_), depth - 1, may_use);
    if (is_remembering_ && below(2) == 0) state["history"] = "deep";
    made["states"]["s" + std::to_string(i)] = state;
  }
  return made;
}

json RandomRules::blocks() {
  json root = block("root", 2, true);
  root["attributes"]["i16"] = {{"min", 0}};
  for (const char* name : {"b0", "b1", "boost"}) {
    json behavior = block(name, 1, false);
    root["behaviors"][name] = behavior;
  }
  root["behaviors"]["boost"]["options"] = {{"by", 1}};
  root["behaviors"]["boost"]["modifiers"] = {{{"attribute", "i16"}, {"apply", "value + options.by"}}};
  return root;
}

json RandomRules::remembering() {
  is_remembering_ = true;
  json root = blocks();
  root["subtrees"]["turns"] = json::parse(R"j({"memory": {"turn": 0}, "tree": {"sequence": [
    {"set": {"turn": {"$expr": "(turn + 1) % 3"}}}, {"action": "turn", "data": {"is": {"$expr": "turn"}}},
    {"slot": "work", "default": {"resume": true, "sequence": [{"task": "t3"}, {"wait": 1}]}}]}})j");
  return root;
}

json RandomRules::machine() {
  json root{{"initial", "s0"}, {"on", {{"e0", {{"attach", "b"}, {"for", 1}}}}}};
  root["behaviors"]["b"]["tree"] = {{"action", "attached"}};
  for (const char* name : {"s0", "s1", "s2"}) {
    root["states"][name] = below(6) == 0 ? json{{"tree", timed_node(1)}} : json::object();
    for (std::size_t i = 0; i < 2; ++i) {
      json edge{{"from", below(6) == 0 ? "*" : name}, {"to", pick({"s0", "s1", "s2"})}};
      const std::size_t trigger = below(5);
      if (trigger < 2) edge["when"] = trigger == 0 ? simple_condition() : condition(1);
      if (trigger == 2) edge["after"] = below(4) == 0 ? json{{"$expr", "1 + ammo"}} : json(below(5));
      if (trigger == 3) edge["on"] = "e1";
      if (below(4) == 0) edge["if"] = simple_condition();
      root["transitions"].push_back(edge);
    }
  }
  return root;
}

void add_stand_ins(sutra::Sutra<Enemy, World>& rules) {
  rules.add_task<int>(sutra::any_task, {.update = [](Enemy& e, const sutra::Task& task, int& ticks) {
                        // A task may change what the tree has already tested on this tick.
                        if (task.name() == "t2") e.armed = !e.armed;
                        if (ticks++ < task.name()[1] - '0') return sutra::running;
                        return task.name() == "t1" ? sutra::failure : sutra::success;
                      }});
}

void stir(Enemy& enemy, RandomRules& random) {
  const std::size_t what = random.below(8);
  if (what == 0) enemy.armed = !enemy.armed;
  if (what == 1) enemy.ammo = static_cast<int>(random.below(4));
  if (what == 2) enemy.health = random.pick<float>({10, 100});
}
