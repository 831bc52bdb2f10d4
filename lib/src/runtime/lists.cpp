// Making lists and objects, and looking through lists.
#include <algorithm>

#include "base/text.hpp"
#include "runtime/values.hpp"

namespace sutra::detail {
namespace {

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

}  // namespace

std::size_t list_length(Run& run, const Term& term, Cell list, std::string_view needed_by) {
  if (list.tag <= Tag::null) return 0;
  const auto length = run.access().length(list);
  if (!length) run.fail(term.place, cat(needed_by, " needs a list, not ", describe(list)), "give it a list");
  return length.value_or(0);
}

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
  return items_in(run, term[0], list, info(term.builtin()).name);
}

void refuse_work(Run& run, const Term& term) {
  run.fail(term.place, cat("this visits more list items than the limit of ", grouped(limits::loop_items)),
           "nest fewer loops, or let the game count");
}

Cell begin_gathering(Run& run, const Term& term, std::size_t most) {
  if (most > limits::loop_items) {
    refuse_work(run, term);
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
  ::new (const_cast<Cell*>(items_of(list).data()) + list.size++) Cell(frozen(run, item, term.place));
  if (!run.failed && run.scratch.grown_since(static_cast<const Arena::Mark*>(list.address())[-1]) > most_bytes)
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
  const auto items = run.scratch.make_array<Cell>(size);
  for (std::size_t i = 0; i < size; ++i) items[i] = i < first ? access.item(a, i) : access.item(b, i - first);
  return make_list(items);
}

bool contains(Run& run, const Term& term, Cell needle, Cell haystack) {
  if (haystack.tag == Tag::string) {
    if (needle.tag != Tag::string)
      run.fail(term.place, cat("only text can be in text, not ", describe(needle)), "look for text, or in a list");
    return !run.failed && haystack.text().find(needle.text()) != std::string_view::npos;
  }
  const auto is_needle = [needle](Cell item) { return quick_compare(needle, Comparator::equal, item); };
  if (is_short_list(term[1]) && needle.tag != Tag::bound)
    return std::any_of(items_of(haystack).begin(), items_of(haystack).end(), is_needle);
  const LoopState list = items_in(run, term[1], haystack, "\"in\"");
  const Access access = run.access();
  for (std::size_t i = 0; i < list.length && !run.failed; ++i) {
    if (++run.work > limits::loop_items) {
      refuse_work(run, term);
      break;
    }
    const Cell item = list.first != nullptr ? access.load(list.shape, at_offset(list.first, i * list.stride))
                                            : access.item(haystack, i);
    if (is_scalar(item) && is_scalar(needle)) {
      if (is_needle(item)) return true;
      continue;
    }
    if (compare_any(run, term[0], needle, Comparator::equal, term[1], item)) return true;
  }
  return false;
}

}  // namespace sutra::detail
