// Nodes that do something to the world: events, tasks and requests.
#include "base/inside.hpp"
#include "base/scope.hpp"
#include "compile/emit/event_data.hpp"
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

/// Not null if the data can be too large, or have no answer.
const Term* risk_in(const EventPlan& plan) { return plan.needs_copy ? plan.site->computed : nullptr; }

}  // namespace

void emit_action(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const EventSite& site = *node.site;
  Instruction fire{.op = Opcode::fire, .a = site.channel, .k = address_bits(site)};
  const Term* risk = nullptr;
  if (site.computed != nullptr || out.traced()) {
    const EventPlan& plan = emit_data(out, node);
    fire.op = plan.needs_copy || out.traced() ? Opcode::fire_any : Opcode::fire_computed;
    fire.k = address_bits(plan);
    risk = risk_in(plan);
  }
  out.forget_distances();
  out.jump_by(fire, to.on_success, risk);
}

namespace {

/// A task with no guard is tried on every tick, so it is no news that it starts. It halts nothing until it has run.
const ReactiveAncestor* interrupted_by_task(RoutineBuilder& out, const OpenChild* child) {
  if (child == nullptr) return nullptr;
  const ReactiveAncestor* outer = interrupted_by_task(out, child->outer);
  return out.guards > child->guards_before ? out.arena().make(ReactiveAncestor{outer, child->composite, child->index})
                                           : outer;
}

void emit_step(RoutineBuilder& out, const CompiledNode& node, Register outputs, const Outcomes& to) {
  const RegisterScope scope(out);
  EventPlan& plan = emit_task_data(out, node);
  plan.outputs = outputs;
  const TaskFunction& update = node.task->update;
  plan.update = update ? Inside::pointer(update) : [](void*, void*, void*, const Task&, void*) { return running; };
  plan.update_target = Inside::target(update);
  plan.state_word = node.task_state_word();
  plan.reactive = interrupted_by_task(out, out.reactive);
  plan.keeps_data = node.kept() != nullptr && node.task->halt;
  out.forget_distances();
  const TaskData computed = plan.is_direct ? TaskData::direct : (plan.needs_copy ? TaskData::any : TaskData::computed);
  out.jump_by(
      {.op = Opcode::task,
       .kind = as_kind(outputs != no_register ? TaskData::any : (plan.items.empty() ? TaskData::fixed : computed)),
       .a = node.word,
       .k = address_bits(plan)},
      to.on_running, risk_in(plan));
  out.assembler.entry(to.on_failure);
  out.assembler.entry(to.on_success);
  out.assembler.entry_for_running_on(to.on_running);
}

SUTRA_NOINLINE void emit_with_outputs(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  Join join(out);
  const Register first = out.next_free();
  std::forward_list<Local> outputs;
  for (const PropertyWrite& write : node.writes)
    outputs.push_front({outputs.empty() ? out.locals : &outputs.front(),
                        write.output->detail,
                        out.constant({}),
                        {.tags = ValueType::any & ~unsigned{ValueType::missing}, .lasting = true}});
  emit_step(out, node, first, join.outcomes);
  join.gather({success, failure, running});
  const Override locals(out.locals, &outputs.front());
  const Label written = out.label();
  out.begin_values(node.path);
  emit_writes(out, node.writes, written);
  out.bind(written);
  join.part(to);
}

}  // namespace

void emit_task(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  node.writes.empty() ? emit_step(out, node, no_register, to) : emit_with_outputs(out, node, to);
}

void emit_request(RoutineBuilder& out, const CompiledNode& node, RequestKind kind, const Outcomes& to) {
  EventPlan& plan = emit_data(out, node);
  plan.asks = kind;
  plan.asker = out.inside;
  out.allocate(plan.items.size() * registers_a_member);
  const Register duration = node.term != nullptr ? emit_measure(out, *node.term, false) : no_register;
  const Term* risk = risk_in(plan);
  for (std::size_t i = 0; i < node.terms.size(); ++i) {
    if (node.terms[i] != nullptr) plan.names[i] = emit_answer(out, *(risk = node.terms[i]));
  }
  // A queue that is too full tells the error handler.
  out.forget_distances();
  out.jump_by({.op = Opcode::request, .a = duration, .k = address_bits(plan)}, to.on_success, risk);
}

}  // namespace sutra::detail
