#include "commands/commands.hpp"
#include "input.hpp"
#include "terminal.hpp"

namespace cli {

int export_rules(const std::string& rules_path, bool bundle, const std::string& output) {
  Rules rules;
  load_for_reading(rules, rules_path);
  print_to(output, rules.to_json(bundle ? sutra::Files::bundled : sutra::Files::as_written));
  return fine;
}

}  // namespace cli
