#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "syntax/encoding.hpp"
#include "tools/workspace/formatting.hpp"

namespace cli {
namespace {

/// Says whether the file was laid out already.
sutra::Result<bool> format_one(const std::string& path, bool only_check) {
  const sutra::Result<std::string> bytes = read_bytes(path);
  if (!bytes) return bytes.diagnostics();
  const auto json = sutra::JsonText::parse(*bytes, shown_name(path));
  if (!json) return json.diagnostics();
  const std::string text = sutra::detail::format_file(*sutra::detail::json_ref_of(*json).source);
  const bool is_same = text == json->file_text();
  if (text.size() > sutra::limits::file_bytes)
    return json->error("laid out, this file would be larger than the limit, and could not be read", "split it");
  if (only_check) return is_same;
  if (path == "-") print(sutra::detail::Decoder::encode_like(*bytes, text));
  return {is_same, path == "-" || is_same ? sutra::Diagnostics() : rewrite_file(path, *bytes, text).diagnostics()};
}

}  // namespace

int format(const std::vector<std::string>& files, bool only_check) {
  outlast_closed_output();
  bool failed = false;
  const bool prints_text = !only_check && std::find(files.begin(), files.end(), "-") != files.end();
  for (const std::string& path : files) {
    const sutra::Result<bool> was_formatted = format_one(path, only_check);
    show(was_formatted.diagnostics());
    failed = failed || !was_formatted.ok() || (only_check && !*was_formatted);
    if (!was_formatted.ok() || *was_formatted || prints_text) continue;
    print(sutra::printable(shown_name(path)) + (only_check ? ": not formatted\n" : ": formatted\n"));
  }
  return failed ? bad_input : fine;
}

}  // namespace cli
