// Properties that the rules read, and that no entity has and no rule gives.
#include <algorithm>

#include "lint/lint.hpp"
#include "program/walk.hpp"
#include "support/inside.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

class PropertyLint {
 public:
  void term(const Term* visited, const Path* path) {
    if (visited == nullptr || !seen_.insert(visited).second) return;
    const Term& inner = visited->op == Op::has ? (*visited)[0] : *visited;
    if (inner.op == Op::read && inner.as<Read>().root == Root::entity && !inner.as<Read>().steps.empty()) {
      // An author who asks `has` knows that it may be absent.
      if (visited->op == Op::has)
        given_.insert(inner.as<Read>().steps.front());
      else
        reads_.emplace_back(visited, path);
    }
    for (const Term* part : visited->parts) term(part, path);
  }

  void writes(std::span<const Write> all, const Path* path) {
    for (const Write& write : all) {
      if (write.root == Root::entity) given_.insert(write.steps.front());
      term(write.value, path);
    }
  }

  void report_to(const Compiled& program, std::span<const Value> entities, Report& report) {
    Arena arena;
    const Access access(program.bindings.shapes, arena);
    std::set<std::string_view> keys;
    for (const Value entity : entities) {
      each_member(Inside::cell(entity), [&keys](std::string_view key, Cell) {
        keys.insert(key);
        return true;
      });
    }
    std::set<const Read*> judged;
    for (const auto& [term, path] : reads_) {
      const Read& read = term->as<Read>();
      const auto has = [&](Value entity) {
        Cell value = Inside::cell(entity);
        for (const std::string_view step : read.steps) value = access.member(value, step);
        return value.tag != Tag::missing || (!read.whole.empty() && entity[read.whole].exists());
      };
      if (given_.contains(read.steps.front()) || !judged.insert(&read).second ||
          std::any_of(entities.begin(), entities.end(), has))
        continue;
      const std::string name = join(read.steps, ".");
      report.warning("unknown-property", {term->place, path},
                     cat("no entity of the fixture has the property ", in_quotes(name), ", so it reads as 0"),
                     suggest(name, {keys.begin(), keys.end()}, "check its spelling, or add it to the fixture"));
    }
  }

 private:
  std::set<const Term*> seen_;
  std::set<std::string_view> given_;
  std::vector<std::pair<const Term*, const Path*>> reads_;
};

}  // namespace

void lint_properties(const Compiled& program, std::span<const Value> entities, Report& report) {
  PropertyLint lint;
  each_unit(program, [&lint](const Unit& unit) {
    lint.term(unit.term, unit.path);
    if (unit.site != nullptr) lint.term(unit.site->computed, unit.path);
    lint.writes(unit.writes, unit.path);
  });
  each_part(program, [&lint](const Part& part) {
    lint.writes(part.defaults, part.path);
    lint.term(part.given_options, part.path);
    for (const Modifier& modifier : part.modifiers) lint.term(modifier.apply, part.path);
    for (const Way* way : part.ways) {
      for (const Term* term : {way->guard, way->when, way->computed_after}) lint.term(term, way->path);
    }
  });
  for (const CompiledAttribute& attribute : program.attributes) {
    for (const Term* term : {attribute.base, attribute.min, attribute.max})
      lint.term(term, attribute.changed->where.path);
  }
  lint.report_to(program, entities, report);
}

}  // namespace sutra::detail
