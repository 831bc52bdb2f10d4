// What the program that plays a transcript supplies.
#pragma once

#include <string>
#include <sutra/fwd.hpp>

void print(const std::string& line);
/// For the first rules of each seed.
void on_loaded(sutra::RuleSet& rules, const std::string& text);
