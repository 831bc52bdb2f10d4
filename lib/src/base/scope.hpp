// The library never catches, so that it builds without exceptions. These keep its state right when one passes through.
#pragma once

#include <utility>

#include "base/compiler_hints.hpp"

namespace sutra::detail {

template <class F>
class Finally {
 public:
  explicit Finally(F action) : action_(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  SUTRA_INLINE ~Finally() { action_(); }

 private:
  F action_;
};

/// Gives a variable another value until the end of the scope.
template <class T>
class Override {
 public:
  template <class U>
  Override(T& variable, U&& value) : variable_(variable), old_(std::exchange(variable, std::forward<U>(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = std::move(old_); }

 private:
  T& variable_;
  T old_;
};

template <class T, class U>
Override(T&, U&&) -> Override<T>;

}  // namespace sutra::detail
