// Finishing a task from outside, on any thread.
#include <algorithm>

#include "runtime/agent/agent.hpp"

namespace sutra {

detail::Given detail::Promise::read_outputs(const Shapes& shapes, Arena& arena) const {
  if (own_type == nullptr) return {outputs.cell()};
  Given given = read_given({own_type, own_outputs.get()}, shapes, arena, nullptr);
  if (given.value.tag != Tag::object) return {{}, given.problem, given.fix};
  const auto members = arena.copy_array(members_of(given.value));
  const auto end = std::remove_if(members.begin(), members.end(),
                                  [](const Member& member) { return member.value.tag == Tag::null; });
  return {make_object(members.first(static_cast<std::size_t>(end - members.begin())))};
}

bool TaskHandle::finish(Status result) const { return finish(result, {}); }

bool TaskHandle::finish(Status result, const Literal& outputs) const {
  const auto promise = promise_.lock();
  if (!promise || result == running) return false;
  detail::Arena arena;
  detail::KeptValue kept(outputs.exists() ? detail::view_of(outputs, arena) : detail::Cell());
  if (promise->claimed.exchange(true)) return false;
  promise->outputs = std::move(kept);
  promise->result = result;
  return true;
}

bool TaskHandle::finish_with(Status result, const detail::TypeInfo* type, std::shared_ptr<const void> outputs) const {
  const auto promise = promise_.lock();
  if (!promise || result == running || promise->claimed.exchange(true)) return false;
  promise->own_type = type;
  promise->own_outputs = std::move(outputs);
  promise->result = result;
  return true;
}

bool TaskHandle::waiting() const {
  const auto promise = promise_.lock();
  return promise && promise->result == running;
}

}  // namespace sutra
