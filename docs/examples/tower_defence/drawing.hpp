#pragma once

#include "canvas.hpp"
#include "world.hpp"

/// `chosen` is the kind of tower that a click would build.
void draw(Canvas& canvas, const World& world, std::string_view chosen);
