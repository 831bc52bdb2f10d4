// An attribute is resolved each time it is read, so it is always current and nothing has to track what it depends on.
#include <cmath>
#include <sutra/detail/modifiers.hpp>

#include "execute/evaluate.hpp"
#include "execute/parts.hpp"
#include "support/text.hpp"

namespace sutra::detail {

namespace {

/// A behavior can be attached many times over, so only a running count can bound the work of attributes that read
/// others.
Cell evaluate_counted(Run& run, const Term& term, const CompiledAttribute& attribute) {
  run.loop_items += term.weight;
  if (run.loop_items > limits::loop_items && !run.failed) {
    run.fail(attribute.changed->where.place,
             cat("reading the attributes here takes more than the limit of ", grouped(limits::loop_items), " steps"),
             "derive them more directly, or attach fewer modifiers");
  }
  return or_zero(run.failed ? Cell() : evaluate(run, term));
}

}  // namespace

void add_modifiers(Agent& agent, const Part& part, std::uint32_t instance) {
  for (const Modifier& modifier : part.modifiers)
    insert_modifier(heap_of(agent).modifiers, ActiveModifier{&modifier, {instance, part.word}, modifier.order});
}

void remove_modifiers(Agent& agent, Slot owner) {
  std::erase_if(heap_of(agent).modifiers, [owner](const ActiveModifier& active) { return active.owner == owner; });
}

Cell resolve(Run& run, const CompiledAttribute& attribute) {
  const AgentHeap* heap = run.agent != nullptr ? Inside::heap(*run.agent) : nullptr;
  const auto apply = [&](const ActiveModifier& active, Cell value) {
    if (run.failed || &run.program->attributes[active.modifier->attribute] != &attribute) return value;
    const InstanceScope inside(run, active.owner.instance);
    const Local so_far{run.locals, &attribute, value};
    const Override locals(run.locals, &so_far);
    return evaluate_counted(run, *active.modifier->apply, attribute);
  };
  const auto clamp = [&](Cell value) {
    if (value.tag >= Tag::string && !run.failed) {
      return run.fail(attribute.changed->where.place,
                      cat("the attribute ", in_quotes(attribute.name), " is ", describe(value)),
                      "an attribute is a number, true or false");
    }
    for (const Term* limit : {attribute.min, attribute.max}) {
      if (limit == nullptr) continue;
      run.loop_items += limit->weight;
      const Cell bound = evaluate_number(run, *limit, "an attribute's min or max");
      if (limit == attribute.min ? order(value, bound) < 0 : order(value, bound) > 0) value = bound;
    }
    return value;
  };
  return resolve_attribute(evaluate_counted(run, *attribute.base, attribute),
                           heap != nullptr ? std::span(heap->modifiers) : std::span<const ActiveModifier>(), apply,
                           clamp);
}

void announce_attributes(Run& run, bool tell) {
  if (!is_active(run.program->root, run.words)) return;
  for (const CompiledAttribute& attribute : run.program->attributes) {
    const ArenaScope scope(run.scratch);
    run.begin_values(attribute.changed->where.path);
    Cell value = resolve(run, attribute);
    // With no origin the two compare exactly, and the same after a save.
    value.origin = Origin::other;
    const auto previous = load_as<Cell>(run.words + attribute.word);
    const bool both_nan =
        value.tag == Tag::real && previous.tag == Tag::real && std::isnan(value.real) && std::isnan(previous.real);
    if (run.failed || (previous.tag != Tag::missing && (both_nan || equal(value, previous)))) continue;
    store_as(run.words + attribute.word, value);
    if (!tell || previous.tag == Tag::missing) continue;
    const std::array<Member, 2> data{{{"previous", previous}, {"value", value}}};
    run.queue->push({.name = attribute.changed->name, .data = make_object(data), .site = attribute.changed});
  }
}

}  // namespace sutra::detail
