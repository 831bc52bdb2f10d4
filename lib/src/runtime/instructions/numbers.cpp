// Arithmetic where it has no plain answer.
#include <cmath>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

Cell joined_text(Run& run, const Term& term, Cell a, Cell b) {
  if (std::uint64_t{a.size} + b.size > limits::value_bytes) {
    return run.fail(term.place,
                    cat("this text would be longer than the limit of ", grouped(limits::value_bytes), " bytes"),
                    "look for a value that grows on every tick");
  }
  const std::size_t size = std::size_t{a.size} + b.size;
  if (!run.spend(size / sizeof(Cell), term.place)) return {};
  char* chars = static_cast<char*>(run.scratch.allocate(size, 1));
  b.text().copy(chars + a.text().copy(chars, a.size), b.size);
  return make_string({chars, size});
}

}  // namespace

void refuse_number(Run& run, const Term& term, Cell value, std::string_view needed_by) {
  if (is_nothing(value)) return static_cast<void>(run.give_up(term, value));
  run.fail(term.place, cat(needed_by, " needs a number, not ", describe(value)), "give it a number");
}

Cell arithmetic(Run& run, const Term& term, Cell a, Cell b, void* temporary) {
  if (is_nothing(a) || is_nothing(b)) return is_nothing(a) ? run.give_up(term[0], a) : run.give_up(term[1], b);
  if (term.arithmetic() == Arithmetic::add && a.tag == Tag::string && b.tag == Tag::string)
    return joined_text(run, term, a, b);
  if (term.arithmetic() == Arithmetic::add && run.access().length(a) && run.access().length(b))
    return joined_lists(run, term, a, b);
  if ((term.type == StaticType::unknown || term.type == StaticType::object) && (!is_scalar(a) || !is_scalar(b))) {
    if (const Cell point = point_arithmetic(run, term, a, b, temporary); point.tag != Tag::missing || run.failed)
      return point;
  }
  const bool numbers = a.is_number() && b.is_number() && term.type != StaticType::object;
  if (const Cell result = numbers ? calculate(a, term.arithmetic(), b) : Cell(); result.tag != Tag::missing)
    return result;
  const std::string what = cat(in_quotes(term.text), " has no answer: ");
  if (!numbers) {
    return run.fail(term.place, cat(what, "its sides are ", describe(a), " and ", describe(b)),
                    "arithmetic needs two numbers, or points; + also joins two texts or two lists");
  }
  const bool by_zero = b.to_double() == 0;
  return run.fail(term.place, cat(what, by_zero ? "it is a division by zero" : "the result is too large"),
                  by_zero ? "test the divisor first" : "clamp the values");
}

void refuse_root(Run& run, const Term& term, Cell negative) {
  run.fail(term.place, cat(in_quotes(term.text), " has no answer, as ", spelled(negative), " is negative"),
           "use max(0, x) or abs(x)");
}

void refuse_nan(Run& run, const Term& score) { run.fail(score.place, "a score cannot be NaN", "give it a number"); }

Cell random_integer(Run& run, const Term& term, Cell low, Cell high) {
  if (low.tag == Tag::real) low = narrowed(std::ceil(low.real()));
  if (high.tag == Tag::real) high = narrowed(std::floor(high.real()));
  if (low.tag != Tag::integer || high.tag != Tag::integer || low.integer() > high.integer()) {
    return run.fail(term.place,
                    cat(in_quotes(term.text), " has no answer: it finds no 64-bit integer from ", spelled(low), " to ",
                        spelled(high)),
                    "put the lower end first");
  }
  return make_integer(static_cast<std::int64_t>(low.bits + next_up_to(run.core().random, high.bits - low.bits)));
}

std::int64_t measure(Run& run, const Term& term, Cell number, bool is_count) {
  const double amount = number.to_double();
  if (std::isnan(amount)) return run.fail(term.place, "a time or a count cannot be NaN", "give it a number").integer();
  if (is_count && has_fraction(number))
    return run
        .fail(term.place, cat("a count is a whole number, not ", spelled(number)),
              "say how it is rounded, with round(), floor(), ceil() or trunc()")
        .integer();
  return is_count ? to_count(amount) : to_flicks(amount);
}

}  // namespace sutra::detail
