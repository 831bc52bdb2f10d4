// Rules that are being tried. All that the user does is a step of a scenario, so a run can be played again under
// edited rules, cut short, or kept as a test.
#pragma once

#include <map>

#include "scenario/simulation.hpp"
#include "scenarios.hpp"

namespace cli::editor {

class Sandbox {
 public:
  /// A run, as a scenario and the file that its paths start from.
  struct Run {
    std::string file;
    sutra::JsonText scenario;
  };
  /// By the path of the file that was tried.
  using Left = std::map<std::string, Run>;

  /// `start` has the `path` of a file, and perhaps a `scenario` to play. With none, it takes the file's run out of
  /// `left` and goes on with it, or else starts from the set-up of a scenario of the file's rules.
  Sandbox(Workspace& workspace, const Folder& folder, const json& start, Left& left);

  /// Puts the run there, if the user has done anything in it.
  void leave(Left& left) const;

  /// `order` is an `Order` of the page's protocol.ts, and the answer a `TryState`.
  [[nodiscard]] json obey(const json& order);
  /// The path and the new text of the file that is to hold the run.
  [[nodiscard]] std::pair<std::string, std::string> keep(const std::string& name);

 private:
  /// One tick, or one other thing that a step does.
  struct Deed {
    json step;
    std::uint64_t calls_after = 0;
    std::uint64_t number = 0;  // Of the scenario's step that it is from, if it is.
  };

  struct Playing {
    Scenario scenario;
    sutra::Tracer tracer;
    std::optional<Simulation> simulation;
    bool is_loaded = false;
  };

  void play_scenario(const json& location);
  void take_first_set_up();
  void take_set_up(const Scenario& read, bool with_steps);
  /// A table of the set-up, with the shared entries.
  [[nodiscard]] json by_name(const char* key) const;
  /// Rules that a scenario holds are read from its file, so that they have their places there, and follow edits.
  [[nodiscard]] sutra::JsonText written_at(const std::string& address) const;
  /// Whether nothing has happened yet but for the behaviors that it starts with.
  [[nodiscard]] bool is_at_start() const;
  [[nodiscard]] std::uint64_t serial_at(const json& moment) const;
  void learn_names();
  void replay();
  void add(json step);
  [[nodiscard]] Step step_of(const Deed& deed) const;
  void play(Deed& deed);
  [[nodiscard]] json what_rules_wrote();
  void change(const json& order, const json& value);
  void note(const sutra::Diagnostic& diagnostic, std::optional<std::uint64_t> tick = {});
  [[nodiscard]] json present(std::size_t entity);
  [[nodiscard]] TraceState& trace() const { return Inside::state(playing_->tracer); }

  Workspace& workspace_;
  const Folder& folder_;
  std::string tried_;
  std::string rules_;
  std::string rules_address_;                    // Empty unless `rules_` is a scenario file.
  std::optional<std::string> scenario_address_;  // In `home_`, if it plays one of that file.
  std::string home_;                             // The scenario file that the set-up's paths start from.
  json shared_;                                  // The set-up that all scenarios of that file have, or null.
  json set_up_;
  std::vector<Deed> deeds_;
  json names_;
  std::unique_ptr<Playing> playing_;
  json problems_;
  std::uint64_t told_ = 0;  // The last call that the page has.
  bool is_new_ = true;
  bool is_used_ = false;
};

}  // namespace cli::editor
