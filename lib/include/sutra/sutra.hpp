// The one header that most games need. It does not include <nlohmann/json.hpp>: a file that uses JSON values does.
#pragma once

#include <sutra/builder.hpp>
#include <sutra/rule_set.hpp>
#include <sutra/version.hpp>

namespace sutra {

/// Rules for one type of entity. `Entity` and `Game` are the game's own structs, or `nlohmann::json`. Either may be
/// const, and then a rule that writes to it does not compile.
///
/// Every callback takes the entity, then the game state if it wants it, then what is particular to its kind.
/// Every call that takes the game state may leave it out if that is JSON or `NoGame`.
template <class Entity, class Game>
class Sutra : public RuleSet, public Builder<Entity, Game> {
  using PlainEntity = std::remove_const_t<Entity>;
  using PlainGame = std::remove_const_t<Game>;
  using Entities = detail::Entities<Entity>;
  using Agents = detail::Agents;
  using Table = detail::Table;
  using Hears = detail::ListenerInfo::Hears;
  static constexpr bool no_game = detail::OptionalGame<Game>;

 public:
  using Data = sutra::Data<Entity, Game>;

  Sutra()
      : RuleSet({detail::type_of<Entity>(), detail::type_of<Game>(), !std::is_const_v<Entity>, !std::is_const_v<Game>}),
        Builder<Entity, Game>(detail::Cursor(engine(), "tree")) {}

  // Fields

  /// Binds a member of the entity, of the game state, of a struct inside either, or of an action's data struct.
  template <class T, class Owner>
  requires(!std::is_function_v<T>) Sutra& field(std::string_view name, T Owner::*member) {
    bind_member<Owner, T>(name, member);
    if constexpr (inherits<PlainEntity, Owner>()) bind_member<PlainEntity, T>(name, member);
    if constexpr (inherits<PlainGame, Owner>()) bind_member<PlainGame, T>(name, member);
    return *this;
  }

  /// Binds a member that a struct inherits: `field<Player>("health", &Actor::health)`.
  template <class Derived, class T, class Base>
  requires(!std::is_function_v<T> && std::is_base_of_v<Base, Derived>) Sutra& field(std::string_view name,
                                                                                    T Base::*member) {
    bind_member<Derived, T>(name, member);
    return *this;
  }

  /// Binds a getter, and a setter if rules may write the field. For a type other than the entity: `field<Game>(…)`.
  template <class Owner = PlainEntity, class Get, class Set = std::nullptr_t>
  requires(!std::is_member_object_pointer_v<Get>) Sutra& field(std::string_view name, Get get, Set set = nullptr) {
    static_assert(detail::is_getter<Get, Owner, Game>,
                  "sutra: a getter takes (const Entity&) or (const Entity&, Game&); for a field of another type, write "
                  "field<Type>(...)");
    if constexpr (detail::is_getter<Get, Owner, Game>)
      bind_field(detail::type_of<Owner>(), detail::accessor_field<Owner, Game>(name, std::move(get), std::move(set)));
    return *this;
  }

  /// Rules read and write through a `Handle` to what `find(game, handle)` points at. For a dead one it gives null.
  /// `name` is what a save and the vocabulary call the type.
  template <class Handle, class Find>
  Sutra& handle(std::string_view name, Find find) {
    bind_handle(detail::type_of<Handle>(), detail::handle_info<Handle, Game>(name, std::move(find), nullptr));
    return *this;
  }
  /// `none` is what a `Handle` is set to for null. Without it, only a `std::optional<Handle>` can be.
  template <class Handle, class Find>
  Sutra& handle(std::string_view name, Find find, std::type_identity_t<Handle> none) {
    bind_handle(detail::type_of<Handle>(), detail::handle_info<Handle, Game>(name, std::move(find), &none));
    return *this;
  }

  /// Says that `field` binds every member of `T`, so rules may copy, compare and save it by those. Sutra sees that by
  /// itself, unless `T` has padding and also a constructor, a base class or private members.
  template <class T>
  Sutra& all_bound() {
    bind_as_whole(detail::type_of<T>());
    return *this;
  }

