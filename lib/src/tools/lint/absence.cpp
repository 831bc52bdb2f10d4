// Conditions that read through something which may not be there, and so can hold of nothing: with no target,
// `target.health < 25` is true.
#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/lint.hpp"
#include "tools/lint/places.hpp"

namespace sutra::detail {
namespace {

bool is_null(const Term& term) { return term.is_constant() && term.value.tag == Tag::null; }

/// What a `has`, or a comparison with null, asks about.
const Term* asked_about(const Term& term) {
  return term.op == TermKind::has || (term.op == TermKind::comparison && is_null(term[1])) ? &term[0] : nullptr;
}

class AbsenceLint {
 public:
  AbsenceLint(const CompiledProgram& program, std::span<const Value> entities, Report& report)
      : program_(program), entities_(entities), report_(report) {}

  /// JSON has no types to say what may be absent, but the rules themselves show it.
  void gather_doubts() {
    const auto in_term = [this](const Term& whole) {
      find_term(whole, [this](const Term& term) {
        if (const Term* asked = asked_about(term)) doubted_.insert(place_name(*asked, program_));
        return false;
      });
    };
    const auto in_write = [this](const PropertyWrite& write) {
      if (write.value != nullptr && is_null(*write.value)) doubted_.insert(place_name(write));
    };
    each_compiled_node(program_, [&](const CompiledNode& node) {
      node.each_term(in_term);
      std::for_each(node.writes.begin(), node.writes.end(), in_write);
      for (const CompiledVariable& variable : node.variables) in_write(variable.first);
    });
    each_block(program_, [&](const CompiledBlock& block) {
      std::for_each(block.defaults.begin(), block.defaults.end(), in_write);
      for (const CompiledVariable& variable : block.variables) in_write(variable.first);
      for (const CompiledTransition* transition : block.transitions) each_condition(*transition, in_term);
    });
    doubted_.erase("");
  }

  void block(const CompiledBlock& visited) {
    const std::size_t before = trail_.size();
    each_own_list(visited, [this](CompiledNodes nodes) { list(nodes, false); });
    for (const CompiledBlock& used : visited.use) block(used);
    // A state may rely on the edges that enter and leave it, and on whatever asks for those.
    for (const CompiledBlock& state : visited.states) {
      for (const CompiledTransition* transition : state.transitions)
        each_condition(*transition, [this](const Term& term) { learn_either_way(term); });
    }
    for (const CompiledBlock& state : visited.states) {
      for (const CompiledTransition* transition : state.transitions)
        each_condition(*transition, [&](const Term& term) { judge(term, true, transition->path); });
      block(state);
    }
    forget_since(before);
  }

 private:
  /// The comparison's answer if its left side reads as 0. Nothing unless it is of a path and a constant.
  static std::optional<bool> answer_at_zero(const Term& comparison) {
    const TermKind left = comparison[0].op;
    if (!comparison[1].is_constant() || (left != TermKind::read && left != TermKind::member)) return std::nullopt;
    return compare(Cell(), comparison.comparator(), comparison[1].value);
  }

  void note(std::string place) {
    for (; place.find('.') != std::string::npos || place.starts_with("variable"); place.resize(place.rfind('.'))) {
      if (const auto [entry, is_new] = tested_.insert(place); is_new) trail_.push_back(entry);
      if (place.find('.') == std::string::npos) break;
    }
  }

  /// Notes what must be there for the condition to have this answer.
  void learn(const Term& term, bool holds) {
    if (term.weight > largest_linted_term) return;
    const bool tells_of_parts = term.op == (holds ? TermKind::all : TermKind::any) || term.op >= TermKind::negation ||
                                term.op == TermKind::test;
    for (std::size_t i = 0; tells_of_parts && i < term.parts.size(); ++i)
      learn(term[i], holds != (term.op == TermKind::negation));
    if (term.op == TermKind::has && holds) note(place_name(term[0], program_));
    if (!term.is_condition() && holds) note(place_name(term, program_));
    if (term.op != TermKind::comparison) return;
    // `target.health > 0` shows that there is a target, too.
    if (is_null(term[1]) ? holds == (term.comparator() == Comparator::not_equal) : answer_at_zero(term) == !holds)
      note(place_name(term[0], program_));
  }

  /// For a test whose answer is not known here. That it was made is taken for the author's care.
  void learn_either_way(const Term& whole) {
    learn(whole, true);
    find_term(whole, [this](const Term& term) {
      if (const Term* asked = asked_about(term)) note(place_name(*asked, program_));
      if (term.op == TermKind::negation || term.op == TermKind::choice) learn(term[0], true);
      return false;
    });
  }

  void forget_since(std::size_t size) {
    for (; trail_.size() > size; trail_.pop_back()) tested_.erase(trail_.back());
  }

  /// Whether the samples have it in one entity and not in another, or have null for it.
  bool samples_doubt(PropertyPath steps) {
    const auto [known, is_new] = sampled_.try_emplace(join(steps, "."), false);
    if (!is_new) return known->second;
    bool there = false;
    bool missing = false;
    for (Value value : entities_) {
      for (const std::string_view step : steps) value = value[step];
      known->second = known->second || value.kind() == Value::Kind::null;
      (value.exists() ? there : missing) = true;
    }
    return known->second = known->second || (there && missing);
  }

