#include "front/engine.hpp"

#include <algorithm>
#include <cstdio>
#include <sutra/detail/misuse.hpp>

#include "compile/compile.hpp"
#include "document/locate.hpp"
#include "document/scopes.hpp"
#include "support/text.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

void intern_types(const Syntax& value, Bindings& bindings) {
  if (const auto callback = value.callback()) bindings.intern_types_of(*callback);
  for (const Syntax& item : value.items()) intern_types(item, bindings);
}

void require_no_call(const Engine* engine) {
  if (engine != nullptr && engine->depth > 0) {
    end_for_misuse("rules were destroyed, moved or replaced from inside one of their own callbacks",
                   "reload() them instead, or wait until the call has returned");
  }
}

}  // namespace

Engine::Engine(const SubjectTypes& types) : bindings{types}, listeners(std::make_shared<Listeners>(*this)) {
  writable(document);
  bindings.shapes.intern(types.entity);
  bindings.shapes.intern(types.game);
  own_game_ = std::make_shared<nlohmann::json>(nlohmann::json::object());
  spare_game = own_game_.get();
  outlet.error = [this](const Diagnostic& diagnostic) { report(diagnostic); };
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
  constexpr std::size_t most_remembered = 10'000;
  // A missing property is worth one warning however many entities lack it, and the default handler must not flood a
  // log.
  if (diagnostic.code == "missing-property" || !on_error) {
    const std::string key = diagnostic.code.empty() && diagnostic.line + diagnostic.path.size() > 0
                                ? cat(diagnostic.file, diagnostic.path, std::to_string(diagnostic.line), ":",
                                      std::to_string(diagnostic.column))
                                : diagnostic.message;
    if (reported_.size() >= most_remembered || !reported_.insert(key).second) return;
  }
  const InCall call(*this);
  if (const auto handler = on_error)
    handler(diagnostic);
  else
    static_cast<void>(std::fputs(cat("sutra: ", diagnostic.to_string()).c_str(), stderr));
}

ProgramRef Engine::try_compile(const Document& candidate, Report& report) {
  std::unique_ptr<Compiled> compiled = detail::compile({candidate, overrides, bindings, channels}, report);
  if (compiled) listeners->check_data(*compiled, report);
  if (report.has_errors()) return {};
  compiled->lineage = lineage_;
  return ProgramRef(compiled.release());
}

void Engine::install(ProgramRef compiled) {
  next_ = std::move(compiled);
  last_compile_ = {};
  reported_.clear();
  stale_ = ready = false;
}

Result<> Engine::compile() {
  if (!stale_) return last_compile_;
  Report report;
  report.add(std::exchange(mistakes, {}));
  if (ProgramRef compiled = try_compile(settled(), report); compiled.get() != nullptr) install(std::move(compiled));
  stale_ = false;
  report.silence(silenced_in(*document));
  return last_compile_ = report.take();
}

const Compiled* Engine::prepare() {
  if (depth > 0) {
    if (!listeners->has_routes()) listeners->route();
    return program.get();
  }
  runaway_ = false;
  if (stale_) {
    if (const Result<> result = compile(); !result) {
      reported_.clear();
      for (const Diagnostic& diagnostic : result.diagnostics()) report(diagnostic);
    }
  }
  listeners->route();
  if (next_.get() != nullptr) {
    listeners->convert_data(*next_.get());
    program = std::exchange(next_, {});
  }
  ready = !stale_;
  listeners->drop_old_routes();
  return program.get();
}

void Engine::settle(Document& candidate) const {
  std::vector<std::string> subtree_calls;
  std::set<std::string_view> named;
  MergedDefinitions merged;
  const Entries& subtrees = merged.of(*candidate)[Table::subtrees];
  each_node(*candidate, [&](const Node& node, const Path& path) {
    const bool becomes = node.kind == Kind::action && node.authoring.maybe_subtree && subtrees.contains(node.name());
    if (becomes) subtree_calls.push_back(to_string(&path));
    if (becomes || (node.kind == Kind::subtree && !node.authoring.implicit)) named.insert(node.name());
  });
  for (const std::string& path : subtree_calls) {
    const Result<Location> found = locate(candidate, path, Intent::change);
    Node* node = found ? found->node() : nullptr;
    if (node == nullptr) continue;
    node->kind = Kind::subtree;
    node->set(Key::options, node->get(Key::data));
    node->set(Key::data, {});
  }
  const auto is_named = [&named](const Node& node) { return node.authoring.implicit && named.contains(node.name()); };
  const Nodes& tree = candidate->lists[Phase::tree];
  if (std::any_of(tree.begin(), tree.end(), is_named)) std::erase_if(writable(candidate).lists[Phase::tree], is_named);
}

