// Plays one file of rules through the public API, and prints all that a game could see of it.
#pragma once

#include <sutra/tracer.hpp>

#include "../unit/fighter_columns.hpp"
#include "../unit/fighter_rules.hpp"
#include "print.hpp"
#include "random_edits.hpp"

// The data of typed listeners. Only `hit` has an amount in all kinds of rules.
struct Hit {
  double amount = 0;
};
struct Amount {
  std::optional<double> amount;
};
struct WholeAmount {
  std::optional<int> amount;
};

template <class Entity, class Game>
class Player {
  static constexpr bool over_json = std::is_same_v<Entity, json>;

 public:
  Player(std::uint64_t seed, json written, json unrelated)
      : random_(~seed), seed_(seed), written_(std::move(written)), unrelated_(std::move(unrelated)) {}

  void play() {
    game_ = converted<Game>(random_arena(random_));
    entity_ = next_entity();
    const auto policy = random_.pick({sutra::MissingProperty::allow, sutra::MissingProperty::allow,
                                      sutra::MissingProperty::warn, sutra::MissingProperty::fail});
    rules_.set_missing_property(policy);
    add_listeners();
    if (!report("load", rules_.reload_text(written_.dump(1), "rules.json"))) return;
    on_loaded(rules_, written_.dump(1));
    if (rules_.needs_agents()) {
      play_crowd(true);
      play_agent();
    } else {
      play_ticks();
      play_crowd(false);
      if (random_.below(4) == 0) play_agent();
    }
  }

 private:
  template <class To, class From>
  static To converted(const From& from) {
    if constexpr (over_json)
      return to_json(from);
    else
      return from;
  }

  Entity next_entity() {
    Fighter fighter = random_fighter(random_);
    if (random_.below(8) == 0) static_cast<Enemy&>(fighter) = random_.enemy();
    auto entity = converted<Entity>(fighter);
    if constexpr (over_json) {
      // Only JSON can lack a key, or hold a value of another type.
      const char* key = random_.pick({"ammo", "health", "armed", "position", "items", "u8", "speed", "name"});
      const std::size_t what = random_.below(8);
      if (what < 3) entity.erase(key);
      if (what == 3 && std::string_view(key) != "position") entity[key] = random_.pick<json>({nullptr, "3", true, 2.5});
    }
    return entity;
  }

  /// Version 1.0 compiles the rules again for a new name, which a trace shows. Binding a field makes every version do
  /// so.
  sutra::ActionId number_of(const std::string& name) {
    rules_.field("amount", &Amount::amount);
    return rules_.action_id(name);
  }

  void add_listeners() {
    rules_.field("amount", &Amount::amount).field("amount", &WholeAmount::amount).field("amount", &Hit::amount);
    if (random_.below(2) == 0) {
      rules_.template on<Hit>(
          "hit", [this](const Entity&, const Hit& hit) { rules_.log.push_back("hit " + exact(hit.amount)); });
    }
    if (random_.below(2) == 0) {
      rules_.template on<Amount>("a0", [this](const Entity&, const Amount& data) {
        rules_.log.push_back("typed " + exact(data.amount ? json(*data.amount) : json()));
      });
    }
    if (random_.below(8) == 0) {
      rules_.template on<WholeAmount>("a3", [this](const Entity&, const WholeAmount& data) {
        rules_.log.push_back("whole " + std::to_string(data.amount.value_or(-1)));
      });
    }
    if (random_.below(3) == 0) {
      for (const char* action : {"a1", "a4", "in"}) rules_.on(action, [this](Entity& e) { meddle(e, ++turn_); });
    }
    if (random_.below(4) == 0) {
      rules_.on("a2", [this](const Entity&, const sutra::Event& event) {
        rules_.log.push_back("at " + event.node().path() + " " + exact(event.payload()));
      });
    }
    if (random_.below(3) == 0) {
      rules_.on_error([this](const sutra::Diagnostic& error) {
        rules_.record_error(error);
        meddle(entity_, ++turn_);
      });
    }
  }

