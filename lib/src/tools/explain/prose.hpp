#pragma once

#include <sutra/rule_set.hpp>

#include "tools/explain/wording.hpp"

namespace sutra::detail {

/// The tree first, then after a blank line what its names mean.
[[nodiscard]] std::string write_prose(const Block& root, Language language, std::size_t indent,
                                      const Descriptions& descriptions);
/// One node and all that is in it.
[[nodiscard]] std::string write_prose(const Node& node, const Scope& scope, const Wording& words);

}  // namespace sutra::detail
