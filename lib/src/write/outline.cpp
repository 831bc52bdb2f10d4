#include "write/outline.hpp"

#include <algorithm>

#include "program/walk.hpp"
#include "support/text.hpp"
#include "write/wording.hpp"

namespace sutra::detail {
namespace {

class Outliner {
 public:
  explicit Outliner(const Compiled& program)
      : scopes_(*program.document, program.overrides.get(), paths_, ignored_), words_(scopes_, Language::english) {}

  std::uint32_t add(OutlineItem item) {
    outline.push_back(std::move(item));
    return static_cast<std::uint32_t>(outline.size() - 1);
  }

  void part(const Part& shown, std::uint32_t parent) {
    const std::uint32_t self = part_item(shown, parent);
    for (const Part& used : shown.use) part(used, self);
    for (const Phase phase : all_phases) {
      if (shown.lists[phase].empty()) continue;
      units(shown.lists[phase],
            phase == Phase::tree ? self : heading(words_.say(phrases::phases[static_cast<std::size_t>(phase)]), self),
            {});
    }
    for (const Handler& handler : shown.handlers) units(handler.units, handler_item(handler, shown, self), {});
    for (const bool first : {true, false}) {
      for (const Part& state : shown.states) {
        if ((&state == &shown.states[shown.initial]) == first) part(state, self);
      }
    }
    ways(shown, self);
  }

  SUTRA_NOINLINE std::uint32_t heading(std::string_view text, std::uint32_t parent) {
    return add({.parent = parent, .kind = "heading", .text = std::string(text)});
  }

  Outline outline;

 private:
  SUTRA_NOINLINE std::uint32_t part_item(const Part& shown, std::uint32_t parent) {
    OutlineItem item{.number = shown.number,
                     .parent = parent,
                     .kind = "rules",
                     .text = "rules",
                     .where = {shown.block != nullptr ? place_of(shown.block->at) : Place(), shown.path}};
    if (shown.parent != nullptr) {
      item.kind = shown.site != nullptr ? "state" : "behavior";
      item.text = cat(item.kind, " ", printable(shown.name),
                      shown.id.empty() || shown.id == shown.name ? "" : " as " + printable(shown.id));
      if (shown.site != nullptr && &shown == &shown.parent->states[shown.parent->initial]) item.side = "initial";
    }
    return add(std::move(item));
  }

  SUTRA_NOINLINE std::uint32_t handler_item(const Handler& handler, const Part& owner, std::uint32_t parent) {
    const Where at =
        handler.units.empty() ? outline[parent].where : Where{place_of(handler.units.front().node->at), owner.path};
    return add({.number = handler.number,
                .parent = parent,
                .kind = "handler",
                .text = words_.say(phrases::handler, printable(handler.name)),
                .where = at});
  }

  SUTRA_NOINLINE std::uint32_t unit_item(const Unit& unit, std::uint32_t parent, std::string_view side) {
    const Node& node = *unit.node;
    std::string text = words_.say(phrases::kinds[0]);
    if (unit.kind == Kind::branch)
      text = "if " + words_.condition(*node.condition, scopes_.root());
    else if (unit.kind != Kind::none)
      text = words_.node(node);
    for (const Key key : {Key::data, Key::options}) {
      if (info(unit.kind).keys.has(key) && node.get(key) && !node.get(key)->items().empty())
        text += " " + words_.value(node.get(key));
    }
    return add({.number = unit.number,
                .parent = parent,
                .kind = unit.kind == Kind::none ? "list" : info(unit.kind).word,
                .text = std::move(text),
                .side = side,
                .where = where(node.at, unit.path),
                .unit = &unit});
  }

  void units(Units shown, std::uint32_t parent, std::string_view side) {
    for (const Unit& unit : shown) {
      const std::uint32_t self = unit_item(unit, parent, side);
      units(unit.kind == Kind::branch ? unit.then_side() : unit.children, self, {});
      if (unit.kind == Kind::branch) units(unit.else_side(), self, "else");
    }
  }

  SUTRA_NOINLINE void ways(const Part& machine, std::uint32_t parent) {
    std::map<std::uint32_t, std::pair<const Way*, std::vector<const Part*>>> all;
    for (const Part& state : machine.states) {
      for (const Way* way : state.ways)
        all.try_emplace(way->number, way, std::vector<const Part*>()).first->second.second.push_back(&state);
    }
    for (const auto& [number, found] : all) {
      const Way& way = *found.first;
      OutlineItem item{.number = number,
                       .parent = parent,
                       .kind = "transition",
                       .where = where(way.edge->at, way.path),
                       .to = machine.states[way.to].number,
                       .trigger = words_.trigger(*way.edge, scopes_.root())};
      if (way.edge->condition)
        item.trigger =
            words_.say(phrases::guarded, item.trigger, words_.condition(*way.edge->condition, scopes_.root()));
      Names from;
      for (const Part* state : found.second) {
        item.from.push_back(state->number);
        from.push_back(state->name);
      }
      item.text =
          words_.say(phrases::way, printable(join(from, " or ")), printable(machine.states[way.to].name), item.trigger);
      add(std::move(item));
    }
  }

  Arena paths_;
  Report ignored_;
  Scopes scopes_;
  Wording words_;
};

}  // namespace

Outline outline_of(const Compiled& program, const std::set<const Part*>& also) {
  Outliner outliner(program);
  outliner.part(program.root, OutlineItem::none);
  const std::vector<const Part*> shown = attachables_to_show(program);
  std::optional<std::uint32_t> heading;
  for (const Part& behavior : program.attachable) {
    if (!also.contains(&behavior) && std::find(shown.begin(), shown.end(), &behavior) == shown.end()) continue;
    if (!heading) heading = outliner.heading("when attached", 0);
    outliner.part(behavior, *heading);
  }
  return std::move(outliner.outline);
}

}  // namespace sutra::detail
