// Files and standard input, which is `-`.
#pragma once

#include <functional>
#include <sutra/sutra.hpp>

#include "base/native_path.hpp"

namespace cli {

using Rules = sutra::Sutra<>;

/// These end the program if an output would replace the file, unless it is that of the flag `may_replace`.
sutra::Result<std::string> read_text(std::string_view path);
sutra::Result<sutra::JsonText> read_json(const std::string& path, std::string_view may_replace = {});
/// The same for a file that may turn out to be no input at all.
sutra::Result<sutra::JsonText> peek_json(const std::string& path);
sutra::Result<std::string> read_bytes(const std::string& path);
/// What diagnostics call the file.
[[nodiscard]] std::string_view shown_name(const std::string& path);
/// Ends the program if the file cannot be opened or read.
[[nodiscard]] sutra::JsonStream open_stream(const std::string& path);

using JsonOpener = std::function<sutra::Result<sutra::JsonText>(const std::string& path)>;

/// The one that the rules name as `$vocabulary`. It does not exist if they name none.
sutra::Result<sutra::JsonText> read_vocabulary(
    const sutra::JsonText& rules, const JsonOpener& open = [](const std::string& path) { return read_json(path); });
/// Loads rules whose names may be undefined, with what their vocabulary says of tasks and actions, or ends the program.
void load_for_reading(Rules& rules, const sutra::JsonText& json);

using sutra::detail::native;
using sutra::detail::utf8;

/// A path that a file names, which is relative to that file.
[[nodiscard]] std::string beside(const std::string& file, std::string_view name);

}  // namespace cli
