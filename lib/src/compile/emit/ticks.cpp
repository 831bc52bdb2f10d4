#include <algorithm>

#include "compile/emit/blocks.hpp"
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

bool has_attachables(const RoutineBuilder& out, const CompiledBlock& block) {
  return block.parent == nullptr && !out.program().attachable.empty();
}

SUTRA_NOINLINE void test_active(RoutineBuilder& out, const CompiledBlock& block, Label yes, Label no) {
  out.test({.op = Opcode::is_active, .a = block.word}, yes, no);
}

SUTRA_NOINLINE void emit_noting_end(RoutineBuilder& out, const CompiledBlock& state, const Outcomes& to) {
  const Outcomes inner{out.label(), out.label(), out.label()};
  emit_list(out, state.lists[Phase::tree], inner);
  for (const Status status : {success, failure, running}) {
    out.bind(inner.of(status).label);
    out.jump_by({.op = Opcode::set_word,
                 .a = state.parent->machine_word + words::ended,
                 .b = status == running ? 0 : static_cast<std::uint32_t>(status) + 1},
                to.of(status));
  }
}

SUTRA_NOINLINE void emit_attached(RoutineBuilder& out, Phase phase) {
  const auto is_idle = [phase](const CompiledBlock& behavior) {
    return behavior.lists[phase].empty() && behavior.use.empty() && behavior.states.empty() &&
           behavior.native == nullptr;
  };
  const bool all_idle = std::all_of(out.program().attachable.begin(), out.program().attachable.end(), is_idle);
  const Opcode op = all_idle && !out.traced() ? Opcode::pass_attached : Opcode::tick_attached;
  out.add({.op = op, .kind = as_kind(phase)});
}

SUTRA_NOINLINE void emit_own_part(RoutineBuilder& out, const CompiledBlock& block, Phase phase) {
  if (has_attachables(out, block)) emit_attached(out, phase);
  if (block.native != nullptr) {
    const Hook hook = phase == Phase::tree ? Hook::update : Hook::fixed_update;
    out.add({.op = Opcode::call_behavior, .kind = as_kind(hook), .k = address_bits(block)});
  }
  if (has_attachables(out, block) || block.native != nullptr) out.forget_distances();
  if (block.lists[phase].empty()) return;
  const Label next = out.label();
  if (phase == Phase::tree && block.is_state() && block.parent->notes_endings)
    emit_noting_end(out, block, Outcomes::gathered(next));
  else
    emit_list(out, block.lists[phase], Outcomes::gathered(next));
  out.bind(next);
}

/// A block that has no nodes and no states has the status of its behaviors, and if none is active it succeeds.
SUTRA_NOINLINE void succeed_if_idle(RoutineBuilder& out, const CompiledBlock& block) {
  const Label done = out.label();
  for (const CompiledBlock& used : block.use) {
    const Label next = out.label();
    test_active(out, used, done, next);
    out.bind(next);
  }
  if (has_attachables(out, block)) {
    const Label next = out.label();
    out.test({.op = Opcode::has_attached}, done, next);
    out.bind(next);
  }
  out.jump({done, succeeded});
  out.bind(done);
}

/// Tests the transitions of each state, and gives the labels of the states' own turns.
SUTRA_NOINLINE std::vector<Label> emit_transitions(RoutineBuilder& out, const CompiledBlock& machine, Phase phase,
                                                   Label done) {
  const bool in_line = phase == Phase::tree && !keeps_transitions_apart(machine);
  if (phase == Phase::tree && !in_line) {
    out.add({.op = Opcode::try_transitions, .k = address_bits(machine)});
    out.forget_distances();
  }
  std::vector<Label> tests(machine.states.size());
  std::vector<Label> turns(machine.states.size());
  out.table({.op = Opcode::resume_early, .a = machine.machine_word + words::state});
  out.assembler.entry(done);
  for (std::size_t i = 0; i < turns.size(); ++i) {
    out.assembler.entry(tests[i] = out.label());
    turns[i] = out.label();
  }
  for (std::size_t i = 0; i < turns.size(); ++i) {
    const Override inside(out.inside, &machine.states[i]);
    out.bind(tests[i]);
    for (const CompiledTransition* transition : machine.states[i].transitions) {
      if (!in_line || !transition->is_triggered()) continue;
      const Label due = out.label();
      const Label next = out.label();
      emit_is_due(out, *transition, due, next);
      out.bind(due);
      out.assembler.distances = UINT8_MAX;  // The instruction finds them all again.
      out.jump_by({.op = Opcode::transition, .k = address_bits(*transition)}, turns[transition->to]);
      out.bind(next);
    }
    out.jump(turns[i]);
  }
  return turns;
}

