// Removes the jumps and the dead code that a simple emitter leaves, so no emitter has to think about what comes next.
#include "compile/emit/passes/passes.hpp"

namespace sutra::detail {
namespace {

using Kind = AssemblerSlot::Kind;

bool is_jump(const AssemblerSlot& slot) { return slot.kind == Kind::jump && slot.instruction.op == Opcode::jump; }

bool notes_running(const AssemblerSlot& slot) {
  const Instruction& note = slot.instruction;
  return slot.kind == Kind::jump &&
         ((note.op == Opcode::settle && note.b != 0) || (note.op == Opcode::settle_turn && note.kind != 0));
}

/// Where going to a slot really leads. Only a jump can take over what the jumps on the way add to the status.
std::uint32_t follow(Slots slots, std::uint32_t index, std::uint8_t* status) {
  while (index != nowhere) {
    const AssemblerSlot& slot = slots[index];
    if (slot.kind == Kind::nothing) {
      ++index;
    } else if (is_jump(slot) && (status != nullptr || slot.instruction.status == 0)) {
      if (status != nullptr) *status |= slot.instruction.status;
      index = slot.next;
    } else {
      break;
    }
  }
  return index;
}

}  // namespace

void thread_jumps(Slots slots) {
  // Backwards, so that a chain of jumps is walked once.
  for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
    const bool jumps = slot->kind == Kind::jump || slot->kind == Kind::entry;
    slot->next = follow(slots, slot->next, jumps ? &slot->instruction.status : nullptr);
    while (slot->runs_on && notes_running(slots[slot->next])) {
      slot->instruction.status |= slots[slot->next].instruction.status;
      slot->next = slots[slot->next].next;
    }
    slot->other = follow(slots, slot->other, nullptr);
    slot->on_error = follow(slots, slot->on_error, nullptr);
    slot->on_null = follow(slots, slot->on_null, nullptr);
  }
  for (AssemblerSlot& slot : slots) {
    if (!is_jump(slot) || slots[slot.next].kind != Kind::end) continue;
    slot.instruction = {
        .op = Opcode::end,
        .status = static_cast<std::uint8_t>(slot.instruction.status | slots[slot.next].instruction.status)};
    slot.kind = Kind::end;
    slot.next = nowhere;
  }
}

bool thread_consumes(Slots slots) {
  const auto is = [](const AssemblerSlot& slot, Opcode op) {
    return slot.kind != Kind::operands && slot.instruction.op == op;
  };
  bool any_asks = false;
  for (const AssemblerSlot& slot : slots) {
    if (is(slot, Opcode::call_behavior) || (is(slot, Opcode::consume) && !is(slots[slot.next], Opcode::is_consumed)))
      return false;
    any_asks = any_asks || is(slot, Opcode::is_consumed);
  }
  for (AssemblerSlot& slot : slots) {
    if (is(slot, Opcode::consume)) slot.next = slots[slot.next].next;
  }
  for (AssemblerSlot& slot : slots) {
    if (is(slot, Opcode::is_consumed))
      slot = {.instruction = {.op = Opcode::jump}, .kind = Kind::jump, .next = slot.other};
  }
  return any_asks;
}

std::vector<bool> find_reached(Slots slots) {
  std::vector<bool> reached(slots.size());
  std::vector<std::uint32_t> open;
  const auto reach = [&](std::uint32_t index) {
    if (index == nowhere || reached[index]) return;
    reached[index] = true;
    open.push_back(index);
  };
  for (reach(0); !open.empty();) {
    const std::uint32_t index = open.back();
    const AssemblerSlot& slot = slots[index];
    open.pop_back();
    for (std::uint32_t i = 1; i <= slot.extra; ++i) reach(index + i);
    if (slot.kind == Kind::nothing || slot.kind == Kind::straight) reach(index + 1 + slot.extra);
    for (const std::uint32_t target : {slot.next, slot.other, slot.on_error, slot.on_null}) reach(target);
  }
  return reached;
}

void drop_idle(Slots slots, std::vector<bool>& kept) {
  std::uint32_t following = nowhere;
  for (auto index = static_cast<std::uint32_t>(slots.size()); index-- > 0;) {
    const AssemblerSlot& slot = slots[index];
    if (slot.kind == Kind::nothing || (is_jump(slot) && slot.instruction.status == 0 && slot.next == following))
      kept[index] = false;
    if (kept[index]) following = index;
  }
}

std::vector<bool> find_targets(Slots slots, const std::vector<bool>& kept) {
  std::vector<bool> is_target(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    for (const std::uint32_t target : {slots[i].next, slots[i].other, slots[i].on_error, slots[i].on_null}) {
      if (kept[i] && target < slots.size()) is_target[target] = true;
    }
  }
  return is_target;
}

void join_constants_with_jumps(Slots slots, std::vector<bool>& kept) {
  const std::vector<bool> is_target = find_targets(slots, kept);
  for (std::size_t i = 0; i + 1 < slots.size(); ++i) {
    const AssemblerSlot& jump = slots[i + 1];
    if (slots[i].kind != Kind::straight || slots[i].instruction.op != Opcode::constant) continue;
    if (!kept[i] || !kept[i + 1] || !is_jump(jump)) continue;
    slots[i].kind = Kind::jump;
    slots[i].instruction.op = Opcode::constant_and_jump;
    slots[i].instruction.status = jump.instruction.status;
    slots[i].next = jump.next;
    kept[i + 1] = is_target[i + 1];
  }
}

}  // namespace sutra::detail
