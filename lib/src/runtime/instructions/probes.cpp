// What the `probe` instructions of traced code tell an Observer.
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

template <class T>
const T& as(const void* subject) {
  return *static_cast<const T*>(subject);
}

/// Of a cooldown or an `every`.
std::int64_t ready_at(Run& run, const CompiledNode& node) {
  if (node.kind == NodeKind::every) return load_time(run.words + node.word_for(StateField::Holds::due)) - 1;
  return load_time(node.shared_word != no_word ? root_words(*run.agent) + node.shared_word
                                               : run.words + node.word_for(StateField::Holds::ready));
}

/// What the write's target holds. Empty if it would take a getter, a handle or a computed key, which must not run
/// twice.
std::string text_at(const Run& run, const PropertyWrite& write) {
  constexpr std::size_t most_bytes = 4096;
  if (!write.keys.empty() || write.root == Root::event) return {};
  const Shapes& shapes = run.program->bindings.shapes;
  Arena arena;
  const Access access(shapes, arena, run.game);
  Cell value = write.root == Root::variable ? read_variable(*run.agent, run.instance, *write.variable, arena)
               : write.root == Root::game   ? access.load(run.program->game_shape, run.game)
                                            : access.load(run.program->entity_shape, run.entity);
  for (const std::string_view step : write.steps) {
    const Field* field = value.tag == Tag::bound ? shapes[value.size].find(step) : nullptr;
    if (is_scalar(value) || is_handle(value) || (field != nullptr && field->get)) return {};
    value = access.member(value, step);
  }
  if (value.tag == Tag::missing || (value.tag == Tag::bound && shapes.reaches_getter(value.size))) return {};
  const std::optional<Cell> plain = access.freeze(value, most_bytes);
  return plain ? to_text(*plain) : std::string();
}

}  // namespace

void tell_observer(Run& run, const Instruction& probe, const void* subject, Registers r) {
  Observer& observer = *run.observer;
  switch (probe.kind_as<ProbeKind>()) {
    case ProbeKind::begin_node: return observer.begin(as<CompiledNode>(subject));
    case ProbeKind::end_node: return observer.end(as<CompiledNode>(subject), static_cast<Status>(probe.a));
    case ProbeKind::begin_condition: return observer.begin(as<Term>(subject));
    case ProbeKind::end_condition: return observer.end(as<Term>(subject), probe.a != 0);
    case ProbeKind::no_answer: return observer.no_answer(run.lacking.cause());
    case ProbeKind::operand: return observer.operand(r.cell(probe.a));
    case ProbeKind::scalar_operand: return is_scalar(r.cell(probe.a)) ? observer.operand(r.cell(probe.a)) : void();
    case ProbeKind::writing: return void(observer.overwritten = text_at(run, as<PropertyWrite>(subject)));
    case ProbeKind::wrote:
      return observer.wrote(
          as<PropertyWrite>(subject), r.cell(probe.a),
          observer.overwritten.empty() || observer.overwritten != text_at(run, as<PropertyWrite>(subject)));
    case ProbeKind::took_item: {
      Arena arena;
      const auto& loop = as<CompiledNode>(subject);
      return observer.took_item(loop, read_variable(*run.agent, run.instance, loop.item(), arena));
    }
    case ProbeKind::cooling:
      return observer.cooling(as<CompiledNode>(subject), ready_at(run, as<CompiledNode>(subject)) - run.now());
    case ProbeKind::ticking: return observer.ticking(as<CompiledBlock>(subject));
    case ProbeKind::handling: return observer.handling(as<CompiledHandler>(subject));
    case ProbeKind::begin_transition: return observer.begin(as<CompiledTransition>(subject));
    case ProbeKind::end_transition: return observer.end(as<CompiledTransition>(subject), probe.a != 0);
  }
}

}  // namespace sutra::detail
