// What holds of any rules with variables, outputs, scores, slots and `finally`, over entities that reach each other.
#include <sutra/batch.hpp>
#include <sutra/tracer.hpp>

#include "camp.hpp"

namespace {

constexpr std::uint32_t seeds = 40;
constexpr int ticks = 30;

struct Play {
  explicit Play(const json& text) : rules(text.dump()) {
    rules.add_task("quick", [](Unit& unit, const sutra::Task& task) {
      task.output("found", (unit.n + 2) % 5);
      if (unit.n % 2 == 0) task.output("who", unit.leader);
      return unit.n % 3 == 0 ? sutra::failure : sutra::success;
    });
    rules.add_task<std::uint8_t>("slow", [this](Unit& unit, const sutra::Task& task, std::uint8_t& so_far) {
      rules.events.push_back("step " + task.data().to_string());
      meddle();
      return ++so_far <= unit.n % 4 ? sutra::running : sutra::success;
    });
    rules.on_lifecycle([this](const Unit&, const sutra::Event&) { meddle(); });
    rules.on_any([this](const Unit&, const sutra::Event&) { meddle(); });
    must(rules.compile());
    for (Unit& unit : camp.units) agents.push_back(rules.spawn(unit, camp, agents.size()));
  }

  void tick(sutra::Tracer* tracer = nullptr) {
    for (std::size_t i = 0; i < agents.size(); ++i) {
      if (!camp.units[i].dead) rules.tick(agents[i], camp.units[i], camp, 1, tracer);
    }
  }

  std::string everything() {
    std::string text = json(rules.take()).dump() + json(std::exchange(rules.errors, {})).dump() + camp.text();
    // An entry's number only orders the blocks that are active, and a restore may count on from a lower one.
    const auto without_entries = [](int, json::parse_event_t event, const json& key) {
      return event != json::parse_event_t::key || key != "entry";
    };
    for (const sutra::Agent& agent : agents) text += json::parse(*rules.save(agent), without_entries).dump();
    return text;
  }

  [[nodiscard]] std::ptrdiff_t count(const Strings& beginnings) const {
    return std::count_if(rules.events.begin(), rules.events.end(), [&](const std::string& event) {
      return std::any_of(beginnings.begin(), beginnings.end(),
                         [&](const std::string& each) { return event.starts_with(each); });
    });
  }

  CampRules rules;
  Camp camp{3};
  std::vector<sutra::Agent> agents;
  std::function<void()> meddle = [] {};
};

}  // namespace

TEST_CASE(
    "each start has one end and each opening one finally, through halts, stops, reloads, restores and exceptions") {
  std::ptrdiff_t opened = 0;
  std::ptrdiff_t halted = 0;
  for (std::uint32_t seed = 0; seed < 2 * seeds; ++seed) {
    CAPTURE(seed);
    RandomMemoryRules random(seed);
    json text = random.rules();
    Play play(text);
    if (seed % 2 == 0)
      play.meddle = [&] {
        if (random.below(40) == 0) throw std::runtime_error("from the game");
      };
    const auto attempt = [](const auto& call) {
      try {
        call();
      } catch (const std::runtime_error&) {
        return false;
      }
      return true;
    };
    for (int tick = 0; tick < ticks; ++tick) {
      if (seed % 4 < 2 && random.below(5) == 0) must(play.rules.reload_text((text = random.edited(text)).dump()));
      if (attempt([&] { play.tick(); }) || random.below(2) == 0) continue;
      // Only the first has surely moved over to the rules, and a restore under others runs no hook.
      if (seed % 4 >= 2) play.agents[0] = *play.rules.restore_text(*play.rules.save(play.agents[0]));
      REQUIRE(play.count({"close"}) <= play.count({"open"}));
    }
    for (std::size_t i = 0; i < play.agents.size(); ++i) {
      while (play.agents[i].alive()) attempt([&] { play.rules.stop(play.agents[i], play.camp.units[i], play.camp); });
    }
    REQUIRE(play.count({"close"}) == play.count({"open"}));
    REQUIRE(play.count({"success", "failure", "halt"}) == play.count({"start"}));
    opened += play.count({"open"});
    halted += play.count({"halt"});
  }
  CHECK(opened > 3000);
  CHECK(halted > 500);
}

