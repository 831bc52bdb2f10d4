#include "random_expressions.hpp"

std::string RandomExpressions::fill(std::string_view pattern, int depth) {
  std::string made;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '@')
      made += blank(pattern[++i], depth);
    else
      made += pattern[i];
  }
  return made;
}

std::string RandomExpressions::fill_one_of(std::initializer_list<const char*> patterns, int depth) {
  return fill(random_.pick(patterns), depth);
}

std::string RandomExpressions::blank(char kind, int depth) {
  switch (kind) {
    case 'n': return number(depth);
    case 'v': return variable(depth);
    case 'k': return constant();
    case 's': return random_.pick({"1", "2", "3", "4", "5", "7", "10"});
    case 'i': return small_integer(depth);
    case 'f': return field();
    case 'b': return truth(depth);
    case 'c': return random_.pick({"<", "<=", ">", ">=", "<", ">", "==", "!="});
    case 't': return text(depth);
    case 'p': return point();
    default: std::abort();
  }
}

std::string RandomExpressions::point() {
  if (!scope.points.empty() && random_.below(2) == 0) return scope.points[random_.below(scope.points.size())];
  return random_.pick({"position", "position", "game.player", "game.player", "aim", "home", "tile"});
}

std::string RandomExpressions::number(int depth) { return random_.below(4) == 0 ? constant() : variable(depth); }

std::string RandomExpressions::constant() {
  const std::size_t what = random_.below(16);
  if (what < 8) return fill("@s", 0);
  if (what < 14) return random_.pick({"0", "-1", "-3", "0.5", "1.5", "-2.5", "0.1", "0.3", "2.0", "100", "0.25"});
  if (what == 14)
    return random_.pick({"(1 + 2)", "(1 / 3)", "(0.1 * 3)", "-0.0", "255", "65536", "16777217", "1e-320"});
  return random_.pick({"2147483647", "-2147483648", "4294967296", "9007199254740992", "9007199254740993",
                       "9007199254740992.0", "9223372036854775807", "-9223372036854775808", "9223372036854775808",
                       "18446744073709551615", "1e19", "3.5e38", "1e308", "-1e308"});
}

std::string RandomExpressions::field() {
  // A sum is a double, so no constant beside it is rounded, and it is not shown with a float's few digits.
  const auto widened = [this](const std::string& name) {
    return dialect_ == Dialect::portable ? "(" + name + " + 0.5)" : name;
  };
  if (!scope.numbers.empty() && random_.below(3) == 0) {
    const std::string& name = scope.numbers[random_.below(scope.numbers.size())];
    return contains(name, "speed") ? widened(name) : name;
  }
  const std::size_t what = random_.below(24);
  if (what < 11) return random_.pick({"i8", "u8", "i16", "u16", "ammo", "ammo", "u32", "i64", "u64", "tile.x", "rage"});
  if (what < 13) return random_.pick({"game.score", "game.tally", "items.length", "allies.length"});
  if (what < 16) return random_.pick({"f64", "f64", "home.y", "game.heat"});
  // The first few may be null or missing.
  std::string name = what == 16 ? random_.pick({"target", "shield", "items[0]", "items[u8 % 3]", "allies[0].health"})
                                : random_.pick({"health", "health", "position.x", "aim.z", "speed", "game.difficulty"});
  if (name == "speed" && scope.without_speed) name = "health";
  return widened(name);
}

std::string RandomExpressions::variable(int depth) {
  if (depth <= 0 || random_.below(5) == 0) return field();
  --depth;
  const std::size_t what = random_.below(24);
  if (what < 10) return fill_one_of({"(@v + @n)", "(@n - @v)", "(@v - @n)", "(@v * @n)", "(@k * @v + @n)"}, depth);
  if (what < 13) return fill_one_of({"(@v / @s)", "(@n / @v)", "(@v / @n)", "(@v % @s)", "(@n % @v)"}, depth);
  if (what < 16) return fill_one_of({"min(@v, @n)", "max(@n, @v)", "clamp(@v, 0, @s)", "clamp(@v, -@s, @s)"}, depth);
  if (what < 19) {
    return fill_one_of({"(-@v)", "abs(@v)", "floor(@v)", "ceil(@v)", "round(@v)", "sqrt(abs(@v))", "sqrt(@v)",
                        "clamp(@n, @v, @n)", "max(@v, @n, @n)"},
                       depth);
  }
  if (what == 19) return fill_one_of({"distance(@p, @p)", "distance(@p, @p)", "(@v ?? @n)", "(target ?? @v)"}, depth);
  if (what == 20) return fill("(@b ? @v : @n)", depth);
  if (what == 21) return random_.below(2) == 0 ? over_list("count", depth) : small_integer(depth + 1);
  if (what == 22 && scope.agent)
    return fill_one_of({"clock.time", "clock.dt", "clock.tick", "random()", "randomInt(0, @i)"}, depth);
  if (!scope.pure && random_.below(4) == 0) return "roll()";
  return fill_one_of({"half(@v)", "half(@v)", "lesser(@i, ammo)", "letters(name)", "initial(@t)", "rank(kind)",
                      "rank(@b ? 'BOSS' : 'ARCHER')"},
                     depth);
}

