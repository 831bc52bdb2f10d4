#pragma once

#include <memory>
#include <sutra/detail/subscriber.hpp>
#include <utility>

namespace sutra {

/// A handle to a listener. Dropping it leaves the listener in place, and it may safely outlive what it listens to.
class Subscription {
 public:
  Subscription() = default;
  explicit Subscription(std::weak_ptr<detail::Subscriber> subscriber) : subscriber_(std::move(subscriber)) {}

  /// Removes the listener, from the next event on.
  void off() const;
  [[nodiscard]] bool active() const;

 private:
  friend class ScopedSubscription;
  std::weak_ptr<detail::Subscriber> subscriber_;
};

/// Removes its listener when it goes out of scope. As what the listener captured may go with it, the listener is
/// never called again, not even for an event that is being delivered.
class [[nodiscard]] ScopedSubscription {
 public:
  ScopedSubscription() = default;
  ScopedSubscription(Subscription subscription) : subscription_(std::move(subscription)) {}
  ScopedSubscription(ScopedSubscription&& other) noexcept = default;
  ScopedSubscription& operator=(ScopedSubscription&& other) noexcept;
  ScopedSubscription(const ScopedSubscription&) = delete;
  ScopedSubscription& operator=(const ScopedSubscription&) = delete;
  ~ScopedSubscription() { off(); }

  void off();
  [[nodiscard]] bool active() const { return subscription_.active(); }

 private:
  Subscription subscription_;
};

}  // namespace sutra
