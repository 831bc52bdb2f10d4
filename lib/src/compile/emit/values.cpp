#include "compile/emit/expressions.hpp"
#include "runtime/agent/options.hpp"

namespace sutra::detail {
namespace {

SUTRA_NOINLINE void set_constant(RoutineBuilder& out, Register into, Cell value) {
  out.free_from(into);
  out.constant(value);
}

SUTRA_NOINLINE Register emit_option(RoutineBuilder& out, const Term& term) {
  const Register result = out.allocate();
  const Label missing = out.label();
  const Label done = out.label();
  out.test({.op = Opcode::option, .a = result, .b = option_word(term), .k = address_bits(term)}, done, missing);
  out.bind(missing);
  out.move(result, emit_value(out, term[0]));
  out.bind(done);
  out.free_from(result + register_size);
  return result;
}

SUTRA_NOINLINE Register emit_collection(RoutineBuilder& out, const Term& term) {
  const Register first = out.next_free();
  for (const Term* part : term.parts) emit_own_value(out, *part);
  out.need_scratch();
  return out.compute(first, {.op = Opcode::collect, .b = first, .k = address_bits(term)}, &term);
}

SUTRA_NOINLINE Register emit_fallback(RoutineBuilder& out, const Term& term) {
  const Register result = out.allocate();
  const Label absent = out.label();
  const Label done = out.label();
  out.move(result, emit_present(out, term[0], absent));
  out.free_from(result + register_size);
  out.jump(done);
  out.bind(absent);
  out.move(result, emit_value(out, term[1]));
  out.free_from(result + register_size);
  out.bind(done);
  return result;
}

SUTRA_NOINLINE Register emit_leaf(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  if (term.op == TermKind::clock) return out.compute(start, {.op = Opcode::clock, .kind = term.which});
  if (term.op == TermKind::event) return out.compute(start, {.op = Opcode::event});
  if (term.op == TermKind::variable) return emit_variable(out, term.as<CompiledVariable>());
  if (term.op == TermKind::local) {
    const Local* local = find_local(out, term);
    if (local == nullptr) return out.constant(make_null());
    if (local->view != no_shape) return emit_opened(out, start, local->home, local->view);
    return local->scalars != nullptr ? emit_collection(out, *local->scalars) : local->home;
  }
  out.need_scratch();
  return out.compute(start, {.op = Opcode::call_attribute, .kind = 1, .k = address_bits(term.as<CompiledAttribute>())},
                     &term);
}

SUTRA_NOINLINE bool may_be_handle(RoutineBuilder& out, const Term& term) {
  return !out.shapes().handles().empty() && term.op != TermKind::number && !term.is_constant() &&
         type_of(out, term).can_be(ValueType::whole);
}

}  // namespace

SUTRA_NOINLINE Register emit_boolean(RoutineBuilder& out, const Term& term) {
  const Register result = out.next_free();
  const Label yes = out.label();
  const Label no = out.label();
  const Label done = out.label();
  if (term.op == TermKind::loop)
    term.builtin() == Builtin::any ? emit_loop(out, term, yes, no) : emit_loop(out, term, no, yes);
  else
    emit_condition(out, term, yes, no);
  out.bind(yes);
  set_constant(out, result, make_boolean(true));
  out.jump(done);
  out.bind(no);
  set_constant(out, result, make_boolean(false));
  out.bind(done);
  return result;
}

Register emit_live(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Register value = emit_value(out, term);
  return may_be_handle(out, term) ? out.compute(start, {.op = Opcode::live, .b = value}) : value;
}

SUTRA_NOINLINE Register emit_present(RoutineBuilder& out, const Term& term, Label absent) {
  const Override on_null(out.on_null, NullExit{absent, true});
  const Register value = emit_value(out, term);
  const Label there = out.label();
  out.test({.op = may_be_handle(out, term) ? Opcode::alive : Opcode::present, .a = value}, there, absent);
  out.bind(there);
  return value;
}

Register emit_value(RoutineBuilder& out, const Term& term) {
  switch (term.op) {
    case TermKind::constant: return out.constant(term.value);
    case TermKind::number:
    case TermKind::read:
    case TermKind::member:
    case TermKind::index: return emit_property(out, term);
    case TermKind::local:
    case TermKind::variable:
    case TermKind::event:
    case TermKind::clock:
    case TermKind::attribute_base: return emit_leaf(out, term);
    case TermKind::option: return emit_option(out, term);
    case TermKind::attribute: return emit_attribute(out, term.as<CompiledAttribute>());
    case TermKind::list:
    case TermKind::object: return emit_collection(out, term);
    case TermKind::minus: return emit_minus(out, term);
    case TermKind::arithmetic: return emit_arithmetic(out, term);
    case TermKind::choice: return emit_choice(out, term, emit_value);
    case TermKind::fallback: return emit_fallback(out, term);
    case TermKind::builtin:
    case TermKind::loop: return emit_builtin(out, term);
    case TermKind::call: return emit_call(out, term);
    case TermKind::apply: return emit_apply(out, term);
    case TermKind::test:
    case TermKind::comparison:
    case TermKind::contains:
    case TermKind::has:
    case TermKind::in_state:
    case TermKind::all:
    case TermKind::any:
    case TermKind::negation:
    case TermKind::named: break;
  }
  return emit_boolean(out, term);
}

Register emit_answer(RoutineBuilder& out, const Term& term) {
  const Register value = emit_value(out, term);
  if (type_of(out, term).can_be(ValueType::missing)) out.add({.op = Opcode::need_value, .a = value}, &term);
  return value;
}

Register emit_own_value(RoutineBuilder& out, const Term& term) {
  const Register own = out.next_free();
  const Register value = emit_value(out, term);
  return value == own ? own : out.compute(own, {.op = Opcode::move, .b = value});
}

Register emit_frozen(RoutineBuilder& out, const Term& term) {
  const Register start = out.next_free();
  const Register value = emit_value(out, term);
  if (term.is_constant() || !type_of(out, term).needs_copy()) return value;
  out.need_scratch();
  return out.compute(start, {.op = Opcode::freeze, .b = value}, &term);
}

Register emit_choice(RoutineBuilder& out, const Term& choice, Register (*emit)(RoutineBuilder&, const Term&)) {
  // Each side computes apart and then moves, since in a batch only a move leaves the other side's rows alone.
  // Agents go one at a time, so there a side computes in the result itself.
  const Register result = out.allocate();
  const std::array sides{out.label(), out.label()};
  const Label done = out.label();
  emit_condition(out, choice[0], sides[0], sides[1]);
  for (std::size_t side = 0; side < 2; ++side) {
    out.bind(sides[side]);
    if (out.program().needs_agent()) out.free_from(result);
    out.move(result, emit(out, choice[1 + side]));
    out.free_from(result + register_size);
    out.jump(done);
  }
  out.bind(done);
  return result;
}

}  // namespace sutra::detail
