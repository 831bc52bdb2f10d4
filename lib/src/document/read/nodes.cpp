#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

constexpr Keys keys_of_any_node{Key::id, Key::name, Key::disabled, Key::score};

/// Those of any node, and each that some kind takes. `succeed` is also a kind, and is read as one.
const std::vector<Key>& node_keys() {
  static const std::vector<Key> keys = [] {
    std::vector<Key> all{Key::id, Key::name, Key::disabled, Key::score, Key::recheck};
    for (std::size_t i = 0; i < key_descriptors.size(); ++i) {
      const auto key = static_cast<Key>(i);
      const auto takes = [key](const NodeDescriptor& kind) { return kind.keys.has(key); };
      if (key != Key::succeed && std::any_of(node_descriptors.begin(), node_descriptors.end(), takes))
        all.push_back(key);
    }
    return all;
  }();
  return keys;
}

NodeKind kind_named(std::string_view word) {
  const auto found = std::find_if(node_descriptors.begin(), node_descriptors.end(),
                                  [word](const NodeDescriptor& kind) { return kind.word == word; });
  return found == node_descriptors.end() ? NodeKind::none : static_cast<NodeKind>(found - node_descriptors.begin());
}

Key key_named(std::string_view word) {
  return *std::find_if(node_keys().begin(), node_keys().end(), [word](Key key) { return info(key).word == word; });
}

bool has_use_for(const Node& node, Key key, const Syntax& value) {
  if (key == Key::recheck) return node.condition != nullptr;
  // Sutra.js writes empty data on every node.
  const bool is_empty_data = key == Key::data && value.is(Tag::object) && value.items().empty();
  return keys_of_any_node.has(key) || info(node.kind).keys.has(key) || is_empty_data;
}

std::string home_of(Key key) {
  Names kinds = key == Key::recheck ? Names{"if"} : Names();
  for (const NodeDescriptor& kind : node_descriptors) {
    if (kind.keys.has(key)) kinds.push_back(kind.word);
  }
  return cat("it goes with: ", join(kinds, ", "),
             key == Key::options ? R"(; a subtree that declares options has its nodes under "tree")" : "");
}

/// Whether a decorator was given its number in the place of its node.
bool holds_its_number(NodeKind kind, const Syntax& value) {
  const NodeDescriptor& described = info(kind);
  return value.cell.is_number() && described.expects == Expects::nodes &&
         (described.keys.has(Key::seconds) || described.keys.has(Key::times));
}

/// The rest of the node is what it was meant to hold.
Advice advise_on_number(NodeKind kind, const JsonRef& node, const Syntax& number) {
  const std::string_view word = info(kind).word;
  const std::string_view unit = info(kind).keys.has(Key::seconds) ? "seconds" : "times";
  const std::string setting = cat(in_quotes(unit), ": ", to_text(number.cell));
  Advice advice = cat("write {", in_quotes(word), R"(: {"action": "..."}, )", setting, "}");
  const auto members = node->items();
  const bool has_work = std::any_of(members.begin(), members.end(), [&number](const Syntax& member) {
    return &member != &number &&
           (member.key == "then" || (member.key != "if" && kind_named(member.key) != NodeKind::none));
  });
  // The parent reads a score from its own child, and an `else` could belong inside the decorator or around it.
  if (!has_work || node->find("score") != nullptr || node->find("else") != nullptr || node->find(unit) != nullptr)
    return advice;
  Repair wrap = repair::wrap_value(word, setting).at(place_of(node));
  std::string title = wrap.title;
  return std::move(advice).changing(std::move(wrap).with(repair::remove(word), std::move(title)));
}

Advice adding(std::string_view key, std::string_view json) {
  return Advice(cat("add ", in_quotes(key), ": ", json)).offering(repair::add_member(key, json));
}

