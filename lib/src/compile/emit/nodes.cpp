// The meaning of every kind of node.
#include "compile/emit/nodes.hpp"

#include <algorithm>

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

bool cannot_fail(const CompiledNode& node) {
  bool computes = false;
  node.each_term([&computes](const Term&) { computes = true; });
  return !node.can_run && !node.leads_then && info(node.kind).fails == Ends::never && !computes;
}

SUTRA_NOINLINE void emit_members(RoutineBuilder& out, CompiledNodes nodes, Outcomes (*outcomes)(Label)) {
  for (const CompiledNode& node : nodes) {
    const Label next = out.label();
    emit_node(out, node, outcomes(next));
    out.bind(next);
  }
}

SUTRA_NOINLINE void end_list(RoutineBuilder& out, Register saved, const Outcomes& to) {
  out.table({.op = Opcode::end_list, .a = saved});
  for (const Status status : {failure, success, running}) out.assembler.entry(to.of(status));
}

/// The children of a map that gives a copy see that copy, so every way out puts the entity back.
SUTRA_NOINLINE void emit_under_copy(RoutineBuilder& out, const CompiledNode& node, Register entity,
                                    const Outcomes& to) {
  const Override floor(out.scratch_floor, out.mark_scratch());
  const Outcomes inner{out.label(), out.label(), out.label()};
  emit_list(out, node.children, inner);
  for (const Status status : {success, failure, running}) {
    out.bind(inner.of(status).label);
    out.add({.op = Opcode::restore_entity, .a = entity});
    out.forget_distances();
    out.jump(to.of(status));
  }
}

SUTRA_NOINLINE void emit_map(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Outcomes after{to.on_success, node.has_if ? to.on_failure : to.on_success, to.on_running};
  out.begin_values(node.path);
  if (node.map == nullptr) {
    const Label written = out.label();
    emit_writes(out, node.writes, written);
    out.bind(written);
    return emit_list(out, node.children, after);
  }
  const Register entity = out.allocate();
  if (node.map->result != nullptr) out.need_scratch();
  out.add({.op = Opcode::call_map, .a = entity, .k = address_bits(*node.map)});
  out.forget_distances();
  node.map->result != nullptr ? emit_under_copy(out, node, entity, after) : emit_list(out, node.children, after);
}

SUTRA_NOINLINE void emit_forced(RoutineBuilder& out, const CompiledNode& node, Status if_success, Status if_failure,
                                const Outcomes& to) {
  emit_list(out, node.children, {to.of(if_success), to.of(if_failure), to.on_running});
}

SUTRA_NOINLINE void emit_set(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  out.begin_values(node.path);
  emit_writes(out, node.writes, to.on_success);
}

SUTRA_NOINLINE void emit_consume(RoutineBuilder& out, const Outcomes& to) {
  out.jump_by({.op = Opcode::consume}, to.on_success);
}

SUTRA_INLINE void emit_kind(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  switch (node.kind) {
    case NodeKind::none: return emit_then(out, node, node.children, to);
    case NodeKind::slot: return emit_list(out, node.children, to);
    case NodeKind::subtree:
      return node.term != nullptr || !node.variables.empty() ? emit_subtree(out, node, to)
                                                             : emit_list(out, node.children, to);
    case NodeKind::finally: return emit_finally(out, node, to);
    case NodeKind::each: return emit_each(out, node, to);
    case NodeKind::every: return emit_every(out, node, to);
    case NodeKind::limit: return emit_limit(out, node, to);
    case NodeKind::await: return emit_await(out, node, to);
    case NodeKind::branch: return emit_branch(out, node, to);
    case NodeKind::action: return emit_action(out, node, to);
    case NodeKind::map: return emit_map(out, node, to);
    case NodeKind::set: return emit_set(out, node, to);
    case NodeKind::task: return emit_task(out, node, to);
    case NodeKind::sequence: return emit_in_turn(out, node, success, to);
    case NodeKind::selector: return emit_in_turn(out, node, failure, to);
    case NodeKind::parallel: return emit_parallel(out, node, to);
    case NodeKind::invert: return emit_forced(out, node, failure, success, to);
    case NodeKind::succeed: return emit_forced(out, node, success, success, to);
    case NodeKind::fail: return emit_forced(out, node, failure, failure, to);
    case NodeKind::repeat: return emit_rounds(out, node, success, to);
    case NodeKind::retry: return emit_rounds(out, node, failure, to);
    case NodeKind::wait: return emit_wait(out, node, to);
    case NodeKind::timeout: return emit_timeout(out, node, to);
    case NodeKind::cooldown: return emit_cooldown(out, node, to);
    case NodeKind::consume: return emit_consume(out, to);
    case NodeKind::emit: return emit_request(out, node, RequestKind::emit, to);
    case NodeKind::go_to: return emit_request(out, node, RequestKind::go_to, to);
    case NodeKind::attach: return emit_request(out, node, RequestKind::attach, to);
    case NodeKind::detach: return emit_request(out, node, RequestKind::detach, to);
  }
}

/// A node that has a run-time error fails, so what was running in it must end.
SUTRA_NOINLINE void emit_giving_up(RoutineBuilder& out, const CompiledNode& node, Label failed, Target then) {
  if (!out.assembler.is_used(failed)) return;
  out.bind(failed);
  emit_halt(out, node);
  if (node.place_word != no_word) out.step({.op = Opcode::set_word, .a = node.place_word, .b = 0});
  emit_end_of_variables(out, node);
  out.jump(then);
}

