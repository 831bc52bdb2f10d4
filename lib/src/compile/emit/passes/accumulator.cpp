// Chooses the forms of instructions that take the accumulator. See OperandForm.
#include <bit>

#include "compile/emit/passes/passes.hpp"

namespace sutra::detail {
namespace {

using In = OperandForm::In;

/// The family that gives the same with x and y swapped. There is none for `min` and `max`, as 0 and -0 are equal.
std::optional<Opcode> mirror_of(Opcode family) {
  constexpr std::array<std::array<Opcode, 2>, 6> pairs{{{Opcode::add, Opcode::add},
                                                        {Opcode::multiply, Opcode::multiply},
                                                        {Opcode::equal, Opcode::equal},
                                                        {Opcode::subtract, Opcode::subtract_from},
                                                        {Opcode::less, Opcode::greater},
                                                        {Opcode::less_equal, Opcode::greater_equal}}};
  for (const auto& pair : pairs) {
    if (pair[0] == family || pair[1] == family) return pair[pair[0] == family ? 1 : 0];
  }
  return std::nullopt;
}

void take_accumulator(Instruction& instruction, Register last) {
  if (instruction.op == Opcode::store_f32 && instruction.a == last) instruction.op = Opcode::store_f32_a;
  if (!OperandForm::is_typed(instruction.op)) return;
  const OperandForm form = OperandForm::of(instruction.op);
  if (form.is_of_integers()) return;
  if (form.x == In::a_register && instruction.b == last) {
    instruction.op = OperandForm{form.family, In::the_accumulator, form.y}.opcode();
  } else if (const auto mirror = mirror_of(form.family); mirror && form.y == In::a_register && instruction.c == last) {
    instruction.op = OperandForm{*mirror, In::the_accumulator, form.x}.opcode();
    std::swap(instruction.b, instruction.c);
    instruction.k = std::bit_cast<std::uint64_t>(1.0);  // A test multiplies a field that is y by this.
  }
}

/// Makes arithmetic fetch the field itself, if the load is only for that. Says whether it did.
bool take_over(const Instruction& load, Instruction& instruction) {
  if (load.op != Opcode::load_f32 || load.b != registers::entity) return false;
  if (!OperandForm::is_typed(instruction.op) || !info(instruction.op).has(effects::accumulates)) return false;
  const OperandForm form = OperandForm::of(instruction.op);
  if (form.x != In::a_register || form.y == In::a_register || instruction.b != load.a || instruction.a != load.a)
    return false;
  instruction.op = OperandForm{form.family, In::a_field, form.y}.opcode();
  instruction.b = load.c;
  return true;
}

}  // namespace

void use_accumulator(Slots slots, std::vector<bool>& kept) {
  const std::vector<bool> is_target = find_targets(slots, kept);
  constexpr std::size_t none = SIZE_MAX;
  std::size_t last = none;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (is_target[i]) last = none;
    if (!kept[i] || slots[i].kind == AssemblerSlot::Kind::operands) continue;
    Instruction& instruction = slots[i].instruction;
    if (last != none && take_over(slots[last].instruction, instruction))
      kept[last] = false;
    else if (last != none)
      take_accumulator(instruction, slots[last].instruction.a);
    last = info(instruction.op).has(effects::accumulates) ? i : none;
  }
}

}  // namespace sutra::detail
