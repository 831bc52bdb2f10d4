// Reads and writes the game's data, be it JSON or structs, as Cells.
#pragma once

#include <cfloat>
#include <cmath>

#include "base/arena.hpp"
#include "base/memory.hpp"
#include "base/scope.hpp"
#include "bindings/bindings.hpp"
#include "value/cells.hpp"

namespace sutra::detail {

inline void destroy_on_release(Arena& arena, const TypeInfo& type, void* object) {
  arena.on_release(type.functions.destroy, type.context, object);
}

/// Calls `visit(T{})` with the C++ type of a numeric kind.
template <class F>
SUTRA_INLINE auto with_number_type(TypeKind kind, F visit) {
  switch (kind) {
    case TypeKind::boolean: return visit(bool{});
    case TypeKind::i8: return visit(std::int8_t{});
    case TypeKind::i16: return visit(std::int16_t{});
    case TypeKind::i32: return visit(std::int32_t{});
    case TypeKind::i64: return visit(std::int64_t{});
    case TypeKind::u8: return visit(std::uint8_t{});
    case TypeKind::u16: return visit(std::uint16_t{});
    case TypeKind::u32: return visit(std::uint32_t{});
    case TypeKind::u64: return visit(std::uint64_t{});
    case TypeKind::f32: return visit(float{});
    default: return visit(double{});
  }
}

[[nodiscard]] inline std::size_t size_of(TypeKind number) {
  return with_number_type(number, [](auto type) { return sizeof(type); });
}

[[nodiscard]] SUTRA_INLINE Cell load_number(TypeKind kind, const void* address) {
  return with_number_type(
      kind, [address](auto type) SUTRA_INLINE_LAMBDA { return make_number(load_as<decltype(type)>(address)); });
}

/// False, with nothing written, if the value does not fit. A null address only asks.
bool store_number(TypeKind kind, void* address, Cell value);

/// The same for the usual types and values, with no call. It says no to any other.
SUTRA_INLINE bool store_usual_number(TypeKind kind, void* address, const Cell& value) {
  const auto put = [address](auto stored) {
    store_as(address, stored);
    return true;
  };
  if (value.tag != Tag::real && value.tag != Tag::integer) return false;
  const double real = value.tag == Tag::real ? value.real() : static_cast<double>(value.integer());
  if (kind == TypeKind::f64) return put(real);
  if (kind == TypeKind::f32) return std::fabs(real) <= double{FLT_MAX} && put(static_cast<float>(real));
  return kind == TypeKind::i32 && value.tag == Tag::integer && fits_i32(value.bits) &&
         put(static_cast<std::int32_t>(value.bits));
}

/// As `store_number`, but inline for the usual ones.
SUTRA_INLINE bool quick_store(TypeKind kind, void* address, Cell value) {
  std::uint64_t unused = 0;
  return store_usual_number(kind, address != nullptr ? address : &unused, value) || store_number(kind, address, value);
}

using PropertyPath = std::span<const std::string_view>;

/// Why a value cannot be stored. Empty if it can.
using Refusal = std::string;

/// Which of a struct's fields an object must give.
enum class Coverage : std::uint8_t {
  some,
  written,  // All, for a field of the game's that a rule writes.
  all,
  kept,  // All, for an object that outlives the arena.
};

[[nodiscard]] inline bool is_handle(Cell cell) { return cell.origin == Origin::handle; }

/// A value on its way to the end of a path.
struct Writing {
  Cell value;
  bool commit = true;             // Without it, a write only says whether it could be made.
  std::uint64_t in_brackets = 0;  // A bit for each step, from the last.

  /// Whether the first of these last steps may add its key on the way. Brackets that find nothing give null, and
  /// nothing is inside that.
  [[nodiscard]] bool may_add(PropertyPath rest) const {
    return rest.size() == 1 || rest.size() > 64 || ((in_brackets >> (rest.size() - 1)) & 1U) == 0;
  }
};

/// For a write whose path has `step` in it.
[[nodiscard]] Refusal leads_through_null(std::string_view step);

class Access {
 public:
  /// What a getter returns by value, and all that `freeze` builds, goes in the arena.
  /// With no game state, no handle is followed and no getter that needs one is called.
  Access(const Shapes& shapes, Arena& arena, void* game = nullptr) : shapes_(shapes), arena_(arena), game_(game) {}

  [[nodiscard]] Cell load(ShapeId shape, const void* address) const;
  [[nodiscard]] Cell field(const Field& field, const void* owner, bool only_base = false) const;
  /// The object that a handle stands for, or null if it is dead.
  [[nodiscard]] SUTRA_INLINE Cell follow(Cell handle) const {
    const Shape& shape = shapes_[handle.size];
    const void* object = game_ != nullptr ? shape.handle.find(game_, handle.bits) : nullptr;
    if (object == nullptr) return make_null();
    Cell cell = shapes_[shape.element].kind == TypeKind::record ? make_reference(Tag::bound, object, shape.element)
                                                                : load(shape.element, object);
    if (cell.tag == Tag::bound) cell.origin = Origin::pointed;
    return cell;
  }
  /// A key of an object, or of a list `length` or an index in digits. Missing if there is none.
  [[nodiscard]] Cell member(Cell owner, std::string_view key) const;
  [[nodiscard]] Cell item(Cell list, std::size_t index) const;
  /// The members of a struct or a map, with their keys in the arena or the Shapes.
  [[nodiscard]] std::span<Member> open_members(Cell bound, bool own_part) const;
  /// Nothing if the text is no key of such a map.
  [[nodiscard]] std::optional<MapKey> key_for(const Shape& map, std::string_view text) const;
  /// Nothing if it is not a list.
  [[nodiscard]] std::optional<std::size_t> length(Cell list) const;

