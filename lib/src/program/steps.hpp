// The `if`s and actions of a tree that keeps no state, as branch code. Lists, subtrees, `and`, `or` and `not` have all
// become jumps, so a tick does one step for each one or two comparisons and one for each action.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// How a JSON property becomes a key, so that comparing it is a check of a range as it is for a struct's field.
struct JsonKey {
  const Read* read = nullptr;
  Sort sort = Sort::unknown;
  std::span<const std::string_view> texts{};  // Those that it is compared with. A text's key is its index among them.
};

struct Step {
  enum class Does : std::uint8_t {
    ranges,  // Both hold, of the entity.
    fire,    // An action with fixed data.
    end,
    game_range,  // The first holds, of the game state.
    test,        // Any other Test.
    succeed,
    // These need a Run.
    json_keys,  // The first step, which says what each slot's key is.
    json_ranges,
    condition,
    unit,
  };

  struct Ranges {
    Range first;
    Range second;
  };

  struct General {
    const Unit* unit;
    const Term* term;
    const Step* after;  // Where to go after a run-time error.
  };

  /// Two JSON properties against constants. If either is not of the usual type, `general` does the same in full.
  struct JsonRanges {
    std::array<std::uint64_t, 2> low;
    std::array<std::uint64_t, 2> span;
    const Step* general;
  };

  Does does = Does::end;
  bool single = false;                  // `second` always holds.
  std::array<std::uint8_t, 2> slots{};  // Of the JSON properties.
  Channel channel = other_channel;
  const Step* yes = nullptr;
  const Step* no = nullptr;
  union {
    Ranges ranges{};
    const Site* site;
    const Test* test;
    General general;
    JsonRanges json;
    const JsonKey* keys;
  };
};
static_assert(sizeof(Step) <= 64);

}  // namespace sutra::detail
