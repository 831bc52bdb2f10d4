#include "canvas.hpp"

#include <SDL.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace {

SDL_Color sdl_colour(Colour colour) {
  const auto byte = [colour](unsigned shift) { return static_cast<Uint8>(colour >> shift); };
  return {byte(24), byte(16), byte(8), byte(0)};
}

/// One octal digit for each row of three dots.
unsigned glyph(char letter) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:!.-";
  constexpr std::array<unsigned, letters.size()> dots{
      025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
      025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247, 075557, 026227,
      071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717, 002020, 022202, 000002, 000700};
  const std::size_t index = letters.find(static_cast<char>(SDL_toupper(letter)));
  return index < dots.size() ? dots[index] : 0;
}

}  // namespace

void Canvas::box(Point corner, Point size, Colour colour) {
  const SDL_Color c = sdl_colour(colour);
  const SDL_FRect rect{static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(size.x),
                       static_cast<float>(size.y)};
  SDL_SetRenderDrawColor(renderer_, c.r, c.g, c.b, c.a);
  SDL_RenderFillRectF(renderer_, &rect);
}

void Canvas::polygon(Point centre, double radius, int sides, Colour colour) {
  const auto vertex = [&](double reach, int corner) {
    const double angle = 2 * std::numbers::pi * corner / sides;
    const SDL_FPoint at{static_cast<float>(centre.x + reach * std::sin(angle)),
                        static_cast<float>(centre.y - reach * std::cos(angle))};
    return SDL_Vertex{at, sdl_colour(colour), {}};
  };
  std::vector<SDL_Vertex> triangles;
  for (int i = 0; i < sides; ++i)
    triangles.insert(triangles.end(), {vertex(0, 0), vertex(radius, i), vertex(radius, i + 1)});
  SDL_RenderGeometry(renderer_, nullptr, triangles.data(), 3 * sides, nullptr, 0);
}

void Canvas::text(Point corner, std::string_view text, Colour colour, double dot) {
  for (const char letter : text) {
    for (unsigned row = 0; row < 5; ++row) {
      for (unsigned column = 0; column < 3; ++column) {
        if (((glyph(letter) >> (14 - 3 * row - column)) & 1U) != 0)
          box({corner.x + column * dot, corner.y + row * dot}, {dot, dot}, colour);
      }
    }
    corner.x += 4 * dot;
  }
}
