#include "compile/emit/assembler.hpp"

#include "compile/emit/passes/passes.hpp"

namespace sutra::detail {
namespace {

using Kind = AssemblerSlot::Kind;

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
  falls_through_ = slot.kind == Kind::straight;
}

void Assembler::entry(Target target) {
  use(static_cast<std::uint32_t>(target.label), distances);
  ++slots_[last_].extra;
  slots_.push_back({.instruction = {.op = Opcode::jump, .status = target.status},
                    .kind = Kind::entry,
                    .next = static_cast<std::uint32_t>(target.label)});
}

void Assembler::entry_for_running_on(Target target) {
  entry(target);
  slots_.back().runs_on = true;
}

bool Assembler::redirect(Register from, Register to) {
  if (slots_.empty() || label_since_last_ || slots_[last_].kind != Kind::straight) return false;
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
  slots_[reserved].kind = Kind::straight;
}

void Assembler::place_temporaries(Register first) {
  for (AssemblerSlot& slot : slots_) {
    if (slot.kind != Kind::straight) continue;
    if (info(slot.instruction.op).k == OperandRole::temporary) slot.instruction.k += first;
    if (info(slot.instruction.op).roles[2] == OperandRole::temporary) slot.instruction.c += first;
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
  join_constants_with_jumps(slots_, kept);
  use_accumulator(slots_, kept);
  const std::vector<std::uint32_t> places = places_of(kept);

  auto* code = static_cast<Instruction*>(arena.allocate(places.back() * sizeof(Instruction), 64));
  const auto debug = arena.make_array<DebugInfo>(places.back());
  std::vector<const void*> pool;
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
    if (slot.kind == Kind::operands) continue;
    if (info(instruction->op).uses_pool()) {
      pool.push_back(reinterpret_cast<const void*>(static_cast<std::uintptr_t>(instruction->k)));
      instruction->k = pool.size() - 1;
    }
    instruction->next = bytes_to(slot.next);
    const Flow flow = info(instruction->op).flow;
    const bool has_table = flow == Flow::table || flow == Flow::either;
    instruction->other =
        has_table ? static_cast<std::int32_t>((1 + slot.extra) * sizeof(Instruction)) : bytes_to(slot.other);
    debug[places[i]] = {slot.term,          slot.path,    slot.node, bytes_to(slot.on_error), bytes_to(slot.on_null),
                        slot.takes_missing, slot.live_end};
  }
  routine.code = code;
  routine.pool = arena.copy_array(pool).data();
  routine.debug = debug.data();
  routine.length = places.back();
}

}  // namespace sutra::detail
