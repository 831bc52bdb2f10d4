#include "document/format_version.hpp"

#include <algorithm>
#include <set>

#include "document/targets.hpp"
#include "language/builtins.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {

namespace {

class VersionFinder {
 public:
  explicit VersionFinder(bool bundle) : bundle_(bundle) {}

  bool needs_second(const Block& root) {
    block(root, true);
    return later_ || !std::includes(defined_.begin(), defined_.end(), called_.begin(), called_.end());
  }

 private:
  void note(bool is_later) { later_ = later_ || is_later; }

  void expression(const Expression& written) {
    if (const auto builtin = written.form == Expression::Form::call ? find_builtin(written.text) : std::nullopt) {
      if (is_later(*builtin)) called_.insert(written.text);
      note(builtin == Builtin::random && !written.parts.empty());
    }
    for (const Expression& part : written.parts) expression(part);
  }

  void text(const JsonRef& string) {
    if (const Expression* parsed = expression_of(string)) expression(*parsed);
  }

  void value(const JsonRef& written) {
    if (const Syntax* string = expression_in(*written)) return text(written.with(*string));
    for (const Syntax& item : written->items()) value(written.with(item));
  }

  void writes(const JsonRef& object) {
    for (const Syntax& member : object->items()) note(target_in_key(object.with(member)).is_computed());
    value(object);
  }

  void condition(const Condition& written) {
    if (written.value)
      value(written.value);
    else if (written.text)
      text(written.text);
    for (const Condition& part : written.parts) condition(part);
  }

  void record(const Record& written) {
    if (written.condition) condition(*written.condition);
    for (const auto& [key, setting] : written.settings) {
      note(is_later(key));
      if (takes_expression(key) && setting->is(Tag::string))
        text(setting);
      else
        value(setting);
    }
  }

  void nodes(const Nodes& list) {
    for (const Node& node : list) {
      record(node);
      note(is_later(node.kind) || node.get(Key::name) || !node.finally.empty() || !node.slots.empty());
      note(node.kind == NodeKind::attach && node.get(Key::id) && is_computed(*node.get(Key::id)));
      note(info(node.kind).expects == Expects::chosen_name && node.name().empty());
      if (node.kind == NodeKind::set) writes(node.subject);
      if (node.kind == NodeKind::wait) value(node.subject);
      each_list(node, [this](std::string_view, const Nodes& inner) { nodes(inner); });
    }
  }

  void definitions(const Block& owner, bool written_here) {
    for (const auto& [name, function] : owner.definitions[Table::functions]) {
      defined_.insert(name);
      note(written_here && !function.declared);
    }
    for (const Include& file : owner.includes) {
      if (seen_.insert(file.block.get()).second) definitions(*file.block, bundle_);
    }
    if (!written_here) return;
    note(!owner.definitions[Table::values].empty());
    for (const Table table : all_tables) {
      for (const auto& [name, definition] : owner.definitions[table]) {
        if (definition.condition) condition(*definition.condition);
        if (table == Table::maps && !definition.declared) writes(definition.at);
        if (definition.block && seen_.insert(definition.block.get()).second)
          block(*definition.block, bundle_ || !definition.in_other_file);
      }
    }
  }

  void block(const Block& written, bool written_here) {
    definitions(written, written_here);
    if (!written_here) return;
    note(!written.variables.empty() || written.history || written.strict);
    for (const Phase phase : all_phases) nodes(written.lists[phase]);
    for (const auto& [name, list] : written.handlers) nodes(list);
    for (const auto& [name, option] : written.options) value(option);
    for (const auto& [name, field] : written.defaults) value(field);
    for (const auto& [name, attribute] : written.attributes) record(attribute);
    for (const Record& entry : written.use) record(entry);
    for (const Record& modifier : written.modifiers) record(modifier);
    for (const Edge& edge : written.transitions) {
      record(edge);
      if (edge.when) condition(*edge.when);
      note(edge.get(Key::name) || state_path(written, edge.text(Key::to)).size() > 1);
    }
    for (const auto& [name, state] : written.states) block(*state, true);
  }

  bool bundle_;
  bool later_ = false;
  // A call of a later built-in function's name is nothing new if the rules have a function of that name.
  std::set<std::string_view> called_;
  std::set<std::string_view> defined_;
  std::set<const Block*> seen_;
};

}  // namespace

int format_version_of(const Block& root, bool bundle) { return VersionFinder(bundle).needs_second(root) ? 2 : 1; }

}  // namespace sutra::detail
