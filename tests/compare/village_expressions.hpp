// The expressions of the village's random rules, by their type.
#pragma once

#include "phrases.hpp"

Grammar village_expressions();
