// What every fuzz target does with the rules that loaded. Besides a crash, a broken promise is a finding.
#pragma once

#include <nlohmann/json.hpp>
#include <sutra/sutra.hpp>

namespace fuzz {

inline std::string text_of(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// Aborts, so that libFuzzer keeps the input.
void promise(bool kept, std::string_view what, std::string_view detail = {});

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
