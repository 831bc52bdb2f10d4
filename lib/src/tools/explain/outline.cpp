#include "tools/explain/outline.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/locate.hpp"
#include "program/walk.hpp"
#include "tools/explain/prose.hpp"

namespace sutra::detail {
namespace {

class Outliner {
 public:
  Outliner(const CompiledProgram& program, Subtrees subtrees)
      : scopes_(*program.document, program.overrides.get(), paths_, ignored_),
        words_(scopes_, Language::english, &program.bindings.descriptions),
        subtrees_(subtrees) {}

  std::uint32_t add(OutlineItem item) {
    outline.push_back(std::move(item));
    return static_cast<std::uint32_t>(outline.size() - 1);
  }

  void add_rules(const CompiledProgram& program, const std::set<const CompiledBlock*>& also) {
    if (with_definitions) find_disabled(*program.document);
    add_block(program.root, OutlineItem::none);
    const std::vector<const CompiledBlock*> shown = attachables_to_show(program);
    std::optional<std::uint32_t> attached;
    for (const CompiledBlock& behavior : program.attachable) {
      if (!also.contains(&behavior) && std::find(shown.begin(), shown.end(), &behavior) == shown.end()) continue;
      if (!attached) attached = heading("when attached", 0);
      add_block(behavior, *attached);
    }
    if (with_definitions) add_definitions();
  }

  Outline outline;
  bool with_definitions = false;

 private:
  enum class Beside : std::uint8_t { before, inside, after };

  SUTRA_NOINLINE void add_lines(std::vector<ProseLine> lines, std::uint32_t parent) {
    std::vector<std::uint32_t> above{parent};
    for (ProseLine& line : lines) {
      above.resize(std::min(above.size(), line.level + 1));
      above.push_back(add({.parent = above.back(), .kind = "definition", .text = std::move(line.text)}));
    }
  }

  /// No compiled node stands for a disabled one, so each is shown by way of a neighbour, or else of its list's owner.
  void find_disabled(const Nodes& list, const void* owner) {
    std::vector<const Node*> waiting;
    const Node* last = nullptr;
    for (const Node& node : list) {
      if (node.is_disabled()) waiting.push_back(&node);
      if (node.is_passed_over()) continue;
      last = &node;
      if (!waiting.empty()) disabled_[{Beside::before, last}] = std::exchange(waiting, {});
    }
    for (const Node* node : waiting)
      disabled_[{last != nullptr ? Beside::after : Beside::inside, last != nullptr ? last : owner}].push_back(node);
  }

  void find_disabled(const Block& root) {
    each_node(root, [this](const Node& node, const Path&) {
      each_list(node, [&](std::string_view /*key*/, const Nodes& list) { find_disabled(list, &node); });
    });
    std::set<const Block*> blocks;
    for (const Scope& scope : scopes_.all()) {
      if (!blocks.insert(scope.block).second) continue;
      for (const Phase phase : all_phases) find_disabled(scope.block->lists[phase], scope.block);
      for (const auto& [name, list] : scope.block->handlers) find_disabled(list, scope.block);
    }
  }

  SUTRA_NOINLINE void add_disabled(Beside where, const void* other, std::uint32_t parent, std::string_view side = {}) {
    const auto found = disabled_.find({where, other});
    for (std::size_t i = 0; found != disabled_.end() && i < found->second.size(); ++i) {
      const Node& node = *found->second[i];
      add({.parent = parent,
           .kind = "disabled",
           .text = words_.headline(node, scopes_.root()),
           .note = Wording::comment(node.notes),
           .side = side,
           .where = {place_of(node.at), nullptr}});
    }
  }

  void add_definitions() {
    std::set<const Node*> drawn;
    for (const OutlineItem& item : outline) drawn.insert(item.node != nullptr ? item.node->written : nullptr);
    for (const Scope& scope : scopes_.all()) {
      const Nodes& tree = scope.block->lists[Phase::tree];
      if (std::any_of(tree.begin(), tree.end(), [&drawn](const Node& node) { return drawn.contains(&node); }))
        shown_.insert(scope.block);
    }
    if (auto lines = definition_lines(words_, shown_); !lines.empty())
      add_lines(std::move(lines), heading("definitions", 0));
  }

