// Following paths, and what becomes of a value that is not there.
#include "runtime/instructions/values.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

bool is_of_kind(const Run& run, Cell cell, TypeKind kind) {
  return cell.tag == Tag::bound && run.program->bindings.shapes[cell.size].kind == kind;
}

SUTRA_NOINLINE Cell not_found(const Run& run, const Term& term, Cell owner) {
  const bool is_of_items = is_list(owner) || is_of_kind(run, owner, TypeKind::list);
  const bool has_any_keys =
      is_of_items ? parse_index(term.value.text()).has_value() : is_of_kind(run, owner, TypeKind::map);
  const bool is_null = term.key_form() == KeyForm::brackets || (term.key_form() == KeyForm::dot && has_any_keys);
  return is_null ? make_null() : make_missing(term.text);
}

Cell look_up(Run& run, Cell owner, Cell key) {
  if (key.tag == Tag::string) return run.access().member(owner, key.text());
  const Cell whole = key.tag == Tag::real ? narrowed(key.real()) : key;
  if (whole.tag != Tag::integer && whole.tag != Tag::big) return {};
  if (is_list(owner) || is_of_kind(run, owner, TypeKind::list)) {
    if (!is_unsigned(whole)) return {};
    return run.access().item(owner, static_cast<std::size_t>(std::min<std::uint64_t>(whole.bits, SIZE_MAX)));
  }
  Digits digits;
  return run.access().member(owner, digits.of(whole));
}

}  // namespace

Cell member(Run& run, const Term& term, Cell owner) {
  const bool through_handle = is_handle(owner);
  if (through_handle) owner = run.access().follow(owner);
  if (term.detail != nullptr && owner.tag == Tag::bound && owner.size == term.as<Field>().owner) {
    const auto& field = term.as<Field>();
    const bool is_struct = !field.get && run.program->bindings.shapes[field.shape].kind == TypeKind::record;
    return is_struct ? make_reference(Tag::bound, at_offset(owner.address(), field.offset), field.shape)
                     : run.access().field(field, owner.address(), term.key_form() == KeyForm::base);
  }
  if (const Cell* found = find_at_once(owner, term.value.text())) return *found;
  if (is_nothing(owner)) return inside_of(owner, term[0].text);
  if (const Cell found = run.access().member(owner, term.value.text()); found.tag != Tag::missing) return found;
  // The type of a handle in a variable or an event is not known when the rules compile.
  if (through_handle && term.detail == nullptr && is_of_kind(run, owner, TypeKind::record))
    return make_missing(term.text, Origin::unbound);
  return not_found(run, term, owner);
}

Cell index(Run& run, const Term& term, Cell owner, Cell key) {
  if (is_handle(owner)) owner = run.access().follow(owner);
  if (is_nothing(owner)) return inside_of(owner, term[0].text);
  if (is_nothing(key)) return inside_of(key, term[1].text);
  const Cell found = look_up(run, owner, key);
  return found.tag != Tag::missing ? found : make_null();
}

void refuse_field(Run& run, const Term& term, Cell handle) {
  const Shapes& shapes = run.program->bindings.shapes;
  const std::string_view name = term.value.text();
  run.fail(term.place, cat("no field ", in_quotes(name), " is bound in what this handle leads to"),
           suggest(name, shapes[shapes[handle.size].element].field_names(), "bind it with field()").text);
}

void refuse_lacking(Run& run) {
  const Lacking lacking = run.lacking;
  // After null, it is the whole path that needs a value.
  const std::string_view path = lacking.term->text.empty() ? "x" : lacking.term->text;
  const std::string cure = cat("test has(", path, ") first, or give it a value, as in (", path, " ?? 0)");
  if (comes_of_null(lacking.nothing))
    run.fail(lacking.term->place, cat("this has no answer, as ", lacking.cause()), cure);
  else
    run.fail(lacking.term->place, cat("the property ", lacking.cause()),
             cat("check its spelling; if it may be missing, ", cure));
}

Cell asked(Run& run, const Term& term, Cell missing) {
  const MissingProperty policy = run.program->bindings.missing;
  if (!is_missing_key(missing) || policy == MissingProperty::fail) return run.give_up(term, missing);
  if (policy == MissingProperty::warn) {
    Diagnostic warning =
        make_diagnostic({term.place, run.path}, cat("the property ", Lacking{&term, missing}.cause()),
                        cat("check its spelling, give it a value, or test has(", term.text, ") first"));
    warning.severity = Severity::warning;
    warning.code = "missing-property";
    run.report(std::move(warning));
    run.failed = false;
  }
  return make_null();
}

bool are_answers(Run& run, const Term& object, std::span<const Member> members) {
  for (std::size_t i = 0; i < members.size() && !run.failed; ++i) {
    if (members[i].value.tag == Tag::missing) run.give_up(object[i], members[i].value);
  }
  return !run.failed;
}

void report_given(Run& run, const Given& given, std::string_view what, std::string_view name) {
  run.report({.message = cat("what the game gave for the ", what, " ", in_quotes(name), " ", given.problem),
              .fix = std::string(given.fix)});
}

Cell frozen(Run& run, Cell value, const Term& term) {
  if (value.tag == Tag::missing) return run.give_up(term, value);
  if (value.tag < Tag::string) return value;
  std::size_t budget = limits::value_bytes;
  const auto copy = run.access().freeze_within(value, budget);
  if (!run.spend((limits::value_bytes - budget) / sizeof(Cell), term.place)) return {};
  if (copy) return *copy;
  return run.fail(term.place,
                  cat("this value is larger than the limit of ", grouped(limits::value_bytes),
                      " bytes, or deeper than ", grouped(limits::depth), " levels"),
                  run.program->bindings.shapes.has_pointers() && value.tag == Tag::bound
                      ? "a copy takes all that its pointers lead to, so use handles where objects point at each other"
                      : "look for a value that grows on every tick");
}

bool in_state(const Run& run, const StateQuery& query) {
  if (run.agent == nullptr) return false;
  return std::any_of(query.states.begin(), query.states.end(), [&run](const CompiledBlock* state) {
    if (state->top->parent == nullptr) return is_active_within(*state, root_words(*run.agent));
    const auto attached = AttachedList::of(*run.agent);
    return std::any_of(attached.begin(), attached.end(), [&run, state](PoolOffset key) {
      const Instance each(*run.agent, key);
      return each.block == state->top && is_active_within(*state, each.words);
    });
  });
}

}  // namespace sutra::detail
