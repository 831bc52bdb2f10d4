// Behaviors written as C++ classes. They stand in the same `use` lists as those in JSON, and hear the same events.
#pragma once

#include <sutra/detail/behavior_base.hpp>

namespace sutra {

/// How a behavior is attached.
struct Attachment {
  std::string id{};  ///< Empty: the behavior's name.
  Literal options{};
  std::optional<double> seconds{};  ///< It is detached when this time is up.
};

/// An event on its way through an entity's behaviors. Valid during the handler's call.
class Message {
 public:
  Message(detail::Run& run, std::string_view name) : run_(&run), name_(name) {}

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] Value data() const;
  /// Changes what later behaviors see.
  void set(std::string_view key, const Literal& value);
  /// No later behavior, and no transition, sees the event.
  void consume();

 private:
  detail::Run* run_;
  std::string_view name_;
};

/// What a behavior can ask for. Each request joins the entity's queue, and is carried out before the call returns.
class Requests {
 public:
  explicit Requests(detail::Run& run) : run_(&run) {}

  void emit(std::string_view name, const Literal& data = {}) const;
  void go_to(std::string_view state, const Literal& data = {}) const;
  void attach(std::string_view behavior, const Attachment& how = {}) const;
  void detach(std::string_view id) const;

 private:
  detail::Run* run_;
};

/// Derive from this and override what you need. Each agent has its own instance, which is made when the behavior
/// is attached, destroyed after it is detached, and copied with the agent. A constructor may take the options as a
/// `sutra::Value`, which is valid during that call.
template <class Entity = nlohmann::json, class Game = DefaultGame<Entity>>
class Behavior : public detail::BehaviorBase {
 public:
  struct Context : Requests {
    Entity& entity;
    Game& game;
  };

  virtual void attached(const Context& /*self*/) {}
  virtual void detached(const Context& /*self*/) {}
  virtual void update(const Context& /*self*/, double /*dt*/) {}
  virtual void fixed_update(const Context& /*self*/, double /*dt*/) {}
  /// Called for the events that were named when the behavior was added.
  virtual void on_event(const Context& /*self*/, Message& /*message*/) {}

  /// State of the behavior's own for a save, and the same on the way back. An agent cannot be saved while it
  /// has a behavior with members that does not override both. If those need no saving, let `save` return `{}`.
  [[nodiscard]] Literal save() const override { return {}; }
  void restore(Value /*saved*/) override {}

 private:
  void dispatch(detail::Hook hook, detail::Run& run, void* entity, void* game, double dt, Message* message) final {
    const Context self{Requests(run), *static_cast<Entity*>(entity), *static_cast<Game*>(game)};
    switch (hook) {
      case detail::Hook::attached: return attached(self);
      case detail::Hook::detached: return detached(self);
      case detail::Hook::update: return update(self, dt);
      case detail::Hook::fixed_update: return fixed_update(self, dt);
      case detail::Hook::event: return on_event(self, *message);
    }
  }
};

}  // namespace sutra
