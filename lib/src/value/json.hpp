// Cells over nlohmann::json. Few files include this one, as the full JSON header is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "base/scope.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

/// A key whose comparisons are usually settled by the first byte, with no call.
struct QuickKey {
  std::string_view text;

  [[nodiscard]] SUTRA_INLINE int order(const std::string& other) const {
    if (!text.empty() && text[0] != other[0])
      return static_cast<unsigned char>(text[0]) - static_cast<unsigned char>(other[0]);
    const std::size_t shared = text.size() < other.size() ? text.size() : other.size();
    for (std::size_t i = 1; i < shared; ++i) {
      if (text[i] != other[i]) return static_cast<unsigned char>(text[i]) - static_cast<unsigned char>(other[i]);
    }
    return static_cast<int>(text.size() > other.size()) - static_cast<int>(text.size() < other.size());
  }
  friend bool operator<(const QuickKey& a, const std::string& b) { return a.order(b) < 0; }
  friend bool operator<(const std::string& a, const QuickKey& b) { return b.order(a) > 0; }
};

[[nodiscard]] SUTRA_INLINE const nlohmann::json* find_key(const nlohmann::json& json, std::string_view key) {
  const auto* object = json.get_ptr<const nlohmann::json::object_t*>();
  if (object == nullptr) return nullptr;
  const auto found = object->lower_bound(QuickKey{key});
  return found != object->end() && same_key(found->first, key) ? &found->second : nullptr;
}

/// JSON that stands in for a game's structs keeps a handle as a binary value, which no text can give. Any other binary
/// value reads as null.
[[nodiscard]] Cell handle_in(const nlohmann::json& binary);

[[nodiscard]] SUTRA_INLINE Cell cell_of(const nlohmann::json& json) {
  using Json = nlohmann::json;
  switch (json.type()) {
    case Json::value_t::boolean: return make_boolean(json.get_ref<const Json::boolean_t&>());
    case Json::value_t::number_integer: return make_integer(json.get_ref<const Json::number_integer_t&>());
    case Json::value_t::number_unsigned: return make_unsigned(json.get_ref<const Json::number_unsigned_t&>());
    case Json::value_t::number_float: return make_real(json.get_ref<const Json::number_float_t&>());
    case Json::value_t::string: return make_string(json.get_ref<const Json::string_t&>());
    case Json::value_t::array:
    case Json::value_t::object: break;
    case Json::value_t::binary: return handle_in(json);
    default: return make_cell(Tag::null);
  }
  return make_reference(Tag::json, &json);
}

/// A handle becomes its number, unless `keeps_handles`.
[[nodiscard]] nlohmann::json to_json(Cell cell, bool keeps_handles = false);

}  // namespace sutra::detail
