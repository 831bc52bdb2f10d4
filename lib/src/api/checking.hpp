#pragma once

#include <list>

#include "api/vocabulary.hpp"

namespace sutra::detail {

/// `RuleSet::check` for many files in a row. It takes each of their vocabularies only once.
class RuleChecker {
 public:
  /// With no `json`, it checks the rules that `own` has. `earlier` is what is already known to be wrong with the text.
  [[nodiscard]] Diagnostics check(Engine& own, const JsonText* json, const CheckOptions& options,
                                  const Diagnostics& earlier = {});
  /// For an editor, whose files may be half typed. The vocabulary need not exist.
  [[nodiscard]] Diagnostics check(const RecoveredJson& rules, const JsonText& vocabulary, FileOpener open_file);

 private:
  struct Game {
    explicit Game(JsonRef file) : written(std::move(file)) {}

    JsonRef written;
    Diagnostics mistakes{};
    Vocabulary vocabulary{};
    Engine engine{{json_type(), json_type()}};
  };

  Game& game_of(const JsonText& vocabulary, const Engine& own);

  std::list<Game> games_;  // The last few.
};

}  // namespace sutra::detail
