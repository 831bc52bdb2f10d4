// The game's listeners, and the routes to them. A change builds new routes; the old ones last until no event is under
// way.
#pragma once

#include "runtime/run.hpp"

namespace sutra::detail {

class Listeners : public std::enable_shared_from_this<Listeners> {
 public:
  explicit Listeners(Engine& engine);
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners();

  Subscription add(ListenerInfo info);
  /// Shares a child's listeners. With an audience, they hear that child's events and no others.
  void adopt(const Listeners& child, const std::shared_ptr<const void>& audience);

  /// The listeners or the channels have.
  void changed();
  /// Points the engine's sink at routes for the listeners and channels that there now are.
  void route();
  [[nodiscard]] bool has_routes() const { return routes_ != nullptr; }
  void drop_old_routes();

  /// Reports the data that does not fit a listener's struct.
  void check_data(const CompiledProgram& program, const Shapes& shapes, Report& report) const;
  /// Converts each action's fixed data to its listeners' structs.
  void convert_data(const CompiledProgram& program);

  [[nodiscard]] std::vector<std::string> unheard(const CompiledProgram& program) const;
  [[nodiscard]] std::vector<std::string> unreached(const CompiledProgram& program) const;
  [[nodiscard]] std::vector<const ListenerInfo*> all() const;

 private:
  struct Listener;
  struct Registration;
  struct Group;
  struct Routes;

  void forget_removed();
  void add(const std::shared_ptr<Listener>& listener, const std::shared_ptr<const void>& audience);
  static void call_group(void* group, void* entity, void* game, const Event& event, const void* typed_data);
  static void call_typed(void* typed, void* entity, void* game, const Event& event, const void* typed_data);
  static void convert_and_call(Registration& registration, void* entity, void* game, const Event& event);

  Engine& engine_;
  std::vector<std::shared_ptr<Registration>> all_;
  std::unique_ptr<Routes> routes_;
  std::vector<std::unique_ptr<Routes>> retired_;
};

}  // namespace sutra::detail
