#include "village_player.hpp"

#include <sutra/tracer.hpp>

#include "print.hpp"
#include "random_edits.hpp"
#include "village_bindings.hpp"
#include "village_rules.hpp"

namespace {

bool report(const std::string& call, const sutra::Result<>& result) {
  for (const sutra::Diagnostic& diagnostic : result.diagnostics()) print("  " + diagnostic.to_string());
  print(call + (result ? " ok" : " failed"));
  return result.ok();
}

void print_event(const Settler&, const sutra::Event& event) {
  print("  " + std::string(to_string(event.kind())) + " " + std::string(event.name()) + " " + shown(event.data()));
}

/// The game's calls are on the first settler. The others only have their turns in a batch.
class VillagePlayer {
 public:
  VillagePlayer(std::uint64_t seed, json written)
      : random_(~seed), seed_(seed), written_(std::move(written)), village_(random_) {}

  void play() {
    if (!report("load", rules_.reload_text(written_.dump(1), "rules.json"))) return;
    on_loaded(rules_, written_.dump(1));
    // The settlers have random bases, which `spawn` accepts once the game has called this.
    report("create", rules_.create());
    if (random_.below(2) == 0) rules_.on_any(print_event);
    if (random_.below(2) == 0) toggle_lifecycle();
    for (Settler& s : village_.settlers) agents_.push_back(rules_.spawn(s, village_, seed_ + agents_.size()));
    earlier_ = agents_[0];
    const bool is_traced = random_.below(4) == 0;
    for (int step = 0; step < 30; ++step) {
      village_.stir(random_);
      if (random_.below(3) > 0) rules_.answer(random_);
      if (random_.below(2) == 0) call();
      if (random_.below(6) == 0) change_agent();
      if (random_.below(25) == 0) reload();
      tick(is_traced && random_.below(3) == 0 ? &tracer_ : nullptr);
      if (step % 5 == 4) say_agent();
    }
    for (std::size_t i = 0; i < agents_.size(); ++i) {
      const auto saved = rules_.save(agents_[i]);
      report("last save " + *saved, saved);
      rules_.stop(agents_[i], village_.settlers[i], village_);
      print("stop " + exact(village_.settlers[i]));
    }
    if (is_traced) print("trace " + tracer_.to_json());
  }

 private:
  Settler& settler() { return village_.settlers[0]; }

  void tick(sutra::Probe probe) {
    const double dt = random_.pick({1.0, 0.5, 0.5, 0.25, 1.0 / 60});
    if (random_.below(5) > 0)
      return print("tick " + std::string(to_string(rules_.tick(agents_[0], settler(), village_, dt, probe))));
    report("tick_all", rules_.tick_all(agents_, village_.settlers, village_, dt, events_));
    for (const sutra::Fired event : events_) {
      print("  row " + std::to_string(event.row) + " " + std::string(events_.name(event)) + " " +
            shown(events_.data(event)));
    }
    rules_.deliver(events_, village_.settlers, village_);
  }

  void say_agent() {
    const auto saved = rules_.save(agents_[0]);
    if (report("save " + *saved, saved)) save_ = *saved;
    for (const std::string& name : rules_.variables()) {
      const auto value = rules_.variable(agents_[0], name);
      report("variable " + name + " " + shown(*value), value);
    }
    for (const std::string name : {"speed", "armour", "mood", "grit", "power"}) {
      const auto value = rules_.attribute(agents_[0], settler(), village_, name);
      report("attribute " + name + " " + exact(json(*value)), value);
    }
    print("active " + json(agents_[0].states()).dump() + json(agents_[0].behaviors()).dump());
    print("fields " + exact(settler()) + " " + exact(village_));
  }

