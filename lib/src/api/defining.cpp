// RuleSet: what the game supplies.
#include "api/edit.hpp"
#include "base/text.hpp"
#include "document/json_writer.hpp"
#include "document/scopes.hpp"
#include "language/builtins.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

namespace {

Definition read_definition(Edit& edit, Table table, std::string_view name, const Literal& written) {
  const Path table_path{nullptr, plural(table)};
  const Path path{&table_path, name};
  Definition definition;
  if (const JsonRef piece =
          table == Table::conditions || table == Table::values ? edit.piece(written) : edit.piece_or_text(written))
    edit.reader.read_definition(definition, table, piece, &path);
  return definition;
}

Diagnostic no_such(const Engine& engine, Table table, std::string_view name) {
  Names names;
  for (const auto& [known, definition] : engine.source.document->definitions[table]) names.push_back(known);
  return {.message = cat("there is no ", singular(table), " named ", in_quotes(name)),
          .fix = suggest_or_list(name, names).text};
}

Result<JsonText> get_definition(Engine& engine, Table table, std::string_view name) {
  const Block& root = table == Table::subtrees ? *engine.source.settled() : *engine.source.document;
  const Definition* found = find_definition(root, table, name).definition;
  if (found == nullptr) return no_such(engine, table, name);
  const Definition& definition = *found;
  const bool as_written = table == Table::conditions && definition.at && !definition.at->is(Tag::bound);
  return JsonText::parse(to_compact_text(as_written ? literal_of(*definition.at) : write_definition(definition, true)));
}

}  // namespace

void detail::Front::bind_field(const TypeInfo* owner, FieldInfo field) {
  engine_->bindings.shapes.add_field(owner, std::move(field));
  engine_->changed();
}

void detail::Front::bind_as_whole(const TypeInfo* type) {
  engine_->bindings.shapes.mark_all_bound(type);
  engine_->changed();
}

void detail::Front::bind_enumerator(const TypeInfo* type, std::string_view name, Cell value) {
  engine_->bindings.shapes.add_enumerator(type, name, value);
  engine_->changed();
}

void detail::Front::bind_handle(const TypeInfo* type, HandleInfo handle) {
  Shapes& shapes = engine_->bindings.shapes;
  for (const ShapeId known : shapes.handles()) {
    if (known != shapes.id_of(type) && shapes[known].handle.name == handle.name)
      engine_->source.mistakes.add(Diagnostic{.message = cat("two types of handle are named ", in_quotes(handle.name)),
                                              .fix = "give each a name of its own, as a save knows them by that"});
  }
  shapes.add_handle(type, std::move(handle));
  engine_->changed();
}

void detail::Front::bind_event(std::string_view name, const TypeInfo* data) {
  engine_->bindings.shapes.intern(data);
  engine_->bindings.events[std::string(name)] = data;
  engine_->changed();
}

void detail::Front::bind_value(std::string_view name_or_path, Callback callback) {
  engine_->bindings.intern_types_of(callback);
  engine_->bindings.values[std::string(name_or_path)] = std::make_shared<Callback>(std::move(callback));
  engine_->changed();
}

void detail::Front::bind_task(std::string_view name, TaskInfo task) {
  engine_->bindings.add_task(name, std::move(task));
  engine_->changed();
}

void detail::Front::bind_behavior(std::string_view name, BehaviorInfo behavior, const Literal& keys) {
  Edit edit(*engine_);
  Definition definition = read_definition(edit, Table::behaviors, name, keys.exists() ? keys : Literal::object());
  writable(definition.block);
  definition.declared = true;
  definition.behavior = std::make_shared<BehaviorInfo>(std::move(behavior));
  if (edit.fine()) engine_->define(Table::behaviors, name, std::move(definition));
  edit.finish_quietly();
}

void detail::Front::define(Table table, std::string_view name, const Literal& definition) {
  Edit edit(*engine_);
  if (table == Table::values) static_cast<void>(check_name(name, "value", {}, edit.report));
  Definition read = read_definition(edit, table, name, definition);
  if (edit.fine()) engine_->define(table, name, std::move(read));
  edit.finish_quietly();
}

