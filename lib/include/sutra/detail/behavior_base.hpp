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
  bool can_be_saved = true;
};

/// Whether the class has a `save` and a `restore` of its own. One that cannot be named here is its own, and private.
template <class B, class Base>
inline constexpr bool saves_itself =
    !(requires { requires std::is_same_v<decltype(&B::save), decltype(&Base::save)>; }) &&
    !(requires { requires std::is_same_v<decltype(&B::restore), decltype(&Base::restore)>; });

template <class B, class Base>
BehaviorInfo describe_behavior(std::vector<std::string> events) {
  const auto create = []([[maybe_unused]] Value options) -> BehaviorBase* {
    if constexpr (std::is_constructible_v<B, Value>)
      return new B(options);
    else
      return new B();
  };
  const auto clone = [](const BehaviorBase& other) -> BehaviorBase* { return new B(static_cast<const B&>(other)); };
  BehaviorInfo info{
      create, clone, nullptr, sizeof(B), std::move(events), sizeof(B) == sizeof(Base) || saves_itself<B, Base>};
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
