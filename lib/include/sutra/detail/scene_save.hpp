// The part of a Scene's save that needs no types of the game's.
#pragma once

#include <sutra/agent.hpp>
#include <sutra/rule_set.hpp>

namespace sutra::detail {

struct SavedActor {
  std::uint64_t id = 0;
  std::vector<std::string> list{};
  Agent agent{};
};

struct SavedScene {
  std::uint64_t seed = 0;
  std::uint64_t last_id = 0;
  std::vector<std::uint64_t> restored_streams{};
  std::vector<SavedActor> actors{};  // By id.
};

[[nodiscard]] Result<std::string> write_scene(const RuleSet& rules, const SavedScene& scene);
[[nodiscard]] Result<SavedScene> read_scene(RuleSet& rules, const JsonText& save);

/// All random streams are stretches of one cycle, and each draw is one step along it.
[[nodiscard]] std::uint64_t stream_position(const Agent& agent);
[[nodiscard]] std::uint64_t stream_start(std::uint64_t seed);

}  // namespace sutra::detail
