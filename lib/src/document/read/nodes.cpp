#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

/// `id`, and each key that some kind takes. `succeed` is also a kind, and is read as one.
const std::vector<Key>& node_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all{Key::data, Key::id};
    for (std::size_t i = 0; i < key_descriptors.size(); ++i) {
      const auto key = static_cast<Key>(i);
      const auto takes = [key](const NodeDescriptor& kind) { return kind.keys.has(key); };
      if (key != Key::data && key != Key::succeed &&
          std::any_of(node_descriptors.begin(), node_descriptors.end(), takes))
        all.push_back(key);
    }
    return all;
  }();
  return keys;
}

const Names& node_words() {
  static const Names words = [] {
    Names all{"then", "else"};
    for (std::size_t kind = 1; kind < node_descriptors.size(); ++kind) all.push_back(node_descriptors[kind].word);
    for (const Key key : node_keys()) all.push_back(info(key).word);
    return all;
  }();
  return words;
}

NodeKind kind_named(std::string_view word) {
  const auto found = std::find_if(node_descriptors.begin(), node_descriptors.end(),
                                  [word](const NodeDescriptor& kind) { return kind.word == word; });
  return found == node_descriptors.end() ? NodeKind::none : static_cast<NodeKind>(found - node_descriptors.begin());
}

Key key_named(std::string_view word) {
  return static_cast<Key>(std::find_if(key_descriptors.begin(), key_descriptors.end(),
                                       [word](const KeyDescriptor& key) { return key.word == word; }) -
                          key_descriptors.begin());
}

std::string kinds_that_take(Key key) {
  Names kinds;
  for (const NodeDescriptor& kind : node_descriptors) {
    if (kind.keys.has(key)) kinds.push_back(kind.word);
  }
  return join(kinds, ", ");
}

void check_weights(const Node& node, std::size_t children, const Path* path, Report& report) {
  const JsonRef& weights = node.get(Key::weights);
  if (!weights) return;
  if (!node.flag(Key::shuffle)) {
    report.error(where(weights, path), R"("weights" only bias a shuffle)", R"(add "shuffle": true)");
  } else if (weights->items().size() != children) {
    report.error(where(weights, path),
                 cat("there are ", grouped(weights->items().size()), " weights for ", grouped(children), " children"),
                 "give each child one weight");
  } else if (children > limits::weighted_children) {
    report.error(where(weights, path),
                 cat("more children have weights than the limit of ", grouped(limits::weighted_children)),
                 "group them under several selectors");
  }
}

}  // namespace

/// The keys of a node that hold other nodes. They are read last, once the bulky work is off the stack.
struct Reader::NodeKeys {
  const Syntax* children = nullptr;
  const Syntax* then = nullptr;
  const Syntax* otherwise = nullptr;
};

void check_shape(const Node& node, const Path* path, Report& report) {
  const NodeDescriptor& kind = info(node.kind);
  if (kind.expects != Expects::nodes) return;
  const auto children = static_cast<std::size_t>(
      std::count_if(node.children.begin(), node.children.end(), [](const Node& child) { return !child.is_remark(); }));
  if (children == 0)
    return report.error(where(node.subject, path), cat("this ", in_quotes(kind.word), " is empty"),
                        "give it a node, or remove it");
  if (kind.keys.has(Key::seconds) && !node.get(Key::seconds)) {
    report.error(where(node.at, path), cat(in_quotes(kind.word), R"( needs "seconds")"), R"(add "seconds": 1.5)");
  }
  if (const JsonRef& quorum = node.get(Key::succeed); quorum && quorum->cell.is_number()) {
    if (quorum->cell.to_double() < 1 || quorum->cell.to_double() > static_cast<double>(children)) {
      report.error(where(quorum, path),
                   cat(R"("succeed" is )", to_text(quorum->cell), ", but it must be from 1 to the number of children, ",
                       grouped(children)),
                   R"(use "all", "any" or a count in that range)");
    }
  }
  check_weights(node, children, path, report);
}

SUTRA_NOINLINE void Reader::not_a_node(const JsonRef& json, const Path* path) {
  if (json->is(Tag::string)) {
    report_.error(where(json, path), cat("the bare string ", in_quotes(json->text()), " stands where a node belongs"),
                  cat(R"(write {"action": )", in_quotes(json->text()), "}"));
  } else {
    mismatch(json, "a node", "an object",
             json->is(Tag::list) ? R"(to group nodes, write {"then": [...]})" : R"(for example {"action": "jump"})",
             path);
  }
}

