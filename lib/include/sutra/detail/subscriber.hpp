// What a Subscription points at: a listener of some rules or of an attribute.
#pragma once

namespace sutra::detail {

struct Subscriber {
  Subscriber() = default;
  Subscriber(const Subscriber&) = delete;
  Subscriber& operator=(const Subscriber&) = delete;
  virtual ~Subscriber() = default;
  virtual void remove() = 0;

  bool removed = false;   // It hears no later event.
  bool silenced = false;  // Nor the one that is being delivered.
};

}  // namespace sutra::detail
