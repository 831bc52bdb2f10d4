// A value as it is typed into a form, with no JSON around it: `8`, `'calm'`, `health - 1`.
#pragma once

#include "common.hpp"

namespace cli::editor {

[[nodiscard]] std::string typed_text_of(Piece value, const Source& source);

/// Where a value goes.
struct Setting {
  const KeyRow* row;  // Null under a name, or in a list.
  Construct expected;
  bool takes_expressions;
};

/// The JSON for what was typed. Where a value belongs, what is no JSON is an expression, or else a text.
[[nodiscard]] std::string json_of_typed(std::string_view typed, const Setting& setting);
/// For a run, which takes only plain data. It declines anything else.
[[nodiscard]] std::string data_of_typed(std::string_view typed);

}  // namespace cli::editor
