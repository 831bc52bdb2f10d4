// Decides which `if`s a batch may test for a whole block of entities at once. It tests them all before any other node
// runs, so a test qualifies only if nothing that would have run before it can change what it reads.
#include <algorithm>

#include "compile/compiler.hpp"

namespace sutra::detail {
namespace {

class Planner {
 public:
  explicit Planner(Compiled& program) : program_(program) {}

  void plan() {
    // Any entity's write to the game state comes before the next entity's tests, wherever it stands.
    for (const Unit& unit : program_.root.lists[Phase::tree]) note_writes(unit);
    offsets_written_.clear();
    anything_written_ = false;
    program_.batch_is_pure = true;
    std::set<Channel> actions;
    for (const Site* site : program_.sites) actions.insert(site->action);
    program_.actions_are_distinct = actions.size() == program_.sites.size();
    list(program_.root.lists[Phase::tree], program_.batch);
  }

 private:
  void note_writes(const Unit& unit) {
    if (unit.kind == Kind::map && unit.detail != nullptr) anything_written_ = game_written_ = true;
    for (const Write& write : unit.writes) {
      // A setter may change any field.
      if (write.root == Root::game)
        game_written_ = true;
      else if (write.direct)
        offsets_written_.insert(write.offset);
      else
        anything_written_ = true;
    }
    for (const Unit& child : unit.children) note_writes(child);
  }

  [[nodiscard]] bool unchanged(Root root, std::uint32_t offset) const {
    return root == Root::game ? !game_written_ : !anything_written_ && !offsets_written_.contains(offset);
  }

  [[nodiscard]] bool by_mask(const Term& term) const {
    switch (term.op) {
      case Op::constant: return true;
      case Op::test: return unchanged(term.as<Test>().root, term.as<Test>().offset);
      case Op::named:
      case Op::negation:
      case Op::all:
      case Op::any:
        return std::all_of(term.parts.begin(), term.parts.end(), [this](const Term* part) { return by_mask(*part); });
      default: return false;
    }
  }

  void list(Units units, std::vector<BatchStep>& steps) {
    for (const Unit& unit : units) {
      if (unit.kind == Kind::none || (unit.kind == Kind::subtree && unit.term == nullptr))
        list(unit.children, steps);
      else
        plan(unit, steps.emplace_back());
    }
  }

  void plan(const Unit& unit, BatchStep& step) {
    step.unit = &unit;
    if (unit.kind == Kind::action && unit.site->computed == nullptr) {
      step.does = BatchStep::Does::fire;
    } else if (unit.kind == Kind::branch && by_mask(*unit.term)) {
      step.does = BatchStep::Does::branch;
      step.filter = unnamed(*unit.term).op == Op::all ? unnamed(*unit.term).parts : std::span(&unit.term, 1);
      list(unit.then_side(), step.then);
      list(unit.else_side(), step.otherwise);
    } else {
      // The leading tests of an `and` can still spare most entities the rest.
      if (unit.kind == Kind::branch && unit.else_side().empty() && unnamed(*unit.term).op == Op::all) {
        const auto parts = unnamed(*unit.term).parts;
        step.filter = {parts.begin(),
                       std::find_if(parts.begin(), parts.end(), [this](const Term* part) { return !by_mask(*part); })};
      }
      program_.batch_is_pure = false;
      note_writes(unit);
    }
  }

  Compiled& program_;
  std::set<std::uint32_t> offsets_written_;
  bool anything_written_ = false;
  bool game_written_ = false;
};

}  // namespace

void plan_batch(Compiled& program) {
  if (program.bindings.types.entity->kind != TypeKind::json) Planner(program).plan();
}

}  // namespace sutra::detail
