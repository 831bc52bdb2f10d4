// JSON cannot tell a float from a double or a handle from a number, and has no NaN. So a value is saved with a letter
// for each of its scalars: {"value": {"x": 1.5, "who": 7}, "kinds": "hf", "handles": ["actor"]}.
// "parts" has a letter for each list and object in the same way. With "bytes", some text was not UTF-8, and each
// character of every text and key stands for one byte.
#pragma once

#include <optional>

#include "base/arena.hpp"
#include "bindings/bindings.hpp"
#include "persist/save_text.hpp"
#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// The value has been frozen. A struct with unbound members is only marked as such: see `find_unbound`.
/// `takes_any` marks a variable that is not held to its value's type.
void write_exact(SaveText& out, Cell value, const Shapes& shapes, bool takes_any = false);
/// Nothing if the letters do not fit the value, or the game has no handle of such a name.
[[nodiscard]] std::optional<Cell> read_exact(const Syntax& saved, const Shapes& shapes, Arena& arena);

}  // namespace sutra::detail
