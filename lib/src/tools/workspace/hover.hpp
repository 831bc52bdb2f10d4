// What a name, a key or a node means.
#pragma once

#include "tools/workspace/index.hpp"

namespace sutra::detail {

/// All of it is plain text.
struct Hover {
  TextRange range;
  std::string declaration{};  // Such as `variable suspicion: number`.
  std::string description{};
  std::string english{};  // Several lines, whose indentation matters.
};

[[nodiscard]] std::optional<Hover> hover_at(Workspace& workspace, const std::string& path, std::uint32_t offset);

[[nodiscard]] std::string declaration_of(const Symbol& symbol);
[[nodiscard]] std::string description_of(const Symbol& symbol);
[[nodiscard]] std::vector<std::string> parameters_of(const Symbol& function);

}  // namespace sutra::detail
