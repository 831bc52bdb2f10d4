// Constants, and reads of the game's data, the clock and the event.
#pragma once

#include "base/clock.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/instructions/body.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

SUTRA_BODY(constant) {
  f.r.set(i.a, head_in(i), i.k);
  return Exit::straight;
}

SUTRA_BODY(constant_and_jump) {
  body(Doing<Opcode::constant>(), f, i);
  return Exit::next;
}

SUTRA_BODY(load_constant) {
  f.r.load(i.a, &subject<Cell>(f, i));
  return Exit::straight;
}

SUTRA_BODY(move) { return f.give(i, f.r.cell(i.b)); }

SUTRA_BODY(load_f32) { return f.give_real(i, double{load_as<float>(f.r.field(i.b, i.c))}, Origin::single); }
SUTRA_BODY(load_i32) { return f.give(i, make_integer(load_as<std::int32_t>(f.r.field(i.b, i.c)))); }
SUTRA_BODY(load_number) { return f.give(i, load_number(i.kind_as<TypeKind>(), f.r.field(i.b, i.c))); }

SUTRA_BODY(load_struct) {
  return f.give(i, make_reference(Tag::bound, f.r.field(i.b, i.c), static_cast<ShapeId>(i.k)));
}

SUTRA_BODY(load_value) { return f.give(i, f.run.access().load(static_cast<ShapeId>(i.k), f.r.field(i.b, i.c))); }
SUTRA_BODY(load_json) { return f.give(i, f.run.json.read(f.run, subject<PropertyRead>(f, i), f.r.field(i.b, 0))); }

SUTRA_BODY(begin_json) {
  f.run.json.forget();
  if (i.kind != 0) prefetch_members(f.run.entity);
  return Exit::straight;
}

/// A = the part at an address, as the instruction's `kind` says. The usual kinds take no jump through a table.
SUTRA_INLINE void load_part(const auto& f, const Instruction& i, const TypedAccess& access, const void* part) {
  const auto kind = i.kind_as<TypeKind>();
  if (kind == TypeKind::f32)
    f.r.set_real(i.a, double{load_as<float>(part)}, Origin::single);
  else if (kind == TypeKind::record)
    f.r.set(i.a, make_reference(Tag::bound, part, access.shape));
  else if (kind == TypeKind::u8)
    f.r.set_integer(i.a, load_as<std::uint8_t>(part));
  else
    f.r.set(i.a, is_numeric(kind) ? load_number(kind, part) : f.run.access().load(access.shape, part));
}

SUTRA_BODY(call_getter) {
  const auto& access = subject<TypedAccess>(f, i);
  if (SUTRA_SELDOM(f.run.game == nullptr && access.wants_game)) return f.give(i, make_missing(access.term->text));
  load_part(f, i, access,
            access.get(access.target, f.r.field(i.b, access.offset), f.run.game, f.memory.at(i.c), access.only_base));
  return Exit::straight;
}

SUTRA_INLINE Exit give_member(const auto& f, const Instruction& i, const Term& term) {
  Cell found = member(f.run, term, f.r.cell(i.b));
  if (SUTRA_USUALLY(found.origin != Origin::unbound)) return f.give(i, found);
  refuse_field(f.run, *f.locate(), f.r.cell(i.b));
  return Exit::failed;
}

SUTRA_BODY(member) { return give_member(f, i, subject<Term>(f, i)); }

SUTRA_BODY(expected_member) {
  const auto& access = subject<TypedAccess>(f, i);
  Cell owner = f.r.cell(i.b);
  const void* object = owner.address();
  if (is_handle(owner) && owner.size == access.handle && f.run.game != nullptr) {
    object = access.find(access.target, f.run.game, owner.bits);
    if (object == nullptr) return f.give(i, inside_of(make_null(), (*access.term)[0].text));
  } else if (owner.tag != Tag::bound || owner.size != access.owner) {
    return give_member(f, i, *access.term);
  }
  load_part(f, i, access, at_offset(object, access.offset));
  return Exit::straight;
}

SUTRA_INLINE ListItems items_at(const TypedAccess& access, const void* list) {
  return access.list->fixed_count != 0 ? ListItems{list, access.list->fixed_count} : access.list->items(list);
}

SUTRA_BODY(item) {
  const auto& access = subject<TypedAccess>(f, i);
  ListItems items = items_at(access, f.r.field(i.b, access.offset));
  const auto index = static_cast<std::uint64_t>(f.r.integer(i.c));
  if (index >= items.count) return Exit::other;
  load_part(f, i, access, at_offset(items.first, static_cast<std::size_t>(index) * access.stride));
  return Exit::next;
}

SUTRA_BODY(index) { return f.give(i, index(f.run, subject<Term>(f, i), f.r.cell(i.b), f.r.cell(i.c))); }
SUTRA_BODY(length) { return f.give(i, make_unsigned(subject<TypeInfo>(f, i).count(f.r.field(i.b, 0)))); }

SUTRA_BODY(clock) {
  if (i.kind_as<Clock>() == Clock::dt) return f.give_real(i, f.run.core().dt);
  if (i.kind_as<Clock>() == Clock::time) return f.give_real(i, to_seconds(f.run.now()));
  return f.give(i, make_unsigned(f.run.core().ticks));
}

SUTRA_BODY(event) { return f.give(i, f.run.queue.event); }

SUTRA_BODY(event_member) {
  const Cell* found = find_at_once(f.run.queue.event, subject<Term>(f, i).value.text());
  if (SUTRA_SELDOM(found == nullptr)) return f.give(i, member(f.run, subject<Term>(f, i), f.run.queue.event));
  f.r.load(i.a, found);
  return Exit::straight;
}

SUTRA_BODY(option) {
  if (f.words[i.b] != 0)
    f.r.load(i.a, f.words + i.b);
  else
    f.r.set(i.a, larger_option(*f.run.agent, f.run.instance, subject<Term>(f, i)));
  return Exit::by_test(f.r.tag(i.a) != Tag::missing);
}

SUTRA_INLINE bool is_dead(Run& run, Cell value) {
  return is_handle(value) && run.access().follow(value).tag == Tag::null;
}

SUTRA_BODY(live) { return f.give(i, is_dead(f.run, f.r.cell(i.b)) ? make_null() : f.r.cell(i.b)); }
SUTRA_BODY(alive) { return Exit::by_test(f.r.tag(i.a) > Tag::null && !is_dead(f.run, f.r.cell(i.a))); }
SUTRA_BODY(present) { return Exit::by_test(is_present(i, f.r.tag(i.a))); }

}  // namespace sutra::detail
