// A stand-in for std::function, whose header alone would add a quarter to the compile time of ours.
// Copies share one target, and the executors can call it through a plain function pointer.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace sutra::detail {

/// Compiled once, so that each kind of callable does not bring a control block of its own.
[[nodiscard]] std::shared_ptr<void> own(void* target, void (*destroy)(void*));

template <class Signature>
class Function;

template <class R, class... Args>
class Function<R(Args...)> {
 public:
  using Pointer = R (*)(void*, Args...);

  Function() = default;

  template <class F>
  requires(!std::is_same_v<F, Function> && std::is_invocable_r_v<R, F&, Args...>) Function(F callable)
      : target_(own(new F(std::move(callable)), [](void* target) { delete static_cast<F*>(target); })),
        pointer_([](void* target, Args... args) -> R {
          return static_cast<R>((*static_cast<F*>(target))(static_cast<Args&&>(args)...));
        }) {}

  explicit operator bool() const { return pointer_ != nullptr; }
  R operator()(Args... args) const { return pointer_(target_.get(), static_cast<Args&&>(args)...); }
  [[nodiscard]] void* target() const { return target_.get(); }
  [[nodiscard]] Pointer pointer() const { return pointer_; }

 private:
  std::shared_ptr<void> target_;
  Pointer pointer_ = nullptr;
};

}  // namespace sutra::detail
