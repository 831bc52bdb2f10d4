// Which expectation is of which event, when their order says nothing.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

namespace cli {

/// For each event, its expectation, if it has one. As many are paired as can be: a bare name never takes the one event
/// that a fuller expectation needs.
using Pairing = std::vector<std::optional<std::size_t>>;

[[nodiscard]] Pairing pair_up(const std::vector<nlohmann::json>& wanted, const std::vector<nlohmann::json>& got);
/// The expectations that have no event.
[[nodiscard]] std::vector<std::size_t> left_over(const Pairing& pairing, std::size_t wanted);

}  // namespace cli
