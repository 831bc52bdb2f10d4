#include "api/rule_source.hpp"

#include <algorithm>

#include "document/locate.hpp"
#include "document/scopes.hpp"

namespace sutra::detail {
namespace {

void settle(Document& candidate) {
  std::vector<std::string> subtree_calls;
  std::set<std::string_view> named;
  const PerTable<Entries> defined = all_definitions(*candidate);
  const Entries& subtrees = defined[Table::subtrees];
  each_node(*candidate, [&](const Node& node, const Path& path) {
    const bool becomes =
        node.kind == NodeKind::action && node.authoring.maybe_subtree && subtrees.contains(node.name());
    if (becomes) subtree_calls.push_back(to_string(&path));
    if (becomes || (node.kind == NodeKind::subtree && !node.authoring.implicit)) named.insert(node.name());
  });
  for (const std::string& path : subtree_calls) {
    const Result<Location> found = locate(candidate, path, Intent::change);
    Node* node = found ? found->node() : nullptr;
    if (node == nullptr) continue;
    node->kind = NodeKind::subtree;
    node->set(Key::options, node->get(Key::data));
    node->set(Key::data, {});
  }
  const auto is_named = [&named](const Node& node) { return node.authoring.implicit && named.contains(node.name()); };
  const Nodes& tree = candidate->lists[Phase::tree];
  if (std::any_of(tree.begin(), tree.end(), is_named)) std::erase_if(writable(candidate).lists[Phase::tree], is_named);
}

}  // namespace

const Document& RuleSource::settled() {
  if (std::exchange(unsettled, false)) settle(document);
  return document;
}

Document RuleSource::read(Reader& reader, Report& report, std::string_view path, const JsonText* json) const {
  if (json != nullptr && !json->exists()) {
    report.error({}, "there is no JSON to load", "check the result that it came from");
    return nullptr;
  }
  Document loaded = json != nullptr ? reader.read_document(json_ref_of(*json)) : reader.read_file(path);
  if (!loaded) return nullptr;
  loaded = with_supplied(std::move(loaded));
  for (const UsedChild& child : children) add_implicit_node(writable(loaded), child);
  if (!children.empty()) settle(loaded);
  return loaded;
}

Document RuleSource::with_supplied(Document loaded) const {
  Block& root = writable(loaded);
  const PerTable<Entries> own = all_definitions(root);
  for (const Table table : all_tables) {
    for (const auto& [name, definition] : supplied[table]) {
      const auto found = own[table].find(name);
      if (found == own[table].end() || !found->second.definition->is_real()) root.definitions[table][name] = definition;
    }
  }
  return loaded;
}

Definition supplied_definition(std::shared_ptr<const Callback> callback) {
  Definition definition;
  definition.declared = true;
  definition.callback = std::move(callback);
  return definition;
}

std::size_t end_of(const Nodes& list) {
  std::size_t end = list.size();
  while (end > 0 && list[end - 1].authoring.trailing) --end;
  return end;
}

void add_implicit_node(Block& root, const RuleSource::UsedChild& child) {
  Nodes& tree = root.lists[Phase::tree];
  Node node;
  node.kind = NodeKind::subtree;
  node.at = node.subject = *json_ref_of(Literal(child.name));
  node.authoring = {.implicit = true, .trailing = !child.position};
  tree.insert(
      child.position ? tree.begin() + static_cast<std::ptrdiff_t>(std::min(*child.position, end_of(tree))) : tree.end(),
      std::move(node));
}

}  // namespace sutra::detail
