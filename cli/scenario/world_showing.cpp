// What is in the world, as a scenario would write it.
#include "base/text.hpp"
#include "bindings/access.hpp"
#include "scenario/world.hpp"
#include "value/json.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it works on the bindings' own records.
using nlohmann::json;

struct World::Showing {
  const json* like = nullptr;
  bool for_save = false;
  std::size_t hops = 0;

  template <class Key>
  [[nodiscard]] Showing of(const Key& key) const {
    const json* part = nullptr;
    if constexpr (std::is_integral_v<Key>)
      part = like != nullptr && like->is_array() && key < like->size() ? &(*like)[key] : nullptr;
    else
      part = like != nullptr ? find_key(*like, key) : nullptr;
    return {part, for_save, hops};
  }
};

/// An object that was written in the place of a handle is shown there in the same way.
json World::show_handle(std::uint64_t handle, std::string_view place, const Showing& how) const {
  const Link* link = link_of(handle);
  if (link == nullptr || (!how.for_save && target_of(handle).address == nullptr)) return nullptr;
  const bool is_at_home = link->object.get() != nullptr && (link->path == place || link->path.starts_with('#'));
  const bool is_wanted_whole = how.like != nullptr && how.like->is_structured() && !how.like->contains("$handle");
  if (how.for_save || how.hops > 4 || (how.like != nullptr ? !is_wanted_whole : !is_at_home))
    return {{"$handle", link->path}};
  return show(target_of(handle), {how.like, false, how.hops + 1});
}

json World::show(Cell value, const Showing& how) const {
  if (is_handle(value)) return show_handle(value.bits, {}, how);
  if (is_scalar(value)) return to_json(value);
  json parts = is_list(value) ? json::array() : json::object();
  for (std::size_t i = 0; is_list(value) && i < size_of(value); ++i)
    parts.push_back(show(item_of(value, i), how.of(i)));
  each_member(value, [&](std::string_view key, Cell member) {
    parts[std::string(key)] = show(member, how.of(key));
    return true;
  });
  return parts;
}

json World::show(const Spot& spot, const Showing& how) const {
  if (spot.address == nullptr) return nullptr;
  if (const auto handle = handle_at(spot)) return show_handle(*handle, spot.path, how);
  const Shape& shape = shapes()[spot.shape];
  Arena arena;
  const Access access(shapes(), arena);
  if (shape.kind < TypeKind::optional) return show(access.load(spot.shape, spot.address), how);
  if (shape.kind == TypeKind::optional) {
    const void* held = shape.type->count(spot.address) > 0 ? shape.type->item(spot.address, 0) : nullptr;
    return show(Spot{shape.element, const_cast<void*>(held), spot.path}, how);
  }
  json parts = shape.kind == TypeKind::list ? json::array() : json::object();
  for (std::size_t i = 0; shape.kind == TypeKind::list && i < shape.type->count(spot.address); ++i)
    parts.push_back(show(inside(spot, std::to_string(i)), how.of(i)));
  for (const Field& field : shape.fields) {
    if (how.like == nullptr || !how.like->is_object() || how.like->contains(field.name))
      parts[field.name] = show(inside(spot, field.name), how.of(field.name));
  }
  if (shape.kind != TypeKind::map) return parts;
  for (const Member& entry : access.open_members(access.load(spot.shape, spot.address), true))
    parts[std::string(entry.key)] = show(inside(spot, entry.key), how.of(entry.key));
  return parts;
}

json World::shown(const Spot& spot, const json* like) const { return show(spot, {like}); }
json World::shown(sutra::Value value, const json* like) const { return show(Inside::cell(value), {like}); }
json World::saved(const Spot& spot) const { return show(spot, {nullptr, true}); }

}  // namespace cli
