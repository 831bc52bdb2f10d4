// Rules over Fighter or JSON that have all the callbacks that random rules name, and write down all that happens.
#pragma once

#include "fighter.hpp"

template <class Entity, class Game>
class LoggedRules : public sutra::Sutra<Entity, Game> {
 public:
  LoggedRules() {
    bind_fields();
    bind_callbacks();
    const auto record = [this](const Entity&, const sutra::Event& event) {
      log.push_back(std::string(to_string(event.kind())) + " " + describe(event.name(), event.data()));
      ++events;
    };
    this->on_any(record);
    this->on_lifecycle(record);
    this->on_error([this](const sutra::Diagnostic& error) { record_error(error); });
  }

  [[nodiscard]] std::string describe(std::string_view name, sutra::Value data) const {
    if (data.size() == 0) return std::string(name);
    return std::string(name) + " " + data.to_string() + (with_bits ? " " + exact(data.to_json()) : "");
  }
  void record_error(const sutra::Diagnostic& error) {
    log.push_back("error " + error.to_string());
    ++errors;
  }
  Strings take() { return std::exchange(log, {}); }

  Strings log;
  std::size_t events = 0;
  std::size_t errors = 0;
  /// Some callbacks answer by it, so one call too many, too few or out of turn shows in the events.
  int calls = 0;
  bool with_bits = true;

 private:
  void bind_fields() {
    this->field("x", &Vec2::x).field("y", &Vec2::y);
    this->template enumeration<Kind>({{"BOSS", Kind::boss}, {"GRUNT", Kind::grunt}, {"ARCHER", Kind::archer}});
    if constexpr (std::is_same_v<Entity, Fighter>) {
      this->field("armed", &Enemy::armed).field("kind", &Enemy::kind).field("name", &Enemy::name);
      this->field("i8", &Enemy::i8).field("u8", &Enemy::u8).field("i16", &Enemy::i16).field("u16", &Enemy::u16);
      this->field("ammo", &Enemy::ammo).field("u32", &Enemy::u32).field("i64", &Enemy::i64).field("u64", &Enemy::u64);
      this->field("health", &Enemy::health).field("f64", &Enemy::f64).field("position", &Enemy::position);
      this->field("target", &Enemy::target).field("items", &Enemy::items).field("shield", &Fighter::shield);
      this->field("aim", &Fighter::aim).field("x", &Vec3::x).field("y", &Vec3::y).field("z", &Vec3::z);
      this->field("home", &Fighter::home).field("x", &Spot::x).field("y", &Spot::y);
      this->field("tile", &Fighter::tile).field("x", &Tile::x).field("y", &Tile::y);
      this->field("allies", &Fighter::allies).field("health", &Ally::health).field("level", &Ally::level);
      this->field("armed", &Ally::armed).field("position", &Ally::position);
      this->field("speed", &Fighter::speed).field("armour", &Fighter::armour);
      this->field(
          "rage", [](const Fighter& f) { return f.rage; }, [](Fighter& f, int rage) { f.rage = rage; });
      this->field("score", &World::score).field("running", &World::running).field("player", &Arena::player);
      this->field("difficulty", &Arena::difficulty).field("heat", &Arena::heat).field("tally", &Arena::tally);
      this->field("phase", &Arena::phase);
    }
  }

  void bind_callbacks() {
    this->add_function("half", [](double x) { return x / 2; });
    this->add_function("lesser", [](int a, int b) { return std::min(a, b); });
    this->add_function("above", [](Vec2 a, Vec2 b) { return a.y > b.y; });
    this->add_function("letters", [](const std::string& text) { return static_cast<int>(text.size()); });
    this->add_function("initial", [](std::string_view text) { return text.empty() ? 0 : text[0] % 8; });
    this->add_function("rank", [](Kind kind) { return static_cast<int>(kind); });
    this->add_function("roll", [this]() { return ++calls % 6; });
    this->add_condition("asks", [this](const Entity&) { return ++calls % 3 != 0; });
    this->add_map("drains", [this](Entity& e) { meddle(e, ++calls); });
    // t0 to t3 end after 0 to 3 ticks. t1 fails, and t2 changes what the tree may have tested already.
    const auto update = [this](Entity& e, const sutra::Task& task, int& ticks) {
      if (task.data().size() > 0) log.push_back("update " + describe(task.name(), task.data()));
      if (task.name() == "t2") meddle(e, ++calls);
      if (ticks++ < task.name()[1] - '0') return sutra::running;
      return task.name() == "t1" ? sutra::failure : sutra::success;
    };
    this->template add_task<int>(sutra::any_task, {.update = update});
  }
};

using FighterRules = LoggedRules<Fighter, Arena>;
using JsonRules = LoggedRules<json, json>;
