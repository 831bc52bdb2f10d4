// What the game supplies besides named definitions: the fields of its types, its tasks and its computed values.
#pragma once

#include <map>
#include <sutra/rule_set.hpp>

#include <array>
#include "base/spelling.hpp"
#include "bindings/type_index.hpp"

namespace sutra::detail {

struct Field : FieldInfo {
  ShapeId shape = no_shape;
  ShapeId owner = no_shape;
  bool inherited = false;  // It was bound for a base class.
};

/// Where a struct has its x, y and perhaps z, if those are plain numbers of one type.
struct Axes {
  TypeKind kind = TypeKind::f32;
  std::uint32_t count = 0;  // 0 for any other struct.
  std::array<std::uint32_t, 3> offsets{};
};

/// Bytes of a struct that no field is bound to.
struct Gap {
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// A C++ type with the names that these rules know its parts by.
struct Shape {
  const TypeInfo* type = nullptr;
  TypeKind kind = TypeKind::record;
  ShapeId element = no_shape;  // Also what a pointer or a handle leads to.
  ShapeId key = no_shape;
  Axes axes{};
  bool is_flat = false;     // A struct whose fields are all plain numbers that can be written at an offset.
  bool all_bound = false;   // The game has said that every member is.
  std::vector<Gap> gaps{};  // None if it is certain that every member is bound.
  HandleInfo handle{};
  std::vector<Field> fields{};  // By name.
  std::vector<std::pair<std::string, Cell>> enumerators{};

  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] const Cell* find_enumerator(std::string_view name) const;
  /// A number or a bool, and not an enum with names.
  [[nodiscard]] bool is_plain_number() const { return kind <= TypeKind::f64 && enumerators.empty(); }
  /// A type that rules can see nothing of, such as a `std::variant` or a `std::set`.
  [[nodiscard]] bool is_opaque() const { return kind == TypeKind::record && fields.empty(); }
  [[nodiscard]] bool has_unbound() const { return !gaps.empty(); }
  /// A few plain numbers and nothing else, so that a copy of its bytes is as good as an object of its fields.
  [[nodiscard]] bool is_small_struct() const {
    return is_flat && !is_opaque() && !has_unbound() && type->copies_as_bytes && type->size <= 64 && type->align <= 8 &&
           fields.size() <= 16;
  }
  [[nodiscard]] bool copy_loses_members() const { return has_unbound() && !type->copies_as_bytes; }
  [[nodiscard]] bool compares_whole() const {
    return !has_unbound() || type->has_equals() || (type->copies_as_bytes && type->has_no_padding);
  }
  [[nodiscard]] bool is_pointer() const { return kind == TypeKind::optional && type->points != Points::no; }
  /// Whether what it holds is another object, and no part of its owner.
  [[nodiscard]] bool leads_away() const { return is_pointer() || kind == TypeKind::handle; }
  [[nodiscard]] bool has_const_items() const { return type->const_items || handle.const_target; }
  [[nodiscard]] Names field_names() const;
  [[nodiscard]] Names enumerator_names() const;
};

[[nodiscard]] constexpr bool is_numeric(TypeKind kind) { return kind <= TypeKind::f64; }
[[nodiscard]] constexpr bool is_text(TypeKind kind) { return kind >= TypeKind::string && kind <= TypeKind::text; }

/// An id is good for ever, and in every copy.
class Shapes {
 public:
  ShapeId intern(const TypeInfo* type);
  /// Of a type that has been interned.
  [[nodiscard]] ShapeId id_of(const TypeInfo* type) const { return ids_.find(type); }
  [[nodiscard]] const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  [[nodiscard]] std::size_t size() const { return shapes_.size(); }
  /// The shape inside any optionals.
  [[nodiscard]] ShapeId unwrapped(ShapeId id) const;

  /// The same, and past a handle too.
  [[nodiscard]] ShapeId followed(ShapeId id) const;
  /// Those of the types that are bound as handles.
  [[nodiscard]] const std::vector<ShapeId>& handles() const { return handles_; }
  /// Whether anything is a pointer, a handle or a reference, through which one entity could reach another.
  [[nodiscard]] bool has_links() const;
  [[nodiscard]] bool has_pointers() const { return has_pointers_; }
  [[nodiscard]] bool has_getters() const;
  /// Whether any type has a field of this name.
  [[nodiscard]] bool binds(std::string_view name) const;
  /// Whether reading something in it may call one.
  [[nodiscard]] bool reaches_getter(ShapeId id) const;
  /// Whether it may lead to memory outside itself, which could be any other object of the game's.
  [[nodiscard]] bool reaches_list(ShapeId id) const;

  /// Set where JSON stands in for the game's structs. In a game's own JSON, a handle is written as its number.
  bool json_keeps_handles = false;

  void add_field(const TypeInfo* owner, FieldInfo field) { add_fields(owner, {&field, 1}); }
  /// It takes them. One call costs as much as the struct has fields, however many it adds.
  void add_fields(const TypeInfo* owner, std::span<FieldInfo> fields);
  void mark_all_bound(const TypeInfo* type);
  void add_enumerator(const TypeInfo* type, std::string_view name, Cell value);
  /// For an enum that has none yet.
  void set_enumerators(const TypeInfo* type, std::vector<std::pair<std::string, Cell>> all);
  void add_handle(const TypeInfo* type, HandleInfo handle);
  /// Takes in the other's names, but for those that are bound here already.
  void merge(const Shapes& other);

 private:
  [[nodiscard]] bool reaches(ShapeId id, bool (*is_wanted)(const Shape&)) const;

  void put_field(ShapeId owner, Field field);
  /// Works out what follows from a struct's fields.
  void settle(ShapeId id);
  void inherit(ShapeId heir, std::size_t base_offset, Field field);
  void find_axes(Shape& shape) const;

  struct Heir {
    ShapeId shape;
    BaseClass base;
  };

  std::vector<Shape> shapes_;
  std::vector<ShapeId> handles_;
  bool has_pointers_ = false;
  TypeIndex ids_;
  std::vector<Heir> heirs_;
};

struct Bindings {
  SubjectTypes types;
  Shapes shapes{};
  std::map<std::string, std::shared_ptr<const Callback>, std::less<>> values{};
  std::map<std::string, TaskInfo, std::less<>> tasks{};
  std::map<std::string, const TypeInfo*, std::less<>> events{};  // The struct that is each one's data.
  std::map<std::string, std::string, std::less<>> descriptions{};
  MissingProperty missing = MissingProperty::allow;

  void intern_types_of(const Callback& callback);
  void add_task(std::string_view name, TaskInfo task);
  /// Takes in the other's names, but for those that are bound here already.
  void merge(const Bindings& other);
};

}  // namespace sutra::detail
