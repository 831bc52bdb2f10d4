// When native code runs, and when it does not.
#include <bit>
#include <cmath>
#include <deque>
#include <limits>

#include "api/engine.hpp"
#include "program/portable_code.hpp"
#include "samples.hpp"
#include "sentry.hpp"

extern const sutra::NativeCode sentry_code, odd_names_code, stateless_code, reals_code, finite_code;

namespace {

Strings interpreted_play(const std::string& text) {
  SentryRules rules;
  must(rules.reload_text(text));
  return rules.play();
}

std::string sentry_text(const std::string& old_part = "", const std::string& new_part = "") {
  std::string text = *sutra::read_file(SentryRules<>::path_of("sentry"));
  REQUIRE(contains(text, old_part));
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

/// Stands between the rules and the native code of their tick.
class TickCounter {
 public:
  explicit TickCounter(sutra::RuleSet& rules) : tick_(sutra::detail::Inside::engine(rules).current()->code.tick) {
    REQUIRE(rules.runs_native());
    inner = tick_.native.get();
    tick_.native.set([](sutra::detail::Run& run, const sutra::detail::Routine& routine, void* frame) {
      ++calls;
      return inner(run, routine, frame);
    });
  }

  static int take() { return std::exchange(calls, 0); }

 private:
  static inline int calls = 0;
  static inline sutra::detail::NativeFunction inner = nullptr;
  const sutra::detail::Routine& tick_;
};

}  // namespace

TEST_CASE("the vocabulary that the rules were compiled with is the game's") {
  const std::string vocabulary = SentryRules().vocabulary();
  if (alignof(Spot) == 8)
    CHECK_MESSAGE(vocabulary == *sutra::read_file(SentryRules<>::path_of("vocabulary")), vocabulary);
}

TEST_CASE("native code may be given before or after loading") {
  const Strings expected = interpreted_play(sentry_text());
  CHECK(expected.front() == "enter watch");
  CHECK(std::count(expected.begin(), expected.end(), R"(shout {"range":10})") == 1);
  SentryRules before;
  before.use_native(sentry_code);
  before.open("sentry");
  CHECK(before.runs_native());
  CHECK(before.play() == expected);

  SentryRules after;
  after.open("sentry");
  CHECK(!after.runs_native());
  CHECK(after.interpreted_parts() == Strings{"fixed", "states.fight.enter", "tree", "variables"});
  after.use_native(odd_names_code);
  after.use_native(sentry_code);
  CHECK(after.runs_native());
  CHECK(after.play() == expected);
}

TEST_CASE("it may be given in the middle of a tick, which changes nothing else") {
  SentryRules rules;
  rules.open("sentry");
  rules.on("shout", [&rules](const Sentry&) { rules.use_native(sentry_code); });
  CHECK(rules.play() == interpreted_play(sentry_text()));
  CHECK(rules.runs_native());
}

TEST_CASE("a part that a reload has changed is interpreted, until it is changed back") {
  SentryRules rules;
  rules.use_native(sentry_code);
  for (const auto& [old_part, new_part, part] : {std::array<std::string, 3>{"* 2", "* 3", "states.fight.enter"},
                                                 {"health > 50", "health > 53", "tree"},
                                                 {R"("shots": 0)", R"("shots": 5)", "variables"}}) {
    const std::string text = sentry_text(old_part, new_part);
    must(rules.reload_text(text));
    CHECK(rules.interpreted_parts() == Strings{part});
    CHECK(!rules.runs_native());
    CHECK(interpreted_play(text) != interpreted_play(sentry_text()));
    CHECK(rules.play() == interpreted_play(text));
  }
  rules.open("sentry");
  CHECK(rules.runs_native());
}

TEST_CASE("a new name for an action needs no new code") {
  SentryRules rules;
  rules.use_native(sentry_code);
  must(rules.reload_text(sentry_text("shout", "whisper")));
  CHECK(rules.runs_native());
  CHECK(rules.play() == interpreted_play(sentry_text("shout", "whisper")));
}

TEST_CASE("a part whose binding has changed is interpreted") {
  SentryRules rules;
  rules.use_native(sentry_code);
  rules.open("sentry");
  rules.field(
      "ammo", [](const Sentry&) { return 0; }, [](Sentry&, int) {});
  CHECK(rules.interpreted_parts() == Strings{"tree"});
  const Strings events = rules.play();
  CHECK(std::count(events.begin(), events.end(), "look") == 7);
}

TEST_CASE("the same code serves a struct that is laid out otherwise") {
  SentryRules<PaddedSentry> rules;
  static_cast<void>(rules.action_id("an event that takes the first number"));
  rules.use_native(sentry_code);
  rules.open("sentry");
  CHECK(rules.runs_native());
  CHECK(rules.play() == interpreted_play(sentry_text()));
}

TEST_CASE("ticks, tick_all and a Program run it, and a traced tick does not") {
  SentryRules rules;
  rules.open("sentry");
  const auto earlier = *rules.program();
  rules.use_native(sentry_code);
  const TickCounter counter(rules);
  std::vector<Sentry> sentries(3);
  std::vector<sutra::Agent> agents(sentries.size());
  for (std::size_t i = 0; i < agents.size(); ++i) agents[i] = rules.spawn(sentries[i], rules.post, 0);
  sutra::EventBuffer buffer;
  rules.tick(agents[0], sentries[0], rules.post, 1);
  CHECK(TickCounter::take() == 1);
  must(rules.tick_all(agents, sentries, rules.post, 1, buffer));
  CHECK(TickCounter::take() == 3);
  must(earlier.tick_all(agents, sentries, rules.post, 1, buffer));
  CHECK(TickCounter::take() == 3);
  sutra::Tracer tracer;
  rules.tick(agents[0], sentries[0], rules.post, 1, tracer);
  CHECK(TickCounter::take() == 0);
  CHECK(contains(tracer.to_json(), "aim"));
}

TEST_CASE("a batch runs it only where lanes would be slower") {
  std::vector<Sentry> crowd(2000);
  for (std::size_t i = 0; i < crowd.size(); ++i)
    crowd[i] = {static_cast<float>(i * 37 % 100), static_cast<int>(i * 7 % 5)};
  for (const auto& [name, native_rows] : {std::pair("comparisons", 0), {"counting", 2000}}) {
    SentryRules rules;
    rules.open(name);
    rules.use_native(stateless_code);
    const TickCounter counter(rules);
    sutra::EventBuffer buffer;
    must(rules.tick_all(crowd, rules.post, buffer));
    TickCounter::take();
    must(rules.tick_all(crowd, rules.post, buffer));
    CHECK(TickCounter::take() == native_rows);
  }
}

TEST_CASE("an exception passes through it, and the agent carries on as it would when interpreted") {
  std::array<Strings, 2> outcomes;
  for (Strings& outcome : outcomes) {
    SentryRules rules;
    if (&outcome == outcomes.data()) rules.use_native(sentry_code);
    rules.open("sentry");
    rules.once("shout", [](const Sentry&) { throw std::runtime_error("from a listener"); });
    Sentry sentry;
    sutra::Agent agent = rules.spawn(sentry, rules.post, 0);
    CHECK_THROWS(rules.tick(agent, sentry, rules.post, 1));
    for (int tick = 0; tick < 3; ++tick) rules.tick(agent, sentry, rules.post, 1);
    outcome = rules.take();
  }
  CHECK(outcomes[0] == outcomes[1]);
}

TEST_CASE("names stay text in the source, and a routine may have many registers") {
  SentryRules rules;
  rules.open("odd-names");
  const Strings expected = rules.play();
  CHECK(std::count(expected.begin(), expected.end(), "*/ #error a /*") == 7);
  rules.use_native(odd_names_code);
  CHECK(rules.runs_native());
  CHECK(rules.play() == expected);
  const std::string source = *rules.to_cpp("code");
  for (const char* raw : {"\n#error", "\r", "\\\n", "\xE2\x80\xAE", "\xE2\x80\xA8"}) CHECK(!contains(source, raw));
  CHECK(source.find('\0') == std::string::npos);
  CHECK(contains(source, R"(action "走る", id "走る", "odd-names.json" line )"));
  CHECK(contains(source, "NativeFrame<InFrame>"));
}

TEST_CASE("to_cpp refuses rules that do not compile, and a name that C++ would") {
  SentryRules rules;
  rules.open("sentry");
  for (const char* name : {"", "2nd", "a b", "a;b", "class", "sutra", "é"})
    refused(rules.to_cpp(name), {"C++ variable"});
  must(rules.load_text(R"({"tree": {"task": "unknown"}})"));
  refused(rules.to_cpp("code"), {"unknown"});
}

TEST_CASE("rules that have never compiled are not native") {
  SentryRules rules;
  rules.use_native(sentry_code);
  must(rules.load_text(R"({"tree": {"task": "unknown"}})"));
  CHECK(!rules.runs_native());
  CHECK(rules.interpreted_parts() == Strings{"tree"});
}

TEST_CASE("arithmetic gives the same bits and errors under -ffast-math") {
  constexpr double huge = std::numeric_limits<double>::max();
  const std::array numbers{0.1, 1.0 / 3, -0.0, 0.0, 10.7, -1e-3, huge, HUGE_VAL, std::nan("")};
  std::array<Strings, 2> outcomes;
  for (Strings& outcome : outcomes) {
    SentryRules rules;
    rules.open("reals");
    if (&outcome == outcomes.data()) rules.use_native(reals_code);
    CHECK(rules.runs_native() == (&outcome == outcomes.data()));
    rules.on_any([&outcome](const Sentry&, const sutra::Event& event) {
      for (const char* key : {"a", "b"}) {
        const double number = event.data()[key].as<double>(0);
        outcome.push_back(std::string(event.name()) +
                          (std::isnan(number) ? "NaN" : std::to_string(std::bit_cast<std::uint64_t>(number))));
      }
    });
    rules.on_error([&outcome](const sutra::Diagnostic& error) { outcome.push_back(error.to_string()); });
    for (std::size_t n = 0; n < numbers.size() * numbers.size() * numbers.size(); ++n) {
      const double a = numbers[n % 9];
      const double b = numbers[n / 9 % 9];
      const double c = numbers[n / 81];
      Post post{a, b, c, {a, b}, {c, 0.7}};
      Sentry sentry;
      rules.tick(sentry, post);
      outcome.push_back(std::to_string(sentry.health));
    }
  }
  const auto [mine, theirs] =
      std::mismatch(outcomes[0].begin(), outcomes[0].end(), outcomes[1].begin(), outcomes[1].end());
  CHECK((mine != outcomes[0].end() ? *mine : "the end") == (theirs != outcomes[1].end() ? *theirs : "the end"));
}

TEST_CASE("code that Clang has compiled with no NaN or infinity is not used") {
  SentryRules rules;
  rules.open("reals");
  rules.use_native(finite_code);
#ifdef __clang__
  CHECK(!rules.runs_native());
#else
  CHECK(rules.runs_native());
#endif
}

namespace {

struct Label {
  [[nodiscard]] const char* c_str() const { return text.c_str(); }
  [[nodiscard]] std::size_t size() const { return text.size(); }
  void assign(const char* chars, std::size_t count) { text.assign(chars, count); }
  std::string text;
};

struct Size {
  float x = 0;
  float y = 0;
};

struct Scout {
  Label label;
  Vec2 at;
  Size size;
  std::deque<int> queue;
  std::vector<int> list;
  Stance stance = Stance::shy;
};

struct Apart {
  int hidden = 0;
};

struct Wary : sutra::Behavior<Scout, sutra::NoGame> {};

}  // namespace

TEST_CASE("a vocabulary has all that shapes the bytecode") {
  sutra::Sutra<Scout> game;
  game.enumeration<Stance>({{"SHY", Stance::shy}, {"BOLD", Stance::bold}});
  game.field("label", &Scout::label)
      .field("at", &Scout::at)
      .field("size", &Scout::size)
      .field("stance", &Scout::stance);
  game.field("queue", &Scout::queue).field("list", &Scout::list);
  game.field("x", &Vec2::x).field("y", &Vec2::y).field("x", &Size::x).field("y", &Size::y);
  game.field<Apart>("hidden", [](const Apart& apart) { return apart.hidden; });
  game.add_function("wide", [](Size size) { return size.x > 1; });
  game.add_condition("plain", [](const Scout&) { return true; });
  game.add_condition("counts", [](const Scout&) { return 2; });
  game.add_condition("points", [](const Scout& scout) { return scout.list.data(); });
  game.add_map("inPlace", [](Scout&) {});
  game.add_map("copied", [](const Scout& scout) { return scout; });
  game.add_value("where", [](const Scout&, sutra::NodeRef) { return 1; });
  game.add_behavior<Wary>("wary", {"noise"});
  game.add_task<double>("think", [](Scout&, const sutra::Task&, double&) {});
  const std::string text =
      R"json({"use": ["wary"], "variables": {"spot": null}, "on": {"noise": {"action": "turn"}}, "tree": [
      {"if": "label == 'a' and stance == 'BOLD' and wide(size) and wide(at)", "set": {"stance": "SHY", "spot": {"$expr": "at"}}},
      {"if": "any(queue, n => n > 1) and any(list, n => n > spot.x)", "set": {"spot": {"$expr": "size"}}},
      {"if": "plain and counts and points", "map": "copied", "then": {"map": "inPlace"}},
      {"action": "tell", "data": {"where": {"type": "customFunction", "name": "where"}}},
      {"sequence": [{"task": "think"}, {"wait": 1}]}]})json";
  for (const auto policy : {sutra::MissingProperty::allow, sutra::MissingProperty::warn}) {
    game.set_missing_property(policy);
    must(game.reload_text(text, "rules.json"));
    from_vocabulary(game, text,
                    [&game](sutra::RuleSet& rules) { CHECK(*rules.to_cpp("code") == *game.to_cpp("code")); });
  }
}
