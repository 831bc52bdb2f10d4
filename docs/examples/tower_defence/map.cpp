#include "map.hpp"

#include <cmath>

double distance(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

Point toward(Point from, Point to, double step) {
  const double whole = distance(from, to);
  if (step >= whole) return to;
  return {from.x + (to.x - from.x) * step / whole, from.y + (to.y - from.y) * step / whole};
}

std::span<const Point> corners_of(int lane) {
  static constexpr std::array<Point, 8> north{
      {{30, 130}, {240, 130}, {240, 290}, {520, 290}, {520, 150}, {760, 150}, {760, 440}, {920, 440}}};
  static constexpr std::array<Point, 8> south{
      {{30, 460}, {380, 460}, {380, 290}, {520, 290}, {520, 150}, {760, 150}, {760, 440}, {920, 440}}};
  return lane == 0 ? north : south;
}

double length_of(int lane) {
  const auto corners = corners_of(lane);
  double length = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) length += distance(corners[i - 1], corners[i]);
  return length;
}

Point point_on(int lane, double way_left) {
  const auto corners = corners_of(lane);
  for (std::size_t i = corners.size() - 1; i > 0; --i) {
    const double stretch = distance(corners[i], corners[i - 1]);
    if (way_left <= stretch) return toward(corners[i], corners[i - 1], way_left);
    way_left -= stretch;
  }
  return corners.front();
}
