#include "compile/check/block_checks.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

template <class T>
Names keys_of(const ByName<T>& table) {
  Names names;
  for (const auto& [name, value] : table) names.push_back(name);
  return names;
}

void check_state(const Block& block, const JsonRef& name, const Path* path, Report& report) {
  if (block.states.contains(name->text()) || report.full()) return;
  std::vector<std::string> names;
  for (const auto& [outer, state] : block.states) {
    names.push_back(outer);
    if (name->key != "to" || !name->text().starts_with(cat(outer, "."))) continue;
    for (const auto& [inner, block_inside] : state->states) names.push_back(cat(outer, ".", inner));
  }
  report.error(where(name, path), cat("there is no state named ", in_quotes(name->text()), " here"),
               suggest_or_list(name->text(), Names(names.begin(), names.end())));
}

bool has_nodes_or_states(const Block& block) {
  const auto& lists = block.lists.items;
  return !block.states.empty() || !block.handlers.empty() || !block.use.empty() ||
         std::any_of(lists.begin(), lists.end(), [](const Nodes& nodes) { return !nodes.empty(); });
}

}  // namespace

void check_machine(const Block& block, const Path* path, Report& report) {
  if (block.initial) check_state(block, block.initial, path, report);
  if (!block.initial && !block.states.empty()) {
    report.error(where(block.at, path), R"(these states have no "initial")",
                 Advice(cat(R"(say which comes first, such as "initial": )", in_quotes(block.states.begin()->first)))
                     .offering(repair::add_member("initial", json_string(block.states.begin()->first))));
  }
  for (std::size_t i = 0; i < block.transitions.size(); ++i) {
    const Edge& edge = block.transitions[i];
    if (edge.is_disabled()) continue;
    const Path edge_path = item_path(path, "transitions", i);
    if (state_path(block, edge.text(Key::to)).empty()) check_state(block, edge.get(Key::to), &edge_path, report);
    for (const Syntax& from : edge.from()) {
      if (from.text() != "*") check_state(block, edge.get(Key::from).with(from), &edge_path, report);
    }
    if ((edge.when ? 1 : 0) + (edge.get(Key::after) ? 1 : 0) + (edge.get(Key::on) ? 1 : 0) +
            (edge.get(Key::ended) ? 1 : 0) >
        1) {
      report.error(where(edge.at, &edge_path), R"(a transition has at most one of "when", "after", "on" and "ended")",
                   R"(write one transition for each, or add a condition as "if")");
    }
  }
  std::set<std::string_view> ids;
  for (std::size_t i = 0; i < block.use.size(); ++i) {
    const Path use_path = item_path(path, "use", i);
    const std::string_view id = id_or(block.use[i], block.use[i].text(Key::name));
    if (!ids.insert(id).second)
      report.error(where(block.use[i].at, &use_path), cat("the id ", in_quotes(id), R"( stands twice in "use")"),
                   R"(give this one an "id" of its own)");
  }
  for (const auto& [name, attribute] : block.attributes) {
    if (!attribute.get(Key::base) || !attribute.get(Key::derive)) continue;
    report.error(where(attribute.at, path), cat("the attribute ", in_quotes(name), R"( has both "base" and "derive")"),
                 "keep one of them");
  }
}

void check_options(const Record& call, const Entry& called, const Path* path, Report& report) {
  const JsonRef& given = call.get(Key::options);
  if (!given || called.inner == nullptr) return;
  const auto& declared = called.inner->block->options;
  if (called.definition->behavior && declared.empty()) return;
  for (const Syntax& option : given->items()) {
    if (declared.contains(option.key) || report.full()) continue;
    report.error(
        where_key(given.with(option), path),
        cat("the ", singular(called.table), " ", in_quotes(called.name), " has no option ", in_quotes(option.key)),
        suggest(option.key, keys_of(declared), R"(declare it, with a default, in its "options")"));
  }
}

void check_variables(const Scopes& scopes, const Scope& scope, Report& report) {
  const auto clash = [&](const JsonRef& variable, const Scope& owner, Table table) {
    report.error(where_key(variable, owner.path),
                 cat("the variable ", in_quotes(variable->key), " has the name of a ", singular(table)),
                 "rename one of them");
  };
  for (const Table table : {Table::values, Table::conditions}) {
    for (const auto& [name, variable] : scope.block->variables) {
      for (const Scope* around = scope.parent; around != nullptr; around = around->parent) {
        if (scopes.find_own(*around, table, name) != nullptr) clash(variable, scope, table);
      }
    }
    // Looking a name up brings an included definition into the entries.
    for (const Scope* around = &scope; around != nullptr && !scope.has_all_entries; around = around->parent) {
      for (const auto& [name, variable] : around->block->variables)
        static_cast<void>(scopes.find_own(scope, table, name));
    }
    for (const auto& [name, entry] : scope.entries[table]) {
      if (const Scope* owner = variable_owner(&scope, name))
        clash(owner->block->variables.find(name)->second, *owner, table);
    }
  }
  for (const Include& file : scope.block->includes) {
    if (file.block->variables.empty()) continue;
    report.warning("idle-key", where(file.path, scope.path),
                   "an included file gives only its definitions, so its variables are ignored",
                   "declare them in this file");
  }
}

