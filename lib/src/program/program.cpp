#include "program/program.hpp"

#include <algorithm>

#include "program/walk.hpp"

namespace sutra::detail {

const CompiledBlock* find_own_state(const CompiledBlock& machine, std::string_view name) {
  const auto found =
      std::lower_bound(machine.states.begin(), machine.states.end(), name,
                       [](const CompiledBlock& state, std::string_view key) { return state.name < key; });
  return found != machine.states.end() && found->name == name ? &*found : nullptr;
}

const CompiledBlock* find_inner_state(const CompiledBlock& machine, std::string_view path) {
  const CompiledBlock* found = find_own_state(machine, path);
  for (std::size_t dot = path.find('.'); found == nullptr && dot != std::string_view::npos;
       dot = path.find('.', dot + 1)) {
    if (const CompiledBlock* outer = find_own_state(machine, path.substr(0, dot)))
      found = find_inner_state(*outer, path.substr(dot + 1));
  }
  return found;
}

Way find_way(const CompiledBlock* from, std::string_view name) {
  for (const auto find : {find_own_state, find_inner_state}) {
    for (const CompiledBlock* machine = from; machine != nullptr; machine = machine->parent) {
      if (const CompiledBlock* state = find(*machine, name)) return {machine, state};
    }
  }
  return {};
}

void find_locals(const Term& term, std::set<const void*>& found) {
  if (term.op == TermKind::local) found.insert(term.detail);
  for (const Term* part : term.shared ? std::span<const Term* const>() : term.parts) find_locals(*part, found);
}

std::set<const void*> locals_read_by(const CompiledNode& node) {
  std::set<const void*> found;
  auto visit = [&found](const CompiledNode& each) {
    each.each_term([&found](const Term& term) { find_locals(term, found); });
  };
  each_compiled_node({&node, 1}, visit);
  return found;
}

const CompiledVariable* find_variable(CompiledVariables variables, std::string_view name) {
  const auto found = std::partition_point(variables.begin(), variables.end(),
                                          [name](const CompiledVariable& each) { return each.name < name; });
  return found != variables.end() && found->name == name ? &*found : nullptr;
}

std::vector<const CompiledBlock*> attachables_to_show(const CompiledProgram& program) {
  std::set<const CompiledBlock*> attached;
  std::set<const Block*> used;
  each_compiled_node(program, [&attached](const CompiledNode& node) {
    if (node.kind == NodeKind::attach) attached.insert(node.target);
  });
  each_block(program, [&used](const CompiledBlock& block) {
    if (&block != block.top) used.insert(block.written);
  });
  std::vector<const CompiledBlock*> shown;
  for (const CompiledBlock& behavior : program.attachable) {
    if (attached.contains(&behavior) || !used.contains(behavior.written)) shown.push_back(&behavior);
  }
  return shown;
}

void retain(const CompiledProgram* program) {
  if (program != nullptr) program->references.fetch_add(1, std::memory_order_relaxed);
}

void release(const CompiledProgram* program) {
  if (program != nullptr && program->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete program;
}

ProgramRef::ProgramRef(const CompiledProgram* program) : program_(program) { retain(program); }
ProgramRef::~ProgramRef() { release(program_); }

}  // namespace sutra::detail
