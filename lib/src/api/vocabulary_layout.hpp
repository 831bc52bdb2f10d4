// What a vocabulary says of a type only so that rules compile to the game's own bytecode. It has offsets only for
// structs that copy as bytes. Any other is laid out differently by each standard library, and the file should not
// change with that.
#pragma once

#include <sutra/data.hpp>
#include <sutra/json_text.hpp>

#include "bindings/made_types.hpp"

namespace sutra::detail {

/// Unless they count up from 0.
void add_enum_numbers(Literal& spelt, const Shape& enumeration);
/// Which fields are getters, and where the others are.
void add_layout(Literal& spelt, const Shape& record);

/// Gives a struct its size. False if the vocabulary has none for it.
[[nodiscard]] bool take_layout(MadeType& record, const JsonText& spelt);
/// False if the field lies outside the struct.
[[nodiscard]] bool take_field_layout(FieldInfo& field, const MadeType& record, const JsonText& spelt);

}  // namespace sutra::detail
