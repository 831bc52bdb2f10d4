// What a game supplies, as JSON and back. Read back, it makes an Engine that compiles rules as the game's does, with
// the same diagnostics, though it cannot run them.
#pragma once

#include "api/engine.hpp"

namespace sutra::detail {

[[nodiscard]] std::string write_vocabulary(const Engine& engine);

struct StandInGame {
  std::deque<TypeInfo> types;
  std::unique_ptr<Engine> engine;
};

/// Its engine is null if the file is not a vocabulary.
[[nodiscard]] StandInGame read_vocabulary(const JsonText& json, const Engine& like, Report& report);

}  // namespace sutra::detail
