#include "tools/workspace/rulebook.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/inheritance.hpp"
#include "document/locate.hpp"
#include "tools/workspace/pieces.hpp"

namespace sutra::detail {
namespace {

std::string_view last_word(std::string_view path) { return path.substr(path.rfind('.') + 1); }

bool is_state(const Scope& scope) {
  if (scope.parent == nullptr) return false;
  const auto found = scope.parent->states.find(scope.path->key);
  return found != scope.parent->states.end() && found->second == &scope;
}

}  // namespace

const Edge* edge_at(const Scope& scope, const Syntax& written) {
  const std::vector<Edge>& edges = scope.block->transitions;
  const auto found = std::partition_point(edges.begin(), edges.end(),
                                          [&](const Edge& each) { return each.at->offset < written.offset; });
  return found != edges.end() && found->at.syntax == &written ? &*found : nullptr;
}

Place place_of_key(const JsonRef& member) {
  return {member.source.get(), StringPlaces(*member.source, member->key_range(), member->key).range(0, SIZE_MAX)};
}

Rulebook::Rulebook(JsonRef written, FileOpener open_file, Symbols& symbols,
                   const Function<const GameNames&(const JsonRef& vocabulary)>& names_in)
    : root(std::move(written)),
      entity(&symbols.make_type("object", true)),
      game(&symbols.make_type("object", true)),
      symbols_(symbols) {
  const ReadSettings settings{.read_file = {}, .open_file = std::move(open_file)};
  document_ = Reader(settings, report_).read_document(root);
  scopes_.emplace(*document_, nullptr, paths_, report_, Scopes::Included::at_once);
  is_whole = !report_.has_errors();
  if (const JsonRef name =
          vocabulary_named_by(root, [&](const std::string& path) { return *settings.open_file(path); })) {
    if (const JsonRef vocabulary = *settings.open_file(relative_to(name.source->name, name->text()))) {
      vocabulary_ = &names_in(vocabulary);
      entity = vocabulary_->entity;
      game = vocabulary_->game;
    }
  }
  for (const Scope& scope : scopes_->all()) {
    if (!is_state(scope)) gather(scope, nullptr);
  }
}

void Rulebook::gather_includes(const Block& block) {
  if (block.base.block && includes_.emplace(block.base.path.syntax, block.base.block.get()).second)
    gather_includes(*block.base.block);
  for (const Include& file : block.includes) {
    if (includes_.emplace(file.path.syntax, file.block.get()).second) gather_includes(*file.block);
  }
}

const Block* Rulebook::included_by(const Syntax& path) const {
  const auto found = includes_.find(&path);
  return found != includes_.end() ? found->second : nullptr;
}

void Rulebook::gather(const Scope& scope, const State* state) {
  gather_includes(*scope.block);
  const auto add = [this](Symbol& symbol) {
    std::vector<Symbol*>& all = declared_[symbol.kind][symbol.name];
    if (all.empty() || all.back() != &symbol) all.push_back(&symbol);
  };
  for (const Table table : all_tables) {
    for (const auto& [name, entry] : scope.entries[table]) add(symbol_of(entry));
  }
  for (const auto& [name, option] : scope.block->options) add(declared(SymbolKind::option, option, &scope));
  for (const auto& [name, first] : scope.block->variables) add(declared(SymbolKind::variable, first, &scope));
  for (const auto& [name, inner] : scope.states) {
    const State& made =
        states_.emplace_back(State{inner, state, &declared(SymbolKind::state, inner->block->at, inner)});
    states_by_last_word_.emplace(last_word(name), &made);
    gather(*inner, &made);
  }
}

Symbol& Rulebook::declared(SymbolKind kind, const JsonRef& member, const Scope* scope) const {
  Symbol& symbol = symbols_.declared(kind, member->key, member.syntax);
  if (symbol.written) return symbol;
  symbol.definition = place_of_key(member);
  symbol.written = member;
  symbol.scope = scope;
  symbol.rules = this;
  if (kind != SymbolKind::variable && kind != SymbolKind::option && kind != SymbolKind::value &&
      kind != SymbolKind::map) {
    const Piece piece{member.syntax};
    symbol.description = piece.text(piece.text("description").empty() ? "comment" : "description");
  }
  const Syntax* parameters = kind == SymbolKind::function ? member->find("parameters") : nullptr;
  for (const Syntax& name : parameters != nullptr ? parameters->items() : std::span<const Syntax>()) {
    if (name.is(Tag::string)) symbol.parameters.push_back(&symbols_.declared(SymbolKind::local, name.text(), &name));
  }
  return symbol;
}

Symbol* Rulebook::of_vocabulary(SymbolKind kind, std::string_view name) const {
  if (vocabulary_ == nullptr || !vocabulary_->named.contains(kind)) return nullptr;
  const auto found = vocabulary_->named.at(kind).find(name);
  return found != vocabulary_->named.at(kind).end() ? found->second : nullptr;
}

const ByName<Symbol*>& Rulebook::all_named(SymbolKind kind) {
  if (vocabulary_ != nullptr && vocabulary_->named.contains(kind))
    named_[kind].insert(vocabulary_->named.at(kind).begin(), vocabulary_->named.at(kind).end());
  return named_[kind];
}

Symbol& Rulebook::named(SymbolKind kind, std::string_view name) {
  if (Symbol* supplied = of_vocabulary(kind, name)) return *supplied;
  Symbol*& known = named_[kind][std::string(name)];
  return *(known = known != nullptr ? known : &symbols_.make(kind, name));
}

Symbol& Rulebook::symbol_of(const Entry& entry) {
  const JsonRef& written = entry.definition->at;
  if (!is_supplied(*written))
    return declared(symbol_kind(entry.table), written, entry.inner != nullptr ? entry.inner : entry.scope);
  Symbol& symbol = named(symbol_kind(entry.table), entry.name);
  symbol.of_game = true;
  if (symbol.definition.source == nullptr) symbol.definition = place_of_key(written);
  if (symbol.description.empty()) symbol.description = Piece{written.syntax}.text("description");
  return symbol;
}

Symbol* Rulebook::definition(Table table, std::string_view name, const Scope& from) {
  if (const Entry* entry = scopes_->find(from, table, name).entry) return &symbol_of(*entry);
  if (Symbol* supplied = of_vocabulary(symbol_kind(table), name)) return supplied;
  const ByName<Symbol*>& others = named_[symbol_kind(table)];
  const auto found = others.find(name);
  return found != others.end() && found->second->of_game ? found->second : nullptr;
}

const Scope* Rulebook::scope_of(const Symbol& called, const Scope& from) const {
  if (called.kind != SymbolKind::subtree && called.kind != SymbolKind::behavior) return nullptr;
  const Entry* entry = scopes_->find(from, static_cast<Table>(called.kind), called.name).entry;
  return entry != nullptr ? entry->inner : nullptr;
}

std::span<Symbol* const> Rulebook::all_called(SymbolKind kind, std::string_view name) {
  return all_or_few(declared_[kind][std::string(name)]);
}

Symbol* Rulebook::variable(std::string_view name, const Scope& from, const Scope* beginning) const {
  const Scope* owner = variable_owner(&from, name);
  if (owner != nullptr && owner == beginning) owner = variable_owner(owner->parent, name);
  return owner != nullptr ? &declared(SymbolKind::variable, owner->block->variables.find(name)->second, owner)
                          : nullptr;
}

std::vector<Symbol*> Rulebook::options(std::string_view name, const Scope& from) {
  const Scope* owner = &from;
  while (is_state(*owner)) owner = owner->parent;
  const auto own = owner->block->options.find(name);
  if (own != owner->block->options.end()) return {&declared(SymbolKind::option, own->second, owner)};
  const auto others = all_called(SymbolKind::option, name);
  return {others.begin(), others.end()};
}

Symbol& Rulebook::slot(const Scope& subtree, std::string_view name) {
  Symbol*& known = slots_[subtree.block][std::string(name)];
  return *(known = known != nullptr ? known : &symbols_.make(SymbolKind::slot, name));
}

std::vector<Symbol*> Rulebook::states_from(const Scope& machine, std::string_view path) const {
  std::vector<Symbol*> found;
  const Scope* around = &machine;
  for (const std::string_view step : state_path(*machine.block, path)) {
    const auto inner = around->states.find(step);
    if (inner == around->states.end()) return {};
    around = inner->second;
    found.push_back(&declared(SymbolKind::state, around->block->at, around));
  }
  return found;
}

std::span<const std::vector<Symbol*>> Rulebook::states_ending(std::string_view tail) {
  const auto [known, is_new] = states_by_tail_.try_emplace(std::string(tail));
  std::vector<std::vector<Symbol*>>& paths = known->second;
  for (auto [each, end] = states_by_last_word_.equal_range(last_word(tail)); is_new && each != end; ++each) {
    std::vector<Symbol*> steps;
    std::string dotted;
    for (const State* state = each->second; state != nullptr && dotted.size() < tail.size(); state = state->parent) {
      dotted = cat(state->symbol->name, steps.empty() ? "" : ".", dotted);
      steps.insert(steps.begin(), state->symbol);
    }
    if (dotted == tail) paths.push_back(std::move(steps));
  }
  return all_or_few(paths);
}

const Node* Rulebook::node_at(const Syntax& written) const {
  if (nodes_.empty()) each_node(*document_, [this](const Node& node, const Path&) { nodes_[node.at.syntax] = &node; });
  const auto found = nodes_.find(&written);
  return found != nodes_.end() ? found->second : nullptr;
}

}  // namespace sutra::detail
