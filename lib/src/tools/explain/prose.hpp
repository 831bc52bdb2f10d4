#pragma once

#include <set>
#include <sutra/rule_set.hpp>

#include "tools/explain/wording.hpp"

namespace sutra::detail {

/// The tree first, then after a blank line what its names mean.
[[nodiscard]] std::string write_prose(const Block& root, Language language, std::size_t indent,
                                      const Descriptions& descriptions);
/// One node and all that is in it.
[[nodiscard]] std::string write_prose(const Node& node, const Scope& scope, const Wording& words);

struct ProseLine {
  std::size_t level;
  std::string text;
};

/// A block's options, variables, defaults, attributes and modifiers.
[[nodiscard]] std::vector<ProseLine> setting_lines(const Block& block, const Wording& words);
/// What the names of the rules mean. The nodes of the blocks in `shown` are left out.
[[nodiscard]] std::vector<ProseLine> definition_lines(const Wording& words, const std::set<const Block*>& shown);

}  // namespace sutra::detail
