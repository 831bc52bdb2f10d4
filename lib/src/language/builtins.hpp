// The built-in functions of expressions. A new one is a value here, its descriptor, and the cases that the compiler
// then asks for: its type and its instructions.
#pragma once

#include "language/descriptors.hpp"
#include "language/phrases.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {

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

enum class Takes : std::uint8_t { numbers, points, path, list_and_lambda, state_name, attribute_name };
enum class Gives : std::uint8_t { flag, number, random_number };

struct BuiltinDescriptor {
  std::string_view name;
  std::size_t least;  // Arguments.
  std::size_t most;
  Takes takes;
  Gives gives;
  std::string_view example;
  Phrase phrase;  // A loop's parts are the list, the variable and the condition.
};

constexpr std::optional<BuiltinDescriptor> describe_builtin(Builtin builtin) {
  using Is = BuiltinDescriptor;
  // clang-format off
  switch (builtin) {
    case Builtin::has:
      return Is{"has", 1, 1, Takes::path, Gives::flag, "has(target)",
                {"{0} exists", "{0} 存在", "{0} が存在する"}};
    case Builtin::abs:
      return Is{"abs", 1, 1, Takes::numbers, Gives::number, "abs(x)",
                {"the absolute value of {0}", "{0} 的绝对值", "{0} の絶対値"}};
    case Builtin::min:
      return Is{"min", 1, SIZE_MAX, Takes::numbers, Gives::number, "min(a, b)",
                {"the least of {0}", "{0} 中的最小值", "{0} の最小値"}};
    case Builtin::max:
      return Is{"max", 1, SIZE_MAX, Takes::numbers, Gives::number, "max(a, b)",
                {"the greatest of {0}", "{0} 中的最大值", "{0} の最大値"}};
    case Builtin::clamp:
      return Is{"clamp", 3, 3, Takes::numbers, Gives::number, "clamp(x, 0, 100)",
                {"{0} kept between {1} and {2}", "{0} 限制在 {1} 到 {2} 之间的值", "{0} を {1} から {2} の範囲に収めた値"}};
    case Builtin::floor:
      return Is{"floor", 1, 1, Takes::numbers, Gives::number, "floor(x)",
                {"{0} rounded down", "{0} 向下取整", "{0} の切り捨て"}};
    case Builtin::ceil:
      return Is{"ceil", 1, 1, Takes::numbers, Gives::number, "ceil(x)",
                {"{0} rounded up", "{0} 向上取整", "{0} の切り上げ"}};
    case Builtin::round:
      return Is{"round", 1, 1, Takes::numbers, Gives::number, "round(x)",
                {"{0} rounded", "{0} 四舍五入", "{0} の四捨五入"}};
    case Builtin::sqrt:
      return Is{"sqrt", 1, 1, Takes::numbers, Gives::number, "sqrt(x)",
                {"the square root of {0}", "{0} 的平方根", "{0} の平方根"}};
    case Builtin::distance:
      return Is{"distance", 2, 2, Takes::points, Gives::number, "distance(position, game.goal)",
                {"the distance from {0} to {1}", "{0} 到 {1} 的距离", "{0} から {1} までの距離"}};
    case Builtin::random:
      return Is{"random", 0, 0, Takes::numbers, Gives::random_number, "random()",
                {"a random number from 0 up to 1", "0 到 1 之间的随机数", "0 以上 1 未満の乱数"}};
    case Builtin::random_int:
      return Is{"randomInt", 2, 2, Takes::numbers, Gives::random_number, "randomInt(1, 6)",
                {"a random whole number from {0} to {1}", "{0} 到 {1} 之间的随机整数", "{0} から {1} までのランダムな整数"}};
    case Builtin::any:
      return Is{"any", 2, 2, Takes::list_and_lambda, Gives::flag, "any(items, item => item.rare)",
                {"for some {1} in {0}, {2}", "{0} 中存在 {1} 满足 {2}", "{0} のいずれかの {1} について {2}"}};
    case Builtin::all:
      return Is{"all", 2, 2, Takes::list_and_lambda, Gives::flag, "all(items, item => item.rare)",
                {"for every {1} in {0}, {2}", "{0} 中每个 {1} 都满足 {2}", "{0} のすべての {1} について {2}"}};
    case Builtin::count:
      return Is{"count", 2, 2, Takes::list_and_lambda, Gives::number, "count(items, item => item.rare)",
                {"the number of {1} in {0} where {2}", "{0} 中满足 {2} 的 {1} 的数量", "{0} のうち {2} を満たす {1} の数"}};
    case Builtin::in_state:
      return Is{"inState", 1, 1, Takes::state_name, Gives::flag, "inState('idle')",
                {"in the state {0}", "处于状态 {0}", "状態が {0}"}};
    case Builtin::base:
      return Is{"base", 1, 1, Takes::attribute_name, Gives::number, "base(speed)",
                {"the base of {0}", "{0} 的基础值", "{0} の基本値"}};
  }
  // clang-format on
  return std::nullopt;
}

inline constexpr auto builtin_descriptors = descriptor_table<Builtin, describe_builtin>();

[[nodiscard]] constexpr const BuiltinDescriptor& info(Builtin builtin) {
  return builtin_descriptors[static_cast<std::size_t>(builtin)];
}
[[nodiscard]] constexpr bool is_loop(Builtin builtin) { return info(builtin).takes == Takes::list_and_lambda; }
[[nodiscard]] std::optional<Builtin> find_builtin(std::string_view name);

/// Whether a call has the arguments that its built-in function takes. Of a game's function, whether it has no `=>`.
[[nodiscard]] bool well_formed(const Expression& call, std::optional<Builtin> builtin);

/// `entity`, `game`, `options`, `event` or `clock`.
[[nodiscard]] bool is_root_word(std::string_view name);

}  // namespace sutra::detail