TEST_CASE("saving, copying, tracing or reloading an export at any tick changes nothing that rules remember") {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const json text = RandomMemoryRules(seed).rules();
    Play plain(text);
    Play other(text);
    sutra::Tracer tracer(1);
    for (int tick = 0; tick < ticks; ++tick) {
      CAPTURE(tick);
      for (sutra::Agent& agent : other.agents) {
        const auto restored = other.rules.restore_text(*other.rules.save(agent));
        REQUIRE(restored.diagnostics().to_string() == "");
        if (seed % 3 == 0) agent = *restored;
        if (seed % 3 == 1) agent = sutra::Agent(agent);
      }
      if (seed % 3 == 2 && tick % 4 == 1) {
        // A new cooldown moves the words, so the agents must be carried over.
        json exported = json::parse(other.rules.to_json());
        exported["behaviors"]["spare" + std::to_string(tick)] = json::object();
        exported["on"]["never" + std::to_string(tick)] = {{"cooldown", {{"action", "no"}}}, {"seconds", 1}};
        must(other.rules.reload_text(exported.dump()));
      }
      if (tick == 20) plain.camp.units[1].dead = other.camp.units[1].dead = true;
      plain.tick();
      other.tick(seed % 2 == 0 ? &tracer : nullptr);
      REQUIRE(plain.everything() == other.everything());
    }
  }
}

TEST_CASE("a batch equals the loop when entities read and write each other") {
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    const json text = RandomMemoryRules(seed).rules();
    Play loop(text);
    Play batch(text);
    sutra::EventBuffer buffer;
    const auto without_errors = [](Play& play) {
      // The tasks write their steps down at once, and listeners hear a batch only afterwards.
      std::erase_if(play.rules.events, [](const std::string& event) { return event.starts_with("step"); });
      play.rules.errors.clear();
      return play.everything();
    };
    for (int tick = 0; tick < ticks; ++tick) {
      loop.tick();
      static_cast<void>(batch.rules.tick_all(batch.agents, batch.camp.units, batch.camp, 1, buffer));
      batch.rules.deliver(buffer, batch.camp.units, batch.camp);
      REQUIRE(without_errors(loop) == without_errors(batch));
    }
  }
}

TEST_CASE("a batch with no agents equals the loop when entities read and write each other") {
  const Strings places{"n", "leader.n", "chief.n", "leader.leader.n", "position.x", "leader.position.x"};
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    RandomMemoryRules random(seed);
    const auto place = [&] { return places[random.below(places.size())]; };
    json text = json::array();
    for (int i = 0; i < 3; ++i) {
      json& rule = text.emplace_back(json{{"if", place() + " % 3 != 1"}});
      rule["set"][place()]["$expr"] = "1";
      rule["set"].front()["$expr"] = "round(" + place() + " + 1) % 11";
      rule["else"] = {{"action", "tell"}, {"data", {{"value", {{"$expr", place()}}}}}};
    }
    CAPTURE(text.dump());
    CampRules rules(text.dump());
    Camp looped(600);
    Camp batched(600);
    for (Unit& unit : looped.units) rules.tick(unit, looped);
    const Strings expected = rules.take();
    sutra::EventBuffer buffer;
    must(rules.tick_all(batched.units, batched, buffer));
    rules.deliver(buffer, batched.units, batched);
    REQUIRE(rules.take() == expected);
    REQUIRE(batched.text() == looped.text());
  }
}

TEST_CASE("a dead handle is never followed, even if it dies in the middle of a tick") {
  constexpr int poison = 777'777;
  int refusals = 0;
  for (std::uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomMemoryRules random(seed);
    Play play(random.rules());
    Unit& victim = play.camp.units[1];
    play.rules.stop(play.agents[1], victim, play.camp);
    std::size_t calls_left = 1 + random.below(60);
    play.meddle = [&] {
      if (--calls_left == 0) victim = {.n = poison, .position = {poison, poison}, .dead = true};
    };
    for (int tick = 0; tick < ticks; ++tick) play.tick();
    if (!victim.dead) continue;
    REQUIRE((victim.n == poison && victim.position.x == poison && victim.bag.empty()));
    refusals += contains(json(play.rules.errors).dump(), "dead handle") ? 1 : 0;
    victim = {};
    REQUIRE(!contains(play.everything(), "77777"));
  }
  CHECK(refusals > 5);
}
