// A node that resumes skips what came before its place, so all that the rest depends on must last as long.
#include <map>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/lint.hpp"
#include "tools/lint/places.hpp"

namespace sutra::detail {
namespace {

/// For each variable that begins afresh while a place is kept, what to do about that.
using Passing = std::map<const CompiledVariable*, const char*>;

void judge(const CompiledNode& sequence, const Passing& passing, Report& report) {
  // Where each was last set, and by which step.
  std::map<const CompiledVariable*, std::pair<Where, const CompiledNode*>> set;
  const CompiledNode* last_running = nullptr;
  for (const CompiledNode& step : sequence.children) {
    if (step.can_run) last_running = &step;
    const auto is_lost = [&](const Term& term) {
      const auto found = term.op == TermKind::variable ? set.find(&term.as<CompiledVariable>()) : set.end();
      return found != set.end() && last_running != nullptr && found->second.second < last_running;
    };
    auto visit = [&](const CompiledNode& node) {
      node.each_term([&](const Term& term) {
        const Term* read = find_term(term, is_lost);
        if (read == nullptr) return;
        const CompiledVariable& variable = read->as<CompiledVariable>();
        report.warning("lost-on-resume", set.extract(&variable).mapped().first,
                       cat("a later step reads ", in_quotes(variable.name),
                           ", which begins afresh when the sequence resumes past this step"),
                       passing.at(&variable));
      });
      for (const PropertyWrite& write : node.writes) {
        if (passing.contains(write.variable)) set[write.variable] = {{write.place, node.path}, &step};
      }
    };
    each_compiled_node({&step, 1}, visit);
  }
}

/// `each` is the nearest one around them that starts from its first item again.
void judge_rounds(CompiledNodes nodes, const CompiledNode* each, Report& report) {
  for (const CompiledNode& node : nodes) {
    const bool resumes = node.place_word != no_word;
    if (resumes && each != nullptr)
      report.warning(
          "lost-on-resume", where(node.written->at, node.path),
          cat("this keeps its place, but the each at ", to_string(each->path), " starts again from its first item"),
          R"(give that "resume": true too)");
    if (node.remembers)
      judge_rounds(node.children, node.kind == NodeKind::each && !resumes ? &node : resumes ? nullptr : each, report);
  }
}

}  // namespace

void lint_resuming(const CompiledProgram& program, Report& report) {
  each_block(program, [&](const CompiledBlock& block) {
    each_own_list(block, [&](CompiledNodes nodes) { judge_rounds(nodes, nullptr, report); });
  });
  Passing passing;
  std::vector<const CompiledNode*> sequences;
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (node.kind == NodeKind::sequence && node.place_word != no_word) sequences.push_back(&node);
  });
  if (sequences.empty()) return;
  each_block(program, [&](const CompiledBlock& block) {
    for (const CompiledVariable& variable : block.lasts ? block.variables : CompiledVariables())
      passing[&variable] = "declare it outside the state with the deep history";
  });
  each_compiled_node(program, [&](const CompiledNode& node) {
    for (const CompiledVariable& variable : node.variables) {
      if (variable.role == CompiledVariable::Role::declared)
        passing[&variable] = R"(declare it under the subtree's "memory")";
    }
  });
  for (const CompiledNode* sequence : sequences) judge(*sequence, passing, report);
}

}  // namespace sutra::detail
