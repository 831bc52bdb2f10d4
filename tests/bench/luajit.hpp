// The same workloads as a Lua programmer would write them.
#pragma once

#include "contest.hpp"

namespace bench {

/// LuaJIT as it is, and with -joff, as consoles and iOS must run it. Empty if it is not installed, or if the workload
/// has no Lua.
std::vector<Score> run_luajit(const std::string& workload);

}  // namespace bench
