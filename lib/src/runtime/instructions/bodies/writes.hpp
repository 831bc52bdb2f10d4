// Writes to the game's data, the event and variables.
#pragma once

#include "runtime/agent/variables.hpp"
#include "runtime/instructions/bodies/arithmetic.hpp"
#include "runtime/instructions/body.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

SUTRA_INLINE void write_by_path(const auto& f, const Instruction& i, bool commit) {
  const auto& write = subject<PropertyWrite>(f, i);
  write_property(f.run, write, f.r.cell(i.a), commit, write.keys.empty() ? nullptr : f.memory.at(i.c));
}

SUTRA_INLINE Exit store_float(const auto& f, const Instruction& i, double value) {
  if (SUTRA_SELDOM(!is_within(value, double{FLT_MAX}))) return Exit::general;
  store_as(f.r.field(i.b, i.c), static_cast<float>(value));
  return Exit::next;
}

SUTRA_BODY(store_f32) { return store_float(f, i, f.r.real(i.a)); }
SUTRA_BODY(store_f32_a) { return store_float(f, i, f.accumulator); }

SUTRA_BODY(store_i32) {
  if (SUTRA_SELDOM(!fits_i32(f.r.integer(i.a)))) return Exit::general;
  store_as(f.r.field(i.b, i.c), static_cast<std::int32_t>(f.r.integer(i.a)));
  return Exit::next;
}

SUTRA_BODY(store_number) {
  return quick_store(i.kind_as<TypeKind>(), f.r.field(i.b, i.c), f.r.cell(i.a)) ? Exit::next : Exit::general;
}

SUTRA_BODY(store_event) {
  const Queue& queue = f.run.queue;
  const Cell* member = find_at_once(queue.event, subject<PropertyWrite>(f, i).steps.front());
  if (member == nullptr || queue.event.address() != queue.own_members || !f.r.is_number(i.a)) return Exit::general;
  f.r.copy(i.a, const_cast<Cell*>(member));
  return Exit::next;
}

SUTRA_BODY(store_variable) {
  if (((i.c >> static_cast<unsigned>(f.r.tag(i.a))) & 1U) == 0 || is_in_pool(f.words[i.b])) return Exit::general;
  f.r.copy(i.a, f.words + i.b);
  return Exit::next;
}

SUTRA_BODY(store_struct) {
  if (f.r.tag(i.a) != Tag::bound || holding_of(f.words[i.b]) != Holding::structure) return Exit::general;
  copy_few_bytes(f.r.field(i.a, 0), f.words + i.b + 1, i.kind);
  return Exit::next;
}

SUTRA_BODY(write) {
  f.locate();
  write_by_path(f, i, true);
  return f.unless_failed(Exit::next);
}

SUTRA_BODY(check_write) {
  const auto kind = i.kind_as<TypeKind>();
  return is_numeric(kind) && quick_store(kind, nullptr, f.r.cell(i.a)) ? Exit::straight : Exit::general;
}

SUTRA_BODY(check_i32) { return fits_i32(f.r.integer(i.a)) ? Exit::straight : Exit::general; }
SUTRA_BODY(lacks_field) { return Exit::by_test(lacks_field(f.run, subject<PropertyWrite>(f, i))); }

}  // namespace sutra::detail
