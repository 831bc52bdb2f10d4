#include <cstdio>
#include <cstdlib>
#include <sutra/detail/misuse.hpp>

void sutra::detail::end_for_misuse(const char* what, const char* fix) {
  static_cast<void>(std::fprintf(stderr, "sutra: fatal: %s\n  fix: %s\n", what, fix));
  std::abort();
}
