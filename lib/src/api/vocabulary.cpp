#include "api/vocabulary.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "document/json_writer.hpp"

namespace sutra::detail {
namespace {

/// The key "values" is for the callbacks in a node's data, so named values have another key.
std::string_view vocabulary_key(Table table) { return table == Table::values ? "namedValues" : plural(table); }

/// What a callback gives, and how it is called.
Literal signature_of(const Callback& callback, TypeWriter& writer) {
  Literal out = Literal::object().add("result", writer.type(callback.result));
  if (callback.wants_node) out.add("takesNode", true);
  return callback.gives_pointer ? out.add("givesPointer", true) : out;
}

/// Of the conditions that give more than a bool, or of the maps that give a copy.
Literal unusual_signatures(const Definitions& definitions, const TypeInfo* usual_result, TypeWriter& writer) {
  Literal all;
  for (const auto& [name, definition] : definitions) {
    const Callback* callback = definition.callback.get();
    if (callback != nullptr &&
        (!is_same_type(callback->result, usual_result) || callback->wants_node || callback->gives_pointer))
      all.add(name, signature_of(*callback, writer));
  }
  return all;
}

constexpr std::array<std::string_view, 3> missing_property_words{"allow", "warn", "fail"};

void add_declarations(Literal& out, const Engine& engine, TypeWriter& writer) {
  const Bindings& bindings = engine.bindings;
  const auto add_if_any = [&out](std::string_view key, Literal value) {
    if (value.exists()) out.add(key, std::move(value));
  };
  Literal tasks;
  for (const auto& [name, task] : bindings.tasks) {
    Literal structs;
    if (task.data != nullptr) structs.add("data", writer.type(task.data));
    if (task.outputs != nullptr) structs.add("outputs", writer.type(task.outputs));
    if (task.state != nullptr)
      structs.add("state", Literal::object().add("size", task.state->size).add("align", task.state->align));
    if (structs.exists()) tasks.add(name, std::move(structs));
  }
  add_if_any("taskTypes", std::move(tasks));
  Literal events;
  for (const auto& [name, data] : bindings.events) events.add(name, writer.type(data));
  add_if_any("events", std::move(events));
  Literal values;
  for (const auto& [name, value] : bindings.values) values.add(name, signature_of(*value, writer));
  add_if_any("valueTypes", std::move(values));
  add_if_any("conditionTypes", unusual_signatures(engine.source.supplied[Table::conditions], type_of<bool>(), writer));
  add_if_any("mapTypes", unusual_signatures(engine.source.supplied[Table::maps], nullptr, writer));
  if (bindings.missing != MissingProperty::allow)
    out.add("missingProperty", missing_property_words[static_cast<std::size_t>(bindings.missing)]);
  Literal descriptions;
  for (const auto& [name, text] : bindings.descriptions) descriptions.add(name, text);
  add_if_any("descriptions", std::move(descriptions));
  add_if_any("otherTypes", writer.other_types());
  add_if_any("types", writer.listed_types());
}

}  // namespace

std::string write_vocabulary(const Engine& engine) {
  const Bindings& bindings = engine.bindings;
  TypeWriter writer(bindings.shapes);
  Literal out = Literal::object().add("vocabulary", vocabulary_format_version);
  out.add("entity", writer.type(bindings.types.entity)).add("entityIsConst", !bindings.types.entity_writable);
  out.add("game", writer.type(bindings.types.game)).add("gameIsConst", !bindings.types.game_writable);
  for (const Table table : all_tables) {
    if (table == Table::values && engine.source.supplied[table].empty()) continue;
    Literal defined = Literal::object();
    for (const auto& [name, definition] : engine.source.supplied[table]) {
      Literal written = write_definition(definition, true);
      if (definition.behavior) written.add("keys", write_document(*definition.block, true));
      if (definition.behavior && !definition.behavior->events.empty())
        written.add("hears", Literal::list({definition.behavior->events.begin(), definition.behavior->events.end()}));
      if (table == Table::functions && definition.callback) {
        Literal parameters = Literal::list();
        for (const TypeInfo* parameter : definition.callback->parameters) parameters.add(writer.type(parameter));
        written.add("parameters", std::move(parameters)).add("result", writer.type(definition.callback->result));
      }
      defined.add(name, std::move(written));
    }
    out.add(vocabulary_key(table), std::move(defined));
  }
  const auto names_of = [](const auto& table) {
    Literal names = Literal::list();
    for (const auto& [name, bound] : table) names.add(name);
    return names;
  };
  Literal listeners = Literal::list();
  for (const ListenerInfo* listener : engine.listeners->all()) {
    if (listener->hears != ListenerInfo::Hears::one) continue;
    Literal entry = Literal::object().add("action", listener->name);
    listeners.add(listener->data_type != nullptr ? entry.add("data", writer.type(listener->data_type)) : entry);
  }
  out.add("values", names_of(bindings.values))
      .add("tasks", names_of(bindings.tasks))
      .add("listeners", std::move(listeners));
  add_declarations(out, engine, writer);
  return to_pretty_text(out);
}

Vocabulary take_vocabulary(Engine& engine, const JsonText& json, Purpose purpose, Report& report) {
  if (const int version = json["vocabulary"].scalar().as<int>(0); version < 1 || version > vocabulary_format_version) {
    report.add(
        json.error("this is not a vocabulary, or is one of a newer Sutra", "write it with vocabulary() in the game"));
    return {};
  }
  Vocabulary made{std::make_unique<VocabularyTypes>(json["types"], purpose, report), {}};
  const auto type_of = [&](const JsonText& type) { return made.types->read(type, report); };
  const auto type_if_any = [&](const JsonText& type) { return type.exists() ? type_of(type) : nullptr; };
  const auto callback = [&](const JsonText& signature) {
    Callback stand_in{.result = signature["result"].exists() ? type_of(signature["result"]) : json_type()};
    stand_in.wants_node = static_cast<bool>(signature["takesNode"].scalar());
    stand_in.gives_pointer = static_cast<bool>(signature["givesPointer"].scalar());
    each_item(signature["parameters"], [&](const JsonText& each) { stand_in.parameters.push_back(type_of(each)); });
    return std::make_shared<Callback>(std::move(stand_in));
  };
  const bool compiles = purpose == Purpose::compiling;
  const bool has_stand_ins = purpose != Purpose::running;
  const auto exact_callback = [&](Table table, const JsonText& written) {
    if (table != Table::conditions && table != Table::maps) return callback(written);
    const JsonText unusual = json[table == Table::maps ? "mapTypes" : "conditionTypes"][written.key()];
    if (unusual.exists()) return callback(unusual);
    return std::make_shared<Callback>(Callback{.result = table == Table::maps ? nullptr : detail::type_of<bool>()});
  };
  if (compiles) each_item(json["otherTypes"], type_of);
  Bindings bindings{
      {type_of(json["entity"]), type_of(json["game"]), !json["entityIsConst"].scalar(), !json["gameIsConst"].scalar()}};
  PerTable<Definitions> supplied;
  Reader reader(engine.source.reading, report);
  for (const Table table : all_tables) {
    each_item(json[vocabulary_key(table)], [&](const JsonText& written) {
      Definition& definition = supplied[table][std::string(written.key())];
      reader.read_definition(definition, table, json_ref_of(written), nullptr);
      if (!definition.declared) return;
      if (table != Table::behaviors) {
        const auto signature = compiles ? exact_callback(table, written) : callback(written);
        bindings.intern_types_of(*signature);
        if (table == Table::functions) made.results[std::string(written.key())] = signature->result;
        if (has_stand_ins) definition.callback = signature;
      } else if (has_stand_ins) {
        BehaviorInfo behavior;
        each_item(written["hears"],
                  [&](const JsonText& event) { behavior.events.push_back(event.scalar().as<std::string>("")); });
        definition.behavior = std::make_shared<BehaviorInfo>(std::move(behavior));
        writable(definition.block);
        if (written["keys"].exists())
          reader.read_block(writable(definition.block), json_ref_of(written["keys"]), nullptr, Role::behavior);
      }
    });
  }
  each_item(json["values"], [&](const JsonText& value) {
    const auto name = value.scalar().as<std::string>();
    const auto signature = callback(json["valueTypes"][name]);
    bindings.intern_types_of(*signature);
    made.results[name] = signature->result;
    if (has_stand_ins) bindings.values[name] = signature;
  });
  each_item(json["tasks"], [&](const JsonText& task) {
    const auto name = task.scalar().as<std::string_view>();
    const JsonText structs = json["taskTypes"][name];
    bindings.add_task(name, {.state = compiles ? made.types->opaque(structs["state"]) : nullptr,
                             .data = type_if_any(structs["data"]),
                             .outputs = type_if_any(structs["outputs"])});
  });
  each_item(json["events"], [&](const JsonText& event) {
    bindings.shapes.intern(bindings.events[std::string(event.key())] = type_of(event));
  });
  each_item(json["descriptions"], [&](const JsonText& text) {
    bindings.descriptions[std::string(text.key())] = text.scalar().as<std::string>();
  });
  std::vector<ListenerInfo> listeners;
  each_item(json["listeners"], [&](const JsonText& listener) {
    listeners.push_back({.function = [](void*, void*, const Event&, const void*) {},
                         .name = listener["action"].scalar().as<std::string>(),
                         .data_type = type_if_any(listener["data"])});
  });
  made.types->finish(report);
  if (report.has_errors()) return {};

  engine.bindings.types = bindings.types;
  for (std::size_t i = 0; i < missing_property_words.size() && compiles; ++i) {
    if (json["missingProperty"].scalar().as<std::string_view>("") == missing_property_words[i])
      engine.bindings.missing = static_cast<MissingProperty>(i);
  }
  engine.bindings.shapes.merge(made.types->shapes);
  engine.bindings.merge(bindings);
  for (const TypeInfo* type : {bindings.types.entity, bindings.types.game, json_type(), detail::type_of<NoGame>()})
    engine.bindings.shapes.intern(type);
  engine.source.supplied = std::move(supplied);
  for (ListenerInfo& listener : listeners) engine.listeners->add(std::move(listener));
  engine.changed();
  return made;
}

}  // namespace sutra::detail
