// The functions that go through a list.

#include "base/scope.hpp"
#include "compile/emit/expressions.hpp"

namespace sutra::detail {

namespace {

/// How `next_item` reads each item: as a number, a struct or a handle in an array, or else as any `value`.
TypeKind item_kind(const Shapes& shapes, ShapeId list) {
  if (list == no_shape || !is_array(shapes[list])) return TypeKind::value;
  const Shape& item = shapes[shapes[list].element];
  if (item.kind == TypeKind::handle) return TypeKind::handle;
  return item.kind == TypeKind::record || item.kind == TypeKind::list ? TypeKind::record : plain_kind(item);
}

/// `no_shape` unless it is certain to be one of the game's lists.
ShapeId list_shape(RoutineBuilder& out, const Term& loop) {
  // A warning calls the error handler, which may change the list, so each item must then be looked up anew.
  if (out.program().bindings.missing == MissingProperty::warn) return no_shape;
  const ShapeId shape = type_of(out, loop[0]).shape;
  return shape != no_shape && out.shapes()[shape].kind == TypeKind::list ? shape : no_shape;
}

/// An array needs no register of its own, unless items are fetched from it again after the loop.
Address emit_list_of(RoutineBuilder& out, const Term& loop) {
  const Builtin builtin = loop.builtin();
  const bool fetches = builtin == Builtin::filter || builtin == Builtin::max_by || builtin == Builtin::min_by;
  if (fetches || item_kind(out.shapes(), list_shape(out, loop)) == TypeKind::value)
    return {emit_value(out, loop[0]), 0};
  return emit_address(out, loop[0]);
}

/// The loop's head is emitted when this is made. Its body follows, with the item in scope, and then `close`.
class Loop {
 public:
  /// `gathers` is where a list is begun that has room for every item.
  SUTRA_NOINLINE Loop(RoutineBuilder& out, const Term& term, Label done, Register gathers = no_register)
      : list(emit_list_of(out, term)),
        state(out.allocate(2)),
        out_(out),
        again_(out.label()),
        item_{out.locals, term.detail, out.allocate(), {}},
        mark_(out.allocate(registers::mark_count)) {
    const ShapeId shape = list_shape(out, term);
    const TypeKind kind = item_kind(out.shapes(), shape);
    if (shape != no_shape) item_.type = ValueType::of(out.shapes(), out.shapes()[shape].element);

    const Label body = out.label();
    if (kind == TypeKind::value || gathers != no_register) out.need_scratch();
    if (kind == TypeKind::value)
      out.add({.op = Opcode::begin_loop, .a = state, .b = list.base}, &term);
    else
      out.add({.op = Opcode::begin_array,
               .a = state,
               .b = list.base,
               .c = list.offset,
               .k = address_bits(access_to_items(out, shape))});
    if (gathers != no_register) out.add({.op = Opcode::begin_gathering, .a = gathers, .c = state}, &term);
    mark_slot_ = out.assembler.reserve(out.next_free());
    out.bind(again_);
    out.test({.op = Opcode::next_item, .kind = as_kind(kind), .a = state, .b = list.base, .c = item_.home}, body, done,
             &term);
    out.bind(body);
    out.locals = &item_;
    scratch_uses_ = out.scratch_uses();
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { out_.locals = item_.outer; }

  /// What a round took of the scratch memory is freed, unless it `keeps` that.
  SUTRA_NOINLINE void close(bool keeps = false) {
    if (out_.scratch_uses() != scratch_uses_ && !keeps) {
      out_.assembler.fill(mark_slot_, {.op = Opcode::mark_scratch, .a = mark_});
      out_.add({.op = Opcode::release_scratch, .a = mark_});
    }
    out_.jump(again_);
  }

  const Address list;
  const Register state;

 private:
  RoutineBuilder& out_;
  Label again_;
  Local item_;
  Register mark_;
  std::size_t mark_slot_ = 0;
  std::size_t scratch_uses_ = 0;
};

/// An item that has no answer is left out. `use` emits what is done with one that has.
template <class F>
void for_those_with_answers(RoutineBuilder& out, Loop& loop, F use, bool keeps = false) {
  const Override on_null(out.on_null, NullExit{out.label()});
  use();
  out.bind(out.on_null.label);
  loop.close(keeps);
}

/// Does `instruction` for each item that the loop's condition holds of.
void for_those_that_hold(RoutineBuilder& out, const Term& term, Loop& loop, const Instruction& instruction) {
  const Label held = out.label();
  const Label next = out.label();
  emit_condition(out, term[1], held, next);
  out.bind(held);
  out.add(instruction);
  out.bind(next);
  loop.close();
}

}  // namespace

void emit_loop(RoutineBuilder& out, const Term& term, Label stop, Label done) {
  const RegisterScope scope(out);
  Loop loop(out, term, done);
  const Label next = out.label();
  term.builtin() == Builtin::all ? emit_condition(out, term[1], next, stop) : emit_condition(out, term[1], stop, next);
  out.bind(next);
  loop.close();
}

SUTRA_NOINLINE Register emit_count(RoutineBuilder& out, const Term& term) {
  const Register count = out.constant(make_integer(0));
  const RegisterScope scope(out);
  const Label done = out.label();
  Loop loop(out, term, done);
  for_those_that_hold(out, term, loop, {.op = Opcode::add_int_rk, .a = count, .b = count, .k = 1});
  out.bind(done);
  return count;
}

SUTRA_NOINLINE Register emit_sum(RoutineBuilder& out, const Term& term) {
  const Register sum = out.constant(make_integer(0));
  const RegisterScope scope(out);
  const Label done = out.label();
  Loop loop(out, term, done);
  Term* addition = out.arena().make(term);
  addition->which = as_kind(Arithmetic::add);
  for_those_with_answers(out, loop, [&] {
    const Register number = emit_number(out, term[1], info(term.builtin()).name);
    out.add({.op = Opcode::arithmetic, .kind = addition->which, .a = sum, .b = sum, .c = number}, addition);
  });
  out.bind(done);
  return sum;
}

SUTRA_NOINLINE Register emit_best(RoutineBuilder& out, const Term& term) {
  const Register best = out.constant({});
  const Register index = out.constant(make_integer(-1));
  const Label done = out.label();
  Loop loop(out, term, done);
  for_those_with_answers(out, loop, [&] {
    const Register score = emit_number(out, term[1], info(term.builtin()).name);
    out.add({.op = Opcode::keep_best, .kind = term.which, .a = best, .b = score, .c = loop.state}, &term);
  });
  out.bind(done);
  return out.compute(best, {.op = Opcode::best_item, .b = loop.list.base, .c = index});
}

SUTRA_NOINLINE Register emit_gathered(RoutineBuilder& out, const Term& term) {
  const Register result = out.allocate();
  const RegisterScope scope(out);
  const Label done = out.label();
  Loop loop(out, term, done, result);
  if (term.builtin() == Builtin::map) {
    const auto gather = [&] {
      out.add({.op = Opcode::gather_item, .a = result, .b = emit_value(out, term[1])}, &term);
    };
    for_those_with_answers(out, loop, gather, true);
    out.bind(done);
  } else {
    // An item may be in the memory that its round frees, so only its index is kept.
    for_those_that_hold(out, term, loop, {.op = Opcode::gather_item, .kind = 1, .a = result, .c = loop.state});
    out.bind(done);
    out.add({.op = Opcode::fetch_items, .a = result, .b = loop.list.base});
  }
  return result;
}

}  // namespace sutra::detail
