// A scenario file, checked. Its values stay as JsonText, so that a later complaint can still point at them.
#pragma once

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
  sutra::JsonText at{};
};

/// For each task, the stand-ins of its first start, its second and so on.
using Casting = std::map<std::string, std::vector<StandIn>, std::less<>>;
using Assumptions = std::map<std::string, sutra::JsonText>;

/// An event to send, or a behavior to attach or to detach.
struct Order {
  std::string name;
  std::optional<std::size_t> entity;
  sutra::JsonText at;  // The object with the rest of its keys, or only the name.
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
  std::vector<Order> detaches{};
  std::vector<Order> attaches{};
  std::vector<Order> sends{};
  std::uint64_t ticks = 1;
  std::uint64_t fixed = 0;
  std::optional<double> dt{};
  bool stop = false;
  sutra::JsonText expect{};
  sutra::JsonText includes{};
  sutra::JsonText never{};
  sutra::JsonText states{};
  sutra::JsonText check{};
};

/// Where its file has a shared set-up, that is in it.
struct Scenario {
  std::string file{};
  sutra::JsonText at{};
  std::string name{};
  sutra::JsonText rules{};
  std::vector<sutra::JsonText> files{};
  sutra::JsonText entities{};
  sutra::JsonText game{};
  // Its own, which are laid over the shared ones above.
  sutra::JsonText more_entities{};
  sutra::JsonText more_game{};
  double dt = 1.0 / 60;
  std::uint64_t seed = 0;
  std::vector<sutra::JsonText> with{};  // The later wins.
  Assumptions assume{};
  Casting tasks{};
  sutra::JsonText shared{};
  std::vector<Step> steps{Step()};
  sutra::JsonText final{};
  std::vector<std::string> error_words{};
  bool expects_error = false;
  bool any_order = false;

  [[nodiscard]] std::size_t entity_count() const { return std::max(entities.size(), more_entities.size()); }
};

using sutra::detail::is_note;

[[nodiscard]] bool is_scenario(const sutra::JsonText& json);
/// A list of scenarios, or some with their shared set-up.
[[nodiscard]] bool is_scenario_list(const sutra::JsonText& json);
[[nodiscard]] bool has_expectations(const sutra::JsonText& json);
[[nodiscard]] std::vector<sutra::JsonText> scenarios_in(const sutra::JsonText& file);
/// An error for each that has the name of an earlier one.
[[nodiscard]] sutra::Diagnostics repeated_names(const std::vector<sutra::JsonText>& scenarios);
/// The one of that name, from a list of scenarios.
sutra::Result<sutra::JsonText> pick_scenario(const sutra::JsonText& json, const std::string& name);
sutra::Result<Scenario> read_scenario(const sutra::JsonText& json, const std::string& file);

/// An error unless the value is an object.
sutra::Result<> check_object(const sutra::JsonText& json, std::string_view what);

}  // namespace cli
