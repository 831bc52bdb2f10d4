// Where a name is defined and used, and renaming it there.
#pragma once

#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/index.hpp"

namespace sutra::detail {

// These point into the index.

[[nodiscard]] std::vector<Place> definitions_at(const Index& index, const Source& source, std::uint32_t offset);
/// One for each place, in the order of the files. Where one text means two things, as in a library that two rule files
/// take in, the uses of both count.
[[nodiscard]] std::vector<Mention> references_at(const Index& index, const Source& source, std::uint32_t offset);

/// Whether the name there is surely used nowhere.
[[nodiscard]] bool is_only_mention(Index& index, const Source& source, std::uint32_t offset);

/// The name that a rename would start from, or why there can be none.
Result<TextRange> renamable_at(Index& index, const Source& source, std::uint32_t offset);

/// The edits of each file. It refuses unless every name in all of them means afterwards what it meant before.
Result<ByName<Splices>> rename(Workspace& workspace, const std::string& path, std::uint32_t offset,
                               std::string_view name);

}  // namespace sutra::detail
