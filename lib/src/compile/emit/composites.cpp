// Nodes that choose among their children.
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

Status opposite(Status status) { return status == success ? failure : success; }

Outcomes child_outcomes(Status goes_on, Target next, Target stops, Target runs) {
  return goes_on == success ? Outcomes{next, stops, runs} : Outcomes{stops, next, runs};
}

SUTRA_NOINLINE void mark(RoutineBuilder& out, Opcode op, const CompiledNode& node, std::uint32_t value) {
  out.step({.op = op, .a = node.word, .b = value, .k = address_bits(node)});
}

SUTRA_NOINLINE void emit_side(RoutineBuilder& out, const CompiledNode& node, std::uint32_t side, const Outcomes& to) {
  const CompiledNodes nodes = side == 1 ? node.then_side() : node.else_side();
  const bool runs = can_run(nodes);
  if (node.can_run) mark(out, Opcode::take_side, node, runs ? side : 0);
  if (side == 2 && !node.has_else) return out.jump(to.on_failure);
  const Outcomes inner = runs ? endings(out, to) : to;
  side == 1 ? emit_then(out, node, nodes, inner) : emit_list(out, nodes, inner);
  if (runs) emit_endings(out, node, inner, to);
}

SUTRA_NOINLINE void emit_instant(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to) {
  for (const CompiledNode& child : node.children) {
    const Label next = out.label();
    emit_node(out, child, child_outcomes(goes_on, next, to.of(opposite(goes_on)), to.on_running));
    out.bind(next);
  }
  out.jump(to.of(goes_on));
}

/// Makes a label for each entry, and gives the first. They are numbered in a row.
SUTRA_NOINLINE Label add_entries(RoutineBuilder& out, std::size_t count) {
  const Label first = out.label();
  out.assembler.entry(first);
  for (std::size_t i = 1; i < count; ++i) out.assembler.entry(out.label());
  return first;
}

Label nth(Label first, std::size_t index) { return static_cast<Label>(static_cast<std::size_t>(first) + index); }

/// Goes on only if the node was halted and has kept its place. The label is where all other ticks go.
Label if_halted(RoutineBuilder& out, const CompiledNode& node) {
  const Label usual = out.label();
  const Label halted = out.label();
  out.test({.op = Opcode::word_is, .a = node.place_word, .b = 0}, usual, halted);
  out.bind(halted);
  return usual;
}

/// With its mark back, a sequence is running at a child that is not, and so starts that child.
SUTRA_NOINLINE void take_place_again(RoutineBuilder& out, const CompiledNode& node) {
  const RegisterScope scope(out);
  const Label usual = if_halted(out, node);
  const Register place = out.compute(out.next_free(), {.op = Opcode::load_word, .b = node.place_word});
  out.add({.op = Opcode::store_word, .a = node.word, .b = place});
  out.jump_by({.op = Opcode::set_word, .a = node.place_word, .b = 0}, usual);
  out.bind(usual);
}

/// An `each` counts an item as it takes it, so it goes back by one.
SUTRA_NOINLINE void take_item_again(RoutineBuilder& out, const CompiledNode& node, Label fetch) {
  const RegisterScope scope(out);
  const Label usual = if_halted(out, node);
  const std::uint32_t word = node.word_for(StateField::Holds::count);
  const Register count = out.compute(out.next_free(), {.op = Opcode::load_word, .b = word});
  out.add({.op = Opcode::add_int_rk, .a = count, .b = count, .k = UINT64_MAX});
  out.add({.op = Opcode::store_word, .a = word, .b = count});
  out.jump_by({.op = Opcode::set_word, .a = node.place_word, .b = 0}, fetch);
  out.bind(usual);
}

SUTRA_NOINLINE void emit_turns(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to) {
  const Outcomes inner = endings(out, to);
  out.table({.op = Opcode::resume, .a = node.word});
  const Label entries = add_entries(out, node.children.size() + 1);
  out.bind(entries);
  for (std::uint32_t turn = 0; turn < node.children.size(); ++turn) {
    const Label next = out.label();
    if (node.children[turn].can_run) mark(out, Opcode::set_word, node, turn + 1);
    out.bind(nth(entries, turn + 1));
    emit_node(out, node.children[turn], child_outcomes(goes_on, next, inner.of(opposite(goes_on)), to.on_running));
    out.bind(next);
  }
  out.jump(inner.of(goes_on));
  emit_endings(out, node, inner, to);
}

