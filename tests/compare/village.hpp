// A small game with a field of each kind that rules store, copy or follow in a way of its own.
#pragma once

#include <array>

#include "../unit/fighter.hpp"

enum class Trade : std::uint8_t { farmer, smith, guard };

/// The two types of handle. Both count from 1, and a crate comes back under a new generation.
enum class SettlerId : std::uint32_t {};
struct CrateId {
  std::uint16_t number = 0;
  std::uint16_t generation = 0;
};

/// Flat, but no point.
struct Purse {
  int coins = 0;
  float debt = 0;
  bool open = false;
};

/// `secret` is not bound.
struct Badge {
  int rank = 0;
  int secret = 0;
};

struct Chore {
  Trade trade = Trade::farmer;
  Vec2 at{};
  int effort = 0;
  CrateId crate{};
};

struct Crate {
  Vec2 position{};
  int weight = 0;
  Trade trade = Trade::farmer;
  SettlerId owner{};
  std::uint16_t generation = 1;
  bool gone = false;
};

struct Settler {
  SettlerId id{};
  SettlerId mate{};
  CrateId load{};
  std::optional<SettlerId> rival{};
  int n = 0;
  float food = 0;
  double wealth = 0;
  bool awake = false;
  Trade trade = Trade::farmer;
  std::string name{};
  Vec2 position{};
  Spot home{};
  Vec3 aim{};
  Purse purse{};
  Badge badge{};
  std::optional<float> luck{};
  std::optional<Vec2> goal{};
  std::vector<int> counts{};
  std::vector<Vec2> route{};
  std::vector<Chore> chores{};
  std::vector<SettlerId> friends{};
  std::array<float, 3> skills{};
  std::array<Trade, 4> rota{};
  std::array<Spot, 2> posts{};
  std::array<CrateId, 2> stores{};
  float speed = 0;  ///< This and `armour` are attributes.
  int armour = 0;
  float mood = 0;  ///< This and `grit` are attributes behind getters.
  int grit = 0;
  bool away = false;  ///< Its handle is dead.
};

struct Village {
  explicit Village(RandomRules& random);

  [[nodiscard]] Settler* find(SettlerId id);
  [[nodiscard]] Crate* find(CrateId id);
  /// Changes a few things, and lets a handle die or come back.
  void stir(RandomRules& random);

  std::vector<Settler> settlers;
  std::array<Crate, 4> crates{};
  std::vector<SettlerId> people;
  std::vector<CrateId> stock;
  Vec2 well{};
  int hour = 0;
};

/// What a callback does to the fields that its own data often reads. `turn` chooses the change.
void meddle(Settler& settler, int turn);

std::string exact(const Settler& settler);
/// All but the settlers.
std::string exact(const Village& village);
