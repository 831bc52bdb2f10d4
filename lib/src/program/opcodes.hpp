// The instruction set: a row for each opcode. What one does is its body, in runtime/instructions/bodies/.
//
// A routine has a frame of registers, each a Cell. Every instruction leaves a whole Cell, so any can read what any
// other wrote, and knowing a type only lets one skip the look at the tag.
//
// The status is that of the innermost list that is being gathered, as bits: 1 if a node succeeded, 2 if one is running.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sutra::detail {

/// Where an instruction goes on.
enum class Flow : std::uint8_t {
  straight,  // To the one after it.
  test,      // To `next` if it holds, and else to `other`.
  jump,      // To `next`, after adding its `status` to the routine's.
  table,     // By one of the `jump`s that follow it.
  either,    // As `jump`, or as `table`.
  end,
};

/// What an operand is.
enum class OperandRole : std::uint8_t {
  none,
  in,   // A register that is read, or the first of several. It may be `no_register`.
  out,  // A register that is written, and perhaps read first.
  number,
  word,  // The index of one of the agent's words.
  // These may differ between platforms, or with what else the game binds, so native code reads them from the bytecode.
  temporary,  // Bytes of the frame, after the registers, for a point or a struct.
  offset,     // Of a field in a struct, or of an argument's address in the frame.
  shape,
  channel,
  // Only k is one of these.
  integer,
  real,
  bits,  // Of the Cell whose first half is b and c.
  // An index into the routine's pool, of a:
  cell,
  term,
  node,
  block,
  transition,
  variable,
  attribute,
  site,
  plan,
  write,
  read,
  access,
  other,
};

/// Flags of an opcode.
namespace effects {
/// It may report a run-time error, or have no answer because of null. It then goes where its DebugInfo says.
inline constexpr unsigned fails = 1;
/// The 32 bytes after it are more operands.
inline constexpr unsigned wide = 2;
/// If A is a real, it is in the accumulator too. See OperandForm.
inline constexpr unsigned accumulates = 4;
}  // namespace effects

// A, B and C are the registers that `a`, `b` and `c` name, and K is `k` or what that names in the pool.
// clang-format off

