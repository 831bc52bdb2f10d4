// Puts what a scenario writes into the world, and holds it to the types there.
#include "base/text.hpp"
#include "bindings/access.hpp"
#include "scenario/world.hpp"
#include "value/json.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it works on the bindings' own records.
using sutra::JsonText;
using sutra::Literal;
using Kind = sutra::Value::Kind;

namespace {

constexpr std::size_t most_levels = 1024;
constexpr std::size_t most_new_levels = 16;
constexpr std::size_t most_new_parts = 100'000;

std::string called(const JsonText& value) { return value.key().empty() ? "this" : in_quotes(value.key()); }

bool has_handles(const JsonText& value) { return value.text().find("$handle") != std::string_view::npos; }

/// Any other key of a struct is meant as a field, even one that would be a note in a rule file.
bool is_remark(std::string_view key) { return key == "comment" || key.starts_with("x-"); }

}  // namespace

void World::refuse(sutra::Diagnostic error, Advice fix) {
  if (errors_.size() < sutra::limits::diagnostics) errors_.add(advised(std::move(error), std::move(fix)));
}

std::uint64_t World::read_handle(const JsonText& written, const TypeInfo* target) {
  const JsonText path = written["$handle"];
  const auto text = path.scalar().as<std::string_view>("");
  const Names steps = split_property(text);
  const bool is_saved = text.starts_with('#') && links_by_path_.contains(text);
  if (!is_saved && (steps.empty() || (steps.front() != "game" && steps.front() != "entities") || written.size() > 1)) {
    refuse(path.error(R"("$handle" takes a path that starts with game or entities, and stands alone in its object)"),
           R"(for example {"$handle": "game.actors.bob"} or {"$handle": "entities[1]"})");
    return 0;
  }
  if (has_one_place_ && !is_saved && steps.front() == "entities") {
    refuse(path.error("these entities are read one at a time, so a handle cannot lead to one"),
           "write them as one list, or add --final");
    return 0;
  }
  const std::uint64_t link = link_to(is_saved ? std::string(text) : path_of(steps));
  new_handles_.push_back({link, target, path});
  return link;
}

Literal World::untyped_value(const JsonText& value, bool in_json) {
  if (!has_handles(value) || value.kind() < Kind::list) return value;
  if (!value["$handle"].exists()) {
    Literal parts = value.kind() == Kind::list ? Literal::list() : Literal::object();
    for (std::size_t i = 0; i < value.size(); ++i)
      value.kind() == Kind::list ? parts.add(untyped_value(value[i], in_json))
                                 : parts.add(value[i].key(), untyped_value(value[i], in_json));
    return parts;
  }
  // Nothing says which kind of handle it is, so it is the one for what it leads to.
  const Spot target = in_json ? Spot() : opened(at_path(value["$handle"].scalar().as<std::string_view>("")));
  ShapeId kind = json_handle_;
  for (const ShapeId id : shapes().handles()) {
    if (target.address != nullptr && kind == json_handle_ && is_of_type(target, shapes()[id].handle.target)) kind = id;
  }
  return sutra::Value(make_handle(kind, read_handle(value, shapes()[kind].handle.target)));
}

void World::put_link(const Spot& spot, const JsonText& value) {
  const Shape& shape = shapes()[spot.shape];
  const TypeInfo* target = shapes()[shape.element].type;
  std::uint64_t handle = 0;
  if (value["$handle"].exists()) {
    handle = keep_displaced(spot, value);
    if (handle == 0) handle = read_handle(value, target);
    restore_object(handle, shape.element);
  } else if (value.kind() == Kind::number && !shape.is_pointer()) {
    refuse(value.error(cat(called(value), " is a handle in the game, and no number means anything here")),
           R"(write {"$handle": "entities[0]"} with the path of what it leads to, or null)");
  } else if (value.kind() != Kind::null) {
    const std::string path = !spot.path.empty() ? spot.path : cat("#", std::to_string(links_.size()));
    handle = link_to(path);
    OwnedObject object(*target);
    put({shape.element, object.get(), spot.path}, value);
    link_at(handle) = {path, std::move(object), shape.element};
  }
  if (!shape.is_pointer()) return store_as(spot.address, handle);
  auto& pointer = *static_cast<MadePointer*>(spot.address);
  pointer.link = handle;
  pointer.find = [this, handle, target] { return follow(handle, target); };
}