  /// Rules see an enum by these names. One with no names is a number.
  template <class Enum>
  Sutra& enumeration(std::initializer_list<std::pair<std::string_view, Enum>> names) {
    for (const auto& [name, value] : names) {
      bind_enumerator(detail::type_of<Enum>(), name,
                      detail::make_number(static_cast<std::underlying_type_t<Enum>>(value)));
    }
    return *this;
  }

  // Definitions. A mistake in one is reported when the rules compile.

  /// A callable, an expression, a comparison, JSON, or a list of any of them that must all hold.
  Sutra& add_condition(std::string_view name, const Data& condition) {
    define(Table::conditions, name, condition);
    return *this;
  }
  Result<> update_condition(std::string_view name, const Data& condition) {
    return redefine_condition(name, condition);
  }

  /// A callable that changes the entity in place, or returns a changed copy that only its node's children see.
  template <detail::Callable F>
  Sutra& add_map(std::string_view name, F map) {
    static_assert(detail::takes<F, Entity, Game>, "sutra: a map takes (Entity&) or (Entity&, Game&)");
    define(Table::maps, name, detail::make_map<Entity, Game>(std::move(map)));
    return *this;
  }
  /// A named `set`.
  Sutra& add_map(std::string_view name, const Data& values) {
    define(Table::maps, name, values);
    return *this;
  }

  /// A function for expressions. Its parameters are its arguments, after an optional `const Entity&, const Game&`.
  template <class F>
  Sutra& add_function(std::string_view name, F function) {
    using Parameters = typename detail::Signature<F>::Parameters;
    static_assert(!std::is_void_v<Parameters>, "sutra: a function's parameters need types, not auto");
    if constexpr (!std::is_void_v<Parameters>)
      define(Table::functions, name, detail::make_function<Entity, Game>(std::move(function), Parameters{}));
    return *this;
  }

  /// A function that is an expression: `add_function("twice", {"a"}, "a * 2")`.
  Sutra& add_function(std::string_view name, std::initializer_list<std::string_view> parameters,
                      std::string_view returns) {
    define(Table::functions, name,
           Literal::object()
               .add("parameters", Literal::list({parameters.begin(), parameters.end()}))
               .add("returns", returns));
    return *this;
  }
  /// A named value: an expression, a number or a boolean.
  Sutra& add_value(std::string_view name, const Literal& value) {
    define(Table::values, name, value);
    return *this;
  }
  /// Supplies a `customFunction` in a file's values or data, by its name or by its path: `tree[0].then[0].data.color`.
  /// It defines no name by itself, so that it cannot hide a field.
  template <detail::Callable F>
  Sutra& add_value(std::string_view name_or_path, F value) {
    bind_value(name_or_path, detail::make_query<Entity, Game>(std::move(value)));
    return *this;
  }

  /// A task as one callable, which is called on each tick until it returns success or failure.
  template <detail::Callable F>
  Sutra& add_task(std::string_view name, F update) {
    return add_task<NoState>(name, {.update = std::move(update)});
  }
  /// `In` is a bound struct that the node's data fills, and `Out` one whose fields are the task's outputs. Data or an
  /// `out` that does not fit them is reported when the rules compile.
  template <class State, class In = NoData, class Out = NoData, detail::Callable F>
  Sutra& add_task(std::string_view name, F update) {
    return add_task<State, In, Out>(name, {.update = std::move(update)});
  }
  template <class State = NoState, class In = NoData, class Out = NoData>
  Sutra& add_task(std::string_view name, const TaskHooks<Entity, Game, std::type_identity_t<State>, In, Out>& hooks) {
    static_assert(std::is_trivially_copyable_v<State> && std::is_default_constructible_v<State> &&
                      sizeof(State) <= limits::task_state_bytes && alignof(State) <= 8,
                  "sutra: a task's state is a small plain struct, as agents are copied and saved");
    bind_task(name, {hooks.start.function, hooks.update.function, hooks.halt.function, type_unless<State, NoState>(),
                     type_unless<In, NoData>(), type_unless<Out, NoData>()});
    return *this;
  }

