// What every fuzz target does with the rules that loaded.
#pragma once

#include <nlohmann/json.hpp>
#include <sutra/sutra.hpp>

#include "promise.hpp"

namespace fuzz {

/// Rules over JSON entities, with a stand-in for every task and a few files to take in.
struct JsonRules : sutra::Sutra<> {
  JsonRules();
};

[[nodiscard]] nlohmann::json sample_entity();

/// Ticks, sends, traces, saves, restores and stops.
void exercise_agent(JsonRules& rules, sutra::Agent agent);

/// Loads, checks, explains, exports and runs, over JSON and over structs.
void exercise_rules(const std::string& text);

}  // namespace fuzz
