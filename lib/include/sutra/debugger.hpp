// Lets `sutra-cli edit` watch a running game. Link `sutra::debugger`: it has a socket and threads, and `sutra::sutra`
// has neither.
#pragma once

#include <sutra/sutra.hpp>

namespace sutra {

namespace detail {
class DebugSession;

template <class T>
concept WholeId = std::is_integral_v<T> || std::is_enum_v<T>;

struct ListedAgent {
  RuleSet* rules;
  Agent* agent;
  Subject subject;
  std::uint64_t id;
};
}  // namespace detail

/// It touches the game only inside `may_step`, and inside the calls on an agent that is being watched.
class Debugger {
 public:
  /// The agents that the editor may pick from.
  class Agents {
   public:
    /// `id` is a whole number or an enum. It stays the same for an entity's life, and no other of these rules has it.
    /// The rest are used until `may_step` returns, so none may be a local of the function that lists them.
    template <class Entity, class Game, detail::WholeId Id>
    void add(Sutra<Entity, Game>& rules, Agent& agent, std::type_identity_t<Entity>& entity,
             std::type_identity_t<Game>& game, Id id) {
      all_.push_back(
          {&rules, &agent, {detail::untyped(entity), detail::untyped(game)}, static_cast<std::uint64_t>(id)});
    }
    template <class Entity, class Game, detail::WholeId Id>
    void add(Sutra<Entity, Game>& rules, Agent& agent, std::type_identity_t<Entity>& entity,
             Id id) requires detail::OptionalGame<Game> {
      all_.push_back({&rules, &agent, {detail::untyped(entity)}, static_cast<std::uint64_t>(id)});
    }
    template <class Entity, class Game, class... Rest>
    void add(Sutra<Entity, Game>&, Agent&, std::type_identity_t<Entity>&&, Rest&&...) = delete;
    template <class Entity, class Game, class Id>
    void add(Sutra<Entity, Game>&, Agent&, std::type_identity_t<Entity>&, std::type_identity_t<Game>&&, Id) = delete;

   private:
    friend class Debugger;
    std::vector<detail::ListedAgent> all_;
  };

  Debugger();
  Debugger(Debugger&& other) noexcept;
  Debugger& operator=(Debugger&& other) noexcept;
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;
  ~Debugger();

  /// Listens on loopback, and leaves a note in `rules_folder/.sutra` by which an editor of that folder finds the game.
  /// Until then the debugger does nothing.
  Result<> listen(std::string_view rules_folder, std::string_view game_name = "Game");

  /// Ask it before each step of the game, while no rules are running. It says no while the editor has paused the game,
  /// and it never waits. It calls `list(agents)` only when an editor needs to know them.
  template <class F>
  [[nodiscard]] bool may_step(F&& list) {
    if (needs_agents()) {
      Agents agents;
      list(agents);
      serve(agents);
    }
    return takes_step();
  }

 private:
  [[nodiscard]] bool needs_agents();
  void serve(Agents& agents);
  [[nodiscard]] bool takes_step();

  std::unique_ptr<detail::DebugSession> session_;
};

}  // namespace sutra