  void call() {
    const Settler& other = village_.settlers[random_.below(village_.settlers.size())];
    const std::size_t what = random_.below(8);
    print("call " + std::to_string(what));
    switch (what) {
      case 0:
      case 1:
        return rules_.send(agents_[0], settler(), village_, "call",
                           Call{other.id, other.position, other.food, other.trade});
      case 2: return rules_.send(agents_[0], settler(), village_, "news", {{"what", random_json()}});
      case 3:
      case 4: return attach();
      case 5: return rules_.detach(agents_[0], settler(), village_, random_.pick({"haste", "curse", "extra"}));
      default: return set_variable(other);
    }
  }

  json random_json() {
    return random_.pick<json>({3, 0.1, "guard", true, nullptr, {{"x", 2}, {"y", 0.1}}, {1, 2}, 9007199254740993});
  }

  void attach() {
    sutra::Attachment how;
    if (random_.below(2) == 0) how.id = "extra";
    if (random_.below(2) == 0) how.seconds = 2;
    if (random_.below(3) > 0) {
      const char* option = random_.pick({"by", "by", "tag", "gift", "shape"});
      how.options = sutra::Literal::object().add(option, random_.below(2) == 0 ? json(1.5) : random_json());
    }
    rules_.attach(agents_[0], settler(), village_, random_.pick({"haste", "curse", "errand"}), how);
  }

  /// Gives a value to the variable that is meant for its type, or now and then to any other.
  void set_variable(const Settler& from) {
    const Strings names = rules_.variables();
    const auto set = [&](std::string name, const auto& value) {
      if (random_.below(3) == 0) name = names[random_.below(names.size())];
      rules_.set_variable(agents_[0], settler(), village_, name, value);
      print("set_variable " + name + " " + shown(*rules_.variable(agents_[0], name)));
    };
    switch (random_.below(14)) {
      case 0: return set("tally", from.n);
      case 1: return set("total", from.food);
      case 2: return set("flag", from.awake);
      case 3: return set("word", from.trade);
      case 4: return set("foe", from.id);
      case 5: return set("box", from.load);
      case 6: return set("mark", from.position);
      case 7: return set("mark", from.home);
      case 8: return set("spot", from.aim);
      case 9: return set("spot", from.goal);
      case 10: return set("way", from.route);
      case 11: return set("crew", from.friends);
      case 12: return set("wallet", from.purse);
      default: return set("stuff", sutra::Literal(random_json()));
    }
  }

  void toggle_lifecycle() {
    if (lifecycle_)
      lifecycle_.reset();
    else
      lifecycle_.emplace(rules_.on_lifecycle(print_event));
  }

  void change_agent() {
    const std::size_t what = random_.below(5);
    print("change " + std::to_string(what));
    if (what == 0) earlier_ = agents_[0];
    if (what == 1) agents_[0] = earlier_;
    if (what == 2) agents_[0] = sutra::Agent(agents_[0]);
    if (what == 3) toggle_lifecycle();
    if (what == 4 && !save_.empty()) {
      auto restored = rules_.restore_text(save_, "save.json");
      if (report("restore", restored)) agents_[0] = std::move(*restored);
    }
  }

  void reload() {
    json next = random_.below(4) == 0 ? village_rules(seed_ + 1) : edited(written_, random_);
    if (random_.below(3) == 0) next["variables"][random_.pick({"added", "stuff", "total"})] = 2;
    if (report("reload " + next.dump(), rules_.reload_text(next.dump(1), "rules.json"))) written_ = std::move(next);
  }

  RandomRules random_;
  std::uint64_t seed_;
  json written_;
  Village village_;
  VillageBindings rules_;
  std::optional<sutra::ScopedSubscription> lifecycle_;
  std::vector<sutra::Agent> agents_;
  sutra::Agent earlier_;
  sutra::EventBuffer events_;
  sutra::Tracer tracer_{2};
  std::string save_;
};

}  // namespace

void play_village(std::uint64_t seed) {
  json written = village_rules(seed);
  print("seed " + std::to_string(seed) + " of the village");
  print(written.dump());
  print("over structs");
  VillagePlayer(seed, std::move(written)).play();
}
