#include "compile/resolve/variables.hpp"

#include "base/text.hpp"

namespace sutra::detail {

void VariableResolver::place(CompiledVariable& variable) {
  variable.top = context_.block->top;
  variable.first.root = Root::variable;
  variable.first.variable = &variable;
  variable.first.written = variable.name;
  variable.first.begins = true;
  if (variable.role != CompiledVariable::Role::kept) context_.need_agent("have variables", variable.first.place);
}

SUTRA_NOINLINE const OpenVariables* VariableResolver::declare() {
  const auto& written = context_.scope->block->variables;
  if (written.empty()) return context_.open;
  const auto made = context_.arena.make_array<CompiledVariable>(written.size());
  OpenVariables* opened = context_.arena.make(OpenVariables{context_.open, context_.scope, made});
  const Override open(context_.open, opened);
  auto next = made.begin();
  for (const auto& [name, first] : written) {
    CompiledVariable& variable = *next++;
    variable.name = name;
    opened->beginning = &variable;
    const bool is_memory = context_.scope->block->memory.contains(name);
    if (is_memory) variable.role = CompiledVariable::Role::memory;
    const Path table{context_.scope->path, is_memory ? "memory" : "variables"};
    const Path path{&table, name};
    const Term* value = variable.first.value = expressions_.value(first, &path);
    variable.first.place = place_of(first);
    variable.type = certain_type(*value);
    variable.learns_type = variable.type == StaticType::unknown && !value->is_constant();
    place(variable);
  }
  opened->beginning = nullptr;
  return opened;
}

SUTRA_NOINLINE std::span<CompiledVariable> VariableResolver::loop(const Node& each) {
  std::vector<JsonRef> names = each.loop_variables();
  if (names.back()->text() < names.front()->text()) std::swap(names.front(), names.back());
  const auto made = context_.arena.make_array<CompiledVariable>(1 + names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_item = names[i].syntax == each.subject.syntax;
    made[i + 1] = {.name = names[i]->text(),
                   .role = is_item ? CompiledVariable::Role::item : CompiledVariable::Role::index,
                   .type = is_item ? StaticType::unknown : StaticType::number,
                   .first = {.place = place_of(names[i])}};
    place(made[i + 1]);
  }
  return made;
}

SUTRA_NOINLINE void VariableResolver::keep(CompiledVariable& variable, std::string_view name, StaticType type,
                                           SourcePos at) {
  variable = {.name = context_.arena.copy(cat(std::string_view(&CompiledVariable::kept_sign, 1), name)),
              .role = CompiledVariable::Role::kept,
              .type = type,
              .first = {.place = at}};
  place(variable);
}

}  // namespace sutra::detail
