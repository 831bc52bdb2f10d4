#include "compile/emit/assembler.hpp"

namespace sutra::detail {
namespace {

using Flow = AssemblerSlot::Flow;
using Slots = std::span<AssemblerSlot>;

constexpr std::uint32_t nowhere = UINT32_MAX;

bool is_jump(const AssemblerSlot& slot) { return slot.flow == Flow::leap && slot.instruction.op == Opcode::jump; }

bool notes_running(const AssemblerSlot& slot) {
  const Instruction& note = slot.instruction;
  return slot.flow == Flow::leap &&
         ((note.op == Opcode::settle && note.b != 0) || (note.op == Opcode::settle_turn && note.kind != 0));
}

/// Where going to a slot really leads. Only a leap can take over what the jumps on the way add to the status.
std::uint32_t follow(Slots slots, std::uint32_t index, std::uint8_t* raise) {
  while (index != nowhere) {
    const AssemblerSlot& slot = slots[index];
    if (slot.flow == Flow::nothing) {
      ++index;
    } else if (is_jump(slot) && (raise != nullptr || slot.instruction.raise == 0)) {
      if (raise != nullptr) *raise |= slot.instruction.raise;
      index = slot.next;
    } else {
      break;
    }
  }
  return index;
}

/// Backwards, so that a chain of jumps is walked once.
void thread_jumps(Slots slots) {
  for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
    const bool leaps = slot->flow == Flow::leap || slot->flow == Flow::entry;
    slot->next = follow(slots, slot->next, leaps ? &slot->instruction.raise : nullptr);
    while (slot->runs_on && notes_running(slots[slot->next])) {
      slot->instruction.raise |= slots[slot->next].instruction.raise;
      slot->next = slots[slot->next].next;
    }
    slot->other = follow(slots, slot->other, nullptr);
    slot->on_error = follow(slots, slot->on_error, nullptr);
    slot->on_null = follow(slots, slot->on_null, nullptr);
  }
  for (AssemblerSlot& slot : slots) {
    if (!is_jump(slot) || slots[slot.next].flow != Flow::end) continue;
    slot.instruction = {
        .op = Opcode::end,
        .raise = static_cast<std::uint8_t>(slot.instruction.raise | slots[slot.next].instruction.raise)};
    slot.flow = Flow::end;
    slot.next = nowhere;
  }
}

/// A `consume` that ends its handler's turn can leave at once. If all do, nothing has to ask. Says whether that is so.
bool thread_consumes(Slots slots) {
  const auto is = [](const AssemblerSlot& slot, Opcode op) {
    return slot.flow != Flow::operands && slot.instruction.op == op;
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
      slot = {.instruction = {.op = Opcode::jump}, .flow = Flow::leap, .next = slot.other};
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
    if (slot.flow == Flow::nothing || slot.flow == Flow::straight) reach(index + 1 + slot.extra);
    for (const std::uint32_t target : {slot.next, slot.other, slot.on_error, slot.on_null}) reach(target);
  }
  return reached;
}

void drop_idle(Slots slots, std::vector<bool>& kept) {
  std::uint32_t following = nowhere;
  for (auto index = static_cast<std::uint32_t>(slots.size()); index-- > 0;) {
    const AssemblerSlot& slot = slots[index];
    if (slot.flow == Flow::nothing || (is_jump(slot) && slot.instruction.raise == 0 && slot.next == following))
      kept[index] = false;
    if (kept[index]) following = index;
  }
}

/// For each slot, how many that are kept come before it.
std::vector<std::uint32_t> places_of(const std::vector<bool>& kept) {
  std::vector<std::uint32_t> places(kept.size() + 1);
  for (std::size_t i = 0; i < kept.size(); ++i) places[i + 1] = places[i] + (kept[i] ? 1 : 0);
  return places;
}

}  // namespace

Label Assembler::label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::bind(Label label) {
  LabelInfo& info = labels_[static_cast<std::size_t>(label)];
  info.slot = static_cast<std::uint32_t>(slots_.size());
  distances = falls_through_ ? distances & info.distances : info.distances;
  falls_through_ = label_since_last_ = true;
}