void World::put_scalar(const Spot& spot, const JsonText& value) {
  const Shape& shape = shapes()[spot.shape];
  Arena scratch;
  Arena& arena = shape.kind == TypeKind::string || is_numeric(shape.kind) ? scratch : texts_;
  const Access access(shapes(), arena);
  const Cell cell = access.freeze(constant_of(*json_ref_of(value), scratch)).value_or(make_null());
  if (cell.tag == Tag::null && shape.kind == TypeKind::c_string) return store_as<const char*>(spot.address, nullptr);
  const bool is_whole = shape.kind < TypeKind::f32;
  const Refusal refusal = is_whole && has_fraction(cell) ? cat("it takes ", describe(shape), ", not ", describe(cell))
                                                         : access.check(spot.shape, cell, Coverage::all);
  if (refusal.empty()) return access.assign(spot.shape, spot.address, cell);
  constexpr const char* fix = "give it a value of the type that the game's vocabulary has for it";
  refuse(value.error(cat(called(value), " does not fit the game's type: ", refusal)),
         cell.tag == Tag::string ? suggest(cell.text(), shape.enumerator_names(), fix) : fix);
}

void World::put_member(const Spot& owner, std::string_view step, const JsonText& value) {
  const Shape& shape = shapes()[owner.shape];
  const std::size_t index = parse_index(step).value_or(SIZE_MAX);
  const auto refuse_key = [&](std::string message, Advice fix) {
    refuse(value.key().empty() ? value.error(std::move(message)) : value.key_error(std::move(message)), std::move(fix));
  };
  const auto refuse_index = [&](std::size_t count) {
    refuse_key(cat("the list has ", grouped(count), " items, so there is no item ", step),
               "items count from 0, and the next one may be added");
  };
  if (shape.kind == TypeKind::json) {
    auto& json = *static_cast<nlohmann::json*>(owner.address);
    if (json.is_array() && index > json.size()) return refuse_index(json.size());
    if (!json.is_structured())
      return refuse_key(cat(describe(cell_of(json)), " has no key ", in_quotes(step)), "give all of it anew");
    return put({owner.shape, json.is_array() ? &json[index] : &json[std::string(step)]}, value);
  }
  if (shape.kind == TypeKind::list) {
    const std::size_t count = shape.type->count(owner.address);
    if (index > count) return refuse_index(count);
    shape.type->resize(owner.address, std::max(count, index + 1));
  } else if (shape.kind == TypeKind::map) {
    Arena unused;
    const auto key = Access(shapes(), unused).key_for(shape, step);
    if (!key)
      return refuse_key(cat("a key here is ", describe(shapes()[shape.key]), ", not ", in_quotes(step)),
                        suggest(step, shapes()[shape.key].enumerator_names(), "give it a key of that type"));
    shape.type->insert(owner.address, *key);
  } else if (shape.find(step) == nullptr) {
    if (is_remark(step)) return;
    if (step == "handle" || split_property(step).size() > 1)
      return refuse_key(
          cat("the game has no field ", in_quotes(step)),
          step == "handle" ? R"(write "$handle")" : "write the objects out; only a change or a check takes a path");
    return refuse_key(
        cat("the game has no field ", in_quotes(step), owner.path.empty() ? " here" : " in " + owner.path),
        suggest(step, shape.field_names(), "remove it, or bind it in the game and write its vocabulary again"));
  }
  put(inside(owner, step), value);
}

void World::renew(const Spot& spot) {
  const Shape& shape = shapes()[spot.shape];
  if (shape.kind == TypeKind::json) *static_cast<nlohmann::json*>(spot.address) = nlohmann::json::object();
  if (shape.kind == TypeKind::list || shape.kind == TypeKind::map) shape.type->resize(spot.address, 0);
  if (shape.kind != TypeKind::record || types_ == nullptr) return;
  shape.type->destroy(spot.address);
  shape.type->construct(spot.address);
  for (const Field& field : shape.fields) {
    if (shapes()[field.shape].kind == TypeKind::record) renew(inside(spot, field.name));
  }
  const JsonText first = types_->first_values(shape.type);
  renewed_ = renewing_ == 0 ? 0 : renewed_ + 1;
  if (first.exists() && (renewing_ > most_new_levels || renewed_ > most_new_parts))
    return refuse(first.error("a new struct holds too many others"), "let the game write its vocabulary again");
  const Override deeper(renewing_, renewing_ + 1);
  lay_over(spot, first, false);
}

