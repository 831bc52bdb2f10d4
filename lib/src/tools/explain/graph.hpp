#pragma once

#include "tools/explain/outline.hpp"

namespace sutra::detail {

[[nodiscard]] std::string write_graph(const Outline& outline, GraphFormat format);

}  // namespace sutra::detail
