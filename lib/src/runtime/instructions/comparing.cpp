// Comparisons and conditions, of values that are not plain numbers or texts.
#include <algorithm>

#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

/// The object behind a pointer or a handle is equal only to itself, and a dead handle is null. Nothing if that does not
/// settle it.
std::optional<bool> same_object(Run& run, Cell a, Cell b) {
  const auto refers = [](Cell cell) { return cell.origin == Origin::pointed || is_handle(cell); };
  const auto can_be_object = [](Cell cell) {
    return cell.tag == Tag::bound || cell.tag == Tag::null || is_handle(cell);
  };
  if ((!refers(a) && !refers(b)) || !can_be_object(a) || !can_be_object(b)) return std::nullopt;
  const auto followed = [&run](Cell cell) { return is_handle(cell) ? run.access().follow(cell) : cell; };
  if (is_handle(a) && is_handle(b))
    return (a.size == b.size && a.bits == b.bits) || (followed(a).tag == Tag::null && followed(b).tag == Tag::null);
  a = followed(a);
  b = followed(b);
  return a.tag == b.tag && a.size == b.size && a.bits == b.bits;
}

/// One side of `==` or `in`. A key that is not there counts as null, but beside a number it is most likely misspelt.
Cell side_of_equality(Run& run, const Term& term, Cell value, Cell other) {
  if (value.tag != Tag::missing || run.failed) return value;
  return other.is_number() && !is_handle(other) ? run.give_up(term, value) : asked(run, term, value);
}

bool are_in_order(Run& run, const Term& comparison, Cell a, Cell b) {
  if (is_nothing(a) || is_nothing(b)) {
    is_nothing(a) ? run.give_up(comparison[0], a) : run.give_up(comparison[1], b);
  } else if ((a.is_number() && b.is_number()) || (a.tag == b.tag && is_scalar(a))) {
    return compare(a, comparison.comparator(), b);
  } else {
    run.fail(comparison.place, cat(in_quotes(comparison.text), " cannot order ", describe(a), " and ", describe(b)),
             "compare two numbers, or two texts");
  }
  return false;
}

/// In Sutra.js a property that is not there is 0, and an ordering turns what it can into a number.
bool holds_loosely(Run& run, const Term& comparison, Cell a, Cell b) {
  if (a.tag == Tag::missing) {
    if (comes_of_null(a)) return truthy(run.give_up(comparison[0], a));
    static_cast<void>(asked(run, comparison[0], make_missing(comparison[0].text)));
    a = make_integer(0);
  }
  const bool is_equality = comparison.comparator() <= Comparator::not_equal;
  if (is_equality) b = side_of_equality(run, comparison[1], b, a);
  if (run.failed) return false;
  if (b.tag == Tag::missing) return truthy(run.give_up(comparison[1], b));
  if (is_equality)
    return are_equal(run, comparison[0], a, comparison[1], b) == (comparison.comparator() == Comparator::equal);
  const auto or_null = [&run](Cell cell) {
    return is_handle(cell) && run.access().follow(cell).tag == Tag::null ? make_null() : cell;
  };
  return is_scalar(a) && is_scalar(b) && compare(or_null(a), comparison.comparator(), or_null(b));
}

}  // namespace

Cell comparable(Run& run, Cell value, const Term& term, Access::Pointers pointers) {
  // Where entities point at each other, a whole copy of one has no end.
  if (value.tag == Tag::bound && run.program->bindings.shapes.has_pointers())
    return run.access().freeze_own_part(value, pointers).value_or(make_null());
  return value.tag >= Tag::list && value.tag != Tag::json && !term.is_constant() ? frozen(run, value, term) : value;
}

