// A subtree's computed options, which stay in registers while it is ticked.
#include <set>
#include "base/scope.hpp"
#include "compile/emit/expressions.hpp"
#include "compile/emit/nodes.hpp"
#include "program/walk.hpp"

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

void find_locals(const Term& term, std::set<const void*>& found) {
  if (term.op == TermKind::local) found.insert(term.detail);
  for (const Term* part : term.shared ? std::span<const Term* const>() : term.parts) find_locals(*part, found);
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

std::forward_list<Local> emit_options_anew(RoutineBuilder& out, const OpenCall* calls, const CompiledNode& nodes) {
  std::set<const void*> needed;
  auto visit = [&needed](const CompiledNode& node) {
    node.each_term([&needed](const Term& term) { find_locals(term, needed); });
  };
  each_compiled_node({&nodes, 1}, visit);
  std::forward_list<std::pair<const void*, const Term*>> outermost_first;
  for (; calls != nullptr; calls = calls->outer) {
    const CompiledNode& call = *calls->subtree;
    for (std::size_t i = call.term->parts.size(); i-- > 0;) {
      if (!needed.contains(call.options[i])) continue;
      outermost_first.emplace_front(call.options[i], call.term->parts[i]);
      find_locals((*call.term)[i], needed);
    }
  }

  std::forward_list<Local> bound;
  out.begin_values(nodes.path);
  for (const auto& [id, term] : outermost_first) {
    // The clean-up must still run, so an option that has no answer is 0.
    const Register home = out.constant(make_integer(0));
    const Override on_error(out.on_error, out.label());
    out.move(home, emit_frozen(out, *term));
    out.bind(out.on_error);
    out.free_from(home + register_size);
    out.locals = &bound.emplace_front(
        Local{out.locals, id, home, {.tags = ValueType::any & ~unsigned{ValueType::missing}, .lasting = true}});
  }
  return bound;
}

}  // namespace sutra::detail
