#include "captions.hpp"

#include "typed_text.hpp"

namespace cli::editor {
namespace {

class Captioner {
 public:
  Captioner(Piece piece, const Source& source) : piece_(piece), source_(source) {}

  /// Empty if the key is absent.
  [[nodiscard]] std::string value(std::string_view key, std::string_view before = {},
                                  std::string_view after = {}) const {
    const Syntax* member = piece_.member(key);
    return member != nullptr ? cat(before, brief(piece_.child(*member), source_), after) : "";
  }

  /// Empty unless it is one text. The page has a sentence for any other form.
  [[nodiscard]] std::string condition(std::string_view key) const {
    const Syntax* member = piece_.member(key);
    return member != nullptr && !member->has_items() ? value(key) : "";
  }

  [[nodiscard]] std::vector<std::string> members(std::string_view key, std::string_view sign) const {
    std::vector<std::string> all;
    const Syntax* table = piece_.member(key);
    if (table == nullptr || !table->is(Tag::object)) return all;
    if (piece_.child(*table).is == Construct::computed) return {value(key)};
    for (const Syntax* member : in_file_order(*table))
      all.push_back(cat(member->key, sign, brief(piece_.child(*table).child(*member), source_)));
    return all;
  }

  [[nodiscard]] bool is(std::string_view key, std::string_view json) const {
    const Syntax* member = piece_.member(key);
    return member != nullptr && member->range().of(source_.text) == json;
  }

 private:
  Piece piece_;
  const Source& source_;
};

std::string listed(std::vector<std::string> parts, std::string_view gap) {
  std::erase(parts, "");
  return join(parts, gap);
}

}  // namespace

std::string brief(Piece value, const Source& source) {
  constexpr std::size_t most_bytes = 400;
  if (!value->has_items() || value.is == Construct::computed) return typed_text_of(value, source);
  if (value.is == Construct::declaration) return "(from the game)";
  std::string text;
  for (const Syntax* item : in_file_order(*value.syntax)) {
    if (text.size() > most_bytes) break;
    text +=
        cat(text.empty() ? "" : ", ", item->key, value->is(Tag::list) ? "" : ": ", brief(value.child(*item), source));
  }
  return value->is(Tag::list) ? cat("[", text, "]") : cat("{", text, "}");
}

void add_node_caption(json& item, Piece node, const Source& source) {
  const Captioner says(node, source);
  const NodeKind kind = node.kind();
  const Syntax* own = kind != NodeKind::none ? node.member(info(kind).word) : nullptr;
  std::vector<std::string> parts;
  if (kind == NodeKind::wait)
    parts.push_back(says.value("wait", "", " s"));
  else if (kind == NodeKind::each)
    parts.push_back(says.value("each") + says.value("in", " in "));
  else if (kind == NodeKind::set)
    item["rows"] = says.members("set", " = ");
  else if (own != nullptr && node.child(*own).is != Construct::node)
    item["subject"] = own->is(Tag::string) ? std::string(own->text()) : says.value(info(kind).word);
  for (const char* table : {"data", "options"}) parts.push_back(listed(says.members(table, ": "), ", "));
  parts.insert(parts.end(),
               {listed(says.members("out", " → "), ", "), says.value("seconds", "", " s"), says.value("times", "", "×"),
                says.value("for", "for ", " s"), says.value("bias", "bias "), says.value("shared", "shared as "),
                kind == NodeKind::parallel ? says.value("succeed", "needs ") : ""});
  item["detail"] = listed(std::move(parts), ", ");
  if (node.member("weights") != nullptr) item["rows"].push_back(says.value("weights", "weights "));
  if (node.member("if") != nullptr) item["guard"] = says.condition("if");
  if (node.member("score") != nullptr) item["score"] = says.value("score");
  for (const char* flag : {"reactive", "shuffle", "resume", "stagger", "main"}) {
    if (says.is(flag, "true")) item["flags"].push_back(flag);
  }
  if (says.is("recheck", "false")) item["flags"].push_back("tested once");
}

void add_transition_caption(json& item, Piece transition, const Source& source) {
  const Captioner says(transition, source);
  const bool needs_sentence = (transition.member("when") != nullptr && says.condition("when").empty()) ||
                              (transition.member("if") != nullptr && says.condition("if").empty());
  const std::string ended = says.is("ended", "true") ? "ended" : says.value("ended", "ended in ");
  const std::string trigger =
      cat(says.condition("when"), says.value("on", "on "), says.value("after", "after ", " s"), ended);
  if (!needs_sentence)
    item["detail"] = listed({trigger.empty() ? "by a goto" : trigger, says.value("if", "if ")}, ", ");
}

}  // namespace cli::editor
