// The functions of expressions: the built-in ones, the loops over lists, and the game's own.
#include <algorithm>
#include <cmath>

#include "agent/random.hpp"
#include "document/expression.hpp"
#include "execute/evaluate.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

/// A NaN on either side is the answer, whichever side that is.
Cell extreme(Cell a, Cell b, bool least) {
  const std::partial_ordering relation = order(b, a);
  if (relation == std::partial_ordering::unordered) return make_real(std::nan(""));
  return (least ? relation < 0 : relation > 0) ? b : a;
}

Cell distance(Run& run, const Term& term) {
  const Cell a = evaluate(run, term[0]);
  const Cell b = run.failed ? a : evaluate(run, term[1]);
  double sum = 0;
  for (const std::string_view axis : {"x", "y", "z"}) {
    std::array<double, 2> ends{};
    for (std::size_t side = 0; side < 2 && !run.failed; ++side) {
      const Cell point = side == 0 ? a : b;
      const Cell coordinate = or_zero(run.access().member(point, axis));
      const bool is_point = point.tag == Tag::missing || (!is_scalar(point) && !run.access().length(point));
      if (!is_point || !coordinate.is_number()) {
        run.fail(term[side].place,
                 cat("distance needs points with a numeric x and y, not ", describe(is_point ? coordinate : point)),
                 R"(give it an object such as {"x": 1, "y": 2})");
      }
      ends[side] = coordinate.to_double();
    }
    sum += (ends[0] - ends[1]) * (ends[0] - ends[1]);
  }
  return make_real(std::sqrt(sum));
}

Cell random_integer(Run& run, const Term& term, Cell low, Cell high) {
  if (low.tag == Tag::real) low = narrowed(std::ceil(low.real));
  if (high.tag == Tag::real) high = narrowed(std::floor(high.real));
  if (low.tag != Tag::integer || high.tag != Tag::integer || low.integer > high.integer) {
    return run.fail(term.place,
                    cat(in_quotes(term.text), " has no answer: it finds no 64-bit integer from ", to_text(low), " to ",
                        to_text(high)),
                    "put the lower end first");
  }
  return make_integer(static_cast<std::int64_t>(low.big + next_up_to(run.core().random, high.big - low.big)));
}

Cell of_one_number(Run& run, const Term& term, Builtin builtin, Cell x) {
  if (builtin == Builtin::abs) return x.to_double() < 0 ? negated(x) : x;
  if (builtin == Builtin::sqrt) {
    if (x.to_double() < 0)
      return run.fail(term.place, cat(in_quotes(term.text), " has no answer, as ", to_text(x), " is negative"),
                      "use max(0, x) or abs(x)");
    return make_real(std::sqrt(x.to_double()));
  }
  if (x.tag != Tag::real) return x;
  if (builtin == Builtin::round) return narrowed(std::round(x.real));
  return narrowed(builtin == Builtin::floor ? std::floor(x.real) : std::ceil(x.real));
}

std::size_t list_length(Run& run, const Term& term, Cell list, std::string_view needed_by) {
  if (list.tag <= Tag::null || run.failed) return 0;
  const auto length = run.access().length(list);
  if (!length) run.fail(term.place, cat(needed_by, " needs a list, not ", describe(list)), "give it a list");
  return length.value_or(0);
}

bool count_item(Run& run, const Term& term) {
  if (++run.loop_items <= limits::loop_items) return true;
  run.fail(term.place, cat("this visits more list items than the limit of ", grouped(limits::loop_items)),
           "nest fewer loops, or let the game count");
  return false;
}

}  // namespace

