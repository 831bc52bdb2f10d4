// Where an instruction goes when its usual way does not work.
#include "runtime/instructions/bodies/arithmetic.hpp"
#include "runtime/instructions/bodies/writes.hpp"

namespace sutra::detail {
namespace {

/// A result that is not finite is an error only if the operands were. So is a remainder of a division by zero.
void calculate_in_general(const Frame& f, const Term& term, const Instruction& i) {
  const OperandForm form = OperandForm::of(i.op);
  const auto operand = [&](OperandForm::In in, std::uint32_t where) {
    if (in == OperandForm::In::a_register || in == OperandForm::In::the_accumulator) return f.r.cell(where);
    if (in == OperandForm::In::the_constant)
      return form.is_of_integers() ? make_integer(i.integer()) : make_real(i.real());
    return load_number(form.is_of_integers() ? TypeKind::i32 : TypeKind::f32, f.entity + where);
  };
  const Cell x = operand(form.x, i.b);
  const Cell y = operand(form.y, i.c);
  f.r.set(i.a, form.family == Opcode::subtract_from ? arithmetic(f.run, term, y, x) : arithmetic(f.run, term, x, y));
}

}  // namespace

bool do_in_general(Run& run, const Routine& routine, const Instruction& i, Registers r) {
  const Frame f(run, routine, r);
  const Term* term = f.locate(i);
  if (OperandForm::is_typed(i.op))
    calculate_in_general(f, *term, i);
  else
    write_by_path(f, i, info(i.op).flow == Flow::jump);
  return !run.failed;
}

bool recover(Run& run, const Routine& routine, const Instruction& i, Registers r) {
  const DebugInfo& debug = routine.debug_at(&i);
  if (std::exchange(run.lacking.is_new, false)) {
    if (debug.on_null != 0 && (debug.takes_missing || comes_of_null(run.lacking.nothing))) {
      run.failed = false;
      return true;
    }
    refuse_lacking(run);
  }
  find_distances_again(routine, r);
  return false;
}

void find_distances_again(const Routine& routine, Registers r) {
  for (const auto& distance : routine.distances) find_distance(distance.front(), r);
}

void find_distance(const Instruction& distance, Registers r) {
  const double sum = with_number_type(distance.kind_as<TypeKind>(), [&](auto type) {
    double squares = 0;
    for (std::size_t axis = 0; axis < distance.b; ++axis) squares += gap_on_axis<decltype(type)>(distance, r, axis);
    return squares;
  });
  r.set_real(distance.a, std::sqrt(sum));
}

}  // namespace sutra::detail
