// The writes of a `set`, a map or a block's defaults. All values are computed and checked before any is stored.
#include <algorithm>

#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

/// Whether no value of the type can be refused by the field.
bool always_fits(const PropertyWrite& write, const ValueType& type) {
  if (!write.direct) return write.root == Root::event;
  if (write.kind == TypeKind::boolean) return type.is(ValueType::boolean);
  if (write.kind == TypeKind::f64) return type.is(ValueType::number);
  if (write.kind == TypeKind::f32) return type.is(ValueType::whole) || (type.is(ValueType::real) && !type.not_single);
  return type.is(ValueType::integer) && type.fits_double() && store_number(write.kind, nullptr, make_real(type.low)) &&
         store_number(write.kind, nullptr, make_real(type.high));
}

Opcode store_for(RoutineBuilder& out, const PropertyWrite& write) {
  if (write.root == Root::event && write.steps.size() == 1 && !out.traced()) return Opcode::store_event;
  if (!write.direct || out.traced()) return Opcode::write;
  if (write.kind == TypeKind::f32 && type_of(out, *write.value).is(ValueType::number)) return Opcode::store_f32;
  const bool is_i32 = write.kind == TypeKind::i32 && type_of(out, *write.value).is(ValueType::integer);
  return is_i32 ? Opcode::store_i32 : Opcode::store_number;
}

/// A write for each number of a small object. Nothing if the struct does not have them all as plain members.
std::optional<std::vector<PropertyWrite>> by_member(RoutineBuilder& out, const PropertyWrite& whole) {
  const Shape& shape = out.shapes()[whole.shape];
  const Term* object = shape.kind == TypeKind::record ? spelt_out(out, *whole.value) : nullptr;
  if (object == nullptr) return std::nullopt;
  std::vector<PropertyWrite> writes;
  for (const Member& member : members_of(object->value)) {
    const Field* field = shape.find(member.key);
    if (field == nullptr || field->get || !field->writable || !out.shapes()[field->shape].is_plain_number())
      return std::nullopt;
    PropertyWrite& write = writes.emplace_back(whole);
    write.value = object->parts[writes.size() - 1];
    write.member = member.key;
    write.shape = field->shape;
    write.direct = true;
    write.kind = field->type->kind;
    write.offset += static_cast<std::uint32_t>(field->offset);
  }
  return writes;
}

/// Of a field at an offset. It is the write itself if that is of neither a point nor an enum's name.
std::vector<PropertyWrite> as_numbers(RoutineBuilder& out, PropertyWrite write) {
  if (auto members = by_member(out, write)) return std::move(*members);
  if (const Term* number = enumerator_number(out, *write.value, out.shapes()[write.shape])) {
    write.value = number;
    write.direct = true;
  }
  return {write};
}

/// The same writes, but with points and the names of enums as plain numbers.
SUTRA_NOINLINE std::span<const PropertyWrite> simplified(RoutineBuilder& out, std::span<const PropertyWrite> writes) {
  const auto may_change = [](const PropertyWrite& write) { return write.shape != no_shape && !write.direct; };
  if (out.traced() || std::none_of(writes.begin(), writes.end(), may_change)) return writes;
  std::vector<PropertyWrite> made;
  for (const PropertyWrite& write : writes) {
    const std::vector<PropertyWrite> parts = may_change(write) ? as_numbers(out, write) : std::vector{write};
    made.insert(made.end(), parts.begin(), parts.end());
  }
  return out.arena().copy_array(made);
}

}  // namespace

void emit_writes(RoutineBuilder& out, std::span<const PropertyWrite> written, Target then) {
  const std::span<const PropertyWrite> writes = simplified(out, written);
  const RegisterScope scope(out);
  std::vector<Instruction> stores;
  stores.reserve(writes.size());
  for (const PropertyWrite& write : writes) {
    const Opcode op = store_for(out, write);
    stores.push_back({.op = op,
                      .kind = as_kind(write.direct ? write.kind : TypeKind::value),
                      .a = op == Opcode::store_f32 ? emit_real(out, *write.value) : emit_frozen(out, *write.value),
                      .b = register_of(write.root),
                      .c = write.offset,
                      .k = address_bits(write)});
  }
  // A lone write checks itself.
  for (std::size_t i = 0; i < writes.size() && writes.size() > 1; ++i) {
    if (always_fits(writes[i], type_of(out, *writes[i].value))) continue;
    Instruction check = stores[i];
    check.op = check.op == Opcode::store_i32 ? Opcode::check_i32 : Opcode::check_write;
    out.add(check, writes[i].value);
  }
  for (std::size_t i = 0; i < writes.size(); ++i) {
    out.forget_distances(writes[i]);
    out.step(stores[i], writes[i].value);
    out.probe(ProbeKind::wrote, &writes[i], stores[i].a);
  }
  out.jump(then);
}

}  // namespace sutra::detail
