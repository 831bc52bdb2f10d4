// The names inside one string or key, and the type of what it computes.
#pragma once

#include "syntax/expression.hpp"
#include "tools/workspace/index.hpp"

namespace sutra::detail {

/// Put where the cursor is, it reads as a name or as the end of one, so half an expression parses up to there.
inline constexpr std::string_view cursor_mark = "\xEF\xBF\xBF";

/// What an expression has around the cursor's mark.
struct AtCursor {
  enum class Is : std::uint8_t { nothing, name, member, option, state, text };

  Is is = Is::nothing;
  const LocalName* locals = nullptr;
  Type* type = nullptr;        // What has the member, or what the text is compared with.
  Symbol* function = nullptr;  // The innermost call around it.
  std::size_t argument = 0;
};

class ExpressionNames {
 public:
  /// Notes each name in the index.
  ExpressionNames(Index& index, const Context& context, const JsonRef& json, bool in_key);
  /// For text that is in no file. It notes nothing.
  ExpressionNames(Index& index, const Context& context) : index_(index), context_(context) {}

  /// Null if nothing is known of its type.
  Type* expression(const Expression& written);
  /// A path that is written to. It gives what holds the value.
  Symbol* target();
  Symbol* property(Type& owner);
  /// `steps` spell the text from `begin` on, with a dot between each two.
  void dotted(const std::vector<Symbol*>& steps, std::size_t begin = 0);
  void mention(Symbol& symbol, std::size_t begin = 0, std::size_t end = SIZE_MAX, bool defines = false);

  /// Whether a condition's text, being no condition's name, is an expression.
  [[nodiscard]] bool is_expression();

  AtCursor at_cursor;

 private:
  /// A variable, a value or a local.
  [[nodiscard]] Symbol* remembered(std::string_view name);
  void join_hidden_names(const Symbol& used);
  Type* name(const Expression& written, bool starts_path);
  Type* root(std::string_view name);
  Type* member(const Expression& written, std::string_view key, std::size_t at);
  Symbol* step(Type* owner, std::string_view key, std::size_t at);
  Type* call(const Expression& written);
  Type* builtin_result(const BuiltinDescriptor& builtin, Type* first, Type* last);
  Type* lambda(const Expression& written, Type* list);
  Type* operation(const Expression& written);
  Type* plain(std::string_view name);
  [[nodiscard]] std::size_t index_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  Index& index_;
  Context context_;
  JsonRef json_;
  bool in_key_ = false;
  std::string_view text_;
  std::optional<StringPlaces> places_;
  std::size_t shift_ = 0;  // Of an expression that is a part of the text.
};

}  // namespace sutra::detail
