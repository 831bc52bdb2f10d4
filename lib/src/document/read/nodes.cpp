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
      if (key != Key::data && key != Key::succeed && !is_later(key) &&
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
    for (std::size_t kind = 1; !is_later(static_cast<NodeKind>(kind)); ++kind)
      all.push_back(node_descriptors[kind].word);
    for (const Key key : node_keys()) all.push_back(info(key).word);
    return all;
  }();
  return words;
}

/// The keys of format version 2 that a node may have.
constexpr std::array later_node_keys{Key::name,    Key::disabled, Key::score, Key::bias,   Key::in,        Key::out,
                                     Key::stagger, Key::recheck,  Key::halt,  Key::shared, Key::started_by};
constexpr std::array later_kinds{NodeKind::each, NodeKind::every, NodeKind::limit, NodeKind::await, NodeKind::slot};
constexpr Keys keys_of_any_node{Key::id, Key::name, Key::disabled, Key::score, Key::recheck};

const Names& later_node_words() {
  static const Names words = [] {
    Names all{"do", "finally", "slots"};
    for (const NodeKind kind : later_kinds) all.push_back(info(kind).word);
    for (const Key key : later_node_keys) all.push_back(info(key).word);
    return all;
  }();
  return words;
}

bool is_later_word(std::string_view key) {
  return std::find(later_node_words().begin(), later_node_words().end(), key) != later_node_words().end();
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

/// The right form, for a decorator that was given its number in the place of its node. Empty for anything else.
std::string decorator_form(NodeKind kind, const Syntax& value) {
  const NodeDescriptor& described = info(kind);
  if (!value.cell.is_number() || described.expects != Expects::nodes) return {};
  if (!described.keys.has(Key::seconds) && !described.keys.has(Key::times)) return {};
  return cat("write {", in_quotes(described.word), R"(: {"action": "..."}, )",
             described.keys.has(Key::seconds) ? R"("seconds": )" : R"("times": )", to_text(value.cell), "}");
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

void check_scores(const Node& node, const Path* path, Report& report) {
  const auto scored = [](const Node& child) { return !child.is_passed_over() && child.get(Key::score); };
  if (node.kind != NodeKind::selector || std::none_of(node.children.begin(), node.children.end(), scored)) return;
  if (node.flag(Key::shuffle))
    report.error(where(node.get(Key::shuffle), path), "a selector cannot both shuffle and go by score",
                 R"(remove "shuffle", and add some random() to the scores)");
  for (const Node& child : node.children) {
    if (child.is_passed_over() || child.get(Key::score)) continue;
    report.error(where(child.at, path), R"(this child has no "score", and others of its selector have)",
                 R"(give it one; a small constant such as 0.01 makes it the last resort)");
  }
}

}  // namespace

/// The keys of a node that hold other nodes. They are read last, once the bulky work is off the stack.
struct Reader::NodeKeys {
  const Syntax* children = nullptr;
  const Syntax* then = nullptr;
  const Syntax* otherwise = nullptr;
  const Syntax* finally = nullptr;
  const Syntax* slots = nullptr;
};

void check_shape(const Node& node, const Path* path, Report& report) {
  const NodeDescriptor& kind = info(node.kind);
  if (!holds_nodes(node.kind)) return;
  if (node.kind == NodeKind::each && (!node.get(Key::in) || node.children.empty()))
    return report.error(where(node.at, path), R"("each" needs "in" and "do")",
                        R"(write {"each": "stop", "in": "route", "do": {"task": "walk"}})");
  if (node.kind == NodeKind::limit && !node.get(Key::times))
    report.error(where(node.at, path), R"("limit" needs "times")", R"(add "times": 3)");
  check_scores(node, path, report);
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
  read_list(keys.children, node.children, children_word(node.kind));
  if (keys.slots != nullptr) read_slots(node, json.with(*keys.slots), path);
  read_list(keys.then, node.then, "then");
  read_list(keys.otherwise, node.otherwise, "else");
  read_list(keys.finally, node.finally, "finally");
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
    if (is_later_word(member.key)) continue;
    const std::string_view word = known_key(json, member, node_words(), node.notes, path, later_node_words());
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
  read_later_kind(node, json, !kinds.empty(), path, keys);
  for (const Syntax& member : json->items()) {
    if (is_later_word(member.key)) read_later_key(node, json.with(member), path, keys);
  }
  if (node.kind != NodeKind::none || kinds.empty()) finish_node(node, path);
}

void Reader::read_later_kind(Node& node, const JsonRef& json, bool has_kind, const Path* path, NodeKeys& keys) {
  for (const NodeKind kind : later_kinds) {
    const Syntax* value = json->find(info(kind).word);
    if (value == nullptr) continue;
    if (value->is(Tag::null) && kind == node.kind) {
      node.kind = NodeKind::none;
      node.subject = {};
      node.children.clear();
    } else if (std::string form = decorator_form(kind, *value); !form.empty()) {
      ignore_key(json.with(*value), node.notes, "holds a number where its node belongs", std::move(form), path);
    } else if (has_kind || (node.kind != NodeKind::none && !is_later(node.kind))) {
      ignore_key(json.with(*value), node.notes, "stands beside another kind of node",
                 "make it a node of its own, around the other or next to it", path);
    } else if (check_later_value(json.with(*value), info(kind).expects, node.notes, path)) {
      read_kind(node, kind, json.with(*value), path);
      if (node.kind == kind && info(kind).expects == Expects::nodes) keys.children = value;
      if (kind == NodeKind::each)
        static_cast<void>(check_name(value->text(), "variable", where(json.with(*value), path), report_));
    }
  }
}

void Reader::read_later_key(Node& node, const JsonRef& member, const Path* path, NodeKeys& keys) {
  const std::string_view word = member->key;
  const bool null = member->is(Tag::null);
  const auto goes_with = [&](bool fits, std::string_view others) {
    if (!fits && !null)
      ignore_key(member, node.notes, "means nothing on this node", cat("it goes with: ", others), path);
    return fits;
  };
  const auto has_shape = [&](Expects expects) { return null || check_later_value(member, expects, node.notes, path); };
  if (word == "finally") {
    if (has_shape(Expects::nodes)) keys.finally = member.syntax;
  } else if (word == "do") {
    if (goes_with(node.kind == NodeKind::each, "each")) keys.children = member.syntax;
  } else if (word == "slots") {
    if (!null && !member->is(Tag::object))
      ignore_key(member, node.notes, "is not an object of nodes", R"(for example "slots": {"work": {"task": "shoot"}})",
                 path);
    else if (goes_with(node.kind == NodeKind::subtree, "subtree"))
      keys.slots = member.syntax;
  }
  for (const Key key : later_node_keys) {
    if (word != info(key).word) continue;
    const bool fits = key == Key::recheck
                          ? goes_with(node.condition != nullptr, "if")
                          : keys_of_any_node.has(key) || goes_with(info(node.kind).keys.has(key), kinds_that_take(key));
    node.set(key, fits && !null && has_shape(info(key).expects) ? member : JsonRef());
  }
}

SUTRA_NOINLINE void Reader::read_slots(Node& node, const JsonRef& slots, const Path* path) {
  node.slots.clear();
  for (const Syntax& member : slots->items()) {
    Filling& slot = node.fill(member.key);
    slot.at = slots.with(member);
    read_nodes(slot.nodes, slot.at, path, slot.key);
  }
}

void Reader::read_kind(Node& node, NodeKind kind, const JsonRef& value, const Path* path) {
  if (std::string form = decorator_form(kind, *value); !form.empty()) {
    report_.error(where(value, path), cat(in_quotes(info(kind).word), " holds a node, and its number stands beside it"),
                  std::move(form));
    node.has_then = true;
  } else if (node.kind != NodeKind::none && node.kind != kind) {
    report_.error(where_key(value, path),
                  cat("one node cannot be both ", in_quotes(info(node.kind).word), " and ", in_quotes(info(kind).word)),
                  "make it two nodes");
  } else if (check_value(value, info(kind).expects, info(kind).word, path)) {
    node.kind = kind;
    node.subject = value;
    calls_subtree_ = calls_subtree_ || kind == NodeKind::subtree;
  } else {
    node.has_then = true;
  }
}

void Reader::finish_node(Node& node, const Path* path) {
  for (const auto& [key, value] : node.settings) {
    if (keys_of_any_node.has(key) || info(node.kind).keys.has(key)) continue;
    const bool harmless = key == Key::data && value->items().empty();
    if (harmless) continue;
    report_.warning("unknown-key", where_key(value, path),
                    cat("the key ", in_quotes(info(key).word), " means nothing on this node and is ignored"),
                    cat("it goes with: ", kinds_that_take(key),
                        key == Key::options ? R"(; a subtree that declares options has its nodes under "tree")" : ""));
  }
  if (const JsonRef& id = node.get(Key::id); id && node.kind == NodeKind::attach && !check_computed(id, path, 0))
    node.set(Key::id, {});
  // Sutra.js leaves a condition that is a function out of its export.
  if (node.has_then && !node.condition && node.kind == NodeKind::none && node.at->find("sutraPath") != nullptr) {
    report_.warning("lost-condition", where(node.at, path),
                    R"(this node of a Sutra.js export has "then" and no "if", so it always runs)",
                    R"(its condition was probably an inline function; write it again as "if", or remove "sutraPath")");
  } else if (node.has_else && !node.condition) {
    report_.warning("else-without-if", where(node.at, path), R"(this node has no "if", so its "else" never runs)",
                    R"(add an "if", or remove the "else")");
  }
}

}  // namespace sutra::detail
