// Branches that can never run, and conditions that are always true. What an outer `if` has found stays known only
// until something runs that could change it, and that includes any listener or task of the game's.
#include <algorithm>

#include "program/walk.hpp"
#include "tools/lint/facts.hpp"
#include "tools/lint/lint.hpp"

namespace sutra::detail {
namespace {

/// Whether a run-time error could make the node fail.
bool may_err(const CompiledNode& node) {
  const auto risky = [](const PropertyWrite& write) {
    return write.steps.size() > 1 || write.direct || write.variable != nullptr;
  };
  if (std::any_of(node.writes.begin(), node.writes.end(), risky)) return true;
  bool computes = false;
  node.each_term([&computes](const Term& term) { computes = computes || !unnamed(term).is_constant(); });
  return computes;
}

bool can_end_in(const CompiledNode& node, Status status);

bool list_can_end_in(CompiledNodes nodes, Status status) {
  const auto can = [status](const CompiledNode& node) { return can_end_in(node, status); };
  if (status == success) return nodes.empty() || std::any_of(nodes.begin(), nodes.end(), can);
  return !nodes.empty() && std::all_of(nodes.begin(), nodes.end(), can);
}

/// Of a list or a `then` side, whose first node may lead the rest.
bool then_can_end_in(const CompiledNode& owner, CompiledNodes nodes, Status status) {
  if (!owner.leads_then) return list_can_end_in(nodes, status);
  return (status == failure && can_end_in(nodes.front(), failure)) ||
         (can_end_in(nodes.front(), success) && list_can_end_in(nodes.subspan(1), status));
}

bool can_end_in(const CompiledNode& node, Status status) {
  if (status == failure && (node.scored || may_err(node))) return true;
  const auto can = [status](const CompiledNode& child) { return can_end_in(child, status); };
  switch (status == success ? info(node.kind).succeeds : info(node.kind).fails) {
    case Ends::never: break;
    case Ends::may: return true;
    case Ends::if_list_succeeds: return then_can_end_in(node, node.children, success);
    case Ends::if_list_fails: return then_can_end_in(node, node.children, failure);
    case Ends::if_every_child_does: return std::all_of(node.children.begin(), node.children.end(), can);
    case Ends::if_any_child_does: return std::any_of(node.children.begin(), node.children.end(), can);
    case Ends::as_first_child: return can(node.children.front());
    case Ends::if_counted: return node.amount >= 0 || node.term != nullptr;
    case Ends::as_its_if: return node.has_if ? list_can_end_in(node.children, status) : status == success;
    case Ends::as_a_side: {
      const Term& term = unnamed(*node.term);
      const bool by_else = node.has_else ? list_can_end_in(node.else_side(), status) : status == failure;
      return (by_else && !(term.is_constant() && truthy(term.value))) ||
             then_can_end_in(node, node.then_side(), status);
    }
  }
  return false;
}

/// Only a JSON entity's keys are known to be apart: in a struct, a setter could change any field.
bool may_change(const PropertyWrite& write, const Term& term) {
  // A path in a variable may go through a handle.
  if (write.steps.empty() || write.root == Root::variable) return !write.steps.empty();
  if (term.op == TermKind::read || term.op == TermKind::number) {
    const PropertyRead& read = term.as<PropertyRead>();
    if (read.steps.empty()) return !write.direct || (read.root == write.root && read.offset == write.offset);
    return read.root == write.root && (read.steps.front() == write.steps.front() || !read.whole.empty() ||
                                       write.steps.size() > 1 || !write.keys.empty());
  }
  return term.weight > 64 || std::any_of(term.parts.begin(), term.parts.end(),
                                         [&write](const Term* part) { return may_change(write, *part); });
}

void forget_own(const CompiledNode& node, Facts& facts) {
  if (node.kind == NodeKind::action || node.kind == NodeKind::task ||
      (node.kind == NodeKind::map && node.writes.empty()))
    facts.clear();
  for (const PropertyWrite& write : node.writes)
    std::erase_if(facts, [&write](const Fact& fact) { return may_change(write, *fact.term); });
}

void forget(CompiledNodes nodes, Facts& facts) {
  for (std::size_t i = 0; i < nodes.size() && !facts.empty(); ++i) {
    forget_own(nodes[i], facts);
    forget(nodes[i].children, facts);
  }
}

/// A subtree's node has a verdict for each caller, and gets a warning only if they all agree.
struct Verdict {
  std::size_t visits = 0;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> findings;  // By code and message.
  const CompiledNode* node = nullptr;
};

class BranchLint {
 public:
  void list(CompiledNodes nodes, Facts facts) {
    for (const CompiledNode& node : nodes) {
      visit(node, facts);
      forget({&node, 1}, facts);
    }
  }