  /// How many steps before its end the path may break off. 0 if it cannot, or has been tested.
  std::size_t steps_past_doubt(const Term& read) {
    if (read.op == TermKind::member) {
      const std::string owner = place_name(read[0], program_);
      if (owner.empty() || tested_.contains(owner)) return 0;
      const std::size_t further = steps_past_doubt(read[0]);
      const ShapeId shape = read[0].shape;
      // A length of 0 is the truth about a list that is not there.
      if (further > 0 || read.value.text() == "length") return further > 0 ? further + 1 : 0;
      const bool is_handle = shape != no_shape && program_.bindings.shapes[shape].kind == TypeKind::handle;
      return read[0].optional || is_handle || doubted_.contains(owner) ? 1 : 0;
    }
    const PropertyPath steps = read.op == TermKind::read ? read.as<PropertyRead>().steps : PropertyPath();
    for (std::size_t kept = steps.size(); kept-- > 1;) {
      const Root root = read.as<PropertyRead>().root;
      const std::string owner = place_name(root, steps.first(kept));
      if (tested_.contains(owner)) break;
      if (steps[kept] != "length" &&
          (doubted_.contains(owner) || (root != Root::game && samples_doubt(steps.first(kept)))))
        return steps.size() - kept;
    }
    return 0;
  }

  /// `wanted` is the answer that helps the whole condition to hold.
  void judge(const Term& term, bool wanted, const Path* path) {
    if (term.weight > largest_linted_term) return;
    const std::size_t before = trail_.size();
    for (std::size_t i = 0; (term.op >= TermKind::all || term.op == TermKind::test) && i < term.parts.size(); ++i) {
      // A part of an `and` matters only where the others hold, and a part of an `or` where they do not.
      for (std::size_t other = 0; other < std::min<std::size_t>(term.parts.size(), 16); ++other) {
        if (other != i) learn(term[other], term.op == TermKind::all);
      }
      judge(term[i], wanted != (term.op == TermKind::negation), path);
      forget_since(before);
    }
    if (term.op == TermKind::comparison && asked_about(term) == nullptr && answer_at_zero(term) != !wanted) {
      for (const Term* side : term.parts) {
        if (side->op != TermKind::read && side->op != TermKind::member) learn_either_way(*side);
      }
      judge_reads(term, path);
    }
    forget_since(before);
  }

  void judge_reads(const Term& term, const Path* path) {
    const Term* read =
        find_term(term, [this](const Term& part) { return !part.text.empty() && steps_past_doubt(part) > 0; });
    if (read == nullptr) return;
    std::string_view owner = read->text;
    for (std::size_t left = steps_past_doubt(*read); left > 0; --left)
      owner = owner.substr(0, owner.find_last_of(".["));
    report_.warning("may-be-absent", {read->place, path},
                    cat(in_quotes(owner), " may be absent, and then ", in_quotes(read->text),
                        " reads as 0, which this condition takes for a real value"),
                    cat("write has(", read->text, ") and ..."));
  }

  /// In a sequence or a selector, what one child has tested or written counts for those after it.
  void list(CompiledNodes nodes, bool in_turn) {
    const std::size_t before = trail_.size();
    for (const CompiledNode& node : nodes) {
      const std::size_t before_node = trail_.size();
      visit(node);
      if (!in_turn) forget_since(before_node);
      for (const PropertyWrite& write : node.writes) {
        if (!is_null(*write.value)) note(place_name(write));
      }
    }
    if (!in_turn) forget_since(before);
  }

  void visit(const CompiledNode& node) {
    if (node.kind == NodeKind::branch) {
      judge(*node.term, true, node.path);
      for (const bool holds : {true, false}) {
        const std::size_t before = trail_.size();
        learn(*node.term, holds);
        list(holds ? node.then_side() : node.else_side(), false);
        forget_since(before);
      }
      return learn_either_way(*node.term);
    }
    for (const Term* score : node.scored ? node.terms : std::span<const Term* const>()) learn_either_way(*score);
    const std::size_t before = trail_.size();
    list(node.children, info(node.kind).children == Children::in_turn || node.kind == NodeKind::invert);
    if (node.kind == NodeKind::sequence) forget_since(before);
  }

  const CompiledProgram& program_;
  std::span<const Value> entities_;
  Report& report_;
  std::set<std::string> doubted_;
  std::map<std::string, bool> sampled_;
  std::set<std::string> tested_;
  std::vector<std::set<std::string>::iterator> trail_;
};

}  // namespace

void lint_absence(const CompiledProgram& program, std::span<const Value> entities, Report& report) {
  AbsenceLint lint(program, entities, report);
  lint.gather_doubts();
  lint.block(program.root);
  for (const CompiledBlock& behavior : program.attachable) lint.block(behavior);
}

}  // namespace sutra::detail
