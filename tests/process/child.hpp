// These tests cap, crash or reconfigure a whole process, so each runs in a child.
#pragma once

#include <functional>

#include "support.hpp"

struct Ending {
  bool passed = false;  // It returned, and all its checks held.
  int signal = 0;
  std::string output{};
};

/// Under a cap of 4 GB and two minutes of processor time, and on a stack of this size.
[[nodiscard]] Ending in_child(const std::function<void()>& work, std::size_t stack_bytes = std::size_t{8} << 20U);

inline void passes_in_child(const std::function<void()>& work, std::size_t stack_bytes = std::size_t{8} << 20U) {
  const Ending ending = in_child(work, stack_bytes);
  CHECK_MESSAGE(ending.passed, "signal ", ending.signal, "\n", ending.output);
}
