#include "document/names.hpp"

#include "base/text.hpp"
#include "document/locate.hpp"
#include "document/merging.hpp"
#include "document/targets.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {
namespace {

class NameGatherer {
 public:
  explicit NameGatherer(NamesInUse& names) : names_(names) {}

  void add_rules(const Block& root) {
    for (const std::string_view code : silenced_in(root)) add(NameUse::silenced, code);
    block(root, "");
    each_node(root, [this](const Node& each, const Path&) { node(each); });
  }

 private:
  void add(NameUse use, std::string_view name) {
    if (name.empty()) return;
    names_[use].emplace(name);
    if (use == NameUse::called || use == NameUse::tested) names_[NameUse::mentioned].emplace(name);
  }

  void expression(const Expression& written) {
    if (written.form == Expression::Form::name) add(NameUse::tested, written.text);
    if (written.form == Expression::Form::call) add(NameUse::called, written.text);
    // A behavior may be attached by a name that is computed.
    if (written.form == Expression::Form::literal && written.value.tag == Tag::string)
      add(NameUse::mentioned, written.text);
    for (const Expression& part : written.parts) expression(part);
  }

  void formula(const JsonRef& written) {
    if (!written->is(Tag::string)) return value(written);
    if (const Expression* parsed = expression_of(written)) expression(*parsed);
  }

  void value(const JsonRef& written) {
    if (const Syntax* text = expression_in(*written)) return formula(written.with(*text));
    if (is_supplied(*written)) add(NameUse::mentioned, supplied_name(*written));
    if (written->is(Tag::string)) add(NameUse::mentioned, written->text());
    for (const Syntax& item : written->items()) value(written.with(item));
  }

  void writes(const JsonRef& object) {
    for (const Syntax& member : object->items()) {
      add(NameUse::mentioned, first_name(member.key));
      for (const Target::Step& step : target_in_key(object.with(member)).steps) {
        if (step.computed) formula(step.computed);
      }
    }
    value(object);
  }

  void condition(const Condition& written) {
    if (written.form == Condition::Form::text) add(NameUse::tested, written.text->text());
    if (written.form == Condition::Form::text || written.form == Condition::Form::expression) formula(written.text);
    if (written.value) value(written.value);
    for (const Condition& part : written.parts) condition(part);
  }

  void record(const Record& written) {
    if (written.condition) condition(*written.condition);
    for (const auto& [key, setting] : written.settings)
      info(key).takes_expression() ? formula(setting) : value(setting);
  }

  void node(const Node& written) {
    record(written);
    add(NameUse::node, written.text(Key::name));
    add(NameUse::node, written.id());
    for (const Syntax& output : written.get(Key::out) ? written.get(Key::out)->items() : std::span<const Syntax>())
      add(NameUse::output, output.key);
    for (const Syntax& datum : written.get(Key::data) ? written.get(Key::data)->items() : std::span<const Syntax>())
      add(NameUse::datum, datum.key);
    if (written.kind == NodeKind::action) add(NameUse::action, written.name());
    if (written.kind == NodeKind::emit) add(NameUse::emit, written.name());
    if (written.kind == NodeKind::task) add(NameUse::task, written.name());
    if (written.kind == NodeKind::await) add(NameUse::handled, written.name());
    if (written.subject && row_of(written.kind).shape != Expects::nodes)
      written.kind == NodeKind::set ? writes(written.subject) : value(written.subject);
  }

  void definition(const Entry& entry) {
    const Definition& defined = *entry.definition;
    const bool is_computed = entry.table == Table::functions || entry.table == Table::values;
    add(is_computed ? NameUse::computed : (entry.table == Table::conditions ? NameUse::condition : NameUse::part),
        entry.name);
    if (defined.condition) condition(*defined.condition);
    if (defined.declared || !defined.at) return;
    if (entry.table == Table::maps) writes(defined.at);
    if (is_computed) formula(entry.table == Table::values ? defined.at : defined.returns());
  }

  /// `machine` is the path of the state around it, with a dot.
  void block(const Block& written, const std::string& machine) {
    if (!seen_.emplace(&written, machine).second) return;
    for (const auto& [event, nodes] : written.handlers) add(NameUse::handled, event);
    for (const ByName<JsonRef>* table : {&written.options, &written.variables, &written.defaults}) {
      for (const auto& [name, first] : *table) value(first);
    }
    for (const auto& [name, attribute] : written.attributes) record(attribute);
    for (const Record& modifier : written.modifiers) record(modifier);
    for (const Edge& edge : written.transitions) {
      record(edge);
      add(NameUse::handled, edge.text(Key::on));
      if (edge.when) condition(*edge.when);
    }
    for (const Record& use : written.use) record(use);
    const PerTable<Entries> entries = merged_.first_seen_in(written).entries;
    for (const Table table : all_tables) {
      for (const auto& [name, entry] : entries[table]) {
        definition(entry);
        if (entry.definition->block) block(*entry.definition->block, "");
      }
    }
    for (const auto& [name, state] : written.states) {
      add(NameUse::state, machine + name);
      block(*state, cat(machine, name, "."));
    }
  }

  NamesInUse& names_;
  MergedDefinitions merged_;
  std::set<std::pair<const Block*, std::string>> seen_;
};

}  // namespace

void add_names(const Block& rules, NamesInUse& names) { NameGatherer(names).add_rules(rules); }

}  // namespace sutra::detail
