#include "fighter_player.hpp"

#include "../unit/computed_rules.hpp"
#include "player.hpp"

namespace {

json rules_of(std::uint64_t seed) {
  switch (seed % 11) {
    case 0: return RandomRules(seed).tree(3, true, seed % 2 == 0);
    case 1: return RandomRules(seed).timed_tree();
    case 2: return RandomRules(seed).blocks();
    case 3: return RandomRules(seed).machine();
    case 4:
    case 5: return ComputedRules(seed).timed();
    case 6:
    case 7: return ComputedRules(seed).blocks();
    default: return ComputedRules(seed).stateless();
  }
}

}  // namespace

void play_fighters(std::uint64_t seed) {
  json written = rules_of(seed);
  // Rules of the same kind have names in common, so more of an agent is matched under them.
  json unrelated = rules_of(seed + (seed % 4 == 0 ? 1 : 11));
  print("seed " + std::to_string(seed));
  print(written.dump());
  if (seed % 3 == 0) {
    print("over JSON");
    Player<json, json>(seed, std::move(written), std::move(unrelated)).play();
  } else {
    print("over structs");
    Player<Fighter, Arena>(seed, std::move(written), std::move(unrelated)).play();
  }
}
