// For a game with no ECS: entities with their agents, updated together.
#pragma once

#include <algorithm>
#include <set>
#include <sutra/detail/misuse.hpp>
#include <sutra/detail/scene_save.hpp>
#include <sutra/sutra.hpp>
#include <unordered_map>

namespace sutra {

/// Never reused within a scene, so one that outlives its actor does no harm.
enum class ActorId : std::uint64_t {};

/// One entry of an actor's own list of behaviors.
struct Use {
  std::string id{};  ///< Empty: the name.
  std::string name{};
  Literal options{};
};

/// Any callback may add or remove actors. One that is added during an update has its first tick in the next.
/// An entity stays at one address for as long as it is in the scene. The rules and the game state must outlive the
/// scene, and several scenes may share them.
template <class Entity, class Game>
class Scene {
 public:
  Scene(Sutra<Entity, Game>& rules, Game& game, std::uint64_t seed = 0) : rules_(rules), game_(game), seed_(seed) {}
  explicit Scene(Sutra<Entity, Game>& rules, std::uint64_t seed = 0) requires detail::OptionalGame<Game>
      : rules_(rules), own_game_(std::make_unique<std::remove_const_t<Game>>()), game_(*own_game_), seed_(seed) {}
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  /// Removes every actor, so their `exit` hooks run.
  ~Scene() {
    if (depth_ > 0)
      detail::end_for_misuse("a scene was destroyed during a call on it",
                             "clear() it instead, or destroy it once the call has returned");
    clear();
  }

  /// If it cannot be spawned, the reason goes to the rules' `on_error`, and the id is that of no actor.
  ActorId add(Entity entity, const std::vector<Use>& behaviors = {}) {
    const InUse in_use(*this);
    while (is_restored_stream(seed_of(last_id_ + 1))) ++last_id_;
    Actor& actor = place(std::move(entity));
    // After an exception its id is never given out, so it must not stay.
    std::unique_ptr<Actor, Abandon> unfinished(&actor, Abandon{this});
    rules_.spawn(actor.agent, actor.entity, game_, seed_of(static_cast<std::uint64_t>(actor.id)));
    if (!behaviors.empty()) set_behaviors(actor.id, behaviors);
    return actor.agent.alive() ? unfinished.release()->id : actor.id;
  }

  /// An actor from a definition, which is a behavior with `defaults` and a `use` list.
  Result<ActorId> spawn(std::string_view definition, const Literal& overrides = {}) {
    Result<Entity> entity = rules_.create(definition, overrides);
    if (!entity) return entity.diagnostics();
    return add(std::move(*entity), {{.name = std::string(definition)}});
  }

  /// An actor from an agent's save, with a new id. No hook runs. `list` has the ids that `set_behaviors` is to replace.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): both are moved.
  ActorId add_restored(Entity entity, Agent agent, std::vector<std::string> list = {}) {
    restored_streams_.insert(detail::stream_position(agent));
    Actor& actor = place(std::move(entity));
    actor.agent = std::move(agent);
    actor.list = std::move(list);
    return actor.id;
  }

  /// The seed, and every actor's id, agent and list of behaviors, as JSON. The entities are the game's to save.
  Result<std::string> save() const {
    if (depth_ > 0) return Diagnostic{.message = "this scene is in the middle of a call", .fix = "save it afterwards"};
    detail::SavedScene scene{seed_, last_id_, {restored_streams_.begin(), restored_streams_.end()}};
    for (const Place& place : actors_) {
      if (place.actor && !place.actor->removed)
        scene.actors.push_back({static_cast<std::uint64_t>(place.id), place.actor->list, place.actor->agent});
    }
    return detail::write_scene(rules_, scene);
  }

  /// Fills an empty scene from what `save` gave. `entity_of(id)` gives each actor's entity. No hook runs, and after
  /// an error the scene is still empty.
  template <class F>
  Result<> restore(const JsonText& save, F entity_of) {
    if (depth_ > 0 || !ids_.empty())
      return Diagnostic{.message = "only an empty scene can be restored", .fix = "clear() it first, outside its calls"};
    Result<detail::SavedScene> saved = detail::read_scene(rules_, save);
    if (!saved) return saved.diagnostics();
    std::vector<Place> actors;
    std::unordered_map<const void*, ActorId> ids;
    for (detail::SavedActor& each : saved->actors) {
      const auto id = static_cast<ActorId>(each.id);
      actors.push_back(
          {id, std::unique_ptr<Actor>(new Actor{id, entity_of(id), std::move(each.agent), std::move(each.list)})});
      ids.emplace(std::addressof(actors.back().actor->entity), id);
    }
    actors_ = std::move(actors);
    ids_ = std::move(ids);
    seed_ = saved->seed;
    last_id_ = saved->last_id;
    restored_streams_ = {saved->restored_streams.begin(), saved->restored_streams.end()};
    return saved.diagnostics();
  }
  template <class F>
  Result<> restore_text(std::string text, F entity_of) {
    const Result<JsonText> json = JsonText::parse(std::move(text));
    return json ? restore(*json, std::move(entity_of)) : json.diagnostics();
  }

