// The names that a scenario shares with its rules.
#include "base/scope.hpp"
#include "base/text.hpp"
#include "tools/workspace/indexer.hpp"

namespace sutra::detail {

void Indexer::add_scenarios(const JsonRef& root) {
  static const Syntax no_rules{.cell = make_cell(Tag::list), .key = {}};
  const bool shares = has_shared_set_up(*root);
  const Override shared_files(held_files_, JsonRef{root.source, shares ? root->find("files") : nullptr});
  Context shared;
  if (shares) {
    use_rules(root.with(no_rules), shared);
    visit_scenario(root, shared);
  }
  for (const Syntax& scenario : scenarios_in(*root)) {
    if (!scenario.is(Tag::object)) continue;
    const Override held(held_files_,
                        scenario.find("files") != nullptr ? root.with(*scenario.find("files")) : held_files_);
    Context context = shared;
    if (!shares) use_rules(root.with(no_rules), context);
    visit_scenario(root.with(scenario), context);
  }
}

/// Rules that cannot be read leave the last ones in force.
void Indexer::use_rules(const JsonRef& rules, Context& context) {
  const bool is_path = rules->is(Tag::string);
  const JsonRef root = is_path ? *index_.open(relative_to(rules.source->name, rules->text()), held_files_) : rules;
  if (root && root->has_items()) context.rules = &index_.rulebook(root, held_files_);
  context.scope = &context.rules->scopes().root();
  if (is_path) visit(rules, Construct::file, context);
}

void Indexer::visit_scenario(const JsonRef& json, Context& context) {
  const Piece scenario{json.syntax, Construct::scenario};
  if (const Syntax* rules = json->find("rules")) use_rules(json.with(*rules), context);
  index_.note_context(*json.syntax, context);
  for (const Syntax& member : json->items()) {
    const Construct expected = scenario.expects(member.key);
    if (expected != Construct::rules && expected != Construct::held_files && expected != Construct::step &&
        expected != Construct::scenario)
      visit_member(json.with(member), scenario, context);
  }
  if (const Syntax* with = json->find("with")) {
    Context overriding = context;
    overriding.is_included = overriding.overrides = true;
    const bool is_path = with->is(Tag::string);
    if (is_path) visit(json.with(*with), Construct::file, context);
    visit_file(is_path ? *index_.open(relative_to(json.source->name, with->text()), held_files_) : json.with(*with),
               overriding);
  }
  const Syntax* steps = json->find("steps");
  for (const Syntax& step : steps != nullptr ? steps->items() : std::span<const Syntax>()) {
    if (const Syntax* reload = step.find("reload")) use_rules(json.with(*reload), context);
    visit(json.with(step), Construct::step, context);
  }
}

void Indexer::visit_expected(const JsonRef& name, std::string_view kind, const Context& context) {
  if (!name->is(Tag::string)) return;
  Rulebook& rules = *context.rules;
  ExpressionNames names(index_, context, name, false);
  for (const auto& [fits, is] :
       {std::pair(kind == "action", SymbolKind::action), std::pair(is_of_task(kind), SymbolKind::task),
        std::pair(kind == "emit", SymbolKind::event)}) {
    // With no kind, it stands for all that the rules have of that name.
    if (fits || (kind.empty() && rules.all_named(is).contains(name->text())))
      names.mention(rules.named(is, name->text()));
  }
  if (kind != "enter" && kind != "exit" && !kind.empty()) return;
  for (const std::vector<Symbol*>& path : rules.states_ending(name->text())) names.dotted(path);
}

/// Such as `states.chase.on.hit[0]`.
void Indexer::visit_node_path(const JsonRef& path, const Context& context) {
  Rulebook& rules = *context.rules;
  ExpressionNames names(index_, context, path, false);
  const Names steps = split_property(path->text());
  const Scope* scope = context.scope;
  for (std::size_t i = 0; i + 1 < steps.size() && scope != nullptr; i += 2) {
    const std::string_view name = steps[i + 1];
    const auto at = static_cast<std::size_t>(name.data() - path->text().data());
    const Table table = steps[i] == plural(Table::subtrees) ? Table::subtrees : Table::behaviors;
    const Entry* entry = steps[i] == plural(table) ? rules.scopes().find_own(*scope, table, name) : nullptr;
    const auto state = steps[i] == "states" ? scope->states.find(name) : scope->states.end();
    if (steps[i] == "on") names.dotted({&rules.named(SymbolKind::event, name)}, at);
    if (entry != nullptr) names.dotted({&rules.symbol_of(*entry)}, at);
    if (state != scope->states.end()) names.dotted(rules.states_from(*scope, name), at);
    scope = entry != nullptr ? entry->inner : (state != scope->states.end() ? state->second : nullptr);
  }
}

}  // namespace sutra::detail
