#include <algorithm>

#include "compile/resolve/attributes.hpp"

namespace sutra::detail {

void AttributeResolver::declare() {
  for (const auto& [name, written] : context_.program.document->attributes) {
    context_.program.attributes.push_back({.name = name, .derived = static_cast<bool>(written.get(Key::derive))});
  }
  context_.formulas.resize(context_.program.attributes.size());
}

void AttributeResolver::define() {
  const Path* table = context_.arena.make(Path{nullptr, "attributes"});
  std::uint32_t index = 0;
  for (const auto& [name, written] : context_.program.document->attributes) {
    CompiledAttribute& made = context_.program.attributes[index];
    const Override attribute(context_.attribute, index++);
    const Override path(context_.path, context_.arena.make(Path{table, name}));
    const SourcePos place = place_of(written.at);
    made.base =
        made.derived
            ? expressions_.formula(written.get(Key::derive))
            : terms_.labelled(properties_.stored_property(Root::entity, std::array{made.name}, {}, place), name, place);
    if (written.get(Key::min)) made.min = expressions_.value(written.get(Key::min), context_.path);
    if (written.get(Key::max)) made.max = expressions_.value(written.get(Key::max), context_.path);
    if (made.min != nullptr && made.max != nullptr) terms_.need_order(*made.min, *made.max, in_quotes(name));
    made.changed = context_.site(EventKind::emit, context_.arena.copy(cat("changed:", name)), {place, context_.path});
  }
}

void AttributeResolver::check_cycles() {
  const auto& attributes = context_.program.attributes;
  std::vector<std::size_t> work(attributes.size());
  std::vector<std::size_t> height(attributes.size());
  std::vector<std::size_t> levels(attributes.size());  // Of its expressions, with the other attributes written out.
  std::vector<std::uint32_t> chain;
  const auto visit = [&](auto& self, std::uint32_t index) -> bool {
    const Where at = attributes[index].changed->where;
    if (const auto start = std::find(chain.begin(), chain.end(), index); start != chain.end()) {
      std::string names;
      for (auto each = start; each != chain.end(); ++each) names += cat(attributes[*each].name, " -> ");
      context_.report->error(at,
                             cat("the attribute ", in_quotes(attributes[index].name), " depends on itself: ", names,
                                 attributes[index].name),
                             "break the cycle; a modifier reads its own attribute as value");
      return false;
    }
    if (work[index] == 0 && chain.size() <= limits::attribute_depth) {
      chain.push_back(index);
      for (const std::uint32_t needed : context_.formulas[index].needs) {
        if (!self(self, needed)) return false;
        work[index] = std::min(work[index] + work[needed], limits::nodes);
        height[index] = std::max(height[index], height[needed] + 1);
        levels[index] = std::max(levels[index], levels[needed]);
      }
      chain.pop_back();
      ++work[index];
      levels[index] += context_.formulas[index].height;
    }
    if (work[index] <= limits::nodes && chain.size() + height[index] <= limits::attribute_depth &&
        levels[index] <= limits::depth)
      return true;
    context_.report->error(at,
                           cat("this attribute passes the limit of ", grouped(limits::attribute_depth),
                               " levels of other attributes, ", grouped(limits::nodes), " reads of them, or ",
                               grouped(limits::depth), " levels of expressions with them written out"),
                           "derive it more directly");
    return false;
  };
  for (std::uint32_t i = 0; i < attributes.size() && visit(visit, i); ++i) {
  }
}

SUTRA_NOINLINE std::span<const CompiledModifier> AttributeResolver::modifiers(const CompiledBlock& owner) {
  const Block& block = *owner.written;
  const auto made = context_.arena.make_array<CompiledModifier>(block.modifiers.size());
  for (std::size_t i = 0; i < made.size(); ++i) {
    const Record& written = block.modifiers[i];
    const Override path(context_.path, context_.arena.make(item_path(owner.path, "modifiers", i)));
    const Override attribute(context_.attribute, context_.find_attribute(written.text(Key::attribute)));
    if (!context_.attribute) {
      Names names;
      for (const CompiledAttribute& each : context_.program.attributes) names.push_back(each.name);
      context_.error(place_of(written.get(Key::attribute)),
                     cat("there is no attribute named ", in_quotes(written.text(Key::attribute))),
                     suggest(written.text(Key::attribute), names, R"(define it under "attributes" at the root)"));
      continue;
    }
    Term* so_far = terms_.make(TermKind::local, StaticType::unknown, place_of(written.at));
    so_far->text = "value";
    so_far->detail = &context_.program.attributes[*context_.attribute];
    const Alias alias{nullptr, "value", so_far};
    const Override aliases(context_.aliases, &alias);
    const JsonRef& order = written.get(Key::order);
    made[i] = {*context_.attribute, static_cast<std::uint32_t>(context_.program.modifiers.size()),
               order ? static_cast<std::int64_t>(order->cell.to_double()) : 0,
               expressions_.formula(written.get(Key::apply)), &owner};
    context_.program.modifiers.push_back(&made[i]);
  }
  return made;
}

void AttributeResolver::order_modifiers() {
  // Past this many, going through a list of those that are active beats asking each.
  constexpr std::size_t most_asked = 8;
  // Blocks are in the order of entry but for behaviors, which may come and go. Two states that are not one inside the
  // other are never active together.
  for (const CompiledBlock* block : context_.program.blocks) {
    bool in_behavior = false;
    for (const CompiledBlock* each = block; !block->modifiers.empty() && each->parent != nullptr; each = each->parent)
      in_behavior = in_behavior || !each->is_state();
    for (const CompiledModifier& modifier : block->modifiers) {
      if (modifier.apply == nullptr) continue;
      CompiledAttribute& attribute = context_.program.attributes[modifier.attribute];
      attribute.listed = attribute.listed || in_behavior || attribute.modifiers.size() == most_asked;
      auto& ordered = attribute.modifiers;
      ordered.insert(
          std::find_if(ordered.begin(), ordered.end(), [&](const auto* each) { return each->order > modifier.order; }),
          &modifier);
      if (attribute.listed) attribute.modifiers.clear();
    }
  }
  for (const CompiledBlock* block : context_.program.blocks) {
    const_cast<CompiledBlock*>(block)->lists_modifiers =  // The program is still being made.
        std::any_of(block->modifiers.begin(), block->modifiers.end(), [this](const CompiledModifier& each) {
          return each.apply != nullptr && context_.program.attributes[each.attribute].listed;
        });
  }
}

}  // namespace sutra::detail
