#include "syntax/mistakes.hpp"

#include <charconv>
#include <sutra/limits.hpp>

#include "base/advice.hpp"
#include "base/text.hpp"

namespace sutra::detail {
namespace {

Diagnostic mistake(std::string message, Advice fix) { return advised({.message = std::move(message)}, std::move(fix)); }

Advice replacing(std::string_view written, std::string_view with, std::string sentence) {
  return Advice(std::move(sentence)).offering(repair::replace_bytes(written, with));
}

Advice double_quotes_for(std::string_view rest) {
  const std::string sentence = R"(use double quotes: "text")";
  const std::size_t end = rest.find_first_of("'\\\r\n", 1);
  if (end == std::string_view::npos || rest[end] != '\'') return sentence;
  return replacing(rest.substr(0, end + 1), json_string(rest.substr(1, end - 1)), sentence);
}

std::string_view first_word(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && (is_word(text[end]) || text[end] == '-' || text[end] == '.' || text[end] == '+')) ++end;
  return text.substr(0, end);
}

std::optional<Diagnostic> explain_character(std::string_view rest) {
  const auto [code, bytes] = decode_utf8(rest);
  if (bytes == 0) return explain_bad_byte(rest.front());
  if (rest.starts_with("```") || rest.starts_with("~~~"))
    return mistake("this is a Markdown code fence, not JSON", "remove the fence lines around the JSON");
  if (code == '\'') return mistake("JSON has no single quotes", double_quotes_for(rest));
  if (code >= 0x2018 && code <= 0x201F) {
    return mistake("this is a curly quote, as word processors write them",
                   "use straight double quotes (\"), and a plain text editor");
  }
  if (code == 0)
    return mistake("the file holds a NUL byte, so it is binary, damaged or UTF-32", "save it as UTF-8 text");
  if (code == '#') return mistake("a comment cannot start with #", replacing("#", "//", "start it with //"));
  if (rest.starts_with("<<<<<<<") || rest.starts_with("======="))
    return mistake("this is a merge conflict marker", "resolve the conflict");
  if (code == 0xA0 || code == 0x3000 || code == 0xFEFF || (code >= 0x2000 && code <= 0x200F) || code == 0x202F) {
    return mistake(cat("this is an invisible or non-breaking space (U+", hex(code, 4), ")"),
                   "replace it with a plain space");
  }
  if (code == 0xFF0C || code == 0xFF1A) return mistake("this is full-width punctuation", "use a plain comma or colon");
  return std::nullopt;
}

Diagnostic explain_word(std::string_view word) {
  const std::string lower = lowered(word);
  if (lower == "true" || lower == "false" || lower == "null")
    return mistake(cat(word, " is not JSON"), replacing(word, lower, cat("write it in lower case: ", lower)));
  if (lower == "none" || lower == "undefined" || lower == "nil")
    return mistake(cat(word, " is not JSON"), replacing(word, "null", "write null"));
  if (lower == "nan" || lower == "infinity" || lower == "inf" ||
      !(is_letter(word[0]) || word[0] == '_' || !is_ascii(word[0]))) {
    return explain_bad_number(word);
  }
  return mistake(cat("expected a JSON value, but found the word ", in_quotes(word)),
                 replacing(word, json_string(word), "put text in double quotes"));
}

}  // namespace

Diagnostic explain_bad_byte(char byte) {
  return mistake(cat("the byte 0x", hex(static_cast<unsigned char>(byte), 2),
                     " is not UTF-8; the file was probably saved as Windows-1252 (ANSI) or another legacy encoding"),
                 "save the file as UTF-8");
}

Diagnostic explain_bad_number(std::string_view word) {
  const std::string lower = lowered(word.substr(word.starts_with('-') ? 1 : 0));
  if (lower.starts_with("0x")) {
    std::uint64_t number = 0;
    const bool valid = std::from_chars(lower.data() + 2, lower.data() + lower.size(), number, 16).ec == std::errc();
    return mistake(cat("JSON has no hexadecimal numbers, such as ", in_quotes(word)),
                   valid ? cat("write ", word.starts_with('-') ? "-" : "", std::to_string(number),
                               ", or in rules {\"$expr\": ", in_quotes(word), "}")
                         : "write it in decimal");
  }
  if (lower == "nan" || lower.starts_with("inf"))
    return mistake(cat("JSON has no ", word), "write a finite number, or null");
  return mistake(
      cat(in_quotes(word), " is not a JSON number, or is out of range"),
      "write it like 12, -0.5 or 1e3: no plus sign, no leading zeros, no unit, and digits on both sides of a point");
}

Diagnostic explain_unexpected(std::string_view rest, Expecting expecting) {
  if (auto known = explain_character(rest)) return std::move(*known);
  const std::string_view word = first_word(rest);
  const std::string found =
      rest.starts_with('"') ? "quoted text" : in_quotes(word.empty() ? rest.substr(0, decode_utf8(rest).bytes) : word);
  switch (expecting) {
    case Expecting::value:
      return word.empty()
                 ? mistake("expected a JSON value, but found " + found, "add the value, or remove what is extra")
                 : explain_word(word);
    case Expecting::key:
      if (word.empty())
        return mistake("expected a key or }, but found " + found, "an object holds \"key\": value pairs");
      return mistake(cat("the key ", word.substr(0, 100), " has no quotes"),
                     replacing(word, json_string(word), "put keys in double quotes: " + found));
    case Expecting::colon: return mistake("expected : after the key, but found " + found, "write \"key\": value");
    case Expecting::comma_in_list:
      return mistake("expected , or ] but found " + found, "add the missing comma, or close the list");
    case Expecting::comma_in_object:
      return mistake("expected , or } but found " + found, "add the missing comma, or close the object");
    case Expecting::end: break;
  }
  return mistake("there is more text after the end of the JSON value: " + found,
                 "remove it, or put the values in one list: [a, b]");
}

}  // namespace sutra::detail
