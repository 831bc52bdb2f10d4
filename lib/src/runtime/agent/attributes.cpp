#include "runtime/agent/attributes.hpp"

#include <cmath>
#include <sutra/detail/modifiers.hpp>

#include "base/text.hpp"
#include "runtime/instructions/interpreter.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

/// A behavior can be attached many times over, so only a running count can bound the work of attributes that read
/// others.
SUTRA_INLINE bool count_work(Run& run, const CompiledAttribute& attribute, std::uint32_t terms) {
  return (run.work += terms) <= limits::loop_items || run.refuse_work(attribute.changed->where.place);
}

/// False if the modifier's routine must do it.
SUTRA_INLINE bool apply_at_once(const Agent& agent, const ModifierCode& code, std::uint32_t instance, Cell& value) {
  const Term* term = code.operand;
  if (term == nullptr) return false;
  Cell operand = term->op == TermKind::option ? given_option(agent, instance, *term) : term->value;
  if (term->op == TermKind::option && operand.tag == Tag::missing) operand = (*term)[0].value;
  if (!value.is_number() || !operand.is_number() || (value.tag != Tag::real && operand.tag != Tag::real)) return false;
  double result = value.to_double();
  if (!calculate_reals(result, code.operation, operand.to_double())) return false;
  value = make_real(result);
  return true;
}

/// It leaves the result in `run.value`.
SUTRA_NOINLINE void apply_by_routine(Run& run, const Routine& routine, std::uint32_t instance, Cell value) {
  const InstanceScope inside(run, instance);
  run.value = value;
  run.failed = (routine.lean ? execute(run, routine) : execute_for_value(run, routine)) != success;
}

}  // namespace

Cell read_attribute(Run& run, const CompiledAttribute& attribute, bool only_base) {
  const AttributeCode& code =
      run.code->attributes[static_cast<std::size_t>(&attribute - run.program->attributes.data())];
  if (!count_work(run, attribute, code.weight)) return {};
  const InstanceScope at_root(run, 0);
  const Status status = only_base ? execute_for_value(run, code.base) : execute_with_scratch(run, code.value);
  run.failed = status != success;
  return run.failed ? Cell() : run.value;
}

Cell apply_modifiers(Run& run, const CompiledAttribute& attribute, Cell value) {
  const AgentHeap* heap = Inside::heap(*run.agent);
  if (heap == nullptr) return value;
  const auto index = static_cast<std::size_t>(&attribute - run.program->attributes.data());
  for (const ActiveModifier& active : heap->modifiers) {
    const CompiledModifier& modifier = *active.modifier;
    if (modifier.attribute != index) continue;
    if (!count_work(run, attribute, modifier.apply->weight)) break;
    const ModifierCode& code = run.code->modifiers[modifier.index];
    if (apply_at_once(*run.agent, code, active.owner.instance, value)) continue;
    apply_by_routine(run, code.apply, active.owner.instance, value);
    if (run.failed) break;
    value = run.value;
  }
  return value;
}

void refuse_attribute(Run& run, const CompiledAttribute& attribute, Cell value) {
  run.fail(attribute.changed->where.place, cat("the attribute ", in_quotes(attribute.name), " is ", describe(value)),
           "an attribute is a number, true or false");
}

void add_modifiers(Agent& agent, const CompiledProgram& program, const CompiledBlock& block, std::uint32_t instance) {
  for (const CompiledModifier& modifier : block.modifiers) {
    if (program.attributes[modifier.attribute].listed)
      insert_modifier(heap_of(agent).modifiers, ActiveModifier{&modifier, {instance, block.word}, modifier.order});
  }
}

void remove_modifiers(Agent& agent, Slot owner) {
  std::erase_if(heap_of(agent).modifiers, [owner](const ActiveModifier& active) { return active.owner == owner; });
}

void announce(Run& run, const CompiledAttribute& attribute, Cell value) {
  if (value.tag == Tag::missing) value = make_null();
  value.origin = Origin::other;
  const Cell previous = load_announced(run.words + attribute.word);
  const bool both_nan =
      value.tag == Tag::real && previous.tag == Tag::real && std::isnan(value.real()) && std::isnan(previous.real());
  if (previous.tag != Tag::missing && (both_nan || equal(value, previous))) return;
  store_announced(run.words + attribute.word, value);
  if (run.queue.quiet || previous.tag == Tag::missing) return;
  const std::array<Member, 2> data{{{"previous", previous}, {"value", value}}};
  run.queue.push(run, {.name = attribute.changed->name, .data = make_object(data), .site = attribute.changed});
}

void announce_attributes(Run& run) {
  if (run.code->announce.code != nullptr && is_active(run.program->root, run.words)) execute(run, run.code->announce);
}

}  // namespace sutra::detail