/// An integer from 0 to 99, which fits every field.
std::string RandomExpressions::small_integer(int depth) {
  if (depth <= 0) return fill_one_of({"(u8 % 100)", "(u16 % @s)", "abs(i8 % 9)", "items.length"}, 0);
  return fill_one_of({"((@i + @i) % 100)", "(@i * @s % 100)", "abs(@i - @i)", "min(@i, @s)", "(@b ? @i : @s)"},
                     depth - 1);
}

std::string RandomExpressions::truth(int depth) {
  if (!scope.truths.empty() && random_.below(5) == 0) return scope.truths[random_.below(scope.truths.size())];
  if (depth <= 0) {
    return fill_one_of({"(@f @c @k)", "(@f @c @k)", "(@k @c @f)", "(@f @c @f)", "(health @c @s)", "armed",
                        "game.running", "(kind == 'BOSS')", "(name != 'a')"},
                       0);
  }
  --depth;
  const std::size_t what = random_.below(16);
  if (what < 7) return fill_one_of({"(@v @c @v)", "(@v @c @n)", "(@k @c @v)"}, depth + 1);
  if (what < 12) return fill_one_of({"(@b and @b)", "(@b or @b)", "(not @b)", "(@b and @b and @b)"}, depth);
  if (what == 12) return over_list(random_.pick({"any", "all"}), depth);
  if (what == 13) {
    return fill_one_of(
        {"(@v in [1, 2, 0.5])", "(@n in items)", "(@t in name)", "(kind in ['BOSS', 'ARCHER'])", "(@f in [@k, @k, 3])",
         "(name in ['a', '7', 'BOSS'])", "(@t in ['a', 'GRUNT'])", "(target in [null, 1, 2])", "(armed in [true])",
         "(@i in [@v, @n])", "(name @c @t)", "(name @c game.phase)"},
        depth);
  }
  if (what == 14) {
    return fill_one_of({"has(target)", "has(shield)", "has(items[1])", "has(allies[1].level)", "has(@v)",
                        "(target == null)", "(shield != null)"},
                       depth);
  }
  return fill_one_of({"(@b ? @b : @b)", "(armed == @b)", "(not @v)", "above(position, game.player)",
                      dialect_ == Dialect::full && !scope.points.empty() ? "above(options.at, position)" : "armed"},
                     depth);
}

std::string RandomExpressions::text(int depth) {
  if (depth <= 0) return random_.pick({"name", "name", "kind", "game.phase", "'a'", "''", "'7'"});
  // Only one side can be long, so that a text that is written back grows slowly.
  return fill_one_of({"(@t + 'b')", "(kind + @t)", "(@b ? @t : @t)", "@t"}, depth - 1);
}

std::string RandomExpressions::over_list(const std::string& function, int depth) {
  const std::string item = "v" + std::to_string(scope.numbers.size());
  const bool structs = random_.below(2) == 0;
  const std::string read = structs ? item + (dialect_ == Dialect::full ? ".health" : ".level") : item;
  std::string test = read + " @c @n";
  if (structs && random_.below(2) == 0) test = item + ".armed or distance(" + item + ".position, @p) < @n";
  if (random_.below(3) == 0) test += " and @b";
  scope.numbers.push_back(read);
  test = fill(test, depth);
  scope.numbers.pop_back();
  return function + (structs ? "(allies, " : "(items, ") + item + " => " + test + ")";
}
