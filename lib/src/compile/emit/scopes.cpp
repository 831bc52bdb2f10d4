// Nodes that have something to do as their children begin and end: subtrees and `finally`.

#include "base/scope.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {

namespace {

bool may_use_pool(const CompiledNode& node) {
  return std::any_of(node.variables.begin(), node.variables.end(), [](const CompiledVariable& each) {
    return each.role != CompiledVariable::Role::memory && each.type != StaticType::number &&
           each.type != StaticType::flag;
  });
}

SUTRA_NOINLINE void begin_variables(RoutineBuilder& out, const CompiledNode& node) {
  // A restore gives a running subtree the mark 1, so a variable that a reload has added begins then.
  constexpr std::uint32_t all_begun = 2;
  const Label done = out.label();
  if (node.can_run) {
    const Label not_all = out.label();
    out.test({.op = Opcode::word_is, .a = node.word, .b = all_begun}, done, not_all);
    out.bind(not_all);
    const Label begun = if_idle(out, node);
    out.add({.op = Opcode::end_variables, .k = address_bits(node)});
    set_running(out, node, begun);
  }
  for (const CompiledVariable& variable : node.variables)
    emit_beginning(out, variable, node.path, node.can_run || variable.role == CompiledVariable::Role::memory);
  if (node.can_run) out.step({.op = Opcode::set_word, .a = node.word, .b = all_begun});
  out.bind(done);
}

SUTRA_NOINLINE void emit_with_variables(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  begin_variables(out, node);
  if (!node.can_run && node.writes.empty() && !may_use_pool(node)) return emit_list(out, node.children, to);
  Join join(out);
  emit_list(out, node.children, {join.outcomes.on_success, join.outcomes.on_failure, to.on_running});
  join.gather({success, failure});
  if (node.can_run) out.step({.op = Opcode::set_word, .a = node.word, .b = 0});
  const Label written = out.label();
  out.begin_values(node.path);
  emit_writes(out, node.writes, written);
  out.bind(written);
  emit_end_of_variables(out, node);
  join.part(to);
}

}  // namespace

SUTRA_NOINLINE void emit_end_of_variables(RoutineBuilder& out, const CompiledNode& node) {
  if (may_use_pool(node)) out.add({.op = Opcode::end_variables, .k = address_bits(node)});
}

SUTRA_NOINLINE void emit_subtree(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  if (node.term == nullptr) return emit_with_variables(out, node, to);
  const std::size_t uses = out.scratch_uses();
  const std::forward_list<Local> options = emit_options(out, node);
  const Override locals(out.locals, &options.front());
  const Override calls(out.calls, out.arena().make(OpenCall{out.calls, &node}));
  const Override temporaries(out.temporary_floor, out.temporaries_in_use());
  const Override floor(out.scratch_floor, out.scratch_uses() != uses ? out.mark_scratch() : out.scratch_floor);
  node.variables.empty() ? emit_list(out, node.children, to) : emit_with_variables(out, node, to);
}

SUTRA_NOINLINE void emit_finally(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  if (out.emission.code.cleanups.try_emplace(&node).second)
    out.emission.cleanups.push_back({&node, out.inside, out.calls});
  Join join(out);
  for (const CompiledVariable& option : node.variables) emit_beginning(out, option, node.path, false);
  out.step({.op = Opcode::set_word, .a = node.word, .b = 1});
  emit_node(out, node.children[0], {join.outcomes.on_success, join.outcomes.on_failure, to.on_running});
  join.gather({success, failure});
  // The mark goes first, so that an exception in the clean-up does not bring it round again.
  out.step({.op = Opcode::set_word, .a = node.word, .b = 0});
  const Label clean = out.label();
  emit_node(out, node.children[1], Outcomes::ignored(clean));
  out.bind(clean);
  emit_end_of_variables(out, node);
  join.part(to);
}

void emit_cleanup(RoutineBuilder& out, const Cleanup& cleanup) {
  const CompiledNode& nodes = cleanup.node->children[1];
  const std::forward_list<Local> options = emit_kept_options(out, cleanup);
  out.calls = cleanup.calls;
  out.temporary_floor = out.temporaries_in_use();
  if (out.scratch_uses() > 0) out.scratch_floor = out.mark_scratch();
  const Label done = out.label();
  emit_node(out, nodes, Outcomes::ignored(done));
  out.bind(done);
  out.end();
  out.locals = nullptr;
}

}  // namespace sutra::detail
