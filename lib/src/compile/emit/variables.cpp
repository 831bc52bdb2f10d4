// Reads and tests of variables, each by what its words have room for.
#include "runtime/agent/variables.hpp"

#include "compile/emit/expressions.hpp"

namespace sutra::detail {

SUTRA_NOINLINE Register emit_variable(RoutineBuilder& out, const CompiledVariable& variable) {
  using Storage = CompiledVariable::Storage;
  const Register start = out.next_free();
  Instruction load{.op = Opcode::read_variable, .b = variable.word, .c = variable.shape, .k = address_bits(variable)};
  if (!out.has_at_hand(variable) || variable.storage == Storage::structs) {
    if (variable.shape != no_shape) out.need_scratch();
  } else if (variable.storage == Storage::structure) {
    load.op = Opcode::view_struct;
    return emit_opened(out, start, out.compute(start, load), variable.shape);
  } else {
    load.op = variable.storage == Storage::cell ? Opcode::load_variable : Opcode::load_pooled;
  }
  return out.compute(start, load);
}

namespace {

/// Null unless it is a variable of this type that an instruction can test where it is.
const CompiledVariable* variable_to_test(const RoutineBuilder& out, const Term& term, StaticType type) {
  if (term.op != TermKind::variable || out.traced()) return nullptr;
  const auto& variable = term.as<CompiledVariable>();
  return variable.type == type && out.has_at_hand(variable) ? &variable : nullptr;
}

}  // namespace

SUTRA_NOINLINE bool emit_flag_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const CompiledVariable* flag = variable_to_test(out, term, StaticType::flag);
  if (flag != nullptr) out.test({.op = Opcode::word_is, .a = flag->word, .b = word_of_true}, yes, no);
  return flag != nullptr;
}

SUTRA_NOINLINE bool emit_variable_test(RoutineBuilder& out, const Term& comparison, Label yes, Label no) {
  if (!comparison[1].is_constant()) return false;
  const Cell& constant = comparison[1].value;
  if (const CompiledVariable* text = variable_to_test(out, comparison[0], StaticType::text)) {
    if (constant.tag != Tag::string || comparison.comparator() > Comparator::not_equal) return false;
    if (comparison.comparator() == Comparator::not_equal) std::swap(yes, no);
    out.test({.op = Opcode::variable_is, .a = text->word, .k = address_bits(constant)}, yes, no);
    return true;
  }
  const CompiledVariable* number = variable_to_test(out, comparison[0], StaticType::number);
  if (number == nullptr || !ValueType::of(constant).fits_double() || constant.origin == Origin::single) return false;
  out.test(with_cell({.op = Opcode::compare_variable, .kind = comparison.which, .a = number->word}, constant), yes, no);
  return true;
}

}  // namespace sutra::detail
