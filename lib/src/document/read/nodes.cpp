#include <algorithm>
#include <sutra/limits.hpp>

#include "base/scope.hpp"
#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {
namespace {

bool has_use_for(const Node& node, const KeyRow& row, const Syntax& value) {
  if (row.with == "if") return node.condition != nullptr;
  // Sutra.js writes empty data on every node.
  return row.suits(node.kind) || (row.key == Key::data && value.is(Tag::object) && value.items().empty());
}

std::string home_of(const KeyRow& row) {
  return cat("it goes with: ", row.beside.empty() ? std::string(row.with) : kinds_beside(row),
             row.key == Key::options ? R"(; a subtree that declares options has its nodes under "tree")" : "");
}

/// Whether a decorator was given its number in the place of its node.
bool holds_its_number(NodeKind kind, const Syntax& value) {
  return value.cell.is_number() && row_of(kind).shape == Expects::nodes &&
         (takes_key(kind, Key::seconds) || takes_key(kind, Key::times));
}

/// The rest of the node is what it was meant to hold.
Advice advise_on_number(NodeKind kind, const JsonRef& node, const Syntax& number) {
  const std::string_view word = info(kind).word;
  const std::string_view unit = takes_key(kind, Key::seconds) ? "seconds" : "times";
  const std::string setting = cat(in_quotes(unit), ": ", to_text(number.cell));
  Advice advice = cat("write {", in_quotes(word), R"(: {"action": "..."}, )", setting, "}");
  const auto members = node->items();
  const bool has_work = std::any_of(members.begin(), members.end(), [&number](const Syntax& member) {
    return &member != &number && (member.key == "then" || kind_named(member.key) != NodeKind::none);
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

void check_main(const Node& node, const Path* path, Report& report) {
  const Node* main = node.main_child();
  if (main == nullptr) return;
  for (const Node& other : node.children) {
    if (&other == main || other.is_passed_over() || !other.flag(Key::main)) continue;
    report.error(where_key(other.get(Key::main), path), R"(this parallel has a "main" child already)",
                 Advice(R"(keep one; to end with either of two, put both in a main parallel with "succeed": "any")")
                     .offering(repair::remove("main")));
  }
  if (const JsonRef& quorum = node.get(Key::succeed))
    report.error(where_key(quorum, path), R"(a parallel with a "main" child ends as that does, and counts no others)",
                 Advice(R"(remove "succeed" or "main")").offering(repair::remove("succeed")));
}

void check_resume(const Node& node, const Path* path, Report& report) {
  // On a selector it is only a note.
  JsonRef resume = node.get(Key::resume);
  for (const JsonRef& note : node.notes) resume = note->key == info(Key::resume).word ? note : resume;
  if (resume && truthy(resume->cell) && node.flag(Key::reactive))
    report.error(where_key(resume, path),
                 R"(a reactive node starts from its first child on every tick, so it has no place to "resume" at)",
                 Advice(R"(remove one of the two; to keep a guard, put its "if" beside a sequence that resumes)")
                     .offering(repair::remove("resume")));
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
  if (!holds_nodes(node.kind) || node.kind == NodeKind::slot) return;
  if (node.kind == NodeKind::each && (!node.get(Key::in) || node.children.empty()))
    return report.error(where(node.at, path), R"("each" needs "in" and "do")",
                        R"(write {"each": "stop", "in": "route", "do": {"task": "walk"}})");
  check_scores(node, path, report);
  check_main(node, path, report);
  check_resume(node, path, report);
  const auto children = static_cast<std::size_t>(
      std::count_if(node.children.begin(), node.children.end(), [](const Node& child) { return !child.is_remark(); }));
  if (children == 0)
    return report.error(where(node.subject, path), cat("this ", in_quotes(kind.word), " is empty"),
                        "give it a node, or remove it");
  for (const Key key : {Key::seconds, Key::times}) {
    const KeyRow& row = info(key);
    if (row.needed_by.has(node.kind) && !node.get(key))
      report.error(where(node.at, path), cat(in_quotes(kind.word), " needs ", in_quotes(row.word)),
                   adding(row.word, row.first_value()));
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
  if (keys.children != nullptr) node.has_default = node.kind == NodeKind::slot && !keys.children->is(Tag::null);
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
  const NodeKind written = fresh ? kind_of_node(*json) : NodeKind::none;
  std::vector<std::pair<NodeKind, const Syntax*>> kinds;
  std::vector<std::pair<std::string_view, const Syntax*>> settings;
  for (const Syntax& member : json->items()) {
    const std::string_view word = known_key(json, member, Construct::node, node.notes, path);
    const bool null = member.is(Tag::null);
    if (word.empty()) continue;
    if (word == "if") {
      node.condition = null && !fresh ? nullptr : read_condition(json.with(member), path);
    } else if (word == "then" || word == "else") {
      (word == "then" ? keys.then : keys.otherwise) = &member;
      (word == "then" ? node.has_then : node.has_else) = !null;
    } else if (word == "finally") {
      keys.finally = &member;
    } else if (const NodeKind kind =
                   find_row(Construct::node, word, node.kind != NodeKind::none ? node.kind : written)->kind;
               kind == NodeKind::none) {
      settings.emplace_back(word, &member);
    } else if (!null || fresh) {
      kinds.emplace_back(kind, &member);
    } else if (kind == node.kind) {
      node.kind = NodeKind::none;
      node.subject = {};
      node.children.clear();
    }
  }
  std::sort(kinds.begin(), kinds.end());
  for (const auto& [kind, value] : kinds) {
    // An edit may have just given the node the kind that makes this word a setting.
    if (find_row(Construct::node, info(kind).word, node.kind)->kind != kind) {
      settings.emplace_back(info(kind).word, value);
      continue;
    }
    read_kind(node, kind, json, *value, path);
    if (node.kind == kind && row_of(kind).shape == Expects::nodes) keys.children = value;
  }
  // A node whose kind was refused has no kind to judge its other keys by.
  if (node.kind == NodeKind::none && !kinds.empty()) return;
  for (const auto& [word, value] : settings) {
    const KeyRow& row = *find_row(Construct::node, word, node.kind);
    if (row.kind == NodeKind::none)
      read_setting(node, row, json.with(*value), path, keys);
    else
      read_kind(node, row.kind, json, *(keys.children = value), path);
  }
  finish_node(node, path, keys);
}

void Reader::read_setting(Node& node, const KeyRow& row, const JsonRef& value, const Path* path, NodeKeys& keys) {
  std::erase_if(node.notes, [&row](const JsonRef& note) { return note->key == row.word; });
  node.set(row.key, {});
  if (row.shape == Expects::nodes && row.suits(node.kind)) keys.children = value.syntax;
  if (value->is(Tag::null)) return;
  if (!has_use_for(node, row, *value)) return idle_key(value, row, home_of(row), node.notes, path);
  if (!check_value(value, row, path)) return;
  if (row.holds == Construct::slots) keys.slots = value.syntax;
  if (row.key != Key::none) node.set(row.key, value);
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
    if (row_of(kind).shape == Expects::nodes && !value.has_items())
      advice = Advice(cat("call it ", in_quotes(cat("x-", value.key)), " if it is a note"))
                   .keeping(repair::make_note(value.key));
    report_.error(where_key(subject, path),
                  cat("one node cannot be both ", in_quotes(info(node.kind).word), " and ", in_quotes(described.word)),
                  std::move(advice));
  } else if (check_value(subject, row_of(kind), path)) {
    node.kind = kind;
    node.subject = subject;
    calls_subtree_ = calls_subtree_ || kind == NodeKind::subtree;
  } else {
    node.has_then = true;
  }
}

void Reader::finish_node(Node& node, const Path* path, NodeKeys& keys) {
  // An edit that changes a node's kind or removes its `if` can leave older keys with nothing to do.
  for (std::size_t i = node.settings.size(); i-- > 0;) {
    const auto [key, value] = node.settings[i];
    if (!has_use_for(node, info(key), *value)) read_setting(node, info(key), value, path, keys);
  }
  if (const JsonRef& id = node.get(Key::id); id && node.kind == NodeKind::attach && !check_computed(id, path, 0))
    node.set(Key::id, {});
  for (const JsonRef& name : node.loop_variables()) {
    if (check_name(name->text(), "variable", where(name, path), report_) && name.syntax != node.subject.syntax &&
        name->text() == node.name()) {
      report_.error(where(name, path), "the index has the name of the item",
                    R"(give it its own, such as "index": "i")");
    }
  }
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
