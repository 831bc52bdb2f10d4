#include "execute/rows.hpp"

#include "support/text.hpp"

namespace sutra::detail {

Rows::Rows(const Compiled& program, const Crowd& crowd, Arena& arena)
    : program_(program), crowd_(crowd), writes_(program.bindings.types.entity_writable) {
  if (!crowd.columns.empty())
    entity_ = Access(program.bindings.shapes, arena).construct(*program.bindings.types.entity);
}

const Column* Rows::column_at(std::size_t offset) const {
  for (const Column& column : crowd_.columns) {
    if (offset >= column.offset && offset < column.offset + column.stride) return &column;
  }
  return nullptr;
}

std::optional<Diagnostic> Rows::check() const {
  const auto refuse = [](std::string message, std::string fix) {
    return Diagnostic{.message = std::move(message), .fix = std::move(fix)};
  };
  if (crowd_.rows.count > UINT32_MAX - 1024)
    return refuse("a batch has more entities than a 32-bit index can tell apart", "tick them in slices");
  if (crowd_.agents != nullptr && crowd_.agents->count != crowd_.rows.count) {
    return refuse(
        cat("there are ", grouped(crowd_.agents->count), " agents for ", grouped(crowd_.rows.count), " entities"),
        "pass one agent for each entity");
  }
  if (crowd_.columns.empty()) return std::nullopt;
  for (const Column& column : crowd_.columns) {
    if (column.count != crowd_.rows.count)
      return refuse("the columns are not equally long", "give each column one item for each entity");
  }
  for (const auto& [field, written] : program_.fields_used) {
    const Column* column = column_at(field->offset);
    if (field->get || (column != nullptr && (column->writable || !written))) continue;
    return refuse(cat("the rules ", written ? "write " : "read ", in_quotes(field->name), ", which has no ",
                      written ? "writable " : "", "column"),
                  "add it to the Columns");
  }
  return std::nullopt;
}

std::pair<const std::byte*, std::size_t> Rows::field(std::size_t offset) const {
  const Column* column = column_at(offset);
  if (column == nullptr) return {static_cast<const std::byte*>(crowd_.rows.first) + offset, crowd_.rows.stride};
  return {static_cast<const std::byte*>(column->data) + (offset - column->offset), column->stride};
}

}  // namespace sutra::detail
