// An expression as it was written. What a bare name means depends on what else is defined, so that is settled later.
#pragma once

#include <array>
#include <optional>

#include "diagnostics/report.hpp"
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

/// `string` is the JSON string that holds it. A mistake goes to the report, with its caret inside that string.
[[nodiscard]] std::optional<Expression> parse_expression(const Piece& string, const Path* path, Report& report);

/// Whether the bare name stands anywhere in it.
[[nodiscard]] bool mentions(const Expression& expression, std::string_view name);

enum class Builtin : std::uint8_t {
  has,
  abs,
  min,
  max,
  clamp,
  floor,
  ceil,
  round,
  sqrt,
  distance,
  random,
  random_int,
  any,
  all,
  count,
  in_state,
  base,
};

struct BuiltinInfo {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  std::string_view example;
};

inline constexpr std::array<BuiltinInfo, 17> builtin_infos{{
    {"has", 1, 1, "has(target)"},
    {"abs", 1, 1, "abs(x)"},
    {"min", 1, SIZE_MAX, "min(a, b)"},
    {"max", 1, SIZE_MAX, "max(a, b)"},
    {"clamp", 3, 3, "clamp(x, 0, 100)"},
    {"floor", 1, 1, "floor(x)"},
    {"ceil", 1, 1, "ceil(x)"},
    {"round", 1, 1, "round(x)"},
    {"sqrt", 1, 1, "sqrt(x)"},
    {"distance", 2, 2, "distance(position, game.goal)"},
    {"random", 0, 0, "random()"},
    {"randomInt", 2, 2, "randomInt(1, 6)"},
    {"any", 2, 2, "any(items, item => item.rare)"},
    {"all", 2, 2, "all(items, item => item.rare)"},
    {"count", 2, 2, "count(items, item => item.rare)"},
    {"inState", 1, 1, "inState('idle')"},
    {"base", 1, 1, "base(speed)"},
}};

[[nodiscard]] std::optional<Builtin> find_builtin(std::string_view name);
[[nodiscard]] constexpr const BuiltinInfo& info(Builtin builtin) {
  return builtin_infos[static_cast<std::size_t>(builtin)];
}
[[nodiscard]] constexpr bool is_loop(Builtin builtin) { return builtin >= Builtin::any && builtin <= Builtin::count; }

/// Whether a call has the arguments that its built-in function takes. Of a game's function, whether it has no `=>`.
[[nodiscard]] bool well_formed(const Expression& call, std::optional<Builtin> builtin);

/// `entity`, `game`, `options`, `event` or `clock`.
[[nodiscard]] bool is_root_word(std::string_view name);

}  // namespace sutra::detail
