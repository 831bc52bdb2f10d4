// Plays the village under random rules, and prints all that a game could see of it.
#pragma once

#include <cstdint>

/// It starts with a `seed` line of its own, so that a difference is shown with these rules.
void play_village(std::uint64_t seed);
