#pragma once

#include <cstdint>

/// Plays the seed's rules over Fighter or JSON, and prints all that happens.
void play_fighters(std::uint64_t seed);
