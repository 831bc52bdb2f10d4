#include "base/native_path.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"
#include "syntax/rewrite/edits.hpp"
#include "tools/workspace/pieces.hpp"

namespace cli {

namespace {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it edits the export's text.

/// A path is relative to its file, so one that moves to another folder must say them anew.
std::string moved(const std::string& text, const std::string& from, const std::string& to) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path old_folder = fs::absolute(native(from), error).lexically_normal().parent_path();
  const fs::path new_folder = fs::absolute(native(to), error).lexically_normal().parent_path();
  const sutra::Result<JsonRef> json = parse_json(text, to);
  if (error || old_folder == new_folder || !json) return text;
  Splices splices;
  each_piece(root_piece(*json->source), [&](Piece piece) {
    const bool is_path =
        piece->is(Tag::string) &&
        (names_file(piece.is) || (piece->key == "$schema" && piece->text().find("://") == std::string_view::npos));
    const fs::path path = is_path ? native(std::string(piece->text())) : fs::path();
    if (!is_path || path.has_root_path()) return true;
    splices.push_back(
        {piece->range(), json_string(utf8((old_folder / path).lexically_normal().lexically_proximate(new_folder)))});
    return true;
  });
  return spliced(text, std::move(splices));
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
