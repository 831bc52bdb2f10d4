// Entities that lead to each other by handles and pointers, and random rules that remember, choose and reuse.
#pragma once

#include <map>
#include <random>

#include "support.hpp"

enum class UnitId : std::uint32_t {};

struct Unit {
  UnitId id{};
  UnitId leader{};
  int n = 0;
  Vec2 position{};
  std::vector<int> items{};
  std::map<std::string, int, std::less<>> bag{};
  bool dead = false;
};

struct Camp {
  /// Ids count from 1, and each unit's leader is the next.
  explicit Camp(std::size_t count = 0);

  [[nodiscard]] Unit* find(UnitId id);
  [[nodiscard]] std::string text() const;

  std::vector<Unit> units;
  std::vector<UnitId> ids;
  int score = 0;
};

void bind_camp(sutra::Sutra<Unit, Camp>& rules);

struct CampRules : Recorded<Unit, Camp> {
  explicit CampRules(const std::string& text = "") : Recorded(text) { bind_camp(*this); }
};

/// Each `finally` is beside a sequence that begins with the action "open", and is the action "close".
/// The tasks are "quick" and "slow", and the event is "ping".
class RandomMemoryRules {
 public:
  explicit RandomMemoryRules(std::uint32_t seed) : random_(seed) {}

  json rules();
  /// The same rules with a few nodes replaced, added or taken out.
  json edited(json rules);
  std::size_t below(std::size_t limit) { return random_() % limit; }

 private:
  std::string one_of(const Strings& choices) { return choices[below(choices.size())]; }
  std::string number();
  std::string condition();
  json write();
  json leaf();
  json nodes(int depth);
  json guarded(const json& child);
  json scored(int depth);
  json call(int depth);
  json node(int depth);
  json subtree();
  void edit(json& list);

  std::mt19937 random_;
  Strings locals_;
  bool may_call_ = true;
  int ids_ = 0;
};
