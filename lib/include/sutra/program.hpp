#pragma once

#include <sutra/batch.hpp>
#include <sutra/detail/program_ref.hpp>

namespace sutra {

namespace detail {
Result<> tick_batch(const CompiledProgram* program, const BatchInput& input, EventStore& events);
}

/// Compiled rules, from `Sutra::program`. A Program never changes, so any number of threads may use one at once, each
/// with its own entities, agents and buffer. It keeps working after its `Sutra` is edited, reloaded or destroyed.
/// It refuses an agent that has moved on to newer rules.
template <class Entity, class Game>
class Program {
  using Entities = detail::Entities<Entity>;
  using Agents = detail::Agents;
  static constexpr bool no_game = detail::OptionalGame<Game>;

 public:
  Program() = default;
  explicit Program(detail::ProgramRef compiled) : compiled_(std::move(compiled)) {}

  // As `Sutra::tick_all`.

  Result<> tick_all(const Entities& entities, Game& game, EventStore& events, RowProbe probe = {}) const {
    return detail::tick_batch(compiled_.get(), entities.with(detail::untyped(game), probe), events);
  }
  Result<> tick_all(const Entities& entities, EventStore& events, RowProbe probe = {}) const requires no_game {
    return detail::tick_batch(compiled_.get(), entities.with(nullptr, probe), events);
  }
  Result<> tick_all(const Agents& agents, const Entities& entities, Game& game, double dt, EventStore& events,
                    RowProbe probe = {}) const {
    return detail::tick_batch(compiled_.get(), entities.with(detail::untyped(game), probe, &agents, dt), events);
  }
  Result<> tick_all(const Agents& agents, const Entities& entities, double dt, EventStore& events,
                    RowProbe probe = {}) const requires no_game {
    return detail::tick_batch(compiled_.get(), entities.with(nullptr, probe, &agents, dt), events);
  }

 private:
  detail::ProgramRef compiled_;
};

}  // namespace sutra
