#include "typed_text.hpp"

#include "value/literal.hpp"

namespace cli::editor {
namespace {

bool is_plain(std::string_view text) { return text.find_first_of("'\\\n\r\t") == std::string_view::npos; }

/// Nothing if it is neither JSON nor a text in single quotes.
std::optional<std::string> as_constant(std::string_view typed) {
  const std::string_view text = trimmed(typed);
  if (json::accept(text)) return std::string(text);
  const bool is_quoted = text.size() >= 2 && text.front() == '\'' && text.back() == '\'';
  const std::string_view inside = is_quoted ? text.substr(1, text.size() - 2) : "'";
  return is_plain(inside) ? std::optional(json_string(inside)) : std::nullopt;
}

}  // namespace

std::string typed_text_of(Piece value, const Source& source) {
  const Syntax* expression = value.is == Construct::computed ? expression_in(*value.syntax) : nullptr;
  if (expression != nullptr && expression->is(Tag::string)) return std::string(expression->text());
  if (!value->is(Tag::string)) return std::string(value->range().of(source.text));
  if (!is_value(value.is)) return std::string(value->text());
  return is_plain(value->text()) ? cat("'", value->text(), "'") : json_string(value->text());
}

namespace {

std::optional<std::string> as_data(std::string_view typed) {
  if (auto constant = as_constant(typed)) return constant;
  std::string text(trimmed(typed));
  if (text.find_first_not_of("0123456789.,+-") != std::string::npos ||
      text.find_first_of("0123456789") == std::string::npos)
    return std::nullopt;
  // It is meant as a number, and as a text it would quietly compare wrong.
  if (text.ends_with('.')) text.pop_back();
  if (text.starts_with('.') || text.starts_with("-.")) text.insert(text.find('.'), 1, '0');
  if (json::accept(text)) return text;
  throw Declined{cat(json_string(typed), " is no number; write one as 1.5, or put a text in quotes")};
}

}  // namespace

std::string data_of_typed(std::string_view typed) {
  if (auto data = as_data(typed)) return std::move(*data);
  throw Declined{
      cat(json_string(typed), R"( is no value, and nothing is computed here; type 8, true, 'a text' or {"x": 1})")};
}

std::string json_of_typed(std::string_view typed, const Setting& setting) {
  if (is_value(setting.expected)) {
    // A field changes the file with each keystroke, so a text has only its first quote for a while.
    if (!setting.takes_expressions) return as_data(typed).value_or(json_string(typed));
    return as_constant(typed).value_or(cat(R"({ "$expr": )", json_string(typed), " }"));
  }
  const json value = json::parse(typed, nullptr, false);
  const bool counts = setting.row != nullptr && setting.row->first_value() == "1";
  const bool is_bare = setting.expected == Construct::condition    ? value.is_boolean()
                       : setting.expected == Construct::expression ? value.is_boolean() || value.is_number()
                                                                   : counts && value.is_number();
  return is_bare ? std::string(trimmed(typed)) : json_string(typed);
}

}  // namespace cli::editor
