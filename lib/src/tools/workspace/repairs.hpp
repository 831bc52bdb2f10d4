// Turns the repairs that a diagnostic carries into splices of its file.
#pragma once

#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/workspace.hpp"

namespace sutra::detail {

/// It starts where the diagnostic points, and ends with the word or value there. Of a container it takes one line.
[[nodiscard]] TextRange range_of(const Diagnostic& diagnostic, const Source& source);

struct Fix {
  std::string title;
  Splices edits;
  RepairEffect effect = RepairEffect::choice;
};

/// Nothing if the repair does not fit what stands at its place. `offset` is that of its diagnostic.
[[nodiscard]] std::optional<Fix> fix_from(const Repair& repair, const File& file, std::uint32_t offset);
/// Those of the diagnostic's repairs that fit. At most one is more than a choice.
[[nodiscard]] std::vector<Fix> fixes_in(const Diagnostic& diagnostic, const File& file);

/// The root of the rules that these pieces are in, unless that is a list or a lone node.
[[nodiscard]] std::optional<Piece> root_block(const std::vector<Piece>& around);

}  // namespace sutra::detail
