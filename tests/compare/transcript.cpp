// usage: transcript FIRST_SEED COUNT
// Plays random rules for each seed and prints all that happens. Two builds of the library must print the same.
#include "../unit/computed_rules.hpp"
#include "player.hpp"
#include "village_player.hpp"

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

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: transcript FIRST_SEED COUNT\n", stderr);
    return 2;
  }
  const std::uint64_t first = std::strtoull(argv[1], nullptr, 10);
  const std::uint64_t count = std::strtoull(argv[2], nullptr, 10);
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    json written = rules_of(seed);
    // Rules of the same kind have names in common, so more of an agent is matched under them.
    json unrelated = rules_of(seed + (seed % 4 == 0 ? 1 : 11));
    print("seed " + std::to_string(seed));
    print(written.dump());
    // If the library crashes, the last seed that was printed is the one at fault.
    std::fflush(stdout);
    if (seed % 3 == 0) {
      print("over JSON");
      Player<json, json>(seed, std::move(written), std::move(unrelated)).play();
    } else {
      print("over structs");
      Player<Fighter, Arena>(seed, std::move(written), std::move(unrelated)).play();
    }
    play_village(seed);
  }
}
