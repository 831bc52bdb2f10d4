#include "api/vocabulary_types.hpp"

#include <algorithm>
#include <array>

namespace sutra::detail {
namespace {

/// In the order of TypeKind.
constexpr std::array<std::string_view, 17> type_names{"bool",        "int8",     "int16",  "int32", "int64",  "uint8",
                                                      "uint16",      "uint32",   "uint64", "float", "double", "string",
                                                      "string_view", "c_string", "string", "json",  "value"};
static_assert(type_names.size() == static_cast<std::size_t>(TypeKind::optional));

}  // namespace

Literal TypeWriter::type(const TypeInfo* info) {
  if (info == type_of<NoGame>()) return nullptr;
  const Shape& shape = shapes_[shapes_.id_of(info)];
  // A type that holds itself is unknown from there on.
  if (std::find(open_.begin(), open_.end(), info) != open_.end()) return "json";
  if (!shape.enumerators.empty()) {
    const Names names = shape.enumerator_names();
    return Literal::object().add("enum", Literal::list({names.begin(), names.end()}));
  }
  if (shape.kind < TypeKind::optional) return type_names[static_cast<std::size_t>(shape.kind)];
  // Whether two such structs can be compared or copied depends on their being of one type.
  if (shape.has_unbound() && !open_.empty()) return listed(shape);
  if (shape.kind == TypeKind::record) return record(shape);
  if (shape.leads_away()) return link(shape);
  if (shape.kind != TypeKind::map)
    return Literal::object().add(shape.kind == TypeKind::list ? "list" : "optional", type(info->element));
  return Literal::object().add("map", type(info->element)).add("key", type(info->key));
}

Literal TypeWriter::record(const Shape& shape) {
  open_.push_back(shape.type);
  Literal fields = Literal::object();
  Literal read_only = Literal::list();
  Literal attributes;
  for (const Field& field : shape.fields) {
    fields.add(field.name, type(field.type));
    if (!field.writable) read_only.add(field.name);
    if (field.has_base) attributes.add(field.name);
  }
  open_.pop_back();
  Literal out = Literal::object().add("fields", std::move(fields)).add("readOnly", std::move(read_only));
  if (attributes.exists()) out.add("attributes", std::move(attributes));
  if (shape.has_unbound())
    out.add("unbound",
            Literal::object().add("copies", !shape.copy_loses_members()).add("compares", shape.compares_whole()));
  return out;
}

Literal TypeWriter::listed(const Shape& shape) {
  auto found = std::find(listed_.begin(), listed_.end(), shape.type);
  if (found == listed_.end()) found = listed_.insert(found, shape.type);
  return Literal::object().add("type", found - listed_.begin());
}

Literal TypeWriter::link(const Shape& shape) {
  const Shape& target = shapes_[shape.element];
  Literal to;
  if (target.kind == TypeKind::record) {
    to = listed(target);
  } else {
    open_.push_back(shape.type);
    to = type(target.type);
    open_.pop_back();
  }
  Literal out = Literal::object().add(shape.is_pointer() ? "pointer" : "handle", std::move(to));
  if (!shape.is_pointer()) out.add("name", shape.handle.name);
  if (shape.handle.none) out.add("takesNull", true);
  return shape.has_const_items() ? out.add("const", true) : out;
}

Literal TypeWriter::listed_types() {
  Literal all;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t i = 0; i < listed_.size(); ++i) all.add(record(shapes_[shapes_.id_of(listed_[i])]));
  return all;
}

TypeReader::TypeReader(const JsonText& listed, std::deque<TypeInfo>& types, Report& report)
    : types_(types), report_(report) {
  for (std::size_t i = 0; i < listed.size(); ++i) listed_.push_back(&make(listed[i]));
  for (std::size_t i = 0; i < listed.size(); ++i) fields(*listed_[i], listed[i]);
}

const TypeInfo* TypeReader::type(const JsonText& json) {
  if (json.kind() == Value::Kind::null) return type_of<NoGame>();
  if (json.scalar() == "json") return json_type();
  if (const auto index = json["type"].scalar().as<std::size_t>(SIZE_MAX); index < listed_.size()) return listed_[index];
  if (json["handle"].exists()) return handle(json);
  TypeInfo& info = make(json);
  const auto holds = [&](std::string_view key, TypeKind kind) {
    if (!json[key].exists()) return false;
    info.kind = kind;
    info.element = type(json[key]);
    info.resize = [](void*, std::size_t) {};
    return true;
  };
  const auto named = std::find(type_names.begin(), type_names.end(), json.scalar().as<std::string_view>());
  if (named != type_names.end()) {
    info.kind = static_cast<TypeKind>(named - type_names.begin());
  } else if (const JsonText names = json["enum"]; names.exists()) {
    info.kind = TypeKind::i32;
    for (std::size_t i = 0; i < names.size(); ++i)
      shapes.add_enumerator(&info, names[i].scalar().as<std::string_view>(), make_unsigned(i));
  } else if (holds("pointer", TypeKind::optional)) {
    info.points = Points::raw;
    info.const_items = static_cast<bool>(json["const"].scalar());
    info.resize = nullptr;
  } else if (holds("map", TypeKind::map)) {
    info.key = type(json["key"]);
    info.insert = [](void* map, MapKey) { return map; };
  } else if (json["fields"].exists()) {
    fields(info, json);
  } else if (!holds("list", TypeKind::list) && !holds("optional", TypeKind::optional)) {
    report_.add(json.error("this is not a type of a vocabulary", "write the file again with vocabulary() in the game"));
  }
  shapes.intern(&info);
  return &info;
}

const TypeInfo* TypeReader::handle(const JsonText& json) {
  const auto name = json["name"].scalar().as<std::string>();
  if (const auto known = handles_.find(name); known != handles_.end()) return known->second;
  const TypeInfo* made = handles_[name] = &types_.emplace_back(TypeInfo{.size = sizeof(std::uint64_t)});
  HandleInfo info{name, type(json["handle"]), static_cast<bool>(json["const"].scalar())};
  if (json["takesNull"].scalar()) info.none = 0;
  shapes.add_handle(made, std::move(info));
  return made;
}

TypeInfo& TypeReader::make(const JsonText& json) {
  const JsonText unbound = json["unbound"];
  // A gap at its start stands for its unbound members. Without one, its members begin past every field.
  TypeInfo& made = types_.emplace_back(TypeInfo{.size = std::size_t{1} << 30U,
                                                .copies_as_bytes = static_cast<bool>(unbound["copies"].scalar()),
                                                .members_begin = unbound.exists() ? 0 : SIZE_MAX,
                                                .members_end = 1});
  if (unbound["compares"].scalar()) made.equals = [](const void*, const void*) { return false; };
  return made;
}

void TypeReader::fields(const TypeInfo& owner, const JsonText& json) {
  each_item(json["fields"], [&](const JsonText& field) {
    const auto is_among = [&](std::string_view key) {
      bool found = false;
      each_item(json[key], [&](const JsonText& name) { found = found || name.scalar() == field.key(); });
      return found;
    };
    // The offsets only have to differ, along any path.
    FieldInfo info{.name = std::string(field.key()),
                   .type = type(field),
                   .writable = !is_among("readOnly"),
                   .has_base = is_among("attributes"),
                   .offset = offset_ += 8};
    if (info.has_base) info.get = [](const void*, void*, void* storage, bool) { return storage; };
    shapes.add_field(&owner, std::move(info));
  });
}

}  // namespace sutra::detail
