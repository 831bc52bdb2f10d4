// RuleSet: finding and editing nodes. An edit is read and checked apart, and touches the rules only if it is good.
#include <algorithm>

#include "api/edit.hpp"
#include "base/text.hpp"
#include "compile/check/checker.hpp"
#include "document/json_writer.hpp"
#include "document/locate.hpp"
#include "tools/explain/wording.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

Result<Location> locate_node(Engine& engine, std::string_view where, Intent intent) {
  engine.source.settled();
  Result<Location> found = locate(engine.source.document, where, intent, &engine.source.ids);
  if (!found || found->node() != nullptr) return found;
  return Diagnostic{.message = cat("there is no node at ", in_quotes(where), ": ", in_quotes(found->list_path),
                                   " is a list of ", grouped(found->list->size()), " nodes"),
                    .fix = "give the index of one, counting from 0"};
}

/// Finds the mistakes in a piece that no later definition could mend, such as a broken expression.
void check_apart(const Block& piece, Report& report, std::string_view path) {
  Arena paths;
  Report own;
  check_document(Scopes(piece, nullptr, paths, own), Unknown::allowed, own);
  for (Diagnostic diagnostic : own.take()) {
    diagnostic.path = path;
    report.add(std::move(diagnostic));
  }
}

void check_nodes(Nodes& nodes, Report& report, std::string_view path) {
  Block piece;
  piece.lists[Phase::tree] = std::move(nodes);
  if (!report.has_errors()) check_apart(piece, report, path);
  nodes = std::move(piece.lists[Phase::tree]);
}

void check_parent(const Location& location, Report& report) {
  const Path path{nullptr, location.list_path};
  if (!location.above.empty()) check_shape(*location.above.back().node, &path, report);
}

/// Whether the parent's shape depends on more than its having some child. Checking that reads them all.
bool weighs_children(const Location& location) {
  const Node* parent = location.above.empty() ? nullptr : location.above.back().node;
  const Nodes& list = *location.list;
  const auto first = std::find_if_not(list.begin(), list.end(), [](const Node& node) { return node.is_passed_over(); });
  return parent != nullptr && (parent->get(Key::weights) || first == list.end() || first->get(Key::score));
}

bool counts_alike(const Node& a, const Node& b) {
  return a.is_remark() == b.is_remark() && a.is_disabled() == b.is_disabled() &&
         !a.get(Key::score) == !b.get(Key::score);
}

bool mentions(const Condition& condition, std::string_view name) {
  if (condition.form == Condition::Form::text || condition.form == Condition::Form::expression) {
    const Expression* parsed = looks_like_expression(condition.text->text()) ? expression_of(condition.text) : nullptr;
    return condition.text->text() == name || (parsed != nullptr && mentions(*parsed, name));
  }
  return std::any_of(condition.parts.begin(), condition.parts.end(),
                     [name](const Condition& part) { return mentions(part, name); });
}

Result<> finish_node_edit(Engine& engine, Edit& edit) {
  engine.source.built_in_code = engine.source.built_in_code || edit.fine();
  return edit.finish_keeping_ids();
}

template <class F>
std::vector<std::string> paths_where(Engine& engine, F matches) {
  std::vector<std::string> paths;
  each_node(*engine.source.settled(), [&](const Node& node, const Path& path) {
    if (matches(node)) paths.push_back(to_string(&path));
  });
  return paths;
}

}  // namespace

void detail::check_condition(const ConditionPointer& condition, std::string_view name, Report& report) {
  Nodes nodes(1);
  nodes.front().condition = condition;
  check_nodes(nodes, report, cat("conditions.", name));
}

Result<JsonText> RuleSet::find_node(std::string_view where) const {
  const Result<Location> found = locate_node(*engine_, where, Intent::read);
  return found ? JsonText::parse(to_compact_text(write_node(*found->node()))) : found.diagnostics();
}

std::vector<std::string> RuleSet::find_by_action(std::string_view action) const {
  return paths_where(*engine_,
                     [action](const Node& node) { return node.kind == NodeKind::action && node.name() == action; });
}

std::vector<std::string> RuleSet::find_by_condition(std::string_view condition) const {
  return paths_where(*engine_,
                     [condition](const Node& node) { return node.condition && mentions(*node.condition, condition); });
}

