#pragma once

#include "diagnostics/report.hpp"

namespace sutra::detail {

/// Checks the version, and that every key is known and has a value of its type. The restorer relies on that.
[[nodiscard]] bool check_save(const Piece& save, Report& report);

void report_damage(const Piece& at, std::string_view what, Report& report);

}  // namespace sutra::detail
