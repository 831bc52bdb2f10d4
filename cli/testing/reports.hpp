// What `test` writes besides its verdicts.
#pragma once

#include "testing/outcome.hpp"

namespace cli {

/// One item for each place in a file, however many scenarios and callers reach it.
[[nodiscard]] std::vector<sutra::Reach> merge_coverage(const std::vector<Outcome>& outcomes);

[[nodiscard]] std::string coverage_text(const std::vector<sutra::Reach>& coverage);
[[nodiscard]] std::string lcov_text(const std::vector<sutra::Reach>& coverage);
[[nodiscard]] std::string junit_text(const std::vector<Outcome>& outcomes);

/// The scenario file with what happened as each step's `expect`. The rest of its text stays as it is.
[[nodiscard]] std::string updated_text(const sutra::JsonText& file,
                                       const std::vector<std::pair<sutra::JsonText, const Outcome*>>& scenarios);

}  // namespace cli
