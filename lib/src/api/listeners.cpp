#include "api/listeners.hpp"

#include <algorithm>

#include "api/engine.hpp"
#include "api/typed_data.hpp"
#include "base/text.hpp"

namespace sutra::detail {

using Hears = ListenerInfo::Hears;

struct Listeners::Listener final : Subscriber {
  ListenerInfo info;
  std::vector<std::weak_ptr<Listeners>> owners;

  void remove() override {
    for (const auto& weak : std::exchange(owners, {})) {
      const auto owner = weak.lock();
      // A `once` has no route of its own, so when it fires the routes can stay until the tick is over.
      if (owner && info.once && silenced && owner->engine_.depth > 0) {
        owner->engine_.ready = false;
      } else if (owner) {
        owner->forget_removed();
        owner->changed();
      }
    }
  }
};

struct Listeners::Registration {
  std::shared_ptr<Listener> listener;
  std::shared_ptr<const void> audience;

  Listeners* owner = nullptr;
  TypedData typed;  // For a listener with a struct of its own.

  [[nodiscard]] bool hears(const EventSite& site) const {
    return listener->info.hears == Hears::one && listener->info.name == site.name &&
           site.program->channels[site.channel].audience == audience.get();
  }
};

struct Listeners::Group {
  std::vector<Registration*> members;
  bool by_name = false;  // It serves every name that has no channel.
};

struct Listeners::Routes {
  std::vector<Route> by_channel;
  std::deque<Group> groups;
  std::vector<std::shared_ptr<Registration>> kept;
};

namespace {

std::vector<std::string> sorted(const std::set<std::string_view>& names) { return {names.begin(), names.end()}; }

}  // namespace

Listeners::Listeners(Engine& engine) : engine_(engine) {}
Listeners::~Listeners() = default;

void Listeners::drop_old_routes() { std::exchange(retired_, {}); }

void Listeners::add(const std::shared_ptr<Listener>& listener, const std::shared_ptr<const void>& audience) {
  listener->owners.push_back(weak_from_this());
  all_.push_back(std::make_shared<Registration>());
  all_.back()->listener = listener;
  all_.back()->audience = audience;
  all_.back()->owner = this;
  if (listener->info.data_type == nullptr) return;
  engine_.bindings.shapes.intern(listener->info.data_type);
  engine_.typed_listener_added();
}

Subscription Listeners::add(ListenerInfo info) {
  const auto listener = std::make_shared<Listener>();
  listener->info = std::move(info);
  add(listener, nullptr);
  changed();
  return Subscription(listener);
}

void Listeners::adopt(const Listeners& child, const std::shared_ptr<const void>& audience) {
  for (const auto& theirs : std::vector(child.all_)) {
    const auto& heard =
        theirs->audience || theirs->listener->info.hears == Hears::lifecycle ? theirs->audience : audience;
    const auto same = [&](const auto& ours) { return ours->listener == theirs->listener && ours->audience == heard; };
    if (!theirs->listener->removed && std::none_of(all_.begin(), all_.end(), same)) add(theirs->listener, heard);
  }
  changed();
}

void Listeners::changed() {
  engine_.ready = false;
  if (engine_.depth > 0) return route();
  // What a removed listener captured may have a destructor that comes back here, so it goes last.
  const auto old = std::move(routes_);
}

void Listeners::forget_removed() {
  const auto removed =
      std::stable_partition(all_.begin(), all_.end(), [](const auto& each) { return !each->listener->removed; });
  const std::vector gone(std::make_move_iterator(removed), std::make_move_iterator(all_.end()));
  all_.erase(removed, all_.end());
}

void Listeners::route() {
  forget_removed();
  auto routes = std::make_unique<Routes>();
  routes->kept = all_;
  std::map<std::pair<const void*, std::string_view>, std::vector<Registration*>> named;
  std::map<const void*, std::vector<Registration*>> catch_all;
  std::vector<Registration*> shared;
  std::vector<Registration*> watchers;
  for (const auto& each : all_) {
    const ListenerInfo& info = each->listener->info;
    if (info.hears == Hears::lifecycle)
      watchers.push_back(each.get());
    else if (info.hears == Hears::any)
      catch_all[each->audience.get()].push_back(each.get());
    else
      named[{each->audience.get(), info.name}].push_back(each.get());
    if (info.hears == Hears::one && !each->audience) shared.push_back(each.get());
  }
  const auto route_to = [&](std::vector<Registration*> members, const std::vector<Registration*>& then, bool by_name) {
    members.insert(members.end(), then.begin(), then.end());
    const ListenerInfo* only = members.size() == 1 && !by_name ? &members.front()->listener->info : nullptr;
    if (only != nullptr && !only->once && only->data_type == nullptr)
      return Route{Inside::pointer(only->function), Inside::target(only->function), only->reads_only};
    if (only != nullptr && !only->once) return Route{call_typed, members.front(), only->reads_only};
    const bool reads_only = std::all_of(members.begin(), members.end(),
                                        [](const Registration* each) { return each->listener->info.reads_only; });
    return Route{call_group, &routes->groups.emplace_back(Group{std::move(members), by_name}), reads_only};
  };
  routes->by_channel.push_back(route_to(shared, catch_all[nullptr], true));
  for (Channel channel = 1; channel < engine_.channels.size(); ++channel) {
    const Channels::Info& info = engine_.channels[channel];
    routes->by_channel.push_back(route_to(named[{info.audience, info.name}], catch_all[info.audience], false));
  }
  engine_.sink.lifecycle = watchers.empty() ? Route() : route_to(watchers, {}, false);
  engine_.sink.routes = routes->by_channel.data();
  retired_.push_back(std::exchange(routes_, std::move(routes)));
}

void Listeners::call_group(void* group, void* entity, void* game, const Event& event, const void* /*typed_data*/) {
  const Group& called = *static_cast<const Group*>(group);
  for (Registration* member : called.members) {
    Listener& listener = *member->listener;
    if (listener.silenced ||
        (called.by_name && listener.info.hears == Hears::one && listener.info.name != event.name()))
      continue;
    if (listener.info.once) {
      listener.silenced = listener.removed = true;
      listener.remove();
    }
    if (listener.info.data_type != nullptr)
      call_typed(member, entity, game, event, nullptr);
    else
      listener.info.function(entity, game, event, nullptr);
  }
}

void Listeners::call_typed(void* typed, void* entity, void* game, const Event& event, const void* /*typed_data*/) {
  Registration& registration = *static_cast<Registration*>(typed);
  const void* data = registration.typed.at_hand(event);
  if (data == nullptr) [[unlikely]]
    return convert_and_call(registration, entity, game, event);
  const Override in_call(registration.typed.in_call, true);
  registration.listener->info.function(entity, game, event, data);
}

SUTRA_NOINLINE void Listeners::convert_and_call(Registration& registration, void* entity, void* game,
                                                const Event& event) {
  const ListenerInfo& info = registration.listener->info;
  Engine& engine = registration.owner->engine_;
  registration.typed.with(
      event, *info.data_type, engine.bindings.shapes,
      [&](const void* data) { info.function(entity, game, event, data); },
      [&](const Diagnostic& misfit) { engine.report(misfit); });
}

void Listeners::check_data(const CompiledProgram& program, const Shapes& shapes, Report& report) const {
  for (const auto& each : all_) {
    const TypeInfo* type = each->listener->info.data_type;
    for (std::size_t i = 0; type != nullptr && i < program.sites.size(); ++i) {
      if (each->hears(*program.sites[i])) TypedData::check(*program.sites[i], *type, shapes, report);
    }
  }
}

void Listeners::convert_data(const CompiledProgram& program) {
  for (const auto& each : all_) {
    const TypeInfo* type = each->listener->info.data_type;
    if (type == nullptr) continue;
    each->typed = {};
    for (const EventSite* site : program.sites) {
      if (each->hears(*site)) each->typed.prepare(*site, *type, engine_.bindings.shapes);
    }
  }
}

std::vector<std::string> Listeners::unheard(const CompiledProgram& program) const {
  std::set<std::pair<const void*, std::string_view>> heard;
  for (const auto& each : all_) heard.emplace(each->audience.get(), each->listener->info.name);
  std::set<std::string_view> names;
  for (const EventSite* site : program.sites) {
    if (site->kind == EventKind::action && !heard.contains({program.channels[site->channel].audience, site->name}))
      names.insert(site->name);
  }
  return sorted(names);
}

std::vector<std::string> Listeners::unreached(const CompiledProgram& program) const {
  std::set<std::pair<const void*, std::string_view>> fired;
  for (const EventSite* site : program.sites) fired.emplace(program.channels[site->channel].audience, site->name);
  std::set<std::string_view> names;
  for (const auto& each : all_) {
    const ListenerInfo& info = each->listener->info;
    if (info.hears == Hears::one && !fired.contains({each->audience.get(), info.name})) names.insert(info.name);
  }
  return sorted(names);
}

std::vector<const ListenerInfo*> Listeners::all() const {
  std::vector<const ListenerInfo*> infos;
  for (const auto& each : all_) {
    if (!each->listener->removed) infos.push_back(&each->listener->info);
  }
  return infos;
}

}  // namespace sutra::detail
