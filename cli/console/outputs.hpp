// The files that a command writes. None may be one that it reads, or another that it writes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <sutra/diagnostics.hpp>

namespace cli {

enum class Writes : std::uint8_t { json, other_text };

/// Call it before anything is read. An empty path is no output.
void plan_output(std::string_view flag, const std::string& path, Writes writes = Writes::json);
/// Ends the program if an output would replace this input, unless it is that of the flag `allowed`.
void protect_input(std::string_view path, std::string_view allowed = {});

/// Replaces a person's file, in the encoding that its old bytes have.
sutra::Result<> rewrite_file(const std::string& path, std::string_view old_bytes, std::string_view text);

/// To standard output if `path` is empty or `-`.
void print_to(const std::string& path, std::string_view text);

}  // namespace cli
