// The game's listeners, and the routes to them. Adding or removing one touches only its own roster and route.
#pragma once

#include "api/roster.hpp"

namespace sutra::detail {

class Listeners {
 public:
  explicit Listeners(Engine& engine);
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners();

  Subscription add(ListenerInfo info);
  /// Shares a child's listeners. With an audience, they hear that child's events and no others.
  void adopt(const Listeners& child, const std::shared_ptr<const void>& audience);
  void remove(const std::shared_ptr<Registration>& registration);

  /// Gives a route to each channel that is new.
  void route();
  /// Destroys the listeners that were removed during a call. No call may be under way.
  void drop_removed();

  enum class Which : std::uint8_t { all, added };
  /// Reports the data that does not fit a listener's struct. `added` are those since `convert_data` was last called.
  void check_data(const CompiledProgram& program, const Shapes& shapes, Report& report, Which which = Which::all) const;
  /// Converts each action's fixed data to its listeners' structs.
  void convert_data(const CompiledProgram& program, Which which);

  /// Whether it has a listener of its own.
  [[nodiscard]] bool hears(const EventSite& site) const;
  /// Those that the listeners have asked for.
  [[nodiscard]] Names names() const;
  [[nodiscard]] std::vector<std::string> unheard(const CompiledProgram& program) const;
  [[nodiscard]] std::vector<std::string> unreached(const CompiledProgram& program) const;
  [[nodiscard]] std::vector<const ListenerInfo*> all() const;

 private:
  using Name = std::pair<const void*, std::string>;  // With its audience.

  struct ByAudienceAndName {
    using is_transparent = void;
    using View = std::pair<const void*, std::string_view>;
    bool operator()(const View& a, const View& b) const { return a < b; }
  };

  /// Those who hear an event: its own listeners, and then the catch-alls of its audience.
  struct Hearers {
    Listeners* owner = nullptr;
    Roster own{};
    Roster* then = nullptr;
    Channel channel = other_channel;
  };

  void add(const std::shared_ptr<Listener>& listener, const std::shared_ptr<const void>& audience);
  [[nodiscard]] Hearers& hearers_of(const Name& name);
  [[nodiscard]] Roster& roster_of(const Registration& registration);
  void reroute(const Registration& changed);
  [[nodiscard]] static Route route_to(Hearers& hearers);
  /// Calls `visit(registration, site)` for each listener with a struct of its own, and each site that it hears.
  template <class F>
  void each_typed(const CompiledProgram& program, Which which, F visit) const;

  void call_each(Roster* first, Roster* then, void* entity, void* game, const Event& event);
  static void call_hearers(void* hearers, void* entity, void* game, const Event& event, const void* typed_data);
  static void call_by_name(void* listeners, void* entity, void* game, const Event& event, const void* typed_data);
  static void call_typed(void* typed, void* entity, void* game, const Event& event, const void* typed_data);
  static void convert_and_call(Registration& registration, void* entity, void* game, const Event& event);

  Engine& engine_;
  Roster all_;
  std::set<std::pair<const Listener*, const void*>> known_;  // With each audience that it has here.
  std::map<Name, Hearers, ByAudienceAndName> named_;
  std::map<const void*, Roster> catch_alls_;
  Hearers watchers_{this};
  std::vector<Hearers*> hearers_by_channel_{nullptr};
  std::vector<Route> routes_;
  std::vector<std::shared_ptr<Registration>> added_typed_;
  std::vector<std::shared_ptr<Registration>> removed_;
  std::uint64_t removals_ = 0;
};

}  // namespace sutra::detail
