// Seeded random rules and entities. A seed gives the same ones with every compiler.
#pragma once

#include "support.hpp"

class RandomRules {
 public:
  explicit RandomRules(std::uint64_t seed) : state_(seed * 7919 + 1) {}

  std::size_t below(std::size_t limit);
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Values at the edges of each field's type, NaN included.
  Enemy enemy();
  /// A comparison of a field of Enemy or World.
  json comparison();
  json condition(int depth = 2);
  /// Rules over Enemy that keep no state. `effects` adds `set` and computed data, and `callbacks` the names "asks" and
  /// "drains".
  json tree(int depth, bool effects, bool callbacks = false);
  /// Nodes that take time, over `ammo`, `health` and `armed`. The tasks are t0 to t3.
  json timed_node(int depth);
  json timed_tree() { return json::array({timed_node(4)}); }
  /// A root with behaviors, states and attributes. Each block's hooks fire "in", "out" and "heard" with its name.
  json blocks();
  /// The same, with places that are kept, deep histories, memory, main children, slots, `do` and `finally`.
  json remembering();
  /// One machine whose states mostly only wait, for a test, a time or an event.
  json machine();

 private:
  json block(const std::string& name, int depth, bool may_use);
  json simple_condition();
  json request();
  json remembering_node(int depth);

  std::uint64_t state_;
  int serial_ = 0;
  bool is_remembering_ = false;
};

json to_json(const Enemy& enemy);

/// Tasks t0 to t3, which end after 0 to 3 ticks. t1 fails.
void add_stand_ins(sutra::Sutra<Enemy, World>& rules);
/// Changes what timed nodes and blocks read.
void stir(Enemy& enemy, RandomRules& random);
