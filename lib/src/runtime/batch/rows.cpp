#include "runtime/batch/rows.hpp"

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "program/walk.hpp"

namespace sutra::detail {

void note_needed_columns(CompiledProgram& program) {
  const Shape& entity = program.bindings.shapes[program.entity_shape];
  bool& shows = program.shows_entity;
  for (const CompiledBlock* block : program.blocks) {
    shows = shows || block->native != nullptr;
    for (const PropertyWrite& write : block->defaults) {
      const Field* field = entity.find(write.whole);
      if (block->has_gaps_to_fill && field != nullptr && field->type->kind == TypeKind::optional)
        program.fields_used.push_back({field, true});
    }
  }
  for (const FieldUse& use : program.fields_used) shows = shows || (use.field->get && !use.field->has_base);
  each_compiled_node(
      program, [&shows](const CompiledNode& node) { shows = shows || node.map != nullptr || node.task != nullptr; });
}

Rows::Rows(const CompiledProgram& program, const BatchInput& input, Arena& arena)
    : program_(program), input_(input), writes_(program.bindings.types.entity_writable) {
  if (!input.columns.empty())
    entity_ = Access(program.bindings.shapes, arena).construct(*program.bindings.types.entity);
}

void* Rows::put_together(std::size_t row) const {
  for (const Column& column : input_.columns)
    column.assign(at_offset(entity_, column.offset), at_offset(column.data, row * column.stride));
  return entity_;
}

void Rows::take_apart(std::size_t row) const {
  for (const Column& column : input_.columns) {
    if (column.writable) column.assign(at_offset(column.data, row * column.stride), at_offset(entity_, column.offset));
  }
}

const Column* Rows::column_at(std::size_t offset) const {
  for (const Column& column : input_.columns) {
    if (offset >= column.offset && offset < column.offset + column.stride) return &column;
  }
  return nullptr;
}

std::optional<Diagnostic> Rows::check(bool shows_entity) const {
  const auto refuse = [](std::string message, std::string fix) {
    return Diagnostic{.message = std::move(message), .fix = std::move(fix)};
  };
  if (input_.rows.count > UINT32_MAX - 1024)
    return refuse("a batch has more entities than a 32-bit index can tell apart", "tick them in slices");
  if (input_.agents != nullptr && input_.agents->count != input_.rows.count) {
    return refuse(
        cat("there are ", grouped(input_.agents->count), " agents for ", grouped(input_.rows.count), " entities"),
        "pass one agent for each entity");
  }
  if (input_.columns.empty()) return std::nullopt;
  for (const Column& column : input_.columns) {
    if (column.count != input_.rows.count)
      return refuse("the columns are not equally long", "give each column one item for each entity");
  }
  const auto has_place = [](const Field& field) { return !field.get || field.has_base; };
  for (const auto& [field, written] : program_.fields_used) {
    const Column* column = column_at(field->offset);
    if (!has_place(*field) || (column != nullptr && (column->writable || !written))) continue;
    return refuse(cat("the rules ", written ? "write " : "read ", in_quotes(field->name), ", which has no ",
                      written ? "writable " : "", "column"),
                  "add it to the Columns");
  }
  for (const Field& field : program_.bindings.shapes[program_.entity_shape].fields) {
    if (shows_entity && has_place(field) && column_at(field.offset) == nullptr) {
      return refuse(cat("the game's callbacks are given each entity and may read ", in_quotes(field.name),
                        ", which has no column"),
                    "add it to the Columns");
    }
  }
  return std::nullopt;
}

Strided Rows::field(std::size_t offset) const {
  const Column* column = column_at(offset);
  if (column == nullptr) return {static_cast<std::byte*>(input_.rows.first) + offset, input_.rows.stride};
  return {static_cast<std::byte*>(column->data) + (offset - column->offset), column->stride};
}

bool Rows::overlap(const void* object, std::size_t size) const {
  const auto meets = [&](const void* first, std::size_t stride) {
    return std::less()(object, at_offset(first, stride * input_.rows.count)) &&
           std::less()(first, at_offset(object, size));
  };
  if (input_.columns.empty()) return meets(input_.rows.first, input_.rows.stride);
  return std::any_of(input_.columns.begin(), input_.columns.end(),
                     [&](const Column& column) { return meets(column.data, column.stride); });
}

}  // namespace sutra::detail
