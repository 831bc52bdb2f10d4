// The one loop that runs every rule. program/instructions.hpp says what each instruction does. The usual case of each
// is here, and the rest is a call, so that this stays in the processor's cache and takes little stack.
#include "runtime/interpreter.hpp"

#include <algorithm>
#include <cfloat>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "runtime/attributes.hpp"
#include "runtime/blocks.hpp"
#include "runtime/effects.hpp"
#include "runtime/nodes.hpp"
#include "runtime/values.hpp"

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
  const auto from = distance.operand<Point>(0);
  const auto to = distance.operand<Point>(1);
  const double gap = static_cast<double>(load_as<T>(r.field(from.base, from.offsets[axis]))) -
                     static_cast<double>(load_as<T>(r.field(to.base, to.offsets[axis])));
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

const Instruction* recover(const Routine& routine, const Instruction* pc, Registers r) {
  find_distances_again(routine, r);
  return pc->moved(routine.debug_at(pc).on_error);
}

/// A result that is not finite is an error only if the operands were.
SUTRA_NOINLINE const Instruction* not_finite(Run& run, const Routine& routine, const Instruction* pc, Registers r) {
  const Term& term = *locate(run, routine, pc);
  const Cell left = r.cell(pc->b);
  Cell right = pc->op < Opcode::add_k ? r.cell(pc->c) : make_real(pc->real());
  if (pc->op == Opcode::add_k && term.arithmetic() == Arithmetic::subtract) right = negated(right);
  r.set(pc->a,
        pc->op == Opcode::subtract_from_k ? arithmetic(run, term, right, left) : arithmetic(run, term, left, right));
  return run.failed ? recover(routine, pc, r) : pc + 1;
}

SUTRA_INLINE Cell gather(const EventPlan& plan, Registers r) {
  auto* const members = static_cast<Member*>(r.at(plan.space));
  Member* next = members;
  for (const EventPlan::Item& item : plan.items) {
    const Cell value = item.source == no_register ? item.member.value : r.cell(item.source);
    ::new (next++) Member{item.member.key, value};
  }
  return make_object({members, plan.items.size()});
}

/// Calls `use(data)` unless there is a run-time error.
template <class F>
SUTRA_NOINLINE void with_data(Run& run, const EventPlan& plan, Registers r, F use) {
  if (plan.items.empty()) return use(plan.site->data);
  const ArenaScope scope(run.scratch);
  Cell data = gather(plan, r);
  if (!plan.only_numbers && !is_flat(data)) data = frozen(run, data, plan.site->computed->place);
  if (run.failed) return;
  use(data);
  run.failed = false;
}

SUTRA_NOINLINE void tell_observer(Run& run, const Instruction& probe, Registers r) {
  Observer& observer = *run.observer;
  switch (probe.kind_as<ProbeKind>()) {
    case ProbeKind::begin_node: return observer.begin(probe.get<CompiledNode>());
    case ProbeKind::end_node: return observer.end(probe.get<CompiledNode>(), static_cast<Status>(probe.a));
    case ProbeKind::begin_condition: return observer.begin(probe.get<Term>());
    case ProbeKind::end_condition: return observer.end(probe.get<Term>(), probe.a != 0);
    case ProbeKind::operand: return observer.operand(r.cell(probe.a));
    case ProbeKind::scalar_operand: return is_scalar(r.cell(probe.a)) ? observer.operand(r.cell(probe.a)) : void();
    case ProbeKind::wrote: return observer.wrote(probe.get<PropertyWrite>(), r.cell(probe.a));
    case ProbeKind::cooling: return observer.cooling(load_time(run.words + probe.a) - run.now());
    case ProbeKind::ticking: return observer.ticking(probe.get<CompiledBlock>());
    case ProbeKind::handling: return observer.handling(probe.get<CompiledHandler>());
    case ProbeKind::begin_transition: return observer.begin(probe.get<CompiledTransition>());
    case ProbeKind::end_transition: return observer.end(probe.get<CompiledTransition>(), probe.a != 0);
  }
}

