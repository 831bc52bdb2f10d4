// Where an instruction goes when its usual way does not work.
#include "runtime/instructions/bodies/arithmetic.hpp"
#include "runtime/instructions/bodies/writes.hpp"

namespace sutra::detail {
namespace {

/// A result that is not finite is an error only if the operands were. So is a remainder of a division by zero.
void calculate_in_general(const Frame<InFrame>& f, const Term& term, const Instruction& i) {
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

bool do_in_general(Run& run, const Routine& routine, std::size_t index, void* frame) {
  const Registers r(frame);
  Frame<InFrame> f(run, routine, r, r);
  const Instruction& i = *(f.pc = routine.code + index);
  const Term* term = f.locate();
  if (OperandForm::is_typed(i.op))
    calculate_in_general(f, *term, i);
  else
    write_by_path(f, i, info(i.op).flow == Flow::jump);
  return !run.failed;
}

bool goes_to_null(Run& run, const Routine& routine, std::size_t index) {
  const DebugInfo& debug = routine.debug[index];
  if (std::exchange(run.lacking.is_new, false)) {
    if (debug.on_null != 0 && (debug.takes_missing || comes_of_null(run.lacking.nothing))) {
      run.failed = false;
      return true;
    }
    refuse_lacking(run);
  }
  return false;
}

void find_distances(const Run& run, const Routine& routine, void* frame) {
  const Registers r(frame);
  r.set_address(registers::entity, run.entity);
  r.set_address(registers::game, run.game);
  for (const auto& distance : routine.distances) r.set_real(distance.front().a, distance_in(distance.front(), r));
}

}  // namespace sutra::detail
