// usage: sutra-bench [--tsv] [WORKLOAD...]
// Times each contestant over several rounds and keeps its best, after checking its events against its baseline's.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "contest.hpp"

namespace bench {
namespace {

struct Score {
  std::string name;
  std::string baseline;
  double nanoseconds = 1e300;
  std::uint64_t checksum = 0;
  std::string remark{};
};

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

/// The contestants take turns in each pass, so that a slow spell of the machine falls on all of them.
std::vector<Score> hold(const std::vector<const Contestant*>& field) {
  std::vector<Score> scores;
  std::vector<Entrant> entrants;
  entrants.reserve(field.size());
  for (const Contestant* contestant : field) {
    const Entrant& entrant = entrants.emplace_back(contestant->enter());
    Score& score = scores.emplace_back(Score{contestant->name, contestant->baseline});
    for (std::size_t i = 0; i < contestant->runs; ++i) {
      entrant.run(i);
      if (entrant.checksum) score.checksum += entrant.checksum();
    }
    if (entrant.remark) score.remark = entrant.remark();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
    benchmark::RegisterBenchmark(contestant->name.c_str(),
                                 [&entrant, contestant](benchmark::State& state) {
                                   for ([[maybe_unused]] auto round : state) {
                                     for (std::size_t i = 0; i < contestant->runs; ++i) entrant.run(i);
                                     benchmark::ClobberMemory();
                                   }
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

/// By workload. Empty if LuaJIT is not installed.
std::map<std::string, Score> run_luajit() {
  const auto path = std::filesystem::temp_directory_path() / ("sutra-frames-" + std::to_string(getpid()));
  std::ofstream file(path);
  file.precision(10);
  for (const Frame& frame : frames()) {
    for (const Entity& e : frame) {
      file << e.id << ' ' << e.health << ' ' << e.stamina << ' ' << e.distance << ' ' << e.x << ' ' << e.y << ' '
           << e.ammo << ' ' << e.level << ' ' << e.gold << ' ' << type_names[static_cast<int>(e.type)] << ' '
           << e.alerted << ' ' << e.armed << '\n';
    }
  }
  file.close();
  std::map<std::string, Score> scores;
  const std::string command =
      "command -v luajit >/dev/null && cd '" SUTRA_WORKLOADS "' && luajit run.lua '" + path.string() + "'";
  if (FILE* output = popen(command.c_str(), "r")) {
    for (std::array<char, 200> line{}; std::fgets(line.data(), line.size(), output) != nullptr;) {
      std::string workload;
      Score score{"luajit", "hand"};
      if (std::istringstream(line.data()) >> workload >> score.nanoseconds >> score.checksum) scores[workload] = score;
    }
    pclose(output);
  }
  std::filesystem::remove(path);
  return scores;
}

/// False if a checksum differs.
bool print(const std::string& workload, const std::vector<Score>& scores, bool tsv) {
  bool agreed = true;
  for (const Score& score : scores) {
    const Score& base = *std::find_if(scores.begin(), scores.end(), [&](const Score& each) {
      return each.name == (score.baseline.empty() ? score.name : score.baseline);
    });
    const double ratio = score.nanoseconds / base.nanoseconds;
    if (tsv)
      std::printf("%s\t%s\t%.2f\t%.3f\n", workload.c_str(), score.name.c_str(), score.nanoseconds, ratio);
    else
      std::printf("%-15s %-13s %10.2f %7.2f %18llu  %s\n", workload.c_str(), score.name.c_str(), score.nanoseconds,
                  ratio, static_cast<unsigned long long>(score.checksum), score.remark.c_str());
    if (score.checksum != scores.front().checksum)
      std::cerr << workload << ": the events of " << score.name << " differ from those of " << scores.front().name
                << "\n";
    agreed = agreed && score.checksum == scores.front().checksum;
  }
  std::cout.flush();
  return agreed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  std::vector<std::string> wanted(argv + 1, argv + argc);
  const bool tsv = std::erase(wanted, "--tsv") > 0;
  bench::Contest contest;
  bench::add_tree_workloads(contest);
  bench::add_agent_workloads(contest);
  bench::add_other_measures(contest);
  for (const std::string& name : wanted) {
    if (std::any_of(contest.begin(), contest.end(), [&name](const auto& each) { return each.workload == name; }))
      continue;
    std::cerr << "there is no workload named " << name << "\n";
    return 2;
  }

  if (!tsv) std::printf("%-15s %-13s %10s %7s %18s\n", "workload", "contestant", "ns", "ratio", "checksum");
  std::optional<std::map<std::string, bench::Score>> luajit;
  bool agreed = true;
  for (auto next = contest.begin(); next != contest.end();) {
    const std::string workload = next->workload;
    std::vector<const bench::Contestant*> field;
    while (next != contest.end() && next->workload == workload) field.push_back(&*next++);
    if (!wanted.empty() && std::find(wanted.begin(), wanted.end(), workload) == wanted.end()) continue;
    std::vector<bench::Score> scores = bench::hold(field);
    if (!luajit && (workload == "boss" || workload == "wide" || workload == "npc")) luajit = bench::run_luajit();
    if (luajit && luajit->contains(workload)) scores.push_back(luajit->at(workload));
    agreed = bench::print(workload, scores, tsv) && agreed;
  }
  return agreed ? 0 : 1;
}
