#include "breakpoints.hpp"

#include <algorithm>

#include "addresses.hpp"
#include "document/names.hpp"
#include "program/walk.hpp"
#include "sentences.hpp"

namespace sutra::detail {
namespace {

/// One written node may be several. The one that counts is its work, inside any `if`.
bool is_the_work(const CompiledNode& node) {
  const Node& written = *node.written;
  return node.kind == (written.kind == NodeKind::none && written.condition ? NodeKind::branch : written.kind);
}

/// Whether the mark is of a beginning, and not of something that goes on.
bool begins(const Mark& mark, const CompiledNode* node, const PlacedBreakpoints::Deeds& deeds) {
  if (mark.is == Mark::Is::transition) return mark.status == success;
  if (node == nullptr) return mark.is == Mark::Is::event && mark.text.starts_with("enter ");
  if (node->kind == NodeKind::task) return mark.is == Mark::Is::event && mark.text.starts_with("start ");
  if (mark.is != Mark::Is::node) return false;
  const auto was_running = [&deeds](const CompiledNode& each) {
    return each.can_run && (!deeds.before || std::count(deeds.before->begin(), deeds.before->end(), each.number) > 0);
  };
  if (node->kind != NodeKind::branch) return !was_running(*node);
  return mark.held == true && std::none_of(node->then_side().begin(), node->then_side().end(), was_running);
}

}  // namespace

Breakpoints read_breakpoints(const JsonText& list) {
  const auto text = [](const JsonText& value) { return value.scalar().as<std::string>(); };
  Breakpoints all;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const JsonText each = list[i];
    Breakpoint& read = all.emplace_back(Breakpoint{text(each["id"]),
                                                   text(each["kind"]),
                                                   text(each["event"]),
                                                   {},
                                                   text(each["condition"]),
                                                   each["anyAgent"].scalar() == true});
    for (std::size_t n = 0; n < each["places"].size(); ++n)
      read.places.push_back({text(each["places"][n]["version"]), text(each["places"][n]["address"])});
  }
  return all;
}

PlacedBreakpoints::PlacedBreakpoints(const Breakpoints& all, const CompiledProgram& program) : program_(&program) {
  if (all.empty()) return;
  struct Target {
    std::string_view kind;
    std::uint32_t number;
    const CompiledNode* node;
  };
  Sources sources;
  std::multimap<const Syntax*, Target> targets;
  const auto add = [&](const JsonRef& written, Target target) {
    if (!written) return;
    sources.add(*written.source);
    targets.emplace(written.syntax, target);
  };
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (is_the_work(node)) add(node.written->at, {"node", node.number, &node});
  });
  for (const CompiledBlock* block : program.blocks) {
    if (block->written != nullptr) add(block->written->at, {block->is_state() ? "state" : "", block->number, nullptr});
  }
  for (const CompiledTransition* way : program.transitions) add(way->written->at, {"transition", way->number, nullptr});

  for (const Breakpoint& breakpoint : all) {
    Placed placed{breakpoint.id, {}, {}};
    if (!trimmed(breakpoint.condition).empty())
      placed.condition.emplace(cat("(", breakpoint.condition, ")")).warns_of_missing = true;
    for (const Breakpoint::Place& place : breakpoint.places) {
      for (const auto& [source, version] : sources.all) {
        if (version != place.version) continue;
        placed.event = breakpoint.event;
        const auto way = values_on_way(source->root, place.address);
        for (auto [each, end] = targets.equal_range(way.empty() ? nullptr : way.back()); each != end; ++each) {
          if (each->second.kind == breakpoint.kind) placed.targets[each->second.number] = each->second.node;
        }
      }
    }
    if (!placed.event.empty() || !placed.targets.empty()) placed_.push_back(std::move(placed));
  }
}

bool PlacedBreakpoints::waits_for(std::string_view event) const {
  return !event.empty() &&
         std::any_of(placed_.begin(), placed_.end(), [event](const Placed& each) { return each.event == event; });
}

void PlacedBreakpoints::check(std::map<std::string, std::string>& mistakes) {
  NamesInUse names;
  add_names(*program()->document, names);
  Names events;
  for (const NameUse use : {NameUse::action, NameUse::emit, NameUse::handled})
    events.insert(events.end(), names[use].begin(), names[use].end());
  for (Placed& placed : placed_) {
    if (!placed.event.empty() && std::find(events.begin(), events.end(), placed.event) == events.end())
      mistakes[placed.id] = cat("No rule fires or hears ", in_quotes(placed.event), "; ",
                                suggest(placed.event, events, "only the game can send it").text);
    const Result<> checked = placed.condition ? placed.condition->check(*program()) : Result<>();
    if (const Diagnostic* error = first_error(checked.diagnostics())) mistakes[placed.id] = sentence_of(*error);
  }
}

std::optional<BreakHit> PlacedBreakpoints::find_hit(const Deeds& deeds, const Agent& agent, Subject subject) {
  for (Placed& placed : placed_) {
    std::vector<Cell> occasions;
    for (const auto& [name, data] : deeds.events) {
      if (name == placed.event) occasions.push_back(data.cell());
    }
    for (const auto& [first, count] : deeds.call.runs) {
      for (std::size_t i = first; i < first + count && occasions.empty(); ++i) {
        const Mark& mark = deeds.call.rules->marks[i];
        const auto target = placed.targets.find(mark.number);
        if (target != placed.targets.end() && begins(mark, target->second, deeds)) occasions.push_back(make_object({}));
      }
    }
    for (const Cell event : occasions) {
      const Result<bool> held = placed.condition ? placed.condition->holds(agent, subject, event) : Result<bool>(true);
      if (const Diagnostic* error = first_error(held.diagnostics()))
        return BreakHit{placed.id, deeds.call.serial, sentence_of(*error)};
      if (*held) return BreakHit{placed.id, deeds.call.serial};
      // A key that is misspelt would keep it from ever firing. It may also be absent only now, so it stops just once.
      if (!held.diagnostics().empty() && !std::exchange(placed.has_warned, true))
        return BreakHit{placed.id, deeds.call.serial, sentence_of(held.diagnostics()[0])};
    }
  }
  return std::nullopt;
}

}  // namespace sutra::detail
