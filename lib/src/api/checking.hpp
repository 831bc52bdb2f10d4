#pragma once

#include "document/read/reader.hpp"

namespace sutra::detail {

/// `RuleSet::check` for an editor, whose files may be half typed. The vocabulary need not exist.
[[nodiscard]] Diagnostics check_recovered(const RecoveredJson& rules, const JsonText& vocabulary, FileOpener open_file);

}  // namespace sutra::detail
