// Emits Terms. Each that gives a register gives either the one that was next free, or one that must not be written to.
// An error goes to `out.on_error`, and an expression that has no answer to `out.on_null`.
#pragma once

#include <bit>

#include "compile/emit/routine_builder.hpp"

namespace sutra::detail {

// term_types.cpp
[[nodiscard]] ValueType type_of(RoutineBuilder& out, const Term& term);
[[nodiscard]] const Local* find_local(const RoutineBuilder& out, const Term& term);

/// Of sides that have these types.
[[nodiscard]] bool may_make_point(const Term& arithmetic, const ValueType& a, const ValueType& b);
/// What identifies the local for an argument of an `apply`.
[[nodiscard]] inline const void* parameter_of(const Term& apply, std::size_t index) {
  return static_cast<const Term* const*>(apply.detail)[index];
}

// values.cpp
/// The value may be missing, if its type says so.
Register emit_value(RoutineBuilder& out, const Term& term);
/// The same, but it is never missing.
Register emit_answer(RoutineBuilder& out, const Term& term);
/// Always into the next free register, so that the caller may keep it or write to it.
Register emit_own_value(RoutineBuilder& out, const Term& term);
/// A condition, or `any` or `all`, as a value.
Register emit_boolean(RoutineBuilder& out, const Term& term);
/// Goes on if the value is there, and else to `absent`. No part of a path in it is an error.
Register emit_present(RoutineBuilder& out, const Term& term, Label absent);
/// The value, or null if it is a dead handle.
Register emit_live(RoutineBuilder& out, const Term& term);
/// A copy that stays as it is whatever happens to the entity.
Register emit_frozen(RoutineBuilder& out, const Term& term);
/// One of two values, as a test that has been emitted decides.
Register emit_choice(RoutineBuilder& out, const Term& choice, Register (*emit)(RoutineBuilder&, const Term&));

// variables.cpp

Register emit_variable(RoutineBuilder& out, const CompiledVariable& variable);
/// Say whether it is a test of a variable that has an instruction of its own, and so has been emitted.
[[nodiscard]] bool emit_flag_test(RoutineBuilder& out, const Term& term, Label yes, Label no);
[[nodiscard]] bool emit_variable_test(RoutineBuilder& out, const Term& comparison, Label yes, Label no);

// views.cpp
// To the rules, a copy of a struct is an object. But a variable or an option keeps a small struct as its bytes, and
// gives a view of those to a user that cannot tell the difference.

/// The small struct that the term is expected to be, or `no_shape`. Traced code expects none.
[[nodiscard]] ShapeId small_struct_of(RoutineBuilder& out, const Term& term);
/// As `emit_value`, but it may be a view.
Register emit_view(RoutineBuilder& out, const Term& term);
/// A view of a copy if the value is that struct. Any other value is frozen, or with no `freezes` stays as it is.
Register emit_struct_copy(RoutineBuilder& out, const Term& term, ShapeId shape, bool freezes = true);
/// The object that a view of this struct stands for, in `start`.
Register emit_opened(RoutineBuilder& out, Register start, Register view, ShapeId shape);

// objects.cpp
/// A struct or an object of a few numbers, as an `object` term with a part for each. Computing with those parts looks
/// up no key and copies nothing. Null for any other value, and in traced code.
[[nodiscard]] const Term* scalarized(RoutineBuilder& out, const Term& term);
/// The same for a point that has nothing but its axes, each of which is sure to be a number.
[[nodiscard]] const Term* scalarized_point(RoutineBuilder& out, const Term& term);
/// Whether a `normalize` is one axis of a scalarized one. Its parts are then the point and that axis.
[[nodiscard]] inline bool is_direction(const Term& normalize) { return normalize.parts.size() == 2; }
/// Null if the `object` has no such key.
[[nodiscard]] const Term* part_named(const Term& object, std::string_view key);
/// What a `member` stands for, if its owner is an option that has been scalarized.
[[nodiscard]] const Term* part_of_option(const RoutineBuilder& out, const Term& member);

// enums.cpp
/// The number of an enum's name, or of a choice between names. Null for any other value.
[[nodiscard]] const Term* enumerator_number(RoutineBuilder& out, const Term& term, const Shape& shape);
/// The number of a value that is certain to be of this enum. Nothing, with nothing emitted, for any other.
[[nodiscard]] std::optional<Register> emit_enum_number(RoutineBuilder& out, const Term& term, ShapeId shape);
/// Says whether it is an enum against one of its names, and so has been emitted.
[[nodiscard]] bool emit_enum_test(RoutineBuilder& out, const Term& comparison, Label yes, Label no);

// properties.cpp
struct Address {
  Register base;
  std::uint32_t offset;
};

/// The shape of a field that is read with no look-up, and else `no_shape`.
[[nodiscard]] ShapeId shape_at_an_offset(RoutineBuilder& out, const Term& term);
[[nodiscard]] inline bool is_length(const Shape& owner, const Term& member) {
  return owner.kind == TypeKind::list && member.value.text() == "length" && owner.find("length") == nullptr;
}
/// Of a term that is at an offset, or is certain to be a struct.
Address emit_address(RoutineBuilder& out, const Term& term);
/// The shape of a field or an item that is reached with no look-up by name, and else `no_shape`.
[[nodiscard]] ShapeId shape_of_part(RoutineBuilder& out, const Term& term);
/// Reads such a part as a number of this type, as a `record`, or as any `value`. An item that is not there goes to
/// `absent`.
Register emit_part(RoutineBuilder& out, const Term& term, TypeKind as, Label absent);
/// For a list of the game's whose items are side by side.
[[nodiscard]] const TypedAccess& access_to_items(RoutineBuilder& out, ShapeId list, std::uint32_t offset = 0);
[[nodiscard]] inline bool is_array(const Shape& shape) {
  return shape.kind == TypeKind::list && shape.type->side_by_side;
}
/// A `number`, `read`, `member` or `index`.
Register emit_property(RoutineBuilder& out, const Term& term);
[[nodiscard]] inline Register register_of(Root root) {
  return root == Root::entity ? registers::entity : registers::game;
}

/// The type of a plain number, or else `value`.
[[nodiscard]] inline TypeKind plain_kind(const Shape& shape) {
  return shape.is_plain_number() ? shape.kind : TypeKind::value;
}

// operands.cpp
/// Where a typed instruction finds x or y.
struct Operand {
  OperandForm::In in = OperandForm::In::a_register;
  std::uint32_t where = 0;  // The register, or the field's offset.
  std::uint64_t k = 0;

