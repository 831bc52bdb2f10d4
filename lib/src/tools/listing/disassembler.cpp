#include "tools/listing/disassembler.hpp"

#include "base/text.hpp"
#include "runtime/instructions/registers.hpp"

namespace sutra::detail {
namespace {

std::string register_name(Register r) {
  if (r == no_register) return "-";
  if (r <= registers::game) return r == registers::entity ? "entity" : "game";
  return cat("r", std::to_string(r / register_size));
}

std::string name_of(const Term* term) {
  if (term == nullptr) return {};
  return term->is_constant() ? to_text(term->value) : std::string(term->text);
}

/// Empty if it has nothing to show.
std::string operand_text(const Routine& routine, const Instruction& i, OperandRole role, std::uint64_t value) {
  switch (role) {
    case OperandRole::none:
    case OperandRole::other: return {};
    case OperandRole::in:
    case OperandRole::out: return register_name(static_cast<Register>(value));
    case OperandRole::temporary: return cat("t", std::to_string(value / register_size));
    case OperandRole::word: return cat("w", std::to_string(value));
    case OperandRole::offset: return cat("@", std::to_string(value));
    case OperandRole::shape:
    case OperandRole::channel:
    case OperandRole::number:
    case OperandRole::integer: return std::to_string(static_cast<std::int64_t>(value));
    case OperandRole::real: return to_text(make_real(i.real()));
    case OperandRole::bits: return to_text(cell_from(head_in(i), i.k));
    case OperandRole::cell: return to_text(routine.subject<Cell>(i));
    case OperandRole::term: return name_of(&routine.subject<Term>(i));
    case OperandRole::node: return to_string(routine.subject<CompiledNode>(i).path);
    case OperandRole::block: return std::string(routine.subject<CompiledBlock>(i).name);
    case OperandRole::transition: return std::string(routine.subject<CompiledTransition>(i).goal->name);
    case OperandRole::variable: return std::string(routine.subject<CompiledVariable>(i).name);
    case OperandRole::attribute: return std::string(routine.subject<CompiledAttribute>(i).name);
    case OperandRole::site: return std::string(routine.subject<EventSite>(i).name);
    case OperandRole::plan:
      return cat(routine.subject<EventPlan>(i).site->name, routine.subject<EventPlan>(i).is_direct ? " direct" : "");
    case OperandRole::write: return std::string(routine.subject<PropertyWrite>(i).written);
    case OperandRole::read: return std::string(routine.subject<PropertyRead>(i).name);
    case OperandRole::access: break;
  }
  return name_of(routine.subject<TypedAccess>(i).term);
}

std::string status_text(unsigned status) {
  return cat((status & succeeded) != 0 ? " +s" : "", (status & is_running) != 0 ? " +r" : "");
}

}  // namespace

std::string subject_name(const Routine& routine, const Instruction& i) {
  return operand_text(routine, i, info(i.op).k, i.k);
}

std::string disassemble(const Routine& routine) {
  std::string text;
  for (std::size_t index = 0; index < routine.length; ++index) {
    const Instruction& i = routine.code[index];
    const OpcodeRow& row = info(i.op);
    const auto line_at = [&](std::int32_t bytes) { return std::to_string(i.moved(bytes) - routine.code); };
    text += cat(std::to_string(index), "  ", row.name);
    for (const auto& [role, value] : {std::pair<OperandRole, std::uint64_t>(row.roles[0], i.a),
                                      {row.roles[1], i.b},
                                      {row.roles[2], i.c},
                                      {row.k, i.k}}) {
      if (const std::string operand = operand_text(routine, i, role, value); !operand.empty())
        text += cat(" ", operand);
    }
    if (row.flow == Flow::test) text += cat(" -> ", line_at(i.next), " else ", line_at(i.other));
    if (row.flow == Flow::jump || row.flow == Flow::either) text += cat(" -> ", line_at(i.next));
    text += cat(row.flow != Flow::test ? status_text(i.status) : "", "\n");
    if (row.has(effects::wide)) ++index;
  }
  return text;
}

}  // namespace sutra::detail
