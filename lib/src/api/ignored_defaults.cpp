#include "api/ignored_defaults.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

Cell base_value(const Access& access, const Field& field, const void* entity) {
  const Cell value = access.field(field, entity, true);
  return is_scalar(value) ? value : access.freeze_own_part(value).value_or(Cell());
}

/// Of two for one field, the first counts.
void gather_defaults(const CompiledBlock& block, std::map<std::string_view, const PropertyWrite*>& all) {
  for (const PropertyWrite& write : block.defaults) all.emplace(write.whole, &write);
  for (const CompiledBlock& used : block.use) gather_defaults(used, all);
}

}  // namespace

void IgnoredDefaults::find(const CompiledProgram& program) {
  defaults_.clear();
  const Shape& entity = program.bindings.shapes[program.entity_shape];
  std::map<std::string_view, const PropertyWrite*> all;
  gather_defaults(program.root, all);
  Arena arena;
  const Access access(program.bindings.shapes, arena);
  void* made = nullptr;
  for (const auto& [name, write] : all) {
    const Field* field = entity.find(name);
    // `spawn` fills an empty optional itself. A getter may not be ready for an entity that the game did not make.
    if (field == nullptr || field->type->kind == TypeKind::optional || (field->get && !field->has_base)) continue;
    if (made == nullptr) made = access.construct(*entity.type);
    if (made == nullptr || !write->value->is_constant()) continue;
    const KeptValue as_made(base_value(access, *field, made));
    // Writing it rounds it, as `create` would.
    if (!access.write(program.entity_shape, made, {&name, 1}, {write->value->value}).empty() ||
        equal(as_made.cell(), base_value(access, *field, made)))
      continue;
    defaults_.push_back(
        {field, as_made,
         make_diagnostic({write->place, nullptr},
                         cat("the rules give ", in_quotes(name), " the value ", to_text(write->value->value),
                             ", but the entity that was spawned still has its type's ", to_text(as_made.cell())),
                         "make the entity with rules.create(), which gives it the rules' values, or take this one out "
                         "of the rules")});
  }
  serial_ = program.serial;
}

void IgnoredDefaults::check(Run& run) {
  if (game_creates) return;
  if (serial_ != run.program->serial) find(*run.program);
  const ArenaScope scope(run.scratch);
  for (const Default& each : defaults_) {
    if (equal(each.as_made.cell(), base_value(run.access(), *each.field, run.entity))) run.report(each.error);
  }
}

}  // namespace sutra::detail
