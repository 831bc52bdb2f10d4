// A subtree's computed options, which stay in registers while it is ticked.
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"

namespace sutra::detail {
namespace {

const Local* innermost(const RoutineBuilder& out, const std::forward_list<Local>& bound) {
  return bound.empty() ? out.locals : &bound.front();
}

void bind_value(RoutineBuilder& out, std::forward_list<Local>& bound, const void* id, const Term& term) {
  const Register home = out.next_free();
  if (const Register value = emit_frozen(out, term); value != home) out.compute(home, {.op = Opcode::move, .b = value});
  ValueType type = or_zero(type_of(out, term));
  type.shape = no_shape;
  bound.push_front({innermost(out, bound), id, home, type});
}

void bind_parts(RoutineBuilder& out, std::forward_list<Local>& bound, const void* id, const Term& object) {
  const auto parts = out.arena().copy_array(object.parts);
  for (const Term*& part : parts) {
    Term* local = out.arena().make(Term{.op = TermKind::local, .place = part->place});
    local->detail = local;
    bind_value(out, bound, local, *std::exchange(part, local));
  }
  Term* spelt = out.arena().make(object);
  spelt->parts = parts;
  bound.push_front({innermost(out, bound), id, no_register, ValueType::kept(), spelt});
}

}  // namespace

SUTRA_NOINLINE std::forward_list<Local> emit_options(RoutineBuilder& out, const CompiledNode& node) {
  std::forward_list<Local> bound;
  out.begin_values(node.path);
  for (std::size_t i = 0; i < node.term->parts.size(); ++i) {
    const Term& option = (*node.term)[i];
    if (const Term* object = spelt_out(out, option))
      bind_parts(out, bound, node.options[i], *object);
    else
      bind_value(out, bound, node.options[i], option);
  }
  return bound;
}

}  // namespace sutra::detail