/// Emits a child of a reactive composite, so that a task which starts in it knows what to halt first.
void emit_child(RoutineBuilder& out, const CompiledNode& node, std::uint32_t index, const Outcomes& to) {
  const bool interrupts = node.reactive && node.children[index].can_run && !node.written->halts_after();
  const OpenChild child{out.reactive, &node, index, out.guards};
  const Override reactive(out.reactive, interrupts ? &child : out.reactive);
  if (node.scored) ++out.guards;
  emit_node(out, node.children[index], to);
}

SUTRA_NOINLINE void settle(RoutineBuilder& out, const CompiledNode& node, Label from, std::uint32_t turn, bool runs,
                           Target then) {
  if (!out.assembler.is_used(from)) return;
  out.bind(from);
  out.jump_by({.op = Opcode::settle, .a = node.word, .b = runs ? turn + 1 : 0, .c = turn + 1, .k = address_bits(node)},
              then);
}

/// Its mark stays that of the last tick until it is known which child this tick ends at.
SUTRA_NOINLINE void emit_reactive(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to) {
  for (std::uint32_t turn = 0; turn < node.children.size(); ++turn) {
    const Label next = out.label();
    const Label stops = out.label();
    const Label runs = out.label();
    emit_child(out, node, turn, child_outcomes(goes_on, next, stops, runs));
    settle(out, node, runs, turn, true, to.on_running);
    settle(out, node, stops, turn, false, to.of(opposite(goes_on)));
    out.bind(next);
  }
  emit_ending(out, node, to.of(goes_on));
}

/// As a real, into the next free register. A score with no answer is 0, which leaves its child out. A bias needs one.
SUTRA_NOINLINE void emit_score(RoutineBuilder& out, const Term& term, bool is_bias) {
  static constexpr std::string_view needed_by = "a score";
  const Register own = out.next_free();
  const Label no_answer = out.label();
  const Override on_null(out.on_null, is_bias ? NullExit() : NullExit{no_answer});
  if (!type_of(out, term).is(ValueType::number))
    out.compute(own, {.op = Opcode::to_real, .b = emit_number(out, term, needed_by)});
  else if (const Register score = emit_real(out, term); score != own)
    out.compute(own, {.op = Opcode::move, .b = score});
  if (!out.assembler.is_used(no_answer)) return;
  const Label done = out.label();
  out.jump(done);
  out.bind(no_answer);
  out.free_from(own);
  out.constant(make_real(0));
  out.bind(done);
}

/// Draws or ranks the order unless that stands, and leaves the turn to go on from in the register.
SUTRA_NOINLINE void begin_ordered(RoutineBuilder& out, const CompiledNode& node, Register turn, Label pick) {
  const RegisterScope scope(out);
  const Label draw = out.label();
  const Label resume = out.label();

  if (node.scored && node.reactive)
    out.jump(draw);
  else
    out.test({.op = Opcode::word_is, .a = node.word, .b = 0}, draw, node.reactive ? pick : resume);
  out.bind(resume);
  out.add({.op = Opcode::load_word, .a = turn, .b = node.word});
  out.add({.op = Opcode::add_int_rk, .a = turn, .b = turn, .k = UINT64_MAX});
  out.jump(pick);
  out.bind(draw);
  out.begin_values(node.path);
  if (node.scored) {
    const Register scores = out.next_free();
    for (const Term* const& term : node.terms) emit_score(out, *term, &term == &node.terms.back());
    const auto children = static_cast<std::uint32_t>(node.children.size());
    out.add({.op = Opcode::rank_children, .a = scores, .b = node.word, .c = children, .k = address_bits(node)},
            node.terms.front());
  } else {
    const Register weights = node.term != nullptr ? emit_frozen(out, *node.term) : no_register;
    out.add({.op = Opcode::draw_order, .a = weights, .k = address_bits(node)}, node.term);
  }
  out.bind(pick);
  out.forget_distances();
  out.table({.op = Opcode::pick_child,
             .a = turn,
             .b = node.word + words::children,
             .c = static_cast<std::uint32_t>(node.children.size())});
}

SUTRA_NOINLINE void end_ordered(RoutineBuilder& out, const CompiledNode& node, Register turn, Label pick,
                                Status goes_on, const Outcomes& inner, const Outcomes& to) {
  out.bind(inner.of(goes_on).label);
  out.add({.op = Opcode::add_int_rk, .a = turn, .b = turn, .k = 1});
  out.jump(pick);
  for (const Status status : {opposite(goes_on), running}) {
    out.bind(inner.of(status).label);
    out.forget_distances();
    out.jump_by({.op = Opcode::settle_turn,
                 .kind = as_kind(status == running),
                 .a = turn,
                 .b = node.word,
                 .k = address_bits(node)},
                to.of(status));
  }
}

