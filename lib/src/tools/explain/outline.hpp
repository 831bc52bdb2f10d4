// The rules as one tree of labelled items, with subtrees and behaviors where they are used. Graphs, traces and
// coverage all show this.
#pragma once

#include <set>

#include "program/program.hpp"

namespace sutra::detail {

struct OutlineItem {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t number = none;  // As in the Program. A heading has none.
  std::uint32_t parent = none;  // Its index in the outline.
  std::string_view kind{};  // A node's, or rules, behavior, state, transition, handler, heading, definition, disabled.
  std::string text{};
  std::string note{};       // Its comment, and what the game says of its task or action.
  std::string_view side{};  // "else" under an `if`, "finally" for a clean-up, "initial" for a state, or a slot.
  std::string state{};      // Of a state: its dotted path.
  Where where{};
  const CompiledNode* node = nullptr;
  std::uint32_t body = none;  // Of a call, where subtrees are shown once: the index of its subtree.
  // Of a transition: the numbers of its states, and its trigger alone.
  std::vector<std::uint32_t> from{};
  std::uint32_t to = none;
  std::string trigger{};
};

/// Parents come before their children.
using Outline = std::vector<OutlineItem>;

/// `also` names attachable behaviors to include even if a `use` list has them too.
[[nodiscard]] Outline outline_of(const CompiledProgram& program, const std::set<const CompiledBlock*>& also = {},
                                 Subtrees subtrees = Subtrees::at_each_use);
/// The same with what runs nothing itself: each block's variables and modifiers, and what the names mean.
[[nodiscard]] Outline outline_with_definitions(const CompiledProgram& program,
                                               const std::set<const CompiledBlock*>& also);

}  // namespace sutra::detail