  /// Prints what the rules have written down, and then the call that it came of.
  void say(const std::string& call) {
    for (const std::string& line : rules_.take()) print("  " + line);
    print(call);
  }
  bool report(const std::string& call, const sutra::Result<>& result) {
    for (const sutra::Diagnostic& diagnostic : result.diagnostics()) rules_.record_error(diagnostic);
    say(call + (result ? " ok" : " failed"));
    return result.ok();
  }
  void say_fields() { say("fields " + exact(entity_) + " " + exact(game_) + " " + std::to_string(rules_.calls)); }

  /// Runs a tick plainly, with a report or traced.
  template <class Tick>
  void probed(Tick tick) {
    const std::size_t how = random_.below(6);
    sutra::TickReport found;
    const sutra::Status status = how == 0 ? tick(found) : (how == 1 ? tick(tracer_) : tick());
    std::string line = "tick " + std::string(to_string(status));
    for (const std::string_view name : found.conditions()) line.append(" held:").append(name);
    for (const std::string_view name : found.actions()) line.append(" fired:").append(name);
    say(line);
    if (how != 1) return;
    for (const std::string& reason : tracer_.why_not(random_.pick({"a0", "a1", "a5"}))) print("why not: " + reason);
  }

  void say_trace() {
    if (random_.below(2) == 0) return;
    print("trace " + tracer_.to_json());
    for (const sutra::Reach& reach : tracer_.coverage()) {
      print("reach " + std::to_string(reach.line) + ":" + std::to_string(reach.column) + " " + reach.path + " " +
            reach.what + " " + std::to_string(reach.count));
    }
  }

  void play_ticks() {
    for (int n = 0; n < 10; ++n) {
      if (n % 3 != 2) entity_ = next_entity();
      probed([this](auto&... probe) { return rules_.tick(entity_, game_, probe...); });
      say_fields();
    }
    say_trace();
  }

  void play_crowd(bool with_agents) {
    // The large crowds reach past the words and blocks of rows that a batch may work in.
    const bool large = !with_agents && !over_json && random_.below(6) == 0;
    std::vector<Entity> crowd(large ? random_.pick<std::size_t>({65, 65, 130, 257, 520}) : 1 + random_.below(5));
    for (Entity& e : crowd) e = next_entity();
    std::vector<sutra::Agent> agents;
    for (std::size_t i = 0; with_agents && i < crowd.size(); ++i) agents.push_back(rules_.spawn(crowd[i], game_, i));

    sutra::EventBuffer ordered;
    sutra::EventGroups groups;
    for (int frame = 0; frame < (with_agents ? 3 : 1); ++frame) {
      const bool grouped = random_.below(3) == 0;
      sutra::EventStore& events = grouped ? static_cast<sutra::EventStore&>(groups) : ordered;
      const auto tick_all = [&](auto& rows) {
        report("tick_all",
               with_agents ? rules_.tick_all(agents, rows, game_, 0.5, events) : rules_.tick_all(rows, game_, events));
      };
      const bool by_columns = !over_json && random_.below(3) == 0;
      if (!by_columns) tick_all(crowd);
      if constexpr (!over_json) {
        if (by_columns) {
          FighterColumns arrays(crowd);
          tick_all(arrays.columns);
          crowd = arrays.rows();
        }
      }
      if (grouped) {
        for (const std::string& name : rules_.actions()) say_events(groups, groups.of(rules_.action_id(name)));
      } else {
        say_events(ordered, ordered);
      }
      if (!large && random_.below(2) == 0) rules_.deliver(events, crowd, game_);
      say("frame");
    }
    for (const Entity& e : crowd) print("row " + exact(e));
    for (const sutra::Agent& agent : agents) print("row save " + *rules_.save(agent));
    say_fields();
  }

  void say_events(const sutra::EventStore& store, std::span<const sutra::Fired> events) {
    for (const sutra::Fired event : events)
      print("  row " + std::to_string(event.row) + " " + rules_.describe(store.name(event), store.data(event)));
  }

