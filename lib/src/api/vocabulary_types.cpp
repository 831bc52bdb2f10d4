#include "api/vocabulary_types.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "api/vocabulary_layout.hpp"
#include "bindings/access.hpp"
#include "syntax/json_tree.hpp"
#include "value/literal.hpp"

namespace sutra::detail {
namespace {

/// In the order of TypeKind.
constexpr std::array<std::string_view, 17> type_names{"bool",        "int8",     "int16",  "int32", "int64",  "uint8",
                                                      "uint16",      "uint32",   "uint64", "float", "double", "string",
                                                      "string_view", "c_string", "text",   "json",  "value"};
static_assert(type_names.size() == static_cast<std::size_t>(TypeKind::optional));

const TypeInfo* plain_type(TypeKind kind) {
  if (is_numeric(kind)) return with_number_type(kind, [](auto number) { return type_of<decltype(number)>(); });
  if (kind == TypeKind::string_view) return type_of<std::string_view>();
  if (kind == TypeKind::c_string) return type_of<const char*>();
  if (kind == TypeKind::json) return json_type();
  return kind == TypeKind::value ? type_of<Value>() : type_of<std::string>();
}

/// JSON has no infinity.
Cell finite(Cell number, TypeKind kind) {
  if (number.tag != Tag::real || std::isfinite(number.real())) return number;
  const double most = kind == TypeKind::f32 ? FLT_MAX : DBL_MAX;
  return make_real(std::isnan(number.real()) ? 0 : std::copysign(most, number.real()));
}

}  // namespace

Literal TypeWriter::type(const TypeInfo* info) {
  if (is_same_type(info, type_of<NoGame>())) return nullptr;
  const Shape& shape = shapes_[shapes_.id_of(info)];
  // A type that holds itself is unknown from there on.
  if (std::find(open_.begin(), open_.end(), shape.type) != open_.end()) return "json";
  if (shape.enumerators.empty() && shape.kind < TypeKind::optional)
    return type_names[static_cast<std::size_t>(shape.kind)];
  // Whether two such structs can be compared or copied depends on their being of one type.
  return shape.has_unbound() && !open_.empty() ? listed(shape) : told_apart(shape, spelling(shape));
}

Literal TypeWriter::spelling(const Shape& shape) {
  Literal out = Literal::object();
  if (!shape.enumerators.empty()) {
    const Names names = shape.enumerator_names();
    out.add("enum", Literal::list({names.begin(), names.end()}));
    if (shape.kind != TypeKind::i32) out.add("of", type_names[static_cast<std::size_t>(shape.kind)]);
    add_enum_numbers(out, shape);
    return out;
  }
  if (shape.kind == TypeKind::record) return record(shape);
  if (shape.leads_away()) return link(shape);
  if (shape.kind == TypeKind::map) return out.add("map", type(shape.type->element)).add("key", type(shape.type->key));
  out.add(shape.kind == TypeKind::list ? "list" : "optional", type(shape.type->element));
  return shape.kind == TypeKind::list && !shape.type->side_by_side ? out.add("sideBySide", false) : out;
}

Literal TypeWriter::told_apart(const Shape& shape, Literal spelt) {
  met_.insert(&shape);
  std::vector<const Shape*>& alike = spelt_alike_[to_compact_text(spelt)];
  auto found = std::find(alike.begin(), alike.end(), &shape);
  if (found == alike.end()) found = alike.insert(found, &shape);
  return found != alike.begin() ? spelt.add("distinct", found - alike.begin()) : spelt;
}

Literal TypeWriter::other_types() {
  Literal all;
  for (const ShapeId handle : shapes_.handles()) all.add(type(shapes_[handle].type));
  const auto is_getter = [](const Field& field) { return static_cast<bool>(field.get); };
  for (ShapeId id = 0; id < shapes_.size(); ++id) {
    const Shape& shape = shapes_[id];
    if (!met_.contains(&shape) && std::any_of(shape.fields.begin(), shape.fields.end(), is_getter))
      all.add(listed(shape));
  }
  return all;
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
  if (Literal first = first_values(shape); first.exists()) out.add("new", std::move(first));
  if (shape.has_unbound())
    out.add("unbound",
            Literal::object().add("copies", !shape.copy_loses_members()).add("compares", shape.compares_whole()));
  add_layout(out, shape);
  return out;
}

Literal TypeWriter::plain_value(const Shape& shape, const void* address) const {
  Arena arena;
  const Access access(shapes_, arena);
  if (shape.leads_away() || shape.kind == TypeKind::map) return {};
  if (shape.kind == TypeKind::record && address == nullptr && shape.type->is_aggregate)
    address = access.construct(*shape.type);
  if (address == nullptr && shape.kind != TypeKind::record) {
    if (!shape.enumerators.empty()) return shape.enumerators.front().first;
    if (is_numeric(shape.kind)) return shape.kind == TypeKind::boolean ? Literal(false) : Literal(0);
    if (is_text(shape.kind)) return "";
    return shape.kind == TypeKind::list ? Literal::list() : Literal(nullptr);
  }
  if (shape.kind == TypeKind::optional)
    return shape.type->count(address) > 0 ? plain_value(shapes_[shape.element], shape.type->item(address, 0))
                                          : Literal(nullptr);
  Literal parts = shape.kind == TypeKind::list ? Literal::list() : Literal::object();
  if (shape.kind == TypeKind::list) {
    for (std::size_t i = 0; i < shape.type->count(address); ++i) {
      Literal item = plain_value(shapes_[shape.element], shape.type->item(address, i));
      parts.add(item.exists() ? std::move(item) : Literal(nullptr));
    }
    return parts;
  }
  if (shape.kind != TypeKind::record) return Value(finite(access.load(shapes_.id_of(shape.type), address), shape.kind));
  for (const Field& field : shape.fields) {
    // A getter may not be ready for an object that the game did not make.
    Literal value;
    if (!field.get)
      value = plain_value(shapes_[field.shape], address != nullptr ? at_offset(address, field.offset) : nullptr);
    if (field.has_base) value = address != nullptr ? Literal(Value(access.field(field, address, true))) : Literal(0);
    if (value.exists()) parts.add(field.name, std::move(value));
  }
  return parts;
}

Literal TypeWriter::first_values(const Shape& shape) const {
  Literal first;
  Literal all = plain_value(shape, nullptr);
  for (const Literal& value : Inside::items(all)) {
    const Literal blank = plain_value(shapes_[shape.find(Inside::key(value))->shape], nullptr);
    const bool is_zero = Inside::scalar(value).is_number() && !truthy(Inside::scalar(value));
    if (Inside::scalar(blank).is_number() ? !is_zero : to_compact_text(value) != to_compact_text(blank))
      first.add(Inside::key(value), value);
  }
  return first;
}

Literal TypeWriter::listed(const Shape& shape) {
  met_.insert(&shape);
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
  for (std::size_t i = 0; i < listed_.size(); ++i) {
    const Shape& shape = shapes_[shapes_.id_of(listed_[i])];
    all.add(told_apart(shape, record(shape)));
  }
  return all;
}

VocabularyTypes::VocabularyTypes(const JsonText& listed, Purpose purpose, Report& report) : purpose_(purpose) {
  for (std::size_t i = 0; i < listed.size(); ++i) {
    MadeType& made = make(listed[i]);
    make_struct_type(made);
    listed_.push_back(&made);
    structs_.emplace(&made, Struct{&made, listed[i]});
  }
  for (const TypeInfo* type : listed_) read_fields(structs_.at(type), report);
}

const TypeInfo* VocabularyTypes::read(const JsonText& json, Report& report) {
  if (json.kind() == Value::Kind::null) return type_of<NoGame>();
  const auto named = std::find(type_names.begin(), type_names.end(), json.scalar().as<std::string_view>());
  const auto known = purpose_ == Purpose::compiling ? spellings_.find(json.to_string()) : spellings_.end();
  if (known != spellings_.end()) return known->second;
  if (named != type_names.end() && *named == "text" && purpose_ == Purpose::compiling) {
    MadeType& made = make(json);
    made.kind = TypeKind::text;
    made.size = sizeof(std::string);
    return &made;
  }
  if (named != type_names.end()) return plain_type(static_cast<TypeKind>(named - type_names.begin()));
  if (const auto index = json["type"].scalar().as<std::size_t>(SIZE_MAX); index < listed_.size()) return listed_[index];
  if (json["handle"].exists()) return handle(json, report);
  MadeType& made = make(json);
  if (json["enum"].exists()) {
    make_enum(made, json);
  } else if (json["pointer"].exists()) {
    make_pointer_type(made, read(json["pointer"], report));
    made.const_items = static_cast<bool>(json["const"].scalar());
  } else if (json["map"].exists()) {
    make_map_type(made, read(json["map"], report));
    made.key = read(json["key"], report);
    // An id that is a struct is known by its bytes alone.
    if (made.key->kind > TypeKind::text) made.key = type_of<std::uint64_t>();
  } else if (const bool is_list = json["list"].exists(); is_list || json["optional"].exists()) {
    make_list_type(made, is_list ? TypeKind::list : TypeKind::optional,
                   read(json[is_list ? "list" : "optional"], report));
    made.side_by_side = purpose_ == Purpose::compiling && is_list && json["sideBySide"].scalar().as<bool>(true);
  } else {
    if (!json["fields"].exists())
      report.add(
          json.error("this is not a type of a vocabulary", "write the file again with vocabulary() in the game"));
    make_struct_type(made);
    read_fields(structs_.emplace(&made, Struct{&made, json}).first->second, report);
  }
  shapes.intern(&made);
  return &made;
}

const TypeInfo* VocabularyTypes::opaque(const JsonText& json) {
  MadeType& made = types_.emplace_back();
  make_struct_type(made);
  return take_layout(made, json) ? &made : nullptr;
}

void VocabularyTypes::make_enum(MadeType& made, const JsonText& json) {
  const bool is_exact = purpose_ == Purpose::compiling;
  const auto kind = static_cast<TypeKind>(
      std::find(type_names.begin(), type_names.end(), json["of"].scalar().as<std::string_view>("")) -
      type_names.begin());
  make_number_type(made, is_exact && kind <= TypeKind::u64 ? kind : TypeKind::i32);
  std::vector<std::pair<std::string, Cell>> all;
  for (std::size_t i = 0; i < json["enum"].size(); ++i) {
    const Cell number = Inside::cell(json["numbers"][i].scalar());
    const bool is_given = is_exact && (number.tag == Tag::integer || number.tag == Tag::big);
    const Cell value = is_given ? Cell{number.tag, Origin::other, 0, number.bits} : make_unsigned(i);
    all.emplace_back(json["enum"][i].scalar().as<std::string_view>(),
                     made.kind == TypeKind::boolean ? make_boolean(value.bits != 0) : value);
  }
  shapes.set_enumerators(&made, std::move(all));
}

const TypeInfo* VocabularyTypes::handle(const JsonText& json, Report& report) {
  const auto name = json["name"].scalar().as<std::string>();
  if (const auto known = handles_.find(name); known != handles_.end()) return known->second;
  MadeType& made = make(json);
  make_number_type(made, TypeKind::u64);
  handles_[name] = &made;
  HandleInfo info{name, read(json["handle"], report), static_cast<bool>(json["const"].scalar())};
  if (json["takesNull"].scalar()) info.none = 0;
  shapes.add_handle(&made, std::move(info));
  return &made;
}

MadeType& VocabularyTypes::make(const JsonText& json) {
  MadeType& made = types_.emplace_back();
  spelt_as_[&made] = spellings_.try_emplace(json.to_string(), &made).first->second;
  const JsonText unbound = purpose_ != Purpose::running ? json["unbound"] : JsonText();
  made.copies_as_bytes = static_cast<bool>(unbound["copies"].scalar());
  // A gap at its start stands for its unbound members. Without one, its members begin past every field.
  made.members_begin = unbound.exists() ? 0 : SIZE_MAX;
  made.members_end = 1;
  if (unbound["compares"].scalar()) made.functions.equals = [](void*, const void*, const void*) { return false; };
  return made;
}

void VocabularyTypes::read_fields(Struct& owner, Report& report) {
  each_item(owner.written["fields"], [&](const JsonText& field) { owner.fields.push_back(read(field, report)); });
}

bool VocabularyTypes::lay_out(Struct& owner, std::size_t depth) {
  if (owner.layout != Struct::Layout::none || depth > limits::depth) return owner.layout == Struct::Layout::done;
  owner.layout = Struct::Layout::begun;
  const auto names_under = [&owner](std::string_view key) {
    std::set<std::string> names;
    each_item(owner.written[key], [&](const JsonText& name) { names.insert(name.scalar().as<std::string>()); });
    return names;
  };
  const bool has_layout = purpose_ == Purpose::compiling && take_layout(*owner.type, owner.written);
  const std::set<std::string> read_only = names_under("readOnly");
  const std::set<std::string> attributes = names_under("attributes");
  std::vector<FieldInfo> fields;
  for (std::size_t i = 0; i < owner.fields.size(); ++i) {
    const auto held = structs_.find(owner.fields[i]);
    if ((held != structs_.end() && !lay_out(held->second, depth + 1)) || owner.type->size > limits::value_bytes)
      return false;
    FieldInfo info{.name = std::string(owner.written["fields"][i].key()), .type = owner.fields[i]};
    info.writable = !read_only.contains(info.name);
    info.has_base = attributes.contains(info.name);
    info.plain_copy = info.has_base;
    info.offset = has_layout ? 0 : add_part(*owner.type, info.type);
    // With no modifiers, an attribute is its base.
    if (info.has_base)
      info.get = [offset = info.offset](const void* object, void*, void*, bool) { return at_offset(object, offset); };
    if (purpose_ == Purpose::compiling && !take_field_layout(info, *owner.type, owner.written)) return false;
    fields.push_back(std::move(info));
  }
  shapes.add_fields(owner.type, fields);
  owner.layout = Struct::Layout::done;
  return true;
}

void VocabularyTypes::finish(Report& report) {
  for (const MadeType& type : types_) {
    shapes.intern(&type);
    const auto found = structs_.find(&type);
    if (found != structs_.end() && !lay_out(found->second, 0))
      return report.add(found->second.written.error("this struct holds itself, is too large, or has a field outside it",
                                                    "write the file again with vocabulary() in the game"));
  }
}

bool VocabularyTypes::are_alike(const TypeInfo* a, const TypeInfo* b) const {
  return is_same_type(a, b) || (spelt_as_.contains(a) && spelt_as_.contains(b) && spelt_as_.at(a) == spelt_as_.at(b));
}

JsonText VocabularyTypes::first_values(const TypeInfo* type) const {
  const auto found = structs_.find(type);
  return found != structs_.end() ? found->second.written["new"] : JsonText();
}

}  // namespace sutra::detail
