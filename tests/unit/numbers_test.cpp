// The quick ways with numbers and points, at the edges of what a double holds.
#include <cmath>
#include <random>

#include "support.hpp"
#include "value/arithmetic.hpp"

namespace {

struct Pair {
  double x = 0;
  double y = 0;
};

struct Tile {
  int x = 3;
  int y = -4;
};

struct Mover {
  Pair a;
  Pair b;
  Vec2 small{};
  Tile tile;
};

struct MoverRules : Recorded<Mover> {
  MoverRules() {
    field("a", &Mover::a).field("b", &Mover::b).field("small", &Mover::small).field("tile", &Mover::tile);
    field("x", &Pair::x).field("y", &Pair::y).field("x", &Vec2::x).field("y", &Vec2::y);
    field("x", &Tile::x).field("y", &Tile::y);
  }
};

}  // namespace

TEST_CASE("rounding gives what the C library does") {
  using namespace sutra::detail;  // NOLINT(google-build-using-namespace)
  std::vector<double> numbers{0,       0.49999999999999994, 0.5, 1.5, 2.5, 0x1p52 - 0.5, 0x1p52, 0x1p63, 0x1p64, 5e-324,
                              HUGE_VAL};
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) numbers.push_back(std::ldexp(static_cast<double>(random() >> 11U), i % 80 - 60));
  for (const double size : numbers) {
    for (const double x : {size, -size}) {
      CAPTURE(x);
      CHECK(calculate(NumberFunction::floor, make_real(x)).to_double() == std::floor(x));
      CHECK(calculate(NumberFunction::ceil, make_real(x)).to_double() == std::ceil(x));
      CHECK(calculate(NumberFunction::round, make_real(x)).to_double() == std::round(x));
      CHECK(calculate(NumberFunction::trunc, make_real(x)).to_double() == std::trunc(x));
      CHECK(calculate(NumberFunction::abs, make_real(x)).to_double() == size);
    }
  }
  CHECK(calculate(NumberFunction::abs, make_integer(INT64_MIN)).bits == std::uint64_t{1} << 63U);
  CHECK(std::isnan(calculate(NumberFunction::floor, make_real(std::nan(""))).real()));
}

TEST_CASE("points that are taken apart give what whole ones do, in a tick and in a batch") {
  const std::string text = R"json([
      {"action": "unit", "data": {"of": {"$expr": "normalize(a - b)"}, "tile": {"$expr": "normalize(tile) * 5"}}},
      {"action": "long", "data": {"of": {"$expr": "length(a - b)"}, "twice": {"$expr": "length(normalize(a) * 2)"}}},
      {"set": {"small": {"$expr": "b + normalize(a) * 2"}}},
      {"set": {"a": {"$expr": "normalize(b)"}}},
      {"action": "now", "data": {"a": {"$expr": "a"}, "small": {"$expr": "small"}}}])json";
  const std::array numbers{0.0, 3.0, -0.1, 1e-170, 1e200, 1.7e308, -1.7e308, HUGE_VAL, std::nan("")};
  std::vector<Mover> crowd;
  for (std::size_t n = 0; n < 729; ++n)
    crowd.push_back({{numbers[n % 9], numbers[n / 9 % 9]}, {numbers[n / 81], 4}, {}, {}});
  MoverRules plain;
  MoverRules traced;
  must(plain.load_text(text));
  must(traced.load_text(text));
  sutra::Tracer tracer(1);
  std::vector<Mover> ticked = crowd;
  for (Mover& mover : ticked) {
    Mover twin = mover;
    plain.tick(mover);
    traced.tick(twin, tracer);
    CHECK(plain.take() == traced.take());
  }
  CHECK(plain.errors == traced.errors);
  sutra::EventBuffer buffer;
  static_cast<void>(plain.tick_all(crowd, buffer));
  for (std::size_t n = 0; n < crowd.size(); ++n)
    CHECK(json::array({crowd[n].a.x, crowd[n].small.y}).dump() ==
          json::array({ticked[n].a.x, ticked[n].small.y}).dump());

  Mover mover{{3, 8}, {0, 4}, {}, {}};
  plain.take();
  plain.tick(mover);
  CHECK(plain.take().front() == R"(unit {"of":{"x":0.6,"y":0.8},"tile":{"x":3,"y":-4}})");
}

TEST_CASE("a message spells a number that JSON cannot") {
  MoverRules rules;
  must(rules.load_text(R"j([{"if": "sqrt(a.x) > 1", "action": "far"}])j"));
  std::string said;
  rules.on_error([&said](const sutra::Diagnostic& error) { said = error.message; });
  Mover mover{{-HUGE_VAL, 0}, {}, {}, {}};
  rules.tick(mover);
  CHECK(contains(said, "as -infinity is negative"));
}
