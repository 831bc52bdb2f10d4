// Whether the events that happened are those that a scenario expects. An event is the object that `run` prints.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <sutra/json_text.hpp>
#include <vector>

namespace cli {

/// Equal, but a fraction in a test need only be right to nine digits.
[[nodiscard]] bool same(const nlohmann::json& wanted, const nlohmann::json& got);
/// Whether the event has every key that is wanted.
[[nodiscard]] bool has(const nlohmann::json& wanted, const nlohmann::json& got);
/// An item of `expect` in its long form.
[[nodiscard]] nlohmann::json as_event(const nlohmann::json& item);
[[nodiscard]] std::vector<nlohmann::json> as_events(const sutra::JsonText& list);
/// The shortest way to write an event that has the keys of `like`, and says which entity if there are several.
[[nodiscard]] std::string brief(const nlohmann::json& event, const nlohmann::json& like, bool with_entity);
/// Lines with `-` for what was expected and did not happen, and `+` for the reverse.
[[nodiscard]] std::string difference(const std::vector<nlohmann::json>& wanted, const std::vector<nlohmann::json>& got);

}  // namespace cli
