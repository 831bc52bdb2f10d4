#include "base/native_path.hpp"
#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "tools/workspace/moving.hpp"

namespace cli {

namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it edits the export's text.

std::string moved(const std::string& text, const std::string& from, const std::string& to) {
  std::error_code error;
  const auto whole = [&error](const std::string& path) { return utf8(std::filesystem::absolute(native(path), error)); };
  const sutra::Result<JsonRef> json = parse_json(text, to);
  return json ? spliced(text, moved_paths(*json->source, whole(from), whole(to))) : text;
}

}  // namespace

int export_rules(const std::string& rules_path, bool bundle, const std::string& output) {
  plan_output("-o", output);
  Rules rules;
  load_for_reading(rules, require(read_json(rules_path, "-o")));
  const std::string text = rules.to_json(bundle ? sutra::Files::bundled : sutra::Files::as_written);
  print_to(output, output.empty() || output == "-" ? text : moved(text, rules_path, output));
  return fine;
}

}  // namespace cli
