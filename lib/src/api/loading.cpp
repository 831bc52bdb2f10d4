// RuleSet: loading and reloading.
#include <algorithm>

#include "api/engine.hpp"
#include "base/text.hpp"
#include "compile/check/checker.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

enum class Depth : std::uint8_t { read, compiled };

Diagnostic load_inside_reader() {
  return {.message = "rules cannot be loaded from inside their own file reader", .fix = "let the reader only read"};
}

Result<> replace_rules(Engine& engine, std::string_view path, const JsonText* json, Depth depth) {
  if (engine.source.reading_file) return load_inside_reader();
  Report report;
  Reader reader(engine.source.reading, report);
  Document loaded = engine.source.read(reader, report, path, json);
  ProgramRef program;
  if (loaded && depth == Depth::compiled) {
    program = engine.try_compile(loaded, report);
  } else if (loaded) {
    Arena paths;
    check_document(Scopes(*loaded, nullptr, paths, report), Unknown::allowed, report);
  }
  // A broken file is watched too, so that `poll` sees it mended.
  if (json == nullptr || !report.has_errors()) {
    engine.source.root_file = path;
    engine.source.files = reader.files();
  }
  if (loaded) report.silence(silenced_in(*loaded));
  if (report.has_errors()) return engine.source.refused = report.take();

  engine.source.refused = {};
  if (std::exchange(engine.source.built_in_code, false)) {
    report.warning("nodes-replaced", {}, "loading replaced the nodes that were built or edited in C++",
                   "add them after loading, or keep them in a child and use() it");
  }
  engine.source.document = std::move(loaded);
  engine.source.mistakes = {};
  engine.changed();
  Diagnostics warnings = report.take();
  if (program.get() != nullptr) engine.install(std::move(program), warnings);
  return warnings;
}

}  // namespace

Result<> RuleSet::load(std::string_view path) { return replace_rules(*engine_, path, nullptr, Depth::read); }
Result<> RuleSet::load(const JsonText& json) { return replace_rules(*engine_, {}, &json, Depth::read); }
Result<> RuleSet::reload(std::string_view path) { return replace_rules(*engine_, path, nullptr, Depth::compiled); }
Result<> RuleSet::reload(const JsonText& json) { return replace_rules(*engine_, {}, &json, Depth::compiled); }

Result<> RuleSet::load_text(std::string text, std::string_view name) {
  const Result<JsonText> json = JsonText::parse(std::move(text), name);
  return json ? load(*json) : json.diagnostics();
}

Result<> RuleSet::reload_text(std::string text, std::string_view name) {
  const Result<JsonText> json = JsonText::parse(std::move(text), name);
  return json ? reload(*json) : json.diagnostics();
}

Result<bool> RuleSet::poll() {
  if (engine_->source.reading_file) return load_inside_reader();
  if (engine_->source.root_file.empty()) return false;
  for (const auto& [file, hash] : engine_->source.files) {
    if (hash_of(engine_->source.reading.read_file(file)) == hash) continue;
    const Result<> result = reload(std::string(engine_->source.root_file));
    return {static_cast<bool>(result), result.diagnostics()};
  }
  return false;
}

void RuleSet::set_file_reader(Function<Result<std::string>(std::string_view path)> reader) {
  if (!reader) reader = read_file;
  engine_->source.reading.read_file = [&engine = *engine_, reader](std::string_view path) -> Result<std::string> {
    if (engine.source.reading_file) return load_inside_reader();
    const Override reading(engine.source.reading_file, true);
    const Engine::InCall call(engine);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it may replace itself.
    const auto kept = reader;
    return kept(path);
  };
}

Result<> RuleSet::override_definitions(const JsonText& json) {
  Report report;
  Reader reader(engine_->source.reading, report);
  const Document given = json.exists() ? reader.read_document(json_ref_of(json)) : std::make_shared<Block>();
  if (!given->lists[Phase::tree].empty() || !given->lifetime_key().empty()) {
    report.warning("definitions-only", where(given->at, nullptr),
                   "only the definitions of this file are used, not its nodes");
  }
  if (report.has_errors()) return report.take();
  const PerTable<Entries> merged = all_definitions(*given);
  for (const detail::Table table : all_tables) {
    for (const auto& [name, entry] : merged[table])
      writable(engine_->source.overrides).definitions[table][std::string(name)] = *entry.definition;
  }
  engine_->changed();
  return report.take();
}

void RuleSet::assume(std::string_view condition, bool holds) {
  const JsonRef piece = *json_ref_of(Literal(holds));
  writable(engine_->source.overrides).definitions[detail::Table::conditions][std::string(condition)] = {
      .at = piece, .condition = std::make_shared<Condition>(Condition{.holds = holds, .at = piece})};
  engine_->changed();
}

void RuleSet::assume_value(std::string_view name, const Literal& constant) {
  const Result<JsonRef> piece = json_ref_of(constant);
  engine_->source.mistakes.add(piece.diagnostics());
  for (const detail::Table table : {detail::Table::functions, detail::Table::values}) {
    if (piece)
      writable(engine_->source.overrides).definitions[table][std::string(name)] = {.at = *piece, .assumed = true};
  }
  engine_->changed();
}

Result<> RuleSet::compile() { return engine_->compile(); }

Result<ProgramRef> detail::Front::compiled() {
  // A Program has only its own numbers for the events that C++ behaviors emit by name.
  if (const CompiledProgram* newest = engine_->newest();
      newest != nullptr && newest->channels.size() != engine_->channels.size() &&
      std::any_of(newest->blocks.begin(), newest->blocks.end(),
                  [](const CompiledBlock* block) { return block->native != nullptr; }))
    engine_->changed();
  const Result<> result = engine_->compile();
  return {result ? ProgramRef(engine_->newest()) : ProgramRef(), result.diagnostics()};
}

}  // namespace sutra
