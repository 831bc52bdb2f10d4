// What `test` writes besides its verdicts.
#pragma once

#include "testing/outcome.hpp"

namespace cli {

/// One item for each place in a file, however many scenarios and callers reach it.
[[nodiscard]] std::vector<sutra::Reach> merge_coverage(const std::vector<Outcome>& outcomes);

[[nodiscard]] std::string coverage_text(const std::vector<sutra::Reach>& coverage);
/// Empty only if no rules are in a file.
[[nodiscard]] std::string lcov_text(const std::vector<Outcome>& outcomes, const std::vector<sutra::Reach>& coverage);
[[nodiscard]] std::string junit_text(const std::vector<Outcome>& outcomes);

}  // namespace cli
