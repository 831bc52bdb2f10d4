#include "lint/lint.hpp"

#include <algorithm>

#include "document/expression.hpp"
#include "program/walk.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

/// Whether every way through the node begins a task or a wait.
bool always_takes_time(const Unit& unit) {
  if (unit.kind == Kind::task || unit.kind == Kind::wait) return unit.amount != 0;
  if (unit.kind == Kind::branch || unit.kind == Kind::cooldown || !unit.can_run) return false;
  if (unit.kind == Kind::selector) return !unit.shuffled && always_takes_time(unit.children.front());
  return std::any_of(unit.children.begin(), unit.children.end(), always_takes_time);
}

void lint_restarts(const Unit& unit, Report& report) {
  if (unit.kind != Kind::sequence || !unit.reactive || unit.shuffled) return;
  const auto first = std::find_if(unit.children.begin(), unit.children.end(), always_takes_time);
  if (first == unit.children.end() ||
      std::none_of(first + 1, unit.children.end(), [](const Unit& later) { return later.can_run; }))
    return;
  report.warning(
      "restarts-task", where(first->node->at, first->path),
      "the reactive sequence starts this again whenever a later step is running, so that step never finishes",
      "keep only conditions before the last step, and put the tasks in a plain sequence there");
}

/// `"ammo": "ammo - 1"` writes that very text, which nobody means.
void lint_writes(const Piece& writes, const Path* path, Report& report) {
  for (const Syntax& write : writes->items()) {
    if (!write.is(Tag::string)) continue;
    Report ignored;
    const auto parsed = parse_expression(writes.with(write), nullptr, ignored);
    if (!parsed || parsed->parts.empty() || !mentions(*parsed, split_property(write.key).front())) continue;
    report.warning("forgotten-expr", where(writes.with(write), path),
                   cat("this writes the text ", in_quotes(write.text()), ", and does not compute it"),
                   cat(R"(write {"$expr": )", in_quotes(write.text()), "}"));
  }
}

void lint_states(const Part& machine, Report& report) {
  std::vector<bool> reached(machine.states.size());
  std::vector<std::uint32_t> open(machine.states.empty() ? 0 : 1, machine.initial);
  while (!open.empty()) {
    const std::uint32_t state = open.back();
    open.pop_back();
    if (reached[state]) continue;
    reached[state] = true;
    for (const Way* way : machine.states[state].ways) open.push_back(way->to);
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Part& state = machine.states[i];
    if (!reached[i])
      report.warning("unreachable-state", state.site->where,
                     cat("no transition leads to the state ", in_quotes(state.name)), "add one, or remove the state");
  }
}

void lint_events(const Compiled& program, Report& report) {
  std::set<std::string_view> handled;
  each_part(program, [&](const Part& part) {
    for (const Handler& handler : part.handlers) handled.insert(handler.name);
    for (const Way* way : part.ways) {
      if (way->on) handled.insert(way->edge->text(Key::on));
    }
  });
  const Names names(handled.begin(), handled.end());
  each_unit(program, [&](const Unit& unit) {
    const auto meant = unit.kind == Kind::emit && !handled.contains(unit.site->name) ? near_miss(unit.site->name, names)
                                                                                     : std::nullopt;
    if (!meant) return;
    report.warning("event-near-miss", where(unit.node->subject, unit.path),
                   cat("nothing handles the event ", in_quotes(unit.site->name)),
                   cat("did you mean ", in_quotes(*meant), "?"));
  });
}

void lint_silence(const Block& root, Report& report) {
  const Names known(warning_codes.begin(), warning_codes.end());
  for (const std::string_view code : silenced_in(root)) {
    if (std::find(known.begin(), known.end(), code) != known.end()) continue;
    report.warning("unknown-key", where(root.at, nullptr),
                   cat("there is no warning named ", in_quotes(code), " to silence"), suggest_or_list(code, known));
  }
}

}  // namespace

void lint(const Compiled& program, Report& report) {
  lint_branches(program, report);
  each_unit(program, [&report](const Unit& unit) {
    lint_restarts(unit, report);
    if (unit.kind == Kind::set) lint_writes(unit.node->subject, unit.path, report);
  });
  each_part(program, [&report](const Part& part) { lint_states(part, report); });
  lint_events(program, report);
  lint_silence(*program.document, report);
}

}  // namespace sutra::detail
