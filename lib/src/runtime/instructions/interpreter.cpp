// The one loop that runs every rule. program/instructions.hpp says what each instruction does. The usual case of each
// is here, and the rest is a call, so that this stays in the processor's cache and takes little stack.
#include "runtime/instructions/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

/// Before anything that may report an error. Gives the term that the instruction computes.
SUTRA_INLINE const Term* locate(Run& run, const Routine& routine, const Instruction* pc) {
  const DebugInfo& debug = routine.debug_at(pc);
  if (!routine.shared) run.path = debug.path;
  run.failed = false;
  return debug.term;
}

template <class T>
SUTRA_INLINE double gap_on_axis(const Instruction& distance, Registers r, std::size_t axis) {
  // The numbers of each Point are fetched one by one, as they are used.
  const auto end = [&](std::size_t first) {
    return static_cast<double>(
        load_as<T>(r.field(distance.operand<Register>(first), distance.operand<std::uint32_t>(first + 1 + axis))));
  };
  const double gap = end(0) - end(4);
  return gap * gap;
}

SUTRA_NOINLINE void find_distance(const Instruction& distance, Registers r) {
  const double sum = with_number_type(distance.kind_as<TypeKind>(), [&](auto type) {
    double squares = 0;
    for (std::size_t axis = 0; axis < distance.b; ++axis) squares += gap_on_axis<decltype(type)>(distance, r, axis);
    return squares;
  });
  r.set_real(distance.a, std::sqrt(sum));
}

/// After something rare that calls the game's code, which may have moved the points.
SUTRA_NOINLINE void find_distances_again(const Routine& routine, Registers r) {
  for (const auto& distance : routine.distances) find_distance(distance.front(), r);
}

/// Where to go on after an instruction has failed, or has had no answer.
SUTRA_NOINLINE const Instruction* recover(Run& run, const Routine& routine, const Instruction* pc, Registers r) {
  const DebugInfo& debug = routine.debug_at(pc);
  if (std::exchange(run.lacking.is_new, false)) {
    if (debug.on_null != 0 && (debug.takes_missing || comes_of_null(run.lacking.nothing))) {
      run.failed = false;
      return pc->moved(debug.on_null);
    }
    refuse_lacking(run);
  }
  find_distances_again(routine, r);
  return pc->moved(debug.on_error);
}

SUTRA_NOINLINE void leave_side(Run& run, const Routine& routine, const CompiledNode& branch, Registers r) {
  halt(run, branch);
  find_distances_again(routine, r);
}

SUTRA_INLINE void take_side(Run& run, const Routine& routine, const Instruction& by, std::uint32_t word,
                            std::uint32_t mark, Registers r) {
  if (run.words[word] == mark) [[likely]]
    return;
  if (run.words[word] != 0) leave_side(run, routine, by.get<CompiledNode>(), r);
  run.words[word] = mark;
}

/// A result that is not finite is an error only if the operands were. So is a remainder of a division by zero.
SUTRA_NOINLINE const Instruction* no_plain_answer(Run& run, const Routine& routine, const Instruction* pc,
                                                  Registers r) {
  const Term& term = *locate(run, routine, pc);
  const OperandForm form = OperandForm::of(pc->op);
  const auto operand = [&](OperandForm::In in, std::uint32_t where) {
    if (in == OperandForm::In::a_register || in == OperandForm::In::the_last_real) return r.cell(where);
    if (in == OperandForm::In::the_constant)
      return form.is_of_integers() ? make_integer(pc->integer()) : make_real(pc->real());
    return load_number(form.is_of_integers() ? TypeKind::i32 : TypeKind::f32, r.field(registers::entity, where));
  };
  const Cell x = operand(form.x, pc->b);
  const Cell y = operand(form.y, pc->c);
  r.set(pc->a, form.family == Opcode::subtract_from ? arithmetic(run, term, y, x) : arithmetic(run, term, x, y));
  return run.failed ? recover(run, routine, pc, r) : pc + 1;
}

/// Builds an event's data from the registers. The plan must have items.
SUTRA_INLINE Cell gather(const EventPlan& plan, Registers r) {
  auto* const members = static_cast<Member*>(r.at(plan.space));
  Member* next = members;
  const EventPlan::Item* item = plan.items.data();
  const EventPlan::Item* const end = item + plan.items.size();
  do {
    ::new (&next->key) std::string_view(item->member.key);
    copy_cell(item->source == no_register ? &item->member.value : r.at(item->source), &next++->value);
  } while (++item != end);
  return make_object({members, plan.items.size()});
}

/// Of data that is read from variables: no part is missing, or was reached through a handle.
SUTRA_INLINE bool is_own(const Cell& data) {
  constexpr unsigned own = ~(1U << static_cast<unsigned>(Tag::missing) | 1U << static_cast<unsigned>(Tag::string) |
                             1U << static_cast<unsigned>(Tag::json) | 1U << static_cast<unsigned>(Tag::bound));
  unsigned all = 1;
  for (const Member& member : members_of(data)) all &= own >> static_cast<unsigned>(member.value.tag);
  return all != 0;
}

/// Calls `use(data)` unless there is a run-time error.
template <class F>
SUTRA_NOINLINE void with_data(Run& run, const EventPlan& plan, Registers r, F use) {
  if (plan.items.empty()) return use(plan.site->data);
  const ArenaScope scope(run.scratch);
  const Cell data = gather(plan, r);
  if (plan.needs_copy && !is_flat(data)) {
    if (!are_answers(run, *plan.site->computed, members_of(data))) return;
    const Cell copy = frozen(run, data, *plan.site->computed);
    if (run.failed) return;
    // Only the values are taken from the copy. The queue and the buffer count on the keys being the rules' own.
    auto* const members = static_cast<Member*>(r.at(plan.space));
    for (std::size_t i = 0; i < plan.items.size(); ++i) members[i].value = members_of(copy)[i].value;
  }
  use(data);
}

