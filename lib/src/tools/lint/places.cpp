#include "tools/lint/places.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

std::string name_of(const CompiledVariable& variable) {
  return cat("variable", std::to_string(reinterpret_cast<std::uintptr_t>(&variable)));
}

std::string path_from(std::string start, PropertyPath steps) {
  for (const std::string_view step : steps) start += cat(".", step);
  return start;
}

/// A read of a struct keeps only its offset, so this finds the fields that lead there.
bool add_fields(const Shapes& shapes, ShapeId owner, const PropertyRead& read, std::size_t offset, std::string& path) {
  if (owner == read.shape && offset == read.offset) return true;
  for (const Field& field : shapes[owner].fields) {
    const std::size_t start = offset + field.offset;
    // A vocabulary's types have no sizes.
    if (field.get || start > read.offset || (field.type->size > 0 && start + field.type->size <= read.offset)) continue;
    const std::size_t before = path.size();
    path += cat(".", field.name);
    if (add_fields(shapes, field.shape, read, start, path)) return true;
    path.resize(before);
  }
  return false;
}

}  // namespace

std::string place_name(Root root, PropertyPath steps) {
  return path_from(root == Root::game ? "game" : "entity", steps);
}

std::string place_name(const Term& read, const CompiledProgram& program) {
  if (read.op == TermKind::variable) return name_of(read.as<CompiledVariable>());
  if (read.op == TermKind::member) {
    const std::string owner = place_name(read[0], program);
    return owner.empty() ? "" : cat(owner, ".", read.value.text());
  }
  if (read.op != TermKind::read && read.op != TermKind::number) return {};
  const auto& property = read.as<PropertyRead>();
  std::string path = place_name(property.root, property.steps);
  const ShapeId top = property.root == Root::game ? program.game_shape : program.entity_shape;
  return add_fields(program.bindings.shapes, top, property, 0, path) ? path : "";
}

std::string place_name(const PropertyWrite& write) {
  if (!write.keys.empty() || write.root == Root::event) return {};
  if (write.root == Root::variable)
    return write.variable != nullptr ? path_from(name_of(*write.variable), write.steps) : "";
  return place_name(write.root, write.steps);
}

}  // namespace sutra::detail
