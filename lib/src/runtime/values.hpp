// The instructions on values whose types are not known, where they are too long for the interpreter's loop or have an
// error to report. After an error `run.failed` is set, and the result means nothing. A result may point into the entity
// or the scratch memory.
#pragma once

#include "runtime/registers.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

// values.cpp
[[nodiscard]] Cell member(Run& run, const Term& term, Cell owner);
[[nodiscard]] Cell index(Run& run, Cell owner, Cell key);
/// Missing if the behavior was not given it.
[[nodiscard]] Cell given_option(const Agent& agent, std::uint32_t instance, const Term& term);
void report_missing(Run& run, const Term& term);
/// A copy that stays as it is whatever happens to the entity.
[[nodiscard]] Cell frozen(Run& run, Cell value, SourcePos place);
/// A struct has to be copied out before it can be compared or shown.
[[nodiscard]] Cell comparable(Run& run, Cell value, const Term& term);
[[nodiscard]] bool compare_any(Run& run, const Term& left, Cell a, Comparator comparator, const Term& right, Cell b);
[[nodiscard]] bool json_tests_hold(Run& run, const JsonTests& tests);
[[nodiscard]] bool in_state(const Run& run, const StateQuery& query);

// numbers.cpp
void refuse_number(Run& run, const Term& term, Cell value, std::string_view needed_by);
/// For all that `quick_calculate` has no answer to.
[[nodiscard]] Cell arithmetic(Run& run, const Term& term, Cell a, Cell b);
void refuse_root(Run& run, const Term& term, Cell negative);
[[nodiscard]] Cell any_distance(Run& run, const Term& term, Cell a, Cell b);
[[nodiscard]] Cell random_integer(Run& run, const Term& term, Cell low, Cell high);
/// A time in flicks, or a count.
[[nodiscard]] std::int64_t measure(Run& run, const Term& term, Cell number, bool is_count);

// lists.cpp
struct LoopState {
  std::size_t next = 0;
  std::size_t length = 0;
  const void* first = nullptr;  // Of the game's array of structs or numbers, which needs no call for each item.
  std::uint32_t stride = 0;
  ShapeId shape = no_shape;
};
static_assert(sizeof(LoopState) <= 2 * register_size);

/// Its parts are in the registers from `first` on.
[[nodiscard]] Cell collect(Run& run, const Term& term, Registers registers, Register first);
[[nodiscard]] LoopState begin_loop(Run& run, const Term& term, Cell list);
void refuse_work(Run& run, const Term& term);
[[nodiscard]] bool contains(Run& run, const Term& term, Cell needle, Cell haystack);

// functions.cpp
/// The address of the value as the function's parameter takes it.
[[nodiscard]] void* pass_argument(Run& run, const Term& call, std::size_t index, Cell value);
[[nodiscard]] Cell call_game(Run& run, const Term& call, void* const* arguments);
/// Gives the entity that the map's children see.
[[nodiscard]] void* call_map(Run& run, const Callback& map);

}  // namespace sutra::detail
