// The keys and nodes that can be put at a place, each with the least that it needs.
#pragma once

#include "tools/workspace/caret.hpp"
#include "tools/workspace/completion.hpp"

namespace sutra::detail {

/// Text for a snippet that is to stand inside a JSON string as it is.
[[nodiscard]] std::string snippet_text(std::string_view text);
/// An empty value of this construct, with a stop in it.
[[nodiscard]] std::string value_snippet(Construct expected);

/// What a snippet leaves when no stop is filled in.
[[nodiscard]] std::string without_stops(std::string_view snippet);

// The edits of these have only their text. That of a key is a whole member, such as `"wait": ${1:1}`.

[[nodiscard]] std::vector<Completion> key_snippets(const Caret& caret);
[[nodiscard]] std::vector<Completion> object_snippets(Construct expected);

}  // namespace sutra::detail
