// Finds what can have a Shortcut: tasks and waits that run alone, under nodes which do nothing but test fields, and the
// states of a lone machine that only wait for such tests or for a time.
#include <algorithm>

#include "agent/clock.hpp"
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

  void machine(const Part& root) {
    const auto is_idle = [](const Part& part) { return part.lists[Phase::tree].empty() && part.use.empty(); };
    if (!is_idle(root) || !program_.attributes.empty()) return;
    for (const Part& state : root.states) {
      Shortcut shortcut{.lasts = longest_time, .time_word = root.machine_word + words::entered, .status = success};
      Guards guards;
      const bool only_tests = std::all_of(state.ways.begin(), state.ways.end(), [&](const Way* way) {
        if (way->after >= 0) shortcut.lasts = std::min(shortcut.lasts, way->after);
        return way->computed_after == nullptr && (way->when == nullptr || require(*way->when, false, guards));
      });
      if (only_tests && is_idle(state) && state.states.empty())
        const_cast<Part&>(state).shortcut = add(shortcut, guards);
    }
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

  /// Gives its number, or 0 if there can be none.
  std::uint16_t add(Shortcut shortcut, const Guards& guards) {
    // Ranges read four bytes of the entity, even those that pad the list.
    if (program_.shortcuts.size() >= UINT16_MAX || program_.bindings.types.entity->size < 4) return 0;
    const std::size_t inline_count = std::min(guards.size(), shortcut.guards.size());
    std::copy_n(guards.begin(), inline_count, shortcut.guards.begin());
    shortcut.more_guards = program_.arena.copy_array(std::span(guards).subspan(inline_count));
    program_.shortcuts.push_back(shortcut);
    return static_cast<std::uint16_t>(program_.shortcuts.size());
  }

  SUTRA_NOINLINE void leaf(const Unit& running_leaf, const Guards& guards) {
    const Shortcut shortcut = running_leaf.kind == Kind::task
                                  ? Shortcut{.task = &running_leaf}
                                  : Shortcut{.time_word = running_leaf.word + words::deadline};
    const_cast<Unit&>(running_leaf).shortcut = add(shortcut, guards);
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

void find_shortcuts(Compiled& program) {
  if (program.plain)
    ShortcutFinder(program).list(program.root.lists[Phase::tree], {});
  else
    ShortcutFinder(program).machine(program.root);
}

}  // namespace sutra::detail