  /// Says that this event's data is a bound struct, so that the rules which emit or handle it are checked against that.
  template <class T>
  Sutra& add_event(std::string_view name) {
    bind_event(name, detail::type_of<T>());
    return *this;
  }
  /// A list of nodes, or an object with `tree`, `options` and definitions, as in a rule file.
  Sutra& add_subtree(std::string_view name, const Data& subtree) {
    define(Table::subtrees, name, subtree);
    return *this;
  }

  /// Takes a copy of `child` as it now stands, as a subtree with its definitions, fields and listeners.
  /// If no node names it, it runs after this one's own nodes.
  Sutra& use(const Sutra& child, std::string_view name = {}, const UseOptions& options = {}) {
    adopt(child, name, options);
    return *this;
  }

  /// A behavior as a rule file would have it.
  Sutra& add_behavior(std::string_view name, const Data& block) {
    define(Table::behaviors, name, block);
    return *this;
  }
  /// A class derived from `Behavior`, and the events that it hears. `keys` may add `options`, `defaults` and
  /// `modifiers`.
  template <class B>
  Sutra& add_behavior(std::string_view name, std::vector<std::string> events = {}, const Data& keys = {}) {
    constexpr bool fits = std::is_base_of_v<Behavior<Entity, Game>, B> && std::is_copy_constructible_v<B> &&
                          (std::is_constructible_v<B, Value> || std::is_default_constructible_v<B>);
    static_assert(fits,
                  "sutra: a behavior derives from sutra::Behavior<Entity, Game>, can be copied, and is made from "
                  "nothing or from a sutra::Value");
    if constexpr (fits)
      bind_behavior(name, detail::describe_behavior<B, Behavior<Entity, Game>>(std::move(events)), keys);
    return *this;
  }

  // Nodes. The fluent calls are in builder.hpp.

  /// Appends a node or a list of nodes, given as JSON or as JSON text.
  Result<> add_action(const Data& nodes) { return insert("tree", nodes); }
  /// Inserts at `tree[0].then[1]`, before the node with an `id`, or at the end of a list such as `tree[0].else`.
  Result<> add_node(std::string_view where, const Data& nodes) { return insert(where, nodes); }
  /// Lays keys over a node. A null removes its key.
  Result<> update_node(std::string_view where, const Data& keys) { return update(where, keys); }
  /// Adds any keys of a rule file to the rules: `use`, `states`, `transitions`, `attributes`, `options` and the rest.
  Result<> add_keys(const Data& keys) { return extend(keys); }

  /// A variable of the root, with its first value. It belongs to the rules as their nodes do, so a load replaces it.
  Result<> add_variable(std::string_view name, const Data& first) {
    return extend(Literal::object().add("variables", Literal::object().add(name, first)));
  }
  /// A Builder for any list: `subtrees.npc.tree`, `states.chase.enter`, `behaviors.shield.on.damage`.
  /// It makes the subtree, state or behavior if there is none.
  [[nodiscard]] Builder<Entity, Game> at(std::string_view list) {
    return Builder<Entity, Game>(detail::Cursor(engine(), std::string(list)));
  }

  // Listeners: `(entity, [game,] event)`. They run at once, in the order added, and then those of `on_any`.

  template <class F>
  Subscription on(std::string_view action, F listener) {
    return subscribe(Hears::one, action, false, std::move(listener));
  }
  template <class F>
  Subscription once(std::string_view action, F listener) {
    return subscribe(Hears::one, action, true, std::move(listener));
  }
  template <class F>
  Subscription on_any(F listener) {
    return subscribe(Hears::any, {}, false, std::move(listener));
  }
  /// Hears each task start and end, and each state enter and exit.
  template <class F>
  Subscription on_lifecycle(F listener) {
    return subscribe(Hears::lifecycle, {}, false, std::move(listener));
  }

