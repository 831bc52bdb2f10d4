// The functions that go through a list.
#pragma once

#include "runtime/instructions/bodies/loads.hpp"
#include "runtime/instructions/body.hpp"

namespace sutra::detail {

// A loop has two registers. The first has its length and the index of its next item, and the second the rest.
SUTRA_INLINE void start_loop(const auto& r, Register loop, const LoopState& state) {
  r.set(loop, state.length, 0);
  r.set_head(loop + register_size, state.stride | std::uint64_t{state.shape} << 32U);
  r.set_address(loop + register_size, state.first);
}
SUTRA_INLINE std::size_t length_of_loop(const auto& r, Register loop) { return static_cast<std::size_t>(r.head(loop)); }
SUTRA_INLINE Cell present_index(const auto& r, Register loop) { return make_integer(r.integer(loop) - 1); }

SUTRA_BODY(begin_loop) {
  start_loop(f.r, i.a, begin_loop(f.run, *f.locate(), f.r.cell(i.b)));
  return f.unless_failed(Exit::straight);
}

SUTRA_BODY(begin_array) {
  const auto& access = subject<TypedAccess>(f, i);
  ListItems items = items_at(access, f.r.field(i.b, i.c));
  start_loop(f.r, i.a, {items.count, items.first, access.stride, access.shape});
  return Exit::straight;
}

SUTRA_BODY(next_item) {
  const auto index = static_cast<std::size_t>(f.r.bits(i.a));
  if (index == length_of_loop(f.r, i.a)) return Exit::other;
  if (SUTRA_SELDOM(++f.run.work > limits::loop_items)) {
    f.run.refuse_work(f.locate()->place);
    return Exit::failed;
  }
  f.r.set_bits(i.a, std::uint64_t{index} + 1);
  const auto stride = static_cast<std::uint32_t>(f.r.head(i.a + register_size));
  const auto shape = static_cast<ShapeId>(f.r.head(i.a + register_size) >> 32U);
  const auto item = [&]() SUTRA_INLINE_LAMBDA { return at_offset(f.r.field(i.a + register_size, 0), index * stride); };
  const auto kind = i.kind_as<TypeKind>();
  if (kind == TypeKind::record)
    f.r.set(i.c, make_reference(Tag::bound, item(), shape));
  else if (kind == TypeKind::handle)
    f.r.set(i.c, make_handle(shape, handle_bytes(item(), stride)));
  else if (is_numeric(kind))
    f.r.set(i.c, load_number(kind, item()));
  else
    f.r.set(i.c, f.run.access().item(f.r.cell(i.b), index));
  return Exit::next;
}

SUTRA_BODY(keep_best) {
  Cell score = f.r.cell(i.b);
  if (score.tag == Tag::real && is_nan(score.real())) {
    refuse_nan(f.run, (*f.locate())[1]);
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
  return f.give_unless_failed(i, begin_gathering(f.run, *f.locate(), length_of_loop(f.r, i.c)));
}

SUTRA_BODY(gather_item) {
  Cell list = f.r.cell(i.a);
  if (i.kind == 0) return f.give_unless_failed(i, gather_item(f.run, *f.locate(), list, f.r.cell(i.b)));
  ::new (const_cast<Cell*>(items_of(list).data()) + list.size++) Cell(present_index(f.r, i.c));
  return f.give(i, list);
}

SUTRA_BODY(fetch_items) {
  fetch_items(f.run, f.r.cell(i.a), f.r.cell(i.b));
  return Exit::straight;
}

}  // namespace sutra::detail
