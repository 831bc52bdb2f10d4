// A branch that is guessed wrong costs more than many comparisons, so two tests that share a way out become one.
#include "compile/emit/assembler.hpp"

namespace sutra::detail {
namespace {

/// A test of one range, which can be turned into its opposite.
template <class R>
struct Single {
  Single(std::span<AssemblerSlot> slots, std::size_t index)
      : slot(slots[index]), range(load_as<R>(&slots[index + 1].instruction)) {}

  void turn() {
    std::swap(slot.next, slot.other);
    range = range.negated();
    wanted = !wanted;
  }

  AssemblerSlot slot;
  R range;
  bool wanted = true;
};

bool is_single(const AssemblerSlot& slot, Opcode op) {
  return slot.flow == AssemblerSlot::Flow::test && slot.instruction.op == op && slot.instruction.kind != 0;
}

template <class R>
void fuse(std::span<AssemblerSlot> slots, std::size_t index, Arena& arena) {
  Single<R> first(slots, index);
  const Opcode op = first.slot.instruction.op;
  for (int tries = 0; tries < 2; ++tries, first.turn()) {
    if (!is_single(slots[first.slot.next], op) || first.slot.next <= index) continue;
    Single<R> second(slots, first.slot.next);
    if (second.slot.other != first.slot.other) second.turn();
    if (second.slot.other != first.slot.other) continue;

    Instruction& both = first.slot.instruction;
    const Instruction& later = second.slot.instruction;
    both.kind = 0;
    both.b = later.a;
    if (op == Opcode::json_ranges) {
      both.k = address_bits(
          *arena.make(JsonTests{{both.get<JsonTests>().comparisons[0], later.get<JsonTests>().comparisons[0]},
                                {first.wanted, second.wanted}}));
    }
    first.slot.next = second.slot.next;
    slots[index] = first.slot;
    store_as(&slots[index + 1].instruction, std::array{first.range, second.range});
    return;
  }
}

}  // namespace

void shorten_single_ranges(std::span<AssemblerSlot> slots) {
  for (AssemblerSlot& slot : slots) {
    if (is_single(slot, Opcode::ranges))
      slot.instruction = {.op = Opcode::range, .a = slot.instruction.a, .b = registers::entity};
  }
}

void fuse_ranges(std::span<AssemblerSlot> slots, Arena& arena) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (is_single(slots[i], Opcode::ranges)) fuse<Range>(slots, i, arena);
    if (is_single(slots[i], Opcode::json_ranges)) fuse<KeyRange>(slots, i, arena);
  }
}

}  // namespace sutra::detail
