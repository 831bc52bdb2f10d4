#include "commands/commands.hpp"
#include "input.hpp"
#include "terminal.hpp"

namespace cli {

int graph(const std::string& rules_path, const std::string& format, const std::string& output) {
  Rules rules;
  load_for_reading(rules, rules_path);
  const bool dot = format.empty() ? output.ends_with(".dot") || output.ends_with(".gv") : format != "mermaid";
  print_to(output, rules.to_graph(dot ? sutra::GraphFormat::graphviz : sutra::GraphFormat::mermaid));
  return fine;
}

}  // namespace cli
