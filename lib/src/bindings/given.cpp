#include "bindings/given.hpp"

#include "value/literal.hpp"

namespace sutra::detail {
namespace {

constexpr Given unbound_struct{
    {}, "is a struct with no bound fields", R"(bind its members: rules.field("loudness", &Noise::loudness))"};
constexpr Given too_much_given{
    {}, "is larger or deeper than the limit", "give less; use a handle where objects point at each other"};

Given read_known(ShapeId shape, const void* object, const Shapes& shapes, Arena& arena, void* game) {
  if (shapes[shape].kind == TypeKind::record && shapes[shape].fields.empty()) return unbound_struct;
  const Access access(shapes, arena, game);
  const Cell value = access.load(shape, object);
  const auto copy = value.tag == Tag::bound ? access.freeze(value) : value;
  return copy ? Given{*copy} : too_much_given;
}

Given read_items(const TypeInfo& type, const void* list, const Shapes& shapes, Arena& arena, void* game) {
  if (type.count(list) > limits::value_bytes / sizeof(Cell)) return too_much_given;
  const auto items = arena.make_array<Cell>(type.count(list));
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Given item = read_given({type.element, type.item(list, i)}, shapes, arena, game);
    if (!item.problem.empty()) return item;
    items[i] = item.value;
  }
  return {make_list(items)};
}

}  // namespace

Given read_given(AnyValue given, const Shapes& shapes, Arena& arena, void* game) {
  const void* const object = given.address;
  if (given.type == nullptr)
    return {object != nullptr ? view_of(*static_cast<const Literal*>(object), arena) : make_null()};
  const TypeInfo& type = *given.type;
  if (const ShapeId shape = shapes.id_of(&type); shape != no_shape)
    return read_known(shape, object, shapes, arena, game);
  if (is_numeric(type.kind)) return {load_number(type.kind, object)};
  switch (type.kind) {
    case TypeKind::string: return {make_string(*static_cast<const std::string*>(object))};
    case TypeKind::string_view: return {make_string(*static_cast<const std::string_view*>(object))};
    case TypeKind::text: return {make_string(type.view(object))};
    case TypeKind::list: return read_items(type, object, shapes, arena, game);
    case TypeKind::optional:
      if (type.count(object) == 0) return {make_null()};
      return read_given({type.element, type.item(object, 0)}, shapes, arena, game);
    default: break;
  }
  // The rarer kinds pay for a copy of the shapes. It stays with the arena, as a struct's keys point into it.
  auto* more = ::new (arena.allocate(sizeof(Shapes), alignof(Shapes))) Shapes(shapes);
  arena.on_release([](void*, void* kept) { std::destroy_at(static_cast<Shapes*>(kept)); }, nullptr, more);
  const ShapeId shape = more->intern(&type);
  return read_known(shape, object, *more, arena, game);
}

}  // namespace sutra::detail
