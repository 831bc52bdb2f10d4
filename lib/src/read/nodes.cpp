#include <algorithm>
#include <sutra/limits.hpp>

#include "read/reader.hpp"
#include "support/scope.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

constexpr std::array node_keys{Key::data,     Key::id,       Key::options, Key::times,  Key::seconds,
                               Key::duration, Key::reactive, Key::shuffle, Key::weights};

const Names& node_words() {
  static const Names words = [] {
    Names all{"then", "else"};
    for (std::size_t kind = 1; kind < kind_infos.size(); ++kind) all.push_back(kind_infos[kind].word);
    for (const Key key : node_keys) all.push_back(info(key).word);
    return all;
  }();
  return words;
}

Kind kind_named(std::string_view word) {
  const auto* found =
      std::find_if(kind_infos.begin(), kind_infos.end(), [word](const KindInfo& kind) { return kind.word == word; });
  return found == kind_infos.end() ? Kind::none : static_cast<Kind>(found - kind_infos.begin());
}

Key key_named(std::string_view word) {
  return static_cast<Key>(
      std::find_if(key_infos.begin(), key_infos.end(), [word](const KeyInfo& key) { return key.word == word; }) -
      key_infos.begin());
}

std::string kinds_that_take(Key key) {
  Names kinds;
  for (const KindInfo& kind : kind_infos) {
    if (kind.keys.has(key)) kinds.push_back(kind.word);
  }
  return join(kinds, ", ");
}

void check_weights(const Node& node, std::size_t children, const Path* path, Report& report) {
  const Piece& weights = node.get(Key::weights);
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
  const KindInfo& kind = info(node.kind);
  if (kind.expects != Expects::nodes) return;
  const auto children = static_cast<std::size_t>(
      std::count_if(node.children.begin(), node.children.end(), [](const Node& child) { return !child.is_remark(); }));
  if (children == 0)
    return report.error(where(node.subject, path), cat("this ", in_quotes(kind.word), " is empty"),
                        "give it a node, or remove it");
  if (kind.keys.has(Key::seconds) && !node.get(Key::seconds)) {
    report.error(where(node.at, path), cat(in_quotes(kind.word), R"( needs "seconds")"), R"(add "seconds": 1.5)");
  }
  if (const Piece& quorum = node.get(Key::succeed); quorum && quorum->cell.is_number()) {
    if (quorum->cell.to_double() < 1 || quorum->cell.to_double() > static_cast<double>(children)) {
      report.error(where(quorum, path),
                   cat(R"("succeed" is )", to_text(quorum->cell), ", but it must be from 1 to the number of children, ",
                       grouped(children)),
                   R"(use "all", "any" or a count in that range)");
    }
  }
  check_weights(node, children, path, report);
}

SUTRA_NOINLINE void Reader::not_a_node(const Piece& json, const Path* path) {
  if (json->is(Tag::string)) {
    report_.error(where(json, path), cat("the bare string ", in_quotes(json->text()), " stands where a node belongs"),
                  cat(R"(write {"action": )", in_quotes(json->text()), "}"));
  } else {
    mismatch(json, "a node", "an object",
             json->is(Tag::list) ? R"(to group nodes, write {"then": [...]})" : R"(for example {"action": "jump"})",
             path);
  }
}

void Reader::read_nodes(Nodes& nodes, const Piece& json, const Path* owner, std::string_view key,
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

void Reader::read_node(Node& node, const Piece& json, const Path* path) {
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

SUTRA_NOINLINE void Reader::sort_node_keys(Node& node, const Piece& json, const Path* path, NodeKeys& keys) {
  const bool fresh = !node.at;
  if (fresh) node.at = json;
  if (!json->is(Tag::object)) {
    node.has_then = true;  // It stands in as an empty list, so that its parent is not called empty too.
    return not_a_node(json, path);
  }
  std::vector<std::pair<Kind, const Syntax*>> kinds;
  const auto read_setting = [&](Key key, const Piece& value) {
    node.set(key,
             !value->is(Tag::null) && check_value(value, info(key).expects, info(key).word, path) ? value : Piece());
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
    } else if (const Kind kind = kind_named(word); kind == Kind::none) {
      read_setting(key_named(word), json.with(member));
    } else if (!null || fresh) {
      kinds.emplace_back(kind, &member);
    } else if (kind == node.kind) {
      node.kind = Kind::none;
      node.subject = {};
      node.children.clear();
    } else if (kind == Kind::succeed) {
      node.set(Key::succeed, {});
    }
  }
  // Beside `parallel`, `succeed` is its count and not a decorator.
  std::sort(kinds.begin(), kinds.end());
  for (const auto& [kind, value] : kinds) {
    if (kind == Kind::succeed && node.kind == Kind::parallel) {
      read_setting(Key::succeed, json.with(*value));
      continue;
    }
    read_kind(node, kind, json.with(*value), path);
    if (node.kind == kind && info(kind).expects == Expects::nodes) keys.children = value;
  }
  if (node.kind != Kind::none || kinds.empty()) finish_node(node, path);
}

void Reader::read_kind(Node& node, Kind kind, const Piece& value, const Path* path) {
  if (node.kind != Kind::none && node.kind != kind) {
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
