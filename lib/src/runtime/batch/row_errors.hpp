// The run-time errors of a batch. One mistake in the rules may fail in every row, so it is kept once, with a count.
#pragma once

#include "base/report.hpp"

namespace sutra::detail {

class RowErrors {
 public:
  /// Counts the row, if an error with this fix is known from there. That spares finding its line and its path again.
  [[nodiscard]] bool repeats(std::uint32_t row, Where at, std::string_view fix);
  /// Call it after `add`, so that `repeats` knows that error.
  void place_last(Where at);
  void add(std::uint32_t row, Diagnostic error);
  [[nodiscard]] Diagnostics take();

 private:
  struct Known {
    Diagnostic error;
    std::uint32_t last_row;
    std::optional<Where> at{};

    void count(std::uint32_t row) { error.rows += std::exchange(last_row, row) != row ? 1U : 0U; }
  };

  std::vector<Known> known_;
  std::size_t last_ = 0;  // The one that `add` last added or counted.
};

}  // namespace sutra::detail
