// A struct always has a value in each member, so `spawn` gives it none of the rules' `defaults` or `base`s; `create`
// does. A game that never calls `create` would ship without the numbers that its designers have tuned.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

class IgnoredDefaults {
 public:
  /// Reports each member of the run's entity that is as its type made it, where the rules give another value.
  void check(Run& run);

  bool game_creates = false;  // It has called `create`, so an entity that differs does so on purpose.

 private:
  struct Default {
    const Field* field;
    KeptValue as_made;
    Diagnostic error;
  };

  void find(const CompiledProgram& program);

  std::uint64_t serial_ = 0;  // Of the program that these are for.
  std::vector<Default> defaults_;
};

}  // namespace sutra::detail
