// A branch that is guessed wrong costs more than many comparisons, so two tests that share a way out become one.
#include <algorithm>

#include "compile/emit/passes/passes.hpp"

namespace sutra::detail {
namespace {

/// A test of one range, which can be turned into its opposite.
template <class R>
struct Single {
  Single(Slots slots, std::size_t index) : slot(slots[index]), range(load_as<R>(&slots[index + 1].instruction)) {}

  void turn() {
    std::swap(slot.next, slot.other);
    range = range.negated();
    wanted = !wanted;
  }

  AssemblerSlot slot;
  R range;
  bool wanted = true;
};

bool is_single(const AssemblerSlot& slot, Opcode op) {
  return slot.kind == AssemblerSlot::Kind::test && slot.instruction.op == op && slot.instruction.kind != 0;
}

template <class R>
void fuse(Slots slots, std::size_t index, Arena& arena) {
  Single<R> first(slots, index);
  const Opcode op = first.slot.instruction.op;
  for (int tries = 0; tries < 2; ++tries, first.turn()) {
    if (!is_single(slots[first.slot.next], op) || first.slot.next <= index) continue;
    Single<R> second(slots, first.slot.next);
    if (second.slot.other != first.slot.other) second.turn();
    if (second.slot.other != first.slot.other) continue;
    // An error in the second test would fail the first one's node.
    if (second.slot.term != nullptr &&
        (second.slot.on_error != first.slot.on_error || second.slot.path != first.slot.path))
      continue;

    Instruction& both = first.slot.instruction;
    const Instruction& later = second.slot.instruction;
    both.kind = 0;
    both.b = later.a;
    if (op == Opcode::json_ranges) {
      both.k = address_bits(*arena.make(
          JsonTests{{subject_of<JsonTests>(both).comparisons[0], subject_of<JsonTests>(later).comparisons[0]},
                    {first.wanted, second.wanted}}));
    }
    first.slot.next = second.slot.next;
    slots[index] = first.slot;
    store_as(&slots[index + 1].instruction, std::array{first.range, second.range});
    return;
  }
}

/// A test that leads straight to a transition, turned so that it holds while that is not due.
std::optional<Single<Range>> as_staying(Slots slots, std::size_t index) {
  if (!is_single(slots[index], Opcode::ranges)) return std::nullopt;
  Single<Range> test(slots, index);
  if (slots[test.slot.next].instruction.op == Opcode::transition) test.turn();
  return slots[test.slot.other].instruction.op == Opcode::transition ? std::optional(test) : std::nullopt;
}

/// The tests that one `ranges` can stand for.
struct Screen {
  /// False if there is no room for it.
  bool add(std::uint32_t offset, Range range) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto both = offsets[i] == offset ? intersection(ranges[i], range) : std::nullopt;
      if (both) ranges[i] = *both;
      if (both) return true;
    }
    if (count == ranges.size()) return false;
    std::fill(offsets.begin() + count, offsets.end(), offset);
    std::fill(ranges.begin() + count++, ranges.end(), range);
    return true;
  }

  std::array<std::uint32_t, 2> offsets{};
  std::array<Range, 2> ranges{};
  std::uint8_t count = 0;
};

void join_with_sides(Slots slots, AssemblerSlot& test) {
  const AssemblerSlot& yes = slots[test.next];
  const AssemblerSlot& no = slots[test.other];
  const auto only_marks = [](const AssemblerSlot& side) {
    return side.instruction.op == Opcode::take_side && side.instruction.status == 0;
  };
  if (!only_marks(yes) || !only_marks(no) || yes.instruction.k != no.instruction.k) return;
  test.instruction = {.op = Opcode::range_and_side,
                      .kind = static_cast<std::uint8_t>(yes.instruction.b),
                      .status = static_cast<std::uint8_t>(no.instruction.b),
                      .a = test.instruction.a,
                      .c = yes.instruction.a,
                      .k = yes.instruction.k};
  test.next = yes.next;
  test.other = no.next;
}

}  // namespace

void screen_transitions(std::vector<AssemblerSlot>& slots) {
  const std::size_t size = slots.size();
  std::vector<bool> screened(size);
  for (std::size_t first = 0; first < size; ++first) {
    Screen screen;
    auto past = static_cast<std::uint32_t>(first);
    while (!screened[past]) {
      const auto test = as_staying(slots, past);
      if (!test || !screen.add(test->slot.instruction.a, test->range)) break;
      screened[std::exchange(past, test->slot.next)] = true;
    }
    if (screen.count == 0) continue;
    // The first test moves to the end, where it is reached only if some transition is due.
    const std::array moved{slots[first], slots[first + 1]};
    slots[first].instruction = {.op = Opcode::ranges, .a = screen.offsets[0], .b = screen.offsets[1]};
    slots[first].next = past;
    slots[first].other = static_cast<std::uint32_t>(slots.size());
    store_as(&slots[first + 1].instruction, screen.ranges);
    slots.insert(slots.end(), moved.begin(), moved.end());
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (slots[i].kind != AssemblerSlot::Kind::table || slots[i].instruction.op != Opcode::resume_early) continue;
    // The first entry is for no state at all.
    const auto states = std::span(slots).subspan(i + 2, slots[i].extra - 1);
    if (std::all_of(states.begin(), states.end(), [&](const AssemblerSlot& entry) { return screened[entry.next]; }))
      slots[i].instruction.op = Opcode::resume;
  }
}

void shorten_single_ranges(Slots slots) {
  for (AssemblerSlot& slot : slots) {
    if (!is_single(slot, Opcode::ranges)) continue;
    slot.instruction = {.op = Opcode::range, .a = slot.instruction.a};
    join_with_sides(slots, slot);
  }
}

void fuse_ranges(Slots slots, Arena& arena) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (is_single(slots[i], Opcode::ranges)) fuse<Range>(slots, i, arena);
    if (is_single(slots[i], Opcode::json_ranges)) fuse<KeyRange>(slots, i, arena);
  }
}

}  // namespace sutra::detail
