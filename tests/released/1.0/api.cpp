// A program written against Sutra 1.0, using every public name. It must build and pass with every later 1.x.
// It needs neither exceptions nor RTTI. Run it in this folder, with the path of a file that it may write.
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <sutra/agent.hpp>
#include <sutra/attribute.hpp>
#include <sutra/batch.hpp>
#include <sutra/behavior.hpp>
#include <sutra/builder.hpp>
#include <sutra/data.hpp>
#include <sutra/diagnostics.hpp>
#include <sutra/event.hpp>
#include <sutra/files.hpp>
#include <sutra/function.hpp>
#include <sutra/fwd.hpp>
#include <sutra/json_text.hpp>
#include <sutra/limits.hpp>
#include <sutra/program.hpp>
#include <sutra/rule_set.hpp>
#include <sutra/scene.hpp>
#include <sutra/state_machine.hpp>
#include <sutra/status.hpp>
#include <sutra/subscription.hpp>
#include <sutra/sutra.hpp>
#include <sutra/task.hpp>
#include <sutra/tracer.hpp>
#include <sutra/value.hpp>
#include <sutra/version.hpp>

namespace {

using nlohmann::json;
using Strings = std::vector<std::string>;

int failures = 0;

void expect(bool held, int line) {
  if (!held) std::cout << "line " << line << " failed\n";
  failures += held ? 0 : 1;
}
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __LINE__)

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }
sutra::JsonText parse(std::string text) { return *sutra::JsonText::parse(std::move(text), "inline.json"); }

enum class Kind : std::uint8_t { grunt, boss };

struct Point {
  float x = 0;
  float y = 0;
};

struct Enemy {
  Kind kind = Kind::grunt;
  int health = 100;
  double speed = 4;
  std::string name{};
  Point position{};
  std::optional<int> target{};
  std::vector<int> items{};
};

struct World {
  int score = 0;
};

struct Hit {
  int amount = 0;
};

struct Walk {
  double covered = 0;
};

/// Rules that write down their events.
template <class Game>
struct Rules : sutra::Sutra<Enemy, Game> {
  Rules() {
    this->template enumeration<Kind>({{"GRUNT", Kind::grunt}, {"BOSS", Kind::boss}});
    this->field("kind", &Enemy::kind).field("health", &Enemy::health).field("speed", &Enemy::speed);
    this->field("position", &Enemy::position).field("x", &Point::x).field("y", &Point::y);
    this->field("target", &Enemy::target).field("items", &Enemy::items);
    this->field("amount", &Hit::amount).field("covered", &Walk::covered).field("score", &World::score);
    this->field(
        "name", [](const Enemy& e) { return e.name; }, [](Enemy& e, std::string name) { e.name = std::move(name); });
    this->template field<World>("doubled", [](const World& world) { return 2 * world.score; });
    this->on_any([this](const Enemy&, const sutra::Event& event) { log.append(event.name()).append(" "); });
    this->on_error([this](const sutra::Diagnostic& error) { log += "error:" + error.message + " "; });
  }

  std::string take() { return std::exchange(log, {}); }

  std::string log;
};