Cell evaluate_builtin(Run& run, const Term& term) {
  const auto builtin = static_cast<Builtin>(term.which);
  if (builtin == Builtin::random) return make_real(next_fraction(run.core().random));
  if (builtin == Builtin::distance) return distance(run, term);
  const auto argument = [&](std::size_t index) { return evaluate_number(run, term[index], info(builtin).name); };
  Cell x = argument(0);
  if (builtin == Builtin::min || builtin == Builtin::max) {
    for (std::size_t i = 1; i < term.parts.size(); ++i) x = extreme(x, argument(i), builtin == Builtin::min);
    return x;
  }
  if (builtin == Builtin::clamp) {
    x = extreme(x, argument(1), false);
    return extreme(x, argument(2), true);
  }
  const Cell y = builtin == Builtin::random_int ? argument(1) : x;
  if (run.failed) return {};
  return builtin == Builtin::random_int ? random_integer(run, term, x, y) : of_one_number(run, term, builtin, x);
}

Cell evaluate_loop(Run& run, const Term& term) {
  const auto builtin = static_cast<Builtin>(term.which);
  const Cell list = evaluate(run, term[0]);
  const std::size_t length = list_length(run, term[0], list, info(builtin).name);
  Local item{run.locals, term.detail, {}};
  const Override locals(run.locals, &item);
  std::int64_t count = 0;
  for (std::size_t i = 0; i < length && !run.failed && count_item(run, term); ++i) {
    const ArenaScope scope(run.scratch);
    item.value = run.access().item(list, i);
    const bool held = holds(run, term[1]);
    if (builtin == (held ? Builtin::any : Builtin::all)) return make_boolean(held);
    count += held ? 1 : 0;
  }
  return builtin == Builtin::count ? make_integer(count) : make_boolean(builtin == Builtin::all);
}

bool evaluate_contains(Run& run, const Term& term) {
  const Cell needle = evaluate_frozen(run, term[0]);
  const Cell haystack = run.failed ? Cell() : evaluate(run, term[1]);
  if (run.observer != nullptr && !run.failed) run.observer->operand(needle);
  if (haystack.tag == Tag::string && !run.failed) {
    if (needle.tag != Tag::string)
      run.fail(term.place, cat("only text can be in text, not ", describe(needle)), "look for text, or in a list");
    return !run.failed && haystack.text().find(needle.text()) != std::string_view::npos;
  }
  const std::size_t length = list_length(run, term[1], haystack, "\"in\"");
  for (std::size_t i = 0; i < length && !run.failed && count_item(run, term); ++i) {
    const ArenaScope scope(run.scratch);
    const Cell item = run.access().item(haystack, i);
    if (equal(needle, is_scalar(item) || is_scalar(needle) ? item : frozen(run, item, term.place))) return true;
  }
  return false;
}

Cell evaluate_call(Run& run, const Term& term) {
  const Call& call = term.as<Call>();
  const Access access = run.access();
  const Site site{.program = run.program, .where = {term.place, run.path}, .id = term.value.text()};
  NodeRef node(site);
  const auto arguments = run.scratch.make_array<void*>(term.parts.size() + 1);
  arguments[0] = &node;
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const ShapeId shape = call.parameters[i];
    Cell value = evaluate(run, term[i]);
    if (value.tag == Tag::bound && value.size == shape && !run.failed) {
      arguments[i] = const_cast<void*>(value.address);
      continue;
    }
    value = frozen(run, value, term[i].place);
    if (run.failed) return {};
    arguments[i] = access.construct(*call.callback->parameters[i]);
    const Refusal refusal =
        arguments[i] != nullptr ? access.check(shape, value, Coverage::all) : "its type has no default constructor";
    if (!refusal.empty())
      return run.fail(term[i].place,
                      cat("argument ", grouped(i + 1), " of ", in_quotes(term.text), " does not fit: ", refusal),
                      "match the C++ function's parameters");
    access.assign(shape, arguments[i], value);
  }
  const TypeInfo& type = *call.callback->result;
  void* result = run.scratch.allocate(type.size, type.align);
  call.callback->call(run.entity, run.game, arguments.data(), result);
  if (type.destroy != nullptr) run.scratch.on_release(type.destroy, result);
  return access.load(call.result, result);
}

}  // namespace sutra::detail
