// RuleSet: JSON, prose and graphs.
#include "api/engine.hpp"
#include "base/text.hpp"
#include "document/json_writer.hpp"
#include "tools/explain/graph.hpp"
#include "tools/explain/prose.hpp"
#include "tools/trace/trace.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

Result<Language> language_from_code(std::string_view code) {
  if (code == "en") return Language::english;
  if (code == "zh") return Language::chinese;
  if (code == "ja") return Language::japanese;
  return Diagnostic{.message = cat("there is no language ", in_quotes(code)), .fix = "use one of: en, zh, ja"};
}

std::string RuleSet::to_json(Files files) const {
  return to_pretty_text(write_document(*engine_->source.settled(), files == Files::bundled));
}
std::string RuleSet::to_prose(Language language, std::size_t indent) const {
  return write_prose(*engine_->source.settled(), language, indent, engine_->bindings.descriptions);
}

std::string RuleSet::to_graph(GraphFormat format, Subtrees subtrees) const {
  return write_graph(outline_of(*engine_->draft().get(), {}, subtrees), format);
}

std::string RuleSet::to_outline() const {
  TraceState nothing_yet;
  nothing_yet.programs.push_back(std::make_shared<TracedProgram>(TracedProgram{engine_->draft()}));
  return write_trace(nothing_yet);
}

}  // namespace sutra
