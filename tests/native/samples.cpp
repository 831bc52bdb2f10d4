#include "samples.hpp"

#include <algorithm>
#include <filesystem>

#include "../compare/fighter_player.hpp"
#include "../compare/print.hpp"
#include "../compare/village_player.hpp"
#include "api/vocabulary.hpp"
#include "console/terminal.hpp"
#include "scenario/game_stand_in.hpp"
#include "testing/outcome.hpp"

namespace {

struct Playing {
  std::vector<std::string> lines;
  OnLoaded loaded;
};

Playing& playing() {
  static Playing present;
  return present;
}

}  // namespace

void print(const std::string& line) { playing().lines.push_back(line); }
void on_loaded(sutra::RuleSet& rules, const std::string& text) { playing().loaded(rules, text); }

std::vector<std::string> transcript_of(std::uint64_t seed, const OnLoaded& loaded) {
  playing() = {{}, loaded};
  play_fighters(seed);
  if (seed % 3 == 0) play_village(seed);
  return playing().lines;
}

void from_vocabulary(const sutra::RuleSet& game, const std::string& text,
                     const std::function<void(sutra::RuleSet&)>& use) {
  sutra::detail::Vocabulary vocabulary;
  cli::UntypedRules rules;
  sutra::detail::Report report;
  vocabulary = take_vocabulary(sutra::detail::Inside::engine(rules), *sutra::JsonText::parse(game.vocabulary()),
                               sutra::detail::Purpose::compiling, report);
  cli::require(sutra::Result<>(report.take()));
  if (const sutra::Result<> loaded = rules.reload_text(text, "rules.json"); !loaded) cli::require(loaded);
  use(rules);
}

std::vector<CaseResult> play_cases(const std::function<void(sutra::RuleSet& rules)>& loaded) {
  constexpr std::size_t large_file = 50'000;
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(SUTRA_SOURCE "/tests/cases"))
    paths.push_back(cli::utf8(entry.path()));
  std::sort(paths.begin(), paths.end());
  std::vector<CaseResult> results;
  for (const std::string& path : paths) {
    const sutra::JsonText all = *cli::read_json(path);
    for (std::size_t i = 0; i<all.size(); i += all.text().size()> large_file ? 6U : 1U) {
      const cli::Outcome outcome = cli::play_scenario(all[i], path, {.loaded = loaded});
      results.push_back({outcome.name, outcome.failure});
    }
  }
  return results;
}
