// The fluent API's edits.
#include <sutra/builder.hpp>

#include "api/edit.hpp"
#include "base/text.hpp"
#include "document/locate.hpp"

namespace sutra::detail {

/// One fluent call. A mistake waits for the next compile, and the calls that build on the failed one do nothing.
class CursorEdit {
 public:
  static constexpr std::uint64_t broken = UINT64_MAX;

  explicit CursorEdit(const Cursor& from) : cursor(from), engine_(*from.engine_), edit_(engine_) {
    edit_.reader.allow_unfinished_nodes();
    Result<Location> found = locate(engine_.source.document, cursor.list_, Intent::build);
    if (found && found->index)
      edit_.report.error({}, cat(in_quotes(cursor.list_), " is a node, not a list"),
                         "add .then, or leave out the index");
    else if (found)
      top_ = std::move(*found);
    edit_.report.add(found.diagnostics());
  }

  /// Goes to the node with this serial number. Null if it is gone.
  Node* find(std::uint64_t serial) {
    at_ = top_;
    if (top_.list != nullptr && serial != broken && search(*top_.list, serial)) return at_.node();
    if (top_.list != nullptr && serial != broken)
      fail("this chain adds to a node that is no longer in the rules",
           "start a new chain after removing nodes or loading a file");
    return nullptr;
  }

  /// The innermost `when` of the open chain.
  Node* open_branch() {
    Node* node = find(cursor.head_);
    while (node != nullptr && is_link(*node)) node = descend(*node, node->then, 0);
    return node;
  }

  /// Goes to the list that the scope's own rules go in.
  bool go_to_scope() {
    at_ = top_;
    if (cursor.owner_ == 0) return top_.list != nullptr;
    Node* owner = find(cursor.owner_);
    if (owner != nullptr) descend(*owner, side_of(*owner, cursor.owner_side_), 0);
    return owner != nullptr;
  }

  /// Goes to the list that the next node goes in.
  bool go_to_target() {
    if (cursor.map_ == 0 && cursor.head_ == 0) return go_to_scope();
    Node* owner = cursor.map_ != 0 ? find(cursor.map_) : open_branch();
    if (owner != nullptr) descend(*owner, side_of(*owner, cursor.map_ != 0 ? Cursor::Side::then : cursor.side_), 0);
    return owner != nullptr;
  }

