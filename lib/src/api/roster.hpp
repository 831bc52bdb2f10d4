// Listeners in the order added. Any may be removed while an event is passing through them, so a removed one stays as a
// gap until the gaps outnumber the rest.
#pragma once

#include "api/typed_data.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

class Listeners;
struct Registration;

/// Several rule sets share one if they use each other.
struct Listener final : Subscriber {
  ListenerInfo info;
  std::vector<std::weak_ptr<Registration>> registrations;

  void remove() override;
};

struct Registration {
  static constexpr std::uint64_t never = UINT64_MAX;

  std::shared_ptr<Listener> listener;  // Null some time after it is removed.
  std::shared_ptr<const void> audience;
  Listeners* owner = nullptr;
  std::uint64_t removed_at = never;  // In its owner's count of removals.
  TypedData typed{};                 // For a listener with a struct of its own.

  [[nodiscard]] bool is_live() const { return removed_at == never; }
};

struct Roster {
  std::vector<std::shared_ptr<Registration>> members;
  std::size_t live = 0;
  std::size_t writers = 0;  // Those of the live ones that may change the entity.
  bool in_use = false;      // An event is passing through, so no member may move.

  void add(const std::shared_ptr<Registration>& member) {
    members.push_back(member);
    ++live;
    if (!member->listener->info.reads_only) ++writers;
  }

  void note_removal(const Registration& member) {
    --live;
    if (!member.listener->info.reads_only) --writers;
    close_gaps();
  }

  void close_gaps() {
    if (!in_use && members.size() > 2 * live) std::erase_if(members, [](const auto& each) { return !each->is_live(); });
  }

  template <class F>
  void each_live(F visit) const {
    for (const auto& member : members) {
      if (member->is_live()) visit(*member);
    }
  }
};

}  // namespace sutra::detail
