#include "tools/workspace/completion.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression_lexer.hpp"
#include "tools/lint/lint.hpp"
#include "tools/workspace/hover.hpp"
#include "tools/workspace/snippets.hpp"

namespace sutra::detail {
namespace {

class Completer {
 public:
  Completer(Workspace& workspace, const std::string& path, std::uint32_t offset)
      : workspace_(workspace),
        index_(workspace, Index::paths_to_read(workspace, path)),
        source_(index_.file(path).source()),
        caret_(caret_at(source_, offset, index_)),
        context_(caret_.context),
        range_(caret_.inside()) {
    // The unfinished name at the caret is in the index too, and must not be offered.
    for (const Mention* mention : index_.mentions_at(source_, offset)) {
      if (mention->symbol->mentions == 1) typed_.insert(mention->symbol);
    }
  }

  std::vector<Completion> run() {
    if (caret_.at == Caret::At::key) keys();
    if (caret_.at == Caret::At::value) values();
    return std::move(all_);
  }

 private:
  [[nodiscard]] Rulebook& rules() const { return *context_.rules; }

  /// Puts a whole member or item in place of what has been typed of it.
  void add_whole(Completion completion) {
    std::string& text = completion.edit.text;
    const bool is_key = caret_.at == Caret::At::key;
    const bool has_colon = is_key && caret_.item != nullptr && caret_.item->offset > caret_.item->key_end;
    if (has_colon) text = cat("\"", snippet_text(completion.label), "\"");
    const std::string_view rest = std::string_view(source_.text).substr(caret_.token.end);
    const std::size_t next = rest.find_first_not_of(" \t\r\n");
    if (!has_colon && next != std::string_view::npos && (rest[next] == '"' || rest[next] == '{')) text += ',';
    // An editor matches the label with the text that is replaced, so that must not start with a quote.
    if (caret_.in_quotes) text.erase(0, 1);
    completion.edit.range = {caret_.inside().begin, caret_.token.end};
    all_.push_back(std::move(completion));
  }

  /// `more` is a snippet that follows the text.
  void add(Completion completion, std::string_view more = {}) {
    if (completion.label.empty() || !labels_.insert(completion.label).second) return;
    const std::string text = cat(snippet_text(completion.label), more);
    if (in_expression_ && !is_name(completion.label)) return;
    if (caret_.in_quotes && (caret_.at == Caret::At::value || range_ != caret_.inside() || !more.empty())) {
      completion.edit = {range_, text};
      return all_.push_back(std::move(completion));
    }
    completion.edit.text = cat("\"", text, "\"");
    if (caret_.at == Caret::At::key)
      completion.edit.text += ": " + value_snippet(caret_.around.back().expects(completion.label));
    add_whole(std::move(completion));
  }

  static bool is_name(std::string_view text) { return std::all_of(text.begin(), text.end(), is_word); }

  void add(const Symbol& symbol, std::string_view label = {}) {
    if (typed_.contains(&symbol)) return;
    const Syntax* twin =
        caret_.at == Caret::At::key && range_ == caret_.inside() && caret_.around.back().is != Construct::writes
            ? caret_.around.back()->find(symbol.name)
            : nullptr;
    if (twin != nullptr && twin != caret_.item) return;
    const bool is_call = in_expression_ && (symbol.kind == SymbolKind::function || symbol.kind == SymbolKind::builtin);
    add({.is = Completion::Is::name,
         .kind = symbol.kind,
         .label = std::string(label.empty() ? symbol.name : label),
         .detail = declaration_of(symbol),
         .description = description_of(symbol)},
        is_call && !std::string_view(source_.text).substr(range_.end).starts_with('(') ? "($1)" : "");
  }

  void add_words(const Names& words) {
    for (const std::string_view each : words) add(Completion{.label = std::string(each)});
  }

  void add_all(const ByName<Symbol*>& symbols) {
    for (const auto& [name, symbol] : symbols) add(*symbol);
  }

