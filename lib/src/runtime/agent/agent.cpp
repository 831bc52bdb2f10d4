#include <algorithm>
#include <sutra/detail/misuse.hpp>

#include "base/clock.hpp"
#include "runtime/agent/agent.hpp"
#include "runtime/observer.hpp"

namespace sutra {
namespace detail {
namespace {

std::vector<std::string> active_names(const Agent& agent, bool states) {
  std::vector<std::string> names;
  if (Inside::program(agent) == nullptr || Inside::program(agent)->plain) return names;
  each_active_block(agent, [&](const CompiledBlock& block, const Instance* instance) {
    if (block.parent == nullptr || block.is_state() != states) return;
    names.emplace_back(states ? block.site->name : (&block == block.top ? std::string_view(instance->id) : block.id));
  });
  return names;
}

void require_idle(const Agent& agent) {
  if (is_busy(agent)) {
    end_for_misuse("an agent was destroyed, moved or replaced during a call on it",
                   "stop() it in the callback, and remove it or grow its container once the call has returned");
  }
}

auto place_in(std::vector<Held>& held, Slot slot) {
  return std::lower_bound(held.begin(), held.end(), slot, [](const Held& each, Slot key) { return each.slot < key; });
}

void point_at_own_words(Agent& agent) {
  AgentCore& core = Inside::core(agent);
  if (core.spilled) store_as(core.words.data(), Inside::heap(agent)->words.data());
}

/// A handle finishes the task of one agent. In a copy, as in a restored save, the task has none and must ask again.
void let_go_of_handles(Agent& copy) {
  AgentHeap* heap = Inside::heap(copy);
  if (heap == nullptr) return;
  std::erase_if(heap->held, [&copy](const Held& held) {
    if (!held.promise || held.promise->result != running) return false;
    words_of(copy, held.slot.instance)[held.slot.word] = task_orphaned;
    return true;
  });
}

/// A copy that a callback makes has seen only half of a call.
AgentPhase phase_of_copy(const Agent& original) {
  const AgentPhase phase = Inside::core(original).phase;
  if (!is_busy(original)) return phase;
  return phase == AgentPhase::stopping ? AgentPhase::half_stopped : AgentPhase::interrupted;
}

}  // namespace

AgentHeap& heap_of(Agent& agent) {
  AgentHeap*& heap = Inside::heap(agent);
  if (heap == nullptr) heap = new AgentHeap();
  return *heap;
}

OwnedBehavior& OwnedBehavior::operator=(const OwnedBehavior& other) {
  if (this == &other) return *this;
  if (object_ && other.object_ && clone_ == other.clone_ && overwrite_ != nullptr)
    overwrite_(*object_, *other.object_);
  else
    object_.reset(other.object_ ? other.clone_(*other.object_) : nullptr);
  clone_ = other.clone_;
  overwrite_ = other.overwrite_;
  size_ = other.size_;
  return *this;
}

Held* find_held(const Agent& agent, Slot slot) {
  AgentHeap* heap = Inside::heap(agent);
  if (heap == nullptr) return nullptr;
  const auto found = place_in(heap->held, slot);
  return found != heap->held.end() && found->slot == slot ? &*found : nullptr;
}

Held& hold(Agent& agent, Slot slot) {
  std::vector<Held>& all = heap_of(agent).held;
  const auto found = place_in(all, slot);
  return found != all.end() && found->slot == slot ? *found : *all.insert(found, Held{.slot = slot});
}

void drop_held(Agent& agent, Slot slot) {
  if (find_held(agent, slot) == nullptr) return;
  std::vector<Held>& all = heap_of(agent).held;
  all.erase(place_in(all, slot));
}

Agent blank_agent(const CompiledProgram& program) {
  Agent agent;
  retain(&program);
  Inside::program(agent) = &program;
  AgentCore& core = Inside::core(agent);
  core.phase = AgentPhase::idle;
  core.spilled = program.word_count > core.words.size();
  if (core.spilled) heap_of(agent).words.resize(program.word_count);
  point_at_own_words(agent);
  return agent;
}

}  // namespace detail

Agent::Agent(const Agent& other)
    : program_(other.program_),
      heap_(other.heap_ != nullptr ? new detail::AgentHeap(*other.heap_) : nullptr),
      core_(other.core_) {
  detail::retain(program_);
  core_.phase = detail::phase_of_copy(other);
  core_.watched = false;
  detail::point_at_own_words(*this);
  detail::let_go_of_handles(*this);
}

Agent::Agent(Agent&& other) noexcept
    : program_(std::exchange(other.program_, nullptr)),
      heap_(std::exchange(other.heap_, nullptr)),
      core_(std::exchange(other.core_, {})) {
  detail::require_idle(*this);
}

Agent& Agent::operator=(const Agent& other) {
  if (this == &other) return *this;
  detail::require_idle(*this);
  if (heap_ != nullptr || other.heap_ != nullptr) {
    if (core_.watched) detail::displace_watcher(*this);
    // Rollback does this on every frame, so it keeps the memory that it has. If a copy throws, half of each is no
    // agent.
    bool whole = false;
    const detail::Finally unspawn([&] {
      if (!whole) *this = Agent();
    });
    if (other.heap_ != nullptr)
      detail::heap_of(*this) = *other.heap_;
    else
      heap_->clear();
    whole = true;
  }
  if (program_ != other.program_) {
    detail::retain(other.program_);
    detail::release(std::exchange(program_, other.program_));
  }
  const bool watched = core_.watched;
  core_ = other.core_;
  core_.watched = watched;
  core_.phase = detail::phase_of_copy(other);
  detail::point_at_own_words(*this);
  detail::let_go_of_handles(*this);
  return *this;
}

Agent& Agent::operator=(Agent&& other) noexcept {
  detail::require_idle(*this);
  Agent taken(std::move(other));
  std::swap(program_, taken.program_);
  std::swap(heap_, taken.heap_);
  const bool watched = std::exchange(core_, taken.core_).watched;
  taken.core_.watched = watched;  // The watcher is in the old heap, which `taken` now holds.
  return *this;
}

Agent::~Agent() {
  detail::require_idle(*this);
  if (core_.watched) detail::displace_watcher(*this);
  delete heap_;
  detail::release(program_);
}

double Agent::time() const { return detail::to_seconds(core_.time); }
std::vector<std::string> Agent::states() const { return detail::active_names(*this, true); }
std::vector<std::string> Agent::behaviors() const { return detail::active_names(*this, false); }

std::size_t Agent::bytes() const {
  if (heap_ == nullptr) return sizeof(Agent);
  const auto bytes_of = [](const auto& vector) { return vector.capacity() * sizeof(*vector.data()); };
  std::size_t bytes = sizeof(Agent) + sizeof(*heap_) + bytes_of(heap_->words) + bytes_of(heap_->held) +
                      bytes_of(heap_->attached) + bytes_of(heap_->modifiers);
  const auto add_stores = [&](const std::vector<detail::ValueStore>& stores) {
    bytes += bytes_of(stores);
    for (const detail::ValueStore& store : stores) bytes += store.bytes();
  };
  add_stores(heap_->stores);
  for (const detail::Instance& instance : heap_->attached) {
    bytes += bytes_of(instance.words);
    add_stores(instance.stores);
  }
  for (const detail::Held& held : heap_->held)
    bytes += held.behavior.bytes() + (held.promise ? sizeof(detail::Promise) : 0);
  return bytes;
}

}  // namespace sutra