  void report_to(Report& report) const {
    for (const auto& [key, verdict] : verdicts_) {
      for (const auto& [finding, count] : verdict.findings) {
        if (count == verdict.visits)
          report.warning(finding.first, where(key.first->at, verdict.node->path), std::string(finding.second),
                         "change the conditions, or remove what is dead");
      }
    }
  }

 private:
  static constexpr std::size_t most_facts = 12;

  void find(const CompiledNode& node, std::string_view code, std::string_view message) {
    ++verdicts_[{node.written, node.kind}].findings[{code, message}];
  }

  static Facts with(Facts facts, const Term* term, bool holds) {
    if (facts.size() == most_facts) facts.erase(facts.begin());
    facts.push_back({term, holds});
    return facts;
  }

  void side(const CompiledNode& node, CompiledNodes taken, CompiledNodes other, Facts facts) {
    if (!node.reactive && node.can_run) facts.clear();
    // Halting the other side runs the game's code between the test and this side.
    if (std::any_of(other.begin(), other.end(), [](const CompiledNode& each) { return each.can_run; })) facts.clear();
    list(taken, std::move(facts));
  }

  void branch(const CompiledNode& node, const Facts& facts) {
    const Facts held = with(facts, node.term, true);
    const Facts failed = with(facts, node.term, false);
    const bool can_hold = can_all_hold(held, Values::any);
    const bool can_fail_as_expected = can_all_hold(failed, Values::expected);
    const bool can_fail = can_fail_as_expected || can_all_hold(failed, Values::any);
    const bool deliberate = node.written->condition->form == Condition::Form::constant;
    if (!can_hold && !(deliberate && node.then_side().empty()))
      find(node, "never-runs", "this branch never runs, as its condition cannot hold here");
    if (!can_fail && !node.else_side().empty())
      find(node, "never-runs", "the else of this node never runs, as its condition always holds here");
    if (can_hold && !deliberate && !can_fail_as_expected)
      find(node, "always-true", "this condition is always true here");
    // What is already dead needs no warnings of its own, but still counts as a caller of its subtrees.
    side(node, node.then_side(), node.else_side(), can_hold ? held : Facts());
    side(node, node.else_side(), node.then_side(), can_fail ? failed : Facts());
  }

  void visit(const CompiledNode& node, Facts facts) {
    Verdict& verdict = verdicts_[{node.written, node.kind}];
    ++verdict.visits;
    verdict.node = &node;
    if (node.kind == NodeKind::branch) return branch(node, facts);
    forget_own(node, facts);
    if (node.has_order() || node.kind == NodeKind::each) forget(node.children, facts);
    // A clean-up runs on a halt too, when nothing above has been tested.
    const std::size_t tested = node.kind == NodeKind::finally ? 1 : node.children.size();
    list(node.children.first(tested), std::move(facts));
    list(node.children.subspan(tested), {});
    if (node.has_order() || (node.kind != NodeKind::selector && node.kind != NodeKind::sequence)) return;
    const bool selector = node.kind == NodeKind::selector;
    for (std::size_t i = 0; i + 1 < node.children.size(); ++i) {
      if (can_end_in(node.children[i], selector ? failure : success)) continue;
      return find(node.children[i + 1], "never-runs",
                  selector ? "this never runs, as the selector's child before it cannot fail"
                           : "this never runs, as the sequence's step before it cannot succeed");
    }
  }

  std::map<std::pair<const Node*, NodeKind>, Verdict> verdicts_;
};

}  // namespace

void lint_branches(const CompiledProgram& program, Report& report) {
  BranchLint lint;
  each_block(program, [&lint](const CompiledBlock& block) {
    each_own_list(block, [&lint](CompiledNodes nodes) { lint.list(nodes, {}); });
  });
  lint.report_to(report);
}

}  // namespace sutra::detail
