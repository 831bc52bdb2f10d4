#pragma once

#include <sutra/rule_set.hpp>

#include "document/document.hpp"

namespace sutra::detail {

/// The tree first, then after a blank line what its names mean.
[[nodiscard]] std::string write_prose(const Block& root, Language language, std::size_t indent);

}  // namespace sutra::detail