  /// Adds to the list that it is at, and gives the last of the new nodes.
  Node* append(const Literal& json) {
    const std::size_t index = end_of(*at_.list);
    edit_.reader.start_at_depth(at_.depth);
    Nodes added;
    if (const JsonRef piece = edit_.piece_or_text(json))
      edit_.reader.read_nodes(added, piece, nullptr, at_.list_path, index);
    if (!edit_.fine() || added.empty()) return nullptr;
    for (Node& node : added) mark(node);
    cursor.last_ = added.back().authoring.serial;
    at_.note_filled();
    const auto first = at_.list->insert(at_.list->begin() + static_cast<std::ptrdiff_t>(index),
                                        std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
    return &*(first + std::ssize(added) - 1);
  }

  Node* add(const Literal& json) {
    cursor.last_ = broken;
    return go_to_target() ? append(json) : nullptr;
  }

  void overlay(Node& node, const Literal& keys) {
    const Path path = item_path(nullptr, at_.list_path, at_.index.value_or(0));
    if (const JsonRef piece = edit_.piece(keys)) edit_.reader.read_node(node, piece, &path);
  }

  /// An `otherwise` belongs to the whole chain, so the chain becomes one `if` over all its conditions.
  static void join_chain(Node& head) {
    if (!is_link(head)) return;
    Condition all{.form = Condition::Form::all, .bare_list = true, .at = head.condition->at};
    for (bool more = true; more;) {
      if (head.condition->bare_list)
        all.parts.insert(all.parts.end(), head.condition->parts.begin(), head.condition->parts.end());
      else
        all.parts.push_back(*head.condition);
      more = is_link(head);
      if (!more) break;
      Node inner = std::move(head.then.front());
      head.condition = inner.condition;
      head.has_then = inner.has_then;
      head.then = std::move(inner.then);
      for (const auto& [key, value] : inner.settings) head.set(key, value);
      head.finally.insert(head.finally.begin(), inner.finally.begin(), inner.finally.end());
      head.notes.insert(head.notes.end(), inner.notes.begin(), inner.notes.end());
    }
    head.condition = std::make_shared<Condition>(std::move(all));
  }

  void fail(std::string message, std::string fix) { edit_.report.error({}, std::move(message), std::move(fix)); }

  Cursor finish() {
    engine_.source.built_in_code = engine_.source.unsettled = true;
    edit_.finish_quietly();
    engine_.changed();
    return std::move(cursor);
  }

  Cursor cursor;

 private:
  static bool is_link(const Node& node) {
    return node.then.size() == 1 && node.then.front().authoring.chained && !node.has_else;
  }

  Nodes& side_of(Node& node, Cursor::Side side) const {
    if (side == Cursor::Side::finally) return node.finally;
    if (side == Cursor::Side::slot) return node.fill(cursor.owner_slot_).nodes;
    if (side == Cursor::Side::children) return node.children;
    return side == Cursor::Side::then ? node.then : node.otherwise;
  }

  /// A serial number also tells the checker that the node's shape has not been checked yet.
  void mark(Node& node) {
    each_list(node, [this](std::string_view, Nodes& list) {
      for (Node& inner : list) mark(inner);
    });
    node.authoring.serial = ++engine_.source.serial;
  }

  Node* descend(Node& node, Nodes& list, std::size_t index) {
    each_list(node, [&](std::string_view key, const Nodes& each) {
      if (&each == &list) at_.list_path += cat("[", std::to_string(at_.index.value_or(0)), "].", key);
    });
    at_.above.push_back({&node, &list});
    at_.list = &list;
    at_.index = index;
    ++at_.depth;
    return at_.node();
  }

  /// From the back, where the newest nodes are.
  static bool trail_to(Nodes& list, std::uint64_t serial, std::vector<std::pair<Nodes*, std::size_t>>& trail) {
    for (std::size_t i = list.size(); i-- > 0;) {
      trail.emplace_back(&list, i);
      Node& node = list[i];
      if (node.authoring.serial == serial || trail_to(node.otherwise, serial, trail) ||
          trail_to(node.then, serial, trail) || trail_to(node.children, serial, trail) ||
          trail_to(node.finally, serial, trail))
        return true;
      for (Filling& slot : node.slots) {
        if (trail_to(slot.nodes, serial, trail)) return true;
      }
      trail.pop_back();
    }
    return false;
  }

  bool search(Nodes& list, std::uint64_t serial) {
    std::vector<std::pair<Nodes*, std::size_t>> trail;
    if (!trail_to(list, serial, trail)) return false;
    at_.index = trail.front().second;
    for (std::size_t i = 1; i < trail.size(); ++i) descend(*at_.node(), *trail[i].first, trail[i].second);
    return true;
  }

  Engine& engine_;
  Edit edit_;
  Location top_;
  Location at_;
};

Cursor Cursor::when(const Literal& condition) const {
  CursorEdit edit(map_ != 0 ? here() : *this);
  Cursor& next = edit.cursor;
  const Node* open = next.head_ != 0 ? edit.open_branch() : nullptr;
  const bool nests = open != nullptr && !open->has_then && !open->has_else;
  next.side_ = Side::then;
  if (!nests) next.head_ = 0;
  Node* added = edit.add(Literal::object().add("if", condition));
  if (added != nullptr) added->authoring.chained = nests;
  if (added == nullptr || !nests) next.head_ = next.last_;
  return edit.finish();
}

Cursor Cursor::then() const {
  Cursor next = *this;
  if (side_ == Side::otherwise && map_ == 0) next.side_ = Side::then;
  return next;
}

Cursor Cursor::otherwise() const {
  CursorEdit edit(*this);
  edit.cursor.side_ = Side::otherwise;
  edit.cursor.map_ = 0;
  if (head_ == 0) {
    edit.fail("otherwise() has no when() before it", "chain it: when(condition).then(...).otherwise(...)");
    edit.cursor.head_ = CursorEdit::broken;
  } else if (Node* head = edit.find(head_)) {
    CursorEdit::join_chain(*head);
    head->has_else = true;
  }
  return edit.finish();
}

Cursor Cursor::add(const Literal& nodes) const {
  CursorEdit edit(*this);
  edit.add(nodes);
  return edit.finish();
}

Cursor Cursor::add(std::string_view kind, const Literal& value, std::string_view key, const Literal& extra) const {
  Literal node = Literal::object().add(kind, value);
  return add(extra.exists() ? node.add(key, extra) : node);
}

Cursor Cursor::add_action_or_subtree(std::string_view name, const Literal& data) const {
  CursorEdit edit(add("action", name, "data", data));
  if (Node* added = edit.find(edit.cursor.last_)) added->authoring.maybe_subtree = true;
  return edit.finish();
}

Cursor Cursor::add_map(std::string_view name) const {
  Cursor next = add("map", name);
  next.map_ = next.last_;
  return next;
}

Cursor Cursor::add_composite(std::string_view kind, const Order& order) const {
  Literal node = Literal::object().add(kind, Literal::list());
  if (order.reactive) node.add("reactive", true);
  if (order.resume) node.add("resume", true);
  if (order.shuffle) node.add("shuffle", true);
  if (!order.weights.empty()) node.add("weights", Literal::list({order.weights.begin(), order.weights.end()}));
  return add(node);
}

Cursor Cursor::annotate(std::string_view key, const Literal& value) const {
  CursorEdit edit(*this);
  if (last_ == 0)
    edit.fail("with() has no node before it", "chain it after the node that it is for");
  else if (Node* node = edit.find(last_))
    edit.overlay(*node, Literal::object().add(key, value));
  return edit.finish();
}

Cursor Cursor::here() const {
  CursorEdit edit(*this);
  Cursor scope(engine_, list_);
  scope.owner_ = map_ != 0 ? map_ : owner_;
  scope.owner_side_ = map_ != 0 ? Side::then : owner_side_;
  scope.owner_slot_ = owner_slot_;
  if (map_ == 0 && head_ != 0) {
    const Node* open = edit.open_branch();
    scope.owner_ = open != nullptr ? open->authoring.serial : CursorEdit::broken;
    scope.owner_side_ = side_;
  }
  return scope;
}

Cursor Cursor::in_last(Side side) const {
  Cursor scope(engine_, list_);
  scope.owner_ = last_ != 0 ? last_ : CursorEdit::broken;
  scope.owner_side_ = side;
  scope.owner_slot_ = slot_;
  return scope;
}

Cursor Cursor::inside() const { return in_last(Side::children); }
Cursor Cursor::in_slot() const { return in_last(Side::slot); }

Cursor Cursor::in_finally() const {
  CursorEdit edit(*this);
  if (last_ == 0) edit.fail("finally() has no node before it", "chain it after the node that it is for");
  return edit.finish().in_last(Side::finally);
}

Cursor Cursor::aim_at_slot(std::string_view name) const {
  CursorEdit edit(*this);
  edit.cursor.slot_ = name;
  Node* node = last_ != 0 ? edit.find(last_) : nullptr;
  if (node != nullptr && node->kind == NodeKind::subtree) {
    node->fill(name).at = node->at;
  } else if (last_ != CursorEdit::broken) {
    edit.fail("fill_slot() has no subtree before it", R"(chain it: subtree("name").fill_slot(...))");
    edit.cursor.last_ = CursorEdit::broken;
  }
  return edit.finish();
}

}  // namespace sutra::detail
