// Definitions and nodes. The blocks are in computed_blocks.cpp.
#include "computed_rules.hpp"

json ComputedRules::computed(std::string_view pattern) { return {{"$expr", expressions_.fill(pattern, depth_)}}; }

json ComputedRules::list_of(Maker maker, int depth) {
  json nodes = json::array();
  for (std::size_t n = 1 + random_.below(3); n > 0; --n) nodes.push_back((this->*maker)(depth));
  return nodes;
}

json ComputedRules::definitions() {
  // Many files are plain, as an engine may have a faster way for those.
  depth_ = random_.pick({1, 1, 2, 2, 3});
  callbacks_ = one_in(3);
  shared_ = one_in(3);
  RandomExpressions::Scope& scope = expressions_.scope;
  scope.pure = !callbacks_;

  json file;
  for (const char* name : {"c0", "c1", "c2"}) {
    file["conditions"][name] = "(" + expressions_.fill("@b", depth_) + ")";
    scope.truths.emplace_back(name);
  }
  if (one_in(8)) {
    std::string terms = "c0 and c1";
    for (int n = 0; n < 24; ++n) terms += expressions_.fill(" or @b and @f == @k and @b", 0);
    file["conditions"]["big"] = terms;
    scope.truths.emplace_back("big");
  }
  file["maps"]["m0"] = writes();
  scope.numbers = {"options.n", "options.n"};
  scope.points = {"options.at"};
  if (dialect_ == Dialect::full) scope.numbers.insert(scope.numbers.end(), {"options.at.y", "options.at['z']"});
  for (const char* name : {"sub0", "sub1"}) {
    json tree = list_of(&ComputedRules::instant_node, 1);
    file["subtrees"][name] = {{"options", {{"n", 2}, {"on", true}, {"at", {{"x", 1}, {"y", 0.1}}}}},
                              {"tree", {{"if", "(options.on)"}, {"then", tree}}}};
    ++subtrees_;
  }
  scope.numbers.clear();
  scope.points.clear();
  return file;
}

json ComputedRules::condition() {
  const std::size_t what = random_.below(12);
  if (what == 0) return random_.pick({"c0", "c1", "c2"});
  if (what == 1 && callbacks_) return "asks";
  if (what == 2) return random_.comparison();
  if (what == 3) {
    json parts = json::array();
    for (int n = 0; n < 2; ++n) parts.push_back(condition());
    return {{"op", random_.pick({"and", "or", "not"})}, {"conditions", parts}};
  }
  return "(" + expressions_.fill("@b", depth_) + ")";
}

json ComputedRules::point() {
  if (one_in(2)) return computed("@p");
  json made{{"x", one_in(3) ? json(0.1) : computed("@v")}};
  if (!one_in(4)) made["y"] = one_in(3) ? json(16777217) : computed("@n");
  return made;
}

json ComputedRules::data() {
  json made;
  made["amount"] = one_in(6) ? json(1.5) : computed("@v");
  const std::size_t what = random_.below(12);
  if (what < 4) made["more"] = computed(random_.pick({"@n", "@b", "@t", "@i"}));
  if (what == 4) made["deep"] = {{"list", json::array({1, computed("@v")})}};
  if (what == 5 && dialect_ == Dialect::full)
    made["whole"] = computed(random_.pick({"@p", "items", "target", "kind", "[@n, @t]", "allies"}));
  if (what == 6 && dialect_ == Dialect::full) made["at"] = point();
  return made;
}

std::pair<std::string, json> ComputedRules::write() {
  const bool full = dialect_ == Dialect::full;
  const auto to = [this](std::initializer_list<const char*> paths, std::initializer_list<const char*> patterns) {
    const std::string path = random_.pick(paths);
    json value = computed(random_.pick(patterns));
    // These may be attributes, whose modifiers would count twice.
    while ((path == "speed" || path == "armour") && value.dump().find(path) != std::string::npos)
      value = computed(random_.pick(patterns));
    return std::pair(path, value);
  };
  const auto whole_point = [this] {
    json made = point();
    if (made.contains("x")) made.emplace("y", 2);
    return made;
  };
  const std::size_t what = random_.below(16);
  if (what == 0) return to({"armed"}, {"@b"});
  if (what == 1) return one_in(2) ? to({"name"}, {"@t"}) : to({"kind"}, {"@b ? 'BOSS' : 'ARCHER'"});
  if (what == 2) return {random_.pick({"u8", "ammo", "i64", "target", "rage"}), 3};
  if (what < 6 && shared_) {
    if (what == 3) return to({"game.score", "game.tally"}, {full ? "trunc(@v)" : "@i", "(game.score + @i) % 50"});
    if (what == 4) return to({"game.difficulty", "game.player.x", "game.heat"}, {full ? "@v" : "@i * 0.25"});
    return one_in(2) ? to({"game.running"}, {"@b"}) : to({"game.phase"}, {"@t"});
  }
  if (what < 10) {
    return to({"i8", "u8", "i16", "u16", "ammo", "u32", "i64", "u64", "tile.x", "rage", "armour", "target"},
              {full ? "round(@v)" : "@i", "@i"});
  }
  if ((what == 10 || what == 11) && full) {
    switch (random_.below(7)) {
      case 0: return {shared_ && one_in(3) ? "game.player" : "position", whole_point()};
      case 4: return {"home", whole_point()};
      case 5: return {"kind", "GRUNT"};
      case 1: return to({"items"}, {"[@i, floor(@v)]"});
      case 2: return to({"items[0]", "allies[0].health"}, {"ceil(@v)"});
      case 3: return to({"target", "shield"}, {"@b ? null : trunc(@v)"});
      default: return to({"kind"}, {"name"});
    }
  }
  if (what < 13) return to({"f64", "home.y"}, {full ? "@v" : "@v * 0.5"});
  return to({"health", "health", "position.x", "aim.z", "speed", "shield"}, {full ? "@v" : "@i * 0.25"});
}

