#include "commands/commands.hpp"
#include "console/input.hpp"
#include "console/outputs.hpp"
#include "console/terminal.hpp"

namespace cli {
namespace {

/// Mermaid's limits are settings of the page that draws the graph, so the graph cannot raise them.
void warn_of_size(std::string_view graph, const std::string& path) {
  constexpr std::size_t most_characters = 50'000;
  constexpr std::size_t most_edges = 500;
  std::size_t characters = 0;  // As JavaScript counts them, in UTF-16.
  std::size_t edges = 0;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    const auto byte = static_cast<unsigned char>(graph[i]);
    characters += ((byte & 0xC0U) != 0x80 ? 1U : 0U) + (byte >= 0xF0 ? 1U : 0U);
    edges += byte == '>' ? 1U : 0U;  // Each `>` is an arrow, as labels escape theirs.
  }
  if (characters <= most_characters && edges <= most_edges) return;
  show(sutra::Diagnostic{.severity = sutra::Severity::warning,
                         .message = "this graph has " + count_of(edges, "edge") + " and " +
                                    count_of(characters, "character") +
                                    ", and by default Mermaid draws no more than 500 edges or 50,000 characters",
                         .fix = "use --subtrees-once, --format dot or sutra-cli view, or raise maxEdges and "
                                "maxTextSize where Mermaid is set up",
                         .file = path});
}

}  // namespace

int graph(const std::string& rules_path, const std::string& format, bool subtrees_once, const std::string& output) {
  plan_output("-o", output, Writes::other_text);
  Rules rules;
  load_for_reading(rules, require(read_json(rules_path)));
  const bool dot = format.empty() ? output.ends_with(".dot") || output.ends_with(".gv") : format != "mermaid";
  const std::string text = rules.to_graph(dot ? sutra::GraphFormat::graphviz : sutra::GraphFormat::mermaid,
                                          subtrees_once ? sutra::Subtrees::once : sutra::Subtrees::at_each_use);
  print_to(output, text);
  if (!dot) warn_of_size(text, rules_path);
  return fine;
}

}  // namespace cli
