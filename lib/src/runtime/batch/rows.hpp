// The entities of a batch, one at a time. Over columns, that means copying a row into a struct and back.
#pragma once

#include "program/program.hpp"
#include "runtime/batch/kernels.hpp"

namespace sutra::detail {

/// Adds to the program's `shows_entity` and `fields_used` what its expressions do not tell.
void note_needed_columns(CompiledProgram& program);

class Rows {
 public:
  Rows(const CompiledProgram& program, const BatchInput& input, Arena& arena);

  /// Why these rules cannot run over this input, if they cannot. With `shows_entity` the game's code gets each row, and
  /// may read any field of it.
  [[nodiscard]] std::optional<Diagnostic> check(bool shows_entity) const;

  [[nodiscard]] Strided field(std::size_t offset) const;
  /// Of rows in arrays: whether any is inside the object, or it inside one.
  [[nodiscard]] bool overlap(const void* object, std::size_t size) const;

  template <class F>
  void with(std::size_t row, F use) const {
    if (input_.columns.empty()) return static_cast<void>(use(input_.rows[row]));
    for (const Column& column : input_.columns)
      column.assign(at_offset(entity_, column.offset), at_offset(column.data, row * column.stride));
    use(entity_);
    for (const Column& column : input_.columns) {
      if (column.writable && writes_)
        column.assign(at_offset(column.data, row * column.stride), at_offset(entity_, column.offset));
    }
  }

 private:
  [[nodiscard]] const Column* column_at(std::size_t offset) const;

  const CompiledProgram& program_;
  const BatchInput& input_;
  void* entity_ = nullptr;
  bool writes_;
};

}  // namespace sutra::detail