  void play_agent() {
    rules_.spawn(agent_, entity_, game_, seed_);
    say("spawn");
    for (int step = 0; step < 20; ++step) {
      if (random_.below(2) == 0) meddle(entity_, static_cast<int>(random_.below(35)));
      if (random_.below(12) == 0) entity_ = next_entity();
      if (random_.below(2) == 0) call();
      if (random_.below(8) == 0) change_rules();
      const double dt = random_.pick({1.0, 1.0, 0.5, 0.25, 1.0 / 60, 0.0});
      probed([&](auto&... probe) { return rules_.tick(agent_, entity_, game_, dt, probe...); });
      if (step % 4 == 3) say_agent();
    }
    rules_.stop(agent_, entity_, game_);
    say("stop");
    say_agent();
    say_trace();
  }

  void say_agent() {
    const auto saved = rules_.save(agent_);
    report("save " + *saved, saved);
    if (saved && agent_.alive()) save_ = *saved;
    print("active " + json(agent_.states()).dump() + json(agent_.behaviors()).dump() + " " + exact(agent_.time()));
    say_fields();
  }

  /// One of the game's calls on an agent, other than a tick.
  void call() {
    const auto amount = random_.pick<json>({1, 4, 20, 2.5, 0.1, -3, 9007199254740993, "x"});
    const sutra::Literal data =
        random_.below(8) == 0 ? sutra::Literal() : sutra::Literal::object().add("amount", amount);
    const sutra::Probe probe = random_.below(8) == 0 ? &tracer_ : nullptr;
    const std::size_t what = random_.below(rules_.has_blocks() ? 10 : 40);
    if (what < 4) {
      const std::string event = random_.pick({"e0", "e1"});
      if (what == 0)
        rules_.send(agent_, entity_, game_, number_of(event), data, probe);
      else
        rules_.send(agent_, entity_, game_, event, data, probe);
      say("send " + event + " " + amount.dump());
    } else if (what == 4) {
      const std::string state = random_.pick({"s0", "s1", "s2"});
      const sutra::Transition outcome = rules_.go_to(agent_, entity_, game_, state, data, probe);
      say("go_to " + state + " " + std::to_string(static_cast<int>(outcome)));
    } else if (what == 5) {
      const std::string name = random_.pick({"b0", "b1", "b2"});
      sutra::Attachment how;
      if (random_.below(2) == 0) how.id = "extra";
      if (random_.below(2) == 0) how.seconds = 2;
      if (random_.below(2) == 0) how.options = sutra::Literal::object().add("by", amount);
      rules_.attach(agent_, entity_, game_, name, how, probe);
      say("attach " + name);
    } else if (what == 6) {
      const std::string id = random_.pick({"b0", "b1", "extra"});
      rules_.detach(agent_, entity_, game_, id, probe);
      say("detach " + id);
    } else if (what == 7) {
      rules_.fixed_tick(agent_, entity_, game_, 0.02, probe);
      say("fixed_tick");
    } else if (what < 10) {
      const std::string name = random_.pick({"speed", "armour", "power", "i16"});
      const auto value = rules_.attribute(agent_, entity_, game_, name);
      report("attribute " + name + " " + exact(*value), value);
    }
  }

  void change_rules() {
    const std::size_t what = random_.below(10);
    if (what == 0) {
      // A copy must carry on as the agent would, and a new name must not disturb it.
      const sutra::Agent copy = agent_;
      static_cast<void>(number_of("new" + std::to_string(++turn_)));
      agent_ = copy;
      return say("copy");
    }
    if (what > 1) {
      json next = what == 2 ? written_ : (what == 3 ? unrelated_ : edited(written_, random_));
      if (report("reload " + next.dump(), rules_.reload_text(next.dump(1), "rules.json"))) written_ = std::move(next);
      if (random_.below(4) == 0) rules_.refresh(agent_, entity_, game_);
    }
    // The save is a few ticks old, and may be of other rules.
    if (!save_.empty() && (what == 1 || random_.below(4) == 0)) {
      auto restored = rules_.restore_text(save_, "save.json");
      if (report("restore", restored)) agent_ = std::move(*restored);
    }
  }

  RandomRules random_;
  std::uint64_t seed_;
  json written_;
  json unrelated_;
  LoggedRules<Entity, Game> rules_;
  Entity entity_{};
  Game game_{};
  sutra::Agent agent_;
  sutra::Tracer tracer_{2};
  std::string save_;
  int turn_ = 0;
};
