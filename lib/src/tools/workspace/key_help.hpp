// The keys that each object of the format may have, and what they are for. They are read from the JSON Schemas, so an
// editor says the same with and without the language server.
#pragma once

#include "base/spelling.hpp"
#include "tools/workspace/grammar.hpp"

namespace sutra::detail {

struct KeyHelp {
  std::string_view key;
  std::string_view description;
  std::string_view type;                 // JSON's name for it, if the schema has just one in mind.
  std::vector<const Syntax*> choices{};  // If only some values will do.
};

/// In the order of the schema. Empty unless the construct has fixed keys.
[[nodiscard]] std::vector<KeyHelp> keys_of(Construct object);
[[nodiscard]] std::optional<KeyHelp> help_for(Construct object, std::string_view key);

}  // namespace sutra::detail
