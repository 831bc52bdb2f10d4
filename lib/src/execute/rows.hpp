// The entities of a crowd, one at a time. Over columns, that means copying a row into a struct and back.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

class Rows {
 public:
  Rows(const Compiled& program, const Crowd& crowd, Arena& arena);

  /// Why these rules cannot run over this crowd, if they cannot.
  [[nodiscard]] std::optional<Diagnostic> check() const;

  /// Where the field at this offset is for the first entity, and how far it is to the next one's.
  [[nodiscard]] std::pair<const std::byte*, std::size_t> field(std::size_t offset) const;

  template <class F>
  void with(std::size_t row, F use) const {
    if (crowd_.columns.empty()) return static_cast<void>(use(crowd_.rows[row]));
    for (const Column& column : crowd_.columns)
      column.assign(at_offset(entity_, column.offset), at_offset(column.data, row * column.stride));
    use(entity_);
    for (const Column& column : crowd_.columns) {
      if (column.writable && writes_)
        column.assign(at_offset(column.data, row * column.stride), at_offset(entity_, column.offset));
    }
  }

 private:
  [[nodiscard]] const Column* column_at(std::size_t offset) const;

  const Compiled& program_;
  const Crowd& crowd_;
  void* entity_ = nullptr;
  bool writes_;
};

}  // namespace sutra::detail
