// Points, which are any structs or objects with an x and a y, and perhaps a z.

#include <cmath>

#include "base/text.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

namespace {

struct Coordinates {
  std::array<Cell, 3> axes{make_integer(0), make_integer(0), make_integer(0)};
  std::size_t count = 2;
};

/// A point with no z has 0 there. Gives what is in the way if it is no point: itself, or the axis that is no number.
SUTRA_INLINE std::optional<Cell> read_point(Run& run, Cell point, Coordinates& into) {
  if (point.tag == Tag::bound) {
    if (const Axes& axes = run.program->bindings.shapes[point.size].axes; axes.count > 0) {
      for (std::size_t i = 0; i < axes.count; ++i)
        into.axes[i] = load_number(axes.kind, at_offset(point.address(), axes.offsets[i]));
      into.count = axes.count;
      return std::nullopt;
    }
  } else if (point.tag == Tag::object && point.size == 2) {
    const Member* members = members_of(point).data();
    if (members[0].key == "x" && members[1].key == "y" && members[0].value.is_number() &&
        members[1].value.is_number()) {
      into.axes[0] = members[0].value;
      into.axes[1] = members[1].value;
      return std::nullopt;
    }
  }
  const ArenaScope scope(run.scratch);
  if (is_handle(point) && run.access().follow(point).tag == Tag::null) return make_null();
  if (is_scalar(point) || run.access().length(point)) return point;
  for (std::size_t i = 0; i < axis_names.size(); ++i) {
    const Cell coordinate = run.access().member(point, axis_names[i]);
    if (coordinate.tag == Tag::missing) return i < 2 ? std::optional(point) : std::nullopt;
    // Only its kind is kept, as a text may be gone with the scope.
    if (!coordinate.is_number()) return coordinate.tag == Tag::string ? make_string("...") : coordinate;
    into.axes[i] = coordinate;
    into.count = std::max(into.count, i + 1);
  }
  return std::nullopt;
}

SUTRA_NOINLINE bool refuse_point(Run& run, const Term& term, std::size_t argument, Cell obstacle) {
  if (is_nothing(obstacle)) return truthy(run.give_up(term[argument], obstacle));
  run.fail(term[argument].place,
           cat(info(term.builtin()).name, " needs points with a numeric x and y, not ", describe(obstacle)),
           R"(give it an object such as {"x": 1, "y": 2})");
  return false;
}

SUTRA_INLINE bool read_argument(Run& run, const Term& term, std::size_t argument, Cell point, Coordinates& into) {
  const std::optional<Cell> obstacle = read_point(run, point, into);
  return !obstacle || refuse_point(run, term, argument, *obstacle);
}

Cell make_point(const Coordinates& point, void* temporary) {
  auto* const members = static_cast<Member*>(temporary);
  for (std::size_t i = 0; i < point.count; ++i) ::new (members + i) Member{axis_names[i], point.axes[i]};
  return make_object({members, point.count});
}

double distance_between(const Coordinates& from, const Coordinates& to) {
  return length_of(3, [&](std::uint32_t axis) { return from.axes[axis].to_double() - to.axes[axis].to_double(); });
}

/// Of two numbers. After a run-time error it is missing.
Cell calculated(Run& run, const Term& term, Cell a, Arithmetic operation, Cell b) {
  const Cell result = quick_calculate(a, operation, b);
  if (result.tag != Tag::missing || run.failed) return result;
  Term on_axis = term;
  on_axis.which = static_cast<std::uint8_t>(operation);
  on_axis.type = StaticType::number;
  return arithmetic(run, on_axis, a, b);
}

}  // namespace

Cell point_arithmetic(Run& run, const Term& term, Cell a, Cell b, void* temporary) {
  const Arithmetic operation = term.arithmetic();
  const bool is_sum = operation <= Arithmetic::subtract;
  const bool fits =
      is_sum ? !a.is_number() && !b.is_number() : b.is_number() || (a.is_number() && operation == Arithmetic::multiply);
  const auto read_side = [&run](const Cell& side, Plane& into) SUTRA_INLINE_LAMBDA {
    if (side.is_number()) into.x = into.y = side.to_double();
    return side.is_number() || read_plane(run, side, into);
  };
  if (Plane p, q; fits && !(a.is_number() && b.is_number()) && read_side(a, p) && read_side(b, q) &&
                  calculate_reals(p.x, operation, q.x) && calculate_reals(p.y, operation, q.y))
    return make_point({{make_real(p.x), make_real(p.y)}}, temporary);

  std::array<Coordinates, 2> sides;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Cell side = i == 0 ? a : b;
    if (side.is_number())
      sides[i].axes.fill(side);
    else if (const std::optional<Cell> obstacle = read_point(run, side, sides[i]))
      return obstacle->tag == Tag::null ? run.give_up(term[i], *obstacle) : Cell();
  }
  if (!fits) return {};
  Coordinates result{.count = std::max(sides[0].count, sides[1].count)};
  for (std::size_t i = 0; i < result.count; ++i)
    result.axes[i] = calculated(run, term, sides[0].axes[i], operation, sides[1].axes[i]);
  return make_point(result, temporary);
}

Cell any_distance(Run& run, const Term& term, Cell a, Cell b) {
  Coordinates from;
  Coordinates to;
  if (!read_argument(run, term, 0, a, from) || !read_argument(run, term, 1, b, to)) return {};
  return make_real(distance_between(from, to));
}

Cell point_function(Run& run, const Term& term, std::span<const Cell> arguments, void* temporary) {
  Coordinates point;
  if (term.builtin() == Builtin::point) {
    point.count = arguments.size();
    std::copy(arguments.begin(), arguments.end(), point.axes.begin());
    return make_point(point, temporary);
  }
  if (!read_argument(run, term, 0, arguments[0], point)) return {};
  if (term.builtin() == Builtin::dot) {
    Coordinates other;
    Cell sum = make_integer(0);
    if (!read_argument(run, term, 1, arguments[1], other)) return {};
    for (std::size_t i = 0; i < point.axes.size(); ++i)
      sum = calculated(run, term, sum, Arithmetic::add,
                       calculated(run, term, point.axes[i], Arithmetic::multiply, other.axes[i]));
    return sum;
  }
  const double length = distance_between(point, {});
  if (term.builtin() == Builtin::length) return make_real(length);
  for (Cell& axis : point.axes) axis = make_real(direction(axis.to_double(), length));
  return make_point(point, temporary);
}

}  // namespace sutra::detail
