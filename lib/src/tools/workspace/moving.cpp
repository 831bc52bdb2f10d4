#include "tools/workspace/moving.hpp"

#include "base/native_path.hpp"
#include "base/text.hpp"
#include "tools/workspace/pieces.hpp"

namespace sutra::detail {

Splices moved_paths(const Source& source, std::string_view from, std::string_view to) {
  const std::filesystem::path old_folder = native(from).lexically_normal().parent_path();
  const std::filesystem::path new_folder = native(to).lexically_normal().parent_path();
  Splices splices;
  if (old_folder == new_folder) return splices;
  each_piece(root_piece(source), [&](Piece piece) {
    const std::string_view path = piece->is(Tag::string) ? piece->text() : "";
    const bool is_path =
        names_file(piece.is) || (piece->key == "$schema" && path.find("://") == std::string_view::npos);
    if (is_path && !path.empty() && !native(path).has_root_path()) {
      const std::filesystem::path file = (old_folder / native(path)).lexically_normal();
      splices.push_back({piece->range(), json_string(utf8(file.lexically_proximate(new_folder)))});
    }
    return true;
  });
  return splices;
}

}  // namespace sutra::detail
