#include "compile/types/expected.hpp"

#include <algorithm>

#include "value/cells.hpp"

namespace sutra::detail {

bool has_only_axes(Cell object) {
  const auto keys = members_of(object);
  return keys.size() >= 2 && keys.size() <= 3 && keys[0].key == "x" && keys[1].key == "y" &&
         (keys.size() == 2 || keys[2].key == "z");
}

Expected Expected::of(Cell constant) {
  if (constant.tag <= Tag::null) return {};
  if (constant.is_number()) return {Is::number};
  if (is_scalar(constant)) return {constant.tag == Tag::boolean ? Is::flag : Is::text};
  if (constant.tag == Tag::object) return {has_only_axes(constant) ? Is::point : Is::object};
  if (constant.tag != Tag::list) return anything();
  if (constant.size == 0) return Expected().in_list();
  const Expected first = of(items_of(constant).front());
  const auto rest = items_of(constant).subspan(1);
  return (std::all_of(rest.begin(), rest.end(), [&](Cell item) { return of(item) == first; }) ? first : anything())
      .in_list();
}

Expected Expected::of(const Shapes& shapes, ShapeId id) {
  std::uint8_t lists = 0;
  // A type may be a list of itself.
  for (id = shapes.unwrapped(id); id != no_shape && shapes[id].kind == TypeKind::list && lists < 4; ++lists)
    id = shapes.unwrapped(shapes[id].element);
  if (id == no_shape) return anything();
  const Shape& shape = shapes[id];
  if (is_text(shape.kind) || !shape.enumerators.empty()) return {Is::text, lists};
  if (is_numeric(shape.kind)) return {shape.kind == TypeKind::boolean ? Is::flag : Is::number, lists};
  const bool is_bound = shape.kind == TypeKind::record || shape.kind == TypeKind::map || shape.kind == TypeKind::handle;
  return is_bound ? Expected{Is::bound, lists, false, id} : Expected{Is::anything, lists};
}

Expected Expected::in_list() const {
  // A variable may be given a list of itself.
  constexpr std::uint8_t deepest = 4;
  return lists < deepest ? Expected{is, static_cast<std::uint8_t>(lists + 1), or_point, shape} : anything();
}

Expected Expected::item() const {
  if (lists > 0) return {is, static_cast<std::uint8_t>(lists - 1), or_point, shape};
  return is == Is::null ? Expected() : anything();
}

Expected either(const Shapes& shapes, Expected a, Expected b) {
  if (b.is < a.is || (b.is == a.is && b.lists < a.lists)) std::swap(a, b);
  if (a.is == Expected::Is::null && a.lists <= b.lists) return b;
  if (a.lists != b.lists) return Expected::anything();
  if (a.is == b.is && a.shape == b.shape) return {a.is, a.lists, a.or_point || b.or_point, a.shape};
  if (a.is == Expected::Is::point && b.is == Expected::Is::bound && shapes[b.shape].axes.count > 0)
    return {b.is, b.lists, true, b.shape};
  return {a.is == Expected::Is::point && b.is == Expected::Is::object ? Expected::Is::object : Expected::Is::anything,
          a.lists};
}

Expected item_of(const Shapes& shapes, Expected owner) {
  const ShapeId shape = shapes.followed(owner.bound_shape());
  if (shape == no_shape) return owner.item();
  const bool has_items = shapes[shape].kind == TypeKind::map || shapes[shape].kind == TypeKind::list;
  return has_items ? Expected::of(shapes, shapes[shape].element) : Expected::anything();
}

Expected member_of(const Shapes& shapes, Expected owner, std::string_view key) {
  if (owner.lists > 0) return key == "length" ? Expected{Expected::Is::number} : owner.item();
  if (owner.is == Expected::Is::point) return is_axis(key) ? Expected{Expected::Is::number} : Expected::anything();
  const ShapeId shape = shapes.followed(owner.shape);
  if (shape == no_shape || shapes[shape].kind != TypeKind::record) return item_of(shapes, owner);
  const Field* field = shapes[shape].find(key);
  return field != nullptr ? Expected::of(shapes, field->shape) : Expected::anything();
}

Expected given_by(Builtin builtin, Expected first_argument) {
  switch (info(builtin).gives) {
    case Gives::flag: return {Expected::Is::flag};
    case Gives::number:
    case Gives::random_number: return {Expected::Is::number};
    case Gives::text: return {Expected::Is::text};
    case Gives::point: return {Expected::Is::point};
    case Gives::list: return Expected{Expected::Is::number}.in_list();
    case Gives::item:
    case Gives::random_item: break;
  }
  return first_argument.item();
}

Expected result_of(const Shapes& shapes, Expected a, Expected b) {
  if (a.lists > 0 || b.lists > 0) return either(shapes, a, b);
  if (a.is == Expected::Is::point || a.is == Expected::Is::bound || b.is == Expected::Is::point ||
      b.is == Expected::Is::bound)
    return {Expected::Is::point};
  return either(shapes, a, b);
}

}  // namespace sutra::detail
