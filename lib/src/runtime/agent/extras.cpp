#include "runtime/agent/extras.hpp"

namespace sutra::detail {
namespace {

auto place_in(std::vector<BehaviorObject>& objects, Slot slot) {
  return std::partition_point(objects.begin(), objects.end(), [slot](const auto& each) { return each.slot < slot; });
}

}  // namespace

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

std::size_t AgentExtras::bytes() const {
  const auto bytes_of = [](const auto& vector) { return vector.capacity() * sizeof(*vector.data()); };
  std::size_t bytes = sizeof(*this) + bytes_of(objects) + bytes_of(streaks) + bytes_of(dropped);
  for (const BehaviorObject& object : objects) bytes += object.options.bytes() + object.behavior.bytes();
  for (const DroppedTask& task : dropped)
    bytes += task.name.size() + task.id.size() + task.data.bytes() + task.state.bytes();
  return bytes;
}

AgentExtras& extras_of(Agent& agent) {
  AgentExtras*& extras = memory_of(agent).extras;
  if (extras == nullptr) extras = new AgentExtras();
  return *extras;
}

BehaviorObject* find_object(const Agent& agent, Slot slot) {
  AgentExtras* extras = find_extras(agent);
  if (extras == nullptr) return nullptr;
  const auto found = place_in(extras->objects, slot);
  return found != extras->objects.end() && found->slot == slot ? &*found : nullptr;
}

void put_object(Agent& agent, BehaviorObject object) {
  drop_object(agent, object.slot);
  std::vector<BehaviorObject>& all = extras_of(agent).objects;
  const auto place = place_in(all, object.slot);
  all.insert(place, std::move(object));
}

void drop_object(Agent& agent, Slot slot) {
  if (find_object(agent, slot) == nullptr) return;
  std::vector<BehaviorObject>& all = extras_of(agent).objects;
  all.erase(place_in(all, slot));
  if (all.capacity() > 4 * all.size() + 8) all.shrink_to_fit();
}

}  // namespace sutra::detail
