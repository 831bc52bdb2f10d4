// Seeded random rules that have random expressions wherever one may stand. LoggedRules supplies their callbacks.
#pragma once

#include "random_expressions.hpp"

class ComputedRules {
 public:
  explicit ComputedRules(std::uint64_t seed, Dialect dialect = Dialect::full)
      : random_(seed), expressions_(random_, dialect), dialect_(dialect) {}
  ComputedRules(const ComputedRules&) = delete;
  ComputedRules& operator=(const ComputedRules&) = delete;

  // Each object makes one file. The data of the actions hit, a0 and a3 is one number, `amount`.

  json stateless();
  json timed();
  /// The attributes are `speed`, `armour` and `power`, the behaviors b0 to b2 with the option `by`, the states s0 to
  /// s2, and the events e0 and e1 with an `amount`.
  json blocks();

 private:
  using Maker = json (ComputedRules::*)(int depth);

  bool one_in(std::size_t odds) { return random_.below(odds) == 0; }
  json computed(std::string_view pattern);
  json list_of(Maker maker, int depth);

  json definitions();
  json condition();
  json point();
  json data();
  json writes();
  std::pair<std::string, json> write();
  json instant_node(int depth);
  json timed_node(int depth);
  json seconds();

  json attributes();
  json modifiers();
  json request();
  json handler();
  json transition(std::size_t from, std::size_t states);
  json block(int depth, bool may_use);

  RandomRules random_;
  RandomExpressions expressions_;
  Dialect dialect_;
  int depth_ = 2;             // Of expressions.
  bool callbacks_ = false;    // Whether callbacks that count their calls may be named.
  bool shared_ = false;       // Whether the game state may be written.
  std::size_t subtrees_ = 0;  // Those defined so far, so that none reaches itself.
  std::size_t states_ = 0;    // Of the nearest machine.
  bool in_blocks_ = false;
};