  /// `(entity, [game,] const T&)`: the action's data as a struct with bound fields. Data that does not fit it is
  /// reported when the rules compile.
  template <class T, class F>
  Subscription on(std::string_view action, F listener) {
    static_assert(detail::takes<F, Entity, Game, const T>, "sutra: this listener takes (Entity&, [Game&,] const T&)");
    static_assert(std::is_default_constructible_v<T>, "sutra: an action's data struct needs a default constructor");
    detail::refuse_copies<F, Entity, Game>();
    auto function = [listener = std::move(listener)](void* entity, void* game, const Event&, const void* data) mutable {
      detail::call(listener, *static_cast<Entity*>(entity), *static_cast<Game*>(game), *static_cast<const T*>(data));
    };
    return listen({.function = std::move(function),
                   .name = std::string(action),
                   .reads_only = reads_only<F>,
                   .data_type = detail::type_of<T>()});
  }

  /// Calls the listeners as an action would.
  void emit(std::string_view action, Entity& entity, Game& game, const Literal& data) {
    announce(action, on_both(entity, game), data);
  }
  void emit(std::string_view action, Entity& entity, const Literal& data = {}) requires no_game {
    announce(action, on_one(entity), data);
  }

  // Ticking rules that keep no state

  Status tick(Entity& entity, Game& game) { return run(detail::untyped(entity), detail::untyped(game)); }
  Status tick(Entity& entity) requires no_game { return run(detail::untyped(entity), nullptr); }
  Status tick(Entity& entity, Game& game, Probe probe) { return run(on_both(entity, game), probe); }
  Status tick(Entity& entity, Probe probe) requires no_game { return run(on_one(entity), probe); }
  /// For a collision or a key press that is made just to be ticked.
  Status tick(PlainEntity&& entity, Game& game) { return tick(entity, game); }
  Status tick(PlainEntity&& entity) requires no_game { return tick(entity); }

  /// Asks one condition, by name or as an expression, without a tick.
  Result<bool> evaluate_condition(std::string_view condition, const PlainEntity& entity, const PlainGame& game) {
    return evaluate(condition, {detail::untyped(entity), detail::untyped(game)});
  }
  Result<bool> evaluate_condition(std::string_view condition, const PlainEntity& entity) requires no_game {
    return evaluate(condition, {detail::untyped(entity)});
  }

  // Crowds. `entities` is any random-access range, or `Columns`, and `agents` is a range of one agent for each.
  // The result holds the call's run-time errors. No listener runs until `deliver`.

  Result<> tick_all(const Entities& entities, Game& game, EventStore& events, RowProbe probe = {}) {
    return run_batch(entities.with(detail::untyped(game), probe), events);
  }
  Result<> tick_all(const Entities& entities, EventStore& events, RowProbe probe = {}) requires no_game {
    return run_batch(entities.with(nullptr, probe), events);
  }
  Result<> tick_all(const Agents& agents, const Entities& entities, Game& game, double dt, EventStore& events,
                    RowProbe probe = {}) {
    return run_batch(entities.with(detail::untyped(game), probe, &agents, dt), events);
  }
  Result<> tick_all(const Agents& agents, const Entities& entities, double dt, EventStore& events,
                    RowProbe probe = {}) requires no_game {
    return run_batch(entities.with(nullptr, probe, &agents, dt), events);
  }

  /// Runs the listeners for each event in the buffer, and `on_lifecycle` for each task and state. They may add to a
  /// container that is passed as itself, but not to one behind a view, and may remove nothing.
  void deliver(const EventStore& events, const Entities& entities, Game& game) {
    deliver_events(events, entities.with(detail::untyped(game)));
  }
  void deliver(const EventStore& events, const Entities& entities) requires no_game {
    deliver_events(events, entities.with(nullptr));
  }

  /// The compiled rules, for other threads.
  Result<Program<Entity, Game>> program() {
    Result<detail::ProgramRef> result = compiled();
    return {Program<Entity, Game>(*result), result.diagnostics()};
  }

  // Agents, for rules that take time, keep state or draw random numbers

