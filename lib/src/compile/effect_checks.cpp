#include "compile/effect_checks.hpp"

#include <set>

#include "base/text.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// Calls `visit(term)` for each term whose value goes into this one's. One that is only tested does not.
template <class F>
void each_ingredient(const Term& value, F visit) {
  std::set<const Term*> sources;
  for (std::vector<const Term*> open{&value}; !open.empty();) {
    const Term& term = *open.back();
    open.pop_back();
    if (term.is_condition()) continue;
    visit(term);
    if (term.source != nullptr && sources.insert(term.source).second) open.push_back(term.source);
    const bool is_path = term.op == TermKind::member || term.op == TermKind::index;
    const auto parts = term.parts.subspan(is_path ? term.parts.size() : (term.op == TermKind::choice ? 1 : 0));
    open.insert(open.end(), parts.begin(), parts.end());
  }
}

/// Whether the term reads, with its modifiers, the attribute whose base the write goes to.
bool reads_modified(const PropertyWrite& write, const Term& term) {
  if (term.op == TermKind::attribute) {
    const auto& attribute = term.as<CompiledAttribute>();
    return write.root == Root::entity && write.steps.size() == 1 && attribute.name == write.steps.front() &&
           (attribute.listed || !attribute.modifiers.empty());
  }
  if (term.op != TermKind::member || term.detail == nullptr || term.key_form() == KeyForm::base ||
      !term.as<Field>().has_base)
    return false;
  const auto bare = [](std::string_view path) { return path.substr(path.starts_with("entity.") ? 7 : 0); };
  return bare(term.text) == bare(write.written) ||
         (write.root == Root::entity && write.steps.size() == 1 && term.value.text() == write.steps.front() &&
          term[0].text == "entity");
}

bool reads_base_of(const PropertyWrite& write, const Term& term) {
  if (write.steps.empty() || (term.op != TermKind::number && term.op != TermKind::read && term.op != TermKind::member))
    return false;
  return term.key_form() == KeyForm::base && term.value.text() == write.steps.back();
}

/// A write goes to an attribute's base, where the modifiers that it was read with would count twice.
/// A value that starts from the base is meant as it is, as in `base(hp) - hp * 0.1`.
void check_baking(const PropertyWrite& write, const Path* path, Report& report) {
  std::vector<const Term*> reads;
  bool reads_base = false;
  each_ingredient(*write.value, [&](const Term& term) {
    if (reads_modified(write, term)) reads.push_back(&term);
    reads_base = reads_base || reads_base_of(write, term);
  });
  if (reads_base) return;
  for (const Term* read : reads) {
    const Term& term = *read;
    // The read may stand in a named value or an option, which has other uses.
    const bool is_own = term.text == write.written;
    Advice advice(cat("read it as base(", write.written, ")"));
    report.error({term.place, path},
                 cat("this reads ", in_quotes(write.written),
                     " with its modifiers and writes that to its base, so they would count twice"),
                 is_own ? std::move(advice).changing(repair::wrap_part_in_call("base")) : std::move(advice));
  }
}

bool gives_pointer(const Term& term, const Shapes& shapes) {
  if (term.op == TermKind::read) return shapes[term.as<PropertyRead>().shape].is_pointer();
  if (term.op == TermKind::call) return shapes[term.as<GameCall>().result].is_pointer();
  return term.op == TermKind::member && term.typed && term.detail != nullptr &&
         shapes[term.as<Field>().shape].is_pointer();
}

/// A tick finds the rest, such as a pointer that came with an event.
void check_copies_of_pointers(const CompiledProgram& program, Report& report) {
  std::set<const CompiledVariable*> copies;
  const auto note = [&](const PropertyWrite& write) {
    if (write.value != nullptr && write.steps.empty() && gives_pointer(*write.value, program.bindings.shapes))
      copies.insert(write.variable);
  };
  const auto note_first_values = [&](CompiledVariables variables) {
    for (const CompiledVariable& variable : variables) note(variable.first);
  };
  for (const CompiledBlock* block : program.blocks) note_first_values(block->variables);
  each_compiled_node(program, [&](const CompiledNode& node) {
    note_first_values(node.variables);
    std::for_each(node.writes.begin(), node.writes.end(), note);
  });
  each_compiled_node(program, [&](const CompiledNode& node) {
    for (const PropertyWrite& write : node.writes) {
      if (write.variable == nullptr || write.steps.size() != 1 || !copies.contains(write.variable)) continue;
      report.error({write.place, node.path},
                   cat(in_quotes(write.written), " would change only the variable's copy of what a pointer leads to"),
                   "write through the pointer itself, or make it a handle");
    }
  });
}

void check_detaches(const CompiledProgram& program, Report& report) {
  std::set<std::string_view> ids;
  std::vector<const CompiledNode*> detaches;
  for (const auto& [name, behavior] : program.behaviors) ids.insert(name);
  for (const CompiledBlock* block : program.blocks) ids.insert(block->id);
  each_compiled_node(program, [&](const CompiledNode& node) {
    if (node.kind == NodeKind::attach) ids.insert(id_or(*node.written, node.written->name()));
    if (node.kind == NodeKind::detach && node.terms.empty()) detaches.push_back(&node);
  });
  std::optional<NearMisses> near;
  for (const CompiledNode* detach : detaches) {
    const std::string_view id = detach->written->name();
    if (ids.contains(id)) continue;
    if (!near) near.emplace(Names(ids.begin(), ids.end()));
    if (const auto meant = near->of(id); meant && slip_for(id, {*meant})) {
      report.error(where(detach->written->subject, detach->path), cat("no behavior has the id ", in_quotes(id)),
                   Advice(cat("did you mean ", in_quotes(*meant),
                              R"(? For an id that the game gives, write {"$expr": "')", id, R"('"})"))
                       .changing(repair::respell(id, *meant)));
    }
  }
}

}  // namespace

void check_effects(const CompiledProgram& program, Report& report) {
  if (!program.attributes.empty() || program.bindings.shapes.has_getters()) {
    each_compiled_node(program, [&report](const CompiledNode& node) {
      for (const PropertyWrite& write : node.writes) check_baking(write, node.path, report);
    });
  }
  if (program.bindings.shapes.has_pointers()) check_copies_of_pointers(program, report);
  if (!program.plain) check_detaches(program, report);
}

}  // namespace sutra::detail
