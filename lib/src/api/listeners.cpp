#include "api/listeners.hpp"

#include "api/engine.hpp"
#include "base/text.hpp"
#include "base/weak_list.hpp"

namespace sutra::detail {

using Hears = ListenerInfo::Hears;

namespace {

std::vector<std::string> sorted(const std::set<std::string_view>& names) { return {names.begin(), names.end()}; }

}  // namespace

void Listener::remove() {
  for (const auto& weak : std::exchange(registrations, {})) {
    if (const auto registration = weak.lock(); registration && registration->is_live())
      registration->owner->remove(registration);
  }
}

Listeners::Listeners(Engine& engine) : engine_(engine), routes_{{call_by_name, this, false}} { route(); }

Listeners::~Listeners() {
  // What a listener captured may end another's subscription as it goes.
  for (const auto& member : all_.members) member->removed_at = 0;
}

Listeners::Hearers& Listeners::hearers_of(const Name& name) {
  return named_.try_emplace(name, Hearers{.owner = this, .then = &catch_alls_[name.first]}).first->second;
}

Roster& Listeners::roster_of(const Registration& registration) {
  const ListenerInfo& info = registration.listener->info;
  if (info.hears == Hears::lifecycle) return watchers_.own;
  if (info.hears == Hears::any) return catch_alls_[registration.audience.get()];
  return hearers_of({registration.audience.get(), info.name}).own;
}

void Listeners::add(const std::shared_ptr<Listener>& listener, const std::shared_ptr<const void>& audience) {
  if (!known_.emplace(listener.get(), audience.get()).second) return;
  const auto registration = std::make_shared<Registration>(Registration{listener, audience, this});
  add_weak(listener->registrations, std::weak_ptr(registration));
  all_.add(registration);
  roster_of(*registration).add(registration);
  reroute(*registration);
  if (listener->info.hears == Hears::one) engine_.listener_named(listener->info.name);
  if (listener->info.data_type == nullptr) return;
  added_typed_.push_back(registration);
  engine_.bindings.shapes.intern(listener->info.data_type);
  engine_.typed_listener_added();
}

Subscription Listeners::add(ListenerInfo info) {
  const auto listener = std::make_shared<Listener>();
  listener->info = std::move(info);
  add(listener, nullptr);
  return Subscription(listener);
}

void Listeners::adopt(const Listeners& child, const std::shared_ptr<const void>& audience) {
  for (const auto& theirs : std::vector(child.all_.members)) {
    if (!theirs->is_live()) continue;
    const bool keeps_own = theirs->audience || theirs->listener->info.hears == Hears::lifecycle;
    add(theirs->listener, keeps_own ? theirs->audience : audience);
  }
}

void Listeners::remove(const std::shared_ptr<Registration>& registration) {
  removed_.push_back(registration);
  registration->removed_at = ++removals_;
  known_.erase({registration->listener.get(), registration->audience.get()});
  all_.note_removal(*registration);
  roster_of(*registration).note_removal(*registration);
  reroute(*registration);
  if (engine_.depth > 0)
    engine_.ready = false;
  else
    drop_removed();
}

void Listeners::drop_removed() {
  // What a listener captured may have a destructor that comes back here, so they go last.
  std::vector<std::shared_ptr<Listener>> gone;
  for (const auto& registration : std::exchange(removed_, {})) {
    const auto named = named_.find({registration->audience.get(), registration->listener->info.name});
    if (named != named_.end() && named->second.own.live == 0 && named->second.channel == other_channel)
      named_.erase(named);
    registration->typed = {};
    gone.push_back(std::move(registration->listener));
  }
}

Route Listeners::route_to(Hearers& hearers) {
  static const Roster nobody;
  const Roster& then = hearers.then != nullptr ? *hearers.then : nobody;
  const bool reads_only = hearers.own.writers + then.writers == 0;
  const Roster& holder = hearers.own.live > 0 ? hearers.own : then;
  Registration* only = nullptr;
  if (hearers.own.live + then.live == 1) holder.each_live([&only](Registration& member) { only = &member; });
  if (only == nullptr || only->listener->info.once) return {call_hearers, &hearers, reads_only};
  const ListenerInfo& info = only->listener->info;
  if (info.data_type != nullptr) return {call_typed, only, reads_only};
  return {Inside::pointer(info.function), Inside::target(info.function), reads_only};
}

void Listeners::reroute(const Registration& changed) {
  const ListenerInfo& info = changed.listener->info;
  if (info.hears == Hears::lifecycle) {
    engine_.sink.lifecycle = watchers_.own.live > 0 ? route_to(watchers_) : Route();
    engine_.lineage->hears_lifecycle = watchers_.own.live > 0;
  } else if (info.hears == Hears::one) {
    Hearers& hearers = hearers_of({changed.audience.get(), info.name});
    if (hearers.channel != other_channel) routes_[hearers.channel] = route_to(hearers);
  } else if (const Roster& roster = roster_of(changed); roster.live <= 2 || (!info.reads_only && roster.writers <= 1)) {
    // With more catch-alls than that, every route already leads to their roster.
    for (Channel channel = 1; channel < routes_.size(); ++channel)
      routes_[channel] = route_to(*hearers_by_channel_[channel]);
  }
}

void Listeners::route() {
  for (auto channel = static_cast<Channel>(routes_.size()); channel < engine_.channels.size(); ++channel) {
    Hearers& hearers = hearers_of({engine_.channels[channel].audience, engine_.channels[channel].name});
    hearers.channel = channel;
    hearers_by_channel_.push_back(&hearers);
    routes_.push_back(route_to(hearers));
  }
  engine_.sink.routes = routes_.data();
}

void Listeners::call_each(Roster* first, Roster* then, void* entity, void* game, const Event& event) {
  // The event goes to those who were listening when it began.
  const std::uint64_t began = removals_;
  Roster nobody;
  const std::array rosters{first != nullptr ? first : &nobody, then != nullptr ? then : &nobody};
  const std::array sizes{rosters[0]->members.size(), rosters[1]->members.size()};
  const Finally tidy([&rosters] {
    for (Roster* roster : rosters) roster->close_gaps();
  });
  const Override first_in_use(rosters[0]->in_use, true);
  const Override then_in_use(rosters[1]->in_use, true);
  for (std::size_t which = 0; which < rosters.size(); ++which) {
    for (std::size_t i = 0; i < sizes[which]; ++i) {
      Registration& member = *rosters[which]->members[i];
      if (member.removed_at <= began || member.listener->silenced) continue;
      Listener& listener = *member.listener;
      if (listener.info.once) {
        listener.silenced = listener.removed = true;
        listener.remove();
      }
      if (listener.info.data_type != nullptr)
        call_typed(&member, entity, game, event, nullptr);
      else
        listener.info.function(entity, game, event, nullptr);
    }
  }
}

void Listeners::call_hearers(void* hearers, void* entity, void* game, const Event& event, const void* /*typed_data*/) {
  Hearers& called = *static_cast<Hearers*>(hearers);
  if (called.own.live > 0 || (called.then != nullptr && called.then->live > 0))
    called.owner->call_each(&called.own, called.then, entity, game, event);
}

void Listeners::call_by_name(void* listeners, void* entity, void* game, const Event& event,
                             const void* /*typed_data*/) {
  Listeners& self = *static_cast<Listeners*>(listeners);
  const auto named = self.named_.find(std::pair<const void*, std::string_view>(nullptr, event.name()));
  const auto any = self.catch_alls_.find(nullptr);
  self.call_each(named != self.named_.end() ? &named->second.own : nullptr,
                 any != self.catch_alls_.end() ? &any->second : nullptr, entity, game, event);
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

template <class F>
void Listeners::each_typed(const CompiledProgram& program, Which which, F visit) const {
  std::multimap<std::pair<const void*, std::string_view>, Registration*> typed;
  for (const auto& each : which == Which::all ? all_.members : added_typed_) {
    if (each->is_live() && each->listener->info.data_type != nullptr)
      typed.insert({{each->audience.get(), each->listener->info.name}, each.get()});
  }
  for (std::size_t i = 0; i < program.sites.size() && !typed.empty(); ++i) {
    const EventSite& site = *program.sites[i];
    for (auto [each, end] = typed.equal_range({program.channels[site.channel].audience, site.name}); each != end;
         ++each)
      visit(*each->second, site);
  }
}

void Listeners::check_data(const CompiledProgram& program, const Shapes& shapes, Report& report, Which which) const {
  Fractions fractions(program, shapes);
  each_typed(program, which, [&](const Registration& each, const EventSite& site) {
    TypedData::check(site, *each.listener->info.data_type, shapes, fractions, report);
  });
}

void Listeners::convert_data(const CompiledProgram& program, Which which) {
  for (const auto& each : which == Which::all ? all_.members : added_typed_) {
    if (each->is_live() && each->listener->info.data_type != nullptr) each->typed = {};
  }
  each_typed(program, which, [this](Registration& each, const EventSite& site) {
    each.typed.prepare(site, *each.listener->info.data_type, engine_.bindings.shapes);
  });
  added_typed_.clear();
}

bool Listeners::hears(const EventSite& site) const {
  const auto named = named_.find(ByAudienceAndName::View(site.program->channels[site.channel].audience, site.name));
  return named != named_.end() && named->second.own.live > 0;
}

Names Listeners::names() const {
  Names names;
  for (const auto& [name, hearers] : named_) {
    if (hearers.own.live > 0) names.push_back(name.second);
  }
  return names;
}

std::vector<std::string> Listeners::unheard(const CompiledProgram& program) const {
  std::set<std::string_view> names;
  for (const EventSite* site : program.sites) {
    if (site->kind == EventKind::action && !hears(*site)) names.insert(site->name);
  }
  return sorted(names);
}

std::vector<std::string> Listeners::unreached(const CompiledProgram& program) const {
  std::set<std::pair<const void*, std::string_view>> fired;
  for (const EventSite* site : program.sites) fired.emplace(program.channels[site->channel].audience, site->name);
  std::set<std::string_view> names;
  all_.each_live([&](const Registration& each) {
    const ListenerInfo& info = each.listener->info;
    if (info.hears == Hears::one && !fired.contains({each.audience.get(), info.name})) names.insert(info.name);
  });
  return sorted(names);
}

std::vector<const ListenerInfo*> Listeners::all() const {
  std::vector<const ListenerInfo*> infos;
  all_.each_live([&infos](const Registration& each) { infos.push_back(&each.listener->info); });
  return infos;
}

}  // namespace sutra::detail