SUTRA_INLINE Status update_task(Run& run, const EventPlan& plan, const Cell& data) {
  run.json.forget();
  return plan.update(plan.update_target, run.entity, run.game,
                     Task(run, *plan.node, *plan.site, data, run.core().dt, false, nullptr),
                     run.words + plan.state_word);
}

/// Of a cooldown or an `every`.
std::int64_t ready_at(Run& run, const CompiledNode& node) {
  if (node.kind == NodeKind::every) return load_time(run.words + node.word_for(StateField::Holds::due)) - 1;
  return load_time(node.shared_word != no_word ? root_words(*run.agent) + node.shared_word
                                               : run.words + node.word_for(StateField::Holds::ready));
}

SUTRA_NOINLINE void tell_observer(Run& run, const Instruction& probe, Registers r) {
  Observer& observer = *run.observer;
  switch (probe.kind_as<ProbeKind>()) {
    case ProbeKind::begin_node: return observer.begin(probe.get<CompiledNode>());
    case ProbeKind::end_node: return observer.end(probe.get<CompiledNode>(), static_cast<Status>(probe.a));
    case ProbeKind::begin_condition: return observer.begin(probe.get<Term>());
    case ProbeKind::end_condition: return observer.end(probe.get<Term>(), probe.a != 0);
    case ProbeKind::no_answer: return observer.no_answer(run.lacking.cause());
    case ProbeKind::operand: return observer.operand(r.cell(probe.a));
    case ProbeKind::scalar_operand: return is_scalar(r.cell(probe.a)) ? observer.operand(r.cell(probe.a)) : void();
    case ProbeKind::wrote: return observer.wrote(probe.get<PropertyWrite>(), r.cell(probe.a));
    case ProbeKind::cooling:
      return observer.cooling(probe.get<CompiledNode>(), ready_at(run, probe.get<CompiledNode>()) - run.now());
    case ProbeKind::ticking: return observer.ticking(probe.get<CompiledBlock>());
    case ProbeKind::handling: return observer.handling(probe.get<CompiledHandler>());
    case ProbeKind::begin_transition: return observer.begin(probe.get<CompiledTransition>());
    case ProbeKind::end_transition: return observer.end(probe.get<CompiledTransition>(), probe.a != 0);
  }
}

SUTRA_INLINE bool has_json_key(Run& run, std::uint32_t slot) {
  if (run.json.has_key(slot)) return true;
  const JsonKey& key = run.code->json_keys[slot];
  return run.json.find_key(run, key, run.base(key.read->root));
}

/// How far a key is past its range. Two of these can be joined by `|`, so that there is one branch.
SUTRA_INLINE std::uint64_t past(std::uint64_t key, KeyRange range) {
  return std::max(key - range.low, range.span) - range.span;
}

// These look at the bits, which takes fewer of the processor's instructions. The second errs toward no.
SUTRA_INLINE bool is_zero(double x) { return std::bit_cast<std::uint64_t>(x) << 1U == 0; }
SUTRA_INLINE bool is_within(double x, double magnitude) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(x) >> 31U) <
         static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(magnitude) >> 31U);
}

SUTRA_INLINE LoopState& loop_at(Registers r, Register at) { return *std::launder(static_cast<LoopState*>(r.at(at))); }
SUTRA_INLINE std::int64_t present_index(Registers r, Register loop) {
  return static_cast<std::int64_t>(loop_at(r, loop).next) - 1;
}

/// Words on the heap are a long wait for memory. Agents are mostly ticked in the order that they were made, so the next
/// one's are likely to be as far on from these as these are from the last. A wrong guess does no harm.
SUTRA_INLINE void prefetch_words(Run& run, std::uint32_t bytes) {
  constexpr std::uint32_t line = 64;
  const auto own = reinterpret_cast<std::uintptr_t>(run.words);
  const std::uintptr_t ahead = own + 2 * (own - std::exchange(run.last_words, own));
  for (std::uint32_t offset = 0; offset < bytes + line; offset += line) {
    SUTRA_PREFETCH(reinterpret_cast<const void*>(own + offset));
    SUTRA_PREFETCH(reinterpret_cast<const void*>(ahead + offset));
  }
}

SUTRA_INLINE const void* keys_of(const Instruction& write, Registers r) {
  return write.get<PropertyWrite>().keys.empty() ? nullptr : r.at(write.c);
}

SUTRA_INLINE double widened(float field) { return field; }
SUTRA_INLINE std::int64_t widened(std::int32_t field) { return field; }

}  // namespace

// Where the compiler has labels as values, each instruction ends in a jump of its own, which the processor guesses
// better than one that they all share.
#define CASE(name)   \
  case Opcode::name: \
    label_##name:
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define DISPATCH goto* table[static_cast<std::size_t>(pc->op)]  // NOLINT(bugprone-macro-parentheses): a statement.
#else
#pragma warning(disable : 4102)  // Most labels are then not used.
#define DISPATCH continue
#endif

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.

// An indirect jump takes several times as long as a test, so an instruction first asks whether the next is one of
// those that usually follow it. That is only ever a matter of speed.
#define MAYBE(name) if (pc->op == Opcode::name) goto label_##name;
#define GO(target, likely) { pc = target; SUTRA_DISCARD(last); likely DISPATCH; }
#define GIVE(value, origin, slots, likely) { r.set_real(pc->a, last = (value), origin); pc += (slots); likely DISPATCH; }
#define NEXT(likely) GO(pc + 1, likely)
#define LEAP(likely) { status |= pc->raise; GO(pc->moved(pc->next), likely) }
#define TABLE(index, likely) { pc += 1 + (index); LEAP(likely) }
#define TEST(condition, likely) { \
    if (condition) { SUTRA_KEEP_BRANCH; GO(pc->moved(pc->next), likely) } \
    GO(pc->moved(pc->other), likely) }
#define ANY

