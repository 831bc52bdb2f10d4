#include "tools/native/comments.hpp"

#include "base/text.hpp"
#include "tools/listing/disassembler.hpp"

namespace sutra::detail {
namespace {

/// Without its folders, which differ from one machine to the next.
std::string place_for_comment(SourcePos place) {
  if (place.source == nullptr || place.source->name.empty() || place.source->text.empty()) return {};
  const std::string_view file = place.source->name;
  return cat(", ", quoted_for_comment(file.substr(file.find_last_of("/\\") + 1)), " line ",
             std::to_string(place.line()));
}

}  // namespace

std::string quoted_for_comment(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 160);
  while (length > 0 && length < text.size() && is_continuation(text[length])) --length;
  return json_string(cat(text.substr(0, length), length < text.size() ? "..." : ""));
}

std::string comment_on_node(const DebugInfo& debug) {
  if (debug.node == nullptr || debug.node->written == nullptr)
    return debug.path != nullptr ? quoted_for_comment(to_string(debug.path)) : "";
  const Node& node = *debug.node->written;
  const std::string_view kind = debug.node->kind == NodeKind::branch ? "if" : info(debug.node->kind).word;
  std::string text = cat(quoted_for_comment(to_string(debug.node->path)), kind.empty() ? "" : ": ", kind);
  if (node.kind == debug.node->kind && !node.name().empty()) text += cat(" ", quoted_for_comment(node.name()));
  if (!node.id().empty()) text += cat(", id ", quoted_for_comment(node.id()));
  return text + place_for_comment(place_of(node.at));
}

std::string comment_on_instruction(const Routine& routine, const Instruction& i) {
  const Term* term = routine.debug_at(&i).term;
  std::string text = info(i.op).uses_pool() && info(i.op).k != OperandRole::node ? subject_name(routine, i) : "";
  if (text.empty() && term != nullptr) text = term->text;
  return text.empty() ? text : quoted_for_comment(text);
}

}  // namespace sutra::detail
