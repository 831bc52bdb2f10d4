#include "tools/lint/lint.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "syntax/expression.hpp"
#include "tools/lint/places.hpp"

namespace sutra::detail {
namespace {

/// `"ammo": "ammo - 1"` writes that very text, which nobody means.
void lint_writes(const JsonRef& writes, const Path* path, Report& report) {
  for (const Syntax& write : writes->items()) {
    if (!write.is(Tag::string)) continue;
    const Expression* parsed = expression_of(writes.with(write));
    if (parsed == nullptr || parsed->parts.empty() || !mentions(*parsed, first_name(write.key))) continue;
    report.warning("forgotten-expr", where(writes.with(write), path),
                   cat("this writes the text ", in_quotes(write.text()), ", and does not compute it"),
                   cat(R"(write {"$expr": )", in_quotes(write.text()), "}"));
  }
}

/// A read of the attribute that goes into the value. One that is only tested does not.
const Term* value_read_of(std::string_view attribute, const Term& value) {
  if (value.op == TermKind::attribute && value.as<CompiledAttribute>().name == attribute) return &value;
  if (value.is_condition() || value.weight > largest_linted_term) return nullptr;
  for (const Term* part : value.parts.subspan(value.op == TermKind::choice ? 1 : 0)) {
    if (const Term* found = value_read_of(attribute, *part)) return found;
  }
  return nullptr;
}

/// An attribute reads with its modifiers, and a write goes to its base, where they would then count twice.
void lint_baking(const CompiledProgram& program, const PropertyWrite& write, const Path* path, Report& report) {
  if (write.root != Root::entity || write.steps.size() != 1 || program.attributes.empty()) return;
  const Term* own = value_read_of(write.steps.front(), *write.value);
  if (own == nullptr || (!own->as<CompiledAttribute>().listed && own->as<CompiledAttribute>().modifiers.empty()))
    return;
  report.warning("bakes-modifier", {own->place, path},
                 cat("this reads ", in_quotes(write.steps.front()),
                     " with its modifiers and writes that to its base, so they count twice"),
                 cat("write base(", write.steps.front(), ")"));
}

void lint_events(const CompiledProgram& program, Report& report) {
  std::set<std::string_view> handled;
  each_block(program, [&](const CompiledBlock& block) {
    for (const CompiledHandler& handler : block.handlers) handled.insert(handler.name);
    for (const CompiledTransition* transition : block.transitions) {
      if (transition->on) handled.insert(transition->written->text(Key::on));
    }
  });
  each_compiled_node(program, [&handled](const CompiledNode& node) {
    if (node.kind == NodeKind::await) handled.insert(node.written->name());
  });
  std::optional<NearMisses> names;
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (node.kind != NodeKind::emit || handled.contains(node.site->name) || report.full("event-near-miss")) return;
    if (!names) names.emplace(Names(handled.begin(), handled.end()));
    const auto meant = names->of(node.site->name);
    if (!meant) return;
    report.warning("event-near-miss", where(node.written->subject, node.path),
                   cat("nothing handles the event ", in_quotes(node.site->name)),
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

void lint(const CompiledProgram& program, std::span<const Value> entities, Report& report) {
  lint_branches(program, report);
  lint_timing(program, report);
  lint_guards(program, report);
  lint_absence(program, entities, report);
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (node.kind == NodeKind::set) lint_writes(node.written->subject, node.path, report);
    for (const PropertyWrite& write : node.writes) lint_baking(program, write, node.path, report);
  });
  lint_machines(program, report);
  lint_events(program, report);
  lint_silence(*program.document, report);
}

}  // namespace sutra::detail
