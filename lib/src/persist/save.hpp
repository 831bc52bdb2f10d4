#pragma once

#include "runtime/agent/agent.hpp"

namespace sutra::detail {

/// An agent's state by the names of its nodes. Empty after an error.
[[nodiscard]] std::string write_save(const Agent& agent, Report& report);

}  // namespace sutra::detail
