// usage: transcript FIRST_SEED COUNT
// Plays random rules for each seed and prints all that happens. Two builds of the library must print the same.
#include <cstdio>
#include <cstdlib>

#include "fighter_player.hpp"
#include "print.hpp"
#include "village_player.hpp"

void print(const std::string& line) {
  std::puts(line.c_str());
  // If the library crashes, the last seed that was printed is the one at fault.
  if (line.starts_with("over ")) std::fflush(stdout);
}

void on_loaded(sutra::RuleSet& /*rules*/, const std::string& /*text*/) {}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: transcript FIRST_SEED COUNT\n", stderr);
    return 2;
  }
  const std::uint64_t first = std::strtoull(argv[1], nullptr, 10);
  const std::uint64_t count = std::strtoull(argv[2], nullptr, 10);
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    play_fighters(seed);
    play_village(seed);
  }
}
