// Conditions, values and expressions, as terms.
#pragma once

#include "compile/resolve/properties.hpp"

namespace sutra::detail {

/// A time or a count: either its term, or its fixed number.
struct Amount {
  const Term* term = nullptr;
  std::int64_t fixed = -1;
};

class ExpressionResolver {
 public:
  ExpressionResolver(ResolveContext& context, TermBuilder& terms, PropertyResolver& properties)
      : context_(context), terms_(terms), properties_(properties) {}

  // conditions.cpp: what is written as JSON
  [[nodiscard]] const Term* condition(const Condition& written);
  [[nodiscard]] const Term* value(const JsonRef& written, const Path* path);
  /// A value, where a string is an expression.
  [[nodiscard]] const Term* formula(const JsonRef& written);
  [[nodiscard]] Amount amount(const JsonRef& written, std::string_view key, bool is_time);
  /// Those so far may have errors that nobody has been told of.
  void forget_conditions() { conditions_.clear(); }

 private:
  [[nodiscard]] const Term* named_condition(const Entry& entry, SourcePos place);
  [[nodiscard]] const Term* comparison_object(const Condition& written);
  [[nodiscard]] const Term* supplied_value(const JsonRef& written, const Path* path);

  // expressions.cpp: what is written inside a string
  [[nodiscard]] const Term* expression_text(const JsonRef& text);
  [[nodiscard]] const Term* expression(const Expression& written);
  [[nodiscard]] const Term* operation(const Expression& written, const Terms& parts);
  [[nodiscard]] const Term* path_expression(const Expression& written, bool watched);
  [[nodiscard]] const Term* path_from_name(const Expression& name, PropertyPath steps, const Expression& whole);
  [[nodiscard]] const Term* maybe_missing(const Expression& written);
  [[nodiscard]] SourcePos place_in(const Expression& written) const;
  [[nodiscard]] std::string_view text_of(const Expression& written) const;

  // calls.cpp
  [[nodiscard]] const Term* call(const Expression& written);
  [[nodiscard]] const Term* loop(const Expression& written, Builtin builtin);
  [[nodiscard]] const Term* attribute_base(const Expression& written);
  [[nodiscard]] const Term* builtin_call(const Expression& written, Builtin builtin, const Terms& arguments);
  [[nodiscard]] const Term* function_call(const Expression& written, const Terms& arguments);

  ResolveContext& context_;
  TermBuilder& terms_;
  PropertyResolver& properties_;
  JsonRef string_;             // The expression.
  std::string_view own_name_;  // Of the condition.
  std::map<const Entry*, const Term*> conditions_;
};

}  // namespace sutra::detail
