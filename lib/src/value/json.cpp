#include "value/json.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/detail/type_info.hpp>
#include <sutra/limits.hpp>

#include "base/memory.hpp"
#include "base/text.hpp"

namespace sutra::detail {
namespace {

using Json = nlohmann::json;

/// nlohmann::json throws when it prints broken UTF-8, so none gets in through us.
std::string valid_utf8(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), is_ascii)) return std::string(text);
  std::string valid;
  while (!text.empty()) {
    const auto [code, bytes] = decode_utf8(text);
    append_utf8(valid, bytes == 0 ? 0xFFFD : code);
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return valid;
}

SUTRA_NOINLINE void assign_scalar(Json& json, Cell cell) {
  // A float's 0.1 should read 0.1, not 0.10000000149.
  if (cell.origin == Origin::single && std::isfinite(cell.real()))
    cell = make_real(parse_number(to_text(cell))->to_double());
  switch (cell.tag) {
    case Tag::boolean: json = cell.integer() != 0; break;
    case Tag::integer: json = cell.integer(); break;
    case Tag::big: json = cell.bits; break;
    case Tag::real: json = cell.real(); break;
    case Tag::string: json = valid_utf8(cell.text()); break;
    default: json = nullptr;
  }
}

/// The address tells it from bytes that a game has read from elsewhere.
struct KeptHandle {
  const void* mark = json_type();
  Cell handle;
};

SUTRA_NOINLINE void assign_handle(Json& json, Cell handle) {
  std::vector<std::uint8_t> bytes(sizeof(KeptHandle));
  store_as(bytes.data(), KeptHandle{.handle = handle});
  json = Json::binary(std::move(bytes));
}

void assign(Json& json, Cell cell, std::size_t depth, bool keeps_handles) {
  if (keeps_handles && cell.origin == Origin::handle) return assign_handle(json, cell);
  if (is_scalar(cell) || depth > limits::json_depth) return assign_scalar(json, cell);
  if (is_list(cell)) {
    json = Json::array_t(size_of(cell));
    for (std::size_t i = 0; i < json.size(); ++i) assign(json[i], item_of(cell, i), depth + 1, keeps_handles);
    return;
  }
  json = Json::object();
  each_member(cell, [&](std::string_view key, Cell value) {
    assign(json[valid_utf8(key)], value, depth + 1, keeps_handles);
    return true;
  });
}

}  // namespace

Cell view_of(const Json& json) { return cell_of(json); }

const TypeInfo* json_type(const Json* /*layout*/) {
  static constexpr TypeInfo info{
      .kind = TypeKind::json,
      .size = sizeof(Json),
      .align = alignof(Json),
      .name_hash = name_hash_of<Json>,
      .module = &this_module,
      .functions = {.construct = [](void*, void* storage) { ::new (storage) Json(); },
                    .destroy = [](void*, void* object) { static_cast<Json*>(object)->~Json(); }}};
  return &info;
}

Cell handle_in(const Json& binary) {
  const auto& bytes = binary.get_binary();
  const bool is_handle = bytes.size() == sizeof(KeptHandle) && load_as<const void*>(bytes.data()) == json_type();
  return is_handle ? load_as<KeptHandle>(bytes.data()).handle : make_null();
}

Json to_json(Cell cell, bool keeps_handles) {
  Json json;
  assign(json, cell, 0, keeps_handles);
  return json;
}

bool is_list(Cell cell) { return cell.tag == Tag::list || (cell.tag == Tag::json && cell.json()->is_array()); }
bool is_object(Cell cell) { return cell.tag == Tag::object || (cell.tag == Tag::json && cell.json()->is_object()); }

std::size_t size_of(Cell cell) {
  if (cell.tag == Tag::json) return cell.json()->size();
  return cell.tag == Tag::list || cell.tag == Tag::object ? cell.size : 0;
}

Cell item_of(Cell list, std::size_t index) {
  if (!is_list(list) || index >= size_of(list)) return {};
  return list.tag == Tag::list ? items_of(list)[index] : cell_of((*list.json())[index]);
}

Cell member_of(Cell object, std::string_view key) {
  if (object.tag == Tag::json) {
    const Json* found = find_key(*object.json(), key);
    return found != nullptr ? cell_of(*found) : Cell();
  }
  if (object.tag != Tag::object) return {};
  const auto members = members_of(object);
  const auto found =
      std::lower_bound(members.begin(), members.end(), key,
                       [](const Member& member, std::string_view wanted) { return member.key < wanted; });
  return found != members.end() && found->key == key ? found->value : Cell();
}

bool each_member(Cell object, bool (*visit)(void*, std::string_view, Cell), void* context) {
  if (!is_object(object)) return true;
  if (object.tag == Tag::object) {
    const auto members = members_of(object);
    return std::all_of(members.begin(), members.end(), [&](const Member& m) { return visit(context, m.key, m.value); });
  }
  const auto& members = object.json()->get_ref<const Json::object_t&>();
  return std::all_of(members.begin(), members.end(),
                     [&](const auto& m) { return visit(context, m.first, cell_of(m.second)); });
}

}  // namespace sutra::detail

nlohmann::json sutra::Value::to_json() const { return detail::to_json(cell_); }