void check_outputs(const Node& call, const Entry& subtree, const Path* path, Report& report) {
  const JsonRef& outputs = call.get(Key::out);
  const auto& variables = subtree.inner->block->variables;
  for (const Syntax& output : outputs ? outputs->items() : std::span<const Syntax>()) {
    if (variables.contains(output.key) || report.full()) continue;
    report.error(
        where_key(outputs.with(output), path),
        cat("the subtree ", in_quotes(subtree.name), " has no variable ", in_quotes(output.key), " to give out"),
        suggest(output.key, keys_of(variables), R"(declare it in the subtree's "variables")"));
  }
}

void warn_of_idle_keys(const Node& node, const Node* parent, const Path* path, Report& report) {
  for (const auto& [key, value] : node.settings) {
    const KeyRow& row = info(key);
    std::string home;
    if (row.under != NodeKind::none && (parent == nullptr || parent->kind != row.under))
      home = cat("it goes on the children of a ", info(row.under).word);
    if (row.with == info(Key::reactive).word && !node.flag(Key::reactive)) home = R"(it goes with "reactive": true)";
    if (home.empty()) continue;
    report.warning("idle-key", where_key(value, path),
                   cat("the key ", in_quotes(row.word), " means nothing here and is ignored"),
                   Advice(home).offering(repair::remove(row.word)));
  }
}

void check_subtree_keys(const Entry& subtree, Report& report) {
  const std::string_view key = subtree.inner->block->lifetime_key();
  if (key.empty()) return;
  report.error(where(subtree.definition->at, subtree.path),
               cat("the subtree ", in_quotes(subtree.name), " has ", in_quotes(key), ", but a subtree has no lifetime"),
               R"(move it to "behaviors", and name it in "use")");
}

void check_dropped_nodes(const Block& root, Report& report) {
  if (has_nodes_or_states(root)) return;
  std::set<const Block*> seen;
  for (const Include& named : root.includes) {
    for (std::vector<const Include*> open{&named}; !open.empty();) {
      const Include& file = *open.back();
      open.pop_back();
      if (!seen.insert(file.block.get()).second) continue;
      for (const Include& inner : file.block->includes) open.push_back(&inner);
      if (!has_nodes_or_states(*file.block)) continue;
      const std::string name = in_quotes(file.path->text());
      report.error(where(named.path, nullptr),
                   cat(R"(these rules have nothing to run, as "include" takes the definitions of )", name,
                       " and not its nodes or states"),
                   cat(R"(to run it, write "extends": )", name,
                       R"(; to share its definitions, move them to a file of their own)"));
    }
  }
}

void check_decorated_list(const Node& decorator, const Path* path, Report& report) {
  const Nodes& list = decorator.children;
  if (std::count_if(list.begin(), list.end(), [](const Node& node) { return !node.is_passed_over(); }) < 2) return;
  const std::string_view word = children_word(decorator.kind);
  const bool has_own_key = word != info(decorator.kind).word;
  const Syntax* written = has_own_key ? decorator.at->find(word) : decorator.subject.syntax;
  Advice advice = cat("for steps in order, write ", in_quotes(word), R"(: {"sequence": [...]}; for all at once, )",
                      in_quotes(word), R"(: {"then": [...]})");
  const bool is_list = written != nullptr && written->is(Tag::list);
  if (is_list) advice = std::move(advice).keeping(repair::wrap_value("then")).offering(repair::wrap_value("sequence"));
  const JsonRef& owner = has_own_key ? decorator.at : decorator.subject;
  report.error(
      where(is_list ? owner.with(*written) : decorator.at, path),
      cat("the list under ", in_quotes(word),
          " is no sequence: it runs all of its nodes on every tick, and none waits for the one that takes time"),
      std::move(advice));
}

void refuse_slow_hook(const Node& slow, std::string_view hook, const Path& path, Report& report) {
  report.error(where(slow.at, &path),
               cat(in_quotes(info(slow.kind).word), " takes time, but ", in_quotes(hook), " holds instant nodes only"),
               R"(move it to a "tree")");
}

}  // namespace sutra::detail
