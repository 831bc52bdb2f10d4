#include "tools/workspace/snippets.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

/// The key with its first value, in which the cursor stops.
std::string member_snippet(const KeyRow& row, int stop = 1) {
  const std::string first = row.first_value();
  const std::string number = std::to_string(stop);
  std::string value = cat("${", number, ":", first, "}");
  if (first.starts_with('"'))
    value = row.first.empty() ? cat("\"$", number, "\"")
                              : cat("\"${", number, ":", first.substr(1, first.size() - 2), "}\"");
  if (first == "{}") value = cat("{ $", number, " }");
  const bool holds_objects =
      row.shape == Expects::list && (row.holds == Construct::entity || has_fixed_keys(row.holds));
  if (first == "[]") value = holds_objects ? cat("[{ $", number, " }]") : cat("[$", number, "]");
  if (row.shape == Expects::yes) value = first;
  for (const KeyRow& other : row.kind != NodeKind::none ? rows_of(Construct::node) : std::span<const KeyRow>()) {
    if (other.needed_by.has(row.kind)) value += ", " + member_snippet(other, ++stop);
  }
  return cat("\"", snippet_text(row.word), "\": ", value);
}

bool suits_node(const KeyRow& row, Piece node, Piece outer) {
  if (row.under != NodeKind::none) return kind_named(outer->key) == row.under;
  if (row.with == "if") return node.member("if") != nullptr;
  return row.kind != NodeKind::none ? node.kind() == NodeKind::none : row.suits(node.kind());
}

/// Of a block that stands in this table. A file may be the root of some rules and a subtree of others.
bool suits_block(const KeyRow& row, Construct table) {
  if (table == Construct::subtrees) return row.roles.has(Role::subtree);
  if (table == Construct::behaviors) return row.roles.has(Role::behavior);
  return row.roles.has(table == Construct::states ? Role::state : Role::root);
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
    const auto offer = [&](const KeyRow& row) {
      const Syntax* twin = object.member(row.word);
      const auto is_offered = [&row](const Completion& each) { return each.label == row.word; };
      if ((twin != nullptr && twin != caret.item) || std::any_of(all.begin(), all.end(), is_offered)) return;
      if (is == Construct::node ? !suits_node(row, object, outer)
                                : is == Construct::block && !suits_block(row, outer.is))
        return;
      all.push_back({.is = Completion::Is::key,
                     .label = std::string(row.word),
                     .description = std::string(row.description),
                     .edit = {{}, member_snippet(row)}});
    };
    for (const KeyRow& row : is != Construct::computed ? rows_of(is) : std::span<const KeyRow>()) offer(row);
    if (has_fixed_keys(is) && is != Construct::computed) offer(comment_row);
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
  if (expected == Construct::rules) add("tree", find_row(Construct::block, "tree")->description, R"("tree": [$1])");
  const bool is_node = expected == Construct::node || expected == Construct::rules;
  for (const KeyRow& row : rows_of(is_node ? Construct::node : expected)) {
    if (is_node && row.word == "if") add(row.word, row.description, R"("if": "$1", "then": [$2])");
    if (row.kind != NodeKind::none) add(row.word, row.description, member_snippet(row));
    if (expected == Construct::transition && is_trigger(row))
      add(row.word, row.description, R"("from": "$1", "to": "$2", )" + member_snippet(row, 3));
  }
  if (expected == Construct::modifier)
    add("modifier", "Changes an attribute for as long as this block lasts.",
        R"("attribute": "$1", "apply": "${2:value}")");
  if (expected == Construct::value) add("$expr", "An expression that computes the value.", R"("\$expr": "$1")");
  return all;
}

}  // namespace sutra::detail