void check_weights(const Node& node, std::size_t children, const Path* path, Report& report) {
  const JsonRef& weights = node.get(Key::weights);
  if (!weights) return;
  if (!node.flag(Key::shuffle)) {
    report.error(where(weights, path), R"("weights" only bias a shuffle)", adding("shuffle", "true"));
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

const Names& words_of_node() {
  static const Names words = [] {
    Names all{"then", "else", "do", "slots"};
    for (const NodeDescriptor& kind : std::span(node_descriptors).subspan(1)) all.push_back(kind.word);
    for (const Key key : node_keys()) all.push_back(info(key).word);
    return all;
  }();
  return words;
}

void check_shape(const Node& node, const Path* path, Report& report) {
  const NodeDescriptor& kind = info(node.kind);
  if (!holds_nodes(node.kind)) return;
  if (node.kind == NodeKind::each && (!node.get(Key::in) || node.children.empty()))
    return report.error(where(node.at, path), R"("each" needs "in" and "do")",
                        R"(write {"each": "stop", "in": "route", "do": {"task": "walk"}})");
  if (node.kind == NodeKind::limit && !node.get(Key::times))
    report.error(where(node.at, path), R"("limit" needs "times")", adding("times", "3"));
  check_scores(node, path, report);
  const auto children = static_cast<std::size_t>(
      std::count_if(node.children.begin(), node.children.end(), [](const Node& child) { return !child.is_remark(); }));
  if (children == 0)
    return report.error(where(node.subject, path), cat("this ", in_quotes(kind.word), " is empty"),
                        "give it a node, or remove it");
  if (kind.keys.has(Key::seconds) && !node.get(Key::seconds)) {
    report.error(where(node.at, path), cat(in_quotes(kind.word), R"( needs "seconds")"), adding("seconds", "1.5"));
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
    report_.error(
        where(json, path), cat("the bare string ", in_quotes(json->text()), " stands where a node belongs"),
        Advice(cat(R"(write {"action": )", in_quotes(json->text()), "}")).offering(repair::wrap_value("action")));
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
  std::vector<std::pair<Key, const Syntax*>> settings;
  const Syntax* body = nullptr;
  for (const Syntax& member : json->items()) {
    const std::string_view word = known_key(json, member, words_of_node(), node.notes, path, words_of_block());
    const bool null = member.is(Tag::null);
    if (word.empty()) continue;
    if (word == "if") {
      node.condition = null && !fresh ? nullptr : read_condition(json.with(member), path);
    } else if (word == "then" || word == "else") {
      (word == "then" ? keys.then : keys.otherwise) = &member;
      (word == "then" ? node.has_then : node.has_else) = !null;
    } else if (word == "finally") {
      keys.finally = &member;
    } else if (word == "do" || word == "slots") {
      (word == "do" ? body : keys.slots) = &member;
    } else if (const NodeKind kind = kind_named(word); kind == NodeKind::none) {
      settings.emplace_back(key_named(word), &member);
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
      settings.emplace_back(Key::succeed, value);
      continue;
    }
    read_kind(node, kind, json, *value, path);
    if (node.kind == kind && info(kind).expects == Expects::nodes) keys.children = value;
  }
  // A node whose kind was refused has no kind to judge its other keys by.
  if (node.kind == NodeKind::none && !kinds.empty()) {
    keys.slots = nullptr;
    return;
  }

  for (const auto& [key, value] : settings) read_setting(node, key, json.with(*value), path);
  if (node.kind == NodeKind::each && body != nullptr)
    keys.children = body;
  else if (body != nullptr && !body->is(Tag::null))
    idle_key(json.with(*body), Expects::nodes, "it goes with: each", node.notes, path);
  if (keys.slots != nullptr && !keys.slots->is(Tag::null)) {
    const JsonRef slots = json.with(*keys.slots);
    if (node.kind != NodeKind::subtree)
      idle_key(slots, Expects::object, "it goes with: subtree", node.notes, path);
    else if (!slots->is(Tag::object))
      mismatch(slots, R"("slots")", "an object of nodes", R"(for example "slots": {"work": {"task": "shoot"}})", path);
    if (node.kind != NodeKind::subtree || !slots->is(Tag::object)) keys.slots = nullptr;
  }
  finish_node(node, path);
}

void Reader::read_setting(Node& node, Key key, const JsonRef& value, const Path* path) {
  const KeyDescriptor& described = info(key);
  std::erase_if(node.notes, [&described](const JsonRef& note) { return note->key == described.word; });
  node.set(key, {});
  if (value->is(Tag::null)) return;
  if (!has_use_for(node, key, *value))
    idle_key(value, described.expects, home_of(key), node.notes, path);
  else if (check_value(value, described.expects, described.word, path))
    node.set(key, value);
}

SUTRA_NOINLINE void Reader::read_slots(Node& node, const JsonRef& slots, const Path* path) {
  node.slots.clear();
  for (const Syntax& member : slots->items()) {
    Filling& slot = node.fill(member.key);
    slot.at = slots.with(member);
    read_nodes(slot.nodes, slot.at, path, slot.key);
  }
}

void Reader::read_kind(Node& node, NodeKind kind, const JsonRef& json, const Syntax& value, const Path* path) {
  const NodeDescriptor& described = info(kind);
  const JsonRef subject = json.with(value);
  if (holds_its_number(kind, value)) {
    report_.error(where(subject, path),
                  cat(in_quotes(described.word), " holds a node, and its number stands beside it"),
                  advise_on_number(kind, json, value));
    node.has_then = true;
  } else if (node.kind != NodeKind::none && node.kind != kind) {
    Advice advice = "make it two nodes";
    // Free text or a flag cannot be a node, so it is a note.
    if (described.expects == Expects::nodes && !value.has_items())
      advice = Advice(cat("call it ", in_quotes(cat("x-", value.key)), " if it is a note"))
                   .keeping(repair::make_note(value.key));
    report_.error(where_key(subject, path),
                  cat("one node cannot be both ", in_quotes(info(node.kind).word), " and ", in_quotes(described.word)),
                  std::move(advice));
  } else if (check_value(subject, described.expects, described.word, path)) {
    if (kind == NodeKind::each) static_cast<void>(check_name(value.text(), "variable", where(subject, path), report_));
    node.kind = kind;
    node.subject = subject;
    calls_subtree_ = calls_subtree_ || kind == NodeKind::subtree;
  } else {
    node.has_then = true;
  }
}

void Reader::finish_node(Node& node, const Path* path) {
  // An edit that changes a node's kind or removes its `if` can leave older keys with nothing to do.
  for (std::size_t i = node.settings.size(); i-- > 0;) {
    const auto [key, value] = node.settings[i];
    if (!has_use_for(node, key, *value)) read_setting(node, key, value, path);
  }
  if (const JsonRef& id = node.get(Key::id); id && node.kind == NodeKind::attach && !check_computed(id, path, 0))
    node.set(Key::id, {});
  // Sutra.js leaves a condition that is a function out of its export.
  if (node.has_then && !node.condition && node.kind == NodeKind::none && node.at->find("sutraPath") != nullptr) {
    report_.error(where(node.at, path),
                  R"(this node of a Sutra.js export has "then" and no "if", so its condition is lost)",
                  Advice(R"(it was probably an inline function; write it again as "if", or write "if": true)")
                      .offering(repair::add_member("if", "true")));
  } else if (node.has_else && !node.condition) {
    report_.warning("else-without-if", where(node.at, path), R"(this node has no "if", so its "else" never runs)",
                    R"(add an "if", or remove the "else")");
  }
}

}  // namespace sutra::detail
