#include "runtime/json_cache.hpp"

#include <algorithm>
#include <bit>

#include "runtime/run.hpp"
#include "value/json.hpp"
#include "value/nothing.hpp"

namespace sutra::detail {
namespace {

SUTRA_NOINLINE Cell walk_json(Run& run, const PropertyRead& property, const nlohmann::json& root) {
  if (const nlohmann::json* whole = property.whole.empty() ? nullptr : find_key(root, property.whole))
    return cell_of(*whole);
  Cell value = cell_of(root);
  std::size_t end = property.root == Root::game ? std::string_view("game.").size() : 0;
  for (const std::string_view& step : property.steps) {
    if (is_handle(value)) [[unlikely]] {
      value = run.access().follow(value);
      if (is_nothing(value)) return inside_of(value, property.name.substr(0, end - 1));
    }
    value = value.tag == Tag::bound ? run.access().member(value, step) : plain_member(value, step);
    const std::string_view name = property.name.substr(0, end += step.size());
    if (value.tag == Tag::missing) value = make_missing(name);
    if (is_nothing(value) && &step != &property.steps.back()) return inside_of(value, name);
    ++end;
  }
  return value;
}

SUTRA_INLINE Cell look_up(Run& run, const PropertyRead& property, const void* json) {
  const auto& root = *static_cast<const nlohmann::json*>(json);
  if (property.steps.size() > 1 || !property.whole.empty() || !root.is_object()) return walk_json(run, property, root);
  const nlohmann::json* found = find_key(root, property.steps.front());
  return found != nullptr ? cell_of(*found) : make_missing(property.name);
}

}  // namespace

Cell JsonCache::find(Run& run, const PropertyRead& property, const void* root) {
  const Cell value = look_up(run, property, root);
  if (property.slot < PropertyRead::cache_slots) {
    found_ |= std::uint64_t{1} << property.slot;
    store_as(cells_.data() + property.slot * sizeof(Cell), value);
  }
  return value;
}

bool JsonCache::find_key(Run& run, const JsonKey& kind, const void* root) {
  const Cell value = read(run, *kind.read, root);
  std::uint64_t& key = keys_[kind.read->slot];
  if (kind.type == StaticType::number && value.is_number()) {
    key = float_key(std::bit_cast<std::uint64_t>(value.to_double()));
  } else if (kind.type == StaticType::flag && value.tag == Tag::boolean) {
    key = value.bits;
  } else if (kind.type == StaticType::text && value.tag == Tag::string) {
    key =
        static_cast<std::uint64_t>(std::find(kind.texts.begin(), kind.texts.end(), value.text()) - kind.texts.begin());
  } else {
    return false;
  }
  keyed_ |= std::uint64_t{1} << kind.read->slot;
  return true;
}

/// Finding a key takes one cache miss after another. An object's nodes usually follow it in memory, so asking for that
/// stretch turns most of those into one wait. Where they do not, it costs a few wasted reads.
void prefetch_members(const void* json_entity) {
  const auto object = reinterpret_cast<std::uintptr_t>(
      static_cast<const nlohmann::json*>(json_entity)->get_ptr<const nlohmann::json::object_t*>());
  for (std::uintptr_t line = 0; line < 16 && object != 0; ++line) {
    SUTRA_PREFETCH(reinterpret_cast<const void*>(object + 64 * line));
    SUTRA_KEEP_BRANCH;  // GCC drops a loop that has no other effect.
  }
}

}  // namespace sutra::detail
