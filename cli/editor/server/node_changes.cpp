#include <algorithm>

#include "changes.hpp"
#include "picture.hpp"

namespace cli::editor {
namespace {

/// `into` has the address of a node or a block, and the path from there to one of its lists.
std::string list_for(Rewrite& file, const json& into) {
  std::string owner = text_at(into, "owner");
  const std::string key = text_at(into, "key");
  const bool is_block = into.value("block", false);
  if (!is_block || key != "tree" || file.at(owner).is != Construct::node) {
    if (is_block) file.ensure_block(owner);
    owner = file.ensure_member(owner, key, "[]");
  }
  file.ensure_list(owner);
  return owner;
}

/// An empty `else` succeeds where an absent one fails, and the picture would show no difference.
void drop_if_emptied(Rewrite& file, const std::string& list) {
  if (list.empty() || !file.at(list)->items().empty()) return;
  const Piece owner = file.at(owner_of(list));
  const std::string key = lowered(file.at(list)->key);
  const bool has_other_work = owner.member("if") != nullptr || owner.kind() != NodeKind::none;
  if (owner.is == Construct::node && (key == "else" || key == "finally" || (key == "then" && has_other_work)))
    file.remove(list);
}

bool is_in_list(const Rewrite& file, const std::string& node) {
  return !node.empty() && file.at(owner_of(node))->is(Tag::list);
}

std::string paste(Rewrite& file, const json& change) {
  const std::string text = text_at(change, "text");
  const File pasted{recover_json(cat("[\n", text, "\n]"), "pasted")};
  if (pasted.json.errors.has_errors() || pasted.json.root->items().empty())
    throw Declined{"what was pasted is no node"};
  const Rewrite source(pasted);
  const std::string nodes = pasted.json.root->items().front().is(Tag::list) ? "/0" : "";
  const std::string list = list_for(file, change.at("into"));
  const std::size_t first = std::min(change.at("into").value("index", SIZE_MAX), file.at(list)->items().size());
  for (std::size_t i = 0; i < source.at(nodes)->items().size(); ++i) {
    const std::string each = address_in(nodes, std::to_string(i));
    const Syntax& value = *source.at(each).syntax;
    if (!value.is(Tag::object) || (file.at(list).is == Construct::node && !value.items().empty() &&
                                   !is_lone_node(value) && value.find("comment") == nullptr))
      throw Declined{"what was pasted is no node"};
    file.insert(list, first + i, {}, source.copy(each, true));
  }
  return address_in(list, std::to_string(first));
}

std::string remove_node(Rewrite& file, const std::string& node) {
  const bool is_alone = !is_in_list(file, node);
  is_alone ? file.replace(node, "[]", Comments::removed) : file.remove(node, Comments::removed);
  drop_if_emptied(file, is_alone ? node : owner_of(node));
  return node;
}

std::string move_node(Rewrite& file, const json& change) {
  std::string node = text_at(change, "address");
  if (is_within(text_at(change.at("into"), "owner"), node) && !change.at("into").value("block", false))
    throw Declined{"nothing can move into itself"};
  file.followed = {&node};
  const std::string list = list_for(file, change.at("into"));
  if (!is_in_list(file, node)) file.ensure_list(node);
  file.followed = {};
  std::string from = owner_of(node);
  const bool is_last = file.at(from)->items().size() == 1;
  const std::size_t index = change.at("into").value("index", SIZE_MAX);
  std::string moved = file.move(node, list, index);
  if (!is_last || from == list) return moved;
  // The list that it left is further down if it now stands before the node which holds that.
  if (is_within(from, list)) {
    const std::size_t end = std::min(from.find('/', list.size() + 1), from.size());
    const std::size_t holder = std::stoul(from.substr(list.size() + 1, end));
    from = address_in(list, std::to_string(holder + (holder >= index ? 1 : 0))) + from.substr(end);
  }
  drop_if_emptied(file, from);
  return moved;
}

/// Takes out the members that the node's parent reads, for the node that is to stand in its place.
std::vector<std::string> take_parents_keys(Rewrite& file, const std::string& node) {
  std::vector<std::string> members;
  for (const char* key : {"score", "disabled"}) {
    const std::string member = address_in(node, key);
    if (!file.has(member)) continue;
    members.push_back(cat(json_string(key), ": ", file.copy(member, true)));
    file.remove(member, Comments::removed);
  }
  return members;
}

/// A node of the palette.
Rewrite pattern_of(const json& change) {
  return Rewrite({recover_json(list_text(text_at(change, "text")), "pattern")});
}

std::string wrap(Rewrite& file, const json& change) {
  std::string node = text_at(change, "address");
  std::vector<std::string> members = take_parents_keys(file, node);
  const Rewrite pattern = pattern_of(change);
  const Piece wrapper = pattern.at("/0");
  bool holds_it = false;
  for (const Syntax* member : in_file_order(*wrapper.syntax)) {
    const bool is_list = wrapper.child(*member).is == Construct::node;
    members.push_back(
        cat(json_string(member->key), ": ",
            is_list ? list_text(file.copy(node, false)) : pattern.copy(address_in("/0", member->key), false)));
    holds_it = holds_it || is_list;
  }
  if (!holds_it) throw Declined{"that kind of node holds no others"};
  file.replace(node, object_text(members), Comments::removed);
  return node;
}

bool has_key(NodeKind kind, std::string_view word) {
  const KeyRow* row = find_row(Construct::node, word, kind);
  return kind != NodeKind::none && row != nullptr && row->key != Key::id &&
         (row->kind == kind || row->beside.has(kind));
}

/// What the two kinds share stays, and so do the node's children, its `if` and its notes.
std::string change_kind(Rewrite& file, const json& change) {
  std::string node = text_at(change, "address");
  const Rewrite pattern = pattern_of(change);
  const NodeKind from = file.at(node).kind();
  const NodeKind to = pattern.at("/0").kind();
  const std::string_view old_list = from == NodeKind::none ? "then" : children_word(from);
  const std::string_view new_list = to == NodeKind::none ? "then" : children_word(to);
  std::vector<std::string> dropped;
  for (const Syntax& member : file.at(node)->items()) {
    const std::string key = lowered(member.key);
    const bool is_carried = key == old_list && !new_list.empty();
    if (is_carried || !has_key(from, key) || (has_key(to, key) && key != new_list && key != info(from).word)) continue;
    if (is_drawn(file.at(node).child(member).is) && !member.items().empty())
      throw Declined{"that kind of node holds no others; move or remove these first"};
    dropped.push_back(address_in(node, member.key));
  }
  // The new word takes the place of the old one.
  const Syntax* old_word = file.at(node).member(info(from).word);
  const std::string word = old_word != nullptr ? address_in(node, old_word->key) : "";
  const bool takes_place = to != NodeKind::none && std::erase(dropped, word) > 0;
  for (const std::string& each : dropped) file.remove(each);
  if (takes_place) {
    file.replace(word, pattern.copy(address_in("/0", info(to).word), false));
    file.rename_key(word, info(to).word);
  }
  if (const Syntax* children = old_list.empty() || new_list.empty() ? nullptr : file.at(node).member(old_list))
    file.rename_key(address_in(node, children->key), new_list);
  for (const Syntax* member : in_file_order(*pattern.at("/0").syntax)) {
    if (file.at(node).member(member->key) == nullptr)
      file.set(node, member->key, pattern.copy(address_in("/0", member->key), false), member->key == "if");
  }
  return node;
}

/// The subtree goes into the nearest block, where it sees the same variables and definitions.
std::string extract(Rewrite& file, const json& change, Workspace& workspace) {
  std::string node = text_at(change, "address");
  const std::string name = text_at(change, "name");
  const std::string path = file.source().name;
  Index index(workspace, {workspace.roots_of(path).front()});
  const Piece written = file.at(node);
  const Context* context = index.context_of(*written.syntax);
  if (context == nullptr) throw Declined{"the rules never reach this node"};
  if (context->rules->definition(Table::subtrees, name, *context->scope) != nullptr)
    throw Declined{cat("there is a subtree ", in_quotes(name), " already")};
  for (const Mention& each : index.mentions) {
    if (each.place.source != &file.source() || !written->range().touches(each.place.range.begin)) continue;
    bool is_left_behind =
        each.symbol->kind == SymbolKind::slot &&
        file.way_to(address_at(file.source().root, each.place.range.begin)).back().is == Construct::slot_name;
    for (const LocalName* local = context->locals; local != nullptr; local = local->outer)
      is_left_behind = is_left_behind || local->symbol == each.symbol;
    if (is_left_behind)
      throw Declined{
          cat("a subtree would not see ", in_quotes(each.symbol->name), "; extract the node that gives it too")};
  }
  std::string block = node;
  for (std::vector<Piece> way = file.way_to(node); way.size() > 1 && way.back().is != Construct::block;
       way.pop_back()) {
    if (way[way.size() - 2].expects(way.back()->key) == Construct::rules) break;
    block = owner_of(block);
  }
  file.followed = {&node};
  file.ensure_block(block);
  file.followed = {};
  std::vector<std::string> call = take_parents_keys(file, node);
  call.push_back("\"subtree\": " + json_string(name));
  const std::string body = list_text(file.copy(node, false));
  file.replace(node, object_text(call), Comments::removed);
  file.insert(file.ensure_member(block, "subtrees", "{}"), SIZE_MAX, name, body);
  return node;
}

}  // namespace

std::optional<std::string> change_nodes(Rewrite& file, const json& change, Workspace& workspace) {
  const std::string what = text_at(change, "do");
  if (what == "insert") return paste(file, change);
  if (what == "removeNode") return remove_node(file, text_at(change, "address"));
  if (what == "move") return move_node(file, change);
  if (what == "wrap") return wrap(file, change);
  if (what == "changeKind") return change_kind(file, change);
  if (what == "extract") return extract(file, change, workspace);
  return std::nullopt;
}

}  // namespace cli::editor
