#include "program/routines.hpp"

#include <set>

#include "base/text.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// A behavior that the root uses is in the tick already. It has a second copy in case the game attaches it as well.
std::set<const CompiledBlock*> spare_copies(const CompiledProgram& program) {
  std::set<const Block*> used;
  for (const CompiledBlock& each : program.root.use) used.insert(each.written);
  std::set<const CompiledBlock*> spare;
  for (const CompiledBlock& each : program.attachable) {
    if (used.contains(each.written)) spare.insert(&each);
  }
  for (const CompiledBlock* wanted : attachables_to_show(program)) spare.erase(wanted);
  return spare;
}

class RoutineList {
 public:
  explicit RoutineList(const CompiledProgram& program) : program_(program), code_(program.code) {}

  std::vector<NamedRoutine> take() {
    add(nullptr, "tree", code_.tick);
    const std::set<const CompiledBlock*> spare = spare_copies(program_);
    for (const CompiledBlock* block : program_.blocks) {
      if (!spare.contains(block)) add_own(*block);
    }
    for (const CompiledTransition* transition : program_.transitions) {
      const TransitionCode& code = code_.transitions[transition->index];
      for (const Routine* routine : {&code.allows, &code.is_due, &code.after, &code.actions})
        add(transition->path, "", *routine);
    }
    add(nullptr, "attributes", code_.announce);
    for (std::size_t i = 0; i < code_.attributes.size(); ++i) {
      for (const Routine* routine : {&code_.attributes[i].value, &code_.attributes[i].base})
        add(nullptr, cat("attributes.", program_.attributes[i].name), *routine);
    }
    for (const CompiledModifier* modifier : program_.modifiers)
      add(modifier->owner->path, "modifiers", code_.modifiers[modifier->index].apply);
    std::map<std::uint32_t, const CompiledNode*> cleaning_up;
    for (const auto& [node, routine] : code_.cleanups) cleaning_up[node->number] = node;
    for (const auto& [number, node] : cleaning_up) add(node->path, "finally", code_.cleanups.at(node));
    for (const auto& [name, routine] : code_.conditions) add(nullptr, cat("conditions.", name), *routine);
    return std::move(found_);
  }

 private:
  void add(const Path* owner, std::string_view key, const Routine& routine) {
    if (routine.code == nullptr) return;
    found_.push_back({cat(to_string(owner), owner != nullptr && !key.empty() ? "." : "", key), &routine});
  }

  void add_own(const CompiledBlock& block) {
    const BlockCode& code = code_.blocks[block.index];
    for (const Phase phase : all_phases) add(block.path, word(phase), code.lists[phase]);
    // The numbers of events depend on the order in which the game has named them.
    std::map<std::string_view, const Routine*> handlers;
    for (const HandlerCode& handler : code.handlers) handlers[program_.channels[handler.event].name] = &handler.offer;
    for (const auto& [event, routine] : handlers) add(block.path, cat("on.", event), *routine);
    add(block.path, "variables", code.variables);
    add(block.path, "options", code.given_options);
    add(block.path, "options", code.default_options);
    add(block.path, "defaults", code.fill_gaps);
    for (const Routine& routine : code.write_default) add(block.path, "defaults", routine);
  }

  const CompiledProgram& program_;
  const Bytecode& code_;
  std::vector<NamedRoutine> found_;
};

}  // namespace

std::vector<NamedRoutine> routines_of(const CompiledProgram& program) { return RoutineList(program).take(); }

}  // namespace sutra::detail