void World::put_parts(const Spot& spot, const JsonText& value) {
  const Shape& shape = shapes()[spot.shape];
  if (value["$handle"].exists()) {
    return refuse(value.error(cat(called(value), " is no handle in the game, but ", describe(shape))),
                  "write the value itself");
  }
  if (value.kind() != (shape.kind == TypeKind::list ? Kind::list : Kind::object)) {
    return refuse(value.error(cat(called(value), " does not fit the game's type: it takes ", describe(shape), ", not ",
                                  describe(*json_ref_of(value)))),
                  "give it a value of the type that the game's vocabulary has for it");
  }
  renew(spot);
  for (std::size_t i = 0; i < value.size(); ++i)
    put_member(spot, shape.kind == TypeKind::list ? std::to_string(i) : std::string(value[i].key()), value[i]);
}

void World::put(const Spot& spot, const JsonText& value) {
  const Shape& shape = shapes()[spot.shape];
  const Override deeper(depth_, depth_ + 1);
  if (depth_ > most_levels)
    return refuse(value.error(cat(called(value), " is nested too deeply, or its type leads only to itself")),
                  "simplify it, or let the game write its vocabulary again");
  if (shape.leads_away()) return put_link(spot, value);
  if (shape.kind == TypeKind::json) {
    Arena arena;
    *static_cast<nlohmann::json*>(spot.address) =
        has_handles(value) ? to_json(view_of(untyped_value(value, true), arena), true) : value.to_json();
  } else if (shape.kind == TypeKind::optional) {
    shape.type->resize(spot.address, value.kind() == Kind::null ? 0 : 1);
    if (value.kind() != Kind::null)
      put({shape.element, const_cast<void*>(shape.type->item(spot.address, 0)), spot.path}, value);
  } else if (shape.kind < TypeKind::optional) {
    put_scalar(spot, value);
  } else {
    put_parts(spot, value);
  }
}

void World::lay_over(const Spot& object, const JsonText& keys, bool is_change) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const JsonText value = keys[i];
    // A key that is spelt like a path, as Sutra.js allows, stays one key.
    const Names steps =
        is_change && inside(object, value.key()).address == nullptr ? split_property(value.key()) : Names();
    if (steps.size() < 2) {
      is_change ? replace(object, value.key(), value) : put_member(object, value.key(), value);
      continue;
    }
    Spot owner = object;
    auto step = steps.begin();
    for (; step + 1 != steps.end(); ++step) {
      Spot next = opened(inside(owner, *step));
      if (next.address == nullptr) break;
      owner = std::move(next);
    }
    if (step + 1 == steps.end())
      replace(owner, *step, value);
    else
      refuse(value.key_error(cat("this path leads through ", path_inside(owner.path, *step), ", where nothing is")),
             suggest(*step, shapes()[owner.shape].field_names(), "give all of that first, or in the place of this"));
  }
}

World::OwnedObject World::make(const TypeInfo& type, const JsonText& value) {
  OwnedObject made(type);
  const Spot spot{shapes().id_of(&type), made.get()};
  value.exists() ? put(spot, value) : renew(spot);
  return made;
}

Literal World::value_of(const JsonText& value, const TypeInfo* type) {
  if (!value.exists()) return {};
  if (type == nullptr || type->kind == TypeKind::json || type->kind == TypeKind::value)
    return untyped_value(value, false);
  const OwnedObject made = make(*type, value);
  Arena arena;
  const Access access(shapes(), arena, game_.get());
  return sutra::Value(access.freeze(access.load(shapes().id_of(type), made.get())).value_or(make_null()));
}

sutra::Diagnostics World::take_errors(bool may_be_dead) {
  if (may_be_dead) new_handles_.clear();
  for (const NewHandle& each : std::exchange(new_handles_, {})) {
    const Spot target = target_of(each.link);
    const std::string path = path_of(split_property(each.written.scalar().as<std::string_view>("")));
    if (target.address == nullptr) {
      refuse(each.written.error(cat("this handle leads nowhere, as nothing is at ", path)), advise_on_path(path));
    } else if (!is_of_type(target, each.target)) {
      refuse(each.written.error(cat("what is at ", path, " is not of a type that the game has such a handle to")),
             "lead it to an object of the handle's type, or write that object here in its place");
    }
  }
  return std::exchange(errors_, {});
}

Advice World::advise_on_path(const std::string& path) const {
  const Names steps = split_property(path);
  std::size_t known = steps.size() - 1;
  while (known > 0 && opened(at_path(path_of(std::span(steps).first(known)))).address == nullptr) --known;
  const nlohmann::json around = shown(opened(at_path(path_of(std::span(steps).first(known)))));
  Names keys;
  for (auto each = around.begin(); around.is_object() && each != around.end(); ++each) keys.push_back(each.key());
  return suggest(steps[known], keys, "put an object there, or write null for a dead handle").text;
}

}  // namespace cli
