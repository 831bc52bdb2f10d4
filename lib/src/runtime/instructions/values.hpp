// The instructions on values whose types are not known, where they are too long for the interpreter's loop or have an
// error to report. After an error, or if there is no answer, `run.failed` is set, and the result means nothing. A
// result may point into the entity or the scratch memory.
#pragma once

#include <charconv>
#include "runtime/instructions/registers.hpp"
#include "runtime/run.hpp"
#include "value/nothing.hpp"

namespace sutra::detail {

/// A whole number as the text of a key, with no allocation.
class Digits {
 public:
  [[nodiscard]] std::string_view of(Cell whole) {
    char* const last = chars_.data() + chars_.size();
    const char* end = (whole.tag == Tag::big ? std::to_chars(chars_.data(), last, whole.bits)
                                             : std::to_chars(chars_.data(), last, whole.integer()))
                          .ptr;
    return {chars_.data(), static_cast<std::size_t>(end - chars_.data())};
  }

 private:
  std::array<char, 20> chars_{};
};

// values.cpp
[[nodiscard]] Cell member(Run& run, const Term& term, Cell owner);
[[nodiscard]] Cell index(Run& run, const Term& term, Cell owner, Cell key);
/// For a `member` that has given `Origin::unbound`.
void refuse_field(Run& run, const Term& term, Cell handle);
/// Reports `run.lacking`, for a place that needs an answer.
void refuse_lacking(Run& run);
/// For a place that may ask about a key that is not there. It is null then, unless the rules are strict.
[[nodiscard]] Cell asked(Run& run, const Term& term, Cell missing);
/// Whether no member is missing. They are the parts of `object`.
[[nodiscard]] bool are_answers(Run& run, const Term& object, std::span<const Member> members);

/// `what` and `name` say what it was given for: the event "noise".
void report_given(Run& run, const Given& given, std::string_view what, std::string_view name);
/// Calls `use(value)` with a view that has nothing bound in it, or else reports why it cannot.
template <class F>
void with_given(Run& run, AnyValue value, std::string_view what, std::string_view name, F use) {
  const ArenaScope scope(run.scratch);
  const Given given = read_given(value, run.program->bindings.shapes, run.scratch, run.game);
  given.problem.empty() ? use(given.value) : report_given(run, given, what, name);
}
/// A copy that stays as it is whatever happens to the entity.
[[nodiscard]] Cell frozen(Run& run, Cell value, const Term& term);
[[nodiscard]] bool in_state(const Run& run, const StateQuery& query);

// comparing.cpp
/// A struct has to be copied out before it can be compared or shown.
[[nodiscard]] Cell comparable(Run& run, Cell value, const Term& term,
                              Access::Pointers pointers = Access::Pointers::as_null);
/// Neither value is missing.
[[nodiscard]] bool are_equal(Run& run, const Term& left, Cell a, const Term& right, Cell b);
[[nodiscard]] bool comparison_holds(Run& run, const Term& comparison, Cell a, Cell b);
[[nodiscard]] bool json_tests_hold(Run& run, const JsonTests& tests);
[[nodiscard]] bool condition_holds(Run& run, const Term& term, Cell value);
[[nodiscard]] bool contains(Run& run, const Term& term, Cell needle, Cell haystack);

// points.cpp
inline constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

struct Plane {
  double x = 0;
  double y = 0;
};

/// Says whether it is a struct or an object of a real x and y alone, as most points are. If so, gives those.
[[nodiscard]] SUTRA_INLINE bool read_plane(const Run& run, Cell point, Plane& into) {
  if (SUTRA_USUALLY(point.tag == Tag::bound)) {
    const Axes& axes = run.program->bindings.shapes[point.size].axes;
    if (SUTRA_SELDOM(axes.count != 2 || (axes.kind != TypeKind::f32 && axes.kind != TypeKind::f64))) return false;
    const void* const x = at_offset(point.address(), axes.offsets[0]);
    const void* const y = at_offset(point.address(), axes.offsets[1]);
    if (axes.kind == TypeKind::f32)
      into = {double{load_as<float>(x)}, double{load_as<float>(y)}};
    else
      into = {load_as<double>(x), load_as<double>(y)};
    return true;
  }
  if (point.tag != Tag::object || point.size != 2) return false;
  const Member* const axes = members_of(point).data();
  if (axes[0].value.tag != Tag::real || axes[1].value.tag != Tag::real) return false;
  into = {axes[0].value.real(), axes[1].value.real()};
  return same_key(axes[0].key, axis_names[0]) && same_key(axes[1].key, axis_names[1]);
}

/// It is made in `temporary`. Missing, with no error, if the sides are not those of arithmetic on points.
[[nodiscard]] Cell point_arithmetic(Run& run, const Term& term, Cell a, Cell b, void* temporary);
[[nodiscard]] Cell any_distance(Run& run, const Term& term, Cell a, Cell b);
/// `point`, `length`, `dot` or `normalize`.
[[nodiscard]] Cell point_function(Run& run, const Term& term, std::span<const Cell> arguments, void* temporary);

// builtins.cpp
/// Those that have no instruction of their own.
[[nodiscard]] Cell call_builtin(Run& run, const Term& term, Registers registers, Register first, void* temporary);

// numbers.cpp
void refuse_number(Run& run, const Term& term, Cell value, std::string_view needed_by);
/// For all that `quick_calculate` has no answer to.
[[nodiscard]] Cell arithmetic(Run& run, const Term& term, Cell a, Cell b, void* temporary = nullptr);
void refuse_root(Run& run, const Term& term, Cell negative);
[[nodiscard]] Cell random_integer(Run& run, const Term& term, Cell low, Cell high);
/// A time in flicks, or a count.
[[nodiscard]] std::int64_t measure(Run& run, const Term& term, Cell number, bool is_count);

// lists.cpp
struct LoopState {
  std::size_t length = 0;
  const void* first = nullptr;  // Of the game's array of structs or numbers, which needs no call for each item.
  std::uint32_t stride = 0;
  ShapeId shape = no_shape;
};

/// Its parts are in the registers from `first` on.
[[nodiscard]] Cell collect(Run& run, const Term& term, Registers registers, Register first);
[[nodiscard]] LoopState begin_loop(Run& run, const Term& term, Cell list);
/// `needed_by` is for the error if it is no list.
[[nodiscard]] LoopState items_in(Run& run, const Term& term, Cell list, std::string_view needed_by);
/// 0 for a missing list or null, and after an error for anything else that is no list.
[[nodiscard]] std::size_t list_length(Run& run, const Term& term, Cell list, std::string_view needed_by);
[[nodiscard]] Cell joined_lists(Run& run, const Term& term, Cell a, Cell b);
[[nodiscard]] Cell begin_gathering(Run& run, const Term& term, std::size_t most);
/// Gives the list with a copy of the item added.
[[nodiscard]] Cell gather_item(Run& run, const Term& term, Cell list, Cell item);
void fetch_items(Run& run, Cell indices, Cell list);
void refuse_nan(Run& run, const Term& score);

// functions.cpp
/// The address of the value as the function's parameter takes it.
[[nodiscard]] void* pass_argument(Run& run, const Term& call, std::size_t index, Cell value);
[[nodiscard]] Cell call_game(Run& run, const Term& call, void* const* arguments);
/// Gives the entity that the map's children see.
[[nodiscard]] void* call_map(Run& run, const Callback& map);

}  // namespace sutra::detail
