#pragma once

#include <sutra/status.hpp>

#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// Checks the version, and that every key is known and has a value of its type. The restorer relies on that.
[[nodiscard]] bool check_save(const JsonRef& save, Report& report);

/// Empty if the key is not there.
[[nodiscard]] inline std::string_view text_at(const Syntax& entry, std::string_view key) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->text() : std::string_view();
}

[[nodiscard]] inline std::span<const Syntax> entries_at(const Syntax& entry, std::string_view key) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->items() : std::span<const Syntax>();
}
[[nodiscard]] inline Status status_named(std::string_view name) { return name == "success" ? success : failure; }

void report_damage(const JsonRef& at, std::string_view what, Report& report);

}  // namespace sutra::detail
