// The entities that every contestant ticks, and the buffer that every one of them fills.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

enum class Type : std::uint8_t { Boss, Grunt, Archer, Player };
inline constexpr const char* type_names[] = {"BOSS", "GRUNT", "ARCHER", "PLAYER"};  // NOLINT(modernize-avoid-c-arrays)

struct Entity {
  std::int32_t id;
  float health, stamina, distance, x, y;
  std::int32_t ammo, level, gold;
  Type type;
  bool alerted, armed;
};

struct Game {
  bool running = true;
};

struct Event {
  std::int32_t entity;
  std::int32_t action;  // 7 for the action "a7"
};

class Events {
 public:
  void add(std::int32_t entity, std::int32_t action) { events_.push_back({entity, action}); }
  void clear() { events_.clear(); }
  [[nodiscard]] const std::vector<Event>& all() const { return events_; }

  // The same in any order, and small enough to be exact in a double.
  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t sum = 0;
    for (const Event& e : events_)
      sum += static_cast<std::uint64_t>(e.entity + 1) * static_cast<std::uint64_t>(e.action + 1);
    return sum;
  }

 private:
  std::vector<Event> events_;
};

using Frame = std::vector<Entity>;

// A benchmark rotates through all the frames: over a single one the branch predictor learns the answers by heart.
inline std::vector<Frame> make_frames(std::size_t entities = 10'000, std::size_t count = 16) {
  std::uint64_t state = 1;
  auto below = [&state](std::uint32_t limit) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<std::int32_t>(((state >> 32) * limit) >> 32);
  };
  auto real = [&below](std::uint32_t limit) { return static_cast<float>(below(limit * 16)) / 16; };

  std::vector<Frame> frames(count);
  for (Frame& frame : frames) {
    for (std::size_t id = 0; id < entities; ++id) {
      frame.push_back({static_cast<std::int32_t>(id), real(100), real(100), real(100), real(1000), real(1000),
                       below(30), below(50), below(500), static_cast<Type>(below(4)), below(2) == 1, below(2) == 1});
    }
  }
  return frames;
}

}  // namespace bench
