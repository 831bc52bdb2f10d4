// Turns a comparison of a field with a constant into a range of the field's keys.
#pragma once

#include "program/program.hpp"

namespace sutra::detail {

/// Nothing if it holds for no value or for every one, which no range can say.
[[nodiscard]] std::optional<KeyRange> keys_where(TypeKind kind, Comparator comparator, Cell constant);
/// The same for a field of this shape. Nothing too if that is no number, bool or enum.
[[nodiscard]] std::optional<KeyRange> keys_where(const Shape& shape, Comparator comparator, Cell constant);
/// Nothing if the term is not a struct's number, bool or enum, or has no such range.
[[nodiscard]] std::optional<FieldTest> make_test(const Term& field, Comparator comparator, Cell constant,
                                                 const Shapes& shapes);

/// Of a field of up to 32 bits, which lies `shift` bits into the bytes that are read.
[[nodiscard]] Range range_of(const FieldTest& test, std::uint32_t shift = 0);

struct NarrowTest {
  std::uint32_t offset;  // Of the four bytes that it reads.
  Range range;
};

/// Nothing if the field is wider than 32 bits, or the struct narrower.
[[nodiscard]] std::optional<NarrowTest> narrow_test(const FieldTest& test, std::size_t struct_size);

}  // namespace sutra::detail
