// Conditions are jumps: `and`, `or`, `not` and names cost no instruction of their own.
#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

/// A large named condition is written out once, and is a routine after that. So is any, once writing them out has made
/// a great deal of code. Null if this use is written out.
SUTRA_NOINLINE const Routine* shared_routine(Emission& emission, const Term& named) {
  constexpr std::uint32_t large = 64;
  constexpr std::size_t most_repeated = 1'000'000;
  if (!named.shared) return nullptr;
  if (named.weight <= (emission.terms_repeated < most_repeated ? large : 4)) {
    emission.terms_repeated += named.weight;
    return nullptr;
  }
  const auto [known, is_first] = emission.conditions.try_emplace(&named);
  if (!is_first && known->second == nullptr)
    emission.unwritten.emplace_back(&named, known->second = emission.code.arena.make(Routine()));
  return known->second;
}

SUTRA_NOINLINE void call_routine(RoutineBuilder& out, const Term& named, const Routine& routine, Label yes, Label no) {
  out.need_scratch();
  out.test({.op = Opcode::call_condition, .k = address_bits(routine)}, yes, no, &named);
}

SUTRA_NOINLINE void emit_junction(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  for (const Term* part : term.parts) {
    const Label next = out.label();
    term.op == TermKind::all ? emit_condition(out, *part, next, no) : emit_condition(out, *part, yes, next);
    out.bind(next);
  }
  out.jump(term.op == TermKind::all ? yes : no);
}

SUTRA_NOINLINE void emit_contains(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (term.detail != nullptr && !out.traced()) return emit_junction(out, term.as<Term>(), yes, no);
  const RegisterScope scope(out);
  const Register needle = emit_value(out, term[0]);
  const Register haystack = emit_value(out, term[1]);
  emit_shown(out, term[0], needle);
  if (!is_short_list(term[1])) out.need_scratch();
  out.test({.op = Opcode::contains, .a = needle, .b = haystack}, yes, no, &term);
}

SUTRA_NOINLINE void emit_value_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (term.op == TermKind::in_state)
    return out.test({.op = Opcode::in_state, .k = address_bits(term.as<StateQuery>())}, yes, no);
  if (term.op == TermKind::builtin && term.builtin() == Builtin::ready)
    return out.test({.op = Opcode::shared_is_up, .a = term.as<std::uint32_t>()}, yes, no);
  if (term.is_constant() && !out.traced()) return out.jump(truthy(term.value) ? yes : no);
  if (emit_flag_test(out, term, yes, no) || emit_member_test(out, term, Comparator::equal, make_boolean(true), yes, no))
    return;
  const RegisterScope scope(out);
  if (term.op == TermKind::has) {
    if (term.which != 0) std::swap(yes, no);
    emit_present(out, term[0], no);
    return out.jump(yes);
  }
  const Register value = emit_live(out, term);
  out.probe(ProbeKind::scalar_operand, nullptr, value);
  out.test({.op = Opcode::truthy, .a = value}, yes, no, &term);
}

void emit_test(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  if (term.op == TermKind::test) return emit_field_test(out, term, yes, no);
  if (term.op == TermKind::comparison) return emit_comparison(out, term, yes, no);
  if (term.op == TermKind::contains) return emit_contains(out, term, yes, no);
  if (term.op == TermKind::all || term.op == TermKind::any) return emit_junction(out, term, yes, no);
  if (term.op == TermKind::negation) return emit_condition(out, term[0], no, yes);
  if (term.op == TermKind::named) {
    const Routine* routine = shared_routine(out.emission, term);
    return routine != nullptr ? call_routine(out, term, *routine, yes, no) : emit_condition(out, term[0], yes, no);
  }
  if (term.op == TermKind::loop && (term.builtin() == Builtin::any || term.builtin() == Builtin::all) && !out.traced())
    return term.builtin() == Builtin::any ? emit_loop(out, term, yes, no) : emit_loop(out, term, no, yes);
  emit_value_test(out, term, yes, no);
}

SUTRA_NOINLINE void end_traced(RoutineBuilder& out, const Term& term, Label from, bool held, Label to) {
  if (!out.assembler.is_used(from)) return;
  out.bind(from);
  out.probe(ProbeKind::end_condition, &term, held ? 1 : 0);
  out.jump(to);
}

SUTRA_NOINLINE void emit_traced(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const Label held = out.label();
  const Label did_not = out.label();
  const Label failed = out.label();
  const Label no_answer = out.on_null.label = out.label();
  const Label on_error = std::exchange(out.on_error, failed);
  out.probe(ProbeKind::begin_condition, &term);
  emit_test(out, term, held, did_not);
  out.on_error = on_error;
  if (out.assembler.is_used(no_answer)) {
    out.bind(no_answer);
    out.probe(ProbeKind::no_answer, nullptr);
    out.jump(did_not);
  }
  end_traced(out, term, held, true, yes);
  end_traced(out, term, did_not, false, no);
  end_traced(out, term, failed, false, on_error);
}

}  // namespace

void emit_condition(RoutineBuilder& out, const Term& term, Label yes, Label no) {
  const Override on_null(out.on_null, NullExit{no});
  if (!out.traced()) return emit_test(out, term, yes, no);
  // The general form of a test has the values that it compares.
  emit_traced(out, term.op == TermKind::test ? term[0] : term, yes, no);
}

}  // namespace sutra::detail
