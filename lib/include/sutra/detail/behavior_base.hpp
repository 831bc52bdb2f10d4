// A C++ behavior without the game's types.
#pragma once

#include <sutra/data.hpp>

namespace sutra::detail {

enum class Hook : std::uint8_t { attached, detached, update, fixed_update, event };

class BehaviorBase {
 public:
  BehaviorBase() = default;
  virtual ~BehaviorBase() = default;
  virtual void dispatch(Hook hook, Run& run, void* entity, void* game, double dt, Message* message) = 0;
  [[nodiscard]] virtual Literal save() const = 0;
  virtual void restore(Value saved) = 0;

 protected:
  BehaviorBase(const BehaviorBase&) = default;
  BehaviorBase& operator=(const BehaviorBase&) = default;
};

struct BehaviorInfo {
  Function<BehaviorBase*(Value options)> create{};
  BehaviorBase* (*clone)(const BehaviorBase& original) = nullptr;
  /// Copies over an object of the same class, in its memory. Null if that could leave no object there.
  void (*overwrite)(BehaviorBase& target, const BehaviorBase& original) = nullptr;
  std::size_t size = 0;
  std::vector<std::string> events{};
};

template <class B>
BehaviorInfo describe_behavior(std::vector<std::string> events) {
  const auto create = []([[maybe_unused]] Value options) -> BehaviorBase* {
    if constexpr (std::is_constructible_v<B, Value>)
      return new B(options);
    else
      return new B();
  };
  const auto clone = [](const BehaviorBase& other) -> BehaviorBase* { return new B(static_cast<const B&>(other)); };
  BehaviorInfo info{create, clone, nullptr, sizeof(B), std::move(events)};
  // A behavior need not be assignable, so this uses its constructors.
  if constexpr (std::is_nothrow_move_constructible_v<B>) {
    info.overwrite = [](BehaviorBase& target, const BehaviorBase& original) {
      B copy(static_cast<const B&>(original));
      B* place = static_cast<B*>(&target);
      std::destroy_at(place);
      ::new (static_cast<void*>(place)) B(std::move(copy));
    };
  }
  return info;
}

}  // namespace sutra::detail
