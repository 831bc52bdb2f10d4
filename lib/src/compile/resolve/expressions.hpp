// Conditions, values and expressions, as terms.
#pragma once

#include "base/scope.hpp"
#include "compile/resolve/properties.hpp"
#include "document/targets.hpp"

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
  // targets.cpp
  [[nodiscard]] PropertyWrite write(const Target& target, const Term* value);
  /// One member of a `set`.
  [[nodiscard]] PropertyWrite write(const JsonRef& member, const Path* path);

 private:
  [[nodiscard]] const Term* named_condition(const Entry& entry, SourcePos place);
  /// It is written out anew at each read, so a path in it is as quick as one that stands there itself.
  [[nodiscard]] const Term* named_value(const Entry& entry, SourcePos place);
  [[nodiscard]] const Term* assumed(const Definition& definition, SourcePos place, std::string_view text);
  [[nodiscard]] const Term* comparison_object(const Condition& written);
  [[nodiscard]] const Term* supplied_value(const JsonRef& written, const Path* path);

  // expressions.cpp: what is written inside a string
  [[nodiscard]] const Term* expression_text(const JsonRef& text);
  [[nodiscard]] const Term* expression(const Expression& written);
  [[nodiscard]] const Term* operation(const Expression& written, const Terms& parts);
  [[nodiscard]] const Term* path_expression(const Expression& written);
  [[nodiscard]] const Term* path_from_name(const Expression& name, PropertyPath steps, const Expression& whole);
  void refuse_or_of_values(const Expression& written);
  [[nodiscard]] SourcePos place_in(const Expression& written) const;
  [[nodiscard]] std::string_view text_of(const Expression& written) const;

  [[nodiscard]] const Term* field_named(std::string_view name, PropertyPath steps, SourcePos place);

  void warn_if_foreign(std::string_view name, SourcePos place);
  void refuse_if_copy(const Term& item, const Destination& to);
  void note_if_near_variable(std::string_view name, SourcePos place);

  // targets.cpp
  /// Sets the root of the destination, and the steps that the name stands for. False if it is a field's.
  bool start_at_name(std::string_view name, Destination& to);
  void follow_path(const Expression& path, Destination& to);
  [[nodiscard]] const Term* clamped(const Record& attribute, const PropertyWrite& write);

  // calls.cpp
  [[nodiscard]] const Term* call(const Expression& written);
  [[nodiscard]] const Term* loop(const Expression& written, Builtin builtin);
  [[nodiscard]] const Term* attribute_base(const Expression& written);
  [[nodiscard]] const Term* game_attribute_base(const Expression& written);
  [[nodiscard]] const Term* builtin_call(const Expression& written, Builtin builtin, const Terms& arguments);
  [[nodiscard]] const Term* function_call(const Expression& written, const Terms& arguments);

  [[nodiscard]] const Term* file_function(const Entry& entry, const Expression& written, const Terms& arguments);
  [[nodiscard]] const Term* list_argument(const Expression& call, Builtin builtin);
  [[nodiscard]] bool has_arguments(const Expression& call, std::size_t parameters, std::string_view fix);

  /// Looks names up as the definition does, until the end of the scope.
  class InDefinition {
   public:
    InDefinition(ExpressionResolver& resolver, const Entry& entry, const Alias* aliases = nullptr)
        : scope_(resolver.context_.scope, entry.scope),
          path_(resolver.context_.path, entry.path),
          aliases_(resolver.context_.aliases, aliases),
          own_name_(resolver.own_name_, entry.table == Table::conditions ? entry.name : ""),
          depth_(resolver.definition_depth_, resolver.definition_depth_ + 1) {}

   private:
    Override<const Scope*> scope_;
    Override<const Path*> path_;
    Override<const Alias*> aliases_;
    Override<std::string_view> own_name_;
    Override<std::size_t> depth_;
  };

  ResolveContext& context_;
  TermBuilder& terms_;
  PropertyResolver& properties_;
  JsonRef string_;             // The expression.
  std::string_view own_name_;  // Of the condition.
  std::size_t definition_depth_ = 0;
  std::map<const Entry*, const Term*> conditions_;
};

}  // namespace sutra::detail
