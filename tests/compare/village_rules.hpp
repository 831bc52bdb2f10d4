// Seeded random rules for the village, which keep values of every kind in every place that can hold one.
#pragma once

#include "../unit/random_rules.hpp"

json village_rules(std::uint64_t seed);
