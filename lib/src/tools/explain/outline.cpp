#include "tools/explain/outline.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/explain/wording.hpp"

namespace sutra::detail {
namespace {

class Outliner {
 public:
  explicit Outliner(const CompiledProgram& program)
      : scopes_(*program.document, program.overrides.get(), paths_, ignored_), words_(scopes_, Language::english) {}

  std::uint32_t add(OutlineItem item) {
    outline.push_back(std::move(item));
    return static_cast<std::uint32_t>(outline.size() - 1);
  }

  void add_block(const CompiledBlock& shown, std::uint32_t parent) {
    const std::uint32_t self = block_item(shown, parent);
    for (const CompiledBlock& used : shown.use) add_block(used, self);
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

  Outline outline;

 private:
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
      if (shown.site != nullptr && &shown == &shown.parent->states[shown.parent->initial]) item.side = "initial";
    }
    if (shown.history_word != no_word) item.text += ", with history";
    return add(std::move(item));
  }

  SUTRA_NOINLINE std::uint32_t handler_item(const CompiledHandler& handler, const CompiledBlock& owner,
                                            std::uint32_t parent) {
    const Where at =
        handler.nodes.empty() ? outline[parent].where : Where{place_of(handler.nodes.front().written->at), owner.path};
    return add({.number = handler.number,
                .parent = parent,
                .kind = "handler",
                .text = words_.say(phrases::handler, printable(handler.name)),
                .where = at});
  }

  SUTRA_NOINLINE std::uint32_t node_item(const CompiledNode& node, std::uint32_t parent, std::string_view side) {
    const Node& written = *node.written;
    std::string text = words_.say(info(NodeKind::none).phrase);
    if (node.kind == NodeKind::branch)
      text = words_.test(written, scopes_.root());
    else if (node.kind == NodeKind::finally)
      text = "with a clean-up";
    else if (node.kind != NodeKind::none)
      text = words_.node(written);
    for (const Key key : {Key::data, Key::options}) {
      if (info(node.kind).keys.has(key) && written.get(key) && !written.get(key)->items().empty())
        text += " " + words_.value(written.get(key));
    }
    for (const std::string& output :
         info(node.kind).keys.has(Key::out) ? words_.outputs(written) : std::vector<std::string>())
      text += ", and " + output;
    // One written node may be several here, and the outermost has its name.
    const CompiledNode* above = outline[parent].node;
    if (const std::string title = words_.title(written);
        !title.empty() && (above == nullptr || above->written != &written))
      text = words_.say(phrases::definition, title, text);
    return add({.number = node.number,
                .parent = parent,
                .kind = node.kind == NodeKind::none ? "list" : info(node.kind).word,
                .text = std::move(text),
                .side = side,
                .where = where(written.at, node.path),
                .node = &node});
  }

  void nodes(CompiledNodes shown, std::uint32_t parent, std::string_view side) {
    for (const CompiledNode& node : shown) {
      const std::uint32_t self = node_item(node, parent, side);
      if (node.kind == NodeKind::finally) {
        nodes(node.children.first(1), self, {});
        nodes(node.children[1].children, self, "finally");
        continue;
      }
      nodes(node.kind == NodeKind::branch ? node.then_side() : node.children, self, {});
      if (node.kind == NodeKind::branch) nodes(node.else_side(), self, "else");
    }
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
      if (const std::string title = words_.title(*transition.written); !title.empty()) {
        item.text = words_.say(phrases::definition, title, item.text);
        item.trigger = words_.say(phrases::definition, title, item.trigger);
      }
      add(std::move(item));
    }
  }

  Arena paths_;
  Report ignored_;
  Scopes scopes_;
  Wording words_;
};

}  // namespace

Outline outline_of(const CompiledProgram& program, const std::set<const CompiledBlock*>& also) {
  Outliner outliner(program);
  outliner.add_block(program.root, OutlineItem::none);
  const std::vector<const CompiledBlock*> shown = attachables_to_show(program);
  std::optional<std::uint32_t> heading;
  for (const CompiledBlock& behavior : program.attachable) {
    if (!also.contains(&behavior) && std::find(shown.begin(), shown.end(), &behavior) == shown.end()) continue;
    if (!heading) heading = outliner.heading("when attached", 0);
    outliner.add_block(behavior, *heading);
  }
  return std::move(outliner.outline);
}

}  // namespace sutra::detail