void Assembler::use(std::uint32_t label, std::uint8_t good) {
  if (label == nowhere) return;
  labels_[label].used = true;
  labels_[label].distances &= good;
}

void Assembler::add(const AssemblerSlot& slot) {
  use(slot.next, distances);
  use(slot.other, distances);
  use(slot.on_null, distances);
  use(slot.on_error, UINT8_MAX);  // The interpreter finds them all again after an error.
  last_ = slots_.size();
  label_since_last_ = false;
  slots_.push_back(slot);
  falls_through_ = slot.flow == Flow::straight;
}

void Assembler::entry(Target target) {
  use(static_cast<std::uint32_t>(target.label), distances);
  ++slots_[last_].extra;
  slots_.push_back({.instruction = {.op = Opcode::jump, .raise = target.raise},
                    .flow = Flow::entry,
                    .next = static_cast<std::uint32_t>(target.label)});
}

void Assembler::entry_for_running_on(Target target) {
  entry(target);
  slots_.back().runs_on = true;
}

bool Assembler::redirect(Register from, Register to) {
  if (slots_.empty() || label_since_last_ || slots_[last_].flow != Flow::straight) return false;
  Instruction& last = slots_[last_].instruction;
  if (!OperandForm::is_typed(last.op) || last.a != from) return false;
  last.a = to;
  return true;
}

std::size_t Assembler::reserve(Register live_end) {
  slots_.push_back({.live_end = live_end});
  return slots_.size() - 1;
}

void Assembler::fill(std::size_t reserved, Instruction instruction) {
  slots_[reserved].instruction = instruction;
  slots_[reserved].flow = Flow::straight;
}

void Assembler::place_rooms(Register first) {
  for (AssemblerSlot& slot : slots_) {
    const Opcode op = slot.instruction.op;
    if (slot.flow == Flow::straight && (op == Opcode::arithmetic || op == Opcode::call_builtin))
      slot.instruction.k += first;
    if (slot.flow == Flow::straight && op == Opcode::load_variable) slot.instruction.c += first;
  }
}

void Assembler::link(Routine& routine, Arena& arena, bool has_agent) {
  for (AssemblerSlot& slot : slots_) {
    for (std::uint32_t* target : {&slot.next, &slot.other, &slot.on_error, &slot.on_null}) {
      if (*target != nowhere) *target = labels_[*target].slot;
    }
  }
  thread_jumps(slots_);
  if (thread_consumes(slots_)) thread_jumps(slots_);
  fuse_ranges(slots_, arena);
  if (has_agent) {
    screen_transitions(slots_);
    shorten_single_ranges(slots_);
  }
  std::vector<bool> kept = find_reached(slots_);
  drop_idle(slots_, kept);
  pass_on_reals(slots_, kept);
  const std::vector<std::uint32_t> places = places_of(kept);

  auto* code = static_cast<Instruction*>(arena.allocate(places.back() * sizeof(Instruction), 64));
  const auto debug = arena.make_array<DebugInfo>(places.back());
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!kept[i]) continue;
    const AssemblerSlot& slot = slots_[i];
    const auto bytes_to = [&](std::uint32_t target) {
      const std::int64_t apart = target == nowhere ? 0 : std::int64_t{places[target]} - places[i];
      return static_cast<std::int32_t>(apart * std::int64_t{sizeof(Instruction)});
    };
    // By bytes, as operands fill the padding too.
    auto* instruction =
        static_cast<Instruction*>(std::memcpy(code + places[i], &slot.instruction, sizeof(Instruction)));
    if (slot.flow == Flow::operands) continue;
    instruction->next = bytes_to(slot.next);
    instruction->other = bytes_to(slot.other);
    debug[places[i]] = {slot.term,          slot.path,    bytes_to(slot.on_error), bytes_to(slot.on_null),
                        slot.takes_missing, slot.live_end};
  }
  routine.code = code;
  routine.debug = debug.data();
  routine.length = places.back();
}

}  // namespace sutra::detail
