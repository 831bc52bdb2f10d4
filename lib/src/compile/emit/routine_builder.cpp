#include "compile/emit/routine_builder.hpp"

#include <algorithm>

#include "runtime/instructions/registers.hpp"

namespace sutra::detail {

AssemblerSlot RoutineBuilder::slot(const Instruction& instruction, AssemblerSlot::Kind kind, const Term* term) const {
  const bool meets_null = term != nullptr && !OperandForm::is_typed(instruction.op);
  return {.instruction = instruction,
          .kind = kind,
          .on_error = static_cast<std::uint32_t>(term != nullptr ? on_error : Label::none),
          .on_null = static_cast<std::uint32_t>(meets_null ? on_null.label : Label::none),
          .takes_missing = on_null.takes_missing,
          .live_end = next_free_,
          .term = term,
          .path = path,
          .node = node};
}

SUTRA_NOINLINE void RoutineBuilder::add(const Instruction& instruction, const Term* term) {
  assembler.add(slot(instruction, AssemblerSlot::Kind::straight, term));
}

SUTRA_NOINLINE Register RoutineBuilder::compute(Register start, const Instruction& instruction, const Term* term) {
  Instruction into = instruction;
  into.a = start;
  add(into, term);
  free_from(start);
  return allocate();
}

SUTRA_NOINLINE void RoutineBuilder::test(const Instruction& instruction, Label yes, Label no, const Term* term) {
  AssemblerSlot made = slot(instruction, AssemblerSlot::Kind::test, term);
  made.next = static_cast<std::uint32_t>(yes);
  made.other = static_cast<std::uint32_t>(no);
  assembler.add(made);
}

SUTRA_NOINLINE void RoutineBuilder::jump_by(const Instruction& instruction, Target target, const Term* term) {
  AssemblerSlot made = slot(instruction, AssemblerSlot::Kind::jump, term);
  made.instruction.status = target.status;
  made.next = static_cast<std::uint32_t>(target.label);
  assembler.add(made);
}

SUTRA_NOINLINE void RoutineBuilder::step(const Instruction& instruction, const Term* term) {
  const Label after = label();
  jump_by(instruction, after, term);
  bind(after);
}

SUTRA_NOINLINE void RoutineBuilder::jump(Target target) { jump_by({.op = Opcode::jump}, target); }

SUTRA_NOINLINE void RoutineBuilder::table(const Instruction& instruction) {
  assembler.add(slot(instruction, AssemblerSlot::Kind::table, nullptr));
}

void RoutineBuilder::end(std::uint8_t status) {
  assembler.add(slot({.op = Opcode::end, .status = status}, AssemblerSlot::Kind::end, nullptr));
}

SUTRA_NOINLINE void RoutineBuilder::probe(ProbeKind kind, const void* subject, std::uint32_t a) {
  if (traced())
    add({.op = Opcode::probe, .kind = as_kind(kind), .a = a, .k = reinterpret_cast<std::uintptr_t>(subject)});
}

SUTRA_NOINLINE Register RoutineBuilder::constant(Cell value) {
  if (value.tag >= Tag::string)
    return compute(next_free_, {.op = Opcode::load_constant, .k = address_bits(*arena().make(value))});
  return compute(next_free_, with_cell({.op = Opcode::constant}, value));
}

Instruction with_cell(Instruction instruction, Cell scalar) {
  instruction.b = static_cast<std::uint32_t>(head_of(scalar));
  instruction.c = static_cast<std::uint32_t>(head_of(scalar) >> 32U);
  instruction.k = scalar.bits;
  return instruction;
}

SUTRA_NOINLINE void RoutineBuilder::move(Register to, Register from) {
  if (to != from) add({.op = Opcode::move, .a = to, .b = from});
}

Register RoutineBuilder::allocate(std::size_t count) {
  const Register first = std::exchange(next_free_, next_free_ + static_cast<Register>(count) * register_size);
  frame_bytes_ = std::max(frame_bytes_, next_free_);
  return first;
}

void RoutineBuilder::begin_values(const Path* place) {
  path = place;
  values_start_ = assembler.reserve(next_free_);
  values_floor_ = scratch_floor;
  next_temporary_ = temporary_floor;
}

std::uint32_t RoutineBuilder::take_temporary(std::size_t bytes) {
  const auto size = static_cast<std::uint32_t>((bytes + register_size - 1) / register_size * register_size);
  temporary_bytes_ = std::max(temporary_bytes_, next_temporary_ += size);
  return next_temporary_ - size;
}

void RoutineBuilder::need_scratch() {
  ++scratch_uses_;
  if (values_start_) assembler.fill(*values_start_, {.op = Opcode::release_scratch, .a = values_floor_});
}

Register RoutineBuilder::mark_scratch() {
  const Register mark = allocate(registers::mark_count);
  add({.op = Opcode::mark_scratch, .a = mark});
  return mark;
}

Register RoutineBuilder::distance(Register start, const Instruction& instruction, Point from, Point to,
                                  std::array<ShapeId, 2> shapes) {
  const std::array points{from, to};
  // A warning calls the error handler, which may move the points, from inside any expression.
  const bool can_keep =
      from.base <= registers::game && to.base <= registers::game && program().bindings.missing != MissingProperty::warn;
  auto kept = std::find_if(distances_.begin(), distances_.end(), [&](const KeptDistance& each) {
    return each.points == points && each.instruction.kind == instruction.kind && each.instruction.b == instruction.b;
  });
  if (kept == distances_.end() && (!can_keep || distances_.size() == registers::distance_count)) {
    const Register result = compute(start, instruction);
    assembler.operands(from, to);
    return result;
  }
  if (kept == distances_.end()) kept = distances_.insert(kept, {instruction, points, shapes});
  const auto index = static_cast<std::uint32_t>(kept - distances_.begin());
  kept->instruction.a = registers::first_distance + index * register_size;
  if (((assembler.distances >> index) & 1U) == 0) {
    add(kept->instruction);
    assembler.operands(from, to);
    assembler.distances |= static_cast<std::uint8_t>(1U << index);
  }
  return kept->instruction.a;
}

void RoutineBuilder::forget_distances(const PropertyWrite& write) {
  // The game state may hold the entity itself, so a point is not safe just because it is in the other one.
  // A variable is no point of the game's, but a path from one may lead through a handle.
  if (write.root == Root::variable && write.steps.empty()) return;
  const std::string_view name = write.member.empty() ? write.steps.back() : write.member;
  if (!write.direct || name == "x" || name == "y" || name == "z") return forget_distances();
  const Register base = write.root == Root::entity ? registers::entity : registers::game;
  const ShapeId owner = write.root == Root::entity ? program().entity_shape : program().game_shape;
  for (std::size_t i = 0; i < distances_.size(); ++i) {
    for (std::size_t end = 0; end < 2; ++end) {
      const Point& point = distances_[i].points[end];
      const auto axes = std::span(point.offsets).first(distances_[i].instruction.b);
      if (distances_[i].shapes[end] == owner ||
          (point.base == base && std::count(axes.begin(), axes.end(), write.offset) > 0))
        assembler.distances &= static_cast<std::uint8_t>(~(1U << i));
    }
  }
}

Routine RoutineBuilder::finish() {
  const auto distances = arena().make_array<std::array<Instruction, 2>>(distances_.size());
  for (std::size_t i = 0; i < distances.size(); ++i) {
    distances[i][0] = distances_[i].instruction;
    store_as(&distances[i][1], distances_[i].points);
  }
  assembler.place_temporaries(frame_bytes_);
  frame_bytes_ += temporary_bytes_;
  Routine routine{.fits_stack = scratch_uses_ == 0 && frame_bytes_ <= Routine::small_frame,
                  .frame_bytes = frame_bytes_,
                  .distances = distances};
  assembler.link(routine, arena(), program().needs_agent());
  return routine;
}

}  // namespace sutra::detail