SUTRA_NOINLINE void end_tick(RoutineBuilder& out) {
  const Label announce = out.label();
  const Label done = out.label();
  const auto& attributes = out.program().attributes;
  const auto is_by_field = [](const CompiledAttribute& each) {
    return each.cache == CompiledAttribute::Cache::by_field;
  };
  if (!attributes.empty() && !out.traced() && std::all_of(attributes.begin(), attributes.end(), is_by_field)) {
    // On most ticks none has changed, and then the queue does not matter.
    const Label stale = out.label();
    for (const CompiledAttribute& attribute : attributes) {
      const Label good = out.label();
      emit_cache_test(out, attribute, good, stale);
      out.bind(good);
    }
    out.end();
    out.bind(stale);
  }
  if (!attributes.empty()) out.test({.op = Opcode::queue_is_empty}, announce, done);
  out.bind(announce);
  emit_announcing(out);
  out.bind(done);
  out.end();
}

void emit_block(RoutineBuilder& out, const CompiledBlock& block, Phase phase);

SUTRA_NOINLINE void emit_machine(RoutineBuilder& out, const CompiledBlock& machine, Phase phase) {
  const Label done = out.label();
  const std::vector<Label> turns = emit_transitions(out, machine, phase, done);
  for (std::size_t i = 0; i < turns.size(); ++i) {
    out.bind(turns[i]);
    emit_block(out, machine.states[i], phase);
    out.jump(done);
  }
  out.bind(done);
}

void emit_block(RoutineBuilder& out, const CompiledBlock& block, Phase phase) {
  const Override inside(out.inside, &block);
  if (!out.program().plain) out.probe(ProbeKind::ticking, &block);
  for (const CompiledBlock& used : block.use) {
    const Label active = out.label();
    const Label next = out.label();
    test_active(out, used, active, next);
    out.bind(active);
    emit_block(out, used, phase);
    out.bind(next);
  }
  emit_own_part(out, block, phase);
  if (!block.states.empty()) return emit_machine(out, block, phase);
  if (block.lists[phase].empty()) succeed_if_idle(out, block);
}

}  // namespace

void emit_tick(RoutineBuilder& out, const CompiledBlock& block, Phase phase) { emit_block(out, block, phase); }

void emit_whole_tick(RoutineBuilder& out) {
  if (!out.program().attachable.empty()) out.add({.op = Opcode::detach_expired});
  emit_block(out, out.program().root, Phase::tree);
  end_tick(out);
}

void emit_guard(RoutineBuilder& out, const CompiledTransition& transition, const Term* trigger, Label yes, Label no) {
  const Label refused = out.label();
  const Override on_error(out.on_error, refused);
  out.probe(ProbeKind::begin_transition, &transition);
  for (const Term* condition : {trigger, transition.guard}) {
    if (condition == nullptr) continue;
    const Label held = out.label();
    out.begin_values(transition.path);
    emit_condition(out, *condition, held, refused);
    out.bind(held);
  }
  out.probe(ProbeKind::end_transition, &transition, 1);
  out.jump(yes);
  out.bind(refused);
  out.probe(ProbeKind::end_transition, &transition, 0);
  out.jump(no);
}

void emit_is_due(RoutineBuilder& out, const CompiledTransition& transition, Label yes, Label no) {
  if (transition.endings != 0) {
    const Label ended = out.label();
    out.table({.op = Opcode::resume, .a = transition.machine->machine_word + words::ended});
    out.assembler.entry(no);
    for (const Status status : {failure, success})
      out.assembler.entry((transition.endings & bit_of(status)) != 0 ? ended : no);
    out.bind(ended);
  }
  if (transition.is_timed()) {
    const Label up = out.label();
    if (transition.computed_after != nullptr) {
      out.forget_distances();
      out.test({.op = Opcode::after_is_up, .k = address_bits(transition)}, up, no);
    } else {
      out.test({.op = Opcode::elapsed,
                .a = transition.machine->machine_word + words::entered,
                .k = static_cast<std::uint64_t>(transition.after)},
               up, no);
    }
    out.bind(up);
  }
  emit_guard(out, transition, transition.when, yes, no);
}

bool keeps_transitions_apart(const CompiledBlock& machine) {
  constexpr std::size_t most_terms = 20'000;
  std::size_t terms = 0;
  for (const CompiledBlock& state : machine.states) {
    for (const CompiledTransition* transition : state.transitions) {
      for (const Term* term : {transition->when, transition->guard}) terms += term != nullptr ? term->weight : 1;
      if (terms > most_terms) return true;
    }
  }
  return false;
}

void emit_announcing(RoutineBuilder& out) {
  for (const CompiledAttribute& attribute : out.program().attributes) {
    const RegisterScope scope(out);
    const Label next = out.label();
    const Override on_error(out.on_error, next);
    out.begin_values(attribute.changed->where.path);
    emit_announcing(out, attribute, next);
    out.bind(next);
  }
}

}  // namespace sutra::detail
