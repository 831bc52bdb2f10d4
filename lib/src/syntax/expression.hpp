// An expression as it was written. What a bare name means depends on what else is defined, so that is settled later.
#pragma once

#include "syntax/json_tree.hpp"
#include "value/arithmetic.hpp"

namespace sutra::detail {

struct Expression {
  enum class Form : std::uint8_t {
    literal,
    list,
    name,
    member,  // parts[0].text
    index,   // parts[0][parts[1]]
    call,
    lambda,  // text => parts[0]
    minus,
    negation,
    arithmetic,
    comparison,
    contains,  // parts[0] in parts[1]
    all,
    any,
    choice,
    fallback,  // parts[0] ?? parts[1]
  };

  Form form = Form::literal;
  Arithmetic arithmetic = Arithmetic::add;
  Comparator comparator = Comparator::equal;
  std::uint32_t at = 0;  // The byte that a diagnostic points at.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t depth = 1;
  Cell value{};  // Of a literal. For a string, only the tag.
  std::string text{};
  std::vector<Expression> parts{};

  [[nodiscard]] Cell literal() const { return value.tag == Tag::string ? make_string(text) : value; }
};

struct ParsedExpression {
  Expression tree;      // After a mistake, as far as it was read. What is unfinished has an `end` of 0.
  std::string mistake;  // Empty if there is none.
  std::string fix;
  std::string_view meant;  // The sign to write in the place of the token at fault, if that is clear.
  std::size_t mistake_at = 0;
};

[[nodiscard]] ParsedExpression parse_expression(std::string_view text);
/// The same for a JSON string, which keeps the result.
[[nodiscard]] const ParsedExpression& parsed_once(const JsonRef& string);

/// The expression in a JSON string, or null if it has a mistake. It is parsed the first time that anything asks, and
/// then lives as long as its file. A mistake goes to the report each time, with its caret inside that string.
[[nodiscard]] const Expression* expression_of(const JsonRef& string, const Path* path, Report& report);
/// The same for a caller that has no use for the mistake.
[[nodiscard]] const Expression* expression_of(const JsonRef& string);

/// A string of its own for `part` of the key or string `whole`, which stands at `offset` in the owner's file.
[[nodiscard]] JsonRef part_of_string(const JsonRef& owner, std::uint32_t offset, std::string_view whole,
                                     std::string_view part);

[[nodiscard]] inline bool is_path(const Expression& expression) {
  const auto form = expression.form;
  return form == Expression::Form::name || form == Expression::Form::member || form == Expression::Form::index;
}

/// Whether the bare name stands anywhere in it.
[[nodiscard]] bool mentions(const Expression& expression, std::string_view name);

}  // namespace sutra::detail
