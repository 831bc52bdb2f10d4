// The folder `.sutra` beside the rules, where a game leaves its address and the editor its unsaved work.
#pragma once

#include <filesystem>
#include <sutra/diagnostics.hpp>

namespace sutra::detail {

inline constexpr std::string_view private_folder = ".sutra";
/// A game's note has it. It changes whenever a game and an editor of different releases would not understand each
/// other.
inline constexpr int debug_protocol = 2;

/// Only its owner can read the folder, and Git ignores it.
Result<> write_private_file(const std::filesystem::path& beside, std::string_view name, std::string_view text);
/// The folder goes with its last file.
void remove_private_file(const std::filesystem::path& beside, std::string_view name);

}  // namespace sutra::detail
