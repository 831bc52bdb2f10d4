// A Document as canonical JSON: one spelling for each operator, definitions by name, keys in a fixed order.
#pragma once

#include "document/document.hpp"

namespace sutra::detail {

/// With `bundle`, what other files hold is written in place of their names.
[[nodiscard]] Literal write_document(const Block& root, bool bundle);
[[nodiscard]] Literal write_definition(const Definition& definition, bool bundle);
[[nodiscard]] Literal write_node(const Node& node);
[[nodiscard]] Literal write_condition(const Condition& condition);

}  // namespace sutra::detail