SUTRA_NOINLINE void emit_ordered(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to) {
  const Register turn = out.constant(make_integer(0));
  const Label pick = out.label();
  const Outcomes inner{out.label(), out.label(), out.label()};
  begin_ordered(out, node, turn, pick);
  const Label entries = add_entries(out, node.children.size() + 1);
  for (std::uint32_t index = 0; index < node.children.size(); ++index) {
    out.bind(nth(entries, index));
    emit_child(out, node, index, inner);
  }
  out.bind(nth(entries, node.children.size()));
  emit_ending(out, node, to.of(goes_on));
  end_ordered(out, node, turn, pick, goes_on, inner, to);
}

/// How many children of a parallel have failed, and after it how many have succeeded.
Register count_of(Register counts, Status status) { return status == failure ? counts : counts + register_size; }

/// Goes to `settled` if there are enough of that status for the parallel to end with it.
SUTRA_NOINLINE void test_count(RoutineBuilder& out, const CompiledNode& node, Register counts, Status status,
                               Label open, Label settled) {
  const std::uint64_t enough = status == success ? node.quorum : node.children.size() - node.quorum + 1;
  out.test({.op = Opcode::less_int_rk, .b = count_of(counts, status), .k = enough}, open, settled);
}

SUTRA_NOINLINE Register begin_parallel(RoutineBuilder& out, const CompiledNode& node, const Outcomes& settled) {
  const Register counts = out.constant(make_integer(0));
  out.constant(make_integer(0));
  if (node.can_run)
    out.add({.op = Opcode::count_children, .a = counts, .b = count_of(counts, success), .k = address_bits(node)});
  for (const Status status : {success, failure}) {
    const Label open = out.label();
    test_count(out, node, counts, status, open, settled.of(status).label);
    out.bind(open);
  }
  return counts;
}

SUTRA_NOINLINE void skip_if_ended(RoutineBuilder& out, std::uint32_t word, Label next) {
  const Label unfinished = out.label();
  out.test({.op = Opcode::word_is, .a = word, .b = 0}, unfinished, next);
  out.bind(unfinished);
}

SUTRA_NOINLINE void count_child(RoutineBuilder& out, const CompiledNode& node, std::uint32_t word, Register counts,
                                const Outcomes& ended, const Outcomes& settled) {
  for (const Status status : {success, failure}) {
    const RegisterScope scope(out);
    out.bind(ended.of(status).label);
    const Register count = count_of(counts, status);
    out.move(count, out.compute(out.next_free(), {.op = Opcode::add_int_rk, .b = count, .k = 1}));
    if (node.can_run) out.step({.op = Opcode::set_word, .a = word, .b = static_cast<std::uint32_t>(status) + 1});
    test_count(out, node, counts, status, ended.on_running.label, settled.of(status).label);
  }
}

/// Goes on if the parallel is still running.
void emit_counted_children(RoutineBuilder& out, const CompiledNode& node, const Outcomes& settled) {
  const Register counts = begin_parallel(out, node, settled);
  for (std::uint32_t index = 0; index < node.children.size(); ++index) {
    const std::uint32_t word = node.word + words::children + index;
    const Outcomes ended{out.label(), out.label(), out.label()};
    if (node.can_run) skip_if_ended(out, word, ended.on_running.label);
    emit_node(out, node.children[index], ended);
    count_child(out, node, word, counts, ended, settled);
    out.bind(ended.on_running.label);
  }
}

/// The same for one with a main child. It notes no other child's end, so that child starts again.
void emit_main_and_others(RoutineBuilder& out, const CompiledNode& node, const Outcomes& settled) {
  if (node.can_run) mark(out, Opcode::set_word, node, 1);
  for (const CompiledNode& child : node.children) {
    const Label next = out.label();
    emit_node(out, child,
              &child == node.main ? Outcomes{settled.on_success, settled.on_failure, next} : Outcomes::ignored(next));
    out.bind(next);
  }
}

SUTRA_NOINLINE void resume_side(RoutineBuilder& out, const CompiledNode& node, Label yes, Label no) {
  const Label test = out.label();
  out.table({.op = Opcode::resume, .a = node.word});
  for (const Label entry : {test, yes, no}) out.assembler.entry(entry);
  out.bind(test);
}

