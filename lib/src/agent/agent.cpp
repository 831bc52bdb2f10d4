#include <algorithm>
#include <sutra/detail/misuse.hpp>

#include "agent/agent_heap.hpp"
#include "agent/clock.hpp"

namespace sutra {
namespace detail {
namespace {

template <class F>
void each_active(const Agent& agent, const Part& part, const std::uint32_t* words, std::string_view id, F& visit) {
  if (!is_active(part, words)) return;
  visit(part, id);
  for (const Part& used : part.use) each_active(agent, used, words, used.id, visit);
  if (part.parent == nullptr) {
    for (const Instance& instance : attached_to(agent))
      each_active(agent, *instance.part, instance.words.data(), instance.id, visit);
  }
  if (const Part* state = current_state(part, words)) each_active(agent, *state, words, {}, visit);
}

std::vector<std::string> active_names(const Agent& agent, bool states) {
  std::vector<std::string> names;
  auto visit = [&](const Part& part, std::string_view id) {
    if (part.parent != nullptr && (part.site != nullptr) == states) names.emplace_back(states ? part.site->name : id);
  };
  const Compiled* program = Inside::program(agent);
  if (program != nullptr && !program->plain) each_active(agent, program->root, root_words(agent), {}, visit);
  return names;
}

void require_idle(const Agent& agent) {
  if (is_busy(agent)) {
    end_for_misuse("an agent was destroyed, moved or replaced during a call on it",
                   "stop() it in the callback, and remove it or grow its container once the call has returned");
  }
}

}  // namespace

AgentHeap& heap_of(Agent& agent) {
  AgentHeap*& heap = Inside::heap(agent);
  if (heap == nullptr) heap = new AgentHeap();
  return *heap;
}

Held* find_held(const Agent& agent, Slot slot) {
  AgentHeap* heap = Inside::heap(agent);
  if (heap == nullptr) return nullptr;
  const auto found =
      std::find_if(heap->held.begin(), heap->held.end(), [slot](const Held& held) { return held.slot == slot; });
  return found == heap->held.end() ? nullptr : &*found;
}

Held& hold(Agent& agent, Slot slot) {
  Held* held = find_held(agent, slot);
  return held != nullptr ? *held : heap_of(agent).held.emplace_back(Held{.slot = slot});
}

void drop_held(Agent& agent, Slot slot) {
  if (AgentHeap* heap = Inside::heap(agent))
    std::erase_if(heap->held, [slot](const Held& held) { return held.slot == slot; });
}

std::uint32_t* words_of(const Agent& agent, std::uint32_t key) {
  for (Instance& instance : attached_to(agent)) {
    if (instance.key == key) return instance.words.data();
  }
  return root_words(const_cast<Agent&>(agent));
}

Agent blank_agent(const Compiled& program) {
  Agent agent;
  retain(&program);
  Inside::program(agent) = &program;
  AgentCore& core = Inside::core(agent);
  core.phase = AgentPhase::idle;
  core.spilled = program.word_count > core.words.size();
  if (core.spilled) heap_of(agent).words.resize(program.word_count);
  return agent;
}

}  // namespace detail

using detail::AgentPhase;

Agent::Agent(const Agent& other)
    : program_(other.program_),
      heap_(other.heap_ != nullptr ? new detail::AgentHeap(*other.heap_) : nullptr),
      core_(other.core_) {
  detail::retain(program_);
  // A copy that a callback makes has seen only half of a call.
  if (detail::is_busy(other))
    core_.phase = core_.phase == AgentPhase::stopping ? AgentPhase::half_stopped : AgentPhase::interrupted;
}

Agent::Agent(Agent&& other) noexcept
    : program_(std::exchange(other.program_, nullptr)),
      heap_(std::exchange(other.heap_, nullptr)),
      core_(std::exchange(other.core_, {})) {
  detail::require_idle(*this);
}

Agent& Agent::operator=(const Agent& other) {
  if (this != &other) *this = Agent(other);
  return *this;
}

Agent& Agent::operator=(Agent&& other) noexcept {
  detail::require_idle(*this);
  Agent taken(std::move(other));
  std::swap(program_, taken.program_);
  std::swap(heap_, taken.heap_);
  core_ = taken.core_;
  return *this;
}

Agent::~Agent() {
  detail::require_idle(*this);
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
  for (const detail::Instance& instance : heap_->attached) bytes += bytes_of(instance.words);
  for (const detail::Held& held : heap_->held)
    bytes += held.behavior.bytes() + (held.promise ? sizeof(detail::Promise) : 0);
  return bytes;
}

bool TaskHandle::finish(Status result) const {
  const auto promise = promise_.lock();
  Status expected = running;
  return promise && result != running && promise->result.compare_exchange_strong(expected, result);
}

bool TaskHandle::waiting() const {
  const auto promise = promise_.lock();
  return promise && promise->result == running;
}

}  // namespace sutra
