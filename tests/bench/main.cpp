// usage: sutra-bench [--tsv] [WORKLOAD...]
// Times each contestant over several rounds and keeps its best, after checking its events against its baseline's.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <map>

#include "contest.hpp"
#include "luajit.hpp"

extern const sutra::NativeCode bench_code;

namespace bench {

void run_as(Code code, sutra::RuleSet& rules) {
  if (code == Code::interpreted) return;
  rules.use_native(bench_code);
  if (!rules.runs_native()) require(sutra::Diagnostic{.message = "the native code is not that of these rules"});
}

namespace {

class BestTimes : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      double& best = seconds.try_emplace(run.run_name.function_name, 1e300).first->second;
      if (run.run_type == Run::RT_Iteration)
        best = std::min(best, run.real_accumulated_time / static_cast<double>(run.iterations));
    }
  }

  std::map<std::string, double> seconds;
};

void run_round(const Entrant& entrant, std::size_t runs, benchmark::State& state) {
  for (std::size_t i = 0; i < runs; ++i) {
    if (entrant.before) {
      state.PauseTiming();
      entrant.before();
      state.ResumeTiming();
    }
    entrant.run(i);
  }
  benchmark::ClobberMemory();
}

/// The contestants take turns in each pass, so that a slow spell of the machine falls on all of them.
std::vector<Score> hold(const std::vector<const Contestant*>& field) {
  std::vector<Score> scores;
  std::vector<Entrant> entrants;
  entrants.reserve(field.size());
  for (const Contestant* contestant : field) {
    const Entrant& entrant = entrants.emplace_back(contestant->enter());
    Score& score = scores.emplace_back(Score{contestant->name, contestant->baseline});
    for (std::size_t i = 0; i < contestant->runs; ++i) {
      if (entrant.before) entrant.before();
      entrant.run(i);
      if (entrant.checksum) score.checksum = score.checksum.value_or(0) + entrant.checksum();
    }
    if (entrant.remark) score.remark = entrant.remark();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
    benchmark::RegisterBenchmark(contestant->name.c_str(),
                                 [&entrant, contestant](benchmark::State& state) {
                                   for ([[maybe_unused]] auto round : state)
                                     run_round(entrant, contestant->runs, state);
                                 })
        ->MinTime(0.02)
        ->UseRealTime();
  }
  BestTimes best;
  const bool long_rounds = field.front()->units * static_cast<double>(field.front()->runs) > 1e7;
  for (int pass = 0; pass < (long_rounds ? 2 : 7); ++pass) benchmark::RunSpecifiedBenchmarks(&best);
  benchmark::ClearRegisteredBenchmarks();
  for (std::size_t i = 0; i < field.size(); ++i)
    scores[i].nanoseconds =
        best.seconds[field[i]->name] * 1e9 / (field[i]->units * static_cast<double>(field[i]->runs));
  return scores;
}

bool agrees(const Score& score, const Score& base) {
  if (!score.checksum || !base.checksum) return true;
  const auto [low, high] = std::minmax(*score.checksum, *base.checksum);
  // No events at all would be no contest.
  return low > 0 && static_cast<double>(high - low) <= score.tolerance * static_cast<double>(high);
}

void print_header() {
  std::puts("nanoseconds: the time of one entity's tick, or of loading one node, assigning one agent, or one call.");
  std::puts("ratio: that time divided by the time of the contestant in the next column. Lower is faster.\n");
  std::printf("%-15s %-18s %12s %8s  %-11s %18s\n", "workload", "contestant", "nanoseconds", "ratio", "to", "checksum");
}

/// False if a checksum differs.
bool print(const std::string& workload, const std::vector<Score>& scores, bool tsv) {
  bool agreed = true;
  for (const Score& score : scores) {
    const Score& base = *std::find_if(scores.begin(), scores.end(), [&](const Score& each) {
      return each.name == (score.baseline.empty() ? score.name : score.baseline);
    });
    const double ratio = score.nanoseconds / base.nanoseconds;
    if (tsv) {
      std::printf("%s\t%s\t%.2f\t%.3f\t%s\n", workload.c_str(), score.name.c_str(), score.nanoseconds, ratio,
                  base.name.c_str());
    } else {
      const std::string checksum = score.checksum ? std::to_string(*score.checksum) : "-";
      std::printf("%-15s %-18s %12.2f %7.2fx  %-11s %18s  %s\n", workload.c_str(), score.name.c_str(),
                  score.nanoseconds, ratio, base.name.c_str(), checksum.c_str(), score.remark.c_str());
    }
    // A workload's baselines do the same work as its first, but for those of reload, which has two files.
    const Score& reference = workload == "reload" ? base : scores.front();
    if (agrees(score, reference)) continue;
    std::cerr << workload << ": the events of " << score.name << " differ from those of " << reference.name << "\n";
    agreed = false;
  }
  std::cout.flush();
  return agreed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  std::vector<std::string> wanted(argv + 1, argv + argc);
  const bool tsv = std::erase(wanted, "--tsv") > 0;
  const bench::Contest contest = bench::whole_contest();
  for (const std::string& name : wanted) {
    if (std::any_of(contest.begin(), contest.end(), [&name](const auto& each) { return each.workload == name; }))
      continue;
    std::cerr << "there is no workload named " << name << "\n";
    return 2;
  }

  if (!tsv) bench::print_header();
  bool agreed = true;
  for (auto next = contest.begin(); next != contest.end();) {
    const std::string workload = next->workload;
    std::vector<const bench::Contestant*> field;
    while (next != contest.end() && next->workload == workload) field.push_back(&*next++);
    if (!wanted.empty() && std::find(wanted.begin(), wanted.end(), workload) == wanted.end()) continue;
    std::vector<bench::Score> scores = bench::hold(field);
    for (const bench::Score& score : bench::run_luajit(workload)) scores.push_back(score);
    agreed = bench::print(workload, scores, tsv) && agreed;
  }
  return agreed ? 0 : 1;
}
