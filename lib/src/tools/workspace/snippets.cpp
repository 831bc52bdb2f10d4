#include "tools/workspace/snippets.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "tools/workspace/key_help.hpp"

namespace sutra::detail {
namespace {

const NodeDescriptor* kind_called(std::string_view key) {
  const auto found = std::find_if(node_descriptors.begin(), node_descriptors.end(),
                                  [key](const NodeDescriptor& kind) { return kind.word == key; });
  return found != node_descriptors.end() && key != "if" && key != "finally" && !key.empty() ? &*found : nullptr;
}

std::string member_snippet(Construct object, const KeyHelp& help) {
  static const Syntax empty{.cell = make_cell(Tag::object), .key = {}};
  const Construct expected = Piece{&empty, object}.expects(help.key);
  const NodeDescriptor* kind = object == Construct::node ? kind_called(help.key) : nullptr;
  std::string value = help.type == "array" && expected != Construct::entity ? "[$1]" : value_snippet(expected);
  if (help.type == "array" && (expected == Construct::entity || has_fixed_keys(expected))) value = "[{ $1 }]";
  if (help.type == "number" || help.type == "integer") value = "${1:1}";
  if (help.type == "boolean") value = help.key == "recheck" ? "${1:false}" : "${1:true}";
  if (help.choices.size() == 1) value = "true";
  if (help.key == "version") value = cat("${1:", std::to_string(rule_format_version), "}");
  if (expected == Construct::transition || expected == Construct::modifier || expected == Construct::use)
    value = "[$1]";
  if (kind != nullptr && kind->keys.has(Key::seconds)) value += R"(, "seconds": ${2:1})";
  if (kind == &info(NodeKind::limit)) value += R"(, "times": ${2:1})";
  if (kind == &info(NodeKind::each)) value = R"("${1:item}", "in": "$2", "do": [$3])";
  return cat("\"", snippet_text(help.key), "\": ", value);
}

bool suits_node(std::string_view key, Piece node, Piece outer) {
  const NodeDescriptor* own = nullptr;
  for (const Syntax& member : node->items()) {
    if (const NodeDescriptor* kind = kind_called(member.key); kind != nullptr && own != &info(NodeKind::parallel))
      own = kind;
  }
  if (key == "score") return equal_ignoring_case(outer->key, "selector");
  if (key == "else" || key == "recheck") return node.member("if") != nullptr;
  if (key == "do" || key == "slots") return own == &info(key == "do" ? NodeKind::each : NodeKind::subtree);
  const auto takes = [key](const NodeDescriptor& kind) {
    for (std::size_t i = 0; i < key_descriptors.size(); ++i) {
      if (key_descriptors[i].word == key && kind.keys.has(static_cast<Key>(i))) return true;
    }
    return false;
  };
  if (own != nullptr && takes(*own)) return true;
  return kind_called(key) != nullptr ? own == nullptr
                                     : std::none_of(node_descriptors.begin(), node_descriptors.end(), takes);
}

bool suits_block(std::string_view key, Construct table) {
  const bool has_lifetime = key == "fixed" || key == "enter" || key == "exit" || key == "on" || key == "use" ||
                            key == "states" || key == "initial" || key == "transitions" || key == "modifiers" ||
                            key == "defaults";
  const bool is_inner = table == Construct::subtrees || table == Construct::behaviors || table == Construct::states;
  if (key == "attributes" || key == "strict" || key == "silence" || key == "version" || key == "$vocabulary")
    return !is_inner;
  if (key == "history") return table == Construct::states;
  if (table == Construct::states) return key != "options" && key != "defaults";
  return table != Construct::subtrees || !has_lifetime;
}

}  // namespace

std::string snippet_text(std::string_view text) {
  std::string escaped;
  for (const char c : replace_in_string({}, text).text)
    escaped.append(c == '$' || c == '}' || c == '\\' ? 1 : 0, '\\') += c;
  return escaped;
}

std::string without_stops(std::string_view snippet) {
  std::string text;
  bool in_stop = false;
  for (std::size_t i = 0; i < snippet.size(); ++i) {
    if (snippet[i] == '$') {
      in_stop = snippet[i + 1] == '{';
      i += in_stop ? 3 : 1;
    } else if (snippet[i] != '}' || !std::exchange(in_stop, false)) {
      text += snippet[snippet[i] == '\\' ? ++i : i];
    }
  }
  return text;
}

std::string value_snippet(Construct expected) {
  if (expected == Construct::node) return "[$1]";
  if (expected == Construct::value) return "$1";
  const bool is_object = has_fixed_keys(expected) || has_named_keys(expected) || is_value(expected);
  return is_object ? "{ $1 }" : "\"$1\"";
}

std::vector<Completion> key_snippets(const Caret& caret) {
  const Piece object = caret.around.back();
  const Piece outer = caret.around[caret.around.size() - (caret.around.size() > 1 ? 2 : 1)];
  std::vector<Completion> all;
  const auto add = [&](Construct is) {
    for (const KeyHelp& help : keys_of(is)) {
      const Syntax* twin = object.member(help.key);
      const auto is_offered = [&help](const Completion& each) { return each.label == help.key; };
      if ((twin != nullptr && twin != caret.item) || std::any_of(all.begin(), all.end(), is_offered)) continue;
      if (is == Construct::node ? !suits_node(help.key, object, outer)
                                : is == Construct::block && !suits_block(help.key, outer.is))
        continue;
      all.push_back({.is = Completion::Is::key,
                     .label = std::string(help.key),
                     .description = std::string(help.description),
                     .edit = {{}, member_snippet(is, help)}});
    }
  };
  add(object.is);
  // An object with no other key may yet become one node, or a computed value.
  const bool is_blank = object->items().size() == (caret.item != nullptr ? 1U : 0U);
  if (is_blank && object.is == Construct::block) add(Construct::node);
  if (is_blank && object.is == Construct::node && outer.is != Construct::node &&
      outer.expects(object->key) == Construct::rules)
    add(Construct::block);
  const bool may_be_computed =
      object.is == Construct::value || object.is == Construct::operation || is_string(object.is);
  if (is_blank && (may_be_computed || object.is == Construct::computed))
    all.push_back({.is = Completion::Is::key,
                   .label = "$expr",
                   .description = "An expression that computes the value.",
                   .edit = {{}, R"("\$expr": "$1")"}});
  return all;
}

std::vector<Completion> object_snippets(Construct expected) {
  std::vector<Completion> all;
  const auto add = [&all](std::string_view label, std::string_view description, std::string_view members) {
    all.push_back({.is = Completion::Is::node,
                   .label = std::string(label),
                   .description = std::string(description),
                   .edit = {{}, cat("{ ", members, " }")}});
  };
  if (expected == Construct::rules) add("tree", help_for(Construct::block, "tree")->description, R"("tree": [$1])");
  for (const KeyHelp& help : keys_of(expected == Construct::rules ? Construct::node : expected)) {
    const bool is_node = expected == Construct::node || expected == Construct::rules;
    if (is_node && help.key == "if") add(help.key, help.description, R"("if": "$1", "then": [$2])");
    if (is_node && kind_called(help.key) != nullptr)
      add(help.key, help.description, member_snippet(Construct::node, help));
    if (expected == Construct::transition && (help.key == "when" || help.key == "on" || help.key == "after"))
      add(help.key, help.description,
          cat(R"("from": "$1", "to": "$2", ")", help.key, help.key == "after" ? R"(": ${3:1})" : R"(": "$3")"));
  }
  if (expected == Construct::modifier)
    add("modifier", "Changes an attribute for as long as this block lasts.",
        R"("attribute": "$1", "apply": "${2:value}")");
  if (expected == Construct::value) add("$expr", "An expression that computes the value.", R"("\$expr": "$1")");
  return all;
}

}  // namespace sutra::detail
