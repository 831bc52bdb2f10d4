// A scenario file, checked. Its values stay as JsonText, so that a later complaint can still point at them.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <sutra/json_text.hpp>
#include <sutra/status.hpp>

#include "document/document.hpp"

namespace cli {

struct StandIn {
  std::optional<std::uint64_t> ticks{};  // Nothing: it runs until it is halted.
  sutra::Status result = sutra::success;
  sutra::JsonText out{};
};

/// For each task, the stand-ins of its first start, its second and so on.
using Casting = std::map<std::string, std::vector<StandIn>, std::less<>>;
using Assumptions = std::map<std::string, sutra::JsonText>;

struct Send {
  std::string name;
  sutra::JsonText data;
  std::optional<std::size_t> entity;
  sutra::JsonText at;
};

struct Step {
  sutra::JsonText at{};
  sutra::JsonText game{};
  sutra::JsonText entities{};
  sutra::JsonText variables{};
  sutra::JsonText reload{};
  Assumptions assume{};
  Casting tasks{};
  Casting finish{};  // One stand-in for each, which ends at once.
  std::vector<Send> sends{};
  std::uint64_t ticks = 1;
  std::uint64_t fixed = 0;
  std::optional<double> dt{};
  bool stop = false;
  sutra::JsonText expect{};
  sutra::JsonText includes{};
  sutra::JsonText never{};
  sutra::JsonText states{};
};

struct Scenario {
  std::string file{};
  sutra::JsonText at{};
  std::string name{};
  sutra::JsonText rules{};
  sutra::JsonText files{};
  sutra::JsonText entities{};
  sutra::JsonText game{};
  double dt = 1.0 / 60;
  std::uint64_t seed = 0;
  sutra::JsonText with{};
  Assumptions assume{};
  Casting tasks{};
  std::vector<Step> steps{Step()};
  sutra::JsonText final{};
  std::vector<std::string> error_words{};
  bool expects_error = false;
  bool any_order = false;
};

/// What an expectation can say of an event.
inline constexpr std::array<std::string_view, 8> event_keys{"kind", "name", "entity",  "step",
                                                            "tick", "data", "payload", "path"};

using sutra::detail::is_note;

[[nodiscard]] bool is_scenario(const sutra::JsonText& json);
[[nodiscard]] bool is_scenario_list(const sutra::JsonText& json);
[[nodiscard]] bool has_expectations(const sutra::JsonText& json);
/// The one of that name, from a list of scenarios.
sutra::Result<sutra::JsonText> pick_scenario(const sutra::JsonText& json, const std::string& name);
sutra::Result<Scenario> read_scenario(const sutra::JsonText& json, const std::string& file);

/// An error unless the value is an object.
sutra::Result<> check_object(const sutra::JsonText& json, std::string_view what);

}  // namespace cli
