// The functions that go through a list.
#pragma once

#include "runtime/instructions/bodies/loads.hpp"
#include "runtime/instructions/body.hpp"

namespace sutra::detail {

SUTRA_INLINE LoopState& loop_at(Registers r, Register at) { return *std::launder(static_cast<LoopState*>(r.at(at))); }
SUTRA_INLINE Cell present_index(Registers r, Register loop) { return make_unsigned(loop_at(r, loop).next - 1); }

SUTRA_BODY(begin_loop) {
  ::new (f.r.at(i.a)) LoopState(begin_loop(f.run, *f.locate(i), f.r.cell(i.b)));
  return f.unless_failed(Exit::straight);
}

SUTRA_BODY(begin_array) {
  const auto& access = f.subject<TypedAccess>(i);
  const ListItems items = items_at(access, f.r.field(i.b, i.c));
  ::new (f.r.at(i.a)) LoopState{0, items.count, items.first, access.stride, access.shape};
  return Exit::straight;
}

SUTRA_BODY(next_item) {
  LoopState& loop = loop_at(f.r, i.a);
  if (loop.next == loop.length) return Exit::other;
  if (++f.run.work > limits::loop_items) [[unlikely]] {
    f.run.refuse_work(f.locate(i)->place);
    return Exit::failed;
  }
  const std::size_t index = loop.next++;
  const auto kind = i.kind_as<TypeKind>();
  if (kind == TypeKind::record)
    f.r.set(i.c, make_reference(Tag::bound, at_offset(loop.first, index * loop.stride), loop.shape));
  else if (kind == TypeKind::handle)
    f.r.set(i.c, make_handle(loop.shape, handle_bytes(at_offset(loop.first, index * loop.stride), loop.stride)));
  else if (is_numeric(kind))
    f.r.set(i.c, load_number(kind, at_offset(loop.first, index * loop.stride)));
  else
    f.r.set(i.c, f.run.access().item(f.r.cell(i.b), index));
  return Exit::next;
}

SUTRA_BODY(keep_best) {
  const Cell score = f.r.cell(i.b);
  if (score.tag == Tag::real && std::isnan(score.real())) {
    refuse_nan(f.run, (*f.locate(i))[1]);
    return Exit::failed;
  }
  const Comparator beats = i.kind_as<Builtin>() == Builtin::max_by ? Comparator::greater : Comparator::less;
  if (f.r.tag(i.a) != Tag::missing && !quick_compare(score, beats, f.r.cell(i.a))) return Exit::straight;
  f.r.set(i.a + register_size, present_index(f.r, i.c));
  return f.give(i, score);
}

SUTRA_BODY(best_item) {
  const std::int64_t index = f.r.integer(i.c);
  return f.give(i, index < 0 ? make_null() : f.run.access().item(f.r.cell(i.b), static_cast<std::size_t>(index)));
}

SUTRA_BODY(begin_gathering) {
  return f.give_unless_failed(i, begin_gathering(f.run, *f.locate(i), loop_at(f.r, i.c).length));
}

SUTRA_BODY(gather_item) {
  Cell list = f.r.cell(i.a);
  if (i.kind == 0) return f.give_unless_failed(i, gather_item(f.run, *f.locate(i), list, f.r.cell(i.b)));
  ::new (const_cast<Cell*>(items_of(list).data()) + list.size++) Cell(present_index(f.r, i.c));
  return f.give(i, list);
}

SUTRA_BODY(fetch_items) {
  fetch_items(f.run, f.r.cell(i.a), f.r.cell(i.b));
  return Exit::straight;
}

}  // namespace sutra::detail
