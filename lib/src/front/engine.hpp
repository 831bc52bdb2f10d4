// What a RuleSet holds. It compiles when it must, and keeps what a call is using alive until that call has ended.
#pragma once

#include <sutra/rule_set.hpp>

#include "execute/calls.hpp"
#include "front/listeners.hpp"
#include "read/reader.hpp"

namespace sutra::detail {

class Engine {
 public:
  explicit Engine(const SubjectTypes& types);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Counts a call that may reach the game's callbacks.
  class InCall {
   public:
    explicit InCall(Engine& engine) : engine_(engine) { ++engine_.depth; }
    InCall(const InCall&) = delete;
    InCall& operator=(const InCall&) = delete;
    ~InCall() { --engine_.depth; }

   private:
    Engine& engine_;
  };

  /// Whether one more call may begin inside those that are under way.
  Result<> admit();
  /// The same for a call with no result, so the reason goes to the error handler.
  [[nodiscard]] bool admits_run();

  /// The rules to run, or null if none have ever compiled.
  [[nodiscard]] const Compiled* current() { return ready ? program.get() : prepare(); }
  [[nodiscard]] Subject complete(Subject subject) const {
    return {subject.entity, subject.game != nullptr ? subject.game : spare_game};
  }

  void changed() {
    stale_ = true;
    ready = false;
  }
  Result<> compile();
  /// Compiles a document that is not yet the rules. Null if it has errors.
  [[nodiscard]] ProgramRef try_compile(const Document& candidate, Report& report);
  /// The program takes over once no call is under way.
  void install(ProgramRef compiled);
  /// What the last compile made, even if it has not taken over yet.
  [[nodiscard]] const Compiled* newest() const { return next_.get() != nullptr ? next_.get() : program.get(); }

  /// The document with what the fluent API left open settled: which names are subtrees, and which children run unnamed.
  const Document& settled();
  void settle(Document& candidate) const;
  /// Reads `json`, or if that is null the file, and adds what C++ has defined. Null if there is nothing to read.
  [[nodiscard]] Document read(Reader& reader, Report& report, std::string_view path, const JsonText* json) const;
  [[nodiscard]] Document with_supplied(Document loaded) const;
  /// The rules as far as they compile, to be drawn and never run.
  [[nodiscard]] ProgramRef draft();
  void define(Table table, std::string_view name, Definition definition);

  void report(const Diagnostic& diagnostic);

  // Every tick reads these.
  bool ready = false;  // `program` and the routes are up to date.
  std::size_t depth = 0;
  ProgramRef program;
  void* spare_game = nullptr;
  Outlet outlet;
  Frame frame;

  struct UsedChild {
    std::string name;
    std::optional<std::size_t> position;
  };

  Document document;
  Document overrides;
  PerTable<Definitions> supplied;  // What C++ has defined, which outlasts a load.
  std::vector<UsedChild> children;
  Diagnostics mistakes;  // Of calls that have no result to give them in. The next compile fails with them.
  bool reading_file = false;
  bool unsettled = false;
  bool built_in_code = false;  // A load would lose nodes.
  std::uint64_t serial = 0;
  std::size_t made_up_names = 0;

  Bindings bindings;
  Channels channels;
  ReadSettings reading{read_file};
  std::string root_file;
  FileHashes files;
  Function<void(const Diagnostic&)> on_error;
  std::shared_ptr<Listeners> listeners;

 private:
  const Compiled* prepare();

  bool stale_ = true;
  bool runaway_ = false;  // Calls have nested past the limit, and none begins until they have all returned.
  ProgramRef next_;
  Diagnostics last_compile_;
  std::shared_ptr<void> own_game_;
  std::shared_ptr<const void> lineage_ = std::make_shared<char>();
  std::set<std::string> reported_;
};

/// Reads pieces that C++ gives, and keeps the definitions that they bring until it is known that they are good.
class Edit {
 public:
  explicit Edit(Engine& engine);

  /// A piece that does not exist if the literal cannot be part of a rule.
  [[nodiscard]] Piece piece(const Literal& literal);
  /// The same, but a string is JSON text.
  [[nodiscard]] Piece piece_or_text(const Literal& literal);
  [[nodiscard]] bool fine() const { return !report.has_errors(); }
  /// If all is well, makes the definitions and marks the rules as changed.
  Result<> finish();
  /// The same for a call with no result: its mistakes wait for the next compile.
  void finish_quietly() { engine_.mistakes.add(finish().diagnostics()); }

  Report report;
  Reader reader;

 private:
  Engine& engine_;
  std::vector<std::pair<std::string, std::shared_ptr<const Callback>>> conditions_;
};

[[nodiscard]] Definition supplied_definition(std::shared_ptr<const Callback> callback);
/// Where a new node goes at the end of a list: before the children that run after everything.
[[nodiscard]] std::size_t end_of(const Nodes& list);
/// Reports the mistakes in a condition that no later definition could mend.
void check_condition(const ConditionPointer& condition, std::string_view name, Report& report);
void add_implicit_node(Block& root, const Engine::UsedChild& child);

}  // namespace sutra::detail
