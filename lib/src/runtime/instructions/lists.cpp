// Making lists and objects, and looking through lists.
#include <algorithm>

#include "base/text.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

LoopState items_in(Run& run, const Term& term, Cell list, std::string_view needed_by) {
  const Shapes& shapes = run.program->bindings.shapes;
  if (list.tag != Tag::bound || shapes[list.size].kind != TypeKind::list)
    return {.length = list_length(run, term, list, needed_by)};
  const Shape& shape = shapes[list.size];
  const std::size_t length = shape.type->count(list.address());
  return {.length = length,
          .first = length > 0 && shape.type->side_by_side ? shape.type->item(list.address(), 0) : nullptr,
          .stride = static_cast<std::uint32_t>(shape.type->element->size),
          .shape = shape.element};
}

std::size_t list_length(Run& run, const Term& term, Cell list, std::string_view needed_by) {
  if (list.tag == Tag::missing) list = asked(run, term, list);
  if (is_nothing(list)) return 0;
  const auto length = run.access().length(list);
  if (!length) run.fail(term.place, cat(needed_by, " needs a list, not ", describe(list)), "give it a list");
  return length.value_or(0);
}

Cell collect(Run& run, const Term& term, Registers registers, Register first) {
  const auto part = [&](std::size_t i) {
    const Cell value = registers.cell(first + static_cast<Register>(i) * register_size);
    return value.tag == Tag::missing && !run.failed ? run.give_up(term[i], value) : value;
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
  return items_in(run, term[0], list, info(term.builtin()).name);
}

Cell begin_gathering(Run& run, const Term& term, std::size_t most) {
  if (most > limits::loop_items) {
    run.refuse_work(term.place);
    return {};
  }
  // The mark in front of the items says how much the rounds have taken since.
  auto* const start =
      static_cast<Arena::Mark*>(run.scratch.allocate(sizeof(Arena::Mark) + most * sizeof(Cell), alignof(Cell)));
  ::new (start) Arena::Mark(run.scratch.mark());
  return make_reference(Tag::list, start + 1, 0);
}

Cell gather_item(Run& run, const Term& term, Cell list, Cell item) {
  constexpr std::size_t most_bytes = 16 * limits::value_bytes;
  item = frozen(run, item, term[1]);
  if (run.failed) return list;
  ::new (const_cast<Cell*>(items_of(list).data()) + list.size++) Cell(item);
  if (run.scratch.grown_since(static_cast<const Arena::Mark*>(list.address())[-1]) > most_bytes)
    run.fail(term.place, cat("making this list takes more than the limit of ", grouped(most_bytes), " bytes"),
             "give fewer or smaller items");
  return list;
}

void fetch_items(Run& run, Cell indices, Cell list) {
  auto* const items = const_cast<Cell*>(items_of(indices).data());
  for (std::size_t i = 0; i < indices.size; ++i)
    items[i] = run.access().item(list, static_cast<std::size_t>(items[i].bits));
}

Cell joined_lists(Run& run, const Term& term, Cell a, Cell b) {
  const Access access = run.access();
  const std::size_t first = *access.length(a);
  const std::size_t size = first + *access.length(b);
  if (size > limits::value_bytes / sizeof(Cell))
    return run.fail(term.place,
                    cat("this list would be larger than the limit of ", grouped(limits::value_bytes), " bytes"),
                    "look for a value that grows on every tick");
  if (!run.spend(size, term.place)) return {};
  const auto items = run.scratch.make_array<Cell>(size);
  for (std::size_t i = 0; i < size; ++i) items[i] = i < first ? access.item(a, i) : access.item(b, i - first);
  return make_list(items);
}

}  // namespace sutra::detail