void values() {
  const json data{{"n", 2}, {"list", {1.5, "a", true, nullptr}}};
  const sutra::Value value(data);
  using K = sutra::Value::Kind;
  EXPECT(value.kind() == K::object && value["list"].kind() == K::list && value["no"].kind() == K::missing);
  EXPECT(value["n"].kind() == K::number && sutra::Value("a").kind() == K::string);
  EXPECT(sutra::Value(true).kind() == K::boolean && sutra::Value(nullptr).kind() == K::null);
  EXPECT(value.size() == 2 && value["n"].exists() && value["n"] && value["n"] == 2 && value["n"] < 2.5);
  EXPECT(value["n"].as<int>() == 2 && value["no"].as<int>(7) == 7 && value["list"][0].as<double>() == 1.5);
  EXPECT(value["list"][1].as<std::string>() == "a" && value["list"][1].as<std::string_view>() == "a");
  EXPECT(value["list"][2].as<bool>() && value.to_json() == data && value["n"].to_string() == "2");

  const sutra::JsonText text = parse(R"({"a": [1, 2,], /* note */ "b": "x"})");
  EXPECT(text.exists() && !sutra::JsonText().exists() && text.kind() == K::object && text.size() == 2);
  EXPECT(text["a"][1].scalar() == 2 && text["b"].key() == "b" && text["a"].to_string() == "[1,2]");
  EXPECT(text.to_json()["b"] == "x" && text["a"].text() == "[1, 2,]" && has(std::string(text.file_text()), "note"));
  std::string lines = "1\n2\n";
  const sutra::JsonStream::Read read = [&lines](char* buffer, std::size_t size) {
    return std::exchange(lines, {}).copy(buffer, size);
  };
  sutra::JsonStream stream(read, "lines");
  EXPECT(stream.next()->scalar() == 1 && stream.next()->scalar() == 2 && !stream.next()->exists());

  const sutra::Diagnostic error = text["b"].error("wrong", "mend it");
  EXPECT(error.severity == sutra::Severity::error && error.message == "wrong" && error.fix == "mend it");
  EXPECT(error.file == "inline.json" && error.line == 1 && error.column == 32 && error.excerpt[error.caret] == '"');
  EXPECT(error.code.empty() && error.path.empty() && text["b"].key_error("wrong").column == 27);
  sutra::Diagnostics all(sutra::Diagnostic{.severity = sutra::Severity::warning, .message = "hm"});
  EXPECT(sutra::Result<>(all) && !all.has_errors() && !all.empty());
  all.add(error);
  all.add(sutra::Diagnostics());
  EXPECT(all.size() == 2 && all.end() - all.begin() == 2 && all[1].line == 1 && !sutra::Result<int>(all));
  EXPECT(has(all.to_string(), "mend it") && error.to_string(/*colour=*/true) != error.to_string());
  std::ostringstream out;
  out << value["n"] << text["b"] << error << all;
  EXPECT(has(out.str(), "2\"x\"inline.json:1:32") && *sutra::Result<int>(3) == 3);
  EXPECT(!has(sutra::printable("\x1b"), "\x1b") && sutra::nearest_spelling("helth", {"health"}) == "health");
  const sutra::Function<int(int)> twice = [](int n) { return 2 * n; };
  EXPECT(twice && twice(2) == 4 && !sutra::Function<void()>());
}

