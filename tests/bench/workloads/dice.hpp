// Frames of random entities, the same on every platform.
#pragma once

#include <cstdint>
#include <vector>

namespace bench {

class Dice {
 public:
  std::int32_t below(std::uint32_t limit) {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<std::int32_t>(((state_ >> 32U) * limit) >> 32U);
  }
  float real(std::uint32_t limit) { return static_cast<float>(below(limit * 16)) / 16; }

 private:
  std::uint64_t state_ = 1;
};

/// `count` frames of 10,000 entities.
template <class Entity>
std::vector<std::vector<Entity>> roll_frames(Entity (*make)(std::int32_t id, Dice& dice), std::size_t count = 16) {
  Dice dice;
  std::vector<std::vector<Entity>> frames(count);
  for (std::vector<Entity>& frame : frames) {
    for (std::int32_t id = 0; id < 10'000; ++id) frame.push_back(make(id, dice));
  }
  return frames;
}

}  // namespace bench
