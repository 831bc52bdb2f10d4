// The untyped halves of Sutra's members, which are compiled once.
#pragma once

#include <sutra/behavior.hpp>
#include <sutra/data.hpp>
#include <sutra/detail/field_info.hpp>
#include <sutra/program.hpp>
#include <sutra/subscription.hpp>
#include <sutra/task.hpp>

namespace sutra {

struct UseOptions;
}  // namespace sutra

namespace sutra::detail {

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
enum class Table : std::uint8_t { conditions, maps, functions, subtrees, behaviors, values };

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

class Front {
 public:
  explicit Front(const SubjectTypes& types);
  Front(Front&& other) noexcept;
  Front& operator=(Front&& other) noexcept;
  Front(const Front&) = delete;
  Front& operator=(const Front&) = delete;
  ~Front();

  [[nodiscard]] Engine* engine() const { return engine_.get(); }
  void bind_field(const TypeInfo* owner, FieldInfo field);
  void bind_as_whole(const TypeInfo* type);
  void bind_enumerator(const TypeInfo* type, std::string_view name, Cell value);
  void bind_handle(const TypeInfo* type, HandleInfo handle);
  void bind_event(std::string_view name, const TypeInfo* data);
  void bind_value(std::string_view name_or_path, Callback callback);
  void bind_task(std::string_view name, TaskInfo task);
  void bind_behavior(std::string_view name, BehaviorInfo behavior, const Literal& keys);
  void define(Table table, std::string_view name, const Literal& definition);
  void define(Table table, std::string_view name, Callback callback);
  Result<> redefine_condition(std::string_view name, const Literal& definition);
  void adopt(const Front& child, std::string_view name, const UseOptions& options);
  Result<> extend(const Literal& keys);
  Result<> insert(std::string_view where, const Literal& nodes);
  Result<> update(std::string_view where, const Literal& keys);
  Subscription listen(ListenerInfo listener);
  Result<ProgramRef> compiled();

  Status run(void* entity, void* game);
  Status run(Subject subject, Probe probe);
  Result<bool> evaluate(std::string_view condition, Subject subject);
  void announce(std::string_view name, Subject subject, const Literal& data);
  Result<> run_batch(BatchInput crowd, EventStore& events);
  void deliver_events(const EventStore& events, BatchInput crowd);

  void spawn_agent(Agent& agent, Subject subject, std::uint64_t seed, Probe probe);
  Status tick_agent(Agent& agent, Subject subject, double dt, Probe probe) {
    return probe.is_none() ? tick_if_steady(agent, subject, dt) : tick_with_care(agent, subject, dt, probe);
  }
  void fixed_tick_agent(Agent& agent, Subject subject, double dt, Probe probe);
  void stop_agent(Agent& agent, Subject subject, Probe probe);
  void refresh_agent(Agent& agent, Subject subject, Probe probe);
  void send_to_agent(Agent& agent, Subject subject, const EventName& name, const Literal& data, Probe probe) {
    probe.is_none() ? send_if_steady(agent, subject, name, data) : send_with_care(agent, subject, name, data, probe);
  }
  void send_to_agent(Agent& agent, Subject subject, const EventName& name, AnyValue data, Probe probe);
  void write_variable(Agent& agent, Subject subject, std::string_view name, AnyValue value, Probe probe);
  Transition move_agent(Agent& agent, Subject subject, std::string_view state, const Literal& data, Probe probe);
  void attach_to_agent(Agent& agent, Subject subject, std::string_view behavior, const Attachment& how, Probe probe);
  void detach_from_agent(Agent& agent, Subject subject, std::string_view id, Probe probe);
  Result<double> read_attribute(const Agent& agent, Subject subject, std::string_view name);
  Result<> fill_entity(void* entity, std::string_view behavior, const Literal& overrides);

 protected:
  std::unique_ptr<Engine> engine_;

 private:
  // The first of each pair is the short way, for an agent that is up to date. It falls back on the second.
  Status tick_if_steady(Agent& agent, Subject subject, double dt);
  Status tick_with_care(Agent& agent, Subject subject, double dt, Probe probe);
  void send_if_steady(Agent& agent, Subject subject, const EventName& name, const Literal& data);
  void send_with_care(Agent& agent, Subject subject, const EventName& name, const Literal& data, Probe probe);
};

}  // namespace sutra::detail
