#include "compile/emit/expressions.hpp"

namespace sutra::detail {

bool is_field_operand(const Term& term, Numbers numbers, const Shapes& shapes) {
  return term.op == TermKind::number && term.as<PropertyRead>().root == Root::entity &&
         shapes[term.as<PropertyRead>().shape].kind == (numbers == Numbers::reals ? TypeKind::f32 : TypeKind::i32);
}

Operand emit_x(RoutineBuilder& out, const Term& term, Numbers numbers) {
  // A field is read after y has been computed, and a warning there could let the error handler change it first.
  if (is_field_operand(term, numbers, out.shapes()) && out.program().bindings.missing != MissingProperty::warn)
    return {OperandForm::In::a_field, term.as<PropertyRead>().offset};
  return Operand::in_register(numbers == Numbers::reals ? emit_real(out, term) : emit_value(out, term));
}

Operand emit_y(RoutineBuilder& out, const Term& term, Numbers numbers) {
  if (!term.is_constant()) return emit_x(out, term, numbers);
  return numbers == Numbers::reals ? Operand::of_real(term.value.to_double())
                                   : Operand::of_integer(term.value.integer());
}

Instruction typed(Opcode family, Operand x, Operand y) {
  return {.op = OperandForm{family, x.in, y.in}.opcode(), .b = x.where, .c = y.where, .k = y.k};
}

}  // namespace sutra::detail
