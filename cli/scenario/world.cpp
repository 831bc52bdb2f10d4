// What is where.
#include "scenario/world.hpp"

#include "base/text.hpp"
#include "bindings/access.hpp"
#include "value/json.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it works on the bindings' own records.

namespace {

/// A path may lead through handles, and so back to itself.
constexpr std::size_t most_hops = 64;

enum class JsonHandle : std::uint64_t {};

}  // namespace

std::string path_inside(const std::string& owner, std::string_view step) {
  if (owner.empty()) return {};
  if (parse_index(step)) return cat(owner, "[", step, "]");
  return step.find_first_of(".[]") == std::string_view::npos ? cat(owner, ".", step) : cat(owner, "['", step, "']");
}

bool is_path_within(std::string_view path, std::string_view outer) {
  return path.starts_with(outer) &&
         (path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[');
}

std::string path_of(std::span<const std::string_view> steps) {
  std::string path(steps.empty() ? "" : steps.front());
  for (std::size_t i = 1; i < steps.size(); ++i) path = path_inside(path, steps[i]);
  return path;
}

World::World(Engine& engine) : engine_(engine), game_(*json_type()) {
  Shapes& all = engine.bindings.shapes;
  all.json_keeps_handles = true;
  all.add_handle(type_of<JsonHandle>(), {"$json", json_type(), false,
                                         [this](void*, std::uint64_t handle) { return follow(handle, json_type()); }});
  json_handle_ = all.id_of(type_of<JsonHandle>());
  clear();
}

void World::use_types(const VocabularyTypes& types) {
  types_ = &types;
  Shapes& all = engine_.bindings.shapes;
  for (const ShapeId id : std::vector(all.handles())) {
    HandleInfo handle = all[id].handle;
    handle.find = [this, target = handle.target](void*, std::uint64_t bytes) { return follow(bytes, target); };
    all.add_handle(all[id].type, std::move(handle));
  }
  clear();
}

void World::clear() {
  entities_.clear();
  links_.clear();
  links_by_path_.clear();
  game_ = OwnedObject(*engine_.bindings.types.game);
  renew(game());
}

World::Spot World::add_entity(bool only) {
  if (only) entities_.clear();
  has_one_place_ = only;
  entities_.emplace_back(*engine_.bindings.types.entity);
  Spot made = entity(entities_.size() - 1);
  renew(made);
  return made;
}

World::Spot World::game() const { return {shapes().id_of(engine_.bindings.types.game), game_.get(), "game"}; }

World::Spot World::entity(std::size_t index) const {
  return {shapes().id_of(engine_.bindings.types.entity), entities_[index].get(),
          cat("entities[", std::to_string(index), "]")};
}

std::optional<std::uint64_t> World::handle_at(const Spot& spot) const {
  const Shape& shape = shapes()[spot.shape];
  if (shape.kind == TypeKind::handle) return load_as<std::uint64_t>(spot.address);
  if (shape.is_pointer()) return static_cast<const MadePointer*>(spot.address)->link;
  const Cell value = shape.kind == TypeKind::json ? cell_of(*static_cast<const nlohmann::json*>(spot.address)) : Cell();
  return is_handle(value) ? std::optional(value.bits) : std::nullopt;
}

World::Spot World::target_of(std::uint64_t handle, std::size_t depth) const {
  hops_ = depth == 0 ? 0 : hops_ + 1;
  const Link* link = hops_ < most_hops ? link_of(handle) : nullptr;
  if (link == nullptr) return {};
  if (link->object.get() != nullptr) return {link->shape, link->object.get(), link->path};
  return opened(at_path(link->path, depth + 1), depth + 1);
}

bool World::is_of_type(const Spot& spot, const TypeInfo* type) const {
  const TypeInfo* own = shapes()[spot.shape].type;
  return own == type || (types_ != nullptr && types_->are_alike(own, type));
}

const void* World::follow(std::uint64_t handle, const TypeInfo* target) const {
  const Spot spot = target_of(handle);
  return spot.address != nullptr && is_of_type(spot, target) ? spot.address : nullptr;
}

World::Spot World::opened(Spot spot, std::size_t depth) const {
  if (spot.address == nullptr) return {};
  if (const auto handle = handle_at(spot)) return target_of(*handle, depth);
  const Shape& shape = shapes()[spot.shape];
  if (shape.kind == TypeKind::json && static_cast<const nlohmann::json*>(spot.address)->is_null()) return {};
  if (shape.kind != TypeKind::optional) return spot;
  if (shape.type->count(spot.address) == 0) return {};
  return opened({shape.element, const_cast<void*>(shape.type->item(spot.address, 0)), std::move(spot.path)}, depth);
}

World::Spot World::inside(const Spot& owner, std::string_view step, std::size_t depth) const {
  const Spot at = opened(owner, depth);
  if (at.address == nullptr) return {};
  const Shape& shape = shapes()[at.shape];
  const std::size_t index = parse_index(step).value_or(SIZE_MAX);
  const auto found = [&](ShapeId id, const void* address) {
    return Spot{id, const_cast<void*>(address), path_inside(at.path, step)};
  };
  if (shape.kind == TypeKind::json) {
    const auto& json = *static_cast<const nlohmann::json*>(at.address);
    return found(at.shape, json.is_array() && index < json.size() ? &json[index] : find_key(json, step));
  }
  if (shape.kind == TypeKind::list)
    return found(shape.element, index < shape.type->count(at.address) ? shape.type->item(at.address, index) : nullptr);
  if (const Field* field = shape.find(step)) return found(field->shape, at_offset(at.address, field->offset));
  Arena unused;
  const auto key = shape.kind == TypeKind::map ? Access(shapes(), unused).key_for(shape, step) : std::nullopt;
  return key ? found(shape.element, shape.type->find(at.address, *key)) : Spot();
}

World::Spot World::at_path(std::string_view path, std::size_t depth) const {
  const sutra::detail::Names steps = split_property(path);
  if (steps.empty()) return {};
  const std::size_t index = steps.size() > 1 ? parse_index(steps[1]).value_or(SIZE_MAX) : SIZE_MAX;
  const bool of_game = steps.front() == "game";
  if (!of_game && (steps.front() != "entities" || index >= entities_.size())) return {};
  Spot at = of_game ? game() : entity(index);
  for (const std::string_view step : std::span(steps).subspan(of_game ? 1 : 2)) at = inside(at, step, depth);
  return at;
}

World::Spot World::find(const Spot& object, std::string_view key) const {
  Spot at = inside(object, key);
  if (at.address != nullptr || split_property(key).empty()) return at;
  at = object;
  for (const std::string_view step : split_property(key)) at = inside(at, step);
  return at;
}

}  // namespace cli
