#include "tools/workspace/formatting.hpp"

#include "syntax/rewrite/formatter.hpp"
#include "tools/workspace/pieces.hpp"

namespace sutra::detail {

std::string format_file(const Source& source) {
  std::set<const Syntax*> kept_open;
  each_piece(root_piece(source), [&](Piece piece) {
    const bool is_root = piece.syntax == &source.root;
    const bool holds_entries = piece->is(Tag::list) ? has_fixed_keys(piece.is)
                                                    : piece.is == Construct::block || piece.is == Construct::scenario ||
                                                          (has_named_keys(piece.is) && piece.is != Construct::writes);
    const bool is_lone_node = piece.is == Construct::node && piece->is(Tag::object);
    if (piece->items().empty() || is_lone_node || !(holds_entries || is_root)) return false;
    if ((is_root || piece->items().size() > 1) &&
        source.line_index(in_file_order(*piece.syntax).front()->whole_range().begin) > source.line_index(piece->offset))
      kept_open.insert(piece.syntax);
    return true;
  });
  return format_json(source, kept_open);
}

}  // namespace sutra::detail
