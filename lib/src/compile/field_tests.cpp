// Finds the range of a field's keys for which a comparison holds. The ends are settled by asking the general
// comparison itself, so the fast form cannot disagree with it.
#include "compile/field_tests.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sutra::detail {
namespace {

/// The values of a numeric type that are not NaN, numbered from 0 in rising order.
template <class T>
struct Scale {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  static constexpr bool real = std::is_floating_point_v<T>;
  static constexpr T lowest = real ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::lowest();
  static constexpr T highest = real ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();

  static Bits key(T value) {
    if constexpr (real)
      return float_key(std::bit_cast<Bits>(value));
    else
      return static_cast<Bits>(value);
  }
  static Bits rank(T value) { return key(value) - key(lowest); }
  static Cell at(Bits rank) {
    const Bits bits = rank + key(lowest);
    if constexpr (real)
      return make_number(std::bit_cast<T>(float_key(bits)));
    else
      return make_number(static_cast<T>(bits));
  }

  /// The first rank for which `reached` holds, which then holds for all later ones; nothing if there is none.
  template <class F>
  static std::optional<Bits> first(Bits guess, F reached) {
    Bits low = 0;
    Bits high = rank(highest);
    if (!reached(at(high))) return std::nullopt;
    if (guess >= 2 && !reached(at(guess - 2))) low = guess - 1;
    if (high - guess >= 2 && reached(at(guess + 2))) high = guess + 2;
    while (low < high) {
      const Bits middle = low + (high - low) / 2;
      if (reached(at(middle)))
        high = middle;
      else
        low = middle + 1;
    }
    return low;
  }

  static Bits guess(double number) {
    if constexpr (std::is_same_v<T, float>)
      return rank(to_float(number));
    else
      return number > static_cast<double>(lowest) && number < static_cast<double>(highest)
                 ? rank(static_cast<T>(number))
                 : 0;
  }
};

template <class T>
std::optional<KeyRange> find_range(Comparator comparator, Cell constant) {
  using S = Scale<T>;
  using Bits = typename S::Bits;
  const Bits guess = S::guess(constant.to_double());
  const Bits last = S::rank(S::highest);
  const auto not_below = S::first(guess, [constant](Cell value) { return order(value, constant) >= 0; });
  const auto above = S::first(guess, [constant](Cell value) { return order(value, constant) > 0; });

  std::optional<Bits> from = Bits{0};
  std::optional<Bits> until;  // Nothing: to the end.
  if (comparator == Comparator::less)
    until = not_below;
  else if (comparator == Comparator::greater)
    from = above;
  else if (comparator != Comparator::less_equal)
    from = not_below;
  if (comparator != Comparator::less && comparator != Comparator::greater && comparator != Comparator::greater_equal)
    until = above;
  if (!from || from == until || (!S::real && from == Bits{0} && !until)) return std::nullopt;

  Bits low = *from + S::key(S::lowest);
  Bits span = (until ? *until - 1 : last) - *from;
  if (comparator == Comparator::not_equal) {
    low += span + 1;
    span = ~span - 1;
  }
  // A narrow field's key is its bits with nothing above them, so its range wraps at its own width.
  const Bits all_bits = ~Bits{0} >> (8 * (sizeof(Bits) - sizeof(T)));
  return KeyRange{low & all_bits, static_cast<Bits>(((low + span) & all_bits) - (low & all_bits))};
}

}  // namespace

std::optional<KeyRange> keys_where(TypeKind kind, Comparator comparator, Cell constant) {
  return with_number_type(kind, [&](auto type) {
    return find_range<std::conditional_t<std::is_same_v<decltype(type), bool>, std::uint8_t, decltype(type)>>(
        comparator, constant);
  });
}

std::optional<KeyRange> keys_where(const Shape& shape, Comparator comparator, Cell constant) {
  const bool equality = comparator == Comparator::equal || comparator == Comparator::not_equal;

  if (!is_numeric(shape.kind)) return std::nullopt;
  if (!shape.enumerators.empty()) {
    const Cell* value = equality && constant.tag == Tag::string ? shape.find_enumerator(constant.text()) : nullptr;
    // Of two names for one value, a read gives the first.
    const auto same = [value](const auto& enumerator) { return enumerator.second.integer() == value->integer(); };
    if (value == nullptr || &std::find_if(shape.enumerators.begin(), shape.enumerators.end(), same)->second != value)
      return std::nullopt;
    constant = *value;
  } else if (shape.kind == TypeKind::boolean ? constant.tag != Tag::boolean : !constant.is_number()) {
    return std::nullopt;
  }
  return keys_where(shape.kind, comparator, constant);
}

std::optional<FieldTest> make_test(const Term& field, Comparator comparator, Cell constant, const Shapes& shapes) {
  if (field.op != TermKind::number && field.op != TermKind::read) return std::nullopt;
  const PropertyRead& read = field.as<PropertyRead>();
  const Shape& shape = shapes[read.shape];
  const auto keys = keys_where(shape, comparator, constant);
  return keys ? std::optional(FieldTest{read.root, shape.kind, read.offset, *keys}) : std::nullopt;
}

Range range_of(const FieldTest& test, std::uint32_t shift) {
  return {.flip = test.kind == TypeKind::f32 ? static_cast<std::uint32_t>(INT32_MAX) : 0,
          .mask = (UINT32_MAX >> (8 * (4 - size_of(test.kind)))) << shift,
          .low = static_cast<std::uint32_t>(test.keys.low) << shift,
          .span = static_cast<std::uint32_t>(test.keys.span) << shift};
}

std::optional<NarrowTest> narrow_test(const FieldTest& test, std::size_t struct_size) {
  if (std::endian::native != std::endian::little) return std::nullopt;
  const std::size_t width = size_of(test.kind);
  if (width > 4 || struct_size < 4) return std::nullopt;
  // A narrow field is read with its neighbours, from four bytes that are aligned if they can be and never leave the
  // struct.
  std::uint32_t start = test.offset & ~3U;
  if (test.offset + width > start + 4) start = test.offset;
  start = std::min(start, static_cast<std::uint32_t>(struct_size - 4));
  return NarrowTest{start, range_of(test, 8 * (test.offset - start))};
}

}  // namespace sutra::detail
