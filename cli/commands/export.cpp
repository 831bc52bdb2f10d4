#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"

namespace cli {

int export_rules(const std::string& rules_path, bool bundle, const std::string& output) {
  plan_output("-o", output);
  Rules rules;
  load_for_reading(rules, require(read_json(rules_path, "-o")));
  print_to(output, rules.to_json(bundle ? sutra::Files::bundled : sutra::Files::as_written));
  return fine;
}

}  // namespace cli