  /// Gives the entity the `defaults` that it lacks, and runs the `enter` hooks. A struct lacks only its empty
  /// optionals, so make one with `create`. Give each entity a seed of its own.
  [[nodiscard]] Agent spawn(Entity& entity, Game& game, std::uint64_t seed, Probe probe = {}) {
    Agent agent;
    spawn_agent(agent, on_both(entity, game), seed, probe);
    return agent;
  }
  [[nodiscard]] Agent spawn(Entity& entity, std::uint64_t seed, Probe probe = {}) requires no_game {
    Agent agent;
    spawn_agent(agent, on_one(entity), seed, probe);
    return agent;
  }

  /// The same into an agent that is already in its place, so that the hooks' listeners can send to it or stop it.
  /// One that is still alive is refused.
  void spawn(Agent& agent, Entity& entity, Game& game, std::uint64_t seed, Probe probe = {}) {
    spawn_agent(agent, on_both(entity, game), seed, probe);
  }
  void spawn(Agent& agent, Entity& entity, std::uint64_t seed, Probe probe = {}) requires no_game {
    spawn_agent(agent, on_one(entity), seed, probe);
  }

  /// `dt` is in seconds.
  Status tick(Agent& agent, Entity& entity, Game& game, double dt, Probe probe = {}) {
    return tick_agent(agent, on_both(entity, game), dt, probe);
  }
  Status tick(Agent& agent, Entity& entity, double dt, Probe probe = {}) requires no_game {
    return tick_agent(agent, on_one(entity), dt, probe);
  }

  /// Runs the `fixed` lists. It does not move the clock.
  void fixed_tick(Agent& agent, Entity& entity, Game& game, double dt, Probe probe = {}) {
    fixed_tick_agent(agent, on_both(entity, game), dt, probe);
  }
  void fixed_tick(Agent& agent, Entity& entity, double dt, Probe probe = {}) requires no_game {
    fixed_tick_agent(agent, on_one(entity), dt, probe);
  }

  /// Halts what runs and runs the `exit` hooks. After that, calls with this agent do nothing.
  void stop(Agent& agent, Entity& entity, Game& game, Probe probe = {}) {
    stop_agent(agent, on_both(entity, game), probe);
  }
  void stop(Agent& agent, Entity& entity, Probe probe = {}) requires no_game {
    stop_agent(agent, on_one(entity), probe);
  }

  /// Moves an agent over to rules that were edited or reloaded. Its next call would do that anyway.
  void refresh(Agent& agent, Entity& entity, Game& game, Probe probe = {}) {
    refresh_agent(agent, on_both(entity, game), probe);
  }
  void refresh(Agent& agent, Entity& entity, Probe probe = {}) requires no_game {
    refresh_agent(agent, on_one(entity), probe);
  }

  /// Sends an event through the entity's handlers and transitions.
  void send(Agent& agent, Entity& entity, Game& game, const EventName& name, const Literal& data = {},
            Probe probe = {}) {
    send_to_agent(agent, on_both(entity, game), name, data, probe);
  }
  void send(Agent& agent, Entity& entity, const EventName& name, const Literal& data = {},
            Probe probe = {}) requires no_game {
    send_to_agent(agent, on_one(entity), name, data, probe);
  }

  /// The same with a bound struct as its data, which allocates nothing.
  template <detail::OwnData T>
  void send(Agent& agent, Entity& entity, Game& game, const EventName& name, const T& data, Probe probe = {}) {
    send_to_agent(agent, on_both(entity, game), name, detail::any_value(data), probe);
  }
  template <detail::OwnData T>
  void send(Agent& agent, Entity& entity, const EventName& name, const T& data, Probe probe = {}) requires no_game {
    send_to_agent(agent, on_one(entity), name, detail::any_value(data), probe);
  }
  /// Writes a variable of the root, from a Literal or any type that could be a field. From inside a call on the same
  /// agent, it waits in the queue as an event would.
  template <class T = Literal>
  void set_variable(Agent& agent, Entity& entity, Game& game, std::string_view name, const T& value, Probe probe = {}) {
    write_variable(agent, on_both(entity, game), name, detail::any_value(value), probe);
  }
  template <class T = Literal>
  void set_variable(Agent& agent, Entity& entity, std::string_view name, const T& value,
                    Probe probe = {}) requires no_game {
    write_variable(agent, on_one(entity), name, detail::any_value(value), probe);
  }
  /// Asks the innermost active machine that has this state to move to it.
  Transition go_to(Agent& agent, Entity& entity, Game& game, std::string_view state, const Literal& data = {},
                   Probe probe = {}) {
    return move_agent(agent, on_both(entity, game), state, data, probe);
  }
  Transition go_to(Agent& agent, Entity& entity, std::string_view state, const Literal& data = {},
                   Probe probe = {}) requires no_game {
    return move_agent(agent, on_one(entity), state, data, probe);
  }

