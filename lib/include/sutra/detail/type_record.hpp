// The one plain record that describes a type. The templates in type_info.hpp fill it, and so does a vocabulary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <sutra/fwd.hpp>

namespace sutra::detail {

inline constexpr std::size_t unknown_member_count = SIZE_MAX;

enum class TypeKind : std::uint8_t {
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f32,
  f64,
  string,
  string_view,
  c_string,
  text,  // Any other kind of string.
  json,
  value,
  optional,  // Or a pointer.
  list,
  record,
  map,
  handle,  // Only a Shape is one, as it is the rules that bind a type as a handle.
};

enum class Points : std::uint8_t { no, raw, smart };

/// The key of a map: its text, or else the bytes of its identifier.
struct MapKey {
  std::string_view text{};
  std::uint64_t bytes = 0;
};

struct BaseClass {
  const TypeInfo* type = nullptr;  // Null if it has no one offset.
  std::size_t offset = 0;
};

/// What a side-by-side list holds. `first` may be null if there is nothing.
struct ListItems {
  const void* first;
  std::size_t count;
};

using VisitEntry = void (*)(void* visitor, MapKey key, const void* value);

/// Each is given its record's `context` first. Those that the type has no use for are null.
struct TypeFunctions {
  void (*construct)(void* context, void* storage) = nullptr;  // Null if there is no default constructor.
  void (*destroy)(void* context, void* object) = nullptr;     // Null if there is nothing to do.

  // Of a list. An optional is a list of at most one.
  std::size_t (*count)(void* context, const void* list) = nullptr;  // Of a map too.
  const void* (*item)(void* context, const void* list, std::size_t index) = nullptr;
  ListItems (*items)(void* context, const void* list) = nullptr;           // Only if they are side by side.
  void (*resize)(void* context, void* list, std::size_t count) = nullptr;  // It empties a map.

  // Of `text`
  std::string_view (*view)(void* context, const void* text) = nullptr;
  void (*assign)(void* context, void* text, std::string_view chars) = nullptr;

  // Of a map
  const void* (*find)(void* context, const void* map, MapKey key) = nullptr;
  void* (*insert)(void* context, void* map, MapKey key) = nullptr;  // Null if its values have no default constructor.
  void (*each)(void* context, const void* map, void* visitor, VisitEntry visit) = nullptr;

  // Of a struct
  bool (*equals)(void* context, const void* a, const void* b) = nullptr;  // Its own ==.
  BaseClass (*base)(void* context, std::size_t index) = nullptr;
};

/// One type may have a record in each executable and shared library, so compare them with `is_same_type`.
struct TypeInfo {
  TypeKind kind = TypeKind::record;
  std::size_t size = 0;
  std::size_t align = 1;
  std::uint64_t name_hash = 0;   // 0 if only this record can describe the type.
  const void* module = nullptr;  // It stands for the executable or shared library that made the record.
  void* context = nullptr;
  TypeFunctions functions{};

  const TypeInfo* element = nullptr;
  const TypeInfo* key = nullptr;  // Of a map.
  Points points = Points::no;
  bool const_items = false;
  bool side_by_side = true;
  std::size_t fixed_count = 0;      // Of an array, whose first item is at its own address.
  std::size_t capacity = SIZE_MAX;  // Of `text`.

  // Of a struct: what is known of the members that the game does not bind
  bool copies_as_bytes = false;
  bool has_no_padding = false;
  bool is_aggregate = false;      // So making one runs no constructor of its own.
  std::size_t members_begin = 0;  // Past a pointer to its virtual functions.
  std::size_t members_end = 0;    // Before any padding that another object may be using.
  std::size_t member_count = unknown_member_count;
  std::size_t counts_as = 1;  // In the `member_count` of a struct that holds it.
  std::size_t base_count = 0;

  [[nodiscard]] bool can_construct() const { return functions.construct != nullptr; }
  [[nodiscard]] bool can_resize() const { return functions.resize != nullptr; }
  [[nodiscard]] bool can_insert() const { return functions.insert != nullptr; }
  [[nodiscard]] bool has_equals() const { return functions.equals != nullptr; }

  void construct(void* storage) const { functions.construct(context, storage); }
  void destroy(void* object) const {
    if (functions.destroy != nullptr) functions.destroy(context, object);
  }
  [[nodiscard]] std::size_t count(const void* list) const { return functions.count(context, list); }
  [[nodiscard]] const void* item(const void* list, std::size_t index) const {
    return functions.item(context, list, index);
  }
  [[nodiscard]] ListItems items(const void* list) const { return functions.items(context, list); }
  void resize(void* list, std::size_t length) const { functions.resize(context, list, length); }
  [[nodiscard]] std::string_view view(const void* text) const { return functions.view(context, text); }
  void assign(void* text, std::string_view chars) const { functions.assign(context, text, chars); }
  [[nodiscard]] const void* find(const void* map, MapKey wanted) const { return functions.find(context, map, wanted); }
  void* insert(void* map, MapKey wanted) const { return functions.insert(context, map, wanted); }
  void each(const void* map, void* visitor, VisitEntry visit) const { functions.each(context, map, visitor, visit); }
  [[nodiscard]] bool equals(const void* a, const void* b) const { return functions.equals(context, a, b); }
  [[nodiscard]] BaseClass base(std::size_t index) const { return functions.base(context, index); }
};

/// A container's own size says nothing of its items'.
[[nodiscard]] inline bool has_same_sizes(const TypeInfo* a, const TypeInfo* b) {
  constexpr int deepest = 8;  // A type may be a list of itself.
  for (int depth = 0; a != nullptr && b != nullptr && depth < deepest; ++depth, a = a->element, b = b->element) {
    if (a->size != b->size || a->align != b->align) return false;
  }
  return true;
}

/// Either may be null. A module has one record for each type, so two of its own differ even if their names are alike.
[[nodiscard]] inline bool is_same_type(const TypeInfo* a, const TypeInfo* b) {
  return a == b || (a != nullptr && b != nullptr && a->name_hash != 0 && a->name_hash == b->name_hash &&
                    a->module != b->module && has_same_sizes(a, b));
}

}  // namespace sutra::detail
