// The attributes, behaviors, states and events of ComputedRules.
#include "computed_rules.hpp"

namespace {

/// Changes what expressions may read, and puts it back when it goes.
class Within {
 public:
  Within(RandomExpressions& expressions, const Strings& numbers) : scope_(expressions.scope), outer_(scope_) {
    scope_.numbers.insert(scope_.numbers.end(), numbers.begin(), numbers.end());
  }
  Within(const Within&) = delete;
  Within& operator=(const Within&) = delete;
  ~Within() { scope_ = outer_; }

 private:
  RandomExpressions::Scope& scope_;
  RandomExpressions::Scope outer_;
};

}  // namespace

// `speed` reads only plain fields, `armour` may read `speed`, and `power` both, so there is no cycle.
json ComputedRules::attributes() {
  const Within within(expressions_, {});
  expressions_.scope = {.pure = true, .without_speed = true};
  json made;
  for (const std::string name : {"speed", "armour", "power"}) {
    json& attribute = made[name];
    if (name == "power")
      attribute["derive"] = expressions_.fill("@v + speed", 1);
    else
      attribute["base"] = 4;
    if (one_in(2)) attribute["min"] = one_in(2) ? json(0) : computed("min(@v, 1)");
    if (one_in(3)) attribute["max"] = one_in(2) ? json(40.5) : computed("20 + @i");
    expressions_.scope.numbers.push_back(name);
  }
  return made;
}

json ComputedRules::modifiers() {
  const Within within(expressions_, {});
  RandomExpressions::Scope& scope = expressions_.scope;
  const bool has_option = std::erase(scope.numbers, "options.by") > 0;
  json made = json::array();
  for (std::size_t n = 1 + random_.below(3); n > 0; --n) {
    const std::string name = random_.pick({"speed", "speed", "armour", "power"});
    scope = {.pure = true, .without_speed = name == "speed"};
    if (has_option) scope.numbers.emplace_back("options.by");
    json& modifier = made.emplace_back(json{{"attribute", name}});
    // They do not commute, so a wrong order shows.
    modifier["apply"] = expressions_.fill_one_of(
        {"value * 1.5", "value + @s", "value * @s - 1", "@n - value", "value + @v", "max(value, @n) / 2",
         "@b ? value * 2 : value", has_option ? "value * options.by" : "value / 3"},
        1);
    if (one_in(2)) modifier["order"] = random_.pick({-1, 0, 1, 1, 5});
  }
  return made;
}

json ComputedRules::request() {
  json node;
  const std::size_t what = random_.below(6);
  if (what < 2 && states_ > 0) {
    node["goto"] = "s" + std::to_string(random_.below(states_));
    if (one_in(2)) node["data"] = data();
  } else if (what < 3) {
    node["emit"] = random_.pick({"e0", "e1", "e1", "unheard"});
    node["data"] = data();
  } else if (what < 5) {
    node["attach"] = random_.pick({"b0", "b1", "b2"});
    if (one_in(2)) node["id"] = "extra";
    if (one_in(2)) node["for"] = seconds();
    if (one_in(2)) node["options"]["by"] = computed("@n");
  } else {
    node["detach"] = random_.pick({"b0", "b1", "b2", "extra"});
  }
  return node;
}

json ComputedRules::handler() {
  const Within within(expressions_, {"event.amount", "event.amount", "event.amount"});
  // An emit from a handler mostly makes a storm that runs into the queue's limit, so it is rare.
  const bool outer = std::exchange(in_blocks_, one_in(6));
  json nodes = list_of(&ComputedRules::instant_node, 0);
  in_blocks_ = outer;
  if (one_in(2)) nodes.push_back({{"set", {{"event.amount", computed("event.amount * 0.5 + @n")}}}});
  if (one_in(2)) nodes.push_back({{"action", "a0"}, {"data", {{"amount", computed("event.amount")}}}});
  if (one_in(4)) nodes.push_back({{"if", condition()}, {"consume", true}});
  return nodes;
}

json ComputedRules::transition(std::size_t from, std::size_t states) {
  json edge;
  edge["from"] = one_in(4) ? "*" : "s" + std::to_string(from);
  edge["to"] = "s" + std::to_string(one_in(4) ? random_.below(states) : (from + 1) % states);
  const std::size_t trigger = random_.below(7);
  if (trigger < 3) edge["when"] = condition();
  if (trigger == 3) edge["after"] = seconds();
  const bool on_event = trigger == 4 || trigger == 5;
  if (on_event) edge["on"] = random_.pick({"e0", "e1"});
  const Within within(expressions_, on_event ? Strings{"event.amount", "event.amount"} : Strings{});
  if (one_in(3)) edge["if"] = condition();
  return edge;
}

json ComputedRules::block(int depth, bool may_use) {
  json made = json::object();
  const std::size_t outer_states = states_;
  const std::size_t states = depth > 0 && (depth == 2 || one_in(3)) ? 2 + random_.below(2) : 0;
  for (const char* hook : {"enter", "exit", "fixed"}) {
    if (one_in(3)) made[hook] = instant_node(0);
  }
  if (!one_in(3)) made["tree"] = timed_node(random_.pick({0, 1, 2}));
  for (const char* event : {"e0", "e1"}) {
    if (one_in(4)) made["on"][event] = handler();
  }
  if (one_in(8)) {
    const char* event = random_.pick({"changed:speed", "changed:power"});
    made["on"][event] = {{"action", "a1"}, {"data", {{"amount", {{"$expr", "event.value - event.previous"}}}}}};
  }
  if (one_in(2)) made["modifiers"] = modifiers();
  if (may_use && one_in(3)) {
    json used{{"name", random_.pick({"b0", "b1", "b2"})}};
    if (one_in(2)) used["options"]["by"] = one_in(2) ? json(3) : computed("@i");
    made["use"].push_back(used);
  }
  for (std::size_t i = 0; i < states; ++i) {
    made["initial"] = "s0";
    for (std::size_t n = 1 + random_.below(2); n > 0; --n) made["transitions"].push_back(transition(i, states));
    states_ = states;
    made["states"]["s" + std::to_string(i)] = block(depth - 1, may_use);
  }
  states_ = outer_states;
  return made;
}

json ComputedRules::blocks() {
  json file = definitions();
  depth_ = std::min(depth_, 2);
  file["attributes"] = attributes();
  expressions_.scope.numbers = {"speed", "armour", "power", "base(speed)"};
  expressions_.scope.agent = true;
  in_blocks_ = true;
  for (const char* name : {"b0", "b1", "b2"}) {
    const Within within(expressions_, {"options.by"});
    json behavior = block(random_.pick({0, 0, 1}), false);
    behavior["options"] = {{"by", 2}};
    file["behaviors"][name] = std::move(behavior);
  }
  const int depth = random_.pick({0, 2, 2, 2});
  if (depth == 2) expressions_.scope.truths.emplace_back("inState('s1')");
  file.update(block(depth, true));
  return file;
}
