#pragma once
// The names that rules give and take, to catch a scenario or a flag that speaks of something else.

#include <sutra/rule_set.hpp>

#include "document/names.hpp"

namespace cli {

class RuleNames {
 public:
  using Use = sutra::detail::NameUse;

  /// Those of earlier rules stay, as a reload still halts their tasks and leaves their states.
  void add(const sutra::RuleSet& rules);
  /// The files that the definitions name are read as those of `rules` are.
  void add(const sutra::JsonText& definitions, const sutra::RuleSet& rules);

  [[nodiscard]] bool has(Use use, std::string_view name) const { return names_[use].contains(name); }
  /// `did you mean "x"?`, or else `otherwise`.
  [[nodiscard]] sutra::detail::Advice suggest(std::initializer_list<Use> among, std::string_view name,
                                              sutra::detail::Advice otherwise) const;
  /// What to write instead, or nothing if the rules can give an event of this kind and name. An empty kind is any.
  [[nodiscard]] std::optional<sutra::detail::Advice> fix_for(std::string_view kind, const std::string& name) const;
  /// The dotted path of a state that ends in this name, if there is one.
  [[nodiscard]] std::optional<std::string> state_named(const std::string& name) const;

 private:
  sutra::detail::NamesInUse names_;
};

}  // namespace cli
