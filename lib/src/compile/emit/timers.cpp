// Nodes that count time or rounds. Each computes its amount on entry, and keeps it in the agent.
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

using Holds = StateField::Holds;

Register emit_amount(RoutineBuilder& out, const CompiledNode& node, bool is_count = false) {
  out.begin_values(node.path);
  return node.term != nullptr ? emit_measure(out, *node.term, is_count) : out.constant(make_integer(node.amount));
}

SUTRA_NOINLINE void start_timer(RoutineBuilder& out, const CompiledNode& node) {
  const RegisterScope scope(out);
  const Label begun = if_idle(out, node);
  out.add({.op = Opcode::store_time, .kind = 1, .a = node.word_for(Holds::deadline), .b = emit_amount(out, node)});
  set_running(out, node, begun);
}

SUTRA_NOINLINE void start_rounds(RoutineBuilder& out, const CompiledNode& node, Target if_none) {
  const RegisterScope scope(out);
  const Label begun = if_idle(out, node);
  if (node.term != nullptr) {
    const Register limit = emit_amount(out, node, true);
    const Label none = out.label();
    const Label some = out.label();
    out.add({.op = Opcode::store_word, .a = node.word_for(Holds::limit), .b = limit});
    out.test({.op = Opcode::equal_int_rk, .b = limit, .k = 0}, none, some);
    out.bind(none);
    out.jump(if_none);
    out.bind(some);
  } else if (node.amount == 0) {
    out.jump(if_none);
  }
  out.step({.op = Opcode::set_word, .a = node.word_for(Holds::count), .b = 0});
  set_running(out, node, begun);
}

SUTRA_NOINLINE void count_round(RoutineBuilder& out, const CompiledNode& node, Target on_running, Label last) {
  const Label more = out.label();
  if (node.term != nullptr || node.amount >= 0) {
    const Register count = out.compute(out.next_free(), {.op = Opcode::load_word, .b = node.word_for(Holds::count)});
    out.add({.op = Opcode::add_int_rk, .a = count, .b = count, .k = 1});
    out.add({.op = Opcode::store_word, .a = node.word_for(Holds::count), .b = count});
    const Register limit =
        node.term != nullptr ? out.compute(out.next_free(), {.op = Opcode::load_word, .b = node.word_for(Holds::limit)})
                             : out.constant(make_integer(node.amount));
    out.test({.op = Opcode::less_int, .b = count, .c = limit}, more, last);
  }
  out.bind(more);
  out.jump(on_running);
}

SUTRA_NOINLINE void test_timeout(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Label up = out.label();
  const Label left = out.label();
  out.test({.op = Opcode::elapsed, .a = node.word_for(Holds::deadline)}, up, left);
  out.bind(left);
  out.jump(to.on_running);
  out.bind(up);
  emit_halt(out, node);
  out.jump(to.on_failure);
}

/// Gives the register that holds its time, if that is computed and its child cannot run.
SUTRA_NOINLINE Register start_cooldown(RoutineBuilder& out, const CompiledNode& node, Target if_cooling) {
  const Label begun = node.can_run ? if_idle(out, node) : Label::none;
  const Label ready = out.label();
  const Label cooling = out.label();
  if (node.shared_word != no_word)
    out.test({.op = Opcode::shared_is_up, .a = node.shared_word}, ready, cooling);
  else
    out.test({.op = Opcode::elapsed, .a = node.word_for(Holds::ready)}, ready, cooling);
  out.bind(cooling);
  out.probe(ProbeKind::cooling, &node);
  out.jump(if_cooling);
  out.bind(ready);
  if (!node.can_run) return node.term != nullptr ? emit_amount(out, node) : no_register;
  out.add({.op = Opcode::store_time, .a = node.word_for(Holds::duration), .b = emit_amount(out, node)});
  set_running(out, node, begun);
  return no_register;
}

SUTRA_NOINLINE void begin_cooling(RoutineBuilder& out, const CompiledNode& node, Register duration) {
  if (node.can_run)
    duration = out.compute(out.next_free(), {.op = Opcode::load_time, .b = node.word_for(Holds::duration)});
  if (duration == no_register) duration = emit_amount(out, node);
  if (node.shared_word != no_word)
    out.add({.op = Opcode::store_shared, .a = node.shared_word, .b = duration});
  else
    out.add({.op = Opcode::store_time, .kind = 1, .a = node.word_for(Holds::ready), .b = duration});
}

/// Goes on if the child is to be ticked.
SUTRA_NOINLINE void start_period(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const RegisterScope scope(out);
  const Outcomes between{out.label(), out.label(), Label::none};
  const Label due = out.label();
  const Label begun = out.label();
  out.table({.op = Opcode::every, .a = node.word, .b = node.word_for(Holds::due), .c = node.word_for(Holds::result)});
  for (const Target entry : {between.on_failure, between.on_success, Target(due), Target(begun)})
    out.assembler.entry(entry);
  for (const Status last : {failure, success}) {
    out.bind(between.of(last).label);
    out.probe(ProbeKind::cooling, &node);
    out.jump(to.of(last));
  }
  out.bind(due);
  out.add({.op = Opcode::next_period,
           .kind = as_kind(node.written->flag(Key::stagger)),
           .a = node.word_for(Holds::due),
           .b = emit_amount(out, node)});
  set_running(out, node, begun);
}

