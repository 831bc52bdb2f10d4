// Guards that are tested again while a node runs, and that will not go on holding.
#include <algorithm>
#include <cfloat>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/lint.hpp"
#include "tools/lint/places.hpp"

namespace sutra::detail {
namespace {

class GuardLint {
 public:
  GuardLint(const CompiledProgram& program, Report& report) : program_(program), report_(report) {}

  void visit(const CompiledNode& node) {
    if (!node.reactive || !node.can_run) return;
    if (node.kind == NodeKind::branch) {
      chance(node, Advice(R"(add "recheck": false, so that it is drawn once)")
                       .offering(repair::add_member("recheck", "false").at(place_of(node.written->at))));
      undoing({node, true}, node.then_side(), false);
      return undoing({node, false}, node.else_side(), false);
    }
    const CompiledNodes steps = tried_again(node);
    constexpr std::size_t most_guards = 16;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const CompiledNode& step = steps[i];
      if (step.kind != NodeKind::branch || step.has_else) continue;
      chance(step, R"(draw it outside this reactive node, or less often, under an "every")");
      if (node.kind == NodeKind::sequence && i < most_guards) undoing({step, true}, node.children.subspan(i + 1), true);
    }
  }

 private:
  /// A test, and the answer that keeps a branch running.
  struct Guard {
    const CompiledNode& node;
    bool holds;
  };

  void chance(const CompiledNode& guard, Advice fix) {
    const Term* draw = find_term(
        *guard.term, [](const Term& term) { return term.op == TermKind::builtin && is_random(term.builtin()); });
    if (draw == nullptr) return;
    report_.warning("random-guard", where(guard.written->condition->at, guard.path),
                    cat(draw->text, " is drawn again on every tick, so this guard soon halts what is running"),
                    std::move(fix));
  }

  /// Nothing unless the write alone decides it.
  std::optional<bool> holds_after(const Term& term, const std::string& place, Cell value) const {
    if (term.op == TermKind::named || term.op == TermKind::test) return holds_after(term[0], place, value);
    if (term.op == TermKind::negation) {
      const auto inner = holds_after(term[0], place, value);
      return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (term.op == TermKind::all || term.op == TermKind::any) {
      std::optional<bool> answer = term.op == TermKind::all;
      for (const Term* part : term.parts) {
        const auto holds = holds_after(*part, place, value);
        if (holds == (term.op == TermKind::any)) return holds;
        if (!holds) answer.reset();
      }
      return answer;
    }
    if (term.op == TermKind::comparison && term[1].is_constant() && place_name(term[0], program_) == place)
      return compare(value, term.comparator(), term[1].value);
    // In a JSON entity, a null is still there.
    if (term.op == TermKind::has && place_name(term[0], program_) == place)
      return value.tag != Tag::null || (term[0].op == TermKind::read && term[0].shape == no_shape && term.which == 0);
    return place_name(term, program_) == place ? std::optional(truthy(value)) : std::nullopt;
  }

  [[nodiscard]] static bool is_written_again(const std::string& place, CompiledNodes steps) {
    constexpr std::size_t most_steps = 16;
    const auto is_there = [&place](const PropertyWrite& write) { return place_name(write) == place; };
    for (std::size_t i = 0; i < std::min(steps.size(), most_steps) && !steps[i].can_run; ++i) {
      if (std::any_of(steps[i].writes.begin(), steps[i].writes.end(), is_there)) return true;
    }
    return false;
  }

  /// What the write leaves: its constant, or where `mana - 50` ends up if it is done often enough.
  [[nodiscard]] std::optional<Cell> outcome_of(const Term& value, const std::string& place) const {
    if (value.is_constant()) return value.value;
    if (value.op != TermKind::arithmetic || value.arithmetic() > Arithmetic::subtract ||
        place_name(value[0], program_) != place)
      return std::nullopt;
    const bool is_negative = value[1].is_constant() && value[1].value.is_number() && value[1].value.to_double() < 0;
    return make_real((value.arithmetic() == Arithmetic::add) != is_negative ? DBL_MAX : -DBL_MAX);
  }

  /// `steps` are those that follow it in its sequence. In a list there are none, and it runs on every tick.
  void judge(const Guard& guard, const CompiledNode& set, CompiledNodes steps) {
    for (const PropertyWrite& write : set.writes) {
      const std::string place = place_name(write);
      // Draining a thing on every tick is meant to end the branch.
      if ((steps.empty() && !write.value->is_constant()) || is_written_again(place, steps)) continue;
      const std::optional<Cell> value = place.empty() ? std::nullopt : outcome_of(*write.value, place);
      if (!value || holds_after(*guard.node.term, place, *value) != !guard.holds) continue;
      report_.warning("guard-undone", {write.place, set.path},
                      cat("setting ", in_quotes(write.written), write.value->is_constant() ? " makes" : " can make",
                          " the guard at ", to_string(guard.node.path), guard.holds ? " false" : " true",
                          ", and the next tick then halts what this branch has begun"),
                      R"(set it after the work, or test it once: "recheck": false on an "if", or a plain sequence)");
    }
  }

  /// Looks at the sets that are sure to run before, or beside, a node that takes time.
  void undoing(const Guard& guard, CompiledNodes nodes, bool in_turn) {
    const std::size_t end = through_last_running(nodes).size();
    if (end == 0 || guard.node.term->weight > largest_linted_term) return;
    for (const CompiledNode& node : in_turn ? nodes.first(end) : nodes) {
      if (node.kind == NodeKind::set || node.kind == NodeKind::map)
        judge(guard, node,
              in_turn ? nodes.subspan(static_cast<std::size_t>(&node - nodes.data()) + 1) : CompiledNodes());
      if (node.kind == NodeKind::finally) undoing(guard, node.children.first(1), false);
      if (node.kind == NodeKind::sequence && !node.has_order()) undoing(guard, node.children, true);
      if (node.kind == NodeKind::none || node.kind == NodeKind::subtree || node.kind == NodeKind::slot ||
          node.kind == NodeKind::timeout || node.kind == NodeKind::cooldown)
        undoing(guard, node.children, false);
    }
  }

  const CompiledProgram& program_;
  Report& report_;
};

}  // namespace

void lint_guards(const CompiledProgram& program, Report& report) {
  GuardLint lint(program, report);
  each_compiled_node(program, [&lint](const CompiledNode& node) { lint.visit(node); });
}

}  // namespace sutra::detail