  /// Stops the actor. From inside a call on it, that happens when the call's work is done.
  void remove(ActorId id) {
    with(id, [this](Actor& actor) { end(actor); });
  }

  void clear() {
    const InUse in_use(*this);
    for (std::size_t i = 0; i < actors_.size(); ++i) {  // A hook may add more.
      if (actors_[i].actor) end(*actors_[i].actor);
    }
  }

  /// Detaches all of the actor's last list, and then attaches this one.
  void set_behaviors(ActorId id, const std::vector<Use>& behaviors) {
    with(id, [&](Actor& actor) {
      // One at a time, so that an exception loses none, and counted, since a hook may set the list too.
      for (std::size_t left = actor.list.size(); left > 0 && !actor.list.empty(); --left) {
        const std::string last = std::move(actor.list.back());
        actor.list.pop_back();
        // One that has gone by itself could be taken for a misspelling. Inside a call, it may still be in the queue.
        if (const auto active = actor.agent.behaviors();
            depth_ > 1 || std::count(active.begin(), active.end(), last) > 0)
          rules_.detach(actor.agent, actor.entity, game_, last, actor.probe);
      }
      for (const Use& use : behaviors) {
        actor.list.push_back(use.id.empty() ? use.name : use.id);
        rules_.attach(actor.agent, actor.entity, game_, use.name, {use.id, use.options}, actor.probe);
      }
    });
  }

  void attach(ActorId id, std::string_view behavior, const Attachment& how = {}) {
    with(id, [&](Actor& actor) { rules_.attach(actor.agent, actor.entity, game_, behavior, how, actor.probe); });
  }
  void detach(ActorId id, std::string_view behavior_id) {
    with(id, [&](Actor& actor) { rules_.detach(actor.agent, actor.entity, game_, behavior_id, actor.probe); });
  }
  Transition go_to(ActorId id, std::string_view state, const Literal& data = {}) {
    Transition result = Transition::not_permitted;
    with(id, [&](Actor& actor) { result = rules_.go_to(actor.agent, actor.entity, game_, state, data, actor.probe); });
    return result;
  }

  void update(double dt) {
    each([&](Actor& actor) { rules_.tick(actor.agent, actor.entity, game_, dt, actor.probe); });
  }
  void fixed_update(double dt) {
    each([&](Actor& actor) { rules_.fixed_tick(actor.agent, actor.entity, game_, dt, actor.probe); });
  }
  void send(ActorId id, const EventName& name, const Literal& data = {}) {
    with(id, [&](Actor& actor) { rules_.send(actor.agent, actor.entity, game_, name, data, actor.probe); });
  }
  void send_all(const EventName& name, const Literal& data = {}) {
    each([&](Actor& actor) { rules_.send(actor.agent, actor.entity, game_, name, data, actor.probe); });
  }

  /// The same with a bound struct as the data.
  template <detail::OwnData T>
  void send(ActorId id, const EventName& name, const T& data) {
    with(id, [&](Actor& actor) { rules_.send(actor.agent, actor.entity, game_, name, data, actor.probe); });
  }
  template <detail::OwnData T>
  void send_all(const EventName& name, const T& data) {
    each([&](Actor& actor) { rules_.send(actor.agent, actor.entity, game_, name, data, actor.probe); });
  }

  /// Passes the probe with each later call on this actor, until another, or `{}`, takes its place.
  void set_probe(ActorId id, Probe probe) {
    with(id, [probe](Actor& actor) { actor.probe = probe; });
  }

  /// Null once the actor has been removed.
  [[nodiscard]] Entity* find(ActorId id) { return actor_of(id) != nullptr ? &actor_of(id)->entity : nullptr; }
  [[nodiscard]] Agent* agent(ActorId id) { return actor_of(id) != nullptr ? &actor_of(id)->agent : nullptr; }
  /// The actor that a callback's entity belongs to.
  [[nodiscard]] ActorId id_of(const Entity& entity) const {
    const auto found = ids_.find(std::addressof(entity));
    return found != ids_.end() ? found->second : ActorId();
  }
  [[nodiscard]] std::size_t size() const { return ids_.size() - removed_; }
  [[nodiscard]] Game& game() { return game_; }