SUTRA_NOINLINE void start_limit(RoutineBuilder& out, const CompiledNode& node, Target if_used_up) {
  const RegisterScope scope(out);
  const Label begun = if_idle(out, node);
  const Label left = out.label();
  const Label none = out.label();
  const Register times = emit_amount(out, node, true);
  const Register so_far = out.compute(out.next_free(), {.op = Opcode::load_word, .b = node.word_for(Holds::tally)});
  out.test({.op = Opcode::less_int, .b = so_far, .c = times}, left, none);
  out.bind(none);
  out.jump(if_used_up);
  out.bind(left);
  set_running(out, node, begun);
}

SUTRA_NOINLINE void count_success(RoutineBuilder& out, const CompiledNode& node) {
  const Register tally = out.compute(out.next_free(), {.op = Opcode::load_word, .b = node.word_for(Holds::tally)});
  out.add({.op = Opcode::add_int_rk, .a = tally, .b = tally, .k = 1});
  out.add({.op = Opcode::store_word, .a = node.word_for(Holds::tally), .b = tally});
}

}  // namespace

void emit_rounds(RoutineBuilder& out, const CompiledNode& node, Status again, const Outcomes& to) {
  start_rounds(out, node, to.of(again));
  const Outcomes inner = endings(out, to);
  const Label round = out.label();
  emit_list(out, node.children,
            again == success ? Outcomes{round, inner.on_failure, to.on_running}
                             : Outcomes{inner.on_success, round, to.on_running});
  out.bind(round);
  count_round(out, node, to.on_running, inner.of(again).label);
  emit_endings(out, node, inner, to);
}

void emit_wait(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  if (node.term != nullptr) start_timer(out, node);
  out.jump_by({.op = Opcode::wait,
               .a = node.word,
               .b = node.word_for(Holds::deadline),
               .k = static_cast<std::uint64_t>(node.amount)},
              to.on_running);
  out.assembler.entry(to.on_success);
  // A computed wait has its mark set before the instruction, which so cannot tell its first tick.
  node.term != nullptr ? out.assembler.entry(to.on_running) : out.assembler.entry_for_running_on(to.on_running);
}

void emit_timeout(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  start_timer(out, node);
  const Outcomes inner{out.label(), out.label(), out.label()};
  emit_list(out, node.children, inner);
  out.bind(inner.on_running.label);
  test_timeout(out, node, to);
  emit_endings(out, node, inner, to);
}

void emit_cooldown(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Register duration = start_cooldown(out, node, to.on_failure);
  const Outcomes inner = node.can_run ? endings(out, to) : to;
  Outcomes ended = inner;
  if ((node.cooled_by & bit_of(success)) != 0) ended.on_success = out.label();
  if ((node.cooled_by & bit_of(failure)) != 0) ended.on_failure = out.label();
  emit_list(out, node.children, ended);
  for (const Status status : {success, failure}) {
    if ((node.cooled_by & bit_of(status)) == 0) continue;
    out.bind(ended.of(status).label);
    begin_cooling(out, node, duration);
    out.jump(inner.of(status));
  }
  if (node.can_run) emit_endings(out, node, inner, to);
}

void emit_every(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  start_period(out, node, to);
  const Outcomes inner = endings(out, to);
  emit_list(out, node.children, inner);
  for (const Status status : {success, failure}) {
    out.bind(inner.of(status).label);
    out.step({.op = Opcode::set_word, .a = node.word_for(Holds::result), .b = status == success ? 1U : 0U});
    emit_ending(out, node, to.of(status));
  }
}

void emit_limit(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  start_limit(out, node, to.on_failure);
  const Outcomes inner = endings(out, to);
  const Label succeeds = out.label();
  emit_list(out, node.children, {succeeds, inner.on_failure, to.on_running});
  out.bind(succeeds);
  count_success(out, node);
  out.jump(inner.on_success);
  emit_endings(out, node, inner, to);
}

void emit_await(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Label begun = if_idle(out, node);
  const Label heard = out.label();
  const Label not_yet = out.label();
  out.step({.op = Opcode::set_word, .a = node.word_for(Holds::heard), .b = 0});
  set_running(out, node, begun);
  out.test({.op = Opcode::word_is, .a = node.word_for(Holds::heard), .b = 0}, not_yet, heard);
  out.bind(not_yet);
  out.jump(to.on_running);
  out.bind(heard);
  emit_ending(out, node, to.on_success);
}

}  // namespace sutra::detail
