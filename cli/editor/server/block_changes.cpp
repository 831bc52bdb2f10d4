#include <algorithm>

#include "bases.hpp"
#include "changes.hpp"

namespace cli::editor {
namespace {

/// `table` is `states`, `subtrees`, `behaviors` or `on`.
std::string define(Rewrite& file, const json& change, Workspace& workspace) {
  const std::string block = owner_in(file, change);
  const std::string table = text_at(change, "table");
  const std::string name = text_at(change, "name");
  const std::vector<FilePointer> bases =
      block.empty() ? bases_of(workspace, file.source()) : std::vector<FilePointer>();
  const bool inherits_start = std::any_of(
      bases.begin(), bases.end(), [](const FilePointer& base) { return !base->root().text("initial").empty(); });
  if (table == "states" && !inherits_start && file.at(block).text("initial").empty())
    file.set(block, "initial", json_string(name));
  // A new file starts with an empty tree, which a machine has no use for.
  if (const Syntax* tree = file.at(block).member("tree");
      table == "states" && tree != nullptr && tree->range().of(file.source().text) == "[]")
    file.remove(address_in(block, tree->key));
  const std::string given(trimmed(text_at(change, "text")));
  if (!given.empty()) insist(parse_json(given, "pasted"));
  const std::string_view empty = table == "on" || table == "subtrees" ? "[]" : "{}";
  const std::string container = file.ensure_member(block, table, "{}");
  // A pasted block's comments come before its key.
  const std::size_t start = given.empty() ? 0 : (*parse_json(given, ""))->offset;
  std::string address =
      file.insert(container, SIZE_MAX, name, given.empty() ? empty : std::string_view(given).substr(start));
  const std::uint32_t key = file.at(address)->key_offset;
  if (start > 0) file.apply({{{key, key}, cat(given.substr(0, start), file.source().indentation(key))}});
  return address;
}

void remove_transitions_of(Rewrite& file, const std::string& transitions, const std::string& state) {
  file.ensure_list(transitions);
  for (std::size_t i = file.at(transitions)->items().size(); i-- > 0;) {
    const std::string way = address_in(transitions, std::to_string(i));
    const std::string from = address_in(way, "from");
    for (std::size_t n = file.has(from) ? file.at(from)->items().size() : 0; n-- > 0;) {
      const Syntax& origin = file.at(from)->items()[n];
      if (origin.is(Tag::string) && origin.text() == state) file.remove(address_in(from, std::to_string(n)));
    }
    const std::string_view to = file.at(way).text("to");
    const bool has_no_origin = file.has(from) && file.at(from)->is(Tag::list) && file.at(from)->items().empty();
    if (has_no_origin || file.at(way).text("from") == state || to == state || to.starts_with(state + "."))
      file.remove(way, Comments::removed);
  }
  if (file.at(transitions)->items().empty()) file.remove(transitions);
}

/// A state takes its transitions with it, and a table goes with its last entry.
std::string remove_part(Rewrite& file, const std::string& part, Workspace& workspace) {
  const std::string table = owner_of(part);
  const std::string block = owner_of(table);
  const std::string name(file.at(part)->key);
  const Piece holder = file.at(table);
  // Where a state only replaces an inherited one, that takes its place again.
  const bool is_state = holder.is == Construct::states && !(block.empty() && inherits(workspace, file.source(), part));
  const bool is_last = holder->items().size() == 1 && !table.empty() && !has_fixed_keys(holder.is);
  const bool is_last_way = holder.is == Construct::transition && holder->items().size() == 1;
  file.remove(part, Comments::removed);
  if (is_state && file.has(address_in(block, "transitions")))
    remove_transitions_of(file, address_in(block, "transitions"), name);
  if (is_state && file.at(block).text("initial") == name) {
    const std::string initial = address_in(block, file.at(block).member("initial")->key);
    is_last ? file.remove(initial)
            : file.replace(initial, json_string(in_file_order(*file.at(table).syntax).front()->key));
  }
  if (is_last || is_last_way) file.remove(table);
  return part;
}

std::string connect(Rewrite& file, const json& change) {
  const std::string list = file.ensure_member(owner_in(file, change), "transitions", "[]");
  file.ensure_list(list);
  std::vector<std::string> members{"\"from\": " + json_string(text_at(change, "from")),
                                   "\"to\": " + json_string(text_at(change, "to")), R"("when": "")"};
  if (change.contains("guard")) members.push_back("\"if\": " + json_string(text_at(change, "guard")));
  return file.insert(list, SIZE_MAX, {}, object_text(members));
}

/// A transition has one trigger at most.
std::string set_trigger(Rewrite& file, const json& change) {
  std::string way = text_at(change, "address");
  const std::string trigger = text_at(change, "trigger");
  for (const KeyRow& row : rows_of(Construct::transition)) {
    const Syntax* old = is_trigger(row) ? file.at(way).member(row.word) : nullptr;
    if (old != nullptr && row.word != trigger) file.remove(address_in(way, old->key));
  }
  if (const KeyRow* row = find_row(Construct::transition, trigger);
      row != nullptr && file.at(way).member(trigger) == nullptr)
    file.set(way, trigger, row->first_value());
  return way;
}

}  // namespace

std::string owner_in(Rewrite& file, const json& change) {
  std::string owner = text_at(change, "owner");
  if (change.value("block", false)) file.ensure_block(owner);
  return owner;
}

std::optional<std::string> change_blocks(Rewrite& file, const json& change, Workspace& workspace) {
  const std::string what = text_at(change, "do");
  if (what == "define") return define(file, change, workspace);
  if (what == "removePart") return remove_part(file, text_at(change, "address"), workspace);
  if (what == "connect") return connect(file, change);
  if (what == "trigger") return set_trigger(file, change);
  return std::nullopt;
}

}  // namespace cli::editor