  void attach(Agent& agent, Entity& entity, Game& game, std::string_view behavior, const Attachment& how = {},
              Probe probe = {}) {
    attach_to_agent(agent, on_both(entity, game), behavior, how, probe);
  }
  void attach(Agent& agent, Entity& entity, std::string_view behavior, const Attachment& how = {},
              Probe probe = {}) requires no_game {
    attach_to_agent(agent, on_one(entity), behavior, how, probe);
  }
  void detach(Agent& agent, Entity& entity, Game& game, std::string_view id, Probe probe = {}) {
    detach_from_agent(agent, on_both(entity, game), id, probe);
  }
  void detach(Agent& agent, Entity& entity, std::string_view id, Probe probe = {}) requires no_game {
    detach_from_agent(agent, on_one(entity), id, probe);
  }

  /// An attribute's resolved value. The entity's own field holds its base.
  Result<double> attribute(const Agent& agent, const PlainEntity& entity, const PlainGame& game,
                           std::string_view name) {
    return read_attribute(agent, {detail::untyped(entity), detail::untyped(game)}, name);
  }
  Result<double> attribute(const Agent& agent, const PlainEntity& entity, std::string_view name) requires no_game {
    return read_attribute(agent, {detail::untyped(entity)}, name);
  }

  /// A new entity with the `defaults` of the rules and of `behavior` (if one is named), and `overrides` laid over them.
  Result<PlainEntity> create(std::string_view behavior = {}, const Literal& overrides = {}) {
    PlainEntity entity{};
    Diagnostics diagnostics = fill_entity(std::addressof(entity), behavior, overrides).diagnostics();
    return {std::move(entity), std::move(diagnostics)};
  }

 private:
  template <class Owner, class T>
  void bind_member(std::string_view name, T Owner::*member) {
    if constexpr (requires { typename T::AttributeValue; }) {
      bind_field(detail::type_of<Owner>(), detail::attribute_field(name, member));
    } else {
      bind_field(detail::type_of<Owner>(), detail::member_field(name, member));
    }
  }

  template <class T, class None>
  static const detail::TypeInfo* type_unless() {
    return std::is_same_v<T, None> ? nullptr : detail::type_of<T>();
  }
  template <class Derived, class Base>
  static constexpr bool inherits() {
    if constexpr (detail::is_json<Derived> || std::is_same_v<Derived, Base>)
      return false;
    else
      return std::is_base_of_v<Base, Derived>;
  }

  template <class F>
  static constexpr bool reads_only = detail::starts_with<const PlainEntity&, typename detail::Signature<F>::Parameters>;

  static detail::Subject on_one(Entity& entity) { return {detail::untyped(entity)}; }
  static detail::Subject on_both(Entity& entity, Game& game) {
    return {detail::untyped(entity), detail::untyped(game)};
  }

  template <class F>
  Subscription subscribe(Hears hears, std::string_view name, bool once, F listener) {
    static_assert(detail::takes<F, Entity, Game, const Event>,
                  "sutra: a listener takes (Entity&, [Game&,] const sutra::Event&)");
    detail::refuse_copies<F, Entity, Game>();
    auto function = [listener = std::move(listener)](void* entity, void* game, const Event& event,
                                                     const void*) mutable {
      detail::call(listener, *static_cast<Entity*>(entity), *static_cast<Game*>(game), event);
    };
    return listen({std::move(function), hears, std::string(name), once, reads_only<F>});
  }
};

}  // namespace sutra
