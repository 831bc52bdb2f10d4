// Lanes run ahead of the rows that they hand over, so they may do only what those rows cannot see or change.
#include "compile/batch_plan.hpp"

#include <algorithm>

#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// Lanes take 8 KB for each register and 64 bytes for each instruction.
constexpr std::size_t most_registers = 128;
constexpr std::size_t most_instructions = 1U << 18U;

/// What the rules do that a row other than their own could notice.
struct Reach {
  bool may_change_any_row = false;  // By a map, or by a write into a list or where entities reach each other.
  bool may_read_any_row = false;    // By the game's code, or through a list.
  bool writes = false;
  bool writes_game = false;
};

Reach reach_of(const CompiledProgram& program) {
  const Shapes& shapes = program.bindings.shapes;
  const bool has_getters = shapes.has_getters();
  const bool has_links = shapes.has_links();
  const auto leads_outside = [&](ShapeId shape) {
    return (has_getters && shapes.reaches_getter(shape)) || shapes.reaches_list(shape);
  };
  const std::array has_lists{shapes.reaches_list(program.entity_shape), shapes.reaches_list(program.game_shape)};
  Reach reach;
  std::set<const Term*> seen;
  const auto look_at = [&](auto& self, const Term* term) -> void {
    if (term == nullptr || (term->shared && !seen.insert(term).second)) return;
    reach.may_read_any_row = reach.may_read_any_row || term->op == TermKind::call ||
                             (term->op == TermKind::read && leads_outside(term->as<PropertyRead>().shape));
    for (const Term* part : term->parts) self(self, part);
  };
  each_compiled_node(program, [&](const CompiledNode& node) {
    reach.may_change_any_row = reach.may_change_any_row || node.map != nullptr;
    for (const PropertyWrite& write : node.writes) {
      reach.writes = true;
      reach.writes_game = reach.writes_game || write.root == Root::game;
      const bool walks = !write.direct && write.shape == no_shape;
      if (has_links || (walks && write.steps.size() > 1 && has_lists[write.root == Root::game ? 1 : 0]))
        reach.may_change_any_row = true;
      reach.may_read_any_row =
          reach.may_read_any_row || (has_getters && !write.direct && (walks || shapes.reaches_getter(write.shape)));
    }
  });
  // What the rules read matters only to their stores.
  if (!reach.writes) return reach;
  each_compiled_node(
      program, [&](const CompiledNode& node) { node.each_term([&](const Term& term) { look_at(look_at, &term); }); });
  return reach;
}

/// Gives each test of the entity's ranges the columns of its keys.
void number_columns(const Routine& routine, BatchPlan& plan) {
  const auto column_of = [&plan](std::uint32_t offset, Range range) -> std::uint64_t {
    const KeyColumn column{offset, range.flip, range.mask};
    const auto found = std::find(plan.columns.begin(), plan.columns.end(), column);
    if (found != plan.columns.end()) return static_cast<std::uint64_t>(found - plan.columns.begin());
    plan.columns.push_back(column);
    return plan.columns.size() - 1;
  };
  for (std::size_t i = 0; i < routine.length; ++i) {
    auto& instruction = const_cast<Instruction&>(routine.code[i]);  // The program is still being made.
    // Operands have no debug information, and every instruction that matters here has some.
    if (routine.debug[i].live_end == 0 || instruction.op != Opcode::ranges) continue;
    instruction.k = column_of(instruction.a, instruction.operand<Range>(0));
    if (instruction.kind == 0) instruction.k |= column_of(instruction.b, instruction.operand<Range>(1)) << 32U;
  }
}

}  // namespace

void plan_batch(CompiledProgram& program) {
  const Routine& tick = program.code.tick;
  if (program.needs_agent() || program.bindings.types.entity->kind == TypeKind::json ||
      tick.length > most_instructions || tick.frame_bytes > most_registers * register_size)
    return;
  const Reach reach = reach_of(program);
  if (reach.may_change_any_row) return;
  std::set<Channel> actions;
  for (const EventSite* site : program.sites) actions.insert(site->action);
  BatchPlan& plan = program.code.batch;
  plan = {.in_lanes = true,
          .writes = reach.writes,
          .may_store = !reach.may_read_any_row,
          .may_read_game = !reach.writes_game,
          .actions_are_distinct = actions.size() == program.sites.size()};
  number_columns(tick, plan);
}

}  // namespace sutra::detail
