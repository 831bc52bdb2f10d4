// A state machine's callback, which takes the owner and perhaps one more argument.
#pragma once

#include <sutra/detail/callback.hpp>

namespace sutra::detail {

template <class Owner, class R, class Extra>
struct OwnerHook {
  OwnerHook() = default;

  template <class F>
  requires(!std::is_same_v<F, OwnerHook>) OwnerHook(F callable) {
    constexpr bool short_form = std::is_invocable_r_v<R, F&, Owner&>;
    constexpr bool long_form = std::is_invocable_r_v<R, F&, Owner&, Extra>;
    static_assert(short_form || long_form,
                  "sutra: a machine's callback takes (Owner&, [sutra::Value context, or for update double dt]), and a "
                  "guard returns bool");
    if constexpr (std::is_void_v<R> && !std::is_same_v<Owner, Extra>) refuse_copies<F, Owner, Owner>();
    if constexpr (long_form)
      function = std::move(callable);
    else if constexpr (short_form)
      function = [callable = std::move(callable)](Owner& owner, Extra) mutable { return callable(owner); };
  }

  [[nodiscard]] Function<R(Extra)> bound_to(Owner* owner) const {
    if (!function) return {};
    return [function = function, owner](Extra extra) { return function(*owner, extra); };
  }

  Function<R(Owner&, Extra)> function{};
};

}  // namespace sutra::detail
