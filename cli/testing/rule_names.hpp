// The names under which rules can give events, to catch a scenario that speaks of something else.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "input.hpp"

namespace cli {

class RuleNames {
 public:
  /// Those of earlier rules stay, as a reload still halts their tasks and leaves their states.
  void add(const Rules& rules);
  /// What to write instead, or nothing if the rules can give an event of this kind and name. An empty kind is any.
  [[nodiscard]] std::optional<std::string> fix_for(std::string_view kind, const std::string& name) const;

 private:
  void walk(const nlohmann::json& value, const std::string& state);

  std::map<std::string_view, std::set<std::string>> by_kind_;  // Under the first kind that each can give.
};

}  // namespace cli
