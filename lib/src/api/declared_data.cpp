#include "api/declared_data.hpp"

#include <set>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "compile/fractions.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

void check_data(const EventSite& site, const TypeInfo& type, std::string_view whose, Fractions& fractions,
                Report& report) {
  fractions.check_data(site, type, report);
  const Refusal refusal = refusal_of(site, type, site.program->bindings.shapes);
  if (refusal.empty()) return;
  report.error(site.where,
               cat("the data of ", in_quotes(site.name), " does not fit its ", whose, "'s struct: ", refusal),
               "match the struct's bound fields; make a field std::optional if it may be left out");
}

void check_outputs(const CompiledNode& task, const Shape& outputs, Report& report) {
  for (const PropertyWrite& write : task.writes) {
    const std::string_view name = write.output->text;
    if (outputs.find(name) != nullptr) continue;
    report.error({write.output->place, task.path},
                 cat("the task ", in_quotes(task.site->name), " has no output named ", in_quotes(name)),
                 suggest_or_list(name, outputs.field_names()));
  }
}

/// Finds what is read of an event that its struct does not have.
class EventReads {
 public:
  EventReads(std::string_view event, const Shape& data, const std::set<std::string_view>& added, Report& report)
      : event_(event), data_(data), added_(added), report_(report) {}

  void look_at(const Term* term, const Path* path) {
    if (term == nullptr || !seen_.insert(term).second) return;
    for (const Term* part : term->parts) look_at(part, path);
    if (term->op == TermKind::member && (*term)[0].op == TermKind::event)
      judge(term->value.text(), {term->place, path});
  }

 private:
  SUTRA_NOINLINE void judge(std::string_view key, Where at) {
    if (data_.kind != TypeKind::record || data_.find(key) != nullptr || added_.contains(key)) return;
    report_.error(at, cat("the event ", in_quotes(event_), " has no field ", in_quotes(key)),
                  suggest_or_list(key, data_.field_names()));
  }

  std::string_view event_;
  const Shape& data_;
  const std::set<std::string_view>& added_;
  Report& report_;
  std::set<const Term*> seen_;
};

void check_event_reads(const CompiledProgram& program, Report& report) {
  const Bindings& bindings = program.bindings;
  std::set<std::string_view> added;  // A handler may leave a key of its own for a later one.
  each_compiled_node(program, [&added](const CompiledNode& node) {
    for (const PropertyWrite& write : node.writes) {
      if (write.root == Root::event && !write.steps.empty()) added.insert(write.steps.front());
    }
  });
  const auto reads_of = [&](std::string_view event) -> std::optional<EventReads> {
    const auto found = bindings.events.find(event);
    if (found == bindings.events.end()) return std::nullopt;
    return EventReads(event, bindings.shapes[bindings.shapes.id_of(found->second)], added, report);
  };
  each_block(program, [&](const CompiledBlock& block) {
    for (const CompiledHandler& handler : block.handlers) {
      auto reads = reads_of(handler.transition != nullptr ? handler.transition->written->text(Key::on) : handler.name);
      const auto visit = [&reads](const CompiledNode& node) {
        node.each_term([&](const Term& term) { reads->look_at(&term, node.path); });
      };
      if (reads) each_compiled_node(handler.nodes, visit);
    }
    for (const CompiledTransition* transition : block.transitions) {
      if (auto reads = reads_of(transition->written->text(Key::on)))
        reads->look_at(transition->guard, transition->path);
    }
  });
}

}  // namespace

Refusal refusal_of(const EventSite& site, const TypeInfo& type, const Shapes& shapes) {
  Arena arena;
  return Access(shapes, arena)
      .check(shapes.id_of(&type), site.computed != nullptr ? outline(*site.computed, arena) : site.data, Coverage::all);
}

void check_declared_data(const CompiledProgram& program, Report& report) {
  const Bindings& bindings = program.bindings;
  Fractions fractions(program, bindings.shapes);
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (node.task != nullptr && node.task->data != nullptr)
      check_data(*node.site, *node.task->data, "task", fractions, report);
    if (node.task != nullptr && node.task->outputs != nullptr)
      check_outputs(node, bindings.shapes[node.task->outputs_shape], report);
    if (node.kind != NodeKind::emit) return;
    if (const auto event = bindings.events.find(node.site->name); event != bindings.events.end())
      check_data(*node.site, *event->second, "event", fractions, report);
  });
  if (!bindings.events.empty()) check_event_reads(program, report);
}

}  // namespace sutra::detail
