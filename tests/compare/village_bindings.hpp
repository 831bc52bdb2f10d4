// All that the village supplies to its rules. Each callback prints what it is given.
#pragma once

#include "village.hpp"

/// The data of the event "call".
struct Call {
  SettlerId who{};
  Vec2 at{};
  float amount = 0;
  Trade trade = Trade::farmer;
};

class VillageBindings : public sutra::Sutra<Settler, Village> {
 public:
  VillageBindings();

  /// Finishes the tasks that wait for the game, each in one of several ways.
  void answer(RandomRules& random);

 private:
  void bind_fields();
  void bind_getters();
  void bind_typed_tasks();
  void bind_untyped_tasks();
  void bind_listeners();

  std::vector<sutra::TaskHandle> waiting_;
  /// Callbacks answer by it, so one call too many, too few or out of turn shows.
  int turn_ = 0;
};

/// The text, and the bits of each number.
std::string shown(sutra::Value value);
