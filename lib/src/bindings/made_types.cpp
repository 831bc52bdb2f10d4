#include "bindings/made_types.hpp"

#include "base/memory.hpp"

namespace sutra::detail {
namespace {

/// No type that a vocabulary can name needs more.
constexpr std::size_t alignment = alignof(std::max_align_t);

using MadeList = std::vector<OwnedObject>;
using MadeMap = std::map<std::pair<std::string, std::uint64_t>, OwnedObject>;

const MadeType& made_type(void* context) { return *static_cast<const MadeType*>(context); }

template <class Holder>
void hold_in(MadeType& made, TypeKind kind, const TypeInfo* element) {
  made.kind = kind;
  made.element = element;
  made.size = sizeof(Holder);
  made.align = alignment;
  made.side_by_side = false;
  made.context = &made;
  made.functions.construct = [](void*, void* storage) { ::new (storage) Holder(); };
  made.functions.destroy = [](void*, void* object) { std::destroy_at(static_cast<Holder*>(object)); };
}

const void* target_of(const void* pointer) {
  const auto& find = static_cast<const MadePointer*>(pointer)->find;
  return find ? find() : nullptr;
}

}  // namespace

OwnedObject::OwnedObject(const TypeInfo& type) : object_(::operator new(type.size), {&type}) {
  type.construct(object_.get());
}

void OwnedObject::Destroy::operator()(void* object) const {
  type->destroy(object);
  ::operator delete(object);
}

void make_list_type(MadeType& made, TypeKind list_or_optional, const TypeInfo* element) {
  hold_in<MadeList>(made, list_or_optional, element);
  made.functions.count = [](void*, const void* list) { return static_cast<const MadeList*>(list)->size(); };
  made.functions.item = [](void*, const void* list, std::size_t index) -> const void* {
    return (*static_cast<const MadeList*>(list))[index].get();
  };
  made.functions.resize = [](void* context, void* object, std::size_t count) {
    auto& list = *static_cast<MadeList*>(object);
    while (list.size() < count) list.emplace_back(*made_type(context).element);
    list.resize(count);
  };
}

void make_map_type(MadeType& made, const TypeInfo* element) {
  hold_in<MadeMap>(made, TypeKind::map, element);
  made.functions.count = [](void*, const void* map) { return static_cast<const MadeMap*>(map)->size(); };
  made.functions.resize = [](void*, void* map, std::size_t) { static_cast<MadeMap*>(map)->clear(); };
  made.functions.find = [](void*, const void* map, MapKey key) -> const void* {
    const auto& entries = *static_cast<const MadeMap*>(map);
    const auto found = entries.find({std::string(key.text), key.bytes});
    return found != entries.end() ? found->second.get() : nullptr;
  };
  made.functions.insert = [](void* context, void* object, MapKey key) {
    auto& map = *static_cast<MadeMap*>(object);
    return map.try_emplace({std::string(key.text), key.bytes}, *made_type(context).element).first->second.get();
  };
  made.functions.each = [](void*, const void* map, void* visitor, VisitEntry visit) {
    for (const auto& [key, value] : *static_cast<const MadeMap*>(map))
      visit(visitor, {key.first, key.second}, value.get());
  };
}

void make_pointer_type(MadeType& made, const TypeInfo* element) {
  hold_in<MadePointer>(made, TypeKind::optional, element);
  made.points = Points::smart;
  made.functions.count = [](void*, const void* pointer) -> std::size_t {
    return target_of(pointer) != nullptr ? 1 : 0;
  };
  made.functions.item = [](void*, const void* pointer, std::size_t) { return target_of(pointer); };
}

void make_number_type(MadeType& made, TypeKind kind) {
  made.kind = kind;
  made.size = made.align = sizeof(std::uint64_t);
  made.functions.construct = [](void*, void* storage) { ::new (storage) std::uint64_t(); };
}

void make_struct_type(MadeType& made) {
  // The room before its fields keeps it from being empty, and stands for any unbound members.
  made.size = made.align = alignment;
  made.context = &made;
  made.functions.construct = [](void* context, void* storage) {
    for (const MadeType::Part& part : made_type(context).parts) part.type->construct(at_offset(storage, part.offset));
  };
  made.functions.destroy = [](void* context, void* object) {
    for (const MadeType::Part& part : made_type(context).parts) part.type->destroy(at_offset(object, part.offset));
  };
}

std::size_t add_part(MadeType& made, const TypeInfo* type) {
  made.parts.push_back({type, made.size});
  made.size += (type->size + alignment - 1) / alignment * alignment;
  return made.parts.back().offset;
}

}  // namespace sutra::detail
