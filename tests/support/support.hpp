#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <sutra/sutra.hpp>

using nlohmann::json;
using Strings = std::vector<std::string>;

namespace doctest {
template <>
struct StringMaker<Strings> {
  static String convert(const Strings& strings) { return json(strings).dump().c_str(); }
};
}  // namespace doctest

/// Calls of operator new on this thread so far.
std::size_t allocations();
/// What those calls asked for.
std::size_t allocated_bytes();

inline void must(const sutra::Result<>& result) {
  REQUIRE_MESSAGE(static_cast<bool>(result), result.diagnostics().to_string());
}

inline bool contains(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// The call failed, and its diagnostics have all of these words.
inline void refused(const sutra::Result<>& result, const Strings& words) {
  const std::string text = result.diagnostics().to_string();
  CHECK_MESSAGE(!result, "no error about ", words.front());
  for (const std::string& word : words) CHECK_MESSAGE(contains(text, word), word, " is not in: ", text);
}

inline sutra::JsonText parsed(std::string text) {
  auto result = sutra::JsonText::parse(std::move(text), "test.json");
  must(result);
  return *result;
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

/// Rules that write down their events and their errors.
template <class Entity = json, class Game = sutra::DefaultGame<Entity>>
struct Recorded : sutra::Sutra<Entity, Game> {
  explicit Recorded(const std::string& text = "") {
    const auto record = [this](const Entity&, const sutra::Event& event) {
      const std::string kind =
          event.kind() == sutra::EventKind::action ? "" : std::string(to_string(event.kind())) + " ";
      events.push_back(kind + std::string(event.name()) +
                       (event.data().size() > 0 ? " " + event.data().to_string() : ""));
    };
    this->on_any(record);
    this->on_lifecycle(record);
    this->on_error([this](const sutra::Diagnostic& error) { errors.push_back(error.message); });
    if (!text.empty()) must(this->load_text(text, "test.json"));
  }

  Strings take() { return std::exchange(events, {}); }
  template <class... Arguments>
  Strings fired(Arguments&&... arguments) {
    this->tick(std::forward<Arguments>(arguments)...);
    return take();
  }

  Strings events;
  Strings errors;
};

enum class Kind : std::uint8_t { boss, grunt, archer };

struct Vec2 {
  float x = 0;
  float y = 0;
};

/// A field of every type.
struct Enemy {
  bool armed = false;
  std::int8_t i8 = 0;
  std::uint8_t u8 = 0;
  Kind kind = Kind::grunt;
  std::int16_t i16 = 0;
  std::uint16_t u16 = 0;
  int ammo = 0;
  std::uint32_t u32 = 0;
  float health = 100;
  double f64 = 0;
  std::int64_t i64 = 0;
  std::uint64_t u64 = 0;
  std::string name{};
  Vec2 position{};
  std::optional<int> target{};
  std::vector<int> items{};
};

struct World {
  int score = 0;
  bool running = true;
};

void bind_enemy(sutra::Sutra<Enemy, World>& rules);

struct EnemyRules : Recorded<Enemy, World> {
  explicit EnemyRules(const std::string& text = "") : Recorded(text) { bind_enemy(*this); }
  Strings on_enemy(Enemy enemy) { return fired(enemy, world); }

  World world;
};