Result<std::string> RuleSet::readable_path(std::string_view where) const {
  const Result<Location> found = locate_node(*engine_, where, Intent::read);
  if (!found) return found.diagnostics();
  Arena paths;
  Report ignored;
  const Scopes scopes(*engine_->source.document, nullptr, paths, ignored);
  const Wording wording(scopes, Language::english);
  std::vector<std::string> parts;
  for (const auto& [node, list] : found->above) {
    if (node->condition) parts.push_back(wording.conjunct(*node->condition, scopes.root(), list == &node->otherwise));
  }
  if (const ConditionPointer& own = found->node()->condition)
    parts.push_back(wording.conjunct(*own, scopes.root(), false));
  return parts.empty() ? "always" : join(parts, " and ");
}

Result<> detail::Front::insert(std::string_view where, const Literal& nodes) {
  // Appending at the root is what a game does in a loop, and settling each time would make that quadratic.
  if (where != "tree") engine_->source.settled();
  const Result<Location> found = locate(engine_->source.document, where, Intent::change, &engine_->source.ids);
  if (!found) return found.diagnostics();
  Nodes& list = *found->list;
  const std::size_t index = found->index.value_or(end_of(list));

  Edit edit(*engine_);
  edit.reader.start_at_depth(found->depth);
  Nodes added;
  if (const JsonRef piece = edit.piece_or_text(nodes))
    edit.reader.read_nodes(added, piece, nullptr, found->list_path, index);
  check_nodes(added, edit.report, cat(found->list_path, "[", std::to_string(index), "]"));
  if (!edit.fine()) return edit.finish();

  const auto is_scored = [](const Node& node) { return static_cast<bool>(node.get(Key::score)); };
  const bool may_break_parent = weighs_children(*found) || std::any_of(added.begin(), added.end(), is_scored);
  for (std::size_t i = 0; i < added.size() && engine_->source.ids; ++i)
    engine_->source.ids->add(added[i], found->list_path, index + i);
  const auto first = list.insert(list.begin() + static_cast<std::ptrdiff_t>(index),
                                 std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
  if (may_break_parent) check_parent(*found, edit.report);
  if (edit.fine())
    found->note_filled();
  else
    list.erase(first, first + std::ssize(added));
  return finish_node_edit(*engine_, edit);
}

Result<> detail::Front::update(std::string_view where, const Literal& keys) {
  const Result<Location> found = locate_node(*engine_, where, Intent::change);
  if (!found) return found.diagnostics();
  const Path path = item_path(nullptr, found->list_path, found->index.value_or(0));
  Edit edit(*engine_);
  edit.reader.start_at_depth(found->depth + 1);
  Nodes changed{*found->node()};
  changed.front().authoring = {.serial = changed.front().authoring.serial};
  if (const JsonRef piece = edit.piece_or_text(keys)) edit.reader.read_node(changed.front(), piece, &path);
  check_nodes(changed, edit.report, to_string(&path));
  if (!edit.fine()) return edit.finish();

  std::swap(*found->node(), changed.front());
  if (!counts_alike(*found->node(), changed.front())) check_parent(*found, edit.report);
  if (!edit.fine()) std::swap(*found->node(), changed.front());
  if (std::optional<NodeIds>& ids = engine_->source.ids; ids && edit.fine()) {
    ids->remove(changed.front());
    ids->add(*found->node(), found->list_path, found->index.value_or(0));
  }
  return finish_node_edit(*engine_, edit);
}

Result<> RuleSet::remove_node(std::string_view where) {
  const Result<Location> found = locate_node(*engine_, where, Intent::change);
  if (!found) return found.diagnostics();
  Edit edit(*engine_);
  Node removed = std::move(*found->node());
  const auto gap = found->list->erase(found->list->begin() + static_cast<std::ptrdiff_t>(found->index.value_or(0)));
  check_parent(*found, edit.report);
  if (!edit.fine())
    found->list->insert(gap, std::move(removed));
  else if (engine_->source.ids)
    engine_->source.ids->remove(removed);
  return finish_node_edit(*engine_, edit);
}

Result<> detail::Front::extend(const Literal& keys) {
  Edit edit(*engine_);
  RuleSource& source = engine_->source;
  const JsonRef piece = edit.piece_or_text(keys);
  if (!piece) return edit.finish();
  // A trial on an empty block finds the mistakes, so the rules need no copy to fall back on.
  Block trial;
  edit.reader.read_whole_file(trial, piece, nullptr, Role::root);
  if (!edit.fine()) return edit.finish();
  edit.rewind();
  edit.reader.read_whole_file(writable(source.document), piece, nullptr, Role::root);
  source.unsettled =
      source.unsettled || !trial.definitions[Table::subtrees].empty() || !trial.includes.empty() || trial.base.block;
  source.built_in_code = true;
  return edit.finish();
}

}  // namespace sutra
