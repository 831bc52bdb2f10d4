// What each value of a rule or scenario file stands for, by its place alone. The reader leaves out what is wrong, and
// an editor has most to say exactly there, so the workspace goes by this and asks the Document only what names mean.
#pragma once

#include "language/grammar.hpp"

namespace sutra::detail {

/// Whether this kind of expected event is about a task.
[[nodiscard]] constexpr bool is_of_task(std::string_view kind) {
  return kind == "start" || kind == "success" || kind == "failure" || kind == "halt";
}

/// A value and what it stands for.
struct Piece {
  const Syntax* syntax = nullptr;
  Construct is = Construct::note;

  const Syntax* operator->() const { return syntax; }
  /// The grammar's row for this key of the object, or null.
  [[nodiscard]] const KeyRow* row(std::string_view key) const;
  /// Of a node.
  [[nodiscard]] NodeKind kind() const { return kind_of_node(*syntax); }
  /// What belongs under this key, or with no key in this list, before there is a value to say more.
  [[nodiscard]] Construct expects(std::string_view key = {}) const;
  [[nodiscard]] Piece child(const Syntax& item) const;
  /// The member with this key of the format, which may be in any letter case. Null if there is none.
  [[nodiscard]] const Syntax* member(std::string_view key) const;
  /// That member's text, if it is a string.
  [[nodiscard]] std::string_view text(std::string_view key) const;
};

[[nodiscard]] Piece piece_of(const Syntax& value, Construct expected);
/// `note` for a file that holds neither rules nor scenarios, such as a vocabulary.
[[nodiscard]] Piece root_piece(const Source& source);
/// Of a file of scenarios: one, a list of them, or an object that has them beside their shared set-up.
[[nodiscard]] std::span<const Syntax> scenarios_in(const Syntax& root);
[[nodiscard]] bool has_shared_set_up(const Syntax& root);
/// From the root inwards, as `values_around` gives them.
[[nodiscard]] std::vector<Piece> pieces_around(const Source& source, std::uint32_t offset);

/// Calls `visit(piece)` for the piece and all inside it, but for what is inside one where that gives false.
template <class F>
void each_piece(Piece piece, const F& visit) {
  if (!visit(piece)) return;
  for (const Syntax& item : piece->items()) each_piece(piece.child(item), visit);
}

}  // namespace sutra::detail
