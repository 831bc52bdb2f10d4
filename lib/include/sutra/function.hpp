#pragma once

#include <memory>
#include <sutra/fwd.hpp>
#include <type_traits>
#include <utility>

namespace sutra {

namespace detail {
/// Compiled once, so that each kind of callable does not bring a control block of its own.
[[nodiscard]] std::shared_ptr<void> own(void* target, void (*destroy)(void*));
}  // namespace detail

template <class Signature>
class Function;

/// Any callable of this shape. Copies share one target. It stands in for std::function, whose header alone would add a
/// quarter to the compile time of ours.
template <class R, class... Args>
class Function<R(Args...)> {
 public:
  Function() = default;

  template <class F>
  requires(!std::is_same_v<F, Function> && std::is_invocable_r_v<R, F&, Args...>) Function(F callable)
      : target_(detail::own(new F(std::move(callable)), [](void* target) { delete static_cast<F*>(target); })),
        pointer_([](void* target, Args... args) -> R {
          return static_cast<R>((*static_cast<F*>(target))(static_cast<Args&&>(args)...));
        }) {}

  explicit operator bool() const { return pointer_ != nullptr; }
  R operator()(Args... args) const { return pointer_(target_.get(), static_cast<Args&&>(args)...); }

 private:
  friend struct detail::Inside;
  std::shared_ptr<void> target_;
  R (*pointer_)(void*, Args...) = nullptr;
};

}  // namespace sutra
