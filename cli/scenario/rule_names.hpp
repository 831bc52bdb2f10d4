// The names that rules give and take, to catch a scenario or a flag that speaks of something else.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "console/input.hpp"
#include "tools/workspace/pieces.hpp"

namespace cli {

class RuleNames {
 public:
  /// What a name stands for. The first four are also the first kind of event that each can give.
  enum Role : std::uint8_t {
    action,
    emit,
    task,
    state,
    node,
    handled,
    output,
    condition,
    computed,  // A function or a named value.
    part,      // A map, a subtree or a behavior.
    called,
    tested,  // It stands in a condition or an expression.
    word,    // It stands anywhere.
    silenced,
    roles
  };

  /// Those of earlier rules stay, as a reload still halts their tasks and leaves their states.
  void add(const Rules& rules);
  void add(const sutra::JsonText& definitions);

  [[nodiscard]] bool has(Role role, std::string_view name) const { return names_[role].contains(name); }
  /// `did you mean "x"?`, or else `otherwise`.
  [[nodiscard]] sutra::detail::Advice suggest(std::initializer_list<Role> among, std::string_view name,
                                              sutra::detail::Advice otherwise) const;
  /// What to write instead, or nothing if the rules can give an event of this kind and name. An empty kind is any.
  [[nodiscard]] std::optional<sutra::detail::Advice> fix_for(std::string_view kind, const std::string& name) const;
  /// The dotted path of a state that ends in this name, if there is one.
  [[nodiscard]] std::optional<std::string> state_named(const std::string& name) const;

 private:
  void walk(sutra::detail::Piece piece, const std::string& machine);
  void add_member(sutra::detail::Piece member);
  void add_words(std::string_view text, bool is_expression);

  std::array<std::set<std::string, std::less<>>, roles> names_;
};

}  // namespace cli
