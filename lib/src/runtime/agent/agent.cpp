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
    names.emplace_back(states ? block.site->name : (&block == block.top ? instance->id() : block.id));
  });
  return names;
}

void require_idle(const Agent& agent) {
  if (is_busy(agent)) {
    end_for_misuse("an agent was destroyed, moved or replaced during a call on it",
                   "stop() it in the callback, and remove it or grow its container once the call has returned");
  }
}

/// A handle finishes the task of one agent. In a copy, as in a restored save, the task has none and must ask again.
void let_go_of_handles(Agent& copy) {
  each_promise(copy, [](Agent& agent, PoolOffset offset) {
    const HeldPromise& held = *pool_entry(agent, offset).data<HeldPromise>();
    if (held.promise->result != running) return;
    words_of(agent, held.task.instance)[held.task.word] = task_orphaned;
    release(agent, offset);
  });
}

/// A copy that a callback makes has seen only half of a call.
AgentPhase phase_of_copy(const Agent& original) {
  const AgentPhase phase = Inside::core(original).phase;
  if (!is_busy(original)) return phase;
  return phase == AgentPhase::stopping ? AgentPhase::half_stopped : AgentPhase::interrupted;
}

}  // namespace

Instance add_instance(Agent& agent, const CompiledBlock& behavior, std::string_view id) {
  const std::size_t word_bytes = (behavior.end_word + std::size_t{1}) * sizeof(std::uint32_t);
  PoolOffset unlisted = allocate(agent, PoolEntry::bytes, word_bytes + id.size());
  const Finally undo([&] { release(agent, unlisted); });
  AttachedList::insert(agent, AttachedList::of(agent).size(), unlisted);
  PoolEntry& entry = pool_entry(agent, unlisted);
  entry.note = behavior.index;
  *std::fill_n(entry.data<std::uint32_t>(), behavior.end_word, 0) = static_cast<std::uint32_t>(id.size());
  id.copy(entry.data<char>() + word_bytes, id.size());
  return {agent, std::exchange(unlisted, 0)};
}

void give_promise(Agent& agent, Slot task, std::shared_ptr<Promise> promise) {
  const PoolOffset offset = allocate(agent, PoolEntry::promise, sizeof(HeldPromise));
  ::new (pool_entry(agent, offset).data<void>()) HeldPromise{std::move(promise), task};
  words_of(agent, task.instance)[task.word] = offset;
}

Agent blank_agent(const CompiledProgram& program) {
  Agent agent;
  retain(&program);
  Inside::program(agent) = &program;
  AgentCore& core = Inside::core(agent);
  core.phase = AgentPhase::idle;
  core.spilled = program.word_count > core.words.size();
  if (core.spilled || program.pool_bytes > 0)
    make_memory(agent, core.spilled ? program.word_count : 0, program.pool_bytes);
  return agent;
}

}  // namespace detail

Agent::Agent(const Agent& other) : Agent() { *this = other; }

Agent::Agent(Agent&& other) noexcept
    : program_(std::exchange(other.program_, nullptr)),
      memory_(std::exchange(other.memory_, nullptr)),
      core_(std::exchange(other.core_, {})) {
  detail::require_idle(*this);
}

Agent& Agent::operator=(const Agent& other) {
  if (this == &other) return *this;
  detail::require_idle(*this);
  if (program_ != other.program_) {
    detail::retain(other.program_);
    detail::release(std::exchange(program_, other.program_));
  }
  const bool watched = std::exchange(core_, other.core_).watched;
  core_.watched = watched;
  core_.phase = detail::phase_of_copy(other);
  if (memory_ == nullptr && other.memory_ == nullptr) return *this;

  if (watched) detail::displace_watcher(*this);
  // Rollback does this on every frame, so it keeps the memory that it has. If a copy throws, half of each is no agent.
  bool whole = false;
  const detail::Finally unspawn([&] {
    if (!whole) *this = Agent();
  });
  detail::copy_memory(other, *this);
  if (const detail::AgentExtras* extras = detail::find_extras(other))
    detail::extras_of(*this) = *extras;
  else if (memory_->extras != nullptr)
    *memory_->extras = detail::AgentExtras();
  detail::let_go_of_handles(*this);
  whole = true;
  return *this;
}

Agent& Agent::operator=(Agent&& other) noexcept {
  detail::require_idle(*this);
  Agent taken(std::move(other));
  std::swap(program_, taken.program_);
  std::swap(memory_, taken.memory_);
  const bool watched = std::exchange(core_, taken.core_).watched;
  taken.core_.watched = watched;  // The watcher is in the old memory, which `taken` now holds.
  return *this;
}

Agent::~Agent() {
  detail::require_idle(*this);
  if (core_.watched) detail::displace_watcher(*this);
  detail::free_memory(*this);
  detail::release(program_);
}

double Agent::time() const { return detail::to_seconds(core_.time); }
std::vector<std::string> Agent::states() const { return detail::active_names(*this, true); }
std::vector<std::string> Agent::behaviors() const { return detail::active_names(*this, false); }

std::size_t Agent::bytes() const {
  const detail::AgentExtras* extras = detail::find_extras(*this);
  return sizeof(Agent) + detail::memory_bytes(*this) + (extras != nullptr ? extras->bytes() : 0);
}

}  // namespace sutra
