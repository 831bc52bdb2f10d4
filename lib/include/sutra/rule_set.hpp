// All that rules can do without knowing the game's types: load, check, edit and export. `Sutra` adds the rest.
#pragma once

#include <sutra/batch.hpp>
#include <sutra/behavior.hpp>
#include <sutra/data.hpp>
#include <sutra/subscription.hpp>
#include <sutra/task.hpp>

namespace sutra {

enum class Language : std::uint8_t { english, chinese, japanese };

/// "en", "zh" or "ja". Any other code is an error.
Result<Language> language_from_code(std::string_view code);

/// Whether an export names the files that the rules take in, or holds their contents.
enum class Files : std::uint8_t { as_written, bundled };

/// What happens, besides the 0, when a rule reads a property that a JSON entity does not have.
enum class MissingProperty : std::uint8_t { allow, warn, fail };

/// Where a child runs if no node names it, and whether its events reach any listeners but its own.
struct UseOptions {
  std::optional<std::size_t> position{};  ///< Among the parent's nodes. By default, after them all.
  bool share_listeners = true;
};

enum class GraphFormat : std::uint8_t { mermaid, graphviz };

struct CheckOptions {
  std::vector<Value> entities{};  ///< If there are any, a property that none of them has gets a warning.
  JsonText vocabulary{};  ///< What some game's `vocabulary()` gave. It takes the place of these rules' own bindings.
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

/// The optional last argument of a call: a report to fill in, or a tracer. A null tracer is none.
struct Probe {
  Probe() = default;
  Probe(TickReport& into) : report(&into) {}
  Probe(Tracer& into) : tracer(&into) {}
  Probe(Tracer* into) : tracer(into) {}

  TickReport* report = nullptr;
  Tracer* tracer = nullptr;
};

namespace detail {

using ListenerFunction = Function<void(void* entity, void* game, const Event& event, const void* typed_data)>;

struct ListenerInfo {
  enum class Hears : std::uint8_t { one, any, lifecycle };

  ListenerFunction function{};
  Hears hears = Hears::one;
  std::string name{};
  bool once = false;
  bool reads_only = false;  // It takes the entity as const, so what was read from that stays good.
  const TypeInfo* data_type = nullptr;
};

/// The tables of named definitions.
enum class Table : std::uint8_t { conditions, maps, functions, subtrees, behaviors };

struct Subject {
  void* entity = nullptr;
  void* game = nullptr;  // Null: the rules' own empty one.
};

struct SubjectTypes {
  const TypeInfo* entity = nullptr;
  const TypeInfo* game = nullptr;
  bool entity_writable = true;
  bool game_writable = true;
};

}  // namespace detail

/// One thread at a time may use a RuleSet. For more, take a `Program`.
class RuleSet {
 public:
  RuleSet(RuleSet&& other) noexcept;
  RuleSet& operator=(RuleSet&& other) noexcept;
  RuleSet(const RuleSet&) = delete;
  RuleSet& operator=(const RuleSet&) = delete;

  // Loading. A file replaces the nodes and the last file's definitions. What C++ has defined, bound or subscribed
  // stays. If it has errors, nothing changes.

  /// Reads a file. Names that it leaves undefined may be supplied afterwards, before the rules compile.
  Result<> load(std::string_view path);
  Result<> load(const JsonText& json);
  Result<> load_text(std::string text, std::string_view name = {});

  /// Loads and compiles as one step, so rules that cannot run never replace rules that can. Agents carry on.
  Result<> reload(std::string_view path);
  Result<> reload(const JsonText& json);

  /// Reloads if the last file that was loaded, or any that it takes in, has changed. It reads them all, so call it
  /// a few times a second at most. It gives true for a reload, and reports a broken version once.
  Result<bool> poll();

  /// Replaces `read_file`, for pack files and consoles.
  void set_file_reader(detail::Function<Result<std::string>(std::string_view path)> reader);

  /// Definitions that beat every other of their names, in any subtree and through reloads. They are not exported.
  Result<> override_definitions(const JsonText& json);
  /// Fixes a condition's answer in the same way.
  void assume(std::string_view condition, bool holds);