bool are_equal(Run& run, const Term& left, Cell a, const Term& right, Cell b) {
  if (const auto same = same_object(run, a, b)) return *same;
  // No struct is equal to a number, a text or null, so it needs no copy.
  if (is_scalar(a) || is_scalar(b)) return is_scalar(a) && is_scalar(b) && equal(a, b);
  const Shapes& shapes = run.program->bindings.shapes;
  const bool are_alike = a.tag == Tag::bound && b.tag == Tag::bound && a.size == b.size;
  if (are_alike && shapes[a.size].has_unbound() && shapes[a.size].type->has_equals())
    return shapes[a.size].type->equals(a.address(), b.address());
  const bool is_one_object = are_alike && a.bits == b.bits;
  const ArenaScope scope(run.scratch);
  a = comparable(run, a, left, Access::Pointers::as_addresses);
  if (!run.failed) b = comparable(run, b, right, Access::Pointers::as_addresses);
  if (run.failed || !run.spend(size_of(a), left.place)) return false;
  const auto same = is_one_object ? equal(a, b) : equal_whole(shapes, a, b);
  if (!same) run.fail(left.place, cannot_compare_whole, how_to_compare_whole);
  return same.value_or(false);
}

bool comparison_holds(Run& run, const Term& comparison, Cell a, Cell b) {
  if (comparison.loose) return holds_loosely(run, comparison, a, b);
  if (comparison.comparator() > Comparator::not_equal) return are_in_order(run, comparison, a, b);
  const Cell left = side_of_equality(run, comparison[0], a, b);
  const Cell right = side_of_equality(run, comparison[1], b, a);
  return !run.failed &&
         are_equal(run, comparison[0], left, comparison[1], right) == (comparison.comparator() == Comparator::equal);
}

bool json_tests_hold(Run& run, const JsonTests& tests) {
  for (std::size_t i = 0; i < tests.comparisons.size() && tests.comparisons[i] != nullptr; ++i) {
    const Term& term = *tests.comparisons[i];
    const auto& property = term[0].as<PropertyRead>();
    bool held = comparison_holds(run, term, run.json.read(run, property, run.base(property.root)), term[1].value);
    // The two comparisons go to different places when they do not hold, so the instruction has no one way out for null.
    if (run.lacking.is_new && comes_of_null(run.lacking.nothing)) held = run.failed = run.lacking.is_new = false;
    if (run.failed || held != tests.wanted[i]) return false;
  }
  return true;
}

bool condition_holds(Run& run, const Term& term, Cell value) {
  if (value.tag == Tag::missing) return truthy(asked(run, term, value));
  if (run.access().length(value))
    run.fail(term.place, cat(term.text.empty() ? "this" : in_quotes(term.text), " is a list, which is no condition"),
             "test its length, as in foes.length > 0, or use any()");
  return !run.failed;
}

bool contains(Run& run, const Term& term, Cell needle, Cell haystack) {
  if (needle.tag == Tag::missing) {
    const bool has_numbers = is_short_list(term[1]) && std::any_of(items_of(haystack).begin(), items_of(haystack).end(),
                                                                   [](Cell item) { return item.is_number(); });
    needle = side_of_equality(run, term[0], needle, has_numbers ? make_integer(0) : run.access().item(haystack, 0));
    if (run.failed) return false;
  }
  if (haystack.tag == Tag::string) {
    if (needle.tag == Tag::null) return truthy(run.give_up(term[0], needle));
    if (needle.tag != Tag::string)
      run.fail(term.place, cat("only text can be in text, not ", describe(needle)), "look for text, or in a list");
    return !run.failed && run.spend(haystack.size / sizeof(Cell), term.place) &&
           haystack.text().find(needle.text()) != std::string_view::npos;
  }
  const auto is_needle = [&](Cell item) {
    return compare_plainly(needle, Comparator::equal, item) ? quick_compare(needle, Comparator::equal, item)
                                                            : are_equal(run, term[0], needle, term[1], item);
  };
  if (is_short_list(term[1])) return std::any_of(items_of(haystack).begin(), items_of(haystack).end(), is_needle);
  const LoopState list = items_in(run, term[1], haystack, "\"in\"");
  const Access access = run.access();
  for (std::size_t i = 0; i < list.length && !run.failed && run.spend(1, term.place); ++i) {
    if (is_needle(list.first != nullptr ? access.load(list.shape, at_offset(list.first, i * list.stride))
                                        : access.item(haystack, i)))
      return true;
  }
  return false;
}

}  // namespace sutra::detail
