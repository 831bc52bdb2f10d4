// What a game supplies, as JSON and back. Read back, it makes an Engine that compiles rules as the game's does, with
// the same diagnostics, though it cannot run them.
#pragma once

#include "api/engine.hpp"
#include "api/vocabulary_types.hpp"

namespace sutra::detail {

[[nodiscard]] std::string write_vocabulary(const Engine& engine);

/// What an engine that has taken a vocabulary points into.
struct Vocabulary {
  std::unique_ptr<VocabularyTypes> types;
  ByName<const TypeInfo*> results;  // Of the game's functions and named values.
};

/// Gives an engine with no rules the types and the names of the game that wrote the vocabulary. None of that game's
/// code comes with it: for running, its callbacks are left undefined, and its tasks have no hooks. After an error the
/// engine is as it was.
[[nodiscard]] Vocabulary take_vocabulary(Engine& engine, const JsonText& json, Purpose purpose, Report& report);

}  // namespace sutra::detail
