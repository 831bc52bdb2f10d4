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
  const ShapeId view = small_struct_of(out, term);
  const Register value = view != no_shape ? emit_struct_copy(out, term, view) : emit_frozen(out, term);
  if (value != home) out.compute(home, {.op = Opcode::move, .b = value});
  ValueType type = without(type_of(out, term), ValueType::missing);
  type.shape = no_shape;
  bound.push_front({innermost(out, bound), id, home, type, nullptr, view});
}

void bind_parts(RoutineBuilder& out, std::forward_list<Local>& bound, const void* id, const Term& object) {
  const auto parts = out.arena().copy_array(object.parts);
  for (const Term*& part : parts) {
    Term* local = out.arena().make(Term{.op = TermKind::local, .place = part->place});
    local->detail = local;
    bind_value(out, bound, local, *std::exchange(part, local));
  }
  Term* scalars = out.arena().make(object);
  scalars->parts = parts;
  bound.push_front({innermost(out, bound), id, no_register, ValueType::kept(), scalars});
}

void emit_if_all_kept(RoutineBuilder& out, CompiledVariables options, Label yes, Label no) {
  for (const CompiledVariable& option : options) {
    const Label is_kept = out.label();
    out.test({.op = Opcode::word_is, .a = option.word, .b = 0}, no, is_kept);
    out.bind(is_kept);
  }
  out.jump(yes);
}

}  // namespace

SUTRA_NOINLINE std::forward_list<Local> emit_options(RoutineBuilder& out, const CompiledNode& node) {
  std::forward_list<Local> bound;
  out.begin_values(node.path);
  for (std::size_t i = 0; i < node.term->parts.size(); ++i) {
    const Term& option = (*node.term)[i];
    if (const Term* object = scalarized(out, option))
      bind_parts(out, bound, node.options[i], *object);
    else
      bind_value(out, bound, node.options[i], option);
  }
  return bound;
}

std::forward_list<Local> emit_kept_options(RoutineBuilder& out, const Cleanup& cleanup) {
  const CompiledNode& nodes = cleanup.node->children[1];
  std::set<const void*> needed = locals_read_by(nodes);
  std::forward_list<std::pair<const void*, const Term*>> outermost_first;
  for (const OpenCall* calls = cleanup.calls; calls != nullptr; calls = calls->outer) {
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
    const CompiledVariables all = cleanup.node->variables;
    const auto kept = std::find_if(
        all.begin(), all.end(), [key = id](const CompiledVariable& each) { return each.first.value->detail == key; });
    const Register home = out.constant(make_null());
    const Label anew = out.label();
    const Label done = out.label();
    if (kept == all.end()) {
      // Only other options read this one.
      emit_if_all_kept(out, all, done, anew);
    } else {
      const Label is_kept = out.label();
      emit_if_all_kept(out, {&*kept, 1}, is_kept, anew);
      out.bind(is_kept);
      out.move(home, emit_value(out, *out.arena().make(Term{.op = TermKind::variable, .detail = &*kept})));
      out.jump(done);
    }
    // A `finally` that a reload or a restore has brought may have had no tick yet. It must still run, so an option
    // that has no answer is null.
    out.bind(anew);
    const Override on_error(out.on_error, done);
    const Override on_null(out.on_null, NullExit{done, true});
    out.move(home, emit_frozen(out, *term));
    out.bind(done);
    out.free_from(home + register_size);
    // It points into the agent, so an event that outlives the agent needs a copy.
    out.locals =
        &bound.emplace_front(Local{out.locals, id, home, {.tags = ValueType::any & ~unsigned{ValueType::missing}}});
  }
  return bound;
}

}  // namespace sutra::detail
