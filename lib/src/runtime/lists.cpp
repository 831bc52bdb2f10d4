// Making lists and objects, and looking through lists.
#include "base/text.hpp"
#include "runtime/values.hpp"

namespace sutra::detail {
namespace {

std::size_t list_length(Run& run, const Term& term, Cell list, std::string_view needed_by) {
  if (list.tag <= Tag::null) return 0;
  const auto length = run.access().length(list);
  if (!length) run.fail(term.place, cat(needed_by, " needs a list, not ", describe(list)), "give it a list");
  return length.value_or(0);
}

}  // namespace

Cell collect(Run& run, const Term& term, Registers registers, Register first) {
  const auto part = [&](std::size_t i) {
    return or_zero(registers.cell(first + static_cast<Register>(i) * register_size));
  };
  if (term.op == TermKind::list) {
    const auto items = run.scratch.make_array<Cell>(term.parts.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = part(i);
    return make_list(items);
  }
  const auto members = run.scratch.copy_array(members_of(term.value));
  for (std::size_t i = 0; i < members.size(); ++i) members[i].value = part(i);
  return make_object(members);
}

LoopState begin_loop(Run& run, const Term& term, Cell list) {
  const Shapes& shapes = run.program->bindings.shapes;
  if (list.tag != Tag::bound || shapes[list.size].kind != TypeKind::list)
    return {.length = list_length(run, term[0], list, info(term.builtin()).name)};
  const Shape& shape = shapes[list.size];
  const std::size_t length = shape.type->count(list.address());
  return {.length = length,
          .first = length > 0 ? shape.type->item(list.address(), 0) : nullptr,
          .stride = static_cast<std::uint32_t>(shape.type->element->size),
          .shape = shape.element};
}

void refuse_work(Run& run, const Term& term) {
  run.fail(term.place, cat("this visits more list items than the limit of ", grouped(limits::loop_items)),
           "nest fewer loops, or let the game count");
}

bool contains(Run& run, const Term& term, Cell needle, Cell haystack) {
  if (haystack.tag == Tag::string) {
    if (needle.tag != Tag::string)
      run.fail(term.place, cat("only text can be in text, not ", describe(needle)), "look for text, or in a list");
    return !run.failed && haystack.text().find(needle.text()) != std::string_view::npos;
  }
  const std::size_t length = list_length(run, term[1], haystack, "\"in\"");
  for (std::size_t i = 0; i < length && !run.failed; ++i) {
    if (++run.work > limits::loop_items) {
      refuse_work(run, term);
      break;
    }
    const ArenaScope scope(run.scratch);
    const Cell item = run.access().item(haystack, i);
    if (equal(needle, is_scalar(item) || is_scalar(needle) ? item : frozen(run, item, term.place))) return true;
  }
  return false;
}

}  // namespace sutra::detail