/// The statement has `term`, and may report a run-time error.
#define TRY(...) { \
    [[maybe_unused]] const Term* term = locate(run, routine, pc); \
    __VA_ARGS__; \
    if (run.failed) goto failed; }

#define UPDATE_TASK(value) { \
    const Cell& data = value; \
    const Status result = update_task(run, plan, data); \
    if (result == running) TABLE(static_cast<unsigned>(running), MAYBE(end) MAYBE(queue_is_empty)) \
    finish_task(run, *pc->get<EventPlan>().node, result, data); \
    TABLE(static_cast<unsigned>(result), ANY) }

/// The forms of a typed instruction. The body has x and y.
#define FORMS(name, from, Field, scale, ...) \
  CASE(name)      { const auto x = r.from(pc->b), y = r.from(pc->c); __VA_ARGS__ } \
  CASE(name##_rf) { const auto x = r.from(pc->b), y = FIELD(Field, pc->c) scale; __VA_ARGS__ } \
  CASE(name##_rk) { const auto x = r.from(pc->b), y = pc->from(); __VA_ARGS__ } \
  CASE(name##_fr) { const auto x = FIELD(Field, pc->b), y = r.from(pc->c); __VA_ARGS__ } \
  CASE(name##_ff) { const auto x = FIELD(Field, pc->b), y = FIELD(Field, pc->c) scale; __VA_ARGS__ } \
  CASE(name##_fk) { const auto x = FIELD(Field, pc->b), y = pc->from(); __VA_ARGS__ }
#define REAL_FORMS(name, scale, ...) FORMS(name, real, float, scale, __VA_ARGS__) \
  CASE(name##_lr) { const double x = last, y = r.real(pc->c); __VA_ARGS__ } \
  CASE(name##_lf) { const double x = last, y = FIELD(float, pc->c) scale; __VA_ARGS__ } \
  CASE(name##_lk) { const double x = last, y = pc->real(); __VA_ARGS__ }
#define FIELD(Field, offset) widened(load_as<Field>(entity + (offset)))
#define REAL(name, likely, value, usable) REAL_FORMS(name, , \
    if (!(usable)) [[unlikely]] goto no_answer; \
    const double result = value; \
    if (!is_within(result, DBL_MAX)) [[unlikely]] goto no_answer; \
    GIVE(result, Origin::other, 1, likely))
#define EXTREME(name, relation, likely) REAL_FORMS(name, , \
    if (std::isnan(y)) [[unlikely]] { SUTRA_KEEP_BRANCH; GIVE(y, Origin::other, 1, ANY) } \
    GIVE(y relation x ? y : x, Origin::other, 1, likely))
#define REAL_TEST(name, relation) REAL_FORMS(name, * pc->real(), TEST(x relation y, ANY))
#define INTEGER(name, value) FORMS(name, integer, std::int32_t, , r.set_integer(pc->a, value); NEXT(ANY))
// NOLINTEND(bugprone-macro-parentheses)

Status interpret(Run& run, const Routine& routine, const Instruction* from, const Registers r, unsigned status, double last) {
#ifdef __GNUC__
#define SUTRA_LABEL(name) &&label_##name,
  static const void* const labels[] = {SUTRA_OPCODES(SUTRA_LABEL)};  // NOLINT(modernize-avoid-c-arrays): its size is not known here.
#undef SUTRA_LABEL
  const void* const* table = labels;
  SUTRA_KEEP_APART(table);
#endif
  const Instruction* pc = from;
  const auto* entity = static_cast<const std::byte*>(run.entity);
  r.set_address(registers::entity, entity);
  r.set_address(registers::game, run.game);

  for (;;) {
#ifdef __GNUC__
    MAYBE(resume) MAYBE(range_and_side) MAYBE(fire) DISPATCH;
#endif
    switch (pc->op) {
      // Control

      CASE(end) return status_of(status | pc->raise);
      CASE(jump) LEAP(ANY)
      CASE(begin_list) {
        r.set_integer(pc->a, std::exchange(status, 0));
        NEXT(ANY)
      }
      CASE(end_list) TABLE(static_cast<unsigned>(status_of(std::exchange(status, static_cast<unsigned>(r.integer(pc->a))))), ANY)
      CASE(call_condition) {
        locate(run, routine, pc);
        const Status result = execute_with_scratch(run, pc->get<Routine>());
        if (result == running) goto failed;
        TEST(result == success, ANY)
      }
      CASE(give) { run.value = r.cell(pc->a); NEXT(ANY) }
      CASE(take) { r.set(pc->a, run.value); NEXT(ANY) }
      CASE(begin_values) {
        run.scratch.release(load_as<Arena::Mark>(r.at(pc->a)));
        NEXT(MAYBE(load_value))
      }
      CASE(mark_scratch) { store_as(r.at(pc->a), run.scratch.mark()); NEXT(ANY) }
      CASE(release_scratch) { run.scratch.release(load_as<Arena::Mark>(r.at(pc->a))); NEXT(ANY) }
      CASE(probe) { tell_observer(run, *pc, r); NEXT(ANY) }

      // Fields against constants

      CASE(range) TEST(range_in(pc, 0).margin(entity + pc->a) >= 0, MAYBE(fire) MAYBE(is_active) MAYBE(range) MAYBE(end))
      CASE(range_and_side) {
        if (range_in(pc, 0).margin(entity + pc->a) >= 0) {
          take_side(run, routine, *pc, pc->c, pc->kind, r);
          GO(pc->moved(pc->next), MAYBE(task) MAYBE(resume))
        }
        take_side(run, routine, *pc, pc->c, pc->raise, r);
        GO(pc->moved(pc->other), MAYBE(range_and_side) MAYBE(resume))
      }
      CASE(ranges) TEST(ranges_hold(pc, entity), MAYBE(ranges) MAYBE(end) MAYBE(fire))
      CASE(range_at) TEST(range_in(pc, 0).margin(r.field(pc->b, pc->a)) >= 0, MAYBE(range_at) MAYBE(ranges))
      CASE(short_range) TEST(range_in(pc, 0).holds_of_short(r.field(pc->b, pc->a), pc->kind), MAYBE(ranges))
      CASE(wide_range) TEST(pc->operand<KeyRange>().holds(wide_key(pc->kind_as<TypeKind>(), r.field(pc->b, pc->a))), ANY)
      CASE(text_is) TEST(*static_cast<const std::string*>(r.field(pc->b, pc->a)) == pc->get<Term>().value.text(), ANY)
      CASE(json_ranges) {
        if (!has_json_key(run, pc->a) || !has_json_key(run, pc->b)) {
          bool held = false;
          TRY(held = json_tests_hold(run, pc->get<JsonTests>()))
          TEST(held, MAYBE(json_ranges))
        }
        TEST((past(run.json.key(pc->a), pc->operand<KeyRange>(0)) | past(run.json.key(pc->b), pc->operand<KeyRange>(1))) == 0, MAYBE(json_ranges))
      }

      // Loads

      CASE(constant) { r.set(pc->a, head_in(*pc), pc->k); NEXT(MAYBE(arithmetic) MAYBE(compare) MAYBE(word_is)) }
      CASE(move) { r.copy(pc->b, r.at(pc->a)); NEXT(ANY) }
      CASE(load_f32) GIVE(load_as<float>(r.field(pc->b, pc->c)), Origin::single, 1, MAYBE(less_lk) MAYBE(event_member))
      CASE(load_i32) { r.set_integer(pc->a, load_as<std::int32_t>(r.field(pc->b, pc->c))); NEXT(MAYBE(to_real)) }
      CASE(load_number) { r.set(pc->a, load_number(pc->kind_as<TypeKind>(), r.field(pc->b, pc->c))); NEXT(ANY) }
      CASE(load_value) { r.set(pc->a, run.access().load(static_cast<ShapeId>(pc->k), r.field(pc->b, pc->c))); NEXT(ANY) }
      CASE(load_json) { r.set(pc->a, run.json.read(run, pc->get<PropertyRead>(), r.field(pc->b, 0))); NEXT(ANY) }
      CASE(begin_json) {
        run.json.forget();
        if (pc->kind != 0) prefetch_members(run.entity);
        NEXT(MAYBE(json_ranges))
      }
      CASE(clock) {
        if (pc->kind_as<Clock>() == Clock::dt) GIVE(run.core().dt, Origin::other, 1, MAYBE(multiply_lk))
        if (pc->kind_as<Clock>() == Clock::time) GIVE(to_seconds(run.now()), Origin::other, 1, ANY)
        r.set(pc->a, make_unsigned(run.core().ticks));
        NEXT(ANY)
      }
      CASE(event) { r.set(pc->a, run.queue.event); NEXT(ANY) }
      CASE(event_member) {
        if (const Cell* found = find_at_once(run.queue.event, pc->get<Term>().value.text())) [[likely]]
          copy_cell(found, r.at(pc->a));
        else
          r.set(pc->a, member(run, pc->get<Term>(), run.queue.event));
        NEXT(MAYBE(compare) MAYBE(constant) MAYBE(arithmetic))
      }
      CASE(option) {
        r.set(pc->a, run.agent != nullptr ? given_option(*run.agent, run.instance, pc->get<Term>()) : Cell());
        TEST(r.tag(pc->a) != Tag::missing, ANY)
      }
      CASE(member) {
        const Cell found = member(run, pc->get<Term>(), r.cell(pc->b));
        if (found.origin == Origin::unbound) [[unlikely]] TRY(refuse_field(run, *term, r.cell(pc->b)))
        r.set(pc->a, found);
        NEXT(ANY)
      }
      CASE(index) { r.set(pc->a, index(run, pc->get<Term>(), r.cell(pc->b), r.cell(pc->c))); NEXT(ANY) }
      CASE(length) { r.set(pc->a, make_unsigned(pc->get<TypeInfo>().count(r.field(pc->b, 0)))); NEXT(ANY) }
      CASE(load_variable) {
        // A missing one has not begun, and a larger one is in a store.
        if (pc->kind == 0 && (run.words[pc->b] & 0xFFFFU) - 1 < static_cast<unsigned>(Tag::real)) [[likely]] copy_cell(run.words + pc->b, r.at(pc->a));
        else if (pc->kind == 0 && holds_point(run.words + pc->b))
          r.set(pc->a, load_point(run.words + pc->b, r.at(pc->c)));
        else
          r.set(pc->a, read_variable(*run.agent, run.instance, pc->get<CompiledVariable>(), r.at(pc->c)));
        NEXT(MAYBE(task) MAYBE(member) MAYBE(live))
      }
      CASE(live) {
        const Cell value = r.cell(pc->b);
        r.set(pc->a, is_handle(value) && run.access().follow(value).tag == Tag::null ? make_null() : value);
        NEXT(MAYBE(present))
      }

      // Typed arithmetic

      REAL(add, ANY, x + y, true)
      REAL(subtract, ANY, x - y, true)
      REAL(subtract_from, ANY, y - x, true)
      REAL(multiply, MAYBE(less_lk), x * y, true)
      // A game may have asked the processor to trap on a division by zero.
      REAL(divide, ANY, x / y, !is_zero(y))
      EXTREME(min, <, MAYBE(store_last_f32))
      EXTREME(max, >, MAYBE(min_lk))
      REAL_TEST(less, <)
      REAL_TEST(less_equal, <=)
      REAL_TEST(greater, >)
      REAL_TEST(greater_equal, >=)
      REAL_TEST(equal, ==)
      INTEGER(add_int, x + y)
      INTEGER(subtract_int, x - y)
      INTEGER(multiply_int, x * y)
      FORMS(remainder_int, integer, std::int32_t, ,
            if (y == 0) [[unlikely]] goto no_answer;
            r.set_integer(pc->a, x % y); NEXT(MAYBE(equal_int_rk)))
      INTEGER(min_int, std::min(x, y))
      INTEGER(max_int, std::max(x, y))
      FORMS(less_int, integer, std::int32_t, , TEST(x < y, ANY))
      FORMS(equal_int, integer, std::int32_t, , TEST(x == y, ANY))
      CASE(to_real) GIVE(r.cell(pc->b).to_double(), Origin::other, 1, ANY)
      CASE(distance) { find_distance(*pc, r); GO(pc + 2, ANY) }
      CASE(distance_2f) GIVE(std::sqrt(gap_on_axis<float>(*pc, r, 0) + gap_on_axis<float>(*pc, r, 1)), Origin::other, 2, MAYBE(less_lf))
      CASE(distance_apart) GIVE(distance_apart(*pc, [r](Register at) { return r.cell(at).to_double(); }), Origin::other, 1, ANY)

      // Values of any type

      CASE(need_number) {
        const Cell value = r.cell(pc->b);
        if (!value.is_number()) TRY(refuse_number(run, *term, value, pc->get<std::string_view>()))
        r.set(pc->a, value);
        NEXT(ANY)
      }
      CASE(need_value) { if (r.tag(pc->a) == Tag::missing) TRY(run.give_up(*term, r.cell(pc->a))) NEXT(ANY) }
      CASE(freeze) {
        const Cell value = r.cell(pc->b);
        if (value.tag != Tag::missing && value.tag < Tag::string) { r.set(pc->a, value); NEXT(MAYBE(store_variable)) }
        TRY(r.set(pc->a, pc->kind != 0 ? comparable(run, value, *term) : frozen(run, value, *term)))
        NEXT(ANY)
      }
      CASE(arithmetic) {
        if (double x = 0, y = 0; r.as_reals(pc->b, pc->c, x, y) && calculate_reals(x, pc->kind_as<Arithmetic>(), y))
          GIVE(x, Origin::other, 1, MAYBE(store_event))
        Cell result = quick_calculate(r.cell(pc->b), pc->kind_as<Arithmetic>(), r.cell(pc->c));
        if (result.tag == Tag::missing) TRY(result = arithmetic(run, *term, r.cell(pc->b), r.cell(pc->c), r.at(static_cast<Register>(pc->k))))
        r.set(pc->a, result);
        NEXT(ANY)
      }
      CASE(number_function) {
        const Cell result = calculate(pc->kind_as<NumberFunction>(), r.cell(pc->b));
        if (result.tag == Tag::missing) TRY(refuse_root(run, *term, r.cell(pc->b)))
        r.set(pc->a, result);
        NEXT(ANY)
      }
      CASE(negate) { r.set(pc->a, negated(r.cell(pc->b))); NEXT(ANY) }
      CASE(extreme) { r.set(pc->a, extreme(r.cell(pc->b), r.cell(pc->c), pc->kind != 0)); NEXT(ANY) }
      CASE(any_distance) { TRY(r.set(pc->a, any_distance(run, *term, r.cell(pc->b), r.cell(pc->c)))) NEXT(ANY) }
      CASE(random) { r.set_real(pc->a, next_fraction(run.core().random)); NEXT(ANY) }
      CASE(random_int) { TRY(r.set(pc->a, random_integer(run, *term, r.cell(pc->b), r.cell(pc->c)))) NEXT(ANY) }
      CASE(call_builtin) { TRY(r.set(pc->a, call_builtin(run, *term, r, pc->b, r.at(static_cast<Register>(pc->k))))) NEXT(ANY) }
      CASE(collect) { TRY(r.set(pc->a, collect(run, *term, r, pc->b))) NEXT(ANY) }
      CASE(pass) {
        void* argument = r.bits_at(pc->a);
        if (!is_numeric(pc->kind_as<TypeKind>()) || !quick_store(pc->kind_as<TypeKind>(), argument, r.cell(pc->b)))
          TRY(argument = pass_argument(run, *term, static_cast<std::size_t>(pc->k), r.cell(pc->b)))
        ::new (r.at(pc->c)) void*(argument);
        NEXT(MAYBE(call_game))
      }
      CASE(call_game) {
        const auto* arguments = static_cast<void* const*>(r.at(pc->b));
        if (is_numeric(pc->kind_as<TypeKind>())) {
          pc->get<Callback>().call(run.entity, run.game, arguments, r.bits_at(pc->a), &run);
          r.set(pc->a, load_number(pc->kind_as<TypeKind>(), r.bits_at(pc->a)));
        } else {
          r.set(pc->a, call_game(run, *locate(run, routine, pc), arguments));
        }
        NEXT(ANY)
      }
      CASE(compare) {
        if (double x = 0, y = 0; r.as_reals(pc->a, pc->b, x, y) && !r.one_is_rounded(pc->a, pc->b))
          TEST(compare_reals(x, pc->kind_as<Comparator>(), y), MAYBE(fire) MAYBE(constant))
        const Cell a = r.cell(pc->a);
        const Cell b = r.cell(pc->b);
        if (compare_plainly(a, pc->kind_as<Comparator>(), b)) TEST(quick_compare(a, pc->kind_as<Comparator>(), b), MAYBE(fire))
        // An attribute's limits have no term, and compare a boolean as a number.
        if (routine.debug_at(pc).term == nullptr) TEST(compare(a, pc->kind_as<Comparator>(), b), ANY)
        bool held = false;
        TRY(held = comparison_holds(run, *term, a, b))
        TEST(held, ANY)
      }
      CASE(compare_variable) {
        const Cell value = Registers(run.words + pc->a).cell(0);
        if (value.tag == Tag::real && value.origin != Origin::single ) [[likely]]
          TEST(compare_reals(value.real(), pc->kind_as<Comparator>(), cell_from(head_in(*pc), pc->k).to_double()), MAYBE(compare_variable))
        TEST(quick_compare(value.tag == Tag::missing ? blank_value(StaticType::number) : value, pc->kind_as<Comparator>(), cell_from(head_in(*pc), pc->k)), MAYBE(compare_variable))
      }
      CASE(truthy) {
        if (is_plain_condition(r.cell(pc->a))) TEST(truthy(r.cell(pc->a)), ANY)
        bool held = false;
        TRY(held = condition_holds(run, *term, r.cell(pc->a)))
        TEST(held, ANY)
      }
      CASE(present) TEST(is_present(*pc, r.tag(pc->a)), ANY)
      CASE(contains) {
        bool held = false;
        TRY(held = contains(run, *term, r.cell(pc->a), r.cell(pc->b)))
        TEST(held, ANY)
      }
      CASE(in_state) TEST(in_state(run, pc->get<StateQuery>()), ANY)
      CASE(begin_loop) { TRY(::new (r.at(pc->a)) LoopState(begin_loop(run, *term, r.cell(pc->b)))) NEXT(MAYBE(next_item)) }
      CASE(next_item) {
        LoopState& loop = loop_at(r, pc->a);
        if (loop.next == loop.length) GO(pc->moved(pc->other), MAYBE(load_f32) MAYBE(range_at))
        if (++run.work > limits::loop_items) TRY(run.refuse_work(term->place))
        const std::size_t item = loop.next++;
        if (pc->kind_as<TypeKind>() == TypeKind::record)
          r.set(pc->c, make_reference(Tag::bound, at_offset(loop.first, item * loop.stride), loop.shape));
        else if (is_numeric(pc->kind_as<TypeKind>()))
          r.set(pc->c, load_number(pc->kind_as<TypeKind>(), at_offset(loop.first, item * loop.stride)));
        else
          r.set(pc->c, run.access().item(r.cell(pc->b), item));
        GO(pc->moved(pc->next), MAYBE(load_f32) MAYBE(range_at))
      }

      CASE(keep_best) {
        const Cell score = r.cell(pc->b);
        if (score.tag == Tag::real && std::isnan(score.real())) TRY(refuse_nan(run, (*term)[1]))
        const Comparator beats = pc->kind_as<Builtin>() == Builtin::max_by ? Comparator::greater : Comparator::less;
        if (r.tag(pc->a) == Tag::missing || quick_compare(score, beats, r.cell(pc->a))) {
          r.set(pc->a, score);
          r.set_integer(pc->a + register_size, present_index(r, pc->c));
        }
        NEXT(MAYBE(jump))
      }
      CASE(best_item) {
        r.set(pc->a, r.integer(pc->c) < 0 ? make_null() : run.access().item(r.cell(pc->b), static_cast<std::size_t>(r.integer(pc->c))));
        NEXT(ANY)
      }
      CASE(begin_gathering) { TRY(r.set(pc->a, begin_gathering(run, *term, loop_at(r, pc->c).length))) NEXT(ANY) }
      CASE(gather_item) {
        Cell list = r.cell(pc->a);
        if (pc->kind != 0) ::new (const_cast<Cell*>(items_of(list).data()) + list.size++) Cell(make_integer(present_index(r, pc->c)));
        else TRY(list = gather_item(run, *term, list, r.cell(pc->b)))
        r.set(pc->a, list);
        NEXT(ANY)
      }
      CASE(fetch_items) { fetch_items(run, r.cell(pc->a), r.cell(pc->b)); NEXT(ANY) }

      // Attributes

      CASE(call_attribute) { TRY(r.set(pc->a, read_attribute(run, pc->get<CompiledAttribute>(), pc->kind != 0))) NEXT(ANY) }
      CASE(apply_modifiers) { TRY(r.set(pc->a, apply_modifiers(run, pc->get<CompiledAttribute>(), r.cell(pc->a)))) NEXT(ANY) }
      CASE(need_attribute) {
        if (r.tag(pc->a) >= Tag::string || r.tag(pc->a) == Tag::null) TRY(refuse_attribute(run, pc->get<CompiledAttribute>(), r.cell(pc->a)))
        NEXT(ANY)
      }
      CASE(announce) {
        if (!is_announced(run.words + pc->b, r.cell(pc->a))) [[unlikely]] {
          announce(run, pc->get<CompiledAttribute>(), r.cell(pc->a));
          find_distances_again(routine, r);
        }
        NEXT(MAYBE(end))
      }
      CASE(queue_is_empty) TEST(run.queue.empty(), MAYBE(multiply_fk) MAYBE(load_f32))

      // Writes

      CASE(store_f32) last = r.real(pc->a); [[fallthrough]];
      CASE(store_last_f32) {
        if (!is_within(last, FLT_MAX)) [[unlikely]] goto label_write;
        store_as(r.field(pc->b, pc->c), static_cast<float>(last));
        LEAP(ANY)
      }
      CASE(store_i32) {
        if (!fits_i32(r.integer(pc->a))) [[unlikely]] goto label_write;
        store_as(r.field(pc->b, pc->c), static_cast<std::int32_t>(r.integer(pc->a)));
        LEAP(MAYBE(store_i32))
      }
      CASE(store_number) {
        if (!quick_store(pc->kind_as<TypeKind>(), r.field(pc->b, pc->c), r.cell(pc->a))) goto label_write;
        LEAP(ANY)
      }
      CASE(store_event) {
        const Cell* member = find_at_once(run.queue.event, pc->get<PropertyWrite>().steps.front());
        if (member == nullptr || run.queue.event.address() != run.queue.own_members || !r.is_number(pc->a)) goto label_write;
        r.copy(pc->a, const_cast<Cell*>(member));
        LEAP(MAYBE(is_active))
      }
      CASE(store_variable) {
        if (((pc->c >> static_cast<unsigned>(r.tag(pc->a))) & 1U) == 0) goto label_write;
        Registers(run.words + pc->b).set(0, r.cell(pc->a));
        LEAP(ANY)
      }
      CASE(write) { TRY(write_property(run, pc->get<PropertyWrite>(), r.cell(pc->a), true, keys_of(*pc, r))) LEAP(ANY) }
      CASE(check_write) {
        if (!is_numeric(pc->kind_as<TypeKind>()) || !quick_store(pc->kind_as<TypeKind>(), nullptr, r.cell(pc->a)))
          TRY(write_property(run, pc->get<PropertyWrite>(), r.cell(pc->a), false, keys_of(*pc, r)))
        NEXT(ANY)
      }
      CASE(check_i32) {
        if (!fits_i32(r.integer(pc->a))) [[unlikely]] goto label_check_write;
        NEXT(MAYBE(check_i32) MAYBE(store_i32))
      }
      CASE(lacks_field) TEST(lacks_field(run, pc->get<PropertyWrite>()), ANY)

      // Events

      CASE(fire) {
        const auto& site = pc->get<EventSite>();
        if (BufferState* buffer = run.sink->buffer) [[unlikely]]
          buffer->add(run.sink->row, site, site.data);
        else
          tell_listeners(run, run.sink->routes[pc->a], Event(site, site.data, run.entity));
        LEAP(MAYBE(end) MAYBE(ranges))
      }
      CASE(fire_computed) {
        const auto& plan = pc->get<EventPlan>();
        const Cell data = gather(plan, r);
        if (BufferState* buffer = run.sink->buffer)
          buffer->add(run.sink->row, *plan.site, data, true);
        else
          tell_listeners(run, run.sink->routes[pc->a], Event(*plan.site, data, run.entity));
        LEAP(MAYBE(end))
      }
      CASE(fire_any) {
        const auto& plan = pc->get<EventPlan>();
        TRY(with_data(run, plan, r, [&run, &plan](const Cell& data) { fire(run, *plan.site, data); run.failed = false; }))
        LEAP(ANY)
      }
      CASE(request) {
        const auto& plan = pc->get<EventPlan>();
        const std::int64_t duration = pc->a == no_register ? plan.node->amount : r.integer(pc->a);
        TRY(with_data(run, plan, r, [&run, &plan, duration, r](const Cell& data) { request(run, plan, data, duration, r); }))
        LEAP(ANY)
      }
      CASE(task) {
        const auto& plan = pc->get<EventPlan>();
        if (run.words[pc->a] == task_running) [[likely]] {
          if (pc->kind_as<TaskData>() == TaskData::fixed) UPDATE_TASK(plan.site->data)
          if (pc->kind_as<TaskData>() == TaskData::computed) UPDATE_TASK(kept_for_halt(run, plan, gather(plan, r)))
          if (pc->kind_as<TaskData>() == TaskData::remembered) {
            if (const Cell gathered = gather(plan, r); is_own(gathered)) UPDATE_TASK(kept_for_halt(run, plan, gathered))
          }
        }
        Status stepped = running;
        TRY(with_data(run, plan, r, [&run, &plan, &stepped, r](const Cell& data) {
          stepped = step_task(run, plan, data, plan.outputs != no_register ? static_cast<Cell*>(r.at(plan.outputs)) : nullptr);
          run.failed = false;
        }))
        if (stepped == running) LEAP(ANY)
        TABLE(static_cast<unsigned>(stepped), ANY)
      }
      CASE(consume) { run.queue.consumed = true; LEAP(MAYBE(end)) }
      CASE(is_consumed) TEST(run.queue.consumed, ANY)

      // Running nodes

      CASE(resume) TABLE(run.words[pc->a], MAYBE(task) MAYBE(ranges) MAYBE(wait) MAYBE(load_variable))
      CASE(resume_apart) {
        const std::uint32_t mark = run.words[pc->a];
        if ((mark & 1U) != 0) SUTRA_KEEP_BRANCH;
        if ((mark & 2U) != 0) SUTRA_KEEP_BRANCH;
        if ((mark & 4U) != 0) SUTRA_KEEP_BRANCH;
        TABLE(mark, MAYBE(less_ff))
      }
      CASE(word_is) TEST(run.words[pc->a] == pc->b, MAYBE(resume))
      CASE(set_word) { run.words[pc->a] = pc->b; LEAP(MAYBE(end)) }
      CASE(take_side) {
        take_side(run, routine, *pc, pc->a, pc->b, r);
        LEAP(MAYBE(range) MAYBE(resume) MAYBE(task) MAYBE(elapsed))
      }
      CASE(settle) {
        if (run.words[pc->a] > pc->c) {
          halt_running_child(run, pc->get<CompiledNode>());
          find_distances_again(routine, r);
        }
        run.words[pc->a] = pc->b;
        LEAP(MAYBE(end) MAYBE(queue_is_empty))
      }
      CASE(halt) { halt(run, pc->get<CompiledNode>()); find_distances_again(routine, r); NEXT(ANY) }
      CASE(draw_order) { TRY(draw_order(run, pc->get<CompiledNode>(), pc->a != no_register ? r.cell(pc->a) : Cell())) NEXT(ANY) }
      CASE(rank_children) { TRY(rank_children(run, pc->get<CompiledNode>(), r.at(pc->a))) NEXT(MAYBE(pick_child)) }
      CASE(pick_child) {
        const auto& node = pc->get<CompiledNode>();
        const auto turn = static_cast<std::size_t>(r.integer(pc->a));
        TABLE(turn < node.children.size() ? run.words[node.word + words::children + turn] : turn, ANY)
      }
      CASE(settle_turn) {
        const auto& node = pc->get<CompiledNode>();
        const auto mark = static_cast<std::uint32_t>(r.integer(pc->a)) + 1;
        if (run.words[node.word] > mark) halt_running_child(run, node);
        run.words[node.word] = pc->kind != 0 ? mark : 0;
        LEAP(ANY)
      }
      CASE(count_children) {
        const auto ended = count_children(run, pc->get<CompiledNode>());
        r.set_integer(pc->a, ended[0]);
        r.set_integer(pc->b, ended[1]);
        NEXT(ANY)
      }
      CASE(take_items) { TRY(r.set(pc->a, take_items(run, pc->get<CompiledNode>(), r.cell(pc->b), pc->kind != 0))) NEXT(ANY) }
      CASE(next_round) {
        bool more = false;
        TRY(more = next_round(run, pc->get<CompiledNode>(), r.cell(pc->a)))
        TEST(more, ANY)
      }
      CASE(every) {
        if (run.words[pc->a] != 0) TABLE(3U, ANY)
        if (run.now() + 1 >= load_time(run.words + pc->b)) TABLE(2U, ANY)
        if (run.words[pc->c] == 1) TABLE(1U, MAYBE(resume_apart))
        TABLE(0U, MAYBE(resume_apart))
      }
      CASE(next_period) { next_period(run, run.words + pc->a, r.integer(pc->b), pc->kind != 0); NEXT(ANY) }
      CASE(measure) { TRY(r.set_integer(pc->a, measure(run, *term, r.cell(pc->b), pc->kind != 0))) NEXT(ANY) }
      CASE(load_word) { r.set_integer(pc->a, run.words[pc->b]); NEXT(ANY) }
      CASE(store_word) { run.words[pc->a] = static_cast<std::uint32_t>(r.integer(pc->b)); NEXT(ANY) }
      CASE(load_time) { r.set_integer(pc->a, load_time(run.words + pc->b)); NEXT(ANY) }
      CASE(store_time) { store_time(run.words + pc->a, r.integer(pc->b) + (pc->kind != 0 ? run.now() : 0)); NEXT(ANY) }
      CASE(elapsed) TEST(run.now() - load_time(run.words + pc->a) >= pc->integer(), MAYBE(end))
      CASE(shared_is_up) TEST(run.now() >= load_time(root_words(*run.agent) + pc->a), ANY)
      CASE(store_shared) { store_time(root_words(*run.agent) + pc->a, run.now() + r.integer(pc->b)); NEXT(ANY) }
      CASE(wait) {
        if (run.words[pc->a] == 0) {
          run.words[pc->a] = 1;
          store_time(run.words + pc->b, run.now() + pc->integer());
          if (pc->integer() > 0) LEAP(ANY)
        }
        if (run.now() < load_time(run.words + pc->b)) TABLE(1U, MAYBE(end) MAYBE(queue_is_empty))
        run.words[pc->a] = 0;
        TABLE(0U, ANY)
      }
      CASE(call_map) {
        r.set_address(pc->a, run.entity);
        run.entity = call_map(run, pc->get<Callback>());
        r.set_address(registers::entity, entity = static_cast<const std::byte*>(run.entity));
        NEXT(ANY)
      }
      CASE(restore_entity) {
        run.entity = r.field(pc->a, 0);
        r.set_address(registers::entity, entity = static_cast<const std::byte*>(run.entity));
        run.json.forget();
        NEXT(ANY)
      }

      // Blocks

      CASE(is_active) TEST(run.words[pc->a] >= block_first_entry, MAYBE(range) MAYBE(load_f32))
      CASE(after_is_up) TEST(computed_time_is_up(run, pc->get<CompiledTransition>()), ANY)
      CASE(transition) { take_transition(run, pc->get<CompiledTransition>()); find_distances_again(routine, r); LEAP(ANY) }
      CASE(try_transitions) { take_due_transition(run, pc->get<CompiledBlock>()); NEXT(ANY) }
      CASE(call_behavior) { call_behavior(run, pc->get<CompiledBlock>(), pc->kind_as<Hook>(), pc->a); NEXT(ANY) }
      CASE(prefetch_words) { prefetch_words(run, pc->a); NEXT(MAYBE(detach_expired)) }
      CASE(detach_expired) { if (run.core().attached == Attached::unknown) detach_expired(run); NEXT(MAYBE(pass_attached)) }
      CASE(has_attached) TEST(run.agent != nullptr && has_attached(*run.agent), MAYBE(jump))
      CASE(tick_attached) {
        if (has_attached(*run.agent)) status |= tick_attached(run, pc->kind_as<Phase>());
        NEXT(ANY)
      }
      CASE(pass_attached) {
        if (has_attached(*run.agent)) status |= succeeded;
        NEXT(MAYBE(every) MAYBE(resume_apart))
      }
      CASE(offer_attached) TEST(has_attached(*run.agent) && offer_attached(run, pc->a), ANY)
    }
    SUTRA_UNREACHABLE;

  no_answer:
    from = std::exchange(pc, no_plain_answer(run, routine, pc, r));
    last = r.real(from->a);
    DISPATCH;
  failed:
    GO(recover(run, routine, pc, r), ANY)
  }
}
// clang-format on

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#undef CASE
#undef DISPATCH
#undef GO
#undef GIVE
#undef REAL_FORMS
#undef EXTREME
#undef NEXT
#undef LEAP
#undef TABLE
#undef TEST
#undef TRY
#undef UPDATE_TASK
#undef MAYBE
#undef ANY
#undef FORMS
#undef FIELD
#undef REAL
#undef REAL_TEST
#undef INTEGER

Registers new_frame(Run& run, const Routine& routine) {
  static_assert(sizeof(Arena::Mark) <= registers::mark_count * register_size);
  const Registers frame(run.scratch.allocate(routine.frame_bytes, 16));
  store_as(frame.at(registers::scratch_mark), run.scratch.mark());
  return frame;
}

Status execute_for_value(Run& run, const Routine& routine) {
  return interpret(run, routine, routine.code, new_frame(run, routine), 0);
}

Status execute_with_scratch(Run& run, const Routine& routine) {
  const ArenaScope scope(run.scratch);
  return execute_for_value(run, routine);
}

}  // namespace sutra::detail