SUTRA_INLINE bool has_json_key(Run& run, std::uint32_t slot) {
  if (run.json.has_key(slot)) return true;
  const JsonKey& key = run.code->json_keys[slot];
  return run.json.find_key(key, run.base(key.read->root));
}

/// How far a key is past its range. Two of these can be joined by `|`, so that there is one branch.
SUTRA_INLINE std::uint64_t past(std::uint64_t key, KeyRange range) {
  return std::max(key - range.low, range.span) - range.span;
}

SUTRA_INLINE Cell clock_value(const AgentCore& core, Clock which) {
  if (which == Clock::dt) return make_real(core.dt);
  return which == Clock::time ? make_real(to_seconds(core.time)) : make_unsigned(core.ticks);
}

SUTRA_INLINE Status status_of(unsigned bits) { return static_cast<Status>(bits & ~(bits >> 1U)); }

}  // namespace

// Where the compiler has labels as values, each instruction ends in a jump of its own, which the processor guesses
// better than one that they all share.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define CASE(name)   \
  case Opcode::name: \
    label_##name:
#define DISPATCH goto* labels[static_cast<std::size_t>(pc->op)]
#else
#define CASE(name) case Opcode::name:
#define DISPATCH continue
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.
#define GO(target) \
  {                \
    pc = target;   \
    DISPATCH;      \
  }
#define NEXT GO(pc + 1)
#define LEAP                \
  {                         \
    status |= pc->raise;    \
    GO(pc->moved(pc->next)) \
  }
#define TABLE(index)   \
  {                    \
    pc += 1 + (index); \
    LEAP               \
  }
#define TEST(condition)       \
  {                           \
    if (condition) {          \
      SUTRA_KEEP_BRANCH;      \
      GO(pc->moved(pc->next)) \
    }                         \
    GO(pc->moved(pc->other))  \
  }
/// The statement has `term`, and may report a run-time error.
#define TRY(...)                                                  \
  {                                                               \
    [[maybe_unused]] const Term* term = locate(run, routine, pc); \
    __VA_ARGS__;                                                  \
    if (run.failed) goto failed;                                  \
  }