  /// A deep copy in the arena that points at nothing of the game's. Nothing if it is deeper than the limit, or
  /// larger than `bytes`.
  [[nodiscard]] std::optional<Cell> freeze(Cell cell, std::size_t bytes = limits::value_bytes) const {
    return freeze_within(cell, bytes);
  }
  /// The same, and it takes what the copy needs from `bytes`.
  [[nodiscard]] std::optional<Cell> freeze_within(Cell cell, std::size_t& bytes) const;

  enum class Pointers : std::uint8_t { as_null, as_addresses };
  /// The same with no limit on bytes. It follows no pointer, and leaves out the getters that take the game state.
  [[nodiscard]] std::optional<Cell> freeze_own_part(Cell cell, Pointers pointers = Pointers::as_null) const;

  /// These take a value with nothing bound in it. `assign` needs one that `check` has passed.
  [[nodiscard]] Refusal check(ShapeId shape, Cell value, Coverage coverage = Coverage::some) const;
  void assign(ShapeId shape, void* address, Cell value) const;
  /// `check` and, unless the address is null, `assign`, for the usual object of a number for each field of a struct.
  /// False leaves the question open, and the struct as it was.
  [[nodiscard]] bool assign_numbers(ShapeId shape, void* address, Cell value) const;
  /// `check` for all fields and `assign` in one pass, for an object that is thrown away if this says no.
  [[nodiscard]] bool fill(ShapeId shape, void* address, Cell value) const;
  /// Writes at the end of a path.
  [[nodiscard]] Refusal write(ShapeId shape, void* address, PropertyPath steps, const Writing& writing) const;

  /// The same, where the path goes on from a handle.
  [[nodiscard]] Refusal write_through(Cell handle, PropertyPath steps, const Writing& writing) const;
  /// A value-initialised object that lives as long as the arena's present scope. Null if the type has no way to make
  /// one.
  [[nodiscard]] void* construct(const TypeInfo& type) const;

 private:
  struct Budget;

  /// Fields and members are both sorted, so the usual object needs no search. False leaves the question open.
  [[nodiscard]] bool fill_in_order(const Shape& shape, void* address, std::span<const Member> members) const;
  bool freeze_into(Cell& cell, Budget& budget, std::size_t depth) const;
  bool freeze_parts(Cell& cell, Budget& budget, std::size_t depth) const;
  [[nodiscard]] Refusal check_map(const Shape& shape, Cell value, Coverage coverage) const;
  [[nodiscard]] Refusal check_handle(ShapeId shape, Cell value) const;
  /// `locked` names what makes this part read-only, if anything does. What it points at may still be written.
  [[nodiscard]] Refusal write_at(ShapeId shape, void* address, PropertyPath steps, const Writing& writing,
                                 std::string_view locked) const;
  [[nodiscard]] Refusal write_in_json(nlohmann::json& root, PropertyPath steps, const Writing& writing) const;
  /// Writing the text that is there already allocates nothing.
  void assign_json(nlohmann::json& json, Cell value) const;
  [[nodiscard]] Refusal write_in_list(const Shape& shape, void* address, PropertyPath steps, const Writing& writing,
                                      std::string_view locked) const;
  [[nodiscard]] Refusal write_in_map(const Shape& shape, void* address, PropertyPath steps, const Writing& writing,
                                     std::string_view locked) const;
  [[nodiscard]] Refusal check_list(const Shape& shape, Cell value, Coverage coverage) const;
  [[nodiscard]] Refusal check_record(const Shape& shape, Cell value, Coverage coverage) const;
  /// The field's address, or that of a copy which `Field::set` must be given afterwards.
  [[nodiscard]] void* open(const Field& field, void* owner) const;

  const Shapes& shapes_;
  Arena& arena_;
  void* game_;
};

/// A copy of a flat struct, in room for a Member for each field.
[[nodiscard]] Cell flat_object(const Shape& shape, const void* object, void* room);
/// `Access::member` for a value with nothing bound in it.
[[nodiscard]] Cell plain_member(Cell owner, std::string_view key);
/// The bytes of a handle of `size` bytes, as a number. Handles are compared and saved as these.
[[nodiscard]] inline std::uint64_t handle_bytes(const void* handle, std::size_t size) {
  if (size == 4) return load_as<std::uint32_t>(handle);
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, handle, size);
  return bytes;
}

[[nodiscard]] inline Cell make_handle(ShapeId shape, std::uint64_t bytes) {
  return {make_unsigned(bytes).tag, Origin::handle, shape, bytes};
}

[[nodiscard]] std::optional<std::size_t> parse_index(std::string_view digits);
/// A copy of a plain value with the one at the end of a path changed or added. It shares all else, and the keys.
[[nodiscard]] Cell with_value(Cell owner, PropertyPath steps, Cell value, Arena& arena);

/// Such as "a whole number from 0 to 255".
[[nodiscard]] std::string describe(const Shape& shape);

}  // namespace sutra::detail
