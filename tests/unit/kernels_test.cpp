// A processor only ever picks one set of kernels, so the portable set is held against that one here.
#include "execute/kernels.hpp"

#include "random_rules.hpp"

using namespace sutra::detail;  // NOLINT(google-build-using-namespace)

TEST_CASE("the portable batch kernels agree with the fastest") {
  RandomRules random(1);
  std::vector<std::byte> bytes(24 * block_size);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.below(256));
  std::size_t passed = 0;
  for (const auto& [kind, width] : {std::pair(TypeKind::u8, 1U),
                                    {TypeKind::i16, 2U},
                                    {TypeKind::i32, 4U},
                                    {TypeKind::f32, 4U},
                                    {TypeKind::i64, 8U},
                                    {TypeKind::f64, 8U}}) {
    for (const std::size_t stride : {width, 24U}) {
      const std::uint64_t quarter = std::uint64_t{1} << (8 * width - 2);
      const auto entities = [&, kind = kind](const Kernels& kernels) {
        LaneKeys lane{};
        lane.stride = stride;
        kernels.fill(lane, kind, bytes.data(), block_size);
        Mask mask;
        mask.fill(~std::uint64_t{5});
        kernels.test(lane, {.kind = kind, .low = quarter, .span = quarter}, mask);
        if (is_narrow(kind))
          kernels.test_two(lane, {.low = 0, .span = 3 * quarter}, lane, {.low = quarter + 1, .span = quarter}, mask);
        std::vector<sutra::Fired> events(block_size + 8);
        std::vector<std::uint32_t> indices;
        std::for_each(events.data(), kernels.expand(mask, 0, 0, events.data()),
                      [&](sutra::Fired event) { indices.push_back(event.row); });
        return indices;
      };
      CHECK(entities(portable_kernels()) == entities(best_kernels()));
      passed += entities(portable_kernels()).size();
    }
  }
  CHECK(passed == doctest::Approx(3.0 * block_size).epsilon(0.15));
}
