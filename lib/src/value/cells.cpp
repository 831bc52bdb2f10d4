#include "value/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <sutra/limits.hpp>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

/// Exact, where converting the integer to a double would not be.
std::partial_ordering order_integer_and_real(Cell integer, double real) {
  constexpr double past_int64 = 9223372036854775808.0;
  if (std::isnan(real)) return std::partial_ordering::unordered;
  if (const double rough = integer.to_double(); rough != real) return rough <=> real;
  if (real >= (integer.tag == Tag::big ? 2 * past_int64 : past_int64)) return std::partial_ordering::less;
  if (integer.tag == Tag::big) return integer.bits <=> static_cast<std::uint64_t>(real);
  return integer.integer() <=> static_cast<std::int64_t>(real);
}

std::partial_ordering order_numbers(Cell a, Cell b) {
  if (a.origin == Origin::single && b.origin == Origin::rule)
    return a.real() <=> static_cast<double>(to_float(b.to_double()));
  if (a.origin == Origin::rule && b.origin == Origin::single)
    return static_cast<double>(to_float(a.to_double())) <=> b.real();
  if (a.tag == Tag::real) return b.tag == Tag::real ? a.real() <=> b.real() : 0 <=> order_integer_and_real(b, a.real());
  if (b.tag == Tag::real) return order_integer_and_real(a, b.real());
  if (a.tag != b.tag) return a.tag == Tag::big ? std::partial_ordering::greater : std::partial_ordering::less;
  return a.tag == Tag::big ? a.bits <=> b.bits : a.integer() <=> b.integer();
}

std::optional<Cell> as_ordered_number(Cell cell) {
  if (cell.is_number()) return cell;
  if (cell.tag == Tag::string) return parse_number(cell.text());
  if (cell.tag == Tag::null || cell.tag == Tag::boolean) return make_integer(cell.integer());
  return std::nullopt;
}

// The game's own JSON can be nested without limit, so both walks below stop at a depth that no file can reach.
bool equal_within(Cell a, Cell b, std::size_t depth) {
  if (a.tag <= Tag::null || b.tag <= Tag::null) return a.tag <= Tag::null && b.tag <= Tag::null;
  if (a.is_number()) return b.is_number() && order_numbers(a, b) == 0 && !are_unlike_handles(a, b);
  if (a.tag == Tag::string) return b.tag == Tag::string && a.text() == b.text();
  if (is_scalar(a) || is_scalar(b)) return a.tag == b.tag && a.integer() == b.integer();
  if (depth > limits::json_depth || is_list(a) != is_list(b) || size_of(a) != size_of(b)) return false;
  if (!is_list(a)) {
    return each_member(a, [&](std::string_view key, Cell value) {
      const Cell other = member_of(b, key);
      return other.tag != Tag::missing && equal_within(value, other, depth + 1);
    });
  }
  for (std::size_t i = 0, size = size_of(a); i < size; ++i) {
    if (!equal_within(item_of(a, i), item_of(b, i), depth + 1)) return false;
  }
  return true;
}

void append_number(std::string& out, Cell cell) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  char* const last = first + digits.size();
  if (cell.tag == Tag::integer)
    out.append(first, std::to_chars(first, last, cell.integer()).ptr);
  else if (cell.tag == Tag::big)
    out.append(first, std::to_chars(first, last, cell.bits).ptr);
  else if (!std::isfinite(cell.real()))
    out += "null";
  else if (cell.origin == Origin::single)
    out.append(first, std::to_chars(first, last, static_cast<float>(cell.real())).ptr);
  else if (std::fabs(cell.real()) < 1e15 && cell.real() == std::floor(cell.real()))
    out.append(first, std::to_chars(first, last, cell.real(), std::chars_format::fixed).ptr);
  else
    out.append(first, std::to_chars(first, last, cell.real()).ptr);
}

void append_within(std::string& out, Cell cell, std::size_t depth) {
  if (cell.is_number()) return append_number(out, cell);
  if (cell.tag == Tag::string) return append_json_string(out, cell.text());
  if (cell.tag == Tag::boolean) {
    out += cell.integer() != 0 ? "true" : "false";
  } else if (is_scalar(cell) || depth > limits::json_depth) {
    out += "null";
  } else if (is_list(cell)) {
    out += '[';
    for (std::size_t i = 0, size = size_of(cell); i < size; ++i) {
      if (i > 0) out += ',';
      append_within(out, item_of(cell, i), depth + 1);
    }
    out += ']';
  } else {
    out += '{';
    each_member(cell, [&, first = true](std::string_view key, Cell value) mutable {
      if (!std::exchange(first, false)) out += ',';
      append_json_string(out, key);
      out += ':';
      append_within(out, value, depth + 1);
      return true;
    });
    out += '}';
  }
}