  void add_block(const CompiledBlock& shown, std::uint32_t parent) {
    const std::uint32_t self = block_item(shown, parent);
    if (with_definitions && shown.written != nullptr) {
      shown_.insert(shown.written);
      add_lines(setting_lines(*shown.written, words_), self);
    }
    for (const CompiledBlock& used : shown.use) add_block(used, self);
    add_disabled(Beside::inside, shown.written, self);
    for (const Phase phase : all_phases) {
      if (shown.lists[phase].empty()) continue;
      nodes(shown.lists[phase],
            phase == Phase::tree ? self : heading(words_.say(phrases::phases[static_cast<std::size_t>(phase)]), self),
            {});
    }
    for (const CompiledHandler& handler : shown.handlers) nodes(handler.nodes, handler_item(handler, shown, self), {});
    for (const bool first : {true, false}) {
      for (const CompiledBlock& state : shown.states) {
        if ((&state == &shown.states[shown.initial]) == first) add_block(state, self);
      }
    }
    transitions(shown, self);
  }

  SUTRA_NOINLINE std::uint32_t heading(std::string_view text, std::uint32_t parent) {
    return add({.parent = parent, .kind = "heading", .text = std::string(text)});
  }

  SUTRA_NOINLINE std::uint32_t block_item(const CompiledBlock& shown, std::uint32_t parent) {
    OutlineItem item{.number = shown.number,
                     .parent = parent,
                     .kind = "rules",
                     .text = "rules",
                     .where = {shown.written != nullptr ? place_of(shown.written->at) : SourcePos(), shown.path}};
    if (shown.parent != nullptr) {
      item.kind = shown.site != nullptr ? "state" : "behavior";
      item.text = cat(item.kind, " ", printable(shown.name),
                      shown.id.empty() || shown.id == shown.name ? "" : " as " + printable(shown.id));
      if (shown.site != nullptr) item.state = printable(shown.site->name);
      if (shown.written != nullptr) item.note = Wording::comment(shown.written->notes);
      if (shown.site != nullptr && &shown == &shown.parent->states[shown.parent->initial]) item.side = "initial";
    }
    const History history = shown.written != nullptr ? shown.written->history : History::none;
    if (history == History::deep) item.text += ", with deep history";
    if (history == History::shallow && !shown.states.empty()) item.text += ", with history";
    return add(std::move(item));
  }

  SUTRA_NOINLINE std::uint32_t handler_item(const CompiledHandler& handler, const CompiledBlock& owner,
                                            std::uint32_t parent) {
    const Where at =
        handler.nodes.empty() ? outline[parent].where : Where{place_of(handler.nodes.front().written->at), owner.path};
    return add({.number = handler.number,
                .parent = parent,
                .kind = "handler",
                .text = handler.transition != nullptr ? words_.on_the_way(*handler.transition->written)
                                                      : words_.say(phrases::handler, printable(handler.name)),
                .where = at});
  }

  SUTRA_NOINLINE std::uint32_t node_item(const CompiledNode& node, std::uint32_t parent, std::string_view side) {
    const Node& written = *node.written;
    std::string text = words_.say(info(node.leads_then ? NodeKind::sequence : NodeKind::none).phrase);
    if (node.kind == NodeKind::branch)
      text = words_.test(written, scopes_.root());
    else if (node.kind == NodeKind::finally)
      text = "with a clean-up";
    else if (node.kind != NodeKind::none)
      text = words_.node(written);
    for (const Key key : {Key::data, Key::options}) {
      if (takes_key(node.kind, key) && written.get(key) && !written.get(key)->items().empty())
        text += " " + words_.value(written.get(key));
    }
    for (const std::string& output :
         takes_key(node.kind, Key::out) ? words_.outputs(written) : std::vector<std::string>())
      text += ", and " + output;
    // One written node may be several here, and the outermost has its name.
    const CompiledNode* above = outline[parent].node;
    std::string note = node.kind == written.kind ? words_.description(written) : "";
    if (above == nullptr || above->written != &written) {
      text = words_.titled(written, text);
      if (const std::string comment = Wording::comment(written.notes); !comment.empty())
        note = words_.noted(comment, note);
    }
    return add({.number = node.number,
                .parent = parent,
                .kind = node.kind == NodeKind::none ? "list" : info(node.kind).word,
                .text = std::move(text),
                .note = std::move(note),
                .side = side,
                .where = where(written.at, node.path),
                .node = &node});
  }

  void nodes(CompiledNodes shown, std::uint32_t parent, std::string_view side) {
    for (const CompiledNode& node : shown) {
      const bool is_outermost = outline[parent].node == nullptr || outline[parent].node->written != node.written;
      if (is_outermost) add_disabled(Beside::before, node.written, parent, side);
      const std::uint32_t self = node_item(node, parent, side);
      if (is_outermost) add_disabled(Beside::inside, node.written, self);
      children(node, self);
      if (is_outermost) add_disabled(Beside::after, node.written, parent, side);
    }
  }