void detail::Front::define(Table table, std::string_view name, Callback callback) {
  if (const auto builtin = find_builtin(name); table == Table::functions && builtin && !can_be_replaced(*builtin)) {
    engine_->source.mistakes.add(
        Diagnostic{.message = cat("the function ", in_quotes(name), " is built in"), .fix = "give yours another name"});
  }
  engine_->define(table, name, supplied_definition(std::make_shared<Callback>(std::move(callback))));
}

Result<> detail::Front::redefine_condition(std::string_view name, const Literal& definition) {
  if (Result<JsonText> present = get_definition(*engine_, Table::conditions, name); !present)
    return std::move(present).diagnostics();
  Edit edit(*engine_);
  Definition read = read_definition(edit, Table::conditions, name, definition);
  if (read.condition) check_condition(read.condition, name, edit.report);
  if (edit.fine()) engine_->define(Table::conditions, name, std::move(read));
  return edit.finish();
}

Result<> RuleSet::remove_condition(std::string_view name) {
  if (!engine_->source.document->definitions[Table::conditions].contains(name))
    return no_such(*engine_, Table::conditions, name);
  writable(engine_->source.document).definitions[Table::conditions].erase(std::string(name));
  engine_->source.supplied[Table::conditions].erase(std::string(name));
  engine_->changed();
  return {};
}

Result<JsonText> RuleSet::get_condition(std::string_view name) const {
  return get_definition(*engine_, Table::conditions, name);
}
Result<JsonText> RuleSet::get_subtree(std::string_view name) const {
  return get_definition(*engine_, Table::subtrees, name);
}

void detail::Front::adopt(const Front& child, std::string_view name, const UseOptions& options) {
  Engine& engine = *engine_;
  Engine& other = *child.engine_;
  std::string key(name);
  for (std::size_t n = engine.source.children.size() + 1;
       key.empty() || (name.empty() && engine.source.document->definitions[Table::subtrees].contains(key)); ++n) {
    key = cat("subtree", std::to_string(n));
  }
  Definition definition;
  definition.block = other.source.settled();
  if (!options.share_listeners) definition.audience = std::make_shared<char>();
  if (&other != &engine) {
    engine.source.mistakes.add(other.source.mistakes);
    engine.bindings.merge(other.bindings);
  }
  engine.listeners->adopt(*other.listeners, definition.audience);

  const bool has_nodes = !definition.block->lists[Phase::tree].empty();
  engine.define(Table::subtrees, key, std::move(definition));
  if (has_nodes && engine.source.child_names.insert(key).second)
    add_implicit_node(writable(engine.source.document),
                      engine.source.children.emplace_back(RuleSource::UsedChild{key, options.position}));
}

Subscription detail::Front::listen(ListenerInfo listener) { return engine_->listeners->add(std::move(listener)); }

void RuleSet::on_error(Function<void(const Diagnostic&)> handler) { engine_->errors.handler = std::move(handler); }

void RuleSet::set_missing_property(MissingProperty policy) {
  engine_->bindings.missing = policy;
  engine_->changed();
}

void RuleSet::warn_of_unhandled_events(bool warn) { engine_->warns_of_unhandled = warn; }

ActionId RuleSet::action_id(std::string_view name) {
  const Channel channel = engine_->channels.intern(name);
  engine_->listeners->route();
  return static_cast<ActionId>(channel);
}

std::vector<OperatorInfo> RuleSet::operators() const {
  std::vector<OperatorInfo> all;
  all.reserve(operator_spellings.size());
  for (const auto& spellings : operator_spellings) {
    all.push_back({std::string(spellings[0]), {spellings.begin() + (spellings[1].empty() ? 2 : 1), spellings.end()}});
  }
  for (const auto& [alias, op] : engine_->source.reading.aliases)
    all[static_cast<std::size_t>(op)].aliases.push_back(alias);
  return all;
}

Result<> RuleSet::add_operator_alias(std::string_view alias, std::string_view op) {
  auto& aliases = engine_->source.reading.aliases;
  const auto meant = find_operator(op, aliases);
  if (!meant) return Diagnostic{.message = cat("unknown operator ", in_quotes(op)), .fix = "operators() lists them"};
  if (trimmed(alias).empty() || find_operator(alias, aliases).value_or(*meant) != *meant) {
    return Diagnostic{.message = cat(in_quotes(alias), " is empty, or already means another operator"),
                      .fix = "choose another spelling"};
  }
  aliases[lowered(trimmed(alias))] = *meant;
  return {};
}

}  // namespace sutra
