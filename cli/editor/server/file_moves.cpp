#include "file_moves.hpp"

#include "rewrite.hpp"
#include "tools/workspace/moving.hpp"

namespace cli::editor {

json texts_after_move(Workspace& workspace, const Folder& folder, const std::string& from, const std::string& to) {
  workspace.scan();
  json texts = json::object();
  const auto add = [&](const std::string& path, const std::string& goes_to, const auto& splices_of) {
    const FilePointer file = workspace.file(path);
    if (!file->exists()) return;
    const Splices splices = splices_of(*file);
    if (!splices.empty() && file->json.errors.has_errors())
      throw Declined{cat(path, " has a syntax error; mend that first")};
    if (!splices.empty()) texts[folder.name_of(goes_to)] = with_plain_line_ends(spliced(file->source().text, splices));
  };
  add(from, to, [&](const File& file) { return moved_paths(file.source(), from, to); });
  for (const std::string& namer : workspace.namers_of(from)) {
    if (namer == from) continue;
    add(namer, namer, [&](const File& file) {
      Splices splices;
      each_piece(file.root(), [&](Piece piece) {
        if (names_file(piece.is) && piece->is(Tag::string) && relative_to(namer, piece->text()) == from)
          splices.push_back(
              {piece->range(), json_string(utf8(native(to).lexically_proximate(native(namer).parent_path())))});
        return true;
      });
      return splices;
    });
  }
  return texts;
}

}  // namespace cli::editor
