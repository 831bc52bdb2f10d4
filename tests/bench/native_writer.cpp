// usage: sutra-bench-writer FILE [WORKLOAD]
// Enters each native contestant, or only that workload's, and writes the code of all their rules.
#include <fstream>

#include "api/engine.hpp"
#include "contest.hpp"
#include "tools/native/source_writer.hpp"

namespace {

sutra::detail::SourceWriter& writer() {
  static sutra::detail::SourceWriter all;
  return all;
}

}  // namespace

void bench::run_as(Code /*code*/, sutra::RuleSet& rules) {
  require(rules.compile());
  writer().add(*sutra::detail::Inside::engine(rules).newest());
}

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) return 2;
  for (const bench::Contestant& contestant : bench::whole_contest()) {
    if (!contestant.name.starts_with("native") || (argc == 3 && contestant.workload != argv[2])) continue;
    if (const bench::Entrant entrant = contestant.enter(); entrant.before) entrant.before();
  }
  return std::ofstream(argv[1]) << *writer().finish("bench_code") << std::flush ? 0 : 1;
}