#define REAL(value)                                   \
  {                                                   \
    const double result = value;                      \
    if (!(std::fabs(result) <= DBL_MAX)) [[unlikely]] \
      goto no_finite_result;                          \
    r.set_real(pc->a, result);                        \
    NEXT                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
Status interpret(Run& run, const Routine& routine, const Instruction* from, const Registers r, unsigned status) {
#ifdef __GNUC__
#define SUTRA_LABEL(name) &&label_##name,
  static const void* const labels[] = {SUTRA_OPCODES(SUTRA_LABEL)};  // NOLINT(modernize-avoid-c-arrays): its size is not known here.
#undef SUTRA_LABEL
#endif
  const Instruction* pc = from;
  void* entity = run.entity;
  std::uint32_t* const words = run.words;
  r.set_address(registers::entity, entity);
  r.set_address(registers::game, run.game);

  for (;;) {
#ifdef __GNUC__
    DISPATCH;
#endif
    switch (pc->op) {
      // Control

      CASE(end) return status_of(status | pc->raise);
      CASE(jump) LEAP
      CASE(begin_list) {
        r.set_integer(pc->a, std::exchange(status, 0));
        NEXT
      }
      CASE(end_list) TABLE(static_cast<unsigned>(status_of(std::exchange(status, static_cast<unsigned>(r.integer(pc->a))))))
      CASE(call_condition) {
        locate(run, routine, pc);
        const Status result = execute_with_scratch(run, pc->get<Routine>());
        if (result == running) goto failed;
        TEST(result == success)
      }
      CASE(give) { run.value = r.cell(pc->a); NEXT }
      CASE(take) { r.set(pc->a, run.value); NEXT }
      CASE(begin_values) {
        run.work = 0;
        run.scratch.release(load_as<Arena::Mark>(r.at(pc->a)));
        NEXT
      }
      CASE(mark_scratch) { store_as(r.at(pc->a), run.scratch.mark()); NEXT }
      CASE(release_scratch) { run.scratch.release(load_as<Arena::Mark>(r.at(pc->a))); NEXT }
      CASE(probe) { tell_observer(run, *pc, r); NEXT }

      // Fields against constants

      CASE(range) TEST(pc->operand<Range>().margin(r.field(pc->b, pc->a)) >= 0)
      // One branch for both: the second comparison costs less than a second guess.
      CASE(ranges) TEST((pc->operand<Range>(0).margin(at_offset(entity, pc->a)) |
                         pc->operand<Range>(1).margin(at_offset(entity, pc->b))) >= 0)
      CASE(wide_range) TEST(pc->operand<KeyRange>().holds(wide_key(pc->kind_as<TypeKind>(), r.field(pc->b, pc->a))))
      CASE(text_is) TEST(*static_cast<const std::string*>(r.field(pc->b, pc->a)) == pc->get<Term>().value.text())
      CASE(json_ranges) {
        if (!has_json_key(run, pc->a) || !has_json_key(run, pc->b)) TEST(json_tests_hold(run, pc->get<JsonTests>()))
        TEST((past(run.json.key(pc->a), pc->operand<KeyRange>(0)) | past(run.json.key(pc->b), pc->operand<KeyRange>(1))) == 0)
      }

      // Loads

      CASE(constant) { r.set(pc->a, constant_in(*pc)); NEXT }
      CASE(move) { r.set(pc->a, r.cell(pc->b)); NEXT }
      CASE(load_f32) { r.set_real(pc->a, load_as<float>(r.field(pc->b, pc->c)), Origin::single); NEXT }
      CASE(load_i32) { r.set_integer(pc->a, load_as<std::int32_t>(r.field(pc->b, pc->c))); NEXT }
      CASE(load_number) { r.set(pc->a, load_number(pc->kind_as<TypeKind>(), r.field(pc->b, pc->c))); NEXT }
      CASE(load_value) { r.set(pc->a, run.access().load(static_cast<ShapeId>(pc->k), r.field(pc->b, pc->c))); NEXT }
      CASE(load_json) { r.set(pc->a, run.json.read(pc->get<PropertyRead>(), r.field(pc->b, 0))); NEXT }
      CASE(prefetch_json) { prefetch_members(entity); NEXT }
      CASE(clock) { r.set(pc->a, clock_value(run.core(), pc->kind_as<Clock>())); NEXT }
      CASE(event) { r.set(pc->a, run.queue.event); NEXT }
      CASE(event_member) {
        const Cell& event = run.queue.event;
        const Term& term = pc->get<Term>();
        r.set(pc->a, event.tag == Tag::object ? quick_member_of(event, term.value.text()) : member(run, term, event));
        NEXT
      }
      CASE(option) {
        r.set(pc->a, given_option(run, pc->get<Term>()));
        TEST(r.tag(pc->a) != Tag::missing)
      }
      CASE(member) { r.set(pc->a, member(run, pc->get<Term>(), r.cell(pc->b))); NEXT }
      CASE(index) { r.set(pc->a, index(run, r.cell(pc->b), r.cell(pc->c))); NEXT }
      CASE(watch) {
        if (r.tag(pc->a) == Tag::missing) TRY(report_missing(run, *term); find_distances_again(routine, r))
        NEXT
      }

      // Reals

      CASE(to_real) { r.set_real(pc->a, r.cell(pc->b).to_double()); NEXT }
      CASE(add) REAL(r.real(pc->b) + r.real(pc->c))
      CASE(subtract) REAL(r.real(pc->b) - r.real(pc->c))
      CASE(multiply) REAL(r.real(pc->b) * r.real(pc->c))
      CASE(divide) {
        // A game may have asked the processor to trap on a division by zero.
        if (r.real(pc->c) == 0) [[unlikely]] goto no_finite_result;
        REAL(r.real(pc->b) / r.real(pc->c))
      }
      CASE(add_k) REAL(r.real(pc->b) + pc->real())
      CASE(multiply_k) REAL(r.real(pc->b) * pc->real())
      CASE(divide_k) REAL(r.real(pc->b) / pc->real())
      CASE(subtract_from_k) REAL(pc->real() - r.real(pc->b))
      CASE(min) { r.set_real(pc->a, lesser(r.real(pc->b), r.real(pc->c))); NEXT }
      CASE(max) { r.set_real(pc->a, greater(r.real(pc->b), r.real(pc->c))); NEXT }
      CASE(min_k) { r.set_real(pc->a, std::min(r.real(pc->b), pc->real())); NEXT }
      CASE(max_k) { r.set_real(pc->a, std::max(r.real(pc->b), pc->real())); NEXT }
      CASE(distance) { find_distance(*pc, r); GO(pc + 2) }
      CASE(distance_2f) {
        r.set_real(pc->a, std::sqrt(gap_on_axis<float>(*pc, r, 0) + gap_on_axis<float>(*pc, r, 1)));
        GO(pc + 2)
      }
      CASE(less) TEST(r.real(pc->a) < r.real(pc->b))
      CASE(less_equal) TEST(r.real(pc->a) <= r.real(pc->b))
      CASE(equal) TEST(r.real(pc->a) == r.real(pc->b))
      CASE(less_k) TEST(r.real(pc->a) < pc->real())
      CASE(greater_k) TEST(r.real(pc->a) > pc->real())

      // Integers

      CASE(add_int) { r.set_integer(pc->a, r.integer(pc->b) + r.integer(pc->c)); NEXT }
      CASE(subtract_int) { r.set_integer(pc->a, r.integer(pc->b) - r.integer(pc->c)); NEXT }
      CASE(multiply_int) { r.set_integer(pc->a, r.integer(pc->b) * r.integer(pc->c)); NEXT }
      CASE(remainder_int) {
        if (r.integer(pc->c) == 0) TRY(static_cast<void>(arithmetic(run, *term, r.cell(pc->b), r.cell(pc->c))))
        r.set_integer(pc->a, r.integer(pc->b) % r.integer(pc->c));
        NEXT
      }
      CASE(add_int_k) { r.set_integer(pc->a, r.integer(pc->b) + pc->integer()); NEXT }
      CASE(multiply_int_k) { r.set_integer(pc->a, r.integer(pc->b) * pc->integer()); NEXT }
      CASE(less_int) TEST(r.integer(pc->a) < r.integer(pc->b))
      CASE(equal_int) TEST(r.integer(pc->a) == r.integer(pc->b))
      CASE(less_int_k) TEST(r.integer(pc->a) < pc->integer())
      CASE(equal_int_k) TEST(r.integer(pc->a) == pc->integer())

      // Values of any type

      CASE(or_zero) { r.set(pc->a, or_zero(r.cell(pc->b))); NEXT }
      CASE(need_number) {
        const Cell value = or_zero(r.cell(pc->b));
        if (!value.is_number()) TRY(refuse_number(run, *term, value, pc->get<std::string_view>()))
        r.set(pc->a, value);
        NEXT
      }
      CASE(freeze) {
        const Cell value = r.cell(pc->b);
        TRY(r.set(pc->a, pc->kind != 0 ? comparable(run, value, *term) : frozen(run, value, term->place)))
        NEXT
      }
      CASE(arithmetic) {
        Cell result = quick_calculate(r.cell(pc->b), pc->kind_as<Arithmetic>(), r.cell(pc->c));
        if (result.tag == Tag::missing) TRY(result = arithmetic(run, *term, r.cell(pc->b), r.cell(pc->c)))
        r.set(pc->a, result);
        NEXT
      }
      CASE(number_function) {
        const Cell result = calculate(pc->kind_as<NumberFunction>(), r.cell(pc->b));
        if (result.tag == Tag::missing) TRY(refuse_root(run, *term, r.cell(pc->b)))
        r.set(pc->a, result);
        NEXT
      }
      CASE(negate) { r.set(pc->a, negated(r.cell(pc->b))); NEXT }
      CASE(extreme) { r.set(pc->a, extreme(r.cell(pc->b), r.cell(pc->c), pc->kind != 0)); NEXT }
      CASE(any_distance) { TRY(r.set(pc->a, any_distance(run, *term, r.cell(pc->b), r.cell(pc->c)))) NEXT }
      CASE(random) { r.set_real(pc->a, next_fraction(run.core().random)); NEXT }
      CASE(random_int) { TRY(r.set(pc->a, random_integer(run, *term, r.cell(pc->b), r.cell(pc->c)))) NEXT }
      CASE(collect) { r.set(pc->a, collect(run, pc->get<Term>(), r.at(pc->b))); NEXT }
      CASE(pass) {
        void* argument = r.bits_at(pc->a);
        if (!is_numeric(pc->kind_as<TypeKind>()) || !quick_store(pc->kind_as<TypeKind>(), argument, r.cell(pc->b)))
          TRY(argument = pass_argument(run, *term, static_cast<std::size_t>(pc->k), r.cell(pc->b)))
        ::new (r.at(pc->c)) void*(argument);
        NEXT
      }
      CASE(call_game) {
        const auto* arguments = static_cast<void* const*>(r.at(pc->b));
        if (is_numeric(pc->kind_as<TypeKind>())) {
          pc->get<Callback>().call(entity, run.game, arguments, r.bits_at(pc->a));
          r.set(pc->a, load_number(pc->kind_as<TypeKind>(), r.bits_at(pc->a)));
        } else {
          r.set(pc->a, call_game(run, *locate(run, routine, pc), arguments));
        }
        NEXT
      }
      CASE(compare) {
        const Cell a = r.cell(pc->a);
        const Cell b = r.cell(pc->b);
        if (is_scalar(a) && is_scalar(b)) TEST(quick_compare(a, pc->kind_as<Comparator>(), b))
        bool held = false;
        TRY(held = compare_any(run, (*term)[0], a, term->comparator(), (*term)[1], b))
        TEST(held)
      }
      CASE(truthy) TEST(truthy(r.cell(pc->a)))
      CASE(present) TEST(r.tag(pc->a) != Tag::missing && r.cell(pc->a).origin != Origin::absent)
      CASE(contains) {
        bool held = false;
        TRY(held = contains(run, *term, r.cell(pc->a), r.cell(pc->b)))
        TEST(held)
      }
      CASE(in_state) TEST(in_state(run, pc->get<StateQuery>()))
      CASE(begin_loop) { TRY(::new (r.at(pc->a)) LoopState(begin_loop(run, *term, r.cell(pc->b)))) NEXT }
      CASE(next_item) {
        LoopState& loop = *std::launder(static_cast<LoopState*>(r.at(pc->a)));
        if (loop.next == loop.length) GO(pc->moved(pc->other))
        if (++run.work > limits::loop_items) TRY(refuse_work(run, *term))
        const std::size_t item = loop.next++;
        if (pc->kind_as<TypeKind>() == TypeKind::record)
          r.set(pc->c, make_reference(Tag::bound, at_offset(loop.first, item * loop.stride), loop.shape));
        else if (is_numeric(pc->kind_as<TypeKind>()))
          r.set(pc->c, load_number(pc->kind_as<TypeKind>(), at_offset(loop.first, item * loop.stride)));
        else
          r.set(pc->c, run.access().item(r.cell(pc->b), item));
        GO(pc->moved(pc->next))
      }

      // Attributes

      CASE(call_attribute) { TRY(r.set(pc->a, read_attribute(run, pc->get<CompiledAttribute>(), pc->kind != 0))) NEXT }
      CASE(apply_modifiers) { TRY(r.set(pc->a, apply_modifiers(run, pc->get<CompiledAttribute>(), r.cell(pc->a)))) NEXT }
      CASE(need_attribute) {
        if (r.tag(pc->a) >= Tag::string) TRY(refuse_attribute(run, pc->get<CompiledAttribute>(), r.cell(pc->a)))
        NEXT
      }
      CASE(announce) {
        if (!is_announced(words + pc->b, r.cell(pc->a))) [[unlikely]] {
          announce(run, pc->get<CompiledAttribute>(), r.cell(pc->a));
          find_distances_again(routine, r);
        }
        NEXT
      }
      CASE(queue_is_empty) TEST(run.queue.empty())

      // Writes

      CASE(store_f32) {
        if (!(std::fabs(r.real(pc->a)) <= FLT_MAX)) [[unlikely]] goto write;
        store_as(r.field(pc->b, pc->c), static_cast<float>(r.real(pc->a)));
        LEAP
      }
      CASE(store_i32) {
        if (!quick_store(TypeKind::i32, r.field(pc->b, pc->c), r.cell(pc->a))) [[unlikely]] goto write;
        LEAP
      }
      CASE(store_number) {
        if (!quick_store(pc->kind_as<TypeKind>(), r.field(pc->b, pc->c), r.cell(pc->a))) goto write;
        LEAP
      }
      CASE(write) write: { TRY(write_property(run, pc->get<PropertyWrite>(), r.cell(pc->a), true)) LEAP }
      CASE(check_write) {
        if (!is_numeric(pc->kind_as<TypeKind>()) || !quick_store(pc->kind_as<TypeKind>(), nullptr, r.cell(pc->a)))
          TRY(write_property(run, pc->get<PropertyWrite>(), r.cell(pc->a), false))
        NEXT
      }
      CASE(lacks_field) TEST(lacks_field(run, pc->get<PropertyWrite>()))

      // Events

      CASE(fire) {
        const auto& site = pc->get<EventSite>();
        if (BufferState* buffer = run.sink->buffer) [[unlikely]]
          buffer->add(run.sink->row, site, site.data);
        else
          tell_listeners(run, run.sink->routes[pc->a], Event(site, site.data, entity));
        LEAP
      }
      CASE(fire_computed) {
        const auto& plan = pc->get<EventPlan>();
        const Cell data = gather(plan, r);
        if (BufferState* buffer = run.sink->buffer)
          buffer->add(run.sink->row, *plan.site, data);
        else
          tell_listeners(run, run.sink->routes[pc->a], Event(*plan.site, data, entity));
        LEAP
      }
      CASE(fire_any) {
        const auto& plan = pc->get<EventPlan>();
        TRY(with_data(run, plan, r, [&run, &plan](const Cell& data) { fire(run, *plan.site, data); }))
        LEAP
      }
      CASE(request) {
        const auto& plan = pc->get<EventPlan>();
        const std::int64_t duration = pc->a == no_register ? plan.node->amount : r.integer(pc->a);
        TRY(with_data(run, plan, r, [&run, &plan, duration](const Cell& data) { request(run, plan, data, duration); }))
        LEAP
      }
      CASE(task) {
        const auto& plan = pc->get<EventPlan>();
        Status result = running;
        if (words[pc->a] == task_running && plan.only_numbers) [[likely]] {
          const Cell data = plan.items.empty() ? plan.site->data : gather(plan, r);
          run.json.forget();
          result = plan.update(plan.update_target, entity, run.game,
                               Task(*run.agent, run.instance, *plan.node, data, run.core().dt, false), words + plan.state_word);
          if (result == running) LEAP
          finish_task(run, *plan.node, result, data);
          TABLE(static_cast<unsigned>(result))
        }
        Status stepped = running;
        TRY(with_data(run, plan, r, [&run, &plan, &stepped](const Cell& data) { stepped = step_task(run, plan, data); }))
        if (stepped == running) LEAP
        TABLE(static_cast<unsigned>(stepped))
      }
      CASE(consume) { run.queue.consumed = true; NEXT }
      CASE(is_consumed) TEST(run.queue.consumed)

      // Running nodes

      CASE(resume) TABLE(words[pc->a])
      CASE(word_is) TEST(words[pc->a] == pc->b)
      CASE(set_word) { words[pc->a] = pc->b; LEAP }
      CASE(take_side) {
        if (words[pc->a] != pc->b) {
          if (words[pc->a] != 0) {
            halt(run, pc->get<CompiledNode>());
            find_distances_again(routine, r);
          }
          words[pc->a] = pc->b;
        }
        LEAP
      }
      CASE(settle) {
        if (words[pc->a] > pc->c) {
          halt_running_child(run, pc->get<CompiledNode>());
          find_distances_again(routine, r);
        }
        words[pc->a] = pc->b;
        LEAP
      }
      CASE(halt) { halt(run, pc->get<CompiledNode>()); find_distances_again(routine, r); NEXT }
      CASE(draw_order) { TRY(draw_order(run, pc->get<CompiledNode>(), pc->a != no_register ? r.cell(pc->a) : Cell())) NEXT }
      CASE(pick_child) {
        const auto& node = pc->get<CompiledNode>();
        const auto turn = static_cast<std::size_t>(r.integer(pc->a));
        TABLE(turn < node.children.size() ? words[node.word + words::children + turn] : turn)
      }
      CASE(settle_turn) {
        const auto& node = pc->get<CompiledNode>();
        const auto mark = static_cast<std::uint32_t>(r.integer(pc->a)) + 1;
        if (words[node.word] > mark) halt_running_child(run, node);
        words[node.word] = pc->kind != 0 ? mark : 0;
        LEAP
      }
      CASE(count_children) {
        const auto ended = count_children(run, pc->get<CompiledNode>());
        r.set_integer(pc->a, ended[0]);
        r.set_integer(pc->b, ended[1]);
        NEXT
      }
      CASE(measure) { TRY(r.set_integer(pc->a, measure(run, *term, r.cell(pc->b), pc->kind != 0))) NEXT }
      CASE(load_word) { r.set_integer(pc->a, words[pc->b]); NEXT }
      CASE(store_word) { words[pc->a] = static_cast<std::uint32_t>(r.integer(pc->b)); NEXT }
      CASE(load_time) { r.set_integer(pc->a, load_time(words + pc->b)); NEXT }
      CASE(store_time) { store_time(words + pc->a, r.integer(pc->b) + (pc->kind != 0 ? run.now() : 0)); NEXT }
      CASE(elapsed) TEST(run.now() - load_time(words + pc->a) >= pc->integer())
      CASE(wait) {
        if (words[pc->a] == 0) {
          words[pc->a] = 1;
          store_time(words + pc->b, run.now() + pc->integer());
        }
        if (run.now() < load_time(words + pc->b)) LEAP
        words[pc->a] = 0;
        TABLE(0U)
      }
      CASE(call_map) {
        r.set_address(pc->a, entity);
        r.set_address(registers::entity, run.entity = entity = call_map(run, pc->get<Callback>()));
        NEXT
      }
      CASE(restore_entity) {
        r.set_address(registers::entity, run.entity = entity = r.field(pc->a, 0));
        run.json.forget();
        NEXT
      }

      // Blocks

      CASE(is_active) TEST(words[pc->a] >= block_first_entry)
      CASE(after_is_up) TEST(computed_time_is_up(run, pc->get<CompiledTransition>()))
      CASE(transition) { take_transition(run, pc->get<CompiledTransition>()); find_distances_again(routine, r); LEAP }
      CASE(try_transitions) { take_due_transition(run, pc->get<CompiledBlock>()); NEXT }
      CASE(call_behavior) { call_behavior(run, pc->get<CompiledBlock>(), pc->kind_as<Hook>(), pc->a); NEXT }
      CASE(detach_expired) { detach_expired(run); NEXT }
      CASE(has_attached) TEST(!attached_to(*run.agent).empty())
      CASE(tick_attached) {
        if (!attached_to(*run.agent).empty()) status |= tick_attached(run, pc->kind_as<Phase>());
        NEXT
      }
      CASE(offer_attached) TEST(!attached_to(*run.agent).empty() && offer_attached(run, pc->a))
    }
    SUTRA_UNREACHABLE;

  no_finite_result:
    GO(not_finite(run, routine, pc, r))
  failed:
    GO(recover(routine, pc, r))
  }
}
// clang-format on

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#undef CASE
#undef DISPATCH
#undef GO
#undef NEXT
#undef LEAP
#undef TABLE
#undef TEST
#undef TRY
#undef REAL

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
