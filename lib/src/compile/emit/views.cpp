#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

/// The struct that a variable or an option may give a view of.
ShapeId viewed_in(const RoutineBuilder& out, const Term& term) {
  if (const Local* local = term.op == TermKind::local ? find_local(out, term) : nullptr) return local->view;
  if (term.op != TermKind::variable || out.traced()) return no_shape;
  const auto& variable = term.as<CompiledVariable>();
  return out.has_at_hand(variable) && variable.holds_struct(variable.shape) ? variable.shape : no_shape;
}

}  // namespace

ShapeId small_struct_of(RoutineBuilder& out, const Term& term) {
  if (const ShapeId viewed = viewed_in(out, term); viewed != no_shape) return viewed;
  return !out.traced() && term.expected != no_shape && out.shapes()[term.expected].is_small_struct() ? term.expected
                                                                                                     : no_shape;
}

SUTRA_NOINLINE Register emit_view(RoutineBuilder& out, const Term& term) {
  const ShapeId shape = viewed_in(out, term);
  if (shape == no_shape) return emit_value(out, term);
  if (term.op == TermKind::local) return find_local(out, term)->home;
  const auto& variable = term.as<CompiledVariable>();
  return out.compute(out.next_free(),
                     {.op = Opcode::view_struct, .b = variable.word, .c = shape, .k = address_bits(variable)});
}

SUTRA_NOINLINE Register emit_struct_copy(RoutineBuilder& out, const Term& term, ShapeId shape, bool freezes) {
  const Register start = out.next_free();
  const ShapeId viewed = viewed_in(out, term);
  const Register value = viewed == shape ? emit_view(out, term) : emit_value(out, term);
  // Nothing writes to an option, and a callback's write to a variable waits for the end of the call.
  if (viewed == shape && (term.op == TermKind::local || !freezes)) return value;
  const std::size_t size = out.shapes()[shape].type->size;
  if (freezes) out.need_scratch();
  return out.compute(
      start, {.op = Opcode::copy_struct, .kind = as_kind(size), .b = value, .c = out.take_temporary(size), .k = shape},
      freezes ? &term : nullptr);
}

SUTRA_NOINLINE Register emit_opened(RoutineBuilder& out, Register start, Register view, ShapeId shape) {
  return out.compute(start, {.op = Opcode::open_struct,
                             .b = view,
                             .c = out.take_temporary(out.shapes()[shape].fields.size() * sizeof(Member))});
}

}  // namespace sutra::detail