void Reader::read_nodes(Nodes& nodes, const JsonRef& json, const Path* owner, std::string_view key,
                        std::size_t first_index) {
  const Override deeper(depth_, depth_ + 1);
  const auto items = one_or_many(*json);
  if (nodes.empty()) nodes.reserve(items.size());
  for (const Syntax& item : items) {
    const Path path = item_path(owner, key, first_index + nodes.size());
    if (too_deep(depth_, "nodes", json, owner)) return;
    read_node(nodes.emplace_back(), json.with(item), &path);
  }
}

void Reader::read_node(Node& node, const JsonRef& json, const Path* path) {
  NodeKeys keys;
  sort_node_keys(node, json, path, keys);
  const auto read_list = [&](const Syntax* value, Nodes& nodes, std::string_view key) {
    if (value == nullptr) return;
    nodes.clear();
    if (!value->is(Tag::null)) read_nodes(nodes, json.with(*value), path, key);
  };
  read_list(keys.children, node.children, info(node.kind).word);
  read_list(keys.then, node.then, "then");
  read_list(keys.otherwise, node.otherwise, "else");
  if (!unfinished_) check_shape(node, path, report_);
}

SUTRA_NOINLINE void Reader::sort_node_keys(Node& node, const JsonRef& json, const Path* path, NodeKeys& keys) {
  const bool fresh = !node.at;
  if (fresh) node.at = json;
  if (!json->is(Tag::object)) {
    node.has_then = true;  // It stands in as an empty list, so that its parent is not called empty too.
    return not_a_node(json, path);
  }
  std::vector<std::pair<NodeKind, const Syntax*>> kinds;
  const auto read_setting = [&](Key key, const JsonRef& value) {
    node.set(key,
             !value->is(Tag::null) && check_value(value, info(key).expects, info(key).word, path) ? value : JsonRef());
  };
  for (const Syntax& member : json->items()) {
    const std::string_view word = known_key(json, member, node_words(), node.notes, path);
    const bool null = member.is(Tag::null);
    if (word.empty()) continue;
    if (word == "if") {
      node.condition = null && !fresh ? nullptr : read_condition(json.with(member), path);
    } else if (word == "then" || word == "else") {
      (word == "then" ? keys.then : keys.otherwise) = &member;
      (word == "then" ? node.has_then : node.has_else) = !null;
    } else if (const NodeKind kind = kind_named(word); kind == NodeKind::none) {
      read_setting(key_named(word), json.with(member));
    } else if (!null || fresh) {
      kinds.emplace_back(kind, &member);
    } else if (kind == node.kind) {
      node.kind = NodeKind::none;
      node.subject = {};
      node.children.clear();
    } else if (kind == NodeKind::succeed) {
      node.set(Key::succeed, {});
    }
  }
  // Beside `parallel`, `succeed` is its count and not a decorator.
  std::sort(kinds.begin(), kinds.end());
  for (const auto& [kind, value] : kinds) {
    if (kind == NodeKind::succeed && node.kind == NodeKind::parallel) {
      read_setting(Key::succeed, json.with(*value));
      continue;
    }
    read_kind(node, kind, json.with(*value), path);
    if (node.kind == kind && info(kind).expects == Expects::nodes) keys.children = value;
  }
  if (node.kind != NodeKind::none || kinds.empty()) finish_node(node, path);
}

void Reader::read_kind(Node& node, NodeKind kind, const JsonRef& value, const Path* path) {
  if (node.kind != NodeKind::none && node.kind != kind) {
    report_.error(where_key(value, path),
                  cat("one node cannot be both ", in_quotes(info(node.kind).word), " and ", in_quotes(info(kind).word)),
                  "make it two nodes");
  } else if (check_value(value, info(kind).expects, info(kind).word, path)) {
    node.kind = kind;
    node.subject = value;
  } else {
    node.has_then = true;
  }
}

void Reader::finish_node(Node& node, const Path* path) {
  for (const auto& [key, value] : node.settings) {
    if (key == Key::id || info(node.kind).keys.has(key)) continue;
    const bool harmless = key == Key::data && value->items().empty();
    if (harmless) continue;
    report_.warning("unknown-key", where_key(value, path),
                    cat("the key ", in_quotes(info(key).word), " means nothing on this node and is ignored"),
                    cat("it goes with: ", kinds_that_take(key)));
  }
  if (node.has_else && !node.condition) {
    report_.warning("else-without-if", where(node.at, path), R"(this node has no "if", so its "else" never runs)",
                    R"(add an "if", or remove the "else")");
  }
}

}  // namespace sutra::detail