  [[nodiscard]] static Operand in_register(Register r) { return {OperandForm::In::a_register, r}; }
  [[nodiscard]] static Operand of_integer(std::int64_t number) {
    return {OperandForm::In::the_constant, 0, static_cast<std::uint64_t>(number)};
  }
  [[nodiscard]] static Operand of_real(double number) {
    return {OperandForm::In::the_constant, 0, std::bit_cast<std::uint64_t>(number)};
  }
};

enum class Numbers : std::uint8_t { integers, reals };

[[nodiscard]] bool is_field_operand(const Term& term, Numbers numbers, const Shapes& shapes);
/// Of a term that is certain to be such a number. Only y can be the constant.
Operand emit_x(RoutineBuilder& out, const Term& term, Numbers numbers);
Operand emit_y(RoutineBuilder& out, const Term& term, Numbers numbers);
[[nodiscard]] Instruction typed(Opcode family, Operand x, Operand y);

// arithmetic.cpp
/// Null has no answer. Anything else that is not a number is a run-time error.
Register emit_number(RoutineBuilder& out, const Term& term, const std::string_view& needed_by);
/// The double of a term that is certain to be a number, for a user that does not mind what kind it was.
Register emit_real(RoutineBuilder& out, const Term& term);
Register emit_minus(RoutineBuilder& out, const Term& term);
Register emit_arithmetic(RoutineBuilder& out, const Term& term);
/// Of `min`, `max` or `clamp`: whether the result is the lesser of this argument and those before it.
[[nodiscard]] inline bool takes_lesser(const Term& term, std::size_t argument) {
  return term.builtin() == Builtin::min || (term.builtin() == Builtin::clamp && argument == 2);
}
/// `min`, `max` or `clamp`.
Register emit_extremes(RoutineBuilder& out, const Term& term);
/// A time in flicks, or a count.
Register emit_measure(RoutineBuilder& out, const Term& term, bool is_count);

// functions.cpp
Register emit_builtin(RoutineBuilder& out, const Term& term);
Register emit_call(RoutineBuilder& out, const Term& term);
Register emit_apply(RoutineBuilder& out, const Term& term);

// loops.cpp
/// Goes to `stop` at the first item for which `any` or `all` is settled, and else to `done`.
void emit_loop(RoutineBuilder& out, const Term& term, Label stop, Label done);
Register emit_count(RoutineBuilder& out, const Term& term);
Register emit_sum(RoutineBuilder& out, const Term& term);
/// `maxBy` or `minBy`.
Register emit_best(RoutineBuilder& out, const Term& term);
/// `filter` or `map`.
Register emit_gathered(RoutineBuilder& out, const Term& term);

// conditions.cpp
void emit_condition(RoutineBuilder& out, const Term& term, Label yes, Label no);

// comparisons.cpp
/// Tells a trace of a value that a condition is decided by.
void emit_shown(RoutineBuilder& out, const Term& side, Register value);
void emit_field_test(RoutineBuilder& out, const Term& test, Label yes, Label no);
/// Says whether it is a plain field of a struct in a register, such as a loop's item, and so has been emitted.
[[nodiscard]] bool emit_member_test(RoutineBuilder& out, const Term& member, Comparator comparator, Cell constant,
                                    Label yes, Label no);
void emit_comparison(RoutineBuilder& out, const Term& comparison, Label yes, Label no);
/// Of a value that is no list or object, with a number. A trace does not show it.
void emit_comparison(RoutineBuilder& out, Register left, const ValueType& left_type, Comparator comparator, Cell right,
                     Label yes, Label no);

// attributes.cpp
Register emit_attribute(RoutineBuilder& out, const CompiledAttribute& attribute);
[[nodiscard]] ValueType type_of(RoutineBuilder& out, const CompiledAttribute& attribute);
/// In line, however large it is. It needs the root's words.
Register emit_resolving(RoutineBuilder& out, const CompiledAttribute& attribute);
/// Queues `changed:` for it if it has.
void emit_announcing(RoutineBuilder& out, const CompiledAttribute& attribute, Label done);
/// Of one whose cache is `by_field`.
void emit_cache_test(RoutineBuilder& out, const CompiledAttribute& attribute, Label good, Label stale);
Register emit_modifier(RoutineBuilder& out, const CompiledModifier& modifier, Register value, const ValueType& type);

}  // namespace sutra::detail
