// Makes terms, checks their types against each other, and folds those that are constant.
#pragma once

#include "compile/resolve/context.hpp"

namespace sutra::detail {

class TermBuilder {
 public:
  explicit TermBuilder(ResolveContext& context) : context_(context) {}

  [[nodiscard]] Term* make(TermKind op, StaticType type, SourcePos place, std::span<const Term* const> parts = {});
  [[nodiscard]] Term* constant(Cell cell, SourcePos place = {});
  /// Stands for what could not be compiled. Nothing is known of it, so it causes no further diagnostics.
  [[nodiscard]] Term* unknown(SourcePos place) { return make(TermKind::local, StaticType::unknown, place); }
  /// A new local. Its identity is its own address.
  [[nodiscard]] Term* local(SourcePos place, std::string_view name = {}, const Term* source = nullptr);
  [[nodiscard]] const Term* fold(Term* term);
  /// For a term that stands where a condition does.
  void need_condition(const Term& term);
  /// The same. A bound `bool` that stands alone as a condition gets the fast form of `flag == true`.
  [[nodiscard]] const Term* as_condition(const Term* term);
  [[nodiscard]] const Term* junction(TermKind op, const Terms& parts, SourcePos place);
  [[nodiscard]] const Term* comparison(const Term* left, Comparator comparator, const Term* right, SourcePos place,
                                       std::string_view text);
  /// One in Sutra.js's form.
  [[nodiscard]] const Term* loose_comparison(const Term* left, Comparator comparator, const Term* right,
                                             SourcePos place);
  [[nodiscard]] const Term* has(const Term* value, bool wanted, SourcePos place, std::string_view text);
  [[nodiscard]] const Term* fallback(const Term* value, const Term* otherwise, SourcePos place, std::string_view text);
  [[nodiscard]] const Term* item(const Term* list, const Term* key, SourcePos place, std::string_view text);
  /// `kind in ['a', 'b']` as `kind == 'a' or kind == 'b'`. Null unless it is a property and a short list.
  [[nodiscard]] const Term* equals_any(const Term& value, const Term& list, SourcePos place);
  [[nodiscard]] const Term* object(const NamedTerms& members, SourcePos place);
  [[nodiscard]] const Term* callback_term(const Callback& callback, const Terms& arguments, SourcePos place,
                                          std::string_view name);
  [[nodiscard]] const Term* labelled(const Term* term, std::string_view text, SourcePos place);
  void give_shape(Term& term, ShapeId shape) const;
  void check_comparable(const Term& left, Comparator comparator, const Term& right, SourcePos place);
  /// For a place that asks what the value is: an error if rules can see nothing of it.
  void need_visible(const Term& term);
  void check_handle_types(ShapeId left, ShapeId right, SourcePos place) const;
  /// Gives the term, which now refuses to make a point.
  const Term* need_number(const Term& term, std::string_view what);
  /// Of a lower and an upper limit.
  void need_order(const Term& low, const Term& high, std::string_view what) const;
  void need_point(const Term& term, std::string_view what);
  /// The same term, for a place where a point would be an error anyway. Knowing that, it gets quicker instructions.
  [[nodiscard]] const Term* numeric(const Term* term);
  [[nodiscard]] const Term* arithmetic(const Term* left, Arithmetic operation, const Term* right, SourcePos place,
                                       std::string_view text);
  [[nodiscard]] const Term* variable(const CompiledVariable& variable, SourcePos place);

 private:
  [[nodiscard]] const Term* checked_comparison(const Term* left, Comparator comparator, const Term* right,
                                               SourcePos place, std::string_view text, bool loose = false);

  ResolveContext& context_;
};

}  // namespace sutra::detail