  /// Calls `visit(id, entity)` for each actor, in the order added.
  template <class F>
  void for_each(F visit) {
    each([&](Actor& actor) { visit(actor.id, actor.entity); });
  }

 private:
  struct Actor {
    ActorId id;
    Entity entity;
    Agent agent{};
    std::vector<std::string> list{};
    Probe probe{};
    bool removed = false;
    Actor* next_removed = nullptr;
  };

  struct Place {
    ActorId id;
    std::unique_ptr<Actor> actor;  // Null once it is destroyed. The gaps are closed when they outnumber the actors.
  };

  struct Abandon {
    Scene* scene;
    void operator()(Actor* actor) const { scene->mark_removed(*actor); }
  };

  /// Removed actors are destroyed only once they have stopped, and no callback can be holding one.
  class InUse {
   public:
    explicit InUse(Scene& scene) : scene_(scene) { ++scene_.depth_; }
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse() {
      if (--scene_.depth_ == 0 && scene_.removed_ > 0) scene_.sweep();
    }

   private:
    Scene& scene_;
  };

  void mark_removed(Actor& actor) {
    if (std::exchange(actor.removed, true)) return;
    ++removed_;
    actor.next_removed = std::exchange(last_removed_, &actor);
  }

  /// An entity's destructor may call the scene, so it runs only once the list is whole again.
  void sweep() {
    std::vector<std::unique_ptr<Actor>> dead;
    for (Actor** link = &last_removed_; *link != nullptr;) {
      Actor& actor = **link;
      if (actor.agent.alive()) {
        link = &actor.next_removed;
        continue;
      }
      *link = actor.next_removed;
      --removed_;
      ids_.erase(std::addressof(actor.entity));
      dead.push_back(std::move(actors_[index_of(actor.id)].actor));
    }
    if (actors_.size() > 2 * ids_.size()) std::erase_if(actors_, [](const Place& place) { return !place.actor; });
  }

  void end(Actor& actor) {
    mark_removed(actor);
    if (actor.agent.alive()) rules_.stop(actor.agent, actor.entity, game_, actor.probe);
  }

  Actor& place(Entity entity) {
    const auto id = static_cast<ActorId>(++last_id_);
    std::unique_ptr<Actor> actor(new Actor{id, std::move(entity)});
    Place& place = actors_.emplace_back(Place{id, nullptr});
    ids_.emplace(std::addressof(actor->entity), id);
    place.actor = std::move(actor);
    return *place.actor;
  }

  [[nodiscard]] std::uint64_t seed_of(std::uint64_t id) const { return seed_ * 0x9e3779b97f4a7c15 + id; }

  /// Seeds come from ids, and `add_restored` changes an agent's id. So a new actor could get that agent's old seed.
  [[nodiscard]] bool is_restored_stream(std::uint64_t seed) const {
    constexpr std::uint64_t most_draws = std::uint64_t{1} << 32U;
    const std::uint64_t start = detail::stream_start(seed);
    const auto next = restored_streams_.lower_bound(start);
    return next != restored_streams_.end() && *next - start < most_draws;
  }

  [[nodiscard]] std::size_t index_of(ActorId id) const {
    const auto before = [id](const Place& place) { return place.id < id; };
    return static_cast<std::size_t>(std::partition_point(actors_.begin(), actors_.end(), before) - actors_.begin());
  }

  [[nodiscard]] Actor* actor_of(ActorId id) const {
    const std::size_t index = index_of(id);
    Actor* actor = index < actors_.size() && actors_[index].id == id ? actors_[index].actor.get() : nullptr;
    return actor != nullptr && !actor->removed ? actor : nullptr;
  }

  template <class F>
  void with(ActorId id, F use) {
    const InUse in_use(*this);
    if (Actor* actor = actor_of(id)) use(*actor);
  }

  template <class F>
  void each(F use) {
    const InUse in_use(*this);
    for (std::size_t i = 0, count = actors_.size(); i < count; ++i) {
      Actor* actor = actors_[i].actor.get();
      if (actor == nullptr) continue;
      if (actor->removed)
        end(*actor);  // An exception may have cut its stop short.
      else if (actor->agent.alive())
        use(*actor);
    }
  }

  Sutra<Entity, Game>& rules_;
  std::unique_ptr<std::remove_const_t<Game>> own_game_;
  Game& game_;
  std::uint64_t seed_;
  std::vector<Place> actors_;                     // By id.
  std::unordered_map<const void*, ActorId> ids_;  // By entity.
  std::set<std::uint64_t> restored_streams_;
  Actor* last_removed_ = nullptr;
  std::uint64_t last_id_ = 0;
  std::size_t removed_ = 0;
  int depth_ = 0;
};

}  // namespace sutra
