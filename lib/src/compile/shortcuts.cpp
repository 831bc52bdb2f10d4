// Finds the tasks and waits that can have a Shortcut: those that run alone, under nodes which do nothing but test
// fields.
#include <algorithm>

#include "compile/compiler.hpp"

namespace sutra::detail {
namespace {

using Guards = std::vector<Range>;

class ShortcutFinder {
 public:
  explicit ShortcutFinder(Compiled& program) : program_(program) {}

  void list(Units units, const Guards& guards) {
    if (units.size() == 1) unit(units.front(), guards);
  }

 private:
  /// Past this many, walking the tree is no slower.
  static constexpr std::size_t most_guards = 16;

  /// False if the condition's coming out this way is not just some ranges that all hold.
  bool require(const Term& condition, bool holds, Guards& guards) const {
    const Term& term = unnamed(condition);
    if (term.op == Op::negation) return require(term[0], !holds, guards);
    if (term.op == (holds ? Op::all : Op::any)) {
      return std::all_of(term.parts.begin(), term.parts.end(),
                         [&](const Term* part) { return require(*part, holds, guards); });
    }
    const auto range = entity_range(term, program_);
    if (range) guards.push_back(holds ? *range : range->negated());
    return range && guards.size() <= most_guards;
  }

  void composite(const Unit& parent, Guards guards) {
    const bool goes_on = parent.kind == Kind::sequence;
    if (parent.reactive && parent.shuffled) return;
    for (const Unit& child : parent.children) {
      unit(child, guards);
      // A reactive node tries this child again before any later one, and that must do nothing.
      const bool only_tests = child.kind == Kind::branch && (goes_on ? child.then_side().empty() : !child.has_else);
      if (parent.reactive && (!only_tests || !require(*child.term, goes_on, guards))) return;
    }
  }

  SUTRA_NOINLINE void leaf(const Unit& running_leaf, const Guards& guards) {
    // Ranges read four bytes of the entity, even those that pad the list.
    if (program_.shortcuts.size() >= UINT16_MAX || program_.bindings.types.entity->size < 4) return;
    Shortcut& shortcut = program_.shortcuts.emplace_back(Shortcut{.leaf = &running_leaf});
    const std::size_t inline_count = std::min(guards.size(), shortcut.guards.size());
    std::copy_n(guards.begin(), inline_count, shortcut.guards.begin());
    shortcut.more_guards = program_.arena.copy_array(std::span(guards).subspan(inline_count));
    const_cast<Unit&>(running_leaf).shortcut = static_cast<std::uint16_t>(program_.shortcuts.size());
  }

  void unit(const Unit& visited, const Guards& guards) {
    if (!visited.can_run) return;
    switch (visited.kind) {
      case Kind::task:
      case Kind::wait:
        if (visited.kind == Kind::wait || visited.site->computed == nullptr) leaf(visited, guards);
        break;
      case Kind::branch:
        for (const bool side : {true, false}) {
          if (Guards inner = guards; require(*visited.term, side, inner))
            list(side ? visited.then_side() : visited.else_side(), inner);
        }
        break;
      case Kind::sequence:
      case Kind::selector: composite(visited, guards); break;
      case Kind::map:
      case Kind::parallel:
      case Kind::timeout: break;
      default:
        if (visited.kind != Kind::subtree || visited.term == nullptr) list(visited.children, guards);
    }
  }

  Compiled& program_;
};

}  // namespace

void find_shortcuts(Compiled& program) { ShortcutFinder(program).list(program.root.lists[Phase::tree], {}); }

}  // namespace sutra::detail
