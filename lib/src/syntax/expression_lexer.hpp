#pragma once

#include <string>

#include "value/cells.hpp"

namespace sutra::detail {

struct Token {
  enum class Type : std::uint8_t { end, number, string, word, symbol, mistake };

  Type type = Type::end;
  std::uint32_t begin = 0;
  std::string_view spelling{};
  Cell number{};
  std::string text{};  // A string's value, or what the mistake is.
  std::string_view fix{};
  std::string_view meant{};  // The sign that a mistake stands for, if that is clear.

  [[nodiscard]] bool is(std::string_view wanted) const {
    return (type == Type::word || type == Type::symbol) && spelling == wanted;
  }
  [[nodiscard]] std::uint32_t end() const { return begin + static_cast<std::uint32_t>(spelling.size()); }
};

/// The token at or after `from`. After a dot, digits are a key (`items.1`) and not the start of a fraction.
[[nodiscard]] Token next_token(std::string_view text, std::size_t from, bool after_dot);

}  // namespace sutra::detail
