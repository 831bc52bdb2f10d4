#pragma once
// Types that are made at run time, from a vocabulary, and objects of any type. Rules use those as they do the game's.

#include <deque>

#include "bindings/bindings.hpp"

namespace sutra::detail {

/// One value-initialised object, or none.
class OwnedObject {
 public:
  OwnedObject() = default;
  explicit OwnedObject(const TypeInfo& type);

  [[nodiscard]] void* get() const { return object_.get(); }

 private:
  struct Destroy {
    const TypeInfo* type;
    void operator()(void* object) const;
  };

  std::unique_ptr<void, Destroy> object_{nullptr, {nullptr}};
};

/// It is its own `context`, so it must stay where it was made.
struct MadeType : TypeInfo {
  struct Part {
    const TypeInfo* type;
    std::size_t offset;
  };

  std::vector<Part> parts{};  // Of a struct.
};

/// What a made pointer is.
struct MadePointer {
  std::uint64_t link = 0;          // Whoever sets it knows its target by this.
  Function<const void*()> find{};  // Empty for null.
};

/// `element` is what it holds. A map's `key`, and a pointer's `const_items`, are the caller's to set.
void make_list_type(MadeType& made, TypeKind list_or_optional, const TypeInfo* element);
void make_map_type(MadeType& made, const TypeInfo* element);
void make_pointer_type(MadeType& made, const TypeInfo* element);
/// An enum or a handle.
void make_number_type(MadeType& made, TypeKind kind);
/// It has no fields yet.
void make_struct_type(MadeType& made);
/// Gives the new field's offset. A struct that it holds must have all of its own already.
std::size_t add_part(MadeType& made, const TypeInfo* type);

}  // namespace sutra::detail
