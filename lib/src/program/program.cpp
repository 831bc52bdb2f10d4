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

const CompiledBlock* find_state(const CompiledBlock* from, std::string_view name) {
  for (; from != nullptr; from = from->parent) {
    if (const CompiledBlock* state = find_own_state(*from, name)) return state;
  }
  return nullptr;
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
