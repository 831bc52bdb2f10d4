// The colony's world and its mechanics, at 32 ticks a second. Nothing here knows who makes the decisions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace colony {

inline constexpr int fps = 32;
inline constexpr double dt = 1.0 / fps;
inline constexpr std::size_t frames_per_hour = std::size_t{8} * fps;
inline constexpr std::size_t population = 2000;
inline constexpr std::size_t capacity = 2048;
/// Colonist `i` has the archetype `i % 3`, and is in the crew `i % 6`. Crews take their turns in order, which decides
/// who gets an item that two want.
inline constexpr std::size_t archetype_count = 3;
inline constexpr std::size_t crew_count = 6;

struct Vec2 {
  float x = 0;
  float y = 0;
};

/// Generation 0 is no item.
struct ItemId {
  std::uint16_t index = 0;
  std::uint16_t generation = 0;
};

enum class Kind : std::uint8_t { meal, crate, site };
enum class Shift : std::uint8_t { sleep, work, free };
enum class Thought : std::uint8_t { ate_meal, built_something, saw_death };
using Timetable = std::array<Shift, 24>;
using Path = std::array<Vec2, 3>;
template <class T>
using Column = std::array<T, capacity>;

inline constexpr std::size_t nobody = capacity;

struct Item {
  Vec2 position;
  float work = 0;
  std::size_t owner = nobody;
  std::uint16_t generation = 1;
};

[[nodiscard]] inline Path find_path(Vec2 from, Vec2 to) {
  const float middle = (from.x + to.x) / 2;
  return {Vec2{middle, from.y}, Vec2{middle, to.y}, to};
}

/// An ECS: a colonist is an index into the columns.
struct World {
  World() {
    for (std::size_t h = 0; h < 24; ++h) {
      timetables[0][h] = h < 6 || h >= 22 ? Shift::sleep : (h < 20 ? Shift::work : Shift::free);
      timetables[1][(h + 12) % 24] = timetables[0][h];
    }
    for (std::size_t i = 0; i < 3 * capacity; ++i) items[i].position = around(home(i / 3));
  }

  std::size_t roll(std::size_t limit) {
    dice = dice * 6364136223846793005ULL + 1442695040888963407ULL;
    return (dice >> 33U) % limit;
  }
  static Vec2 moved(Vec2 p, std::size_t x, std::size_t y) {
    return {p.x + static_cast<float>(x), p.y + static_cast<float>(y)};
  }
  /// One of the 17 by 17 tiles that have `p` in their middle.
  static Vec2 tile_near(Vec2 p, std::size_t x, std::size_t y) { return moved({p.x - 8, p.y - 8}, x % 17, y % 17); }
  static Vec2 home(std::size_t i) { return moved({}, i % 45 * 4, i / 45 * 4); }
  Vec2 around(Vec2 p) {
    const std::size_t x = roll(17);
    return tile_near(p, x, roll(17));
  }

  [[nodiscard]] const Timetable& timetable(std::size_t i) const { return timetables[i / 6 % 2]; }
  [[nodiscard]] const Item* item(ItemId id) const {
    return id.generation != 0 && items[id.index].generation == id.generation ? &items[id.index] : nullptr;
  }

  void bear(std::size_t i) {
    alive[i] = true;
    carrying[i] = false;
    bed[i] = home(i);
    position[i] = around(bed[i]);
    food[i] = 0.4F + static_cast<float>(roll(60)) / 100;
    rest[i] = 0.4F + static_cast<float>(roll(60)) / 100;
    mood[i] = 50;
    speed[i] = 4;
  }

  void advance() {
    hour = ++frame / frames_per_hour % 24;
    const std::size_t lane = frame / 2880 * 37 % 180 + 60;
    raider = {static_cast<float>(frame % 2880) / 16, static_cast<float>(lane)};
    for (float& left : food) left = std::max(left - 0.0003F, 0.0F);
    for (float& left : rest) left = std::max(left - 0.0001F, 0.0F);
  }

  /// It starts at an item that four neighbours share, so they do compete.
  ItemId claim(std::size_t who, Kind kind) {
    for (std::size_t k = 0; k < 8; ++k) {
      const std::size_t i = (who / 4 * 4 + k) % capacity * 3 + static_cast<std::size_t>(kind);
      if (items[i].owner != nobody) continue;
      items[i].owner = who;
      return {static_cast<std::uint16_t>(i), items[i].generation};
    }
    return {};
  }

  // These three say whether the work is done.
  bool step(std::size_t i, Vec2 to, float pace) {
    Vec2& p = position[i];
    const float dx = to.x - p.x;
    const float dy = to.y - p.y;
    const float left = std::sqrt(dx * dx + dy * dy);
    const float stride = pace * static_cast<float>(dt);
    p = left <= stride ? to : Vec2{p.x + dx * stride / left, p.y + dy * stride / left};
    return left <= stride;
  }
  bool sleep(std::size_t i) {
    rest[i] = std::min(rest[i] + 0.0005F, 1.0F);
    return rest[i] > 0.6F && timetable(i)[hour] != Shift::sleep;
  }
  bool build(ItemId id) { return (items[id.index].work += static_cast<float>(dt)) >= 4; }

  [[nodiscard]] bool owns(std::size_t who, ItemId id) const {
    return item(id) != nullptr && items[id.index].owner == who;
  }
  void release(std::size_t who, ItemId id) {
    carrying[who] = false;
    if (owns(who, id)) items[id.index].owner = nobody;
  }
  /// Another item of that kind appears nearby.
  void consume(std::size_t who, ItemId id) {
    if (!owns(who, id)) return;
    if (static_cast<Kind>(id.index % 3) == Kind::meal) food[who] = 1;
    const std::size_t next = id.generation + 1U;
    items[id.index] = {tile_near(home(id.index / 3U), next * 7 + id.index, next * 11 + id.index), 0, nobody,
                       static_cast<std::uint16_t>(next)};
  }

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t sum = 14695981039346656037ULL;
    for (std::size_t i = 0; i < capacity; ++i) {
      for (const float f : {position[i].x, position[i].y, food[i], rest[i]})
        sum = (sum ^ std::bit_cast<std::uint32_t>(f)) * 1099511628211ULL;
    }
    return sum;
  }

  Column<bool> alive{}, carrying{};
  Column<Vec2> position{}, bed{};
  Column<float> food{}, rest{}, mood{}, speed{};
  std::array<Timetable, 2> timetables{};
  std::array<Item, 3 * capacity> items{};  // A meal, a crate and a site near each bed, in that order.
  Vec2 raider{-50, -50};
  std::size_t hour = 0;
  std::size_t frame = 0;
  int sulks = 0;
  std::uint64_t dice = 0;
};

}  // namespace colony