  // Compiling

  /// Resolves every name and checks every type. A tick does this when it is needed, and reports to `on_error`.
  /// If it fails, the last rules that compiled go on.
  Result<> compile();

  /// All that can be known without running, with the lint's warnings. A `customFunction` that nothing supplies is fine
  /// here.
  Result<> check(const CheckOptions& options = {}) const;
  /// The same for rules that are not loaded, with the mistakes of every stage in one list.
  Result<> check(const JsonText& json, const CheckOptions& options = {}) const;
  /// What the game supplies, as JSON, for `sutra-cli check --vocabulary`.
  [[nodiscard]] std::string vocabulary() const;

  /// Receives run-time errors, and those of a compile that a tick began. By default each is printed once, to
  /// standard error.
  void on_error(detail::Function<void(const Diagnostic&)> handler);
  void set_missing_property(MissingProperty policy);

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

  [[nodiscard]] std::string to_graph(GraphFormat format) const;
  /// A trace with no ticks, for `sutra-cli view`.
  [[nodiscard]] std::string to_outline() const;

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

  static void off(const Subscription& listener) { listener.off(); }

  /// An agent's whole state, as versioned JSON. The entity and the game state are the game's to save.
  Result<std::string> save(const Agent& agent) const;

 protected:
  explicit RuleSet(const detail::SubjectTypes& types);
  ~RuleSet();

  // The untyped halves of Sutra's members.
  using Table = detail::Table;

  [[nodiscard]] detail::Engine* engine() const { return engine_.get(); }
  void bind_field(const detail::TypeInfo* owner, detail::FieldInfo field);
  void bind_enumerator(const detail::TypeInfo* type, std::string_view name, detail::Cell value);
  void bind_value(std::string_view name_or_path, detail::Callback callback);
  void bind_task(std::string_view name, detail::TaskInfo task);
  void bind_behavior(std::string_view name, detail::BehaviorInfo behavior, const Literal& keys);
  void define(Table table, std::string_view name, const Literal& definition);
  void define(Table table, std::string_view name, detail::Callback callback);
  Result<> redefine_condition(std::string_view name, const Literal& definition);
  void adopt(const RuleSet& child, std::string_view name, const UseOptions& options);
  Result<> extend(const Literal& keys);
  Result<> insert(std::string_view where, const Literal& nodes);
  Result<> update(std::string_view where, const Literal& keys);
  Subscription listen(detail::ListenerInfo listener);
  Result<detail::ProgramRef> compiled();

  Status run(void* entity, void* game);
  Status run(detail::Subject subject, Probe probe);
  Result<bool> evaluate(std::string_view condition, detail::Subject subject);
  void announce(std::string_view name, detail::Subject subject, const Literal& data);
  Result<> run_crowd(detail::Crowd crowd, EventStore& events);
  void deliver_events(const EventStore& events, const detail::Crowd& crowd);

  Agent spawn_agent(detail::Subject subject, std::uint64_t seed, Probe probe);
  Status tick_agent(Agent& agent, detail::Subject subject, double dt, Probe probe);
  void fixed_tick_agent(Agent& agent, detail::Subject subject, double dt, Probe probe);
  void stop_agent(Agent& agent, detail::Subject subject, Probe probe);
  void refresh_agent(Agent& agent, detail::Subject subject, Probe probe);
  Result<Agent> restore_agent(const JsonText& save);
  void send_to_agent(Agent& agent, detail::Subject subject, const EventName& name, const Literal& data, Probe probe);
  Transition move_agent(Agent& agent, detail::Subject subject, std::string_view state, const Literal& data);
  void attach_to_agent(Agent& agent, detail::Subject subject, std::string_view behavior, const Attachment& how);
  void detach_from_agent(Agent& agent, detail::Subject subject, std::string_view id);
  Result<double> read_attribute(const Agent& agent, detail::Subject subject, std::string_view name);
  Result<> fill_entity(void* entity, std::string_view behavior, const Literal& overrides);

 private:
  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace sutra
