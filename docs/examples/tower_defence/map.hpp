// Where things are, in pixels.
#pragma once

#include <array>
#include <span>

struct Point {
  double x = 0;
  double y = 0;
};

inline constexpr int map_width = 960;
inline constexpr int map_height = 560;
inline constexpr int lane_count = 2;

/// Where towers can be built.
inline constexpr std::array<Point, 10> sites{{{170, 200},
                                              {310, 210},
                                              {300, 390},
                                              {450, 360},
                                              {450, 210},
                                              {590, 220},
                                              {690, 220},
                                              {690, 370},
                                              {830, 370},
                                              {830, 210}}};

[[nodiscard]] double distance(Point a, Point b);
/// `step` pixels from `from` on the way to `to`, and no further than that.
[[nodiscard]] Point toward(Point from, Point to, double step);

/// From its spawner to the gate.
[[nodiscard]] std::span<const Point> corners_of(int lane);
[[nodiscard]] double length_of(int lane);
[[nodiscard]] Point point_on(int lane, double way_left);
