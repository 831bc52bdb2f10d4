// The writes of a `set`, a map or a block's defaults. All values are computed and checked before any is stored.
#include <algorithm>

#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

/// The tags that the variable takes with no further check, as a ValueType has them: a bit for each Tag.
unsigned tags_stored_at_once(const PropertyWrite& write) {
  static_assert(ValueType::real == 1U << static_cast<unsigned>(Tag::real));
  const CompiledVariable& variable = *write.variable;
  if (!write.steps.empty() || variable.learns_type || variable.type > StaticType::number) return 0;
  if (variable.type == StaticType::unknown) return ValueType::number | ValueType::boolean | ValueType::null;
  return variable.type == StaticType::number ? ValueType::number : ValueType::boolean;
}

/// Whether no value of the type can be refused by the field.
bool always_fits(const PropertyWrite& write, const ValueType& type) {
  if (write.root == Root::variable) return type.is(tags_stored_at_once(write));
  if (!write.direct) return write.root == Root::event && write.keys.empty();
  if (write.kind == TypeKind::boolean) return type.is(ValueType::boolean);
  if (write.kind == TypeKind::f64) return type.is(ValueType::number);
  if (write.kind == TypeKind::f32) return type.is(ValueType::whole) || (type.is(ValueType::real) && !type.not_single);
  return type.is(ValueType::integer) && type.fits_double() && store_number(write.kind, nullptr, make_real(type.low)) &&
         store_number(write.kind, nullptr, make_real(type.high));
}

Opcode store_for(RoutineBuilder& out, const PropertyWrite& write) {
  if (write.root == Root::variable) {
    const CompiledVariable& variable = *write.variable;
    if (!out.has_at_hand(variable) || !write.steps.empty()) return Opcode::write;
    if (variable.holds_struct(small_struct_of(out, *write.value)) && write.output == nullptr)
      return Opcode::store_struct;
    const bool has_cell = variable.storage == CompiledVariable::Storage::cell;
    return has_cell && tags_stored_at_once(write) != 0 ? Opcode::store_variable : Opcode::write;
  }
  if (write.root == Root::event && write.steps.size() == 1 && write.keys.empty() && !out.traced())
    return Opcode::store_event;
  if (!write.direct || out.traced()) return Opcode::write;
  if (write.kind == TypeKind::f32 && type_of(out, *write.value).is(ValueType::number)) return Opcode::store_f32;
  const bool is_i32 = write.kind == TypeKind::i32 && type_of(out, *write.value).is(ValueType::integer);
  return is_i32 ? Opcode::store_i32 : Opcode::store_number;
}

/// A write for each number of a small object. Nothing unless those are just the struct's fields, as plain members.
std::optional<std::vector<PropertyWrite>> by_member(RoutineBuilder& out, const PropertyWrite& whole) {
  const Shape& shape = out.shapes()[whole.shape];
  const Term* object = shape.kind == TypeKind::record ? scalarized(out, *whole.value) : nullptr;
  if (object == nullptr || object->parts.size() != shape.fields.size()) return std::nullopt;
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

/// Computes the value and the path's keys, and gives the instruction that stores it.
Instruction prepare_store(RoutineBuilder& out, const PropertyWrite& write) {
  Instruction store{.op = store_for(out, write),
                    .kind = as_kind(write.direct ? write.kind : TypeKind::value),
                    .b = register_of(write.root),
                    .c = write.offset,
                    .k = address_bits(write)};
  if (store.op == Opcode::store_struct) {
    store.kind = as_kind(out.shapes()[write.variable->shape].type->size);
    store.a = emit_struct_copy(out, *write.value, write.variable->shape);
    store.b = write.variable->word;
    return store;
  }
  store.a = store.op == Opcode::store_f32 ? emit_real(out, *write.value) : emit_frozen(out, *write.value);
  if (store.op == Opcode::store_variable) {
    store.b = write.variable->word;
    store.c = tags_stored_at_once(write);
  }
  if (store.op == Opcode::write) store.c = write.keys.empty() ? no_register : out.next_free();
  for (const Term* key : write.keys) {
    if (key == nullptr) continue;
    const Register own = out.next_free();
    if (const Register value = emit_frozen(out, *key); value != own) out.compute(own, {.op = Opcode::move, .b = value});
  }
  return store;
}

/// What follows, up to the label that it gives, is left out for an output that was not given.
Label if_given(RoutineBuilder& out, const PropertyWrite& write) {
  const Label past = out.label();
  if (write.output == nullptr) return past;
  const Label given = out.label();
  out.test({.op = Opcode::present, .kind = 1, .a = find_local(out, *write.output)->home}, given, past);
  out.bind(given);
  return past;
}

}  // namespace

void emit_writes(RoutineBuilder& out, std::span<const PropertyWrite> written, Target then) {
  const std::span<const PropertyWrite> writes = simplified(out, written);
  const RegisterScope scope(out);
  std::vector<Instruction> stores;
  stores.reserve(writes.size());
  for (const PropertyWrite& write : writes) {
    const Label past = if_given(out, write);
    stores.push_back(prepare_store(out, write));
    if (write.output != nullptr) out.bind(past);
  }
  // A lone write checks itself.
  for (std::size_t i = 0; i < writes.size() && writes.size() > 1; ++i) {
    if (always_fits(writes[i], type_of(out, *writes[i].value))) continue;
    const Label past = if_given(out, writes[i]);
    Instruction check = stores[i];
    if (check.op == Opcode::store_struct) check.kind = as_kind(TypeKind::value);
    if (check.op != Opcode::write) check.c = no_register;
    check.op = check.op == Opcode::store_i32 ? Opcode::check_i32 : Opcode::check_write;
    out.add(check, writes[i].value);
    out.bind(past);
  }
  for (std::size_t i = 0; i < writes.size(); ++i) {
    const Label past = if_given(out, writes[i]);
    out.forget_distances(writes[i]);
    if (!writes[i].begins) out.probe(ProbeKind::writing, &writes[i]);
    out.step(stores[i], writes[i].value);
    if (!writes[i].begins) out.probe(ProbeKind::wrote, &writes[i], stores[i].a);
    out.bind(past);
  }
  out.jump(then);
}

void emit_beginning(RoutineBuilder& out, const CompiledVariable& variable, const Path* path, bool unless_begun) {
  const Label done = out.label();
  if (unless_begun) {
    const Label fresh = out.label();
    out.test({.op = Opcode::word_is, .a = variable.word, .b = 0}, fresh, done);
    out.bind(fresh);
  }
  out.begin_values(path);
  emit_writes(out, {&variable.first, 1}, done);
  out.bind(done);
}

}  // namespace sutra::detail
