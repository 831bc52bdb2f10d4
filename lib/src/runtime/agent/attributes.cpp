#include "runtime/agent/attributes.hpp"

#include <cmath>

#include "base/text.hpp"
#include "runtime/agent/options.hpp"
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
  const Cell operand =
      term->op == TermKind::option ? load_as<Cell>(words_of(agent, instance) + code.option_word) : term->value;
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
  run.failed = (routine.fits_stack ? execute(run, routine) : execute_for_value(run, routine)) != success;
}

void invalidate(Agent& agent, const CompiledAttribute& attribute) { root_words(agent)[attribute.word] &= 0xFFFFU; }

void fill_cache(std::uint32_t* words, const CompiledAttribute& attribute, Cell value, Cell base) {
  words[0] &= 0xFFFFU;
  if (!base.is_number() || is_handle(base) || is_handle(value) || !is_announced(words, value)) return;
  words[0] = tag_and_origin(value) | tag_and_origin(base) << 16U;
  if (attribute.cache == CompiledAttribute::Cache::by_value)
    store_as(words + 3, base.bits);
  else if (base.tag == Tag::real)
    store_as(words + 3, static_cast<float>(base.real()));
  else
    words[3] = static_cast<std::uint32_t>(base.bits);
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
  const ArenaScope scope(run.scratch);
  const auto index = static_cast<std::size_t>(&attribute - run.program->attributes.data());
  for (const ActiveModifier& active : ModifierList::of(*run.agent)) {
    const CompiledModifier& modifier = *run.program->modifiers[active.index];
    if (modifier.attribute != index) continue;
    if (!count_work(run, attribute, modifier.apply->weight)) break;
    const ModifierCode& code = run.code->modifiers[modifier.index];
    if (apply_at_once(*run.agent, code, active.instance, value)) continue;
    apply_by_routine(run, code.apply, active.instance, value);
    if (run.failed) break;
    value = run.value;
  }
  if (!run.failed && !can_be_attribute(value.tag)) refuse_attribute(run, attribute, value);
  return value;
}

void refuse_attribute(Run& run, const CompiledAttribute& attribute, Cell value) {
  run.fail(attribute.changed->where.place, cat("the attribute ", in_quotes(attribute.name), " is ", describe(value)),
           "an attribute is a number, true or false");
}

void add_modifiers(Agent& agent, const CompiledBlock& block, PoolOffset instance) {
  const CompiledProgram& program = *Inside::program(agent);
  for (const CompiledModifier& modifier : block.modifiers) {
    invalidate(agent, program.attributes[modifier.attribute]);
    if (!program.attributes[modifier.attribute].listed) continue;
    // Lower orders come first, and equal ones in the order added.
    const auto all = ModifierList::of(agent);
    std::size_t place = all.size();
    while (place > 0 && program.modifiers[all[place - 1].index]->order > modifier.order) --place;
    ModifierList::insert(agent, place, {modifier.index, instance});
  }
}

void remove_modifiers(Agent& agent, const CompiledBlock& block, PoolOffset instance) {
  const CompiledProgram& program = *Inside::program(agent);
  for (const CompiledModifier& modifier : block.modifiers) invalidate(agent, program.attributes[modifier.attribute]);
  if (!block.lists_modifiers) return;
  ModifierList::erase_if(agent, [&](ActiveModifier active) {
    return active.instance == instance && program.modifiers[active.index]->owner == &block;
  });
}

void invalidate_attributes(Agent& agent) {
  for (const CompiledAttribute& attribute : Inside::program(agent)->attributes) invalidate(agent, attribute);
}

void announce(Run& run, const CompiledAttribute& attribute, Cell value, Cell base) {
  std::uint32_t* const words = run.words + attribute.word;
  Cell plain = value.tag == Tag::missing ? make_null() : value;
  plain.origin = Origin::other;
  const Cell previous = load_announced(words);
  const bool both_nan =
      plain.tag == Tag::real && previous.tag == Tag::real && std::isnan(plain.real()) && std::isnan(previous.real());
  const bool has_changed = previous.tag == Tag::missing || !(both_nan || equal(plain, previous));
  if (has_changed) store_announced(words, plain);
  fill_cache(words, attribute, value, base);
  if (!has_changed || run.queue.quiet || previous.tag == Tag::missing) return;
  const std::array<Member, 2> data{{{"previous", previous}, {"value", plain}}};
  run.queue.push(run, {.name = attribute.changed->name, .data = make_object(data), .site = attribute.changed});
}

void announce_attributes(Run& run) {
  if (run.code->announce.code != nullptr && is_active(run.program->root, run.words)) execute(run, run.code->announce);
}

}  // namespace sutra::detail
