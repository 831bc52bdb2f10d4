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

  /// Calls `use(row, entity)`.
  template <class F>
  SUTRA_INLINE void each(std::size_t first, std::size_t end, F use) const {
    const bool has_columns = !input_.columns.empty();
    for (std::size_t row = first; row < end; ++row) {
      use(row, SUTRA_SELDOM(has_columns) ? put_together(row) : input_.rows[row]);
      if (SUTRA_SELDOM(has_columns) && writes_) take_apart(row);
    }
  }

 private:
  [[nodiscard]] void* put_together(std::size_t row) const;
  void take_apart(std::size_t row) const;
  [[nodiscard]] const Column* column_at(std::size_t offset) const;

  const CompiledProgram& program_;
  const BatchInput& input_;
  void* entity_ = nullptr;
  bool writes_;
};

}  // namespace sutra::detail
