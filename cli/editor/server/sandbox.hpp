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
  /// By the path of their rules.
  using Runs = std::map<std::string, Run>;

  /// With `scenario`, it plays that one. Otherwise it takes its own run out of `left` and goes on with it, or else
  /// starts from the set-up of a scenario of these rules.
  Sandbox(Workspace& workspace, const Folder& folder, const std::string& path, const json& scenario, Runs& left);

  /// Puts the run there, if the user has done anything in it.
  void leave(Runs& left) const;

  /// `order` is an `Order` of the page's protocol.ts, and the answer a `TryState`.
  [[nodiscard]] json obey(const json& order);
  /// The path and the new text of the file that is to hold the run.
  [[nodiscard]] std::pair<std::string, std::string> keep(const std::string& name);

 private:
  /// One tick, or one other thing that a step does.
  struct Deed {
    json step;
    std::uint64_t calls_after = 0;
  };

  struct Playing {
    Scenario scenario;
    sutra::Tracer tracer;
    std::optional<Simulation> simulation;
    bool is_loaded = false;
  };

  void take_set_up(const Scenario& read, bool with_steps);
  /// A table of the set-up, with the shared entries.
  [[nodiscard]] json by_name(const char* key) const;
  void learn_names();
  void replay();
  void add(json step);
  [[nodiscard]] Step step_of(const Deed& deed) const;
  void play(Deed& deed);
  [[nodiscard]] json what_rules_wrote();
  void change(const json& order, const json& value);
  void note(const sutra::Diagnostic& diagnostic);
  [[nodiscard]] json present(std::size_t entity);
  [[nodiscard]] TraceState& trace() const { return Inside::state(playing_->tracer); }

  Workspace& workspace_;
  const Folder& folder_;
  std::string rules_;
  std::string home_;  // The scenario file that the set-up's paths start from.
  json shared_;       // The set-up that all scenarios of that file have, or null.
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