/// Whether a round could change the list, which must then be copied first.
bool may_change_list(const CompiledNode& each) {
  bool may = false;
  auto visit = [&may](const CompiledNode& node) {
    may = may || !node.writes.empty() || node.map != nullptr || node.kind == NodeKind::action ||
          node.kind == NodeKind::task;
  };
  each_compiled_node(each.children, visit);
  return may;
}

SUTRA_NOINLINE Register take_items(RoutineBuilder& out, const CompiledNode& each, bool copies) {
  out.begin_values(each.path);
  const Register list = out.next_free();
  const Register items = emit_value(out, *each.term);
  if (copies) out.need_scratch();
  return out.compute(list, {.op = Opcode::take_items, .kind = as_kind(copies), .b = items, .k = address_bits(each)},
                     each.term);
}

/// The list of an `each` that does not hold it in a register from round to round. `no_register` stands for a variable.
SUTRA_NOINLINE Register items_for_round(RoutineBuilder& out, const CompiledNode& each) {
  const CompiledVariable* kept = each.kept();
  out.path = each.path;
  if (kept == nullptr) return each.term->is_constant() ? take_items(out, each, false) : no_register;
  // It is not there in the first round, nor after a restore from rules that kept none.
  const Label is_kept = out.label();
  const Label is_not = out.label();
  out.test({.op = Opcode::word_is, .a = kept->word, .b = 0}, is_not, is_kept);
  out.bind(is_not);
  out.free_from(take_items(out, each, true));
  out.bind(is_kept);
  out.path = each.path;
  return no_register;
}

/// Goes on with the item of a round that is running or has just begun. Gives the label that begins another.
SUTRA_NOINLINE Label begin_round(RoutineBuilder& out, const CompiledNode& node, Register list, Label finished) {
  const RegisterScope scope(out);
  const Label fetch = out.label();
  const Label body = if_idle(out, node);
  if (node.place_word != no_word) take_item_again(out, node, fetch);
  out.step({.op = Opcode::set_word, .a = node.word_for(StateField::Holds::count), .b = 0});
  if (node.kept() != nullptr) emit_end_of_variables(out, node);
  out.bind(fetch);
  out.forget_distances();
  if (list == no_register) list = items_for_round(out, node);
  const Label fetched = out.label();
  out.test({.op = Opcode::next_round, .a = list, .k = address_bits(node)}, fetched, finished, node.term);
  out.bind(fetched);
  out.probe(ProbeKind::took_item, &node);
  set_running(out, node, body);
  return fetch;
}

}  // namespace

void emit_branch(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Label yes = out.label();
  const Label no = out.label();
  if (!node.reactive && node.can_run) resume_side(out, node, yes, no);
  ++out.guards;
  out.begin_values(node.path);
  emit_condition(out, *node.term, yes, no);
  out.bind(yes);
  emit_side(out, node, 1, to);
  out.bind(no);
  emit_side(out, node, 2, to);
}

void emit_in_turn(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to) {
  if (node.place_word != no_word) take_place_again(out, node);
  if (node.has_order()) return emit_ordered(out, node, goes_on, to);
  if (!node.can_run) return emit_instant(out, node, goes_on, to);
  node.reactive ? emit_reactive(out, node, goes_on, to) : emit_turns(out, node, goes_on, to);
}

void emit_parallel(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const Outcomes settled = endings(out, to);
  node.main != nullptr ? emit_main_and_others(out, node, settled) : emit_counted_children(out, node, settled);
  out.jump(to.on_running);
  for (const Status status : {success, failure}) {
    out.bind(settled.of(status).label);
    emit_halt(out, node);
    out.jump(to.of(status));
  }
}

void emit_each(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to) {
  const std::size_t uses = out.scratch_uses();
  const bool in_register = !node.list_stays && node.kept() == nullptr;
  const Register list = in_register ? take_items(out, node, may_change_list(node)) : no_register;
  const Override temporaries(out.temporary_floor, out.temporaries_in_use());
  const Override floor(out.scratch_floor, out.scratch_uses() != uses ? out.mark_scratch() : out.scratch_floor);
  const Outcomes inner = endings(out, to);
  const Label fetch = begin_round(out, node, list, inner.on_success.label);
  emit_list(out, node.children, {fetch, inner.on_failure, to.on_running});
  emit_endings(out, node, inner, to);
}

}  // namespace sutra::detail