  void add_fields(const Type* owner) {
    if (owner != nullptr) add_all(owner->fields);
  }

  void add_definitions(Table table) {
    Names names = rules().scopes().names(table);
    for (const auto& [name, symbol] : rules().all_named(symbol_kind(table))) names.push_back(name);
    for (const std::string_view name : names) {
      if (const Symbol* found = rules().definition(table, name, *context_.scope)) add(*found);
    }
  }

  void add_declared(SymbolKind kind, const Scope* scope, bool and_outer) {
    for (; scope != nullptr; scope = and_outer ? scope->parent : nullptr) {
      for (const auto& [name, member] : kind == SymbolKind::option ? scope->block->options : scope->block->variables)
        add(rules().declared(kind, member, scope));
    }
  }

  void add_states(const Scope& machine, const std::string& prefix, bool and_inner) {
    for (const auto& [name, state] : machine.states)
      add(rules().declared(SymbolKind::state, state->block->at, state), cat(prefix, name));
    for (const auto& [name, state] : machine.states) {
      if (and_inner) add_states(*state, cat(prefix, name, "."), true);
    }
  }

  void add_state_paths() {
    for (const Rulebook::State& state : rules().states()) {
      if (state.parent == nullptr && (&state == &rules().states().front() || labels_.count(state.symbol->name) == 0))
        add_states(*state.scope->parent, "", true);
    }
  }

  /// Narrows what is replaced to the run of characters around the caret that `belongs`.
  template <class F>
  void narrow(F belongs) {
    const TextRange inside = caret_.inside();
    range_ = {caret_.offset, caret_.offset};
    while (range_.begin > inside.begin && belongs(source_.text[range_.begin - 1])) --range_.begin;
    while (range_.end < inside.end && belongs(source_.text[range_.end])) ++range_.end;
  }

  void expression(bool is_written_to) {
    const AtCursor at = expression_at(caret_, index_);
    if (at.is == AtCursor::Is::state || at.is == AtCursor::Is::text) {
      narrow([](char c) { return c != '\'' && c != '"' && c != '\\' && c != ')'; });
      if (at.is == AtCursor::Is::state) add_state_paths();
      if (at.function == &rules().named(SymbolKind::builtin, info(Builtin::ready).name))
        add_all(rules().all_named(SymbolKind::cooldown));
      if (at.is == AtCursor::Is::text && at.type != nullptr) add_words(at.type->enumerators);
      return;
    }
    narrow(is_word);
    in_expression_ = true;
    const bool follows_value =
        at.is == AtCursor::Is::nothing && range_.begin > caret_.inside().begin && source_.text[range_.begin - 1] == ' ';
    if (follows_value) add_words({"and", "or", "in"});
    if (at.is == AtCursor::Is::option) add_declared(SymbolKind::option, context_.scope, true);
    if (at.is == AtCursor::Is::member) add_fields(at.type);
    if (at.is == AtCursor::Is::member && at.type != nullptr &&
        (at.type->name == "list" || at.type->name == "text" || at.type->name == "string"))
      add_words({"length"});
    if (at.is == AtCursor::Is::name)
      bare_names(at.locals, is_written_to && caret_.typed.find('[') == std::string::npos);
  }

  void bare_names(const LocalName* locals, bool is_written_to) {
    for (; locals != nullptr; locals = locals->outer) add(*locals->symbol);
    add_declared(SymbolKind::variable, context_.scope, true);
    add_definitions(Table::values);
    if (!is_written_to) add_definitions(Table::conditions);
    add_fields(rules().entity);
    add_words({"game", "entity", "event"});
    if (is_written_to) return;
    add_words({"options", "clock"});
    add_definitions(Table::functions);
    for (const BuiltinDescriptor& builtin : builtin_descriptors) add(rules().named(SymbolKind::builtin, builtin.name));
    add_words({"not", "true", "false", "null"});
  }

