// Ticking a crowd in one call. The events go into a buffer that the caller owns; reuse it and it stops allocating.
#pragma once

#include <span>
#include <sutra/agent.hpp>
#include <sutra/detail/type_info.hpp>
#include <sutra/diagnostics.hpp>

namespace sutra {

/// An action's number. It stays the same for the life of its rules, through edits and reloads.
enum class ActionId : std::uint32_t {};

/// One event in a buffer. The buffer gives its action and data.
struct Fired {
  std::uint32_t entity;  ///< The index in the span that was ticked.
  std::uint32_t source;  ///< The buffer's own key to the rest.
};

namespace detail {
struct BufferState;

struct Column {
  std::size_t offset = 0;  // Of the member that it stands for.
  std::size_t stride = 0;
  std::size_t count = 0;
  void* data = nullptr;
  bool writable = false;
  void (*assign)(void* to, const void* from) = nullptr;
};

/// A span of structs, or columns, without its type.
struct Crowd {
  std::size_t count = 0;
  void* rows = nullptr;
  std::size_t stride = 0;
  std::span<const Column> columns{};
  std::optional<std::span<Agent>> agents{};
  double dt = 0;
  void* game = nullptr;
};
}  // namespace detail

/// What the two kinds of buffer share. Each `tick_all` replaces what the buffer held.
class EventStore {
 public:
  EventStore(EventStore&& other) noexcept;
  EventStore& operator=(EventStore&& other) noexcept;
  EventStore(const EventStore&) = delete;
  EventStore& operator=(const EventStore&) = delete;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }

  [[nodiscard]] ActionId action(Fired event) const;
  [[nodiscard]] std::string_view name(Fired event) const;
  /// The data as it was when the action fired. Valid until the buffer is used again.
  [[nodiscard]] Value data(Fired event) const;

 protected:
  explicit EventStore(bool grouped);
  ~EventStore();
  [[nodiscard]] const detail::BufferState& state() const { return *state_; }

 private:
  friend struct detail::Inside;
  std::unique_ptr<detail::BufferState> state_;
};

/// Events in exactly the order that a loop of `tick` would give them.
class EventBuffer : public EventStore {
 public:
  EventBuffer() : EventStore(false) {}

  [[nodiscard]] const Fired* begin() const;
  [[nodiscard]] const Fired* end() const;
  [[nodiscard]] Fired operator[](std::size_t index) const { return begin()[index]; }
};

/// Events grouped by action, each group in the order of that loop. It is the faster of the two.
class EventGroups : public EventStore {
 public:
  EventGroups() : EventStore(true) {}

  [[nodiscard]] std::span<const Fired> of(ActionId action) const;
};

/// Entities kept as one array a field, as an ECS keeps them. `Entity` only lends its members as the names of the
/// columns. The arrays stay the caller's, and must be equally long.
template <class Entity>
class Columns {
  using Row = std::remove_const_t<Entity>;

 public:
  template <class T, class Owner, class Array>
  Columns& add(T Owner::*member, Array& array) {
    using Item = std::remove_pointer_t<decltype(std::data(array))>;
    static_assert(std::is_same_v<std::remove_const_t<Item>, T>, "sutra: a column has the type of its member");
    columns_.push_back(
        {.offset = detail::offset_of<Row, T>(member),
         .stride = sizeof(T),
         .count = std::size(array),
         .data = const_cast<T*>(std::data(array)),
         .writable = !std::is_const_v<Item>,
         .assign = [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); }});
    return *this;
  }

  [[nodiscard]] detail::Crowd crowd() const {
    static_assert(std::is_default_constructible_v<Row>, "sutra: columns need an entity with a default constructor");
    return {.count = columns_.empty() ? 0 : columns_.front().count, .columns = columns_};
  }

 private:
  std::vector<detail::Column> columns_;
};

namespace detail {

template <class T>
void* untyped(T& object) {
  return const_cast<std::remove_const_t<T>*>(std::addressof(object));
}

/// What `tick_all` accepts: any contiguous range of entities, or columns.
template <class Entity>
struct Entities {
  template <class Range>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint excludes Entities.
  requires std::is_constructible_v<std::span<Entity>, Range&> Entities(Range&& range) {
    const std::span<Entity> rows(range);
    crowd = {
        .count = rows.size(), .rows = const_cast<std::remove_const_t<Entity>*>(rows.data()), .stride = sizeof(Entity)};
  }
  Entities(const Columns<Entity>& columns) : crowd(columns.crowd()) {}

  [[nodiscard]] Crowd with(void* game, std::optional<std::span<Agent>> agents = {}, double dt = 0) const {
    Crowd whole = crowd;
    whole.game = game;
    whole.agents = agents;
    whole.dt = dt;
    return whole;
  }

  Crowd crowd;
};

template <class Game>
concept OptionalGame = is_json<Game> || std::is_same_v<std::remove_const_t<Game>, NoGame>;

/// A counted reference to a compiled program.
class ProgramRef {
 public:
  ProgramRef() = default;
  explicit ProgramRef(const Compiled* program);
  ProgramRef(const ProgramRef& other) : ProgramRef(other.program_) {}
  ProgramRef(ProgramRef&& other) noexcept : program_(std::exchange(other.program_, nullptr)) {}
  ProgramRef& operator=(ProgramRef other) noexcept {
    std::swap(program_, other.program_);
    return *this;
  }
  ~ProgramRef();

  [[nodiscard]] const Compiled* get() const { return program_; }
  const Compiled* operator->() const { return program_; }

 private:
  const Compiled* program_ = nullptr;
};

Result<> tick_crowd(const Compiled* program, const Crowd& crowd, EventStore& events);

}  // namespace detail

/// Compiled rules. A Program never changes, so any number of threads may use one at once, each with its own
/// entities and its own buffer. It keeps working after its `Sutra` is edited, reloaded or destroyed.
/// The result of a call holds its run-time errors.
template <class Entity = nlohmann::json, class Game = DefaultGame<Entity>>
class Program {
  using Entities = detail::Entities<Entity>;

 public:
  Program() = default;
  explicit Program(detail::ProgramRef compiled) : compiled_(std::move(compiled)) {}

  Result<> tick_all(const Entities& entities, Game& game, EventStore& events) const {
    return detail::tick_crowd(compiled_.get(), entities.with(detail::untyped(game)), events);
  }
  Result<> tick_all(const Entities& entities, EventStore& events) const requires detail::OptionalGame<Game> {
    return detail::tick_crowd(compiled_.get(), entities.with(nullptr), events);
  }
  Result<> tick_all(std::span<Agent> agents, const Entities& entities, Game& game, double dt,
                    EventStore& events) const {
    return detail::tick_crowd(compiled_.get(), entities.with(detail::untyped(game), agents, dt), events);
  }
  Result<> tick_all(std::span<Agent> agents, const Entities& entities, double dt,
                    EventStore& events) const requires detail::OptionalGame<Game> {
    return detail::tick_crowd(compiled_.get(), entities.with(nullptr, agents, dt), events);
  }

 private:
  detail::ProgramRef compiled_;
};

}  // namespace sutra
