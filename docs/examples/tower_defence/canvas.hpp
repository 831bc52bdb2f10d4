// A few shapes and a small font over SDL's renderer, which has neither.
#pragma once

#include <cstdint>
#include <string_view>

#include "map.hpp"

struct SDL_Renderer;

/// 0xRRGGBBAA.
using Colour = std::uint32_t;

class Canvas {
 public:
  explicit Canvas(SDL_Renderer* renderer) : renderer_(renderer) {}

  void box(Point corner, Point size, Colour colour);
  /// A regular polygon. With many sides, a disc.
  void polygon(Point centre, double radius, int sides, Colour colour);
  /// Letters, digits and a few signs, each 4 by 5 dots with its gap.
  void text(Point corner, std::string_view text, Colour colour, double dot = 2);

 private:
  SDL_Renderer* renderer_;
};
