// Guesses what a person meant where the text is not JSON, so that the message can name the cause.
#pragma once

#include <cstdint>
#include <sutra/diagnostics.hpp>

namespace sutra::detail {

enum class Expecting : std::uint8_t { value, key, colon, comma_in_list, comma_in_object, end };

/// `rest` is the text from the place of the mistake on, and is not empty.
[[nodiscard]] Diagnostic explain_unexpected(std::string_view rest, Expecting expecting);
[[nodiscard]] Diagnostic explain_bad_number(std::string_view word);
[[nodiscard]] Diagnostic explain_bad_byte(char byte);

}  // namespace sutra::detail
