#include "api/engine.hpp"

#include <sutra/detail/misuse.hpp>

#include "api/judging.hpp"
#include "base/text.hpp"
#include "compile/compile.hpp"
#include "persist/reload.hpp"
#include "runtime/batch/rows.hpp"
#include "runtime/native/linking.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

void require_no_call(const Engine* engine) {
  if (engine != nullptr && engine->depth > 0) {
    end_for_misuse("rules were destroyed, moved or replaced from inside one of their own callbacks",
                   "reload() them instead, or wait until the call has returned");
  }
}

}  // namespace

Engine::Engine(const SubjectTypes& types) : bindings{types}, listeners(std::make_unique<Listeners>(*this)) {
  bindings.shapes.intern(types.entity);
  bindings.shapes.intern(types.game);
  own_game_ = std::make_shared<nlohmann::json>(nlohmann::json::object());
  if (types.game->kind == TypeKind::json || is_same_type(types.game, type_of<NoGame>())) spare_game = own_game_.get();
  migrator_ = make_migrator();
  sink.migrator = migrator_.get();
  sink.channels = &channels;
  sink.error = [this](const Diagnostic& diagnostic) { report(diagnostic); };
  lineage->on_error = [this](const Diagnostic& diagnostic) { report(diagnostic); };
}

Result<> Engine::admit() {
  if (depth >= limits::nested_calls) {
    runaway_ = true;
    ready = false;
  }
  runaway_ = runaway_ && depth > 0;
  if (runaway_) {
    return Diagnostic{
        .message = cat("callbacks have nested more calls than the limit of ", grouped(limits::nested_calls)),
        .fix = "look for a listener that ticks or emits without end"};
  }
  return {};
}

bool Engine::admits_run() {
  if (depth == 0) return true;
  const bool told = runaway_;
  const Result<> admitted = admit();
  if (!admitted && !told) report(admitted.diagnostics()[0]);
  return static_cast<bool>(admitted);
}

void Engine::report(const Diagnostic& diagnostic) {
  const InCall call(*this);
  errors.report(diagnostic);
}

ProgramRef Engine::try_compile(const Document& candidate, Report& report) {
  std::unique_ptr<CompiledProgram> compiled = judge(candidate, *this, channels, false, report);
  listeners->route();
  if (report.has_errors()) return {};
  make_runnable(*compiled);
  note_needed_columns(*compiled);
  link_native(*compiled, native_codes);
  compiled->lineage = lineage;
  compiled->serial = ++programs_made_;
  return ProgramRef(compiled.release());
}

void Engine::install(ProgramRef compiled, Diagnostics warnings) {
  next_ = std::move(compiled);
  last_compile_ = std::move(warnings);
  judged_sends.clear();
  judged_listeners_.clear();
  new_listeners_.clear();
  errors.forget();
  stale_ = ready = data_unchecked_ = false;
}

void Engine::check_new_listeners() {
  if (!std::exchange(data_unchecked_, false) || stale_) return;
  // Compile again only if some data does not fit the new listener's struct, so that the usual error is reported.
  Report report;
  if (last_compile_.has_errors() || newest() == nullptr) return changed();
  listeners->check_data(*newest(), bindings.shapes, report, Listeners::Which::added);
  if (report.has_errors()) changed();
}

void Engine::listener_named(std::string_view name) {
  if (newest() == nullptr || judged_listeners_.contains(name)) return;
  new_listeners_.emplace_back(name);
  ready = false;
}

void Engine::judge_new_listeners() {
  const std::vector<std::string> names = std::exchange(new_listeners_, {});
  if (names.empty()) return;
  for (const std::string& name : names) judged_listeners_.add(name);
  Report found;
  warn_of_misspelt_actions(*newest(), *listeners, {names.begin(), names.end()}, found);
  found.silence(silenced_in(*newest()->document));
  for (const Diagnostic& warning : found.take()) report(warning);
}

Result<> Engine::compile() {
  check_new_listeners();
  if (!stale_) return last_compile_;
  Report report;
  report.add(std::exchange(source.mistakes, {}));
  ProgramRef compiled = try_compile(source.settled(), report);
  stale_ = false;
  report.silence(silenced_in(*source.document));
  last_compile_ = report.take();
  if (compiled.get() != nullptr) install(std::move(compiled), last_compile_);
  return last_compile_;
}

const CompiledProgram* Engine::prepare() {
  if (depth > 0) return program.get();
  runaway_ = false;
  check_new_listeners();
  if (stale_) {
    const Result<> result = compile();
    errors.forget();
    // No other tool can see an action that misses its listener, so that warning must not go unseen.
    for (const Diagnostic& diagnostic : result.diagnostics()) {
      if (!result || diagnostic.code == "unheard-action") report(diagnostic);
    }
  }
  judge_new_listeners();
  if (const bool is_new = next_.get() != nullptr;
      (std::exchange(data_unconverted_, false) || is_new) && newest() != nullptr) {
    listeners->convert_data(*newest(), is_new ? Listeners::Which::all : Listeners::Which::added);
    if (is_new) program = std::exchange(next_, {});
    run.use(*program.get());
    needs_agent = program->needs_agent();
  }
  ready = !stale_ && !data_unchecked_ && new_listeners_.empty() && program.get() != nullptr;
  listeners->drop_removed();
  return program.get();
}

Front::Front(const SubjectTypes& types) : engine_(std::make_unique<Engine>(types)) {}
Front::Front(Front&& other) noexcept : engine_(std::move(other.engine_)) { require_no_call(engine_.get()); }

Front& Front::operator=(Front&& other) noexcept {
  require_no_call(engine_.get());
  require_no_call(other.engine_.get());
  engine_ = std::move(other.engine_);
  return *this;
}

Front::~Front() { require_no_call(engine_.get()); }

ProgramRef Engine::draft() {
  Report ignored;
  Channels own;
  auto compiled = resolve({source.settled(), source.overrides, bindings, own, true}, ignored);
  if (!compiled) compiled = resolve({std::make_shared<Block>(), nullptr, bindings, own, true}, ignored);
  return ProgramRef(compiled.release());
}

void Engine::define(Table table, std::string_view name, Definition definition) {
  if (definition.callback) bindings.intern_types_of(*definition.callback);
  writable(source.document).definitions[table][std::string(name)] = definition;
  source.supplied[table][std::string(name)] = std::move(definition);
  source.unsettled = source.unsettled || table == Table::subtrees;
  changed();
}

}  // namespace sutra::detail