  void children(const CompiledNode& node, std::uint32_t self) {
    if (subtrees_ == Subtrees::once && (node.kind == NodeKind::subtree || node.kind == NodeKind::slot)) {
      if (node.kind == NodeKind::subtree) call(node, self);
    } else if (node.kind == NodeKind::finally) {
      nodes(node.children.first(1), self, {});
      nodes(node.children[1].children, self, "finally");
    } else {
      nodes(node.kind == NodeKind::branch ? node.then_side() : node.children, self, {});
      if (node.kind == NodeKind::branch) nodes(node.else_side(), self, "else");
    }
  }

  /// Where the subtree first runs these nodes.
  static const CompiledNode* slot_filled_by(const Filling& filling, CompiledNodes inside) {
    for (const CompiledNode& node : inside) {
      const bool is_filled = node.kind == NodeKind::slot && !node.children.empty() &&
                             std::any_of(filling.nodes.begin(), filling.nodes.end(), [&node](const Node& given) {
                               return &given == node.children.front().written;
                             });
      if (const CompiledNode* found = is_filled ? &node : slot_filled_by(filling, node.children)) return found;
    }
    return nullptr;
  }

  /// A call keeps the nodes that it gives for slots, and points at the rest.
  SUTRA_NOINLINE void call(const CompiledNode& node, std::uint32_t self) {
    std::multimap<std::uint32_t, std::pair<const CompiledNode*, std::string_view>> in_order;
    for (const Filling& filling : node.written->slots) {
      if (const CompiledNode* slot = slot_filled_by(filling, node.children))
        in_order.emplace(slot->number, std::pair(slot, filling.name()));
    }
    for (const auto& [number, slot] : in_order) nodes(slot.first->children, self, slot.second);
    if (node.children.empty()) return;
    const auto [body, is_new] =
        bodies_.try_emplace(node.children.front().written, static_cast<std::uint32_t>(outline.size()));
    outline[self].body = body->second;
    if (is_new) nodes(node.children, heading("subtree " + printable(node.written->name()), OutlineItem::none), {});
  }

  SUTRA_NOINLINE void transitions(const CompiledBlock& machine, std::uint32_t parent) {
    std::map<std::uint32_t, std::pair<const CompiledTransition*, std::vector<const CompiledBlock*>>> all;
    for (const CompiledBlock& state : machine.states) {
      for (const CompiledTransition* transition : state.transitions)
        all.try_emplace(transition->number, transition, std::vector<const CompiledBlock*>())
            .first->second.second.push_back(&state);
    }
    for (const auto& [number, found] : all) {
      const CompiledTransition& transition = *found.first;
      OutlineItem item{.number = number,
                       .parent = parent,
                       .kind = "transition",
                       .where = where(transition.written->at, transition.path),
                       .to = machine.states[transition.to].number,
                       .trigger = words_.trigger(*transition.written, scopes_.root())};
      if (transition.written->condition)
        item.trigger = words_.say(phrases::guarded, item.trigger,
                                  words_.condition(*transition.written->condition, scopes_.root()));
      Names from;
      for (const CompiledBlock* state : found.second) {
        item.from.push_back(state->number);
        from.push_back(state->name);
      }
      item.text = words_.say(phrases::way, printable(join(from, " or ")), printable(transition.written->text(Key::to)),
                             item.trigger);
      if (transition.goal->parent != &machine) item.trigger += ", to " + printable(transition.written->text(Key::to));
      item.text = words_.titled(*transition.written, item.text);
      item.trigger = words_.titled(*transition.written, item.trigger);
      item.note = Wording::comment(transition.written->notes);
      add(std::move(item));
    }
    for (std::size_t i = 0; with_definitions && machine.written != nullptr && i < machine.written->transitions.size();
         ++i) {
      const Edge& edge = machine.written->transitions[i];
      if (edge.is_disabled())
        add({.parent = parent,
             .kind = "disabled",
             .text = words_.transition(edge, scopes_.root()),
             .where = {place_of(edge.at), nullptr}});
    }
  }

  Arena paths_;
  Report ignored_;
  Scopes scopes_;
  Wording words_;
  Subtrees subtrees_;
  std::set<const Block*> shown_;
  std::map<std::pair<Beside, const void*>, std::vector<const Node*>> disabled_;
  std::map<const Node*, std::uint32_t> bodies_;  // By a subtree's first node.
};

}  // namespace

Outline outline_of(const CompiledProgram& program, const std::set<const CompiledBlock*>& also, Subtrees subtrees) {
  Outliner outliner(program, subtrees);
  outliner.add_rules(program, also);
  return std::move(outliner.outline);
}

Outline outline_with_definitions(const CompiledProgram& program, const std::set<const CompiledBlock*>& also) {
  Outliner outliner(program, Subtrees::at_each_use);
  outliner.with_definitions = true;
  outliner.add_rules(program, also);
  return std::move(outliner.outline);
}

}  // namespace sutra::detail
