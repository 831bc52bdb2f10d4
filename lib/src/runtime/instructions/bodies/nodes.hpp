// The marks, orders and timers of running nodes.
#pragma once

#include "runtime/agent/nodes.hpp"
#include "runtime/instructions/body.hpp"
#include "runtime/instructions/interpreter.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

SUTRA_BODY(resume) { return Exit::by_entry(f.words[i.a]); }

SUTRA_BODY(resume_early) {
  const std::uint32_t mark = f.words[i.a];
  if ((mark & 1U) != 0) SUTRA_KEEP_BRANCH;
  if ((mark & 2U) != 0) SUTRA_KEEP_BRANCH;
  if ((mark & 4U) != 0) SUTRA_KEEP_BRANCH;
  return Exit::by_entry(mark);
}

SUTRA_BODY(word_is) { return Exit::by_test(f.words[i.a] == i.b); }

SUTRA_BODY(set_word) {
  f.words[i.a] = i.b;
  return Exit::next;
}

SUTRA_BODY(halt) {
  halt(f.run, subject<CompiledNode>(f, i));
  f.find_distances_again();
  return Exit::straight;
}

SUTRA_INLINE void take_side(auto& f, const Instruction& i, std::uint32_t word, std::uint32_t mark) {
  if (SUTRA_USUALLY(f.words[word] == mark)) return;
  if (f.words[word] != 0) body(Doing<Opcode::halt>(), f, i);
  f.words[word] = mark;
}

SUTRA_BODY(take_side) {
  take_side(f, i, i.a, i.b);
  return Exit::next;
}

SUTRA_BODY(range_and_side) {
  if (range_in(i, 0).margin(f.entity + i.a) >= 0) {
    take_side(f, i, i.c, i.kind);
    return Exit::next;
  }
  take_side(f, i, i.c, i.status);
  return Exit::other;
}

SUTRA_BODY(settle) {
  if (f.words[i.a] > i.c) {
    halt_running_child(f.run, subject<CompiledNode>(f, i));
    f.find_distances_again();
  }
  return body(Doing<Opcode::set_word>(), f, i);
}

SUTRA_BODY(draw_order) {
  f.locate();
  draw_order(f.run, subject<CompiledNode>(f, i), i.a != no_register ? f.r.cell(i.a) : Cell());
  return f.unless_failed(Exit::straight);
}

SUTRA_BODY(rank_children) {
  if (SUTRA_USUALLY(f.run.observer == nullptr && ranking_stands(f.words + i.b, i.c, f.memory.at(i.a))))
    return Exit::straight;
  f.locate();
  rank_children(f.run, subject<CompiledNode>(f, i), f.memory.at(i.a));
  return f.unless_failed(Exit::straight);
}

SUTRA_BODY(pick_child) {
  const auto turn = static_cast<std::uint32_t>(f.r.integer(i.a));
  return Exit::by_entry(turn < i.c ? f.words[i.b + turn] : turn);
}

SUTRA_BODY(settle_turn) {
  const auto mark = static_cast<std::uint32_t>(f.r.integer(i.a)) + 1;
  if (f.words[i.b] > mark) halt_running_child(f.run, subject<CompiledNode>(f, i));
  f.words[i.b] = i.kind != 0 ? mark : 0;
  return Exit::next;
}

SUTRA_BODY(count_children) {
  const auto ended = count_children(f.run, subject<CompiledNode>(f, i));
  f.r.set_integer(i.b, ended[1]);
  return f.give(i, make_integer(ended[0]));
}

SUTRA_BODY(take_items) {
  f.locate();
  return f.give_unless_failed(i, take_items(f.run, subject<CompiledNode>(f, i), f.r.cell(i.b), i.kind != 0));
}

SUTRA_BODY(next_round) {
  const auto& each = subject<CompiledNode>(f, i);
  f.locate();
  return f.test_unless_failed(i.a != no_register ? next_round(f.run, each, f.r.cell(i.a)) : next_round(f.run, each));
}

SUTRA_BODY(every) {
  if (f.words[i.a] != 0) return Exit::by_entry(3);
  if (f.run.now() + 1 >= load_time(f.words + i.b)) return Exit::by_entry(2);
  return Exit::by_entry(f.words[i.c] == 1 ? 1 : 0);
}

SUTRA_BODY(next_period) {
  next_period(f.run, f.words + i.a, f.r.integer(i.b), i.kind != 0);
  return Exit::straight;
}

SUTRA_BODY(measure) {
  return f.give_unless_failed(i, make_integer(measure(f.run, *f.locate(), f.r.cell(i.b), i.kind != 0)));
}
SUTRA_BODY(load_word) { return f.give(i, make_integer(f.words[i.b])); }

SUTRA_BODY(store_word) {
  f.words[i.a] = static_cast<std::uint32_t>(f.r.integer(i.b));
  return Exit::straight;
}

SUTRA_BODY(load_time) { return f.give(i, make_integer(load_time(f.words + i.b))); }

SUTRA_BODY(store_time) {
  store_time(f.words + i.a, f.r.integer(i.b) + (i.kind != 0 ? f.run.now() : 0));
  return Exit::straight;
}

SUTRA_BODY(elapsed) { return Exit::by_test(f.run.now() - load_time(f.words + i.a) >= i.integer()); }
SUTRA_BODY(shared_is_up) { return Exit::by_test(f.run.now() >= load_time(root_words(*f.run.agent) + i.a)); }

SUTRA_BODY(store_shared) {
  store_time(root_words(*f.run.agent) + i.a, f.run.now() + f.r.integer(i.b));
  return Exit::straight;
}

SUTRA_BODY(wait) {
  if (f.words[i.a] == 0) {
    f.words[i.a] = 1;
    store_time(f.words + i.b, f.run.now() + i.integer());
    if (i.integer() > 0) return Exit::next;
  }
  if (f.run.now() < load_time(f.words + i.b)) return Exit::by_entry(1);
  f.words[i.a] = 0;
  return Exit::by_entry(0);
}

SUTRA_BODY(call_map) {
  f.r.set_address(i.a, f.run.entity);
  f.set_entity(f.run.entity = call_map(f.run, subject<Callback>(f, i)));
  return Exit::straight;
}

SUTRA_BODY(restore_entity) {
  f.set_entity(f.run.entity = f.r.field(i.a, 0));
  f.run.json.forget();
  return Exit::straight;
}

}  // namespace sutra::detail
