// The built-in functions that have no instruction of their own.

#include <cmath>

#include "base/random.hpp"
#include "base/text.hpp"
#include "runtime/instructions/values.hpp"
#include "value/curves.hpp"

namespace sutra::detail {

namespace {

using Arguments = std::span<const Cell>;

SUTRA_NOINLINE Cell no_answer(Run& run, const Term& term, Arguments arguments) {
  std::vector<std::string> given;
  for (const Cell& argument : arguments) given.push_back(describe(argument));
  return run.fail(term.place, cat(in_quotes(term.text), " has no answer for ", join(given, " and ")),
                  "keep its arguments in range, perhaps with clamp()");
}

/// `compute` is given only finite numbers, and must give one.
template <class F>
Cell curve(Run& run, const Term& term, Arguments arguments, F compute) {
  const bool finite =
      std::all_of(arguments.begin(), arguments.end(), [](const Cell& each) { return std::isfinite(each.to_double()); });
  const double result = finite ? compute(arguments.front().to_double(), arguments.back().to_double()) : HUGE_VAL;
  return std::isfinite(result) ? make_real(result) : no_answer(run, term, arguments);
}

Cell lerp(Run& run, const Term& term, Arguments arguments) {
  Cell result = quick_calculate(arguments[1], Arithmetic::subtract, arguments[0]);
  result = quick_calculate(arguments[0], Arithmetic::add, quick_calculate(result, Arithmetic::multiply, arguments[2]));
  return result.is_number() && std::isfinite(result.to_double()) ? result : no_answer(run, term, arguments);
}

Cell sign(Run& run, const Term& term, Arguments arguments) {
  const double x = arguments[0].to_double();
  return std::isnan(x) ? no_answer(run, term, arguments) : make_integer((x > 0 ? 1 : 0) - (x < 0 ? 1 : 0));
}

Cell pick(Run& run, const Term& term, Cell list) {
  const std::size_t length = list_length(run, term[0], list, "pick");
  if (length == 0) return make_null();
  return run.access().item(list, static_cast<std::size_t>(next_up_to(run.core().random, length - 1)));
}

Cell range(Run& run, const Term& term, Cell count) {
  constexpr std::size_t most = limits::value_bytes / sizeof(Cell);
  const double wanted = count.to_double();
  if (wanted != std::floor(wanted))
    return run.fail(term.place, cat("range needs a whole number, not ", describe(count)),
                    "round it with floor() or ceil()");
  if (wanted > static_cast<double>(most))
    return run.fail(term.place, cat("range gives at most the limit of ", grouped(most), " items"), "ask for fewer");
  const auto size = static_cast<std::size_t>(std::max(wanted, 0.0));
  if (!run.spend(size, term.place)) return {};
  const auto items = run.scratch.make_array<Cell>(size);
  for (std::size_t i = 0; i < size; ++i) items[i] = make_unsigned(i);
  return make_list(items);
}

Cell as_text(Run& run, const Term& term, Cell value) {
  if (value.tag == Tag::string) return value;
  value = frozen(run, value, term);
  Digits digits;
  return make_string(value.tag == Tag::integer ? run.scratch.copy(digits.of(value)) : run.scratch.copy(to_text(value)));
}

Cell text_function(Run& run, const Term& term, Arguments arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].tag != Tag::string)
      return run.fail(term[i].place, cat(info(term.builtin()).name, " needs text, not ", describe(arguments[i])),
                      "turn it into text with text()");
  }
  const std::string_view text = arguments[0].text();
  if (term.builtin() == Builtin::starts_with) return make_boolean(text.starts_with(arguments[1].text()));
  if (term.builtin() == Builtin::ends_with) return make_boolean(text.ends_with(arguments[1].text()));
  if (!run.spend(text.size() / sizeof(Cell), term.place)) return {};
  const auto changed = run.scratch.make_array<char>(text.size());
  const bool lower = term.builtin() == Builtin::lower;
  std::transform(text.begin(), text.end(), changed.begin(), [lower](char c) {
    return lower || !is_letter(c) ? to_lower(c) : static_cast<char>(to_lower(c) - 'a' + 'A');
  });
  return make_string({changed.data(), changed.size()});
}

}  // namespace

Cell call_builtin(Run& run, const Term& term, Registers registers, Register first, void* temporary) {
  std::array<Cell, 3> given;
  for (std::size_t i = 0; i < term.parts.size(); ++i)
    given[i] = registers.cell(first + static_cast<Register>(i) * register_size);
  const Arguments arguments(given.data(), term.parts.size());
  for (std::size_t i = 0; i < arguments.size() && term.builtin() != Builtin::pick; ++i) {
    if (is_nothing(arguments[i])) return run.give_up(term[i], arguments[i]);
  }
  switch (term.builtin()) {
    case Builtin::lerp: return lerp(run, term, arguments);
    case Builtin::sign: return sign(run, term, arguments);
    case Builtin::pow: return curve(run, term, arguments, curves::pow);
    case Builtin::atan2: return curve(run, term, arguments, curves::atan2);
    case Builtin::exp: return curve(run, term, arguments, [](double x, double) { return curves::exp(x); });
    case Builtin::log: return curve(run, term, arguments, [](double x, double) { return curves::log(x); });
    case Builtin::sin: return curve(run, term, arguments, [](double x, double) { return curves::sin(x); });
    case Builtin::cos: return curve(run, term, arguments, [](double x, double) { return curves::cos(x); });
    case Builtin::random:
      return curve(run, term, arguments, [&run](double low, double high) {
        return low <= high ? low + (high - low) * next_fraction(run.core().random) : HUGE_VAL;
      });
    case Builtin::pick: return pick(run, term, arguments[0]);
    case Builtin::range: return range(run, term, arguments[0]);
    case Builtin::text: return as_text(run, term, arguments[0]);
    default:
      return info(term.builtin()).takes == Takes::texts ? text_function(run, term, arguments)
                                                        : point_function(run, term, arguments, temporary);
  }
}

}  // namespace sutra::detail
