// All that rules can do without knowing the game's types: load, check, edit and export. `Sutra` adds the rest.
#pragma once

#include <sutra/detail/front.hpp>
#include <sutra/files.hpp>
#include <sutra/limits.hpp>
#include <sutra/native_code.hpp>

namespace sutra {

enum class Language : std::uint8_t { english, chinese, japanese };

/// "en", "zh" or "ja". Any other code is an error.
Result<Language> language_from_code(std::string_view code);

/// Whether an export names the files that the rules take in, or holds their contents.
enum class Files : std::uint8_t { as_written, bundled };

/// What happens when a rule asks about a key that a JSON entity or an event's data lacks, as in `state == 'idle'`.
/// To compute with such a key is an error whatever this says.
enum class MissingProperty : std::uint8_t { allow, warn, fail };

/// Where a child runs if no node names it, and whether its events reach any listeners but its own.
struct UseOptions {
  std::optional<std::size_t> position{};  ///< Among the parent's nodes. By default, after them all.
  bool share_listeners = true;
};

enum class GraphFormat : std::uint8_t { mermaid, graphviz };

/// Whether a graph draws a subtree under every node that runs it, or once, with an arrow from each of those.
enum class Subtrees : std::uint8_t { at_each_use, once };

struct CheckOptions {
  std::vector<Value> entities{};  ///< If there are any, a property that none of them has gets a warning.
  /// What some game's `vocabulary()` gave. It takes the place of these rules' own fields, tasks and listeners. Loaded
  /// rules keep the conditions, maps and functions that C++ has given them.
  JsonText vocabulary{};
};

struct OperatorInfo {
  std::string name;
  std::vector<std::string> aliases;
};

/// An event's name, or the number that `RuleSet::action_id` gave it, which saves a look-up.
struct EventName {
  template <class Text>
  requires std::is_convertible_v<const Text&, std::string_view> EventName(const Text& name) : text(name) {}
  EventName(ActionId number) : id(number) {}

  std::string_view text{};
  std::optional<ActionId> id{};
};

/// One thread at a time may use a RuleSet. For more, take a `Program`.
/// Destroying or moving it from inside one of its own callbacks ends the program.
class RuleSet : protected detail::Front {
 public:
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;

  // Loading. A file replaces the nodes and the last file's definitions. What C++ has defined, bound or subscribed
  // stays. A file with errors changes nothing, but `poll` watches it from then on.

  /// Reads a file. Names that it leaves undefined may be supplied afterwards, before the rules compile.
  Result<> load(std::string_view path);
  Result<> load(const JsonText& json);
  Result<> load_text(std::string text, std::string_view name = {});

  /// Loads and compiles as one step, so rules that cannot run never replace rules that can. Agents carry on.
  Result<> reload(std::string_view path);
  Result<> reload(const JsonText& json);
  Result<> reload_text(std::string text, std::string_view name = {});

  /// Reloads if the last file that was loaded, or any that it takes in, has changed. It reads them all, so call it
  /// a few times a second at most. It gives true for a reload, and reports a broken version once.
  Result<bool> poll();

  /// Replaces `read_file`, for pack files and consoles.
  void set_file_reader(Function<Result<std::string>(std::string_view path)> reader);

  /// Definitions that beat every other of their names, in any subtree and through reloads. They are not exported.
  Result<> override_definitions(const JsonText& json);
  /// Fixes a condition's answer in the same way.
  void assume(std::string_view condition, bool holds);
  /// Fixes what a named value is, or what a function gives whatever its arguments.
  void assume_value(std::string_view name, const Literal& constant);

  // Compiling

  /// Resolves every name and checks every type, and gives the same warnings as `check`. A tick does this when it is
  /// needed, and reports errors to `on_error`. If it fails, the last rules that compiled go on.
  Result<> compile();

  /// All that can be known without running, with the lint's warnings. A `customFunction` that nothing supplies is fine
  /// here.
  Result<> check(const CheckOptions& options = {}) const;
  /// The same for rules that are not loaded, with the mistakes of every stage in one list.
  Result<> check(const JsonText& json, const CheckOptions& options = {}) const;
  /// What the game supplies, as JSON, for `sutra-cli check --vocabulary`.
  [[nodiscard]] std::string vocabulary() const;
  /// One line about a task, an action, an event or a function. The vocabulary has it, and prose, graphs and traces
  /// show that of a task or an action.
  void describe(std::string_view name, std::string description);