/// libc++ has no from_chars for a double before version 20. strtod reads the point by the locale, so it is given the
/// digits without one, and an exponent to match.
std::optional<Cell> parse_real(std::string_view text) {
  const auto take_digits = [&text] {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
  };
  const auto skip = [&text](char sign) {
    const bool found = text.starts_with(sign);
    if (found) text.remove_prefix(1);
    return found;
  };
  const bool negative = skip('-');
  const std::string_view whole = take_digits();
  const std::string_view fraction = skip('.') ? take_digits() : "";
  std::int64_t exponent = 0;
  if (skip('e') || skip('E')) {
    const bool down = !skip('+') && skip('-');
    const std::string_view digits = take_digits();
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) exponent = std::min<std::int64_t>(10 * exponent + (digit - '0'), INT32_MAX);
    if (down) exponent = -exponent;
  }
  if (!text.empty() || whole.size() + fraction.size() == 0) return std::nullopt;
  const std::string plain = cat(whole, fraction, "e", std::to_string(exponent - std::ssize(fraction)));
  const double size = std::strtod(plain.c_str(), nullptr);
  const bool vanished = size == 0 && plain[plain.find_first_not_of('0')] != 'e';
  return std::isinf(size) || vanished ? std::nullopt : std::optional(make_real(negative ? -size : size));
}

}  // namespace

bool equal(Cell a, Cell b) { return equal_within(a, b, 0); }

std::partial_ordering order(Cell a, Cell b) {
  // UTF-8 sorts by code point when it is compared as unsigned bytes, which string_view does.
  if (a.tag == Tag::string && b.tag == Tag::string) return a.text() <=> b.text();
  const auto left = as_ordered_number(a);
  const auto right = as_ordered_number(b);
  return left && right ? order_numbers(*left, *right) : std::partial_ordering::unordered;
}

bool compare(Cell a, Comparator comparator, Cell b) {
  switch (comparator) {
    case Comparator::equal: return equal(a, b);
    case Comparator::not_equal: return !equal(a, b);
    case Comparator::less: return order(a, b) < 0;
    case Comparator::less_equal: return order(a, b) <= 0;
    case Comparator::greater: return order(a, b) > 0;
    case Comparator::greater_equal: break;
  }
  return order(a, b) >= 0;
}

Comparator mirrored(Comparator comparator) {
  switch (comparator) {
    case Comparator::less: return Comparator::greater;
    case Comparator::less_equal: return Comparator::greater_equal;
    case Comparator::greater: return Comparator::less;
    case Comparator::greater_equal: return Comparator::less_equal;
    default: return comparator;
  }
}

std::optional<Cell> parse_number(std::string_view text) {
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const std::string_view digits = text.substr(has_sign ? 1 : 0);
  if (digits.empty() || !(is_digit(digits.front()) || digits.front() == '.')) return std::nullopt;
  if (text.starts_with('+')) text = digits;

  const auto reads_whole = [text](auto& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
  };
  if (std::int64_t integer = 0; reads_whole(integer)) return make_integer(integer);
  if (std::uint64_t big = 0; reads_whole(big)) return make_unsigned(big);
  return parse_real(text);
}

float to_float(double number) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  constexpr float largest = std::numeric_limits<float>::max();
  if (!(std::fabs(number) > static_cast<double>(largest))) return static_cast<float>(number);
  const float size = std::fabs(number) < rounds_to_infinity ? largest : std::numeric_limits<float>::infinity();
  return number < 0 ? -size : size;
}

void append_json(std::string& out, Cell cell) { append_within(out, cell, 0); }

std::string to_text(Cell cell) {
  std::string text;
  append_json(text, cell);
  return text;
}

std::string spelled(Cell number) {
  if (number.tag != Tag::real || std::isfinite(number.real())) return to_text(number);
  return std::isnan(number.real()) ? "NaN" : (number.real() < 0 ? "-infinity" : "infinity");
}

std::string describe(Cell cell) {
  if (cell.tag == Tag::missing) return "a missing value";
  if (cell.tag == Tag::string) return "the text " + in_quotes(cell.text());
  if (cell.is_number()) return std::isfinite(cell.to_double()) ? "the number " + to_text(cell) : spelled(cell);
  if (is_scalar(cell)) return to_text(cell);
  if (cell.tag == Tag::bound) return "a struct or a list";
  return is_list(cell) ? "a list" : "an object";
}

}  // namespace sutra::detail
