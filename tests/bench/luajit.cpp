#include "luajit.hpp"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

void write_frames(const std::filesystem::path& path) {
  std::ofstream file(path);
  file.precision(10);
  for (const Frame& frame : frames()) {
    for (const Entity& e : frame) {
      file << e.id << ' ' << e.health << ' ' << e.stamina << ' ' << e.distance << ' ' << e.x << ' ' << e.y << ' '
           << e.ammo << ' ' << e.level << ' ' << e.gold << ' ' << type_names[static_cast<int>(e.type)] << ' '
           << e.alerted << ' ' << e.armed << '\n';
    }
  }
}

std::vector<Score> run_script(const std::string& arguments, double tolerance) {
  std::vector<Score> scores;
  for (const bool jit : {true, false}) {
    std::string command = "command -v luajit >/dev/null && cd '" SUTRA_WORKLOADS "' && luajit ";
    command.append(jit ? "" : "-joff ").append(arguments);
    FILE* output = popen(command.c_str(), "r");
    if (output == nullptr) continue;
    std::array<char, 200> line{};
    if (std::fgets(line.data(), line.size(), output) != nullptr) {
      std::string workload;
      Score score{.name = jit ? "luajit" : "luajit-joff", .baseline = "hand", .tolerance = tolerance};
      if (std::istringstream(line.data()) >> workload >> score.nanoseconds >> score.checksum.emplace())
        scores.push_back(score);
    }
    pclose(output);
  }
  return scores;
}

}  // namespace

std::vector<Score> run_luajit(const std::string& workload) {
  // Lua has no float fields, so what these rules write is rounded differently.
  if (workload == "sums" || workload == "soldier") return run_script("battle.lua " + workload, 1e-5);
  if (workload == "squad" || workload == "colony") return run_script(workload + ".lua", 0);
  if (workload != "boss" && workload != "wide" && workload != "npc") return {};
  const auto path = std::filesystem::temp_directory_path() / ("sutra-frames-" + std::to_string(getpid()));
  write_frames(path);
  std::vector<Score> scores = run_script("run.lua '" + path.string() + "' " + workload, 0);
  std::filesystem::remove(path);
  return scores;
}

}  // namespace bench
