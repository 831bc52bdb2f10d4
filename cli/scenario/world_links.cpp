// What handles stand for: how that moves, ends, and is saved.
#include "base/text.hpp"
#include "bindings/access.hpp"
#include "scenario/world.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it works on the bindings' own records.
using sutra::JsonText;
using Kind = sutra::Value::Kind;

namespace {

/// The handle 0 leads nowhere.
constexpr std::uint64_t first_link = 1;

std::string pathless(std::uint64_t handle) { return cat("#", std::to_string(handle - first_link)); }

}  // namespace

std::uint64_t World::link_to(const std::string& path) {
  const auto [known, is_new] = links_by_path_.try_emplace(path, first_link + links_.size());
  if (is_new) links_.push_back({path});
  return known->second;
}

const World::Link* World::link_of(std::uint64_t handle) const {
  return handle - first_link < links_.size() ? &links_[static_cast<std::size_t>(handle - first_link)] : nullptr;
}

void World::move_link(std::uint64_t handle, std::string path) {
  if (const auto old = links_by_path_.find(link_of(handle)->path); old != links_by_path_.end() && old->second == handle)
    links_by_path_.erase(old);
  // Two links with one path would be one in a save.
  if (const auto other = links_by_path_.find(path); other != links_by_path_.end()) end_link(other->second);
  links_by_path_[path] = handle;
  link_at(handle).path = std::move(path);
}

void World::end_link(std::uint64_t handle) {
  link_at(handle).object = {};
  move_link(handle, pathless(handle));
}

World::Links World::take_objects_under(const std::string& path) {
  Links taken;
  for (auto each = links_by_path_.lower_bound(path);
       !path.empty() && each != links_by_path_.end() && each->first.starts_with(path);) {
    const auto found = each++;
    if (is_path_within(found->first, path) && link_of(found->second)->object.get() != nullptr)
      taken.insert(links_by_path_.extract(found));
  }
  return taken;
}

std::uint64_t World::keep_displaced(const Spot& spot, const JsonText& written) {
  const std::string old = path_of(split_property(written["$handle"].scalar().as<std::string_view>("")));
  const auto found = displaced_.find(old);
  if (found == displaced_.end() || spot.path.empty()) return 0;
  const std::uint64_t kept = found->second;
  for (auto each = found; each != displaced_.end() && each->first.starts_with(old); ++each) {
    if (is_path_within(each->first, old) && link_of(each->second)->path.empty())
      move_link(each->second, spot.path + each->first.substr(old.size()));
  }
  return kept;
}

/// An object that was written in place ends with the field that held it, unless the new value has a handle to it.
void World::replace(const Spot& owner, std::string_view step, const JsonText& value) {
  const std::string path = path_inside(owner.path, step);
  const std::size_t depth = split_property(path).size();
  const Links old = take_objects_under(path);
  for (const auto& [place, handle] : old) {
    link_at(handle).path.clear();
    const Names steps = split_property(place);
    JsonText now = value;
    for (const std::string_view inner : std::span(steps).subspan(std::min(depth, steps.size())))
      now = now.kind() == Kind::list ? now[parse_index(inner).value_or(SIZE_MAX)] : now[inner];
    // Where a new object takes its place, a handle with that path means the new one.
    if (now.kind() != Kind::object || now["$handle"].exists()) displaced_.emplace(place, handle);
  }
  put_member(owner, step, value);
  displaced_.clear();
  for (const auto& [place, handle] : old) {
    if (link_of(handle)->path.empty()) end_link(handle);
  }
}

void World::follow_moves() {
  Links objects = take_objects_under("entities");
  objects.merge(take_objects_under("game"));
  std::map<std::string, std::map<std::uint64_t, std::size_t>> lists;  // By path: where each handle is in it.
  const auto place_of = [&](std::uint64_t handle, const std::string& path) {
    const Spot same = at_path(path);
    if (same.address != nullptr && handle_at(same) == handle) return path;
    const Names steps = split_property(path);
    const std::string owner = path_of(std::span(steps).first(steps.size() - 1));
    const auto [list, is_new] = lists.try_emplace(owner);
    const Spot all = is_new ? opened(at_path(owner)) : Spot();
    for (std::size_t i = 0; all.address != nullptr && inside(all, std::to_string(i)).address != nullptr; ++i)
      list->second.emplace(handle_at(inside(all, std::to_string(i))).value_or(0), i);
    const auto found = list->second.find(handle);
    return found != list->second.end() ? path_inside(owner, std::to_string(found->second)) : pathless(handle);
  };
  // An object comes just before those inside it, which move with it.
  std::vector<std::pair<std::string_view, std::string>> around;
  for (const auto& [old, handle] : objects) {
    while (!around.empty() && !is_path_within(old, around.back().first)) around.pop_back();
    const std::string path = around.empty() ? old : around.back().second + old.substr(around.back().first.size());
    around.emplace_back(old, path.starts_with('#') ? pathless(handle) : place_of(handle, path));
    move_link(handle, around.back().second);
  }
}

void World::settle() {
  follow_moves();
  std::vector<std::uint64_t> dead;
  // Those that start with # come first, and do not go by their paths.
  for (auto each = links_by_path_.upper_bound("$"); each != links_by_path_.end(); ++each) {
    if (target_of(each->second).address == nullptr) dead.push_back(each->second);
  }
  for (const std::uint64_t handle : dead) end_link(handle);
}

nlohmann::json World::saved_links() const {
  nlohmann::json all = nlohmann::json::array();
  for (const Link& link : links_) {
    nlohmann::json& one = all.emplace_back(nlohmann::json{{"path", link.path}});
    if (link.object.get() == nullptr) continue;
    one["object"] = saved({link.shape, link.object.get()});
    for (const ShapeId kind : shapes().handles()) {
      if (shapes()[kind].element == link.shape) one["handle"] = shapes()[kind].handle.name;
    }
  }
  return all;
}

void World::restore_object(std::uint64_t handle, ShapeId shape) {
  const JsonText object = link_of(handle) != nullptr ? std::exchange(link_at(handle).saved, {}) : JsonText();
  if (!object.exists()) return;
  link_at(handle).object = make(*shapes()[shape].type, object);
  link_at(handle).shape = shape;
}

void World::restore_links(const JsonText& saved) {
  // The numbers in the agents' saves go by this order.
  for (std::size_t i = 0; i < saved.size(); ++i)
    link_at(link_to(saved[i]["path"].scalar().as<std::string>(""))).saved = saved[i]["object"];
  // What a pointer leads to has no such name, and gets its type from the field that holds it.
  for (std::size_t i = 0; i < saved.size(); ++i) {
    for (const ShapeId kind : shapes().handles()) {
      if (saved[i]["handle"].scalar() == shapes()[kind].handle.name)
        restore_object(first_link + i, shapes()[kind].element);
    }
  }
}

}  // namespace cli