  /// Receives run-time errors, and those of a compile that a tick began. By default each is printed once, to
  /// standard error.
  void on_error(Function<void(const Diagnostic&)> handler);
  void set_missing_property(MissingProperty policy);
  /// Warns `on_error` of each `send` whose event no handler, transition or `await` of the rules names. Without this, it
  /// warns once of each that is nearly the name of one.
  void warn_of_unhandled_events(bool warn = true);

  /// Whether the rules take time, keep state or draw random numbers, so that each entity needs an `Agent`.
  [[nodiscard]] bool needs_agents();
  /// Whether they have behaviors, states, hooks or defaults, so that `spawn` may change the entity or fire actions.
  [[nodiscard]] bool has_blocks();

  /// The names of the actions and events that can fire.
  [[nodiscard]] std::vector<std::string> actions();
  /// Actions that can fire and have no listener of their own, and listeners for which no action can fire.
  [[nodiscard]] std::vector<std::string> unheard_actions();
  [[nodiscard]] std::vector<std::string> unreached_listeners();
  [[nodiscard]] ActionId action_id(std::string_view name);

  // Exporting

  /// Canonical JSON, which loads back to the same rules. What only C++ can supply is declared as `customFunction`.
  [[nodiscard]] std::string to_json(Files files = Files::as_written) const;
  [[nodiscard]] std::string to_prose(Language language, std::size_t indent = 2) const;
  [[nodiscard]] std::string to_english() const { return to_prose(Language::english); }

  [[nodiscard]] std::string to_graph(GraphFormat format, Subtrees subtrees = Subtrees::at_each_use) const;
  /// A trace with no ticks, for `sutra-cli view`.
  [[nodiscard]] std::string to_outline() const;

  // Native code: the rules compiled to C++. It changes nothing but speed.

  /// A source file that defines `extern const sutra::NativeCode` with this name. Bind all that the rules use first.
  Result<std::string> to_cpp(std::string_view name);
  /// From now on, each part of the rules that the code was written from runs as that code. A part that has changed
  /// since then is interpreted. Call it before or after loading, once for each NativeCode. If the code is in a
  /// shared library, that must stay loaded for as long as these rules or any of their Programs.
  void use_native(const NativeCode& code);
  /// Whether all of the present rules run as native code.
  [[nodiscard]] bool runs_native();
  /// The parts that do not, such as `tree` or `states.chase.enter`.
  [[nodiscard]] std::vector<std::string> interpreted_parts();

  // Finding and editing. `where` is a path such as `tree[0].then[1]`, or a node's `id`. A bad edit changes nothing,
  // and a good one counts from the next tick on.

  Result<JsonText> find_node(std::string_view where) const;
  /// The paths of the nodes that fire this action, or whose `if` names this condition.
  [[nodiscard]] std::vector<std::string> find_by_action(std::string_view action) const;
  [[nodiscard]] std::vector<std::string> find_by_condition(std::string_view condition) const;
  /// The conditions that lead to a node: "isBoss and not isHealthLow".
  Result<std::string> readable_path(std::string_view where) const;
  Result<> remove_node(std::string_view where);

  /// The definition as it was written.
  Result<JsonText> get_condition(std::string_view name) const;
  Result<JsonText> get_subtree(std::string_view name) const;
  Result<> remove_condition(std::string_view name);

  [[nodiscard]] std::vector<OperatorInfo> operators() const;
  /// Another spelling of an operator, for what is read from now on. An export has the standard one.
  Result<> add_operator_alias(std::string_view alias, std::string_view op);

  /// A variable of the root. The view is good until the next call on the agent.
  Result<Value> variable(const Agent& agent, std::string_view name) const;
  /// The names of the root's variables, in order.
  [[nodiscard]] std::vector<std::string> variables();

  // Saving. The entity and the game state are the game's to save.

  /// An agent's whole state, as versioned JSON, or an error that says what a save cannot hold.
  Result<std::string> save(const Agent& agent) const;
  /// An agent from what `save` gave. It carries on from there, and no `enter` or task is run again. Each part of the
  /// save that these rules no longer have gets a warning, and such a task is halted on the agent's next call.
  Result<Agent> restore(const JsonText& save);
  Result<Agent> restore_text(std::string text, std::string_view name = {});

 protected:
  explicit RuleSet(const detail::SubjectTypes& types) : Front(types) {}
  // Protected, as moving through this base could give one entity type's bindings to the rules of another.
  RuleSet(RuleSet&& other) noexcept = default;
  RuleSet& operator=(RuleSet&& other) noexcept = default;
  ~RuleSet() = default;

 private:
  friend struct detail::Inside;
};

}  // namespace sutra
