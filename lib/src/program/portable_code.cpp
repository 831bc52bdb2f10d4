#include "program/portable_code.hpp"

#include <sutra/detail/hash.hpp>
#include <sutra/version.hpp>

#include "base/random.hpp"
#include "program/program.hpp"

namespace sutra::detail {
namespace {

/// These forms only help an interpreter.
Opcode plain_form(Opcode op) {
  if (op == Opcode::store_f32_a) return Opcode::store_f32;
  if (op == Opcode::resume_early) return Opcode::resume;
  if (!OperandForm::is_typed(op)) return op;
  OperandForm form = OperandForm::of(op);
  if (form.x == OperandForm::In::the_accumulator) form.x = OperandForm::In::a_register;
  return form.opcode();
}

bool is_fixed_in(FixedLayout fixed, Register base) {
  return base == registers::entity ? fixed.entity : base == registers::game && fixed.game;
}

bool is_distance(const Instruction& i) { return i.op == Opcode::distance || i.op == Opcode::distance_2f; }

/// The register with the address that the instruction's offsets count from.
Register base_of_offsets(const Instruction& i) {
  if (i.op == Opcode::pass || i.op == Opcode::pass_struct) return no_register;
  return info(i.op).roles[1] == OperandRole::in && !OperandForm::is_typed(i.op) ? i.b : registers::entity;
}

bool varies(const Instruction& i, OperandRole role, FixedLayout fixed) {
  if (role == OperandRole::offset) return !is_fixed_in(fixed, base_of_offsets(i));
  return role == OperandRole::temporary || role == OperandRole::shape || role == OperandRole::channel;
}

/// `index` is that of a 32-bit word among the operands after a wide instruction.
bool varies(const Instruction& i, std::size_t index, FixedLayout fixed) {
  if (index % 4 == 0) return false;
  if (is_distance(i)) return index % 4 <= i.b && !is_fixed_in(fixed, i.operand<Point>(index / 4).base);
  if (i.op != Opcode::range && i.op != Opcode::range_and_side && i.op != Opcode::ranges) return false;
  // A narrow field's range is shifted to where the field lies among its four bytes.
  const std::uint32_t mask = i.operand<Range>(index / 4).mask;
  return mask != 0 && mask != UINT32_MAX && !fixed.entity;
}

void take_operands(const Instruction& i, FixedLayout fixed, PortableInstruction& into) {
  const Opcode op = plain_form(i.op);
  const OpcodeRow& row = info(op);
  const auto take = [&](std::size_t n, auto value) -> decltype(value) {
    const OperandRole role = n < row.roles.size() ? row.roles[n] : row.k;
    const bool is_used = role != OperandRole::none || (n > 0 && row.k == OperandRole::bits);
    into.varies[n] = varies(i, role, fixed);
    return is_used && !into.varies[n] ? value : 0;
  };
  into.instruction = {.op = op,
                      .kind = i.kind,
                      .status = row.flow == Flow::test || row.flow == Flow::end ? i.status : std::uint8_t{0},
                      .a = take(0, i.a),
                      .b = take(1, i.b),
                      .c = take(2, i.c),
                      .k = take(3, i.k)};
  for (std::size_t word = 0; word < sizeof(Instruction) / sizeof(std::uint32_t) && row.has(effects::wide); ++word) {
    const bool is_unused = is_distance(i) && word % 4 > i.b;
    into.operands.push_back(varies(i, word, fixed) ? std::nullopt
                                                   : std::optional(is_unused ? 0 : i.operand<std::uint32_t>(word)));
  }
}

void add_run(std::vector<Register>& registers, Register first, std::size_t count) {
  for (Register n = 0; n < count && first != no_register; ++n) registers.push_back(first + n * register_size);
}

void find_registers_in_frame(const Routine& routine, const Instruction& i, PortableInstruction& into) {
  std::vector<Register>& reads = into.reads_in_frame;
  if (i.op == Opcode::call_builtin) add_run(reads, i.b, i.c);
  if (i.op == Opcode::collect) add_run(reads, i.b, routine.subject<Term>(i).parts.size());
  if (i.op == Opcode::rank_children) add_run(reads, i.a, routine.subject<CompiledNode>(i).terms.size());
  if (i.op == Opcode::write || i.op == Opcode::check_write) {
    const auto keys = routine.subject<PropertyWrite>(i).keys;
    add_run(reads, i.c, keys.size() - static_cast<std::size_t>(std::count(keys.begin(), keys.end(), nullptr)));
  }
  if (info(i.op).k != OperandRole::plan) return;
  const auto& plan = routine.subject<EventPlan>(i);
  for (const EventPlan::Item& item : plan.items) add_run(reads, item.source, 1);
  for (const Register name : plan.names) add_run(reads, name, 1);
  add_run(reads, plan.outputs, plan.node->writes.size());
  add_run(into.writes_in_frame, plan.outputs, plan.node->writes.size());
}

void find_ways(const Routine& routine, const Instruction& i, PortableInstruction& into) {
  using Way = PortableInstruction::Way;
  const auto way = [&routine](const Instruction* to, std::uint8_t status = 0) {
    return Way{static_cast<PortableInstruction::Index>(to - routine.code), status};
  };
  const OpcodeRow& row = info(i.op);
  if (row.flow == Flow::straight) into.next = way(&i + (row.has(effects::wide) ? 2 : 1));
  if (row.flow == Flow::jump || row.flow == Flow::either) into.next = way(i.moved(i.next), i.status);
  if (row.flow == Flow::test) {
    into.next = way(i.moved(i.next));
    into.other = way(i.moved(i.other));
  }
  if (row.flow == Flow::table || row.flow == Flow::either) {
    for (const Instruction& entry : std::span(&i + 1, i.moved(i.other)))
      into.table.push_back(way(entry.moved(entry.next), entry.status));
  }
  const DebugInfo& debug = routine.debug_at(&i);
  if (row.has(effects::fails) && debug.on_error != 0) into.on_error = way(i.moved(debug.on_error));
  if (row.has(effects::fails) && debug.on_null != 0) into.on_null = way(i.moved(debug.on_null));
}

}  // namespace

PortableCode::PortableCode(const Routine& routine, FixedLayout fixed)
    : kept_distances(static_cast<std::uint32_t>(routine.distances.size())) {
  for (std::uint32_t index = 0; index < routine.length; ++index) {
    const Instruction& i = routine.code[index];
    PortableInstruction& made =
        instructions.emplace_back(PortableInstruction{.index = index, .live_end = routine.debug[index].live_end});
    take_operands(i, fixed, made);
    find_registers_in_frame(routine, i, made);
    find_ways(routine, i, made);
    index += static_cast<std::uint32_t>(made.table.size()) + (made.operands.empty() ? 0 : 1);
  }
}

std::uint64_t PortableCode::hash() const {
  // Native code has the bodies of its version in it, and a shared library may be of a later one.
  std::uint64_t hash = hash_text(version) ^ kept_distances;
  const auto add = [&hash](auto... numbers) { ((hash = scramble(hash + random_step) ^ std::uint64_t{numbers}), ...); };
  for (const PortableInstruction& each : instructions) {
    const Instruction& i = each.instruction;
    add(each.index, hash_text(info(i.op).name), i.kind, i.status, i.a, i.b, i.c, i.k, each.live_end);
    add(each.varies[0], each.varies[1], each.varies[2], each.varies[3]);
    for (const auto& operand : each.operands) add(operand.has_value(), operand.value_or(0));
    for (const auto* registers : {&each.reads_in_frame, &each.writes_in_frame}) {
      add(registers->size());
      for (const Register r : *registers) add(r);
    }
    add(each.table.size(), each.on_error.has_value(), each.on_null.has_value());
    each.each_way([&add](PortableInstruction::Way way) { add(way.to, way.status); });
  }
  return scramble(hash);
}

std::vector<PortableCode> native_forms(const CompiledProgram& program, const Routine& routine) {
  const SubjectTypes& types = program.bindings.types;
  const FixedLayout usual{types.entity->copies_as_bytes, types.game->copies_as_bytes};
  const PortableCode fixed(routine, usual);
  const PortableCode portable(routine, {});
  std::size_t gain = 0;
  for (std::size_t n = 0; n < fixed.instructions.size(); ++n) {
    const PortableInstruction& each = fixed.instructions[n];
    gain +=
        each.varies != portable.instructions[n].varies || each.operands != portable.instructions[n].operands ? 1U : 0U;
  }
  // A second form doubles the time to compile, so a long routine must gain in more of its instructions.
  const std::size_t length = fixed.instructions.size();
  const std::size_t one_in = std::max<std::size_t>(8, 4096 / length);
  if (gain * one_in >= length) return {fixed, portable};
  return {portable};
}

}  // namespace sutra::detail
