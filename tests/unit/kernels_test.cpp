// A processor only ever picks one set of kernels, so each set is held against plain loops here.
#include "runtime/batch/kernels.hpp"

#include "random_rules.hpp"

using namespace sutra::detail;  // NOLINT(google-build-using-namespace)

namespace {

/// Every row but two, so that a kernel which ignores the mask is caught.
Mask most_rows() {
  Mask mask;
  mask.fill(~std::uint64_t{5});
  return mask;
}

template <class F>
std::vector<std::uint32_t> rows_where(F holds) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < block_size; ++row) {
    if (row % 64 != 0 && row % 64 != 2 && holds(row)) rows.push_back(row);
  }
  REQUIRE(!rows.empty());
  REQUIRE(rows.size() < block_size - 2 * block_words);
  return rows;
}

std::vector<std::uint32_t> rows_of(const Kernels& kernels, const Mask& mask) {
  std::vector<sutra::Fired> events(block_size + 8);
  std::vector<std::uint32_t> rows;
  std::for_each(events.data(), kernels.expand(mask, 0, 7, events.data()), [&](sutra::Fired event) {
    REQUIRE(event.source == 7);
    rows.push_back(event.row);
  });
  return rows;
}

std::vector<const Kernels*> all_kernels() { return {&portable_kernels(), &best_kernels()}; }

}  // namespace

TEST_CASE("the batch kernels test ranges as a single tick does") {
  RandomRules random(1);
  std::vector<std::byte> bytes(24 * block_size + 4);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.below(256));
  for (const Kernels* kernels : all_kernels()) {
    for (const KeyColumn column :
         {KeyColumn{0, 0, 0xFF00}, {0, 0, 0xFFFF0000}, {0, 0, UINT32_MAX}, {0, INT32_MAX, UINT32_MAX}}) {
      const auto skipped = static_cast<std::size_t>(std::countr_zero(column.mask) / 8);
      const std::uint32_t quarter = (column.mask >> 2U) & column.mask;
      const Range first{column.flip, column.mask, quarter, 2 * quarter};
      const Range second = Range{column.flip, column.mask, 0, 2 * quarter}.negated();
      for (const std::size_t stride : {static_cast<std::size_t>(std::popcount(column.mask) / 8), std::size_t{24}}) {
        const auto passes = [&](Range range, std::size_t row) {
          return range.margin(bytes.data() + row * stride) >= 0;
        };
        LaneKeys keys{};
        kernels->fill(keys, column, {bytes.data() + skipped, stride}, block_size);
        Mask one = most_rows();
        kernels->test(keys, first, one);
        CHECK(rows_of(*kernels, one) == rows_where([&](std::size_t row) { return passes(first, row); }));
        Mask two = most_rows();
        kernels->test_two(keys, first, keys, second, two);
        CHECK(rows_of(*kernels, two) ==
              rows_where([&](std::size_t row) { return passes(first, row) && passes(second, row); }));
      }
    }
  }
}

TEST_CASE("the batch kernels calculate and compare as plain numbers do") {
  RandomRules random(2);
  const auto lanes = std::make_unique<std::array<LaneBits, 3>>();
  LaneBits& a = (*lanes)[0];
  LaneBits& b = (*lanes)[1];
  LaneBits& out = (*lanes)[2];
  for (LaneBits* lane : {&a, &b}) {
    for (std::uint64_t& bits : *lane)
      bits = std::bit_cast<std::uint64_t>(random.pick<double>({-2.5, -0.0, 0, 0.1, 3, 1e308, HUGE_VAL, NAN}));
  }
  const auto x = [&](std::size_t row) { return std::bit_cast<double>(a[row]); };
  const auto y = [&](std::size_t row) { return std::bit_cast<double>(b[row]); };
  for (const Kernels* kernels : all_kernels()) {
    const auto calculates = [&](LaneOperation operation, auto expected) {
      CHECK(!kernels->calculate(operation, a, b, out));
      for (std::size_t row = 0; row < block_size; ++row) {
        const double wanted = expected(x(row), y(row));
        REQUIRE((std::isnan(wanted) ? std::isnan(std::bit_cast<double>(out[row]))
                                    : out[row] == std::bit_cast<std::uint64_t>(wanted)));
      }
    };
    calculates(LaneOperation::add, std::plus());
    calculates(LaneOperation::subtract, std::minus());
    calculates(LaneOperation::multiply, std::multiplies());
    calculates(LaneOperation::lesser, [](double p, double q) { return std::isnan(q) ? q : std::min(p, q); });
    calculates(LaneOperation::greater, [](double p, double q) { return std::isnan(q) ? q : std::max(p, q); });
    calculates(LaneOperation::root, [](double p, double) { return std::sqrt(p); });

    const auto calculates_integers = [&](IntegerOperation operation, auto expected) {
      kernels->calculate_integers(operation, a, b, out);
      for (std::size_t row = 0; row < block_size; ++row) REQUIRE(out[row] == expected(a[row], b[row]));
    };
    const auto is_less = [](std::uint64_t p, std::uint64_t q) {
      return static_cast<std::int64_t>(p) < static_cast<std::int64_t>(q);
    };
    calculates_integers(IntegerOperation::add, std::plus());
    calculates_integers(IntegerOperation::subtract, std::minus());
    calculates_integers(IntegerOperation::multiply, std::multiplies());
    calculates_integers(IntegerOperation::lesser, [&](auto p, auto q) { return std::min(p, q, is_less); });
    calculates_integers(IntegerOperation::greater, [&](auto p, auto q) { return std::max(p, q, is_less); });

    const auto compares = [&](LaneTest test, auto expected) {
      Mask mask = most_rows();
      kernels->compare(test, a, b, mask);
      CHECK(rows_of(*kernels, mask) == rows_where(expected));
    };
    compares(LaneTest::less, [&](std::size_t row) { return x(row) < y(row); });
    compares(LaneTest::less_equal, [&](std::size_t row) { return x(row) <= y(row); });
    compares(LaneTest::equal, [&](std::size_t row) { return x(row) == y(row); });
    compares(LaneTest::equal_int, [&](std::size_t row) { return a[row] == b[row]; });
    compares(LaneTest::less_int,
             [&](std::size_t row) { return static_cast<std::int64_t>(a[row]) < static_cast<std::int64_t>(b[row]); });
    compares(LaneTest::not_finite, [&](std::size_t row) { return !std::isfinite(x(row)); });

    LaneBits three{};
    kernels->broadcast(std::bit_cast<std::uint64_t>(3.0), three);
    CHECK(kernels->calculate(LaneOperation::divide, three, three, out));
    CHECK(std::count(out.begin(), out.end(), std::bit_cast<std::uint64_t>(1.0)) == block_size);
  }
}
