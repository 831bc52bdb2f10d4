#include "runtime/values.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "bindings/unbound.hpp"

namespace sutra::detail {
namespace {

/// The object behind a pointer or a handle is equal only to itself. Nothing if neither side is one.
std::optional<bool> same_object(Run& run, Cell a, Cell b) {
  const auto refers = [](Cell cell) { return cell.origin == Origin::pointed || is_handle(cell); };
  const auto is_object_of_game = [](Cell cell) { return cell.tag == Tag::bound || is_handle(cell); };
  if ((!refers(a) && !refers(b)) || !is_object_of_game(a) || !is_object_of_game(b)) return std::nullopt;
  if (is_handle(a) && is_handle(b)) return equal(a, b);
  if (is_handle(a)) a = run.access().follow(a);
  if (is_handle(b)) b = run.access().follow(b);
  return a.tag == b.tag && a.size == b.size && a.bits == b.bits;
}

/// A missing handle is null. As 0, which is how other missing values read, it would stand for some entity.
Cell or_no_handle(const Run& run, const Term& term, Cell owner, Cell found) {
  if (found.tag != Tag::missing || term.watched) return found;
  const Shapes& shapes = run.program->bindings.shapes;
  const bool guesses = term.shape == no_shape && term.detail != nullptr && owner.tag == Tag::null;
  const ShapeId shape = guesses ? shapes.unwrapped(term.as<Field>().shape) : term.shape;
  return shape != no_shape && shapes[shape].kind == TypeKind::handle ? make_absent() : found;
}

void warn_of_zero(Run& run, const Term& term, const std::string& cause, const std::string& fix) {
  Diagnostic warning = make_diagnostic({term.place, run.path}, cause + ", so it reads as 0", fix);
  warning.severity = Severity::warning;
  warning.code = "missing-property";
  run.report(std::move(warning));
}

/// The type of a handle in a variable or an event is not known when the rules compile.
SUTRA_NOINLINE void warn_of_unbound(Run& run, const Term& term, Cell owner) {
  const Shape& shape = run.program->bindings.shapes[owner.size];
  if (shape.kind != TypeKind::record) return;
  const std::string_view name = term.value.text();
  warn_of_zero(run, term, cat("no field ", in_quotes(name), " is bound in what this handle leads to"),
               suggest(name, shape.field_names(), "bind it with field()").text);
}

Cell look_up(Run& run, Cell owner, Cell key) {
  key = or_zero(key);
  if (is_handle(owner)) owner = run.access().follow(owner);
  if (key.tag == Tag::string) return run.access().member(owner, key.text());
  const Cell whole = key.tag == Tag::real ? narrowed(key.real()) : key;
  const bool in_map = owner.tag == Tag::bound && run.program->bindings.shapes[owner.size].kind == TypeKind::map;
  if (in_map ? whole.tag != Tag::integer && whole.tag != Tag::big : whole.tag != Tag::integer || whole.integer() < 0)
    return {};
  if (owner.tag == Tag::bound ? run.program->bindings.shapes[owner.size].kind == TypeKind::list : is_list(owner))
    return run.access().item(owner, static_cast<std::size_t>(std::min<std::uint64_t>(whole.bits, SIZE_MAX)));
  Digits digits;
  return run.access().member(owner, digits.of(whole));
}

}  // namespace

Cell member(Run& run, const Term& term, Cell owner) {
  if (is_handle(owner)) {
    owner = run.access().follow(owner);
    if (term.detail == nullptr && owner.tag == Tag::bound && !term.watched) [[unlikely]]
      warn_of_unbound(run, term, owner);
  }
  if (term.detail != nullptr && owner.tag == Tag::bound && owner.size == term.as<Field>().owner) {
    const auto& field = term.as<Field>();
    const bool is_struct = !field.get && run.program->bindings.shapes[field.shape].kind == TypeKind::record;
    return is_struct ? make_reference(Tag::bound, at_offset(owner.address(), field.offset), field.shape)
                     : run.access().field(field, owner.address());
  }
  if (const Cell* found = find_at_once(owner, term.value.text())) return *found;
  return or_no_handle(run, term, owner, run.access().member(owner, term.value.text()));
}

Cell index(Run& run, const Term& term, Cell owner, Cell key) {
  return or_no_handle(run, term, owner, look_up(run, owner, key));
}

void refuse_order(Run& run, const Term& term) {
  run.fail(term.place,
           cat(term.text.empty() ? "this" : in_quotes(term.text), " is null, which strict rules do not order"),
           "test has() first");
}

Cell given_option(const Agent& agent, std::uint32_t instance, const Term& term) {
  const Held* held = find_held(agent, {instance, term.as<CompiledBlock>().word});
  if (held == nullptr) return {};
  const Cell options = held->options.cell();
  const Cell* found = find_at_once(options, term.value.text());
  return found != nullptr ? *found : member_of(options, term.value.text());
}

void report_missing(Run& run, const Term& term) {
  const std::string message = cat("the property ", in_quotes(term.text), " is missing");
  const std::string fix = cat("check its spelling, give it a value, or test has(", term.text, ") first");
  if (run.program->bindings.missing == MissingProperty::fail)
    return static_cast<void>(run.fail(term.place, message, fix));
  warn_of_zero(run, term, message, fix);
}

void report_given(Run& run, const Given& given, std::string_view what, std::string_view name) {
  run.report({.message = cat("what the game gave for the ", what, " ", in_quotes(name), " ", given.problem),
              .fix = std::string(given.fix)});
}

Cell frozen(Run& run, Cell value, SourcePos place) {
  if (value.tag < Tag::string) return or_zero(value);
  if (const auto copy = run.access().freeze(value)) return *copy;
  return run.fail(place,
                  cat("this value is larger than the limit of ", grouped(limits::value_bytes),
                      " bytes, or deeper than ", grouped(limits::depth), " levels"),
                  run.program->bindings.shapes.has_pointers() && value.tag == Tag::bound
                      ? "a copy takes all that its pointers lead to, so use handles where objects point at each other"
                      : "look for a value that grows on every tick");
}

Cell comparable(Run& run, Cell value, const Term& term, Access::Pointers pointers) {
  // Where entities point at each other, a whole copy of one has no end.
  if (value.tag == Tag::bound && run.program->bindings.shapes.has_pointers())
    return run.access().freeze_own_part(value, pointers).value_or(make_absent());
  return value.tag >= Tag::list && value.tag != Tag::json && !term.is_constant() ? frozen(run, value, term.place)
                                                                                 : value;
}

bool compare_any(Run& run, const Term& left, Cell a, Comparator comparator, const Term& right, Cell b) {
  if (const auto same = comparator <= Comparator::not_equal ? same_object(run, a, b) : std::nullopt)
    return *same == (comparator == Comparator::equal);
  // No struct is equal to a number, a text or null, so it needs no copy.
  if (is_scalar(a) != is_scalar(b)) return comparator == Comparator::not_equal;
  const bool is_one_object = a.tag == Tag::bound && b.tag == Tag::bound && a.size == b.size && a.bits == b.bits;
  const ArenaScope scope(run.scratch);
  a = comparable(run, a, left, Access::Pointers::as_addresses);
  if (!run.failed) b = comparable(run, b, right, Access::Pointers::as_addresses);
  if (run.failed || is_one_object || comparator > Comparator::not_equal)
    return !run.failed && compare(a, comparator, b);
  const auto same = equal(a, b) ? unbound_parts_equal(run.program->bindings.shapes, a, b) : false;
  if (!same)
    run.fail(left.place, "these structs differ at most in unbound members, which cannot be compared",
             "bind those members, or compare a field such as an id");
  return same == (comparator == Comparator::equal);
}

bool json_tests_hold(Run& run, const JsonTests& tests) {
  for (std::size_t i = 0; i < tests.comparisons.size() && tests.comparisons[i] != nullptr; ++i) {
    const Term& term = *tests.comparisons[i];
    const auto& property = term[0].as<PropertyRead>();
    if (compare(run.json.read(property, run.base(property.root)), term.comparator(), term[1].value) != tests.wanted[i])
      return false;
  }
  return true;
}

bool in_state(const Run& run, const StateQuery& query) {
  if (run.agent == nullptr) return false;
  return std::any_of(query.states.begin(), query.states.end(), [&run](const CompiledBlock* state) {
    if (state->top->parent == nullptr) return is_active_within(*state, root_words(*run.agent));
    const auto attached = attached_to(*run.agent);
    return std::any_of(attached.begin(), attached.end(), [state](const Instance& each) {
      return each.block == state->top && is_active_within(*state, each.words.data());
    });
  });
}

}  // namespace sutra::detail
