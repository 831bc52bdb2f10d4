// JSON cannot tell a float from a double or a handle from a number, and has no NaN. So a value is saved with a letter
// for each of its scalars: {"value": {"x": 1.5, "who": 7}, "kinds": "hf", "handles": ["actor"]}.
// "parts" has a letter for each list and object in the same way. With "bytes", some text was not UTF-8, and each
// character of every text and key stands for one byte.
#pragma once

#include <optional>

#include <sutra/data.hpp>
#include "base/arena.hpp"
#include "bindings/bindings.hpp"
#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// The value has been frozen. A struct with unbound members is only marked as such: see `find_unbound`.
[[nodiscard]] Literal write_exact(Cell value, const Shapes& shapes);
/// Nothing if the letters do not fit the value, or the game has no handle of such a name.
[[nodiscard]] std::optional<Cell> read_exact(const Syntax& saved, const Shapes& shapes, Arena& arena);
[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace sutra::detail
