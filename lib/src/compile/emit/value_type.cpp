#include "compile/emit/value_type.hpp"

#include <algorithm>

namespace sutra::detail {
namespace {

using Type = ValueType;

double magnitude(const Type& type) { return std::max(-type.low, type.high); }
bool can_be_zero(const Type& type) { return type.low <= 0 && type.high >= 0; }

/// Of two whole numbers.
Type whole_result(const Type& a, Arithmetic operation, const Type& b) {
  switch (operation) {
    case Arithmetic::add: return Type::integers(a.low + b.low, a.high + b.high);
    case Arithmetic::subtract: return Type::integers(a.low - b.high, a.high - b.low);
    case Arithmetic::multiply: {
      const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return Type::integers(low, high);
    }
    case Arithmetic::divide:
      return either(Type::integers(a.low >= 0 && b.low >= 0 ? 0 : -magnitude(a), magnitude(a)), Type::only(Type::real));
    case Arithmetic::remainder: break;
  }
  const double most = std::min(magnitude(a), magnitude(b));
  return Type::integers(a.low < 0 ? -most : 0, a.high > 0 ? most : 0);
}

}  // namespace

Type Type::only(unsigned tags) { return {.tags = tags, .single = false, .from_rule = false, .inexact_rule = false}; }

Type Type::kept() {
  Type type = only(larger);
  type.lasting = true;
  return type;
}

Type Type::integers(double low, double high) {
  // Near the ends, the bounds are too rough to say what overflows.
  if (low < -ValueType::safe_limit || high > ValueType::safe_limit) return only(number);
  Type type = only(integer);
  type.low = low;
  type.high = high;
  return type;
}

Type Type::of(Cell constant) {
  if (!constant.is_number()) {
    if (constant.tag >= Tag::string) return kept();
    return only(constant.tag == Tag::boolean ? boolean : (constant.tag == Tag::null ? null : missing));
  }
  Type type = only(constant.tag == Tag::real ? real : (constant.tag == Tag::big ? big : integer));
  const double value = type.low = type.high = constant.to_double();
  type.from_rule = constant.origin == Origin::rule;
  type.inexact_rule = type.from_rule && (static_cast<double>(to_float(value)) != value || !type.fits_double());
  return type;
}

Type Type::of(const Shapes& shapes, ShapeId id) {
  const Shape& shape = shapes[id];
  if (shape.is_plain_number()) {
    return with_number_type(shape.kind, [](auto number) {
      using Number = decltype(number);
      if constexpr (std::is_same_v<Number, bool>) return only(boolean);
      Type type =
          only(std::is_floating_point_v<Number> ? real : (std::is_same_v<Number, std::uint64_t> ? whole : integer));
      type.low = static_cast<double>(std::numeric_limits<Number>::lowest());
      type.high = static_cast<double>(std::numeric_limits<Number>::max());
      type.single = std::is_same_v<Number, float>;
      type.not_single = !type.single;
      return type;
    });
  }
  if (!shape.enumerators.empty()) return either(kept(), only(whole));
  if (shape.kind == TypeKind::optional) return either(only(null), of(shapes, shape.element));
  if (shape.kind == TypeKind::handle) return only(whole);
  if (is_text(shape.kind) && shape.kind != TypeKind::c_string) return only(larger);
  if (shape.kind != TypeKind::record && shape.kind != TypeKind::list) return {};
  Type type = only(larger);
  type.shape = id;
  return type;
}

Type either(const Type& a, const Type& b) {
  const Type& first = a.can_be(Type::whole) ? a : b;
  const Type& second = b.can_be(Type::whole) ? b : a;
  return {.tags = a.tags | b.tags,
          .low = std::min(first.low, second.low),
          .high = std::max(first.high, second.high),
          .single = a.single || b.single,
          .not_single = a.not_single || b.not_single,
          .from_rule = a.from_rule || b.from_rule,
          .inexact_rule = a.inexact_rule || b.inexact_rule,
          .lasting = (a.lasting || !a.can_be(Type::larger)) && (b.lasting || !b.can_be(Type::larger)),
          .shape = a.shape == b.shape ? a.shape : no_shape};
}

Type without(Type type, unsigned tags) {
  type.tags &= ~tags;
  // If it can be nothing else, what follows never runs, and any type will do.
  return type.tags == 0 ? Type::only(Type::number) : type;
}

Type as_number(Type type) {
  type.shape = no_shape;
  return without(type, Type::any & ~unsigned{Type::number});
}

Type type_of_result(Type a, Arithmetic operation, Type b) {
  const bool may_join = operation == Arithmetic::add && a.can_be(Type::larger) && b.can_be(Type::larger);
  a = as_number(a);
  b = as_number(b);
  Type result = Type::only(Type::real);
  if (a.can_be(Type::whole) && b.can_be(Type::whole)) {
    const Type exact = whole_result(a, operation, b);
    result = a.can_be(Type::real) || b.can_be(Type::real) ? either(exact, result) : exact;
  }
  return may_join ? either(result, Type::only(Type::larger)) : result;
}

Type type_of_negated(const Type& number) {
  Type result = number;
  if (!number.can_be(Type::whole)) return result;
  const Type exact = Type::integers(-number.high, -number.low);
  result.tags = (number.tags & Type::real) | exact.tags;
  result.low = exact.low;
  result.high = exact.high;
  return result;
}

Type type_of_result(NumberFunction function, const Type& number) {
  switch (function) {
    case NumberFunction::sqrt: return Type::only(Type::real);
    case NumberFunction::abs: {
      Type result = either(number, type_of_negated(number));
      result.low = 0;
      return result;
    }
    case NumberFunction::floor:
    case NumberFunction::ceil:
    case NumberFunction::trunc:
    case NumberFunction::round: break;
  }
  if (!number.can_be(Type::real)) return number;
  return number.can_be(Type::whole) ? either(number, Type::only(Type::number)) : Type::only(Type::number);
}

Type type_of_extreme(const Type& a, const Type& b, bool least) {
  Type result = either(a, b);
  // A NaN comes out with no origin.
  result.not_single = true;
  if (a.is(Type::whole) && b.is(Type::whole)) {
    if (least) result.high = std::min(a.high, b.high);
    if (!least) result.low = std::max(a.low, b.low);
  }
  return result;
}

bool calculates_as_doubles(const Type& a, Arithmetic operation, const Type& b) {
  if (!a.is(Type::number) || !b.is(Type::number) || operation == Arithmetic::remainder) return false;
  if (a.is(Type::real) || b.is(Type::real)) return true;
  if (!a.fits_double() || !b.fits_double() || !type_of_result(a, operation, b).fits_double()) return false;
  // An integer has no -0.
  const auto makes_minus_zero = [](const Type& zero, const Type& negative) {
    return can_be_zero(zero) && negative.low < 0;
  };
  if (operation == Arithmetic::multiply) return !makes_minus_zero(a, b) && !makes_minus_zero(b, a);
  return operation != Arithmetic::divide || !makes_minus_zero(a, b) || (a.is(Type::integer) && b.is(Type::integer));
}

bool compare_as_doubles(const Type& a, const Type& b) {
  return a.fits_double() && b.fits_double() && !(a.single && b.inexact_rule) && !(b.single && a.inexact_rule);
}

}  // namespace sutra::detail
