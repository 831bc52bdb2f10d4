#include "tools/lint/lint.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "program/walk.hpp"
#include "tools/lint/places.hpp"

namespace sutra::detail {
namespace {

/// A handler of `changed:hpp` would never run.
void lint_changes(const CompiledProgram& program, Report& report) {
  constexpr std::string_view prefix = "changed:";
  Names attributes;
  for (const CompiledAttribute& attribute : program.attributes) attributes.push_back(attribute.name);
  const auto judge = [&](std::string_view event, Where at) {
    if (!event.starts_with(prefix) || report.full("event-near-miss")) return;
    const std::string_view name = event.substr(prefix.size());
    if (std::binary_search(attributes.begin(), attributes.end(), name)) return;
    report.warning("event-near-miss", at,
                   cat("there is no attribute named ", in_quotes(name), " to send ", in_quotes(event)),
                   suggest(name, attributes, R"(declare it under "attributes")").text);
  };
  each_block(program, [&](const CompiledBlock& block) {
    for (const CompiledHandler& handler : block.handlers) {
      if (!handler.nodes.empty())
        judge(handler.name, where(handler.nodes.front().written->at, handler.nodes.front().path));
    }
    for (const CompiledTransition* transition : block.transitions) {
      if (transition->on)
        judge(transition->written->text(Key::on), where(transition->written->get(Key::on), transition->path));
    }
  });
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
                   did_you_mean(node.site->name, *meant));
  });
}

/// A name that is near no warning's is usually that of a warning which has become an error, or has gone.
Advice advise_on_code(std::string_view code, const Names& known) {
  if (code == "unknown-key") return Advice(R"(write "idle-key")").keeping(repair::respell(code, "idle-key"));
  return suggest(code, known, Advice("remove it, as it silences nothing").keeping(repair::remove(code)));
}

void lint_silence(const Block& root, Report& report) {
  const Names known(warning_codes.begin(), warning_codes.end());
  for (const JsonRef& note : root.notes) {
    if (!equal_ignoring_case(note->key, "silence")) continue;
    for (const Syntax& code : one_or_many(*note)) {
      if (std::find(known.begin(), known.end(), code.text()) != known.end()) continue;
      report.warning("idle-key", where(note.with(code), nullptr),
                     cat("there is no warning named ", in_quotes(code.text()), " to silence"),
                     advise_on_code(code.text(), known));
    }
  }
}

}  // namespace

void lint(const CompiledProgram& program, Report& report) {
  lint_branches(program, report);
  lint_timing(program, report);
  lint_guards(program, report);
  lint_resuming(program, report);
  lint_machines(program, report);
  lint_events(program, report);
  lint_changes(program, report);
  lint_silence(*program.document, report);
}

}  // namespace sutra::detail
