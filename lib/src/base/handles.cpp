// The out-of-line halves of the small handle types.
#include <sutra/function.hpp>
#include <sutra/subscription.hpp>

namespace sutra {

std::shared_ptr<void> detail::own(void* target, void (*destroy)(void*)) { return {target, destroy}; }

void Subscription::off() const {
  const auto subscriber = subscriber_.lock();
  if (subscriber && !std::exchange(subscriber->removed, true)) subscriber->remove();
}

bool Subscription::active() const {
  const auto subscriber = subscriber_.lock();
  return subscriber && !subscriber->removed;
}

ScopedSubscription& ScopedSubscription::operator=(ScopedSubscription&& other) noexcept {
  if (this != &other) {
    off();
    subscription_ = std::move(other.subscription_);
  }
  return *this;
}

void ScopedSubscription::off() {
  if (const auto subscriber = subscription_.subscriber_.lock()) subscriber->silenced = true;
  subscription_.off();
}

}  // namespace sutra