  void property(Type& root) {
    narrow(is_word);
    Type* owner = &root;
    const std::string_view typed = caret_.typed;
    for (const std::string_view step :
         split_property(typed.substr(0, typed.find('.') != std::string_view::npos ? typed.rfind('.') : 0))) {
      const Symbol* field = is_digit(step.front()) ? owner->item : index_.symbols.field(*owner, step);
      if (field == nullptr) return;
      owner = field->type;
    }
    add_fields(owner);
  }

  void arguments(Construct table) {
    const Symbol* called = context_.called;
    if (called == nullptr) return;
    if (table == Construct::outputs && called->outputs != nullptr) return add_fields(called->outputs);
    const Scope* inner = rules().scope_of(*called, *context_.scope);
    if (inner != nullptr && table == Construct::slots)
      add_all(rules().slots_of(*inner));
    else
      add_declared(table == Construct::outputs ? SymbolKind::variable : SymbolKind::option, inner, false);
  }

  /// What the file may replace.
  void inherited(Construct table) {
    if (!context_.scope->block->base.block) return;
    if (const auto definitions = table_of(table)) add_definitions(*definitions);
    if (table == Construct::variables) add_declared(SymbolKind::variable, context_.scope, false);
    if (table == Construct::options) add_declared(SymbolKind::option, context_.scope, false);
    if (table == Construct::states) add_states(*context_.scope, "", false);
  }

  void keys() {
    for (Completion& key : key_snippets(caret_)) add_whole(std::move(key));
    const Construct is = caret_.around.back().is;
    if (context_.rules == nullptr) return;
    if (is_value(is)) add_fields(context_.fields);
    if (is == Construct::writes) expression(true);
    if (is == Construct::attributes || is == Construct::live_attributes) add_fields(rules().entity);
    if (is == Construct::handlers) add_all(rules().all_named(SymbolKind::event));
    if (is == Construct::stand_ins) add_all(rules().all_named(SymbolKind::task));
    if (is == Construct::root_variables) add_declared(SymbolKind::variable, &rules().scopes().root(), false);
    if (is == Construct::given_options || is == Construct::outputs || is == Construct::slots) arguments(is);
    inherited(is);
    // What is used and not yet defined.
    if (const auto table = table_of(is)) add_all(rules().all_named(symbol_kind(*table)));
    for (const Table table : {Table::conditions, Table::functions, Table::values}) {
      if (is == Construct::assumptions) add_definitions(table);
    }
  }

  void expected_names(std::string_view kind) {
    if (kind.empty() || kind == "action") add_all(rules().all_named(SymbolKind::action));
    if (kind.empty() || kind == "emit") add_all(rules().all_named(SymbolKind::event));
    if (kind.empty() || kind == "enter" || kind == "exit") add_state_paths();
    if (kind.empty() || is_of_task(kind)) add_all(rules().all_named(SymbolKind::task));
  }

  void files() {
    const std::string_view folder = std::string_view(caret_.typed).substr(0, caret_.typed.rfind('/') + 1);
    for (const std::string& path : workspace_.files_near(relative_to(source_.name, cat(folder, "_")))) {
      if (path != source_.name && !path.ends_with(".test.json"))
        add({.is = Completion::Is::name,
             .kind = SymbolKind::file,
             .label = cat(folder, path.substr(path.rfind('/') + 1))});
    }
  }

