#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/terminal.hpp"

namespace cli {

int explain(const std::string& rules_path, const std::string& language_code) {
  const auto language = sutra::language_from_code(language_code);
  if (!language) fail(language.diagnostics()[0], bad_call);
  Rules rules;
  load_for_reading(rules, require(read_json(rules_path)));
  print(rules.to_prose(*language));
  return fine;
}

}  // namespace cli
