// Finishing a task from outside, on any thread.
#include <algorithm>

#include "runtime/agent/agent.hpp"

namespace sutra {

detail::Promise::~Promise() {
  if (own_outputs == nullptr) return;
  own_type->destroy(own_outputs);
  if (own_outputs != storage.data()) ::operator delete (own_outputs, std::align_val_t{own_type->align});
}

std::size_t detail::Promise::bytes() const {
  if (result == running) return shared_bytes<Promise>;
  return shared_bytes<Promise> + outputs.bytes() +
         (own_outputs != nullptr && own_outputs != storage.data() ? own_type->size : 0);
}

detail::Given detail::Promise::read_outputs(const Shapes& shapes, Arena& arena) const {
  if (own_type == nullptr) return {outputs.cell()};
  Given given = read_given({own_type, own_outputs}, shapes, arena, nullptr);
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

bool TaskHandle::finish_with(Status result, const detail::TypeInfo* type, void* outputs,
                             void (*move)(void* from, void* to)) const {
  const auto promise = promise_.lock();
  if (!promise || result == running || promise->claimed.exchange(true)) return false;
  const bool fits = type->size <= promise->storage.size() && type->align <= alignof(detail::Promise);
  void* place = nullptr;
  // If the game's type throws, the task is still waiting.
  const detail::Finally undo([&] {
    if (promise->own_outputs != nullptr) return;
    if (!fits) ::operator delete (place, std::align_val_t{type->align});
    promise->claimed = false;
  });
  place = fits ? promise->storage.data() : ::operator new (type->size, std::align_val_t{type->align});
  move(outputs, place);
  promise->own_type = type;
  promise->own_outputs = place;
  promise->result = result;
  return true;
}

bool TaskHandle::waiting() const {
  const auto promise = promise_.lock();
  return promise && promise->result == running;
}

}  // namespace sutra
