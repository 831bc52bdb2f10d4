// Nodes, conditions, expressions and values in words. All that it gives is safe to print on a terminal.
#pragma once

#include "document/scopes.hpp"
#include "language/builtins.hpp"
#include "language/phrases.hpp"

namespace sutra::detail {

/// What the game says of its tasks and actions.
using Descriptions = ByName<std::string>;
[[nodiscard]] std::string description_of(const Node& node, const Descriptions& descriptions);

/// A condition that governs nothing, and only succeeds or fails.
[[nodiscard]] bool is_check(const Node& node);
[[nodiscard]] bool is_scored(const Node& node);
/// Whether one write of a `set` reads what another writes, so that reading them as steps would mislead.
[[nodiscard]] bool reads_own_writes(const Syntax& writes);

class Wording {
 public:
  Wording(const Scopes& scopes, Language language, const Descriptions* descriptions = nullptr)
      : scopes_(scopes), language_(language), descriptions_(descriptions) {}

  template <class... Parts>
  [[nodiscard]] std::string say(const Phrase& phrase, const Parts&... parts) const {
    return fill_phrase(phrase, language_, {std::string_view(parts)...});
  }

  [[nodiscard]] const Scopes& scopes() const { return scopes_; }

  [[nodiscard]] std::string condition(const Condition& written, const Scope& scope) const {
    return condition_words(written, scope).text;
  }
  /// In brackets if it would otherwise run into an `and` beside it, or into the `not` before it.
  [[nodiscard]] std::string conjunct(const Condition& written, const Scope& scope, bool negated) const;
  /// `key` is what the value stands under; a colour is shown in hexadecimal.
  [[nodiscard]] std::string value(const JsonRef& written, std::string_view key = {}) const {
    return value_words(written, key).text;
  }
  [[nodiscard]] std::string formula(const JsonRef& written) const;
  [[nodiscard]] std::string seconds(const JsonRef& written, bool is_period = false) const;
  [[nodiscard]] std::string path(std::string_view dotted) const;

  /// What a node does, leaving out its `if`, its data and its children.
  [[nodiscard]] std::string node(const Node& written) const;
  /// Its `if`.
  [[nodiscard]] std::string test(const Node& written, const Scope& scope) const;
  /// Its name and score, and whether it is disabled. Empty if it has none of those.
  [[nodiscard]] std::string title(const Record& written) const;
  [[nodiscard]] std::string titled(const Record& written, const std::string& text) const;
  /// Its title, its `if` and what it does, in one line.
  [[nodiscard]] std::string headline(const Node& written, const Scope& scope) const;
  /// These two are empty if there is none.
  [[nodiscard]] static std::string comment(const Notes& notes);
  [[nodiscard]] std::string description(const Node& written) const {
    return descriptions_ != nullptr ? description_of(written, *descriptions_) : "";
  }
  [[nodiscard]] std::string noted(const std::string& text, std::string_view note) const;
  /// One member of a `set`.
  [[nodiscard]] std::string write(const JsonRef& member) const;
  [[nodiscard]] std::string modifier(const Record& written) const;
  [[nodiscard]] std::string transition(const Edge& edge, const Scope& scope) const;
  /// When its `do` runs.
  [[nodiscard]] std::string on_the_way(const Edge& edge) const;
  /// One for each of its `out`.
  [[nodiscard]] std::vector<std::string> outputs(const Node& written) const;
  [[nodiscard]] std::string trigger(const Edge& edge, const Scope& scope) const;

  /// It is put before the `and` or the `or` between two conditions.
  std::string_view before_joint{};

 private:
  /// How tightly some words hold together. They get brackets where something tighter is needed.
  enum class Grip : std::uint8_t { clause, any, all, negation, comparison, phrase, sum, product, word };

  struct Words {
    std::string text;
    Grip grip = Grip::word;

    [[nodiscard]] std::string within(Grip needed) const { return grip < needed ? "(" + text + ")" : text; }
  };

  [[nodiscard]] Words condition_words(const Condition& written, const Scope& scope) const;
  [[nodiscard]] Words value_words(const JsonRef& written, std::string_view key) const;
  /// A count, a time or a list, which the words around it must not run into.
  [[nodiscard]] std::string amount(const JsonRef& written) const;
  /// A write of `written`, whose expression is `text` if it has one. That calls what it replaces `old_value`.
  [[nodiscard]] std::string change(std::string_view target, std::string_view old_value, const JsonRef& text,
                                   const JsonRef& written) const;
  [[nodiscard]] Words expression_text(const JsonRef& text, bool is_condition = false) const;
  [[nodiscard]] Words expression(const Expression& written, std::string_view source, bool is_condition = false) const;
  [[nodiscard]] bool stays_formula(const Expression& written) const;
  [[nodiscard]] static Words as_written(const Expression& written, std::string_view source);
  /// What people say in a way of their own, such as a chance.
  [[nodiscard]] std::optional<Words> idiom(const Expression& written, std::string_view source) const;
  [[nodiscard]] Words either(const std::vector<Words>& parts) const;
  [[nodiscard]] Words operation(const Expression& written, const std::vector<Words>& parts,
                                std::string_view source) const;
  [[nodiscard]] Words call(const Expression& written, const std::vector<Words>& parts) const;
  [[nodiscard]] Words joined(const std::vector<Words>& parts, bool all) const;
  [[nodiscard]] std::string origins(const Edge& edge) const;
  [[nodiscard]] std::string composite(const Node& written) const;
  [[nodiscard]] std::string timed(const Node& written) const;
  [[nodiscard]] std::string chosen_name(const JsonRef& written) const;
  [[nodiscard]] Words negated(const Words& words) const;
  [[nodiscard]] std::string listed(const std::vector<Words>& parts, Grip needed) const;
  [[nodiscard]] std::string scalar(Cell cell, std::string_view key) const;

  const Scopes& scopes_;
  Language language_;
  const Descriptions* descriptions_;
};

}  // namespace sutra::detail
