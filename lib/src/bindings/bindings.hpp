// What the game supplies besides named definitions: the fields of its types, its tasks and its computed values.
#pragma once

#include <map>
#include <sutra/rule_set.hpp>

#include "base/spelling.hpp"

namespace sutra::detail {

using ShapeId = std::uint32_t;
inline constexpr ShapeId no_shape = UINT32_MAX;

struct Field : FieldInfo {
  ShapeId shape = no_shape;
};

/// A C++ type with the names that these rules know its parts by.
struct Shape {
  const TypeInfo* type = nullptr;
  TypeKind kind = TypeKind::record;
  ShapeId element = no_shape;
  std::vector<Field> fields{};  // By name.
  std::vector<std::pair<std::string, Cell>> enumerators{};

  [[nodiscard]] const Field* find(std::string_view name) const;
  [[nodiscard]] const Cell* find_enumerator(std::string_view name) const;
  /// A number or a bool, and not an enum with names.
  [[nodiscard]] bool is_plain_number() const { return kind <= TypeKind::f64 && enumerators.empty(); }
  [[nodiscard]] Names field_names() const;
  [[nodiscard]] Names enumerator_names() const;
};

[[nodiscard]] constexpr bool is_numeric(TypeKind kind) { return kind <= TypeKind::f64; }
[[nodiscard]] constexpr bool is_text(TypeKind kind) { return kind >= TypeKind::string && kind <= TypeKind::c_string; }

/// An id is good for ever, and in every copy.
class Shapes {
 public:
  ShapeId intern(const TypeInfo* type);
  /// Of a type that has been interned.
  [[nodiscard]] ShapeId id_of(const TypeInfo* type) const;
  [[nodiscard]] const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  /// The shape inside any optionals.
  [[nodiscard]] ShapeId unwrapped(ShapeId id) const;

  [[nodiscard]] bool has_getters() const;
  /// Whether reading something in it may call one.
  [[nodiscard]] bool reaches_getter(ShapeId id) const;
  /// Whether it may lead to memory outside itself, which could be any other object of the game's.
  [[nodiscard]] bool reaches_list(ShapeId id) const;

  void add_field(const TypeInfo* owner, FieldInfo field);
  void add_enumerator(const TypeInfo* type, std::string_view name, Cell value);
  /// Takes in the other's names, but for those that are bound here already.
  void merge(const Shapes& other);

 private:
  [[nodiscard]] bool reaches(ShapeId id, bool (*is_wanted)(const Shape&)) const;

  std::vector<Shape> shapes_;
  std::map<const TypeInfo*, ShapeId> ids_;
};

struct Bindings {
  SubjectTypes types;
  Shapes shapes{};
  std::map<std::string, std::shared_ptr<const Callback>, std::less<>> values{};
  std::map<std::string, TaskInfo, std::less<>> tasks{};
  MissingProperty missing = MissingProperty::allow;

  void intern_types_of(const Callback& callback);
};

}  // namespace sutra::detail
