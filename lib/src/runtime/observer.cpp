#include "runtime/observer.hpp"

#include "runtime/agent/agent.hpp"

namespace sutra::detail {

void watch(Agent& agent, const std::shared_ptr<Watcher>& watcher) {
  extras_of(agent).watcher.link = watcher;
  Inside::core(agent).watched = watcher != nullptr;
  if (watcher) watcher->is_placed = true;
}

void displace_watcher(const Agent& agent) {
  if (const std::shared_ptr<Watcher> watcher = find_extras(agent)->watcher.link.lock()) watcher->is_placed = false;
}

std::unique_ptr<Observer> observe_watched(const CompiledProgram& program, const Agent& agent, CallKind kind,
                                          Observer* also, bool in_batch) {
  const std::shared_ptr<Watcher> watcher = find_extras(agent)->watcher.link.lock();
  Inside::core(agent).watched = watcher != nullptr;
  return watcher && agent.alive() ? watcher->observe(program, agent, kind, also, in_batch) : nullptr;
}

}  // namespace sutra::detail
