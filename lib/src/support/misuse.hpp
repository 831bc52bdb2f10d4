#pragma once

#include <cstdio>
#include <cstdlib>

namespace sutra::detail {

/// For a callback that frees what its own call is standing on. Going on would corrupt memory, and a destructor has no
/// result to give, so this is the one way in which the library ends a program.
[[noreturn]] inline void end_for_misuse(const char* what, const char* fix) {
  static_cast<void>(std::fprintf(stderr, "sutra: fatal: %s\n  fix: %s\n", what, fix));
  std::abort();
}

}  // namespace sutra::detail
