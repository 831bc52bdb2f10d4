// The library's only access to files. Paths are UTF-8 on every platform.
#pragma once

#include <sutra/diagnostics.hpp>

namespace sutra {

/// Reads a whole file. This is the loader that rules use until it is replaced.
Result<std::string> read_file(std::string_view path);

/// Writes a whole file, or leaves the old one as it was, even through a power cut. It follows links, keeps the owner
/// and the permissions, and refuses a read-only file. A device, a pipe or /dev/stdout is written to as it stands.
Result<> write_file(std::string_view path, std::string_view text);

}  // namespace sutra