json ComputedRules::writes() {
  json made;
  for (std::size_t n = random_.pick<std::size_t>({1, 1, 2, 4}); n > 0; --n) {
    auto [path, value] = write();
    made[path] = std::move(value);
  }
  // Two paths may not overlap.
  for (const std::string axis : {"position.x", "aim.z", "home.y", "tile.x", "game.player.x"}) {
    if (made.contains(axis.substr(0, axis.size() - 2))) made.erase(axis);
  }
  if (made.contains("items")) made.erase("items[0]");
  return made;
}

json ComputedRules::instant_node(int depth) {
  json node = json::object();
  const std::size_t what = random_.below(depth > 0 ? 18 : 10);
  if (what < 3) {
    node["set"] = writes();
  } else if (what == 3 && one_in(2)) {
    node["map"] = callbacks_ && one_in(2) ? "drains" : "m0";
  } else if (what == 4 && subtrees_ > 0) {
    node["subtree"] = "sub" + std::to_string(random_.below(subtrees_));
    if (!one_in(4)) node["options"]["n"] = one_in(4) ? json(0.1) : computed("@n");
    if (one_in(4)) node["options"]["on"] = computed("@b");
    if (!one_in(3)) node["options"]["at"] = point();
  } else if (what == 5 && in_blocks_) {
    node = request();
  } else if (what == 6) {
    node["action"] = "a" + std::to_string(4 + random_.below(5));
  } else if (what < 10 && one_in(2)) {
    node["action"] = random_.pick({"a1", "a2"});
    node["data"] = data();
  } else if (what < 10) {
    node["action"] = random_.pick({"hit", "hit", "a0", "a3"});
    node["data"]["amount"] = computed("@n");
  } else if (what < 15) {
    node["if"] = condition();
    node["then"] = list_of(&ComputedRules::instant_node, depth - 1);
    if (one_in(2)) node["else"] = list_of(&ComputedRules::instant_node, depth - 1);
  } else {
    const char* kind =
        what == 17 ? random_.pick({"invert", "succeed", "fail"}) : random_.pick({"selector", "sequence"});
    node[kind] = list_of(&ComputedRules::instant_node, depth - 1);
  }
  if (!node.contains("if") && one_in(3)) node["if"] = condition();
  return node;
}

json ComputedRules::seconds() {
  if (one_in(2)) return random_.pick({0.25, 1.0, 2.0});
  return computed(random_.pick({"@i % 3", "@i % 4 * 0.5", "clamp(@v, 0, 2)", "@v"}));
}

json ComputedRules::timed_node(int depth) {
  json node = json::object();
  const std::size_t what = random_.below(depth > 0 ? 14 : 5);
  if (what < 2) return instant_node(std::min(depth, 1));
  if (what < 4) {
    node["task"] = "t" + std::to_string(random_.below(4));
    if (!one_in(3)) node["data"] = data();
  } else if (what == 4) {
    node["wait"] = seconds();
  } else if (what < 7) {
    node["if"] = condition();
    node["then"] = list_of(&ComputedRules::timed_node, depth - 1);
    if (one_in(2)) node["else"] = timed_node(depth - 1);
  } else if (what == 7) {
    const char* kind = random_.pick({"repeat", "retry"});
    node[kind] = timed_node(depth - 1);
    if (!one_in(5)) node["times"] = computed(random_.pick({"1 + @i % 3", "1 + @i % 3", "@v"}));
  } else if (what < 10) {
    const char* kind = random_.pick({"timeout", "cooldown"});
    node[kind] = timed_node(depth - 1);
    node["seconds"] = seconds();
  } else if (what == 10) {
    node["parallel"] = list_of(&ComputedRules::timed_node, depth - 1);
    node["succeed"] = random_.pick<json>({"all", "any", 1});
  } else {
    const char* kind = random_.pick({"sequence", "selector"});
    node[kind] = list_of(&ComputedRules::timed_node, depth - 1);
    if (one_in(2)) node["reactive"] = true;
    if (one_in(6)) node["shuffle"] = true;
  }
  if (!node.contains("if") && one_in(4)) node["if"] = condition();
  return node;
}

json ComputedRules::stateless() {
  json file = definitions();
  for (std::size_t n = 1 + random_.below(4); n > 0; --n) file["tree"].push_back(instant_node(2));
  return file;
}

json ComputedRules::timed() {
  json file = definitions();
  expressions_.scope.agent = true;
  file["tree"] = list_of(&ComputedRules::timed_node, 3);
  return file;
}
