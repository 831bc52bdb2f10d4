#include "bindings/made_types.hpp"

#include "base/memory.hpp"

namespace sutra::detail {
namespace {

/// No type that a vocabulary can name needs more.
constexpr std::size_t alignment = alignof(std::max_align_t);

struct MadeList {
  const TypeInfo* type;
  std::vector<OwnedObject> items{};
};

struct MadeMap {
  const TypeInfo* type;
  std::map<std::pair<std::string, std::uint64_t>, OwnedObject> entries{};
};

template <class Holder>
void hold_in(MadeType& made, TypeKind kind, const TypeInfo* element) {
  made.kind = kind;
  made.element = element;
  made.size = sizeof(Holder);
  made.align = alignment;
  made.side_by_side = false;
  made.construct = [](void* storage, const TypeInfo& type) { ::new (storage) Holder{&type}; };
  made.destroy = [](void* object) { std::destroy_at(static_cast<Holder*>(object)); };
}

const void* target_of(const void* pointer) {
  const auto& find = static_cast<const MadePointer*>(pointer)->find;
  return find ? find() : nullptr;
}

}  // namespace

OwnedObject::OwnedObject(const TypeInfo& type) : object_(::operator new(type.size), {&type}) {
  type.construct(object_.get(), type);
}

void OwnedObject::Destroy::operator()(void* object) const {
  if (type->destroy != nullptr) type->destroy(object);
  ::operator delete(object);
}

void make_list_type(MadeType& made, TypeKind list_or_optional, const TypeInfo* element) {
  hold_in<MadeList>(made, list_or_optional, element);
  made.count = [](const void* list) { return static_cast<const MadeList*>(list)->items.size(); };
  made.item = [](const void* list, std::size_t index) -> const void* {
    return static_cast<const MadeList*>(list)->items[index].get();
  };
  made.resize = [](void* object, std::size_t count) {
    auto& list = *static_cast<MadeList*>(object);
    while (list.items.size() < count) list.items.emplace_back(*list.type->element);
    list.items.resize(count);
  };
}

void make_map_type(MadeType& made, const TypeInfo* element) {
  hold_in<MadeMap>(made, TypeKind::map, element);
  made.count = [](const void* map) { return static_cast<const MadeMap*>(map)->entries.size(); };
  made.resize = [](void* map, std::size_t) { static_cast<MadeMap*>(map)->entries.clear(); };
  made.find = [](const void* map, MapKey key) -> const void* {
    const auto& entries = static_cast<const MadeMap*>(map)->entries;
    const auto found = entries.find({std::string(key.text), key.bytes});
    return found != entries.end() ? found->second.get() : nullptr;
  };
  made.insert = [](void* object, MapKey key) {
    auto& map = *static_cast<MadeMap*>(object);
    return map.entries.try_emplace({std::string(key.text), key.bytes}, *map.type->element).first->second.get();
  };
  made.each = [](const void* map, void* context, void (*visit)(void*, MapKey, const void*)) {
    for (const auto& [key, value] : static_cast<const MadeMap*>(map)->entries)
      visit(context, {key.first, key.second}, value.get());
  };
}

void make_pointer_type(MadeType& made, const TypeInfo* element) {
  hold_in<MadePointer>(made, TypeKind::optional, element);
  made.points = Points::smart;
  made.count = [](const void* pointer) -> std::size_t { return target_of(pointer) != nullptr ? 1 : 0; };
  made.item = [](const void* pointer, std::size_t) { return target_of(pointer); };
}

void make_number_type(MadeType& made, TypeKind kind) {
  made.kind = kind;
  made.size = made.align = sizeof(std::uint64_t);
  made.construct = [](void* storage, const TypeInfo&) { ::new (storage) std::uint64_t(); };
}

void make_struct_type(MadeType& made) {
  made.size = made.align = alignment;
  made.construct = [](void* storage, const TypeInfo& type) {
    store_as(storage, static_cast<const MadeType*>(&type));
    for (const MadeType::Part& part : static_cast<const MadeType&>(type).parts)
      part.type->construct(at_offset(storage, part.offset), *part.type);
  };
  made.destroy = [](void* object) {
    for (const MadeType::Part& part : load_as<const MadeType*>(object)->parts) {
      if (part.type->destroy != nullptr) part.type->destroy(at_offset(object, part.offset));
    }
  };
}

std::size_t add_part(MadeType& made, const TypeInfo* type) {
  made.parts.push_back({type, made.size});
  made.size += (type->size + alignment - 1) / alignment * alignment;
  return made.parts.back().offset;
}

}  // namespace sutra::detail
