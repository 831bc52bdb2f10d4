// What a RuleSet holds. It compiles when it must, and keeps what a call is using alive until that call has ended.
#pragma once

#include <sutra/rule_set.hpp>

#include "api/error_log.hpp"
#include "api/ignored_defaults.hpp"
#include "api/listeners.hpp"
#include "api/misspellings.hpp"
#include "api/rule_source.hpp"
#include "runtime/agent/calls.hpp"

namespace sutra::detail {

class Engine {
 public:
  explicit Engine(const SubjectTypes& types);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { lineage->on_error = {}; }

  /// Counts a call that may reach the game's callbacks.
  class InCall {
   public:
    explicit InCall(Engine& engine) : engine_(engine), outer_(engine.depth) { engine.depth = outer_ + 1; }
    InCall(const InCall&) = delete;
    InCall& operator=(const InCall&) = delete;
    ~InCall() { engine_.depth = outer_; }

   private:
    Engine& engine_;
    std::size_t outer_;
  };

  /// Whether one more call may begin inside those that are under way.
  Result<> admit();
  /// The same for a call with no result, so the reason goes to the error handler.
  [[nodiscard]] bool admits_run();
  /// Whether a call may use `run` as it stands.
  [[nodiscard]] bool is_idle() const { return SUTRA_USUALLY(ready) && SUTRA_USUALLY(depth == 0); }

  /// The rules to run, or null if none have ever compiled.
  [[nodiscard]] const CompiledProgram* current() { return ready ? program.get() : prepare(); }
  [[nodiscard]] Subject complete(Subject subject) const {
    return {subject.entity, subject.game != nullptr ? subject.game : spare_game};
  }

  void changed() {
    source.ids.reset();
    stale_ = true;
    ready = false;
  }
  /// A listener has a struct of its own, which the rules' data must fit.
  void typed_listener_added() {
    data_unchecked_ = data_unconverted_ = true;
    ready = false;
  }
  /// The name is judged before the next call, when the listeners that come with it are there too.
  void listener_named(std::string_view name);
  Result<> compile();
  /// Compiles a document that is not yet the rules. Null if it has errors.
  [[nodiscard]] ProgramRef try_compile(const Document& candidate, Report& report);
  /// The program takes over once no call is under way.
  void install(ProgramRef compiled, Diagnostics warnings);
  /// What the last compile made, even if it has not taken over yet.
  [[nodiscard]] const CompiledProgram* newest() const { return next_.get() != nullptr ? next_.get() : program.get(); }
  [[nodiscard]] bool has_spawned(const Agent& agent) const {
    return Inside::program(agent) != nullptr && Inside::program(agent)->lineage == lineage;
  }
  /// The rules as far as they resolve, to be drawn and never run.
  [[nodiscard]] ProgramRef draft();
  void define(Table table, std::string_view name, Definition definition);

  void report(const Diagnostic& diagnostic);

  // Every tick reads these.
  bool ready = false;        // There is a `program`, and it, `run` and the routes are up to date.
  bool needs_agent = false;  // `program` needs an agent.
  bool warns_of_unhandled = false;
  std::size_t depth = 0;
  ProgramRef program;
  void* spare_game = nullptr;  // For a call that gives none. Null if the game state is a struct of the game's.
  TickLength tick_length;
  EventSink sink;
  Run run{sink};  // For the calls that are not inside another, so that those set nothing up.

  RuleSource source;
  Bindings bindings;
  Channels channels;
  ErrorLog errors;
  std::shared_ptr<Lineage> lineage = std::make_shared<Lineage>();
  std::unique_ptr<Listeners> listeners;
  JudgedNames judged_sends;
  IgnoredDefaults ignored_defaults;
  std::vector<NativeCode> native_codes;

 private:
  const CompiledProgram* prepare();
  void check_new_listeners();
  void judge_new_listeners();

  bool stale_ = true;
  bool data_unchecked_ = false;
  bool data_unconverted_ = false;
  bool runaway_ = false;  // Calls have nested past the limit, and none begins until they have all returned.
  ProgramRef next_;
  Diagnostics last_compile_;
  std::shared_ptr<void> own_game_;
  std::unique_ptr<Migrator> migrator_;
  JudgedNames judged_listeners_;
  std::vector<std::string> new_listeners_;
  std::uint64_t programs_made_ = 0;
};

}  // namespace sutra::detail
