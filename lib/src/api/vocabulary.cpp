#include "api/vocabulary.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "document/json_writer.hpp"

namespace sutra::detail {
namespace {

/// In the order of TypeKind.
constexpr std::array<std::string_view, 16> type_names{"bool",        "int8",     "int16",  "int32", "int64",  "uint8",
                                                      "uint16",      "uint32",   "uint64", "float", "double", "string",
                                                      "string_view", "c_string", "json",   "value"};

class TypeWriter {
 public:
  explicit TypeWriter(const Shapes& shapes) : shapes_(shapes) {}

  Literal type(const TypeInfo* info) {
    if (info == type_of<NoGame>()) return nullptr;
    const Shape& shape = shapes_[shapes_.id_of(info)];
    // A type that holds itself is unknown from there on.
    if (std::find(open_.begin(), open_.end(), info) != open_.end()) return "json";
    if (!shape.enumerators.empty()) {
      const Names names = shape.enumerator_names();
      return Literal::object().add("enum", Literal::list({names.begin(), names.end()}));
    }
    if (shape.kind < TypeKind::optional) return type_names[static_cast<std::size_t>(shape.kind)];
    if (shape.kind != TypeKind::record)
      return Literal::object().add(shape.kind == TypeKind::list ? "list" : "optional", type(info->element));
    open_.push_back(info);
    Literal fields = Literal::object();
    Literal read_only = Literal::list();
    for (const Field& field : shape.fields) {
      fields.add(field.name, type(field.type));
      if (!field.writable) read_only.add(field.name);
    }
    open_.pop_back();
    return Literal::object().add("fields", std::move(fields)).add("readOnly", std::move(read_only));
  }

 private:
  const Shapes& shapes_;
  std::vector<const TypeInfo*> open_;
};

class TypeReader {
 public:
  TypeReader(StandInGame& game, Report& report) : types_(game.types), report_(report) {}

  const TypeInfo* type(const JsonText& json) {
    if (json.kind() == Value::Kind::null) return type_of<NoGame>();
    if (json.scalar() == "json") return json_type();
    TypeInfo& info = types_.emplace_back(TypeInfo{.size = std::size_t{1} << 30U});
    const auto named = std::find(type_names.begin(), type_names.end(), json.scalar().as<std::string_view>());
    if (named != type_names.end()) {
      info.kind = static_cast<TypeKind>(named - type_names.begin());
    } else if (const JsonText names = json["enum"]; names.exists()) {
      info.kind = TypeKind::i32;
      for (std::size_t i = 0; i < names.size(); ++i)
        shapes.add_enumerator(&info, names[i].scalar().as<std::string_view>(), make_unsigned(i));
    } else if (json["list"].exists() || json["optional"].exists()) {
      info.kind = json["list"].exists() ? TypeKind::list : TypeKind::optional;
      info.element = type(json["list"].exists() ? json["list"] : json["optional"]);
      info.resize = [](void*, std::size_t) {};
    } else if (json["fields"].exists()) {
      fields(info, json);
    } else {
      report_.add(
          json.error("this is not a type of a vocabulary", "write the file again with vocabulary() in the game"));
    }
    shapes.intern(&info);
    return &info;
  }

  Shapes shapes;

 private:
  void fields(const TypeInfo& owner, const JsonText& json) {
    for (std::size_t i = 0; i < json["fields"].size(); ++i) {
      const JsonText field = json["fields"][i];
      bool writable = true;
      for (std::size_t j = 0; j < json["readOnly"].size(); ++j)
        writable = writable && json["readOnly"][j].scalar() != field.key();
      // The offsets only have to differ, along any path.
      shapes.add_field(
          &owner,
          {.name = std::string(field.key()), .type = type(field), .writable = writable, .offset = 8 * types_.size()});
    }
  }

  std::deque<TypeInfo>& types_;
  Report& report_;
};

template <class F>
void each(const JsonText& json, F visit) {
  for (std::size_t i = 0; i < json.size(); ++i) visit(json[i]);
}

}  // namespace

std::string write_vocabulary(const Engine& engine) {
  const Bindings& bindings = engine.bindings;
  TypeWriter writer(bindings.shapes);
  Literal out = Literal::object().add("vocabulary", vocabulary_format_version);
  out.add("entity", writer.type(bindings.types.entity)).add("entityIsConst", !bindings.types.entity_writable);
  out.add("game", writer.type(bindings.types.game)).add("gameIsConst", !bindings.types.game_writable);
  for (const Table table : all_tables) {
    Literal defined = Literal::object();
    for (const auto& [name, definition] : engine.source.supplied[table]) {
      Literal written = write_definition(definition, true);
      if (definition.behavior) written.add("keys", write_document(*definition.block, true));
      if (table == Table::functions && definition.callback) {
        Literal parameters = Literal::list();
        for (const TypeInfo* parameter : definition.callback->parameters) parameters.add(writer.type(parameter));
        written.add("parameters", std::move(parameters)).add("result", writer.type(definition.callback->result));
      }
      defined.add(name, std::move(written));
    }
    out.add(plural(table), std::move(defined));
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
  return to_pretty_text(out.add("values", names_of(bindings.values))
                            .add("tasks", names_of(bindings.tasks))
                            .add("listeners", std::move(listeners)));
}

StandInGame read_vocabulary(const JsonText& json, const Engine& like, Report& report) {
  StandInGame game;
  if (json["vocabulary"].scalar() != vocabulary_format_version) {
    report.add(
        json.error("this is not a vocabulary, or is one of a newer Sutra", "write it with vocabulary() in the game"));
    return game;
  }
  TypeReader types(game, report);
  const SubjectTypes subject{types.type(json["entity"]), types.type(json["game"]), !json["entityIsConst"].scalar(),
                             !json["gameIsConst"].scalar()};
  auto engine = std::make_unique<Engine>(subject);
  engine->source.reading = like.source.reading;
  engine->source.overrides = like.source.overrides;
  const auto callback = [&](const JsonText& signature) {
    Callback made{.result = signature["result"].exists() ? types.type(signature["result"]) : json_type()};
    each(signature["parameters"], [&](const JsonText& parameter) { made.parameters.push_back(types.type(parameter)); });
    return std::make_shared<Callback>(std::move(made));
  };
  Reader reader(engine->source.reading, report);
  for (const Table table : all_tables) {
    each(json[plural(table)], [&](const JsonText& written) {
      Definition definition;
      reader.read_definition(definition, table, json_ref_of(written), nullptr);
      if (definition.declared && table != Table::behaviors) definition.callback = callback(written);
      if (definition.declared && table == Table::behaviors) {
        definition.behavior = std::make_shared<BehaviorInfo>();
        writable(definition.block);
        if (written["keys"].exists())
          reader.read_block(writable(definition.block), json_ref_of(written["keys"]), nullptr, Role::behavior);
      }
      engine->source.supplied[table][std::string(written.key())] = std::move(definition);
    });
  }
  each(json["values"],
       [&](const JsonText& name) { engine->bindings.values[name.scalar().as<std::string>()] = callback({}); });
  each(json["tasks"], [&](const JsonText& name) { engine->bindings.tasks[name.scalar().as<std::string>()]; });
  each(json["listeners"], [&](const JsonText& listener) {
    engine->listeners->add({.name = listener["action"].scalar().as<std::string>(),
                            .data_type = listener["data"].exists() ? types.type(listener["data"]) : nullptr});
  });
  engine->bindings.shapes.merge(types.shapes);
  engine->bindings.shapes.intern(json_type());
  if (!report.has_errors()) game.engine = std::move(engine);
  return game;
}

}  // namespace sutra::detail
