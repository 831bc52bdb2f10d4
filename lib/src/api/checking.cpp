// RuleSet: all that can be known without running.
#include "api/checking.hpp"

#include "api/judging.hpp"
#include "base/text.hpp"
#include "tools/lint/lint.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

void warn_of_unheard(const Engine& game, const CompiledProgram& program, Report& report) {
  const Names heard = game.listeners->names();
  for (const EventSite* site : program.sites) {
    if (site->kind != EventKind::action || game.listeners->hears(*site)) continue;
    if (report.full("unheard-action")) return;
    report.warning("unheard-action", site->where, cat("the game has no listener for ", in_quotes(site->name)),
                   suggest(site->name, heard, "add one with on() in C++"));
  }
}

}  // namespace

RuleChecker::Game& RuleChecker::game_of(const JsonText& vocabulary, const Engine& own) {
  constexpr std::size_t most_kept = 8;
  const JsonRef written = json_ref_of(vocabulary);
  for (Game& known : games_) {
    if (known.written.syntax == written.syntax) return known;
  }
  if (games_.size() == most_kept) games_.pop_front();
  Game& game = games_.emplace_back(written);
  game.engine.source.reading = own.source.reading;
  Report report;
  game.vocabulary = take_vocabulary(game.engine, vocabulary, Purpose::checking, report);
  game.mistakes = report.take();
  return game;
}

Diagnostics RuleChecker::check(Engine& own, const JsonText* json, const CheckOptions& options,
                               const Diagnostics& earlier) {
  Report report;
  const bool as_a_game = options.vocabulary.exists();
  Engine* stand_in = nullptr;
  if (as_a_game) {
    Game& game = game_of(options.vocabulary, own);
    if (game.mistakes.has_errors()) return game.mistakes;
    report.add(game.mistakes);
    stand_in = &game.engine;
    stand_in->source.reading = own.source.reading;
    stand_in->source.overrides = own.source.overrides;
  }
  report.add(earlier);
  // Loaded rules hold their own callbacks, whose types the vocabulary knows nothing of.
  if (as_a_game && json == nullptr) stand_in->bindings.shapes.merge(own.bindings.shapes);
  const Engine& engine = as_a_game ? *stand_in : own;

  Reader reader(engine.source.reading, report);
  if (json == nullptr) report.add(own.source.mistakes);
  const Document document = json != nullptr ? engine.source.read(reader, report, {}, json)
                                            : engine.source.with_supplied(own.source.settled());
  Channels channels;
  const auto program = document ? judge(document, engine, channels, !as_a_game, report) : nullptr;
  if (program && !options.entities.empty()) lint_properties(*program, options.entities, report);
  if (program && as_a_game) warn_of_unheard(engine, *program, report);
  if (document) report.silence(silenced_in(*document));
  return report.take();
}

Diagnostics RuleChecker::check(const RecoveredJson& rules, const JsonText& vocabulary, FileOpener open_file) {
  Engine engine({json_type(), json_type()});
  engine.source.reading.open_file = std::move(open_file);
  const JsonText json = json_text_of(rules.root);
  return check(engine, &json, {.vocabulary = vocabulary}, rules.errors);
}

Result<> RuleSet::check(const CheckOptions& options) const { return RuleChecker().check(*engine_, nullptr, options); }
Result<> RuleSet::check(const JsonText& json, const CheckOptions& options) const {
  return RuleChecker().check(*engine_, &json, options);
}
void RuleSet::describe(std::string_view name, std::string description) {
  engine_->bindings.descriptions[std::string(name)] = std::move(description);
  engine_->changed();
}

std::string RuleSet::vocabulary() const { return write_vocabulary(*engine_); }

std::vector<std::string> RuleSet::unheard_actions() {
  const CompiledProgram* program = engine_->current();
  return program != nullptr ? engine_->listeners->unheard(*program) : std::vector<std::string>();
}

std::vector<std::string> RuleSet::unreached_listeners() {
  const CompiledProgram* program = engine_->current();
  return program != nullptr ? engine_->listeners->unreached(*program) : std::vector<std::string>();
}

std::vector<std::string> RuleSet::actions() {
  const CompiledProgram* program = engine_->current();
  std::set<std::string_view> names;
  for (std::size_t i = 0; program != nullptr && i < program->sites.size(); ++i) names.insert(program->sites[i]->name);
  return {names.begin(), names.end()};
}

std::vector<std::string> RuleSet::variables() {
  const CompiledProgram* program = engine_->current();
  std::vector<std::string> names;
  for (const CompiledVariable& variable : program != nullptr ? program->root.variables : CompiledVariables())
    names.emplace_back(variable.name);
  return names;
}

bool RuleSet::needs_agents() {
  const CompiledProgram* program = engine_->current();
  return program != nullptr && program->needs_agent();
}

bool RuleSet::has_blocks() {
  const CompiledProgram* program = engine_->current();
  return program != nullptr && !program->plain;
}

}  // namespace sutra
