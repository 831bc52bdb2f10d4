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
  // These can be replaced.
  max_by,
  min_by,
  filter,
  map,
  sum,
  pick,
  lerp,
  sign,
  pow,
  exp,
  log,
  sin,
  cos,
  atan2,
  point,
  length,
  dot,
  normalize,
  text,
  lower,
  upper,
  starts_with,
  ends_with,
  trunc,
  ready,
  range,
};

enum class Takes : std::uint8_t {
  numbers,
  points,
  list_and_lambda,
  quoted_name,
  attribute_name,
  list,
  texts,
  anything
};
enum class Gives : std::uint8_t { flag, number, random_number, text, point, list, item, random_item };

struct BuiltinDescriptor {
  std::string_view name;
  std::string_view parameters;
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
      return Is{"has", "value", 1, 1, Takes::anything, Gives::flag, "has(target)",
                {"{0} exists", "{0} 存在", "{0} が存在する"}};
    case Builtin::abs:
      return Is{"abs", "x", 1, 1, Takes::numbers, Gives::number, "abs(x)",
                {"the absolute value of {0}", "{0} 的绝对值", "{0} の絶対値"}};
    case Builtin::min:
      return Is{"min", "a, b, ...", 1, SIZE_MAX, Takes::numbers, Gives::number, "min(a, b)",
                {"the least of {0}", "{0} 中的最小值", "{0} の最小値"}};
    case Builtin::max:
      return Is{"max", "a, b, ...", 1, SIZE_MAX, Takes::numbers, Gives::number, "max(a, b)",
                {"the greatest of {0}", "{0} 中的最大值", "{0} の最大値"}};
    case Builtin::clamp:
      return Is{"clamp", "x, low, high", 3, 3, Takes::numbers, Gives::number, "clamp(x, 0, 100)",
                {"{0} kept between {1} and {2}", "{0} 限制在 {1} 到 {2} 之间的值", "{0} を {1} から {2} の範囲に収めた値"}};
    case Builtin::floor:
      return Is{"floor", "x", 1, 1, Takes::numbers, Gives::number, "floor(x)",
                {"{0} rounded down", "{0} 向下取整", "{0} の切り捨て"}};
    case Builtin::ceil:
      return Is{"ceil", "x", 1, 1, Takes::numbers, Gives::number, "ceil(x)",
                {"{0} rounded up", "{0} 向上取整", "{0} の切り上げ"}};
    case Builtin::round:
      return Is{"round", "x", 1, 1, Takes::numbers, Gives::number, "round(x)",
                {"{0} rounded", "{0} 四舍五入", "{0} の四捨五入"}};
    case Builtin::trunc:
      return Is{"trunc", "x", 1, 1, Takes::numbers, Gives::number, "trunc(x)",
                {"the whole part of {0}", "{0} 的整数部分", "{0} の整数部分"}};
    case Builtin::sqrt:
      return Is{"sqrt", "x", 1, 1, Takes::numbers, Gives::number, "sqrt(x)",
                {"the square root of {0}", "{0} 的平方根", "{0} の平方根"}};
    case Builtin::distance:
      return Is{"distance", "a, b", 2, 2, Takes::points, Gives::number, "distance(position, game.goal)",
                {"the distance from {0} to {1}", "{0} 到 {1} 的距离", "{0} から {1} までの距離"}};
    case Builtin::random:
      return Is{"random", "low, high", 0, 2, Takes::numbers, Gives::random_number, "random() or random(1, 3)",
                {"a random number from 0 up to 1", "0 到 1 之间的随机数", "0 以上 1 未満の乱数"}};
    case Builtin::random_int:
      return Is{"randomInt", "low, high", 2, 2, Takes::numbers, Gives::random_number, "randomInt(1, 6)",
                {"a random whole number from {0} to {1}", "{0} 到 {1} 之间的随机整数", "{0} から {1} までのランダムな整数"}};
    case Builtin::any:
      return Is{"any", "list, item => condition", 2, 2, Takes::list_and_lambda, Gives::flag, "any(items, item => item.rare)",
                {"for some {1} in {0}, {2}", "{0} 中存在 {1} 满足 {2}", "{0} のいずれかの {1} について {2}"}};
    case Builtin::all:
      return Is{"all", "list, item => condition", 2, 2, Takes::list_and_lambda, Gives::flag, "all(items, item => item.rare)",
                {"for every {1} in {0}, {2}", "{0} 中每个 {1} 都满足 {2}", "{0} のすべての {1} について {2}"}};
    case Builtin::count:
      return Is{"count", "list, item => condition", 2, 2, Takes::list_and_lambda, Gives::number, "count(items, item => item.rare)",
                {"the count of each {1} in {0} for which {2}", "{0} 中满足 {2} 的 {1} 的数量", "{0} のうち「{2}」を満たす {1} の数"}};
    case Builtin::in_state:
      return Is{"inState", "state", 1, 1, Takes::quoted_name, Gives::flag, "inState('idle')",
                {"in the state {0}", "处于状态 {0}", "状態が {0}"}};
    case Builtin::ready:
      return Is{"ready", "cooldown", 1, 1, Takes::quoted_name, Gives::flag, "ready('spell')",
                {"the cooldown {0} is over", "冷却 {0} 已结束", "クールダウン {0} が終わっている"}};
    case Builtin::range:
      return Is{"range", "n", 1, 1, Takes::numbers, Gives::list, "range(3)",
                {"the whole numbers from 0 to below {0}", "从 0 起小于 {0} 的整数", "0 以上 {0} 未満の整数"}};
    case Builtin::base:
      return Is{"base", "attribute", 1, 1, Takes::attribute_name, Gives::number, "base(speed)",
                {"the base of {0}", "{0} 的基础值", "{0} の基本値"}};
    case Builtin::max_by:
      return Is{"maxBy", "list, item => score", 2, 2, Takes::list_and_lambda, Gives::item, "maxBy(foes, foe => foe.threat)",
                {"the {1} in {0} with the greatest {2}", "{0} 中 {2} 最大的 {1}", "{0} のうち {2} が最大の {1}"}};
    case Builtin::min_by:
      return Is{"minBy", "list, item => score", 2, 2, Takes::list_and_lambda, Gives::item, "minBy(foes, foe => foe.health)",
                {"the {1} in {0} with the least {2}", "{0} 中 {2} 最小的 {1}", "{0} のうち {2} が最小の {1}"}};
    case Builtin::filter:
      return Is{"filter", "list, item => condition", 2, 2, Takes::list_and_lambda, Gives::list, "filter(items, item => item.rare)",
                {"every {1} in {0} for which {2}", "{0} 中满足 {2} 的所有 {1}", "{0} のうち「{2}」を満たす {1}"}};
    case Builtin::map:
      return Is{"map", "list, item => value", 2, 2, Takes::list_and_lambda, Gives::list, "map(items, item => item.name)",
                {"{2} for each {1} in {0}", "{0} 中每个 {1} 的 {2}", "{0} の各 {1} についての {2}"}};
    case Builtin::sum:
      return Is{"sum", "list, item => value", 2, 2, Takes::list_and_lambda, Gives::number, "sum(items, item => item.weight)",
                {"the sum of {2} for each {1} in {0}", "{0} 中每个 {1} 的 {2} 之和", "{0} の各 {1} についての {2} の合計"}};
    case Builtin::pick:
      return Is{"pick", "list", 1, 1, Takes::list, Gives::random_item, "pick(taunts)",
                {"a random one of {0}", "{0} 中随机的一项", "{0} からランダムに選んだもの"}};
    case Builtin::lerp:
      return Is{"lerp", "a, b, t", 3, 3, Takes::numbers, Gives::number, "lerp(10, 20, 0.5)",
                {"{2} of the way from {0} to {1}", "从 {0} 到 {1} 按 {2} 插值", "{0} から {1} への {2} の補間"}};
    case Builtin::sign:
      return Is{"sign", "x", 1, 1, Takes::numbers, Gives::number, "sign(x)",
                {"the sign of {0}", "{0} 的符号", "{0} の符号"}};
    case Builtin::pow:
      return Is{"pow", "x, power", 2, 2, Takes::numbers, Gives::number, "pow(x, 2)",
                {"{0} to the power of {1}", "{0} 的 {1} 次方", "{0} の {1} 乗"}};
    case Builtin::exp:
      return Is{"exp", "x", 1, 1, Takes::numbers, Gives::number, "exp(x)",
                {"e to the power of {0}", "e 的 {0} 次方", "e の {0} 乗"}};
    case Builtin::log:
      return Is{"log", "x", 1, 1, Takes::numbers, Gives::number, "log(x)",
                {"the natural logarithm of {0}", "{0} 的自然对数", "{0} の自然対数"}};
    case Builtin::sin:
      return Is{"sin", "angle", 1, 1, Takes::numbers, Gives::number, "sin(angle)",
                {"the sine of {0}", "{0} 的正弦", "{0} の正弦"}};
    case Builtin::cos:
      return Is{"cos", "angle", 1, 1, Takes::numbers, Gives::number, "cos(angle)",
                {"the cosine of {0}", "{0} 的余弦", "{0} の余弦"}};
    case Builtin::atan2:
      return Is{"atan2", "y, x", 2, 2, Takes::numbers, Gives::number, "atan2(y, x)",
                {"the angle of the way to ({1}, {0})", "指向 ({1}, {0}) 的角度", "({1}, {0}) への角度"}};
    case Builtin::point:
      return Is{"point", "x, y, z", 2, 3, Takes::numbers, Gives::point, "point(3, 4)",
                {"the point ({0})", "点 ({0})", "点 ({0})"}};
    case Builtin::length:
      return Is{"length", "point", 1, 1, Takes::points, Gives::number, "length(velocity)",
                {"the length of {0}", "{0} 的长度", "{0} の長さ"}};
    case Builtin::dot:
      return Is{"dot", "a, b", 2, 2, Takes::points, Gives::number, "dot(facing, way)",
                {"the dot product of {0} and {1}", "{0} 与 {1} 的点积", "{0} と {1} の内積"}};
    case Builtin::normalize:
      return Is{"normalize", "point", 1, 1, Takes::points, Gives::point, "normalize(goal - position)",
                {"the direction of {0}", "{0} 的方向", "{0} の向き"}};
    case Builtin::text:
      return Is{"text", "value", 1, 1, Takes::anything, Gives::text, "text(combo)",
                {"{0} as text", "{0} 的文本形式", "{0} の文字列"}};
    case Builtin::lower:
      return Is{"lower", "text", 1, 1, Takes::texts, Gives::text, "lower(name)",
                {"{0} in lower case", "{0} 的小写形式", "{0} の小文字"}};
    case Builtin::upper:
      return Is{"upper", "text", 1, 1, Takes::texts, Gives::text, "upper(name)",
                {"{0} in upper case", "{0} 的大写形式", "{0} の大文字"}};
    case Builtin::starts_with:
      return Is{"startsWith", "text, part", 2, 2, Takes::texts, Gives::flag, "startsWith(name, 'boss')",
                {"{0} starts with {1}", "{0} 以 {1} 开头", "{0} が {1} で始まる"}};
    case Builtin::ends_with:
      return Is{"endsWith", "text, part", 2, 2, Takes::texts, Gives::flag, "endsWith(clip, '_loop')",
                {"{0} ends with {1}", "{0} 以 {1} 结尾", "{0} が {1} で終わる"}};
  }
  // clang-format on
  return std::nullopt;
}

inline constexpr auto builtin_descriptors = descriptor_table<Builtin, describe_builtin>();

[[nodiscard]] constexpr const BuiltinDescriptor& info(Builtin builtin) {
  return builtin_descriptors[static_cast<std::size_t>(builtin)];
}
[[nodiscard]] constexpr bool is_loop(Builtin builtin) { return info(builtin).takes == Takes::list_and_lambda; }
[[nodiscard]] constexpr bool is_random(Builtin builtin) {
  return info(builtin).gives == Gives::random_number || info(builtin).gives == Gives::random_item;
}
/// Whether a function of the game's or the file's with its name takes its place. So a new built-in breaks no rules.
[[nodiscard]] constexpr bool can_be_replaced(Builtin builtin) { return builtin > Builtin::base; }

[[nodiscard]] std::optional<Builtin> find_builtin(std::string_view name);

/// Whether a call has the arguments that its built-in function takes. Of a game's function, whether it has no `=>`.
[[nodiscard]] bool well_formed(const Expression& call, std::optional<Builtin> builtin);

/// `entity`, `game`, `options`, `event` or `clock`.
[[nodiscard]] bool is_root_word(std::string_view name);

}  // namespace sutra::detail
