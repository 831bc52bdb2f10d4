// Branches that can never run, and conditions that are always true. What an outer `if` has found stays known only
// until something runs that could change it, and that includes any listener or task of the game's.
#include <algorithm>

#include "lint/facts.hpp"
#include "lint/lint.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// Whether a run-time error could make the node fail.
bool may_err(const Unit& unit) {
  const auto risky = [](const Write& write) {
    return !write.value->is_constant() || write.steps.size() > 1 || write.direct;
  };
  if (std::any_of(unit.writes.begin(), unit.writes.end(), risky) ||
      (unit.site != nullptr && unit.site->computed != nullptr))
    return true;
  return unit.term != nullptr && !unnamed(*unit.term).is_constant();
}

bool can_end_in(const Unit& unit, Status status);

bool list_can_end_in(Units units, Status status) {
  const auto can = [status](const Unit& unit) { return can_end_in(unit, status); };
  if (status == success) return units.empty() || std::any_of(units.begin(), units.end(), can);
  return !units.empty() && std::all_of(units.begin(), units.end(), can);
}

bool can_end_in(const Unit& unit, Status status) {
  if (status == failure && may_err(unit)) return true;
  const auto can = [status](const Unit& child) { return can_end_in(child, status); };
  switch (unit.kind) {
    case Kind::task:
    case Kind::parallel: return true;
    case Kind::none:
    case Kind::subtree: return list_can_end_in(unit.children, status);
    case Kind::map: return unit.has_then ? list_can_end_in(unit.children, status) : status == success;
    case Kind::branch: {
      const Term& term = unnamed(*unit.term);
      const bool by_else = unit.has_else ? list_can_end_in(unit.else_side(), status) : status == failure;
      return (by_else && !(term.is_constant() && truthy(term.value))) || list_can_end_in(unit.then_side(), status);
    }
    case Kind::sequence:
    case Kind::selector:
      return (status == success) == (unit.kind == Kind::sequence)
                 ? std::all_of(unit.children.begin(), unit.children.end(), can)
                 : std::any_of(unit.children.begin(), unit.children.end(), can);
    case Kind::invert: return list_can_end_in(unit.children, status == success ? failure : success);
    case Kind::fail: return status == failure;
    case Kind::repeat:
    case Kind::retry:
      if ((status == success) == (unit.kind == Kind::repeat)) return unit.amount >= 0 || unit.term != nullptr;
      return list_can_end_in(unit.children, status);
    case Kind::timeout:
    case Kind::cooldown: return status == failure || list_can_end_in(unit.children, status);
    default: return status == success;
  }
}

/// Only a JSON entity's keys are known to be apart: in a struct, a setter could change any field.
bool may_change(const Write& write, const Term& term) {
  if (term.op == Op::read || term.op == Op::number) {
    const Read& read = term.as<Read>();
    if (read.steps.empty()) return !write.direct || (read.root == write.root && read.offset == write.offset);
    return read.root == write.root &&
           (read.steps.front() == write.steps.front() || !read.whole.empty() || write.steps.size() > 1);
  }
  return term.weight > 64 || std::any_of(term.parts.begin(), term.parts.end(),
                                         [&write](const Term* part) { return may_change(write, *part); });
}

void forget_own(const Unit& unit, Facts& facts) {
  if (unit.kind == Kind::action || unit.kind == Kind::task || (unit.kind == Kind::map && unit.writes.empty()))
    facts.clear();
  for (const Write& write : unit.writes)
    std::erase_if(facts, [&write](const Fact& fact) { return may_change(write, *fact.term); });
}

void forget(Units units, Facts& facts) {
  for (std::size_t i = 0; i < units.size() && !facts.empty(); ++i) {
    forget_own(units[i], facts);
    forget(units[i].children, facts);
  }
}

/// A subtree's node has a verdict for each caller, and gets a warning only if they all agree.
struct Verdict {
  std::size_t visits = 0;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> findings;  // By code and message.
  const Unit* unit = nullptr;
};

class BranchLint {
 public:
  void list(Units units, Facts facts) {
    for (const Unit& unit : units) {
      node(unit, facts);
      forget({&unit, 1}, facts);
    }
  }

  void report_to(Report& report) const {
    for (const auto& [node, verdict] : verdicts_) {
      for (const auto& [finding, count] : verdict.findings) {
        if (count == verdict.visits)
          report.warning(finding.first, where(node.first->at, verdict.unit->path), std::string(finding.second),
                         "change the conditions, or remove what is dead");
      }
    }
  }

 private:
  static constexpr std::size_t most_facts = 12;

  void find(const Unit& unit, std::string_view code, std::string_view message) {
    ++verdicts_[{unit.node, unit.kind}].findings[{code, message}];
  }

  static Facts with(Facts facts, const Term* term, bool holds) {
    if (facts.size() == most_facts) facts.erase(facts.begin());
    facts.push_back({term, holds});
    return facts;
  }

  void side(Units taken, Units other, Facts facts) {
    // Halting the other side runs the game's code between the test and this side.
    if (std::any_of(other.begin(), other.end(), [](const Unit& unit) { return unit.can_run; })) facts.clear();
    list(taken, std::move(facts));
  }

  void branch(const Unit& unit, const Facts& facts) {
    const Facts held = with(facts, unit.term, true);
    const Facts failed = with(facts, unit.term, false);
    const bool can_hold = can_all_hold(held, Values::any);
    const bool can_fail = can_all_hold(failed, Values::any);
    if (!can_hold) find(unit, "never-runs", "this branch never runs, as its condition cannot hold here");
    if (!can_fail && !unit.else_side().empty())
      find(unit, "never-runs", "the else of this node never runs, as its condition always holds here");
    const bool deliberate = unit.node->condition->form == Condition::Form::constant;
    if (can_hold && !deliberate && !can_all_hold(failed, Values::expected))
      find(unit, "always-true", "this condition is always true here");
    // What is already dead needs no warnings of its own, but still counts as a caller of its subtrees.
    side(unit.then_side(), unit.else_side(), can_hold ? held : Facts());
    side(unit.else_side(), unit.then_side(), can_fail ? failed : Facts());
  }

  void node(const Unit& unit, Facts facts) {
    Verdict& verdict = verdicts_[{unit.node, unit.kind}];
    ++verdict.visits;
    verdict.unit = &unit;
    if (unit.kind == Kind::branch) return branch(unit, facts);
    forget_own(unit, facts);
    if (unit.shuffled) forget(unit.children, facts);
    list(unit.children, std::move(facts));
    if (unit.shuffled || (unit.kind != Kind::selector && unit.kind != Kind::sequence)) return;
    const bool selector = unit.kind == Kind::selector;
    for (std::size_t i = 0; i + 1 < unit.children.size(); ++i) {
      if (can_end_in(unit.children[i], selector ? failure : success)) continue;
      return find(unit.children[i + 1], "never-runs",
                  selector ? "this never runs, as the selector's child before it cannot fail"
                           : "this never runs, as the sequence's step before it cannot succeed");
    }
  }

  std::map<std::pair<const Node*, Kind>, Verdict> verdicts_;
};

}  // namespace

void lint_branches(const Compiled& program, Report& report) {
  BranchLint lint;
  each_part(program,
            [&lint](const Part& part) { each_own_list(part, [&lint](Units units) { lint.list(units, {}); }); });
  lint.report_to(report);
}

}  // namespace sutra::detail
