// Names that the game and the rules spell nearly alike: an action and a listener, or a `send` and a handler. Neither
// need have the other, so only a near miss gets a warning. Each name is judged once for each compile.
#pragma once

#include "api/listeners.hpp"

namespace sutra::detail {

/// Warns of each action or emit that has no listener, and is nearly the name of one of these that no action has.
void warn_of_misspelt_actions(const CompiledProgram& program, const Listeners& listeners, const Names& heard,
                              Report& report);
/// For a `send` that nothing handles. Nothing if it is no near miss, unless `always`.
[[nodiscard]] std::optional<Diagnostic> warning_of_send(const CompiledProgram& program, std::string_view sent,
                                                        bool always);

class JudgedNames {
 public:
  [[nodiscard]] bool contains(std::string_view name) const { return names_.contains(name); }
  void add(std::string_view name) {
    constexpr std::size_t most = 10'000;  // A game may make up names without end.
    if (names_.size() == most) clear();
    names_.emplace(name);
  }
  void clear() { names_.clear(); }

 private:
  std::set<std::string, std::less<>> names_;
};

}  // namespace sutra::detail
