#include <algorithm>

#include "compile/compiler.hpp"
#include "support/text.hpp"

namespace sutra::detail {

void Compiler::declare_attributes() {
  for (const auto& [name, written] : program_.document->attributes) {
    program_.attributes.push_back({.name = name, .derived = static_cast<bool>(written.get(Key::derive))});
  }
  formulas_.resize(program_.attributes.size());
}

void Compiler::compile_attributes() {
  const Path* table = arena_.make(Path{nullptr, "attributes"});
  std::uint32_t index = 0;
  for (const auto& [name, written] : program_.document->attributes) {
    CompiledAttribute& made = program_.attributes[index];
    const Override attribute(attribute_, index++);
    const Override path(path_, arena_.make(Path{table, name}));
    const Place place = place_of(written.at);
    made.base = made.derived
                    ? formula(written.get(Key::derive))
                    : labelled(stored_property(Root::entity, std::array{made.name}, {}, place), name, place, true);
    if (written.get(Key::min)) made.min = value(written.get(Key::min), path_);
    if (written.get(Key::max)) made.max = value(written.get(Key::max), path_);
    made.word = allocate_words(sizeof(Cell) / 4);
    made.changed = site(EventKind::emit, arena_.copy(cat("changed:", name)), {place, path_}, nullptr);
  }
}

void Compiler::check_attribute_cycles() {
  const auto& attributes = program_.attributes;
  std::vector<std::size_t> work(attributes.size());
  std::vector<std::size_t> height(attributes.size());
  std::vector<std::size_t> levels(attributes.size());  // Of its expressions, with the other attributes written out.
  std::vector<std::uint32_t> chain;
  const auto visit = [&](auto& self, std::uint32_t index) -> bool {
    const Where at = attributes[index].changed->where;
    if (const auto start = std::find(chain.begin(), chain.end(), index); start != chain.end()) {
      std::string names;
      for (auto each = start; each != chain.end(); ++each) names += cat(attributes[*each].name, " -> ");
      report_->error(at,
                     cat("the attribute ", in_quotes(attributes[index].name), " depends on itself: ", names,
                         attributes[index].name),
                     "break the cycle; a modifier reads its own attribute as value");
      return false;
    }
    if (work[index] == 0 && chain.size() <= limits::attribute_depth) {
      chain.push_back(index);
      for (const std::uint32_t needed : formulas_[index].needs) {
        if (!self(self, needed)) return false;
        work[index] = std::min(work[index] + work[needed], limits::nodes);
        height[index] = std::max(height[index], height[needed] + 1);
        levels[index] = std::max(levels[index], levels[needed]);
      }
      chain.pop_back();
      ++work[index];
      levels[index] += formulas_[index].height;
    }
    if (work[index] <= limits::nodes && chain.size() + height[index] <= limits::attribute_depth &&
        levels[index] <= limits::depth)
      return true;
    report_->error(at,
                   cat("this attribute passes the limit of ", grouped(limits::attribute_depth),
                       " levels of other attributes, ", grouped(limits::nodes), " reads of them, or ",
                       grouped(limits::depth), " levels of expressions with them written out"),
                   "derive it more directly");
    return false;
  };
  for (std::uint32_t i = 0; i < attributes.size() && visit(visit, i); ++i) {
  }
}

}  // namespace sutra::detail