// A typed instruction has a form for each place that its operands x and y can be in: see OperandForm.
#define SUTRA_FORMS(X, name, flow, a, k, flags) \
  X(name,      flow, a, in,     in,     none, flags) \
  X(name##_rf, flow, a, in,     offset, k,    flags) \
  X(name##_rk, flow, a, in,     none,   k,    flags) \
  X(name##_fr, flow, a, offset, in,     none, flags) \
  X(name##_ff, flow, a, offset, offset, k,    flags) \
  X(name##_fk, flow, a, offset, none,   k,    flags)
#define SUTRA_REAL_FORMS(X, name, flow, a, flags) SUTRA_FORMS(X, name, flow, a, real, flags) \
  X(name##_ar, flow, a, in,     in,     none, flags) \
  X(name##_af, flow, a, in,     offset, real, flags) \
  X(name##_ak, flow, a, in,     none,   real, flags)

#define SUTRA_OPCODES(X) \
  /* Name             Flow      a       b       c          k           Effects */ \
  /* Control */ \
  X(end,              end,      none,   none,   none,      none,       0)  /* Returns the status, with its own added. */ \
  X(jump,             jump,     none,   none,   none,      none,       0) \
  X(begin_list,       straight, out,    none,   none,      none,       0)  /* A = the status, which starts afresh. */ \
  X(end_list,         table,    in,     none,   none,      none,       0)  /* By the status as a Status, which then becomes A again. */ \
  X(call_condition,   test,     none,   none,   none,      other,      fails)  /* The Routine succeeds. */ \
  X(give,             straight, in,     none,   none,      none,       0)  /* Makes A the routine's value. */ \
  X(take,             straight, out,    none,   none,      none,       0)  /* A = the value that the routine was given. */ \
  X(mark_scratch,     straight, out,    none,   none,      none,       0)  /* A = a mark of the scratch memory. */ \
  X(release_scratch,  straight, in,     none,   none,      none,       0)  /* Frees the scratch memory since mark A. */ \
  X(probe,            straight, number, none,   none,      other,      0)  /* Tells the tracer: see ProbeKind. */ \
  /* Fields against constants */ \
  X(range,            test,     offset, none,   none,      none,       wide)  /* The Range holds of the entity's bytes at a. */ \
  X(range_and_side,   test,     offset, none,   word,      node,       wide)  /* The same, with a `take_side` to mark `kind` if so, and to mark `status` if not. */ \
  X(ranges,           test,     offset, offset, none,      none,       wide)  /* Both Ranges hold, at a and at b. In a batch, the halves of k are their columns. */ \
  X(range_at,         test,     offset, in,     none,      none,       wide)  /* As `range`, of the struct B. */ \
  X(short_range,      test,     offset, in,     none,      none,       wide)  /* The same of a field of `kind` bytes, which is one or two. */ \
  X(wide_range,       test,     offset, in,     none,      none,       wide)  /* The KeyRange holds of 64 bits of type `kind`. */ \
  X(text_is,          test,     offset, in,     none,      term,       0)  /* The std::string at a of B is the constant. */ \
  X(json_ranges,      test,     number, number, none,      other,      wide | fails)  /* Both KeyRanges hold, of the keys in cache slots a and b. K is their JsonTests. */ \
  /* Loads */ \
  X(constant,         straight, out,    none,   none,      bits,       0) \
  X(constant_and_jump, jump,    out,    none,   none,      bits,       0) \
  X(load_constant,    straight, out,    none,   none,      cell,       0)  /* A text, a list or an object. */ \
  X(move,             straight, out,    in,     none,      none,       0) \
  X(load_f32,         straight, out,    in,     offset,    none,       accumulates)  /* A = the field at c of B. */ \
  X(load_i32,         straight, out,    in,     offset,    none,       0) \
  X(load_number,      straight, out,    in,     offset,    none,       0)  /* The same for type `kind`. */ \
  X(load_struct,      straight, out,    in,     offset,    shape,      0)  /* The same for a struct or a list of shape k. */ \
  X(load_value,       straight, out,    in,     offset,    shape,      0)  /* The same for any shape. */ \
  X(load_json,        straight, out,    in,     none,      read,       0) \
  X(begin_json,       straight, none,   none,   none,      none,       0)  /* Forgets the JSON of the last call. If `kind` is 1, prefetches the entity. */ \
  X(call_getter,      straight, out,    in,     temporary, access,     0)  /* A = what the getter gives of the struct in B, which may build it in c. */ \
  X(expected_member,  straight, out,    in,     none,      access,     fails)  /* As `member`, and at an offset if B is the struct or the handle that is expected. */ \
  X(member,           straight, out,    in,     none,      term,       fails)  /* A = the member of B that the term names. */ \
  X(item,             test,     out,    in,     in,        access,     0)  /* The game's list in B has an item at the integer C. If so, A = that. */ \
  X(index,            straight, out,    in,     in,        term,       0)  /* A = B[C]. */ \
  X(length,           straight, out,    in,     none,      other,      0)  /* A = how many items B has, which is a list of the TypeInfo. */ \
  X(clock,            straight, out,    none,   none,      none,       accumulates)  /* A = the Clock `kind`. */ \
  X(event,            straight, out,    none,   none,      none,       0)  /* A = the event's data. */ \
  X(event_member,     straight, out,    none,   none,      term,       0) \
  X(option,           test,     out,    word,   none,      term,       0)  /* The behavior was given the option. If so, A = that. */ \
  X(live,             straight, out,    in,     none,      none,       0)  /* A = B, or null if that is a dead handle. */ \
  /* Typed arithmetic: A = x + y and so on. Of a test of reals, a field that is y is multiplied by k first. */ \
  SUTRA_REAL_FORMS(X, add,           straight, out,  fails | accumulates) \
  SUTRA_REAL_FORMS(X, subtract,      straight, out,  fails | accumulates) \
  SUTRA_REAL_FORMS(X, subtract_from, straight, out,  fails | accumulates)  /* y - x */ \
  SUTRA_REAL_FORMS(X, multiply,      straight, out,  fails | accumulates) \
  SUTRA_REAL_FORMS(X, divide,        straight, out,  fails | accumulates) \
  SUTRA_REAL_FORMS(X, min,           straight, out,  accumulates) \
  SUTRA_REAL_FORMS(X, max,           straight, out,  accumulates) \
  SUTRA_REAL_FORMS(X, less,          test,     none, 0) \
  SUTRA_REAL_FORMS(X, less_equal,    test,     none, 0) \
  SUTRA_REAL_FORMS(X, greater,       test,     none, 0) \
  SUTRA_REAL_FORMS(X, greater_equal, test,     none, 0) \
  SUTRA_REAL_FORMS(X, equal,         test,     none, 0) \
  /* The same of integers, where the result is known to fit. */ \
  SUTRA_FORMS(X, add_int,       straight, out,  integer, 0) \
  SUTRA_FORMS(X, subtract_int,  straight, out,  integer, 0) \
  SUTRA_FORMS(X, multiply_int,  straight, out,  integer, 0) \
  SUTRA_FORMS(X, remainder_int, straight, out,  integer, fails) \
  SUTRA_FORMS(X, min_int,       straight, out,  integer, 0) \
  SUTRA_FORMS(X, max_int,       straight, out,  integer, 0) \
  SUTRA_FORMS(X, less_int,      test,     none, integer, 0) \
  SUTRA_FORMS(X, equal_int,     test,     none, integer, 0) \
  X(to_real,          straight, out,    in,     none,      none,       accumulates)  /* A = B, which is any number, as a real. */ \
  X(distance,         straight, out,    number, none,      none,       wide)  /* Between two Points, which have b axes of type `kind`. */ \
  X(distance_2f,      straight, out,    number, none,      none,       wide | accumulates)  /* The same for two axes of float. */ \
  X(distance_apart,   straight, out,    in,     number,    none,       accumulates)  /* The same for c axes, whose ends are pairs of numbers from B on. */ \
  X(direction,        straight, out,    in,     in,        none,       accumulates)  /* An axis of `normalize`: the number B over the length C, or 0 if that is. */ \
  /* Values of any type */ \
  X(need_number,      straight, out,    in,     none,      other,      fails)  /* A = B, which must be a number, as the string_view needs one. */ \
  X(need_value,       straight, in,     none,   none,      none,       fails)  /* A must not be missing. */ \
  X(freeze,           straight, out,    in,     none,      none,       fails)  /* A = a copy of B that stays as it is. If `kind` is 1, only of what needs that to be compared. */ \
  X(copy_struct,      straight, out,    in,     temporary, shape,      fails)  /* The same, but a struct of shape k and `kind` bytes stays one, in c. With no term, any other value stays as it is. */ \
  X(open_struct,      straight, out,    in,     temporary, none,       0)  /* A = B, and if that is such a copy, as an object in c. */ \
  X(arithmetic,       straight, out,    in,     in,        temporary,  fails)  /* A = B and C joined by the Arithmetic `kind`. */ \
  X(number_function,  straight, out,    in,     none,      none,       fails)  /* A = the NumberFunction `kind` of the number B. */ \
  X(negate,           straight, out,    in,     none,      none,       0) \
  X(extreme,          straight, out,    in,     in,        none,       0)  /* A = the greater of the numbers B and C; if `kind` is 1, the lesser. */ \
  X(any_distance,     straight, out,    in,     in,        none,       fails) \
  X(random,           straight, out,    none,   none,      none,       0) \
  X(random_int,       straight, out,    in,     in,        none,       fails) \
  X(call_builtin,     straight, out,    in,     number,    temporary,  fails)  /* A = the Builtin `kind` of the c registers from B on. */ \
  X(collect,          straight, out,    in,     none,      term,       fails)  /* A = the list or object whose parts are in the registers from B on. */ \
  X(pass,             straight, out,    in,     offset,    integer,    fails)  /* Puts at c in the frame the address of B as argument k. A plain number of type `kind` is kept in A. */ \
  X(pass_struct,      straight, none,   in,     offset,    offset,     0)  /* The same for the struct at offset k of B, which is of the parameter's type. */ \
  X(call_game,        straight, out,    number, none,      other,      0)  /* A = the Callback of the addresses at b in the frame. `kind` is its type if that is a plain number. */ \
  X(compare,          test,     in,     in,     none,      none,       fails)  /* A and B stand as the Comparator `kind` says. */ \
  X(compare_number,   test,     in,     none,   none,      bits,       fails)  /* The same of A and a number that a float holds. */ \
  X(truthy,           test,     in,     none,   none,      none,       fails) \
  X(present,          test,     in,     none,   none,      none,       0)  /* A is neither missing nor null. If `kind` is 1, null will do. */ \
  X(alive,            test,     in,     none,   none,      none,       0)  /* A is neither of those, nor a dead handle. */ \
  X(contains,         test,     in,     in,     none,      none,       fails)  /* A is in B. */ \
  X(in_state,         test,     none,   none,   none,      other,      0)  /* The StateQuery holds. */ \
  /* Loops over lists */ \
  X(begin_loop,       straight, out,    in,     none,      none,       fails)  /* A and the register after it = a LoopState for the list B. */ \
  X(begin_array,      straight, out,    in,     offset,    access,     0)  /* The same for the game's list at c of B, whose items are side by side. */ \
  X(next_item,        test,     out,    in,     out,       none,       fails)  /* Loop A has another item of the list B. If so, C = that, of type `kind`. */ \
  X(keep_best,        straight, out,    in,     in,        none,       fails)  /* If the score B beats A's, by the Builtin `kind`, A and the next = it and the index of loop C. */ \
  X(best_item,        straight, out,    in,     in,        none,       0)  /* A = the item of the list B at index C, or null if there is none. */ \
  X(begin_gathering,  straight, out,    none,   in,        none,       fails)  /* A = an empty list with room for every item of loop C. */ \
  X(gather_item,      straight, out,    in,     in,        none,       fails)  /* Adds to list A a copy of B; or if `kind` is 1, the index of loop C's item. */ \
  X(fetch_items,      straight, out,    in,     none,      none,       0)  /* Puts the items of the list B in the place of their indices in A. */ \
  /* Variables. But for the first, each is among the words that the routine runs on. */ \
  X(read_variable,    straight, out,    none,   none,      variable,   0) \
  X(load_variable,    straight, out,    word,   none,      variable,   0)  /* Of one that has a Cell. */ \
  X(load_pooled,      straight, out,    word,   none,      variable,   0)  /* Of one that has one word. */ \
  X(view_struct,      straight, out,    word,   shape,     variable,   0)  /* Of one that has room for a struct of shape c. A may be that struct. */ \
  X(compare_variable, test,     word,   none,   none,      bits,       0)  /* The number variable and the constant stand as the Comparator `kind` says. */ \
  X(variable_is,      test,     word,   none,   none,      cell,       0)  /* The text variable is that text. */ \
  X(end_variables,    straight, none,   none,   none,      node,       0) \
  /* Attributes */ \
  X(cached_field,     test,     out,    word,   offset,    attribute,  0)  /* Its cache is good for the entity's field at c. If so, A = its value. */ \
  X(cached_base,      test,     out,    word,   none,      attribute,  0)  /* The same for the base A. */ \
  X(call_attribute,   straight, out,    none,   none,      attribute,  fails)  /* A = its value, or if `kind` is 1 its base. */ \
  X(apply_modifiers,  straight, out,    none,   none,      attribute,  fails)  /* Passes A through the agent's list of modifiers. */ \
  X(need_attribute,   straight, in,     none,   none,      attribute,  fails)  /* A must be a value that it can have. */ \
  X(announce,         straight, in,     word,   in,        attribute,  0)  /* Queues `changed:` unless A is its last value, and caches A for the base C. */ \
  X(queue_is_empty,   test,     none,   none,   none,      none,       0) \
  /* Writes of A. Each typed one is a `write` if the value does not fit at once. */ \
  X(store_f32,        jump,     in,     in,     offset,    write,      fails)  /* The real goes to the field at c of B. */ \
  X(store_f32_a,      jump,     in,     in,     offset,    write,      fails)  /* The same from the accumulator. */ \
  X(store_i32,        jump,     in,     in,     offset,    write,      fails) \
  X(store_number,     jump,     in,     in,     offset,    write,      fails)  /* The same for any value, to a field of type `kind`. */ \
  X(store_event,      jump,     in,     none,   none,      write,      fails) \
  X(store_variable,   jump,     in,     word,   number,    write,      fails)  /* To a variable's Cell, if bit Tag of c is set. */ \
  X(store_struct,     jump,     in,     word,   none,      write,      fails)  /* To a variable that holds a struct of `kind` bytes. */ \
  X(write,            jump,     in,     none,   in,        write,      fails)  /* Any path. Its computed steps are in the registers from C on. */ \
  X(check_write,      straight, in,     none,   in,        write,      fails)  /* Only asks whether it would fit. `kind` is the type of a plain field. */ \
  X(check_i32,        straight, in,     none,   none,      write,      fails) \
  X(lacks_field,      test,     none,   none,   none,      write,      0)  /* The entity has no value there. */ \
  /* Events and tasks */ \
  X(fire,             jump,     channel,none,   none,      site,       0)  /* Tells of an action with fixed data, on channel a. */ \
  X(fire_computed,    jump,     channel,none,   none,      plan,       0)  /* The same with values from registers, which need no copy. */ \
  X(fire_any,         jump,     none,   none,   none,      plan,       fails)  /* The same with any data, and a tracer hears it too. */ \
  X(request,          jump,     in,     none,   none,      plan,       fails)  /* Queues an emit, goto, attach or detach. A is a computed duration. */ \
  X(task,             either,   word,   none,   none,      plan,       fails)  /* Starts or updates it. By its Status, or as a jump if it has only begun to run. See TaskData. */ \
  X(consume,          jump,     none,   none,   none,      none,       0) \
  X(is_consumed,      test,     none,   none,   none,      none,       0) \
  /* Running nodes */ \
  X(resume,           table,    word,   none,   none,      none,       0)  /* By that word. */ \
  X(resume_early,     table,    word,   none,   none,      none,       0)  /* The same. It branches on the word at once, as a wrong guess costs more the later it is found. */ \
  X(word_is,          test,     word,   number, none,      none,       0) \
  X(set_word,         jump,     word,   number, none,      none,       0) \
  X(take_side,        jump,     word,   number, none,      node,       0)  /* The same, but if it was another mark the node is halted first. */ \
  X(settle,           jump,     word,   number, number,    node,       0)  /* The same, but if it was more than c, that child is halted first. */ \
  X(halt,             straight, none,   none,   none,      node,       0) \
  X(draw_order,       straight, in,     none,   none,      node,       fails)  /* Shuffles its children, by the weights A if it has any. */ \
  X(rank_children,    straight, in,     word,   number,    node,       fails)  /* Orders the c children of mark b by the reals from A on, which its bias follows. */ \
  X(pick_child,       table,    in,     word,   number,    none,       0)  /* By the child whose turn A is, in the order of c children at b. The last entry is for none. */ \
  X(settle_turn,      jump,     in,     word,   none,      node,       0)  /* As `settle`, for turn A. If `kind` is 1 that child is running. */ \
  X(count_children,   straight, out,    out,    none,      node,       0)  /* A and B = how many of a parallel's have failed and have succeeded. */ \
  X(take_items,       straight, out,    in,     none,      node,       fails)  /* A = the list B for the `each`, or if `kind` is 1 a copy of that. */ \
  X(next_round,       test,     in,     none,   none,      node,       fails)  /* The `each` has another item of the list A, or with no A of the variable that has its list. */ \
  X(every,            table,    word,   word,   word,      none,       0)  /* The last Status, at c, until the time at b; then 2. It is 3 if mark a is set. */ \
  X(next_period,      straight, word,   in,     none,      none,       0)  /* Starts the next, which is B flicks long. If `kind` is 1, a first one is a random share of that. */ \
  X(measure,          straight, out,    in,     none,      none,       fails)  /* A = the number B as a time in flicks, or if `kind` is 1 as a count. */ \
  X(load_word,        straight, out,    word,   none,      none,       0) \
  X(store_word,       straight, word,   in,     none,      none,       0) \
  X(load_time,        straight, out,    word,   none,      none,       0) \
  X(store_time,       straight, word,   in,     none,      none,       0)  /* The time at a = B, or if `kind` is 1 that long from now. */ \
  X(elapsed,          test,     word,   none,   none,      integer,    0)  /* It is at least k flicks after the time at a. */ \
  X(shared_is_up,     test,     word,   none,   none,      none,       0)  /* The time at the root's word a has come. */ \
  X(store_shared,     straight, word,   in,     none,      none,       0)  /* The time at the root's word a = B from now. */ \
  X(wait,             either,   word,   word,   none,      integer,    0)  /* Unless mark a is set, sets the deadline at b to k from now, and jumps. Entry 0 if it is up. */ \
  X(call_map,         straight, out,    none,   none,      other,      0)  /* A = the entity. Calls the Callback, and a copy that it gives takes the entity's place. */ \
  X(restore_entity,   straight, in,     none,   none,      none,       0) \
  /* Blocks */ \
  X(is_active,        test,     word,   none,   none,      none,       0) \
  X(after_is_up,      test,     none,   none,   none,      transition, 0)  /* Its computed time has passed. */ \
  X(transition,       jump,     none,   none,   none,      transition, 0) \
  X(try_transitions,  straight, none,   none,   none,      block,      0)  /* Takes the first that is due of the machine, by their own routines. */ \
  X(call_behavior,    straight, number, none,   none,      block,      0)  /* Calls the Hook `kind` of its C++ object, for its handler a. */ \
  X(detach_expired,   straight, none,   none,   none,      none,       0) \
  X(has_attached,     test,     none,   none,   none,      none,       0)  /* It does not hold in a call with no agent. */ \
  X(tick_attached,    straight, none,   none,   none,      none,       0)  /* Ticks their Phase `kind`, and adds their status. */ \
  X(pass_attached,    straight, none,   none,   none,      none,       0)  /* The same where each would only succeed. */ \
  X(offer_attached,   test,     channel,none,   none,      none,       0)  /* An attached behavior consumes the event on channel a. */
// clang-format on

enum class Opcode : std::uint16_t {
#define SUTRA_ENUMERATOR(name, ...) name,
  SUTRA_OPCODES(SUTRA_ENUMERATOR)
#undef SUTRA_ENUMERATOR
};

struct OpcodeRow {
  std::string_view name;
  Flow flow;
  std::array<OperandRole, 3> roles;  // Of a, b and c.
  OperandRole k;
  unsigned effects;

  [[nodiscard]] constexpr bool has(unsigned effect) const { return (effects & effect) != 0; }
  [[nodiscard]] constexpr bool uses_pool() const { return k >= OperandRole::cell; }
};

namespace effects {
#define SUTRA_ROW(name, flow, a, b, c, k, flags) \
  OpcodeRow{#name, Flow::flow, {OperandRole::a, OperandRole::b, OperandRole::c}, OperandRole::k, flags},
inline constexpr auto opcode_rows = std::to_array({SUTRA_OPCODES(SUTRA_ROW)});
#undef SUTRA_ROW
}  // namespace effects

[[nodiscard]] constexpr const OpcodeRow& info(Opcode op) { return effects::opcode_rows[static_cast<std::size_t>(op)]; }

}  // namespace sutra::detail
