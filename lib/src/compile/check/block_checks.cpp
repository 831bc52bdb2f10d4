#include "compile/check/block_checks.hpp"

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
  report.error(where(name, path), cat("there is no state named ", in_quotes(name->text()), " here"),
               suggest_or_list(name->text(), keys_of(block.states)));
}

}  // namespace

void check_machine(const Block& block, const Path* path, Report& report) {
  if (block.initial) check_state(block, block.initial, path, report);
  if (!block.initial && !block.states.empty()) {
    report.error(where(block.at, path), R"(these states have no "initial")",
                 cat(R"(say which comes first, such as "initial": )", in_quotes(block.states.begin()->first)));
  }
  for (std::size_t i = 0; i < block.transitions.size(); ++i) {
    const Edge& edge = block.transitions[i];
    const Path edge_path = item_path(path, "transitions", i);
    check_state(block, edge.get(Key::to), &edge_path, report);
    for (const Syntax& from : edge.from()) {
      if (from.text() != "*") check_state(block, edge.get(Key::from).with(from), &edge_path, report);
    }
    if ((edge.when ? 1 : 0) + (edge.get(Key::after) ? 1 : 0) + (edge.get(Key::on) ? 1 : 0) > 1) {
      report.error(where(edge.at, &edge_path), R"(a transition has at most one of "when", "after" and "on")",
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

void check_subtree_keys(const Entry& subtree, Report& report) {
  const std::string_view key = subtree.inner->block->lifetime_key();
  if (key.empty()) return;
  report.error(where(subtree.definition->at, subtree.path),
               cat("the subtree ", in_quotes(subtree.name), " has ", in_quotes(key), ", but a subtree has no lifetime"),
               R"(move it to "behaviors", and name it in "use")");
}

void refuse_slow_hook(const Node& slow, std::string_view hook, const Path& path, Report& report) {
  report.error(where(slow.at, &path),
               cat(in_quotes(info(slow.kind).word), " takes time, but ", in_quotes(hook), " holds instant nodes only"),
               R"(move it to a "tree")");
}

}  // namespace sutra::detail