void limits_and_versions() {
  namespace limits = sutra::limits;
  static_assert(limits::file_bytes >= 128 << 20 && limits::depth >= 256 && limits::json_depth >= 600);
  static_assert(limits::nodes >= 2'000'000 && limits::terms >= 20'000'000 && limits::scopes >= 250'000);
  static_assert(limits::expression_bytes >= 65'536 && limits::value_bytes >= 4 << 20);
  static_assert(limits::loop_items >= 10'000'000 && limits::weighted_children >= 1024);
  static_assert(limits::task_state_bytes >= 256 && limits::queue_chain >= 64 && limits::queue_entries >= 4096);
  static_assert(limits::queue_bytes >= 32 << 20 && limits::nested_calls >= 32 && limits::attribute_depth >= 32);
  static_assert(limits::diagnostics >= 200 && sutra::rule_format_version >= 1 && sutra::save_format_version >= 1);
  static_assert(sutra::scenario_format_version >= 1 && sutra::trace_format_version >= 1);
  static_assert(sutra::vocabulary_format_version >= 1 && std::is_same_v<sutra::DefaultGame<Enemy>, sutra::NoGame>);
  EXPECT(sutra::version >= "1.0" && to_string(sutra::Status::running) == "running");
}

void building() {
  Rules<World> rules;
  rules.add_condition("isBoss", [](const Enemy& e) { return e.kind == Kind::boss; });
  const sutra::Property health = sutra::property("health");
  const sutra::Comparison low = (health < 50 && health <= 49 && health != 7) || !(health > 0 || health >= 1);
  rules.add_condition("isLow", low).add_condition("isRich", sutra::game_property("score") == 5);
  rules.add_map("heal", [](Enemy& e, World& world) { e.health += world.score; });
  rules.add_map("ghost", [](const Enemy& e) { return Enemy{.kind = e.kind, .health = 1}; });
  rules.add_map("rename", {{"name", "Grim"}});
  rules.add_function("half", [](double n) { return n / 2; });
  rules.add_function("lead", [](const Enemy& e, const World& world, int n) { return e.health + world.score + n; });
  rules.add_subtree("cheer", {{"options", {{"times", 1}}}, {"tree", {{"action", "cheered"}}}});

  rules.when("isBoss").when("isLow").then("enrage", {{"by", sutra::expr("half(health)")}}).otherwise("idle");
  rules.when("isBoss", "isRich", "lead(1) == 46").then([](auto& r) { r.map("heal").action("healed"); });
  rules.when("game.doubled > 99").then("cheer").otherwise([](auto& r) { r.subtree("cheer", {{"times", 2}}); });
  rules.map("ghost").when("health == 1").then("faded").with("id", "fade");
  rules.map("rename").set({{"position.x", 2}}).node({{"action", "raw"}});
  rules.action("roll",
               {{"die", sutra::named("die", [](const Enemy&, const sutra::NodeRef& node) { return node.path(); })}});
  const sutra::Builder<Enemy, World> cheer = rules.at("subtrees.cheer.tree");
  cheer.action("again", sutra::Literal::object().add("list", sutra::Literal::list().add(1)));
  const sutra::Named lucky = sutra::named("lucky", [] { return true; });
  EXPECT(sutra::Data<Enemy, World>(lucky).exists() && lucky.name == "lucky" && lucky.callable());
  EXPECT(sutra::Literal(json{{"a", 1}}).exists() && !sutra::Literal().exists());

  sutra::Sutra<Enemy, World> child;
  child.then("first");
  rules.use(child, "opening", sutra::UseOptions{.position = 0, .share_listeners = true});
  rules.once("enrage", [](Enemy&, World&, const sutra::Event& event) {
    EXPECT(event.kind() == sutra::EventKind::action && event.data()["by"] == 20 && event.payload()["kind"] == "BOSS");
    EXPECT(event.node().path() == "tree[1].then[0]" && event.node().id().empty() && event.report()->held("isLow"));
  });
  Enemy boss{.kind = Kind::boss, .health = 40};
  World world{5};
  sutra::TickReport report;
  EXPECT(rules.compile() && rules.tick(boss, world, report) == sutra::success);
  EXPECT(rules.take() == "first enrage healed cheered again faded raw roll ");
  EXPECT(report.fired("raw") && report.actions().size() == 8 && report.conditions().front() == "isBoss");
  EXPECT(boss.health == 45 && boss.name == "Grim" && boss.position.x == 2);
  EXPECT(rules.tick(boss, world) == sutra::success && rules.tick(Enemy{}, world) == sutra::success);
  EXPECT(*rules.evaluate_condition("isBoss", boss, world) && !rules.needs_agents() && !rules.has_blocks());

  int total = 0;
  const sutra::Subscription hits = rules.on<Hit>("hit", [&total](Enemy&, const Hit& hit) { total += hit.amount; });
  sutra::ScopedSubscription scoped = rules.on("hit", [&total] { ++total; });
  rules.emit("hit", boss, world, {{"amount", 3}});
  EXPECT(total == 4 && hits.active() && scoped.active() && rules.unreached_listeners() == Strings{"hit"});
  hits.off();
  scoped.off();
  EXPECT(!hits.active() && !scoped.active() && rules.actions().size() == 9 && rules.unheard_actions().size() == 9);
  EXPECT(has(rules.vocabulary(), "isBoss") && has(rules.to_json(), "customFunction"));
}

void editing_and_files(const std::string& scratch) {
  sutra::Sutra<> rules;
  sutra::RuleSet& untyped = rules;
  Strings heard;
  rules.on_any([&heard](json&, const sutra::Event& event) { heard.push_back(event.data().to_string()); });
  EXPECT(untyped.add_operator_alias("under", "lessThan") && untyped.operators().front().name == "equals");
  const sutra::OperatorInfo equals = untyped.operators().front();
  EXPECT(!equals.aliases.empty());
  EXPECT(rules.load_text(
      R"({"conditions": {"low": {"op": "under", "property": "n", "value": 5}}, "subtrees": {"s": []}})", "a"));
  EXPECT(rules.add_action({{"if", "low"}, {"then", {{"action", "a"}}}}));
  EXPECT(rules.add_node("tree[0].then[0]", R"({"id": "b", "action": "b"})"));
  EXPECT(rules.update_node("b", {{"data", {{"v", {{"type", "customFunction"}, {"name", "v"}}}}}}));
  EXPECT(rules.remove_node(rules.find_by_action("a").front()) && rules.find_by_condition("low") == Strings{"tree[0]"});
  EXPECT((*rules.find_node("b"))["action"].scalar() == "b" && *rules.readable_path("b") == "low");
  EXPECT(rules.update_condition("low", "n < 1") && rules.get_condition("low")->scalar() == "n < 1");
  EXPECT(rules.get_subtree("s") && rules.add_keys({{"conditions", {{"spare", true}}}}) &&
         rules.remove_condition("spare"));
  rules.add_value("v", [](sutra::Value entity) { return entity["n"].as<int>() + 7; });
  json entity{{"n", 0}};
  sutra::Tracer tracer;
  EXPECT(rules.tick(entity) == sutra::success && rules.tick(json{{"n", 3}}) == sutra::failure);
  rules.emit("b", entity);
  EXPECT(heard == Strings{R"({"v":7})", "{}"} && *rules.evaluate_condition("low", entity));
  rules.assume("low", false);
  tracer.set_entity(4);
  tracer.set_tick(9);
  EXPECT(rules.tick(entity, tracer) == sutra::failure && has(tracer.why_not("b").front(), "entity 4 on tick 9"));
  const sutra::Reach reach = tracer.coverage().front();
  EXPECT(reach.count == 0 && reach.path == "tree[0]" && has(reach.what, "low"));
  EXPECT(reach.file.empty() && reach.line + reach.column == 0 && json::parse(tracer.to_json()).contains("trace"));
  EXPECT(rules.override_definitions(parse(R"j({"conditions": {"low": "(lost ?? 0) < 1"}})j")));
  rules.set_missing_property(sutra::MissingProperty::allow);
  EXPECT(rules.tick(entity) == sutra::success && sutra::MissingProperty::warn != sutra::MissingProperty::fail);

  sutra::Sutra<> knight;
  EXPECT(knight.load("files/rules.json") && knight.check() && knight.poll().ok() && !*knight.poll());
  EXPECT(has(knight.to_json(sutra::Files::as_written), "retreat.json"));
  EXPECT(knight.load(parse(knight.to_json(sutra::Files::bundled))) && has(knight.to_english(), "isHurt"));
  EXPECT(knight.to_prose(sutra::Language::english, 2) != knight.to_prose(sutra::Language::chinese));
  EXPECT(*sutra::language_from_code("ja") == sutra::Language::japanese && has(knight.to_outline(), "patrol"));
  EXPECT(has(knight.to_graph(sutra::GraphFormat::graphviz), "digraph"));
  EXPECT(has(knight.to_graph(sutra::GraphFormat::mermaid), "flowchart"));
  const sutra::CheckOptions options{.entities = {}, .vocabulary = parse(*sutra::read_file("files/vocabulary.json"))};
  EXPECT(knight.check(parse(R"([{"if": "health < 5"}])"), options) &&
         !knight.check(parse(R"([{"if": "hp < 5"}])"), options));

  EXPECT(sutra::write_file(scratch, "[]") && knight.reload(scratch) && sutra::write_file(scratch, "{}") &&
         *knight.poll());
  knight.set_file_reader([](std::string_view) -> sutra::Result<std::string> { return std::string("[]"); });
  EXPECT(knight.reload("in a pack") && knight.reload(parse("[]")) && !knight.reload_text("[", "broken"));
}

void crowds() {
  Rules<sutra::NoGame> rules;
  rules.when("health < 50").then("flee", {{"pace", 2}});
  std::vector<Enemy> enemies{{.health = 90}, {.health = 10}};
  sutra::EventBuffer events;
  sutra::Tracer tracer(/*ticks=*/10);
  EXPECT(rules.tick_all(enemies, events, sutra::RowProbe{.row = 0, .probe = tracer}) &&
         tracer.why_not("flee").size() == 1);
  const sutra::EventStore& store = events;
  const sutra::Fired first = events[0];
  const sutra::ActionId flee = rules.action_id("flee");
  EXPECT(store.size() == 1 && !store.empty() && events.end() - events.begin() == 1 && first.row == 1);
  EXPECT(store.action(first) == flee && store.name(first) == "flee" && store.data(first)["pace"] == 2);
  rules.deliver(events, enemies);
  EXPECT(rules.take() == "flee ");

  std::vector<int> healths{1, 99, 2};
  sutra::EventGroups groups;
  const sutra::Program<Enemy> program = *rules.program();
  EXPECT(program.tick_all(sutra::Columns<Enemy>().add(&Enemy::health, healths), groups) && groups.of(flee).size() == 2);
  std::vector<sutra::Agent> agents{rules.spawn(enemies[0], 1), rules.spawn(enemies[1], 2)};
  EXPECT(rules.tick_all(agents, enemies, 0.5, events) && program.tick_all(agents, enemies, 0.5, events));
  EXPECT(agents[1].time() == 1 && events.size() == 1);

  Rules<World> scoring;
  scoring.set({{"game.score", sutra::expr("game.score + 1")}}).action("scored");
  World world;
  std::deque<Enemy> one(1);
  std::deque<sutra::Agent> minds{scoring.spawn(one[0], world, 1)};
  const sutra::Program<Enemy, World> shared = *scoring.program();
  EXPECT(scoring.tick_all(one, world, events) && scoring.tick_all(minds, one, world, 1, events));
  EXPECT(shared.tick_all(one, world, events) && shared.tick_all(minds, one, world, 1, events, {0, tracer}));
  scoring.deliver(events, one, world);
  EXPECT(world.score == 4 && scoring.take() == "scored ");
}

void over_time() {
  Rules<sutra::NoGame> rules;
  sutra::TaskHandle later;
  rules.add_task("call", [&later](Enemy&, const sutra::Task& task) {
    if (!task.has_handle()) later = task.handle();
    return sutra::running;
  });
  rules.add_task<Walk>("walk", {.start = [](Enemy&, const sutra::Task& task) { EXPECT(task.starting()); },
                                .update =
                                    [](Enemy&, const sutra::Task& task, Walk& walk) {
                                      walk.covered += task.data()["pace"].as<double>() * task.dt();
                                      return walk.covered < 4 ? sutra::running : sutra::success;
                                    },
                                .halt = [](Enemy&, const sutra::Task& task) { EXPECT(task.node().id() == "w"); }});
  rules.add_task<sutra::NoState>(
      sutra::any_task,
      sutra::TaskHooks<Enemy, sutra::NoGame, sutra::NoState>{.update = [](Enemy&, const sutra::Task& task) {
        return task.name() == "trip" ? sutra::Status::failure : sutra::Status::success;
      }});
  rules.sequence([](auto& r) {
    r.task("call");
    r.parallel("all", [](auto& both) { both.task("walk", {{"pace", 2}}).with("id", "w").wait(3); });
    r.parallel([](auto& one) { one.invert([](auto& n) { n.task("trip"); }); });
    r.selector([](auto& s) { s.fail([](auto& n) { n.action("a"); }).succeed([](auto& n) { n.task("trip"); }); });
    r.selector(sutra::Order{.reactive = false, .shuffle = true, .weights = {1}}, [](auto& s) { s.action("b"); });
    r.sequence({.reactive = true}, [](auto& s) { s.repeat(1, [](auto& n) { n.action("c"); }); });
    r.retry([](auto& a) { a.retry(2, [](auto& b) { b.cooldown(5, [](auto& c) { c.action("d"); }); }); });
    r.timeout(1, [](auto& t) { t.repeat([](auto& n) { n.action("e"); }); });
  });
  std::vector<sutra::EventKind> kinds;
  rules.on_lifecycle([&kinds](Enemy&, const sutra::Event& event) { kinds.push_back(event.kind()); });
  Enemy enemy;
  sutra::Agent agent = rules.spawn(enemy, /*seed=*/1);
  EXPECT(rules.tick(agent, enemy, 1) == sutra::running && later.waiting() && later.finish(sutra::success));
  rules.tick(agent, enemy, 1);
  rules.tick(agent, enemy, 1);
  EXPECT(agent.alive() && agent.ticks() == 3 && agent.bytes() >= sizeof(agent) && rules.needs_agents());
  EXPECT(kinds == std::vector{sutra::EventKind::start, sutra::EventKind::success, sutra::EventKind::start});

  const std::string kept = *sutra::read_file("files/walking.save.json");
  for (sutra::Agent each : {agent, *rules.restore_text(*rules.save(agent), "new"), *rules.restore(parse(kept))}) {
    for (int i = 0; i < 2; ++i) rules.tick(each, enemy, 1);
    EXPECT(rules.tick(each, enemy, 1) == sutra::failure && rules.take() == "a b c d e e ");
  }
  EXPECT(kinds.back() == sutra::EventKind::failure);
  rules.refresh(agent, enemy);
  rules.stop(agent, enemy);
  EXPECT(!agent.alive() && kinds.back() == sutra::EventKind::halt && to_string(sutra::EventKind::emit) == "emit");
  EXPECT(to_string(sutra::EventKind::enter) == "enter" && to_string(sutra::EventKind::exit) == "exit");
}

template <class Game>
struct Shield : sutra::Behavior<Enemy, Game> {
  using Context = typename sutra::Behavior<Enemy, Game>::Context;
  explicit Shield(sutra::Value options) : charges(options["charges"].as<int>()) {}

  void attached(const Context& self) override { self.emit("up", {{"charges", charges}}); }
  void detached(const Context& self) override { static_cast<const sutra::Requests&>(self).emit("down"); }
  void update(const Context& self, double dt) override { self.entity.position.x += static_cast<float>(dt); }
  void fixed_update(const Context& self, double dt) override { self.entity.position.y += static_cast<float>(dt); }
  void on_event(const Context& self, sutra::Message& message) override {
    static_assert(std::is_same_v<decltype(self.game), Game&>);
    if (message.name() == "hit" && message.data()["amount"] > 9) return message.set("amount", 9);
    message.consume();
    if (--charges > 0) return;
    self.go_to("angry");
    self.detach("shield");
    self.attach("haste", sutra::Attachment{.id = "panic", .options = {}, .seconds = 1});
  }
  [[nodiscard]] sutra::Literal save() const override { return charges; }
  void restore(sutra::Value saved) override { charges = saved.as<int>(); }

  int charges;
};

template <class Game>
void add_blocks(Rules<Game>& rules) {
  rules.template add_behavior<Shield<Game>>("shield", {"hit"}, {{"options", {{"charges", 2}}}});
  rules.add_behavior("haste", R"({"modifiers": [{"attribute": "speed", "apply": "value * 2"}]})");
  rules.add_behavior("ogre", R"({"defaults": {"health": 300}, "use": ["shield"]})");
  EXPECT(
      rules.add_keys(R"({"attributes": {"speed": {"base": 4}}, "initial": "calm", "states": {"calm": {}, "angry": {}},
                            "transitions": [{"from": "calm", "to": "angry"}, {"from": "angry", "to": "calm", "if": false}]})"));
  rules.at("on.hit").set({{"health", sutra::expr("health - event.amount")}});
  rules.at("on.taunt").emit("grr", {{"n", 1}}).go_to("angry").attach("haste").detach("haste").consume();
}

/// `game` is the game state, or nothing.
template <class Game, class... Given>
void blocks(Given&... game) {
  Rules<Game> rules;
  add_blocks(rules);
  Enemy ogre = *rules.create("ogre", {{"speed", 5}});
  sutra::Tracer tracer;
  const sutra::Probe probe(&tracer);
  sutra::Agent agent;
  rules.spawn(agent, ogre, game..., 1, probe);
  rules.attach(agent, ogre, game..., "shield", {}, probe);
  rules.send(agent, ogre, game..., "hit", {{"amount", 50}}, probe);
  rules.send(agent, ogre, game..., sutra::EventName(rules.action_id("hit")), {{"amount", 1}});
  rules.tick(agent, ogre, game..., 1, probe);
  rules.fixed_tick(agent, ogre, game..., 2, probe);
  EXPECT(ogre.health == 291 && ogre.position.x == 1 && ogre.position.y == 2 && rules.take() == "up ");
  EXPECT(agent.behaviors() == Strings{"shield"} && agent.states() == Strings{"calm"} && rules.has_blocks());

  for (const std::string& saved : {*rules.save(agent), *sutra::read_file("files/shielded.save.json")}) {
    agent = *rules.restore_text(saved);
    rules.send(agent, ogre, game..., "hit", {{"amount", 1}});
    EXPECT(rules.take() == "down changed:speed " && *rules.attribute(agent, ogre, game..., "speed") == 10);
    EXPECT(rules.go_to(agent, ogre, game..., "calm", {}, probe) == sutra::Transition::refused);
  }
  rules.detach(agent, ogre, game..., "panic", probe);
  rules.refresh(agent, ogre, game..., probe);
  rules.stop(agent, ogre, game..., probe);
  EXPECT(rules.take() == "changed:speed " && agent.behaviors().empty());

  sutra::Scene<Enemy, Game> scene(rules, game..., /*seed=*/3);
  const sutra::ActorId spawned = *scene.spawn("ogre", {{"health", 200}});
  const sutra::ActorId added = scene.add({}, {sutra::Use{.id = "quick", .name = "haste", .options = {}}});
  scene.set_probe(added, tracer);
  scene.set_behaviors(added, {});
  scene.attach(added, "haste", {.seconds = 5});
  scene.detach(added, "haste");
  scene.send(added, "taunt");
  scene.send_all("hit", {{"amount", 20}});
  scene.update(1);
  scene.fixed_update(1);
  EXPECT(scene.find(spawned)->health == 191 && scene.agent(added)->states() == Strings{"angry"});
  EXPECT(scene.go_to(spawned, "angry") == sutra::Transition::taken && scene.id_of(*scene.find(added)) == added);
  scene.add_restored(*scene.find(added), *scene.agent(added), {});
  scene.remove(added);
  int health = 0;
  scene.for_each([&health](sutra::ActorId, Enemy& enemy) { health += enemy.health; });
  EXPECT(scene.size() == 2 && health == 271 && (... && (&scene.game() == &game)));
  scene.clear();
  EXPECT(scene.size() == 0);
}

void standing_alone() {
  sutra::Attribute<int> strength(8, [](int value) { return value > 20 ? 20 : value; });
  sutra::Attribute<int> carry;
  int change = 0;
  EXPECT(carry.derive([](int s) { return 5 * s; }, strength));
  const sutra::ScopedSubscription watching = carry.subscribe([&](int next, int previous) { change = next - previous; });
  const sutra::Attribute<int>::Change thrice = [](int value) { return 3 * value; };
  strength.add_modifier("rage", 1, thrice);
  strength.set_base(9);
  const sutra::AttributeInfo info = strength.inspect();
  EXPECT(strength.base() == 9 && carry.value() == 100 && change == 60 && info.modifiers == Strings{"rage"});
  EXPECT(info.listeners == 0 && info.sources == 0 && info.dependents == 1 && info.recalculations == 2);
  carry.clear_derived();
  EXPECT(strength.remove_modifier("rage") && carry.value() == 0);

  std::string log;
  sutra::StateMachine<std::string> door(log);
  sutra::Machine& untyped = door;
  door.add_state("shut", {.exit = [](std::string& l, sutra::Value by) { l += by.as<std::string>(); }});
  door.add_state("open",
                 sutra::StateMachine<std::string>::State{
                     .enter = [&](std::string&) { EXPECT(door.transition("ajar") == sutra::Transition::queued); },
                     .update = [](std::string& l, double dt) { l += dt == 1 ? "." : "?"; }});
  door.add_state("ajar").permit("shut", "open").permit("open", "shut");
  door.permit("*", "ajar", [](std::string&) { return false; });
  untyped.on_error([&log](const sutra::Diagnostic&) { log += "!"; });
  EXPECT(door.start("shut", nullptr) && door.transition("shut") == sutra::Transition::not_permitted);
  EXPECT(door.transition("open", "key") == sutra::Transition::taken);
  door.transition_after(2, "shut", "wind");
  door.update(1);
  const sutra::MachineInfo now = door.inspect();
  EXPECT(log == "!key." && now.state == "open" && now.states == 3 && now.edges == 3 && now.transitions == 2);
  EXPECT(now.queued == 0 && now.scheduled == 1);
  const std::string saved = *door.save();
  door.dispose();
  EXPECT(door.state().empty() && door.restore(parse(saved)) && door.state() == "open");
  door.dispose();
  EXPECT(door.restore_text(*sutra::read_file("files/door.save.json"), "door"));
  door.update(1);
  EXPECT(door.state() == "shut");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  values();
  limits_and_versions();
  building();
  editing_and_files(argv[1]);
  crowds();
  over_time();
  World world;
  blocks<World>(world);
  blocks<sutra::NoGame>();
  standing_alone();
  return failures;
}
