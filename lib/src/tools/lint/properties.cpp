// Properties that the rules read, and that no entity has and no rule gives.
#include <algorithm>

#include "base/inside.hpp"
#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/lint.hpp"

namespace sutra::detail {
namespace {

class PropertyLint {
 public:
  void term(const Term* visited, const Path* path) {
    if (visited == nullptr || !seen_.insert(visited).second) return;
    const Term& inner = visited->op == TermKind::has ? (*visited)[0] : *visited;
    if (inner.op == TermKind::read && inner.as<PropertyRead>().root == Root::entity &&
        !inner.as<PropertyRead>().steps.empty()) {
      // An author who asks `has` knows that it may be absent.
      if (visited->op == TermKind::has)
        given_.insert(inner.as<PropertyRead>().steps.front());
      else
        reads_.emplace_back(visited, path);
    }
    for (const Term* part : visited->parts) term(part, path);
  }

  void writes(std::span<const PropertyWrite> all, const Path* path) {
    for (const PropertyWrite& write : all) {
      if (write.root == Root::entity && !write.steps.empty()) given_.insert(write.steps.front());
      term(write.value, path);
    }
  }

  void report_to(const CompiledProgram& program, std::span<const Value> entities, Report& report) {
    Arena arena;
    const Access access(program.bindings.shapes, arena);
    std::set<std::string_view> keys;
    for (const Value entity : entities) {
      each_member(Inside::cell(entity), [&keys](std::string_view key, Cell) {
        keys.insert(key);
        return true;
      });
    }
    std::set<const PropertyRead*> judged;
    for (const auto& [term, path] : reads_) {
      const PropertyRead& read = term->as<PropertyRead>();
      const auto has = [&](Value entity) {
        Cell value = Inside::cell(entity);
        for (const std::string_view step : read.steps) value = access.member(value, step);
        return value.tag != Tag::missing || (!read.whole.empty() && entity[read.whole].exists());
      };
      if (given_.contains(read.steps.front()) || !judged.insert(&read).second ||
          std::any_of(entities.begin(), entities.end(), has))
        continue;
      if (report.full("unknown-property")) return;
      const std::string name = join(read.steps, ".");
      report.warning("unknown-property", {term->place, path},
                     cat("no entity of the fixture has the property ", in_quotes(name)),
                     suggest(name, {keys.begin(), keys.end()}, "check its spelling, or add it to the fixture"));
    }
  }

 private:
  std::set<const Term*> seen_;
  std::set<std::string_view> given_;
  std::vector<std::pair<const Term*, const Path*>> reads_;
};

}  // namespace

void lint_properties(const CompiledProgram& program, std::span<const Value> entities, Report& report) {
  PropertyLint lint;
  each_compiled_node(program, [&lint](const CompiledNode& node) {
    node.each_term([&](const Term& term) { lint.term(&term, node.path); });
    lint.writes(node.writes, node.path);
  });
  each_block(program, [&lint](const CompiledBlock& block) {
    lint.writes(block.defaults, block.path);
    lint.term(block.given_options, block.path);
    for (const CompiledVariable& variable : block.variables) lint.term(variable.first.value, block.path);
    for (const CompiledModifier& modifier : block.modifiers) lint.term(modifier.apply, block.path);
    for (const CompiledTransition* transition : block.transitions) {
      for (const Term* term : {transition->guard, transition->when, transition->computed_after})
        lint.term(term, transition->path);
    }
  });
  for (const CompiledAttribute& attribute : program.attributes) {
    for (const Term* term : {attribute.base, attribute.min, attribute.max})
      lint.term(term, attribute.changed->where.path);
  }
  lint.report_to(program, entities, report);
}

}  // namespace sutra::detail
