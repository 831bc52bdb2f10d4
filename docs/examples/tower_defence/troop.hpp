// All that joins Sutra to EnTT: one kind of entity, with its rule file and an agent for each.
#pragma once

#include <entt/entity/registry.hpp>
#include <iostream>
#include <sutra/sutra.hpp>

#include "components.hpp"

/// An agent type for each kind of entity, so that the two storages always hold the same entities in the same order.
template <class T>
struct Mind : sutra::Agent {};

template <class T>
class Troop {
 public:
  Troop(entt::registry& registry, Level& level)
      : all(registry.storage<T>()), minds(registry.storage<Mind<T>>()), registry_(registry), level_(level) {}

  void add(T entity, sutra::Agent agent) {
    const entt::entity id = registry_.create(entity.id);
    minds.emplace(id, std::move(agent));
    all.emplace(id, std::move(entity));
  }

  void spawn(T entity) {
    const entt::entity id = entity.id;
    add(std::move(entity), {});
    rules.spawn(minds.get(id), all.get(id), level_, /*seed=*/entt::to_integral(id));
  }

  /// The listeners run once the whole crowd has been ticked. They may add entities, which moves none in EnTT.
  void tick(double dt) {
    sutra::RowProbe probe;
    if (all.contains(traced)) probe = {all.size() - 1 - all.index(traced), tracer};  // EnTT iterates backwards.
    std::cerr << rules.tick_all(minds, all, level_, dt, events_, probe).diagnostics();
    rules.deliver(events_, all, level_);
  }

  void send(entt::entity id, std::string_view event, const sutra::Literal& data) {
    rules.send(minds.get(id), all.get(id), level_, event, data, id == traced ? &tracer : nullptr);
  }

  /// Safe inside any callback. The entity stays until `sweep`.
  void retire(T& entity) { rules.stop(minds.get(entity.id), entity, level_, entity.id == traced ? &tracer : nullptr); }

  void sweep() {
    for (auto [id, mind] : minds.each()) {
      if (!mind.alive()) registry_.destroy(id);
    }
  }

  sutra::Sutra<T, Level> rules;
  entt::storage_for_t<T>& all;
  entt::storage_for_t<Mind<T>>& minds;
  entt::entity traced = entt::null;
  sutra::Tracer tracer;

 private:
  entt::registry& registry_;
  Level& level_;
  sutra::EventBuffer events_;
};
