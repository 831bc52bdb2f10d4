#include "persist/restore_context.hpp"

#include "base/text.hpp"
#include "persist/exact_value.hpp"
#include "persist/save_format.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

bool keep_variable(const RestoreContext& context, const SavedVariable& saved, const CompiledVariable& variable) {
  const auto can_be = [&variable](StaticType kept) { return variable.learns_type || variable.type == kept; };
  if (saved.live != nullptr) {
    if (!can_be(kept_type(*context.from.old, context.old_instance, *saved.live))) return false;
    context.from.carried->variables.push_back({saved.live, &variable, context.old_instance, context.instance});
    return true;
  }
  Arena arena;
  const std::optional<Cell> value = context.exact(*saved.json, arena);
  if (!value) return false;
  const StaticType kept = saved.json->find("any") != nullptr ? StaticType::unknown : usual_kept_type(*value);
  const bool is_declared = variable.role != CompiledVariable::Role::kept;
  const bool fits = is_declared ? can_be(kept) && check_variable(kept, *value).empty()
                                : variable.type == StaticType::unknown || static_type_of(*value) == variable.type;
  if (!fits) return false;
  store_variable(context.agent, context.instance, variable, *value, kept);
  return true;
}

}  // namespace

SUTRA_NOINLINE void RestoreContext::lost(const Syntax* entry, std::string_view kind) const {
  if (entry == nullptr) return;
  const std::string_view name = kind == "variable" ? entry->key : text_at(*entry, "name");
  from.report->warning(
      "no-longer-stands", where(from.save->with(*entry), nullptr),
      cat("the saved ", kind, name.empty() ? "" : " " + in_quotes(name), " no longer stands in these rules, and ",
          kind == "task"                            ? "is halted on the agent's next call"
          : kind == "place"                         ? "its node starts from the top"
          : kind == "variable" || kind == "history" ? "is dropped"
                                                    : "ends with none of its nodes run"));
}

SUTRA_NOINLINE std::int64_t RestoreContext::missing(const Syntax* entry, std::string_view key) const {
  report_damage(from.save->with(*entry), cat(in_quotes(key), " is missing"), *from.report);
  return 0;
}

std::optional<Cell> RestoreContext::exact(const Syntax& saved, Arena& arena) const {
  return read_exact(saved, program.bindings.shapes, arena);
}

std::optional<Cell> RestoreContext::value_at(const Syntax& entry, std::string_view key, std::string_view plain_key,
                                             Arena& arena) const {
  if (const Syntax* saved = entry.find(key)) return exact(*saved, arena);
  const Syntax* plain = entry.find(plain_key);
  return plain != nullptr ? constant_of(*plain, arena) : Cell();
}

SUTRA_NOINLINE void RestoreContext::keep_variables(std::span<const SavedVariable> entries,
                                                   CompiledVariables variables) const {
  for (const SavedVariable& saved : entries) {
    const CompiledVariable* variable = find_variable(variables, saved.name);
    const bool stands = variable != nullptr && keep_variable(*this, saved, *variable);
    if (!stands && !saved.name.starts_with(CompiledVariable::kept_sign)) lost(saved.json, "variable");
  }
}

}  // namespace sutra::detail