SUTRA_NOINLINE void end_traced(RoutineBuilder& out, const CompiledNode& node, const Outcomes& inner,
                               const Outcomes& to) {
  for (const Status status : {success, failure, running}) {
    if (!out.assembler.is_used(inner.of(status).label)) continue;
    out.bind(inner.of(status).label);
    out.probe(ProbeKind::end_node, &node, static_cast<std::uint32_t>(status));
    out.jump(to.of(status));
  }
}

}  // namespace

bool can_run(CompiledNodes nodes) {
  return std::any_of(nodes.begin(), nodes.end(), [](const CompiledNode& node) { return node.can_run; });
}

void emit_node(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const RegisterScope scope(out);
  const Override on_error(out.on_error, out.label());
  const Override present(out.node, &node);
  const Outcomes inner = out.traced() ? Outcomes{out.label(), out.label(), out.label()} : to;
  out.probe(ProbeKind::begin_node, &node);
  emit_kind(out, node, inner);
  emit_giving_up(out, node, out.on_error, inner.on_failure);
  if (out.traced()) end_traced(out, node, inner, to);
}

void emit_list(RoutineBuilder& out, CompiledNodes nodes, const Outcomes& to) {
  if (nodes.size() == 1) return emit_node(out, nodes.front(), to);
  const Label label = to.on_failure.label;
  const bool runs = can_run(nodes);
  const bool is_gathered = to.on_failure == label && to.on_success == Target(label, succeeded) &&
                           (!runs || to.on_running == Target(label, is_running));
  const bool is_settled =
      nodes.empty() || ((!runs || to.on_running == to.on_success) &&
                        (to.on_failure == to.on_success || std::any_of(nodes.begin(), nodes.end(), cannot_fail)));
  if (is_settled || is_gathered) {
    emit_members(out, nodes, is_settled ? Outcomes::ignored : Outcomes::gathered);
    return out.jump(is_settled ? to.on_success : label);
  }
  const RegisterScope scope(out);
  const Register saved = out.compute(out.next_free(), {.op = Opcode::begin_list});
  emit_members(out, nodes, Outcomes::gathered);
  end_list(out, saved, to);
}

SUTRA_NOINLINE void emit_then(RoutineBuilder& out, const CompiledNode& owner, CompiledNodes nodes, const Outcomes& to) {
  if (!owner.leads_then) return emit_list(out, nodes, to);
  const Label first = out.label();
  const Label succeeds = out.label();
  const Label then = out.label();
  const bool resumes = owner.then_word != no_word;
  if (resumes) out.test({.op = Opcode::word_is, .a = owner.then_word, .b = 0}, first, then);
  out.bind(first);
  emit_node(out, nodes.front(), {succeeds, to.on_failure, to.on_running});
  out.bind(succeeds);
  if (resumes) out.step({.op = Opcode::set_word, .a = owner.then_word, .b = 1});
  out.bind(then);
  const Outcomes inner = resumes ? endings(out, to) : to;
  emit_list(out, nodes.subspan(1), inner);
  if (!resumes) return;
  for (const Status status : {success, failure}) {
    out.bind(inner.of(status).label);
    out.jump_by({.op = Opcode::set_word, .a = owner.then_word, .b = 0}, to.of(status));
  }
}

Outcomes endings(RoutineBuilder& out, const Outcomes& to) { return {out.label(), out.label(), to.on_running}; }

SUTRA_NOINLINE void emit_ending(RoutineBuilder& out, const CompiledNode& node, Target then) {
  out.jump_by({.op = Opcode::set_word, .a = node.word, .b = 0}, then);
}

SUTRA_NOINLINE void emit_endings(RoutineBuilder& out, const CompiledNode& node, const Outcomes& endings,
                                 const Outcomes& to) {
  for (const Status status : {success, failure}) {
    out.bind(endings.of(status).label);
    emit_end_of_variables(out, node);
    emit_ending(out, node, to.of(status));
  }
}

SUTRA_NOINLINE void emit_halt(RoutineBuilder& out, const CompiledNode& node) {
  if (node.can_run) out.add({.op = Opcode::halt, .k = address_bits(node)});
}

Label if_idle(RoutineBuilder& out, const CompiledNode& node) {
  const Label start = out.label();
  const Label begun = out.label();
  out.test({.op = Opcode::word_is, .a = node.word, .b = 0}, start, begun);
  out.bind(start);
  return begun;
}

void set_running(RoutineBuilder& out, const CompiledNode& node, Label begun) {
  out.jump_by({.op = Opcode::set_word, .a = node.word, .b = 1}, begun);
  out.bind(begun);
}

SUTRA_NOINLINE void Join::gather(std::initializer_list<Status> statuses) {
  const Label here = out_.label();
  for (const Status status : statuses) {
    const RegisterScope scope(out_);
    out_.bind(outcomes.of(status).label);
    out_.move(status_, out_.constant(make_integer(static_cast<std::int64_t>(status))));
    out_.jump(here);
  }
  out_.bind(here);
}

SUTRA_NOINLINE void Join::part(const Outcomes& to) {
  for (const Status status : {success, running}) {
    const Label is = out_.label();
    const Label is_not = out_.label();
    out_.test({.op = Opcode::equal_int_rk, .b = status_, .k = static_cast<std::uint64_t>(status)}, is, is_not);
    out_.bind(is);
    out_.jump(to.of(status));
    out_.bind(is_not);
  }
  out_.jump(to.on_failure);
}

}  // namespace sutra::detail
