// Nodes that do something to the world: events, tasks, requests and writes.
#include "base/inside.hpp"
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

/// Computes the node's data. Its values stay in registers, and become an object only in the instruction that uses them.
EventPlan& emit_data(RoutineBuilder& out, const CompiledNode& node) {
  EventPlan& plan = *out.arena().make(EventPlan{.site = node.site, .node = &node, .only_numbers = true});
  const Term* data = node.site->computed;
  out.begin_values(node.path);
  if (data == nullptr) return plan;
  const auto items = out.arena().make_array<EventPlan::Item>(data->parts.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Term& value = (*data)[i];
    items[i] = {{members_of(data->value)[i].key, value.value},
                value.is_constant() ? no_register : emit_value(out, value)};
    plan.only_numbers = plan.only_numbers &&
                        (value.is_constant() || !type_of(out, value).can_be(ValueType::missing | ValueType::larger));
  }
  plan.items = items;
  const RegisterScope scope(out);
  plan.space = out.allocate((items.size() * sizeof(Member) + register_size - 1) / register_size);
  return plan;
}

/// Not null if the data can be too large.
const Term* risk_in(const EventPlan& plan) { return plan.only_numbers ? nullptr : plan.site->computed; }

/// Whether no value of the type can be refused by the field.
bool always_fits(const PropertyWrite& write, const ValueType& type) {
  if (!write.direct) return write.root == Root::event;
  if (write.kind == TypeKind::boolean) return type.is(ValueType::boolean);
  if (write.kind == TypeKind::f64) return type.is(ValueType::number);
  if (write.kind == TypeKind::f32) return type.is(ValueType::whole) || (type.is(ValueType::real) && !type.not_single);
  return type.is(ValueType::integer) && type.fits_double() && store_number(write.kind, nullptr, make_real(type.low)) &&
         store_number(write.kind, nullptr, make_real(type.high));
}

Opcode store_for(RoutineBuilder& out, const PropertyWrite& write) {
  if (write.root == Root::event && write.steps.size() == 1 && !out.traced()) return Opcode::store_event;
  if (!write.direct || out.traced()) return Opcode::write;
  if (write.kind == TypeKind::f32 && type_of(out, *write.value).is(ValueType::number)) return Opcode::store_f32;
  const bool is_i32 = write.kind == TypeKind::i32 && type_of(out, *write.value).is(ValueType::integer);
  return is_i32 ? Opcode::store_i32 : Opcode::store_number;
}

}  // namespace

void emit_action(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const EventSite& site = *node.site;
  Instruction fire{.op = Opcode::fire, .a = site.channel, .k = address_bits(site)};
  const Term* risk = nullptr;
  if (site.computed != nullptr || out.traced()) {
    const EventPlan& plan = emit_data(out, node);
    fire.op = plan.only_numbers && !out.traced() ? Opcode::fire_computed : Opcode::fire_any;
    fire.k = address_bits(plan);
    risk = risk_in(plan);
  }
  out.forget_distances();
  out.leap(fire, to.on_success, risk);
}

void emit_task(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  EventPlan& plan = emit_data(out, node);
  const TaskFunction& update = node.task->update;
  plan.update = update ? Inside::pointer(update) : [](void*, void*, void*, const Task&, void*) { return running; };
  plan.update_target = Inside::target(update);
  plan.state_word = node.task_state_word();
  plan.reactive = out.reactive;
  out.forget_distances();
  const TaskData computed = plan.only_numbers ? TaskData::numbers : TaskData::any;
  out.leap({.op = Opcode::task,
            .kind = as_kind(plan.items.empty() ? TaskData::fixed : computed),
            .a = node.word,
            .k = address_bits(plan)},
           to.on_running, risk_in(plan));
  out.assembler.entry(to.on_failure);
  out.assembler.entry(to.on_success);
  out.assembler.entry_for_running_on(to.on_running);
}

void emit_request(RoutineBuilder& out, const CompiledNode& node, RequestKind kind, const Outcomes& to) {
  EventPlan& plan = emit_data(out, node);
  plan.asks = kind;
  plan.asker = out.inside;
  out.allocate((plan.items.size() * sizeof(Member) + register_size - 1) / register_size);
  const Register duration = node.term != nullptr ? emit_measure(out, *node.term, false) : no_register;
  // A queue that is too full tells the error handler.
  out.forget_distances();
  out.leap({.op = Opcode::request, .a = duration, .k = address_bits(plan)}, to.on_success, risk_in(plan));
}

void emit_writes(RoutineBuilder& out, std::span<const PropertyWrite> writes, Target then) {
  const RegisterScope scope(out);
  std::vector<Instruction> stores;
  stores.reserve(writes.size());
  for (const PropertyWrite& write : writes) {
    const Opcode op = store_for(out, write);
    stores.push_back({.op = op,
                      .kind = as_kind(write.direct ? write.kind : TypeKind::value),
                      .a = op == Opcode::store_f32 ? emit_real(out, *write.value) : emit_frozen(out, *write.value),
                      .b = register_of(write.root),
                      .c = write.offset,
                      .k = address_bits(write)});
  }
  // A lone write checks itself.
  for (std::size_t i = 0; i < writes.size() && writes.size() > 1; ++i) {
    if (always_fits(writes[i], type_of(out, *writes[i].value))) continue;
    Instruction check = stores[i];
    check.op = check.op == Opcode::store_i32 ? Opcode::check_i32 : Opcode::check_write;
    out.add(check, writes[i].value);
  }
  for (std::size_t i = 0; i < writes.size(); ++i) {
    out.forget_distances(writes[i]);
    out.step(stores[i], writes[i].value);
    out.probe(ProbeKind::wrote, &writes[i], stores[i].a);
  }
  out.jump(then);
}

}  // namespace sutra::detail