const Document& Engine::settled() {
  if (std::exchange(unsettled, false)) settle(document);
  return document;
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

Definition supplied_definition(std::shared_ptr<const Callback> callback) {
  Definition definition;
  definition.declared = true;
  definition.callback = std::move(callback);
  return definition;
}

std::size_t end_of(const Nodes& list) {
  std::size_t end = list.size();
  while (end > 0 && list[end - 1].authoring.trailing) --end;
  return end;
}

void add_implicit_node(Block& root, const Engine::UsedChild& child) {
  Nodes& tree = root.lists[Phase::tree];
  Node node;
  node.kind = Kind::subtree;
  node.at = node.subject = *piece_of(Literal(child.name));
  node.authoring = {.implicit = true, .trailing = !child.position};
  tree.insert(
      child.position ? tree.begin() + static_cast<std::ptrdiff_t>(std::min(*child.position, end_of(tree))) : tree.end(),
      std::move(node));
}

ProgramRef Engine::draft() {
  Report ignored;
  Channels own;
  auto compiled = detail::compile({settled(), overrides, bindings, own, true}, ignored);
  if (!compiled) compiled = detail::compile({std::make_shared<Block>(), nullptr, bindings, own, true}, ignored);
  return ProgramRef(compiled.release());
}

Document Engine::read(Reader& reader, Report& report, std::string_view path, const JsonText* json) const {
  if (json != nullptr && !json->exists()) {
    report.error({}, "there is no JSON to load", "check the result that it came from");
    return nullptr;
  }
  Document loaded = json != nullptr ? reader.read_document(piece_of(*json)) : reader.read_file(path);
  if (!loaded) return nullptr;
  loaded = with_supplied(std::move(loaded));
  for (const UsedChild& child : children) add_implicit_node(writable(loaded), child);
  if (!children.empty()) settle(loaded);
  return loaded;
}

Document Engine::with_supplied(Document loaded) const {
  Block& root = writable(loaded);
  MergedDefinitions merged;
  const PerTable<Entries>& own = merged.of(root);
  for (const Table table : all_tables) {
    for (const auto& [name, definition] : supplied[table]) {
      const auto found = own[table].find(name);
      if (found == own[table].end() || !found->second.definition->is_real()) root.definitions[table][name] = definition;
    }
  }
  return loaded;
}

void Engine::define(Table table, std::string_view name, Definition definition) {
  if (definition.callback) bindings.intern_types_of(*definition.callback);
  writable(document).definitions[table][std::string(name)] = definition;
  supplied[table][std::string(name)] = std::move(definition);
  unsettled = unsettled || table == Table::subtrees;
  changed();
}

Edit::Edit(Engine& engine) : reader(engine.reading, report), engine_(engine) {
  reader.on_callback([this](std::shared_ptr<const Callback> callback) {
    std::string name = callback->name;
    const Definitions& taken = engine_.document->definitions[Table::conditions];
    while (name.empty() || (callback->name.empty() && taken.contains(name)))
      name = cat("condition", std::to_string(++engine_.made_up_names));
    conditions_.emplace_back(name, std::move(callback));
    return name;
  });
}

Piece Edit::piece(const Literal& literal) {
  const Result<Piece> result = piece_of(literal);
  report.add(result.diagnostics());
  if (result) intern_types(**result, engine_.bindings);
  return *result;
}

Piece Edit::piece_or_text(const Literal& literal) {
  const std::string& text = Inside::text(literal);
  if (text.find_first_of("{[") == std::string::npos) return piece(literal);
  const Result<JsonText> json = JsonText::parse(text);
  report.add(json.diagnostics());
  return piece_of(*json);
}

Result<> Edit::finish() {
  if (!fine()) return report.take();
  for (auto& [name, callback] : conditions_)
    engine_.define(Table::conditions, name, supplied_definition(std::move(callback)));
  engine_.unsettled = engine_.unsettled || !engine_.children.empty();
  engine_.changed();
  return report.take();
}

}  // namespace sutra::detail