  void names(Construct is) {
    const Piece container = caret_.around.back();
    const bool is_whole = !caret_.in_quotes;
    if (is == Construct::condition && !looks_like_expression(caret_.typed) &&
        caret_.typed.find('.') == std::string::npos)
      add_definitions(Table::conditions);
    if ((is == Construct::condition || is == Construct::expression) && !is_whole) expression(false);
    if (is == Construct::target) expression(true);
    if (is == Construct::property || is == Construct::attribute_name) property(*rules().entity);
    if (is == Construct::game_property) property(*rules().game);
    if (is == Construct::action_name || is == Construct::expectation) add_all(rules().all_named(SymbolKind::action));
    if (is == Construct::task_name) add_all(rules().all_named(SymbolKind::task));
    if (is == Construct::event_name) add_all(rules().all_named(SymbolKind::event));
    if (is == Construct::cooldown_name) add_all(rules().all_named(SymbolKind::cooldown));
    if (is == Construct::map_name) add_definitions(Table::maps);
    if (is == Construct::subtree_name) add_definitions(Table::subtrees);
    if (is == Construct::behavior_name || is == Construct::behavior_id || is == Construct::use)
      add_definitions(Table::behaviors);
    if (is == Construct::own_state) add_states(*context_.scope, "", caret_.item != nullptr && caret_.item->key == "to");
    for (const Scope* around = context_.scope; is == Construct::nearest_state && around != nullptr;
         around = around->parent)
      add_states(*around, "", true);
    if (is == Construct::state_path || (is == Construct::nearest_state && all_.empty())) add_state_paths();
    if (is == Construct::expected_name)
      expected_names(container->is(Tag::object)
                         ? container.text("kind")
                         : (container->items()[0].is(Tag::string) ? container->items()[0].text() : ""));
    if (is == Construct::value && context_.holder != nullptr) add_words(context_.holder->type->enumerators);
  }

  void choices() {
    const Piece container = caret_.around.back();
    const KeyRow* row = container.is == Construct::expectation
                            ? find_row(Construct::expected_event, caret_.expected == Construct::note ? "kind" : "")
                            : container.row(caret_.item != nullptr ? caret_.item->key : "");
    if (row == nullptr) return;
    if (row->shape == Expects::quorum) add_words({"all", "any"});
    const bool is_flag = row->shape == Expects::flag;
    for (const std::string& choice : is_flag ? std::vector<std::string>{"true", "false"} : row->all_choices()) {
      if (choice.starts_with('"'))
        add_words({std::string_view(choice).substr(1, choice.size() - 2)});
      else if (!caret_.in_quotes)
        add_whole({.label = choice, .edit = {{}, choice}});
    }
  }

  void values() {
    const Construct is = caret_.expected;
    for (Completion& object : caret_.in_quotes ? std::vector<Completion>() : object_snippets(is))
      add_whole(std::move(object));
    if (caret_.around.empty()) return;
    choices();
    if (is == Construct::warning_code) add_words({warning_codes.begin(), warning_codes.end()});
    if (names_file(is) || (is == Construct::rules && caret_.in_quotes)) files();
    if (context_.rules != nullptr) names(is);
  }

  Workspace& workspace_;
  Index index_;
  const Source& source_;
  Caret caret_;
  const Context& context_;
  TextRange range_;  // What a name replaces.
  bool in_expression_ = false;
  std::set<const Symbol*> typed_;
  std::set<std::string> labels_;
  std::vector<Completion> all_;
};

}  // namespace

std::vector<Completion> complete(Workspace& workspace, const std::string& path, std::uint32_t offset) {
  return Completer(workspace, path, offset).run();
}

std::optional<CallHelp> signature_at(Workspace& workspace, const std::string& path, std::uint32_t offset) {
  Index index(workspace, Index::paths_to_read(workspace, path));
  const Caret caret = caret_at(index.file(path).source(), offset, index);
  const bool is_expression = caret.expected == Construct::condition || caret.expected == Construct::expression;
  if (caret.at != Caret::At::value || !caret.in_quotes || !is_expression || caret.context.rules == nullptr)
    return std::nullopt;
  const AtCursor at = expression_at(caret, index);
  if (at.function == nullptr) return std::nullopt;
  CallHelp signature{at.function->name + "(", description_of(*at.function), {}, at.argument};
  for (const std::string& parameter : parameters_of(*at.function)) {
    const auto begin = static_cast<std::uint32_t>((signature.label += signature.parameters.empty() ? "" : ", ").size());
    signature.parameters.push_back({begin, static_cast<std::uint32_t>((signature.label += parameter).size())});
  }
  if (signature.label.ends_with("...")) signature.active = std::min(signature.active, signature.parameters.size() - 1);
  signature.label += ')';
  return signature;
}

}  // namespace sutra::detail
