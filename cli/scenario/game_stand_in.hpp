#pragma once
// What a game would do for its rules: bind its types, supply its tasks and answers, and load their files.

#include <functional>

#include "console/input.hpp"
#include "scenario/rule_names.hpp"
#include "scenario/stand_ins.hpp"
#include "scenario/world.hpp"

namespace cli {

/// Rules whose types are known only once their vocabulary has been read.
class UntypedRules : public sutra::RuleSet {
 public:
  UntypedRules() : RuleSet({sutra::detail::json_type(), sutra::detail::json_type()}) {}

  [[nodiscard]] sutra::detail::Front& calls() { return *this; }
};

class GameStandIn {
  // It comes first, as all else points into it.
  sutra::detail::Vocabulary vocabulary_;

 public:
  using Reader = std::function<sutra::Result<std::string>(std::string_view path)>;
  /// Gives the stand-in that ends the task on this tick, or null.
  using TaskTick = std::function<const StandIn*(const sutra::Task& task, std::uint64_t& state)>;

  GameStandIn(const Scenario& scenario, Reader read, TaskTick tick);
  GameStandIn(const GameStandIn&) = delete;
  GameStandIn& operator=(const GameStandIn&) = delete;
  ~GameStandIn() = default;

  /// Gives the rules the scenario's `with`, and then `more`. Call it before they are loaded.
  sutra::Result<> supply(const std::vector<sutra::JsonText>& more = {});
  /// `rules` is a path relative to the scenario, or the rules themselves. The first rules decide the types.
  sutra::Result<> load(const sutra::JsonText& source);
  sutra::Result<> load_file(const std::string& path);
  void assume(const Assumptions& assumptions);
  /// For a world that has been set up anew. Says whether any answer holds a handle, so that the rules have changed.
  bool assume_again(const Assumptions& assumptions);

  /// Those of the rules with the definitions that `supply` has given them.
  [[nodiscard]] RuleNames with_supplied(RuleNames names) const;
  /// The struct that is the event's data, or null.
  [[nodiscard]] const sutra::detail::TypeInfo* type_of_event(std::string_view name) const;
  /// A place in one of the scenario's `files` is really in the scenario.
  [[nodiscard]] sutra::Reach in_real_file(sutra::Reach reach) const;

  UntypedRules rules;
  World world{sutra::detail::Inside::engine(rules)};

 private:
  [[nodiscard]] sutra::Result<std::string> read(std::string_view path);
  [[nodiscard]] sutra::Result<sutra::JsonText> read_json(const std::string& path);
  template <class Source>
  sutra::Result<> reload(const Source& source);
  /// Takes the rules' vocabulary, and then the scenario's answers.
  sutra::Result<> prepare(const sutra::JsonText& first_rules);
  void supply_task(std::string_view name, sutra::detail::TaskInfo task);
  void assume_value(const std::string& name, const sutra::JsonText& answer);

  const Scenario& scenario_;
  Reader read_;
  TaskTick tick_;
  bool has_assumed_handle_ = false;
  bool is_prepared_ = false;
  bool is_loading_ = false;
  std::map<std::string, sutra::JsonText, std::less<>> files_;
  // What the load that is under way has read. A file may be a pipe, which can be read only once.
  std::map<std::string, sutra::Result<std::string>, std::less<>> texts_;
  std::vector<sutra::JsonText> supplied_;
};

}  // namespace cli
