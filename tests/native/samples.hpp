// The rules whose native code is held to the interpreter. One program writes that code, and the tests run it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <sutra/fwd.hpp>
#include <vector>

/// The seeds that share a source file.
struct Seeds {
  std::uint64_t first;
  std::uint64_t count;
};

inline constexpr Seeds plain_seeds{0, 33};
inline constexpr Seeds split_seeds{100, 22};      // Their routines are in pieces of a few instructions.
inline constexpr Seeds fixed_seeds{150, 11};      // With every offset of the entity and the game state as a constant.
inline constexpr Seeds optimised_seeds{200, 11};  // With the floating-point flags that a game might use.

using OnLoaded = std::function<void(sutra::RuleSet& rules, const std::string& text)>;

/// All that a game could see of the seed's rules.
std::vector<std::string> transcript_of(std::uint64_t seed, const OnLoaded& loaded);

/// Calls `use` with the same rules as `sutra-cli compile` has them, from the game's vocabulary.
void from_vocabulary(const sutra::RuleSet& game, const std::string& text,
                     const std::function<void(sutra::RuleSet&)>& use);

struct CaseResult {
  std::string name;
  std::string failure;
};

/// Plays every case but for those that are random or recorded, of which it plays a share.
std::vector<CaseResult> play_cases(const std::function<void(sutra::RuleSet& rules)>& loaded);
