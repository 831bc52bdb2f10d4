// For a game with no ECS: entities with their agents, updated together.
#pragma once

#include <sutra/detail/misuse.hpp>
#include <sutra/sutra.hpp>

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
    Actor& actor = place(std::move(entity));
    // After an exception its id is never given out, so it must not stay.
    std::unique_ptr<Actor, Abandon> unfinished(&actor, Abandon{this});
    rules_.spawn(actor.agent, actor.entity, game_, seed_ * 0x9e3779b97f4a7c15 + static_cast<std::uint64_t>(actor.id));
    if (!behaviors.empty()) set_behaviors(actor.id, behaviors);
    return actor.agent.alive() ? unfinished.release()->id : actor.id;
  }

  /// An actor from a definition, which is a behavior with `defaults` and a `use` list.
  Result<ActorId> spawn(std::string_view definition, const Literal& overrides = {}) {
    Result<Entity> entity = rules_.create(definition, overrides);
    if (!entity) return entity.diagnostics();
    return add(std::move(*entity), {{.name = std::string(definition)}});
  }

  /// An actor from a save. No hook runs. `list` has the ids that `set_behaviors` is to replace.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): both are moved.
  ActorId add_restored(Entity entity, Agent agent, std::vector<std::string> list = {}) {
    Actor& actor = place(std::move(entity));
    actor.agent = std::move(agent);
    actor.list = std::move(list);
    return actor.id;
  }

  /// Stops the actor. From inside a call on it, that happens when the call's work is done.
  void remove(ActorId id) {
    with(id, [this](Actor& actor) { end(actor); });
  }

  void clear() {
    const InUse in_use(*this);
    for (std::size_t i = 0; i < actors_.size(); ++i) end(*actors_[i]);  // A hook may add more.
  }

  /// Detaches all of the actor's last list, and then attaches this one.
  void set_behaviors(ActorId id, const std::vector<Use>& behaviors) {
    with(id, [&](Actor& actor) {
      // One at a time, so that an exception loses none, and counted, since a hook may set the list too.
      for (std::size_t left = actor.list.size(); left > 0 && !actor.list.empty(); --left) {
        const std::string last = std::move(actor.list.back());
        actor.list.pop_back();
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
  /// The actor that a callback's entity belongs to. It searches them all.
  [[nodiscard]] ActorId id_of(const Entity& entity) const {
    for (const auto& actor : actors_) {
      if (std::addressof(actor->entity) == std::addressof(entity)) return actor->id;
    }
    return {};
  }
  [[nodiscard]] std::size_t size() const { return actors_.size() - removed_; }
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
    if (!std::exchange(actor.removed, true)) ++removed_;
  }

  /// An entity's destructor may call the scene, so it runs only once the list is whole again.
  void sweep() {
    std::vector<std::unique_ptr<Actor>> dead;
    for (auto& actor : actors_) {
      if (actor->removed && !actor->agent.alive()) dead.push_back(std::move(actor));
    }
    removed_ -= std::erase(actors_, nullptr);
  }

  void end(Actor& actor) {
    mark_removed(actor);
    if (actor.agent.alive()) rules_.stop(actor.agent, actor.entity, game_, actor.probe);
  }

  Actor& place(Entity entity) {
    return *actors_.emplace_back(new Actor{static_cast<ActorId>(++last_id_), std::move(entity)});
  }

  [[nodiscard]] Actor* actor_of(ActorId id) const {
    std::size_t low = 0;
    for (std::size_t high = actors_.size(); low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if (actors_[middle]->id < id)
        low = middle + 1;
      else
        high = middle;
    }
    return low < actors_.size() && actors_[low]->id == id && !actors_[low]->removed ? actors_[low].get() : nullptr;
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
      if (actors_[i]->removed)
        end(*actors_[i]);  // An exception may have cut its stop short.
      else if (actors_[i]->agent.alive())
        use(*actors_[i]);
    }
  }

  Sutra<Entity, Game>& rules_;
  std::unique_ptr<std::remove_const_t<Game>> own_game_;
  Game& game_;
  std::uint64_t seed_;
  std::vector<std::unique_ptr<Actor>> actors_;  // By id.
  std::uint64_t last_id_ = 0;
  std::size_t removed_ = 0;
  int depth_ = 0;
};

}  // namespace sutra
