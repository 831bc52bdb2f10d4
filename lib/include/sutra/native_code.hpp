#pragma once

#include <cstddef>
#include <cstdint>
#include <sutra/fwd.hpp>
#include <sutra/status.hpp>

namespace sutra {

namespace detail {
struct Routine;

using NativeFunction = Status (*)(Run& run, const Routine& routine, void* frame);

struct NativeRoutine {
  std::uint64_t hash;  // Of the bytecode that it was written from.
  NativeFunction function;
};
}  // namespace detail

/// Rules compiled to C++, for `RuleSet::use_native`. The source from `to_cpp` or `sutra-cli compile` defines one:
/// `extern const sutra::NativeCode guard_code;`
class NativeCode {
 public:
  /// One with nothing in it.
  constexpr NativeCode() = default;
  /// The routines are sorted by hash.
  constexpr NativeCode(const detail::NativeRoutine* routines, std::size_t count) : routines_(routines), count_(count) {}

 private:
  friend struct detail::Inside;
  const detail::NativeRoutine* routines_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace sutra
