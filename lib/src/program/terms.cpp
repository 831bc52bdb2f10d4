#include "program/terms.hpp"

#include <algorithm>

#include "program/program.hpp"

namespace sutra::detail {

StaticType static_type_of(Cell cell) {
  if (cell.is_number()) return StaticType::number;
  if (cell.tag == Tag::boolean) return StaticType::flag;
  if (cell.tag == Tag::string) return StaticType::text;
  if (is_scalar(cell)) return StaticType::unknown;
  return is_list(cell) ? StaticType::list : StaticType::object;
}

Cell blank_value(StaticType type) {
  if (type == StaticType::number) return make_integer(0);
  if (type == StaticType::flag) return make_boolean(false);
  return type == StaticType::text ? make_string("") : make_null();
}

std::string_view describe(StaticType type) {
  constexpr std::array<std::string_view, 6> types{"a value", "true or false", "a number",
                                                  "text",    "a list",        "an object"};
  return types[static_cast<std::size_t>(type)];
}

Cell outline(const Term& term, Arena& arena) {
  if (term.op == TermKind::list) {
    const auto items = arena.make_array<Cell>(term.parts.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = outline(term[i], arena);
    return make_list(items);
  }
  if (term.op != TermKind::object) return term.is_constant() ? term.value : make_cell(Tag::bound);
  const auto members = arena.copy_array(members_of(term.value));
  for (std::size_t i = 0; i < members.size(); ++i) members[i].value = outline(term[i], arena);
  return make_object(members);
}

StaticType certain_type(const Term& term) {
  if (term.type > StaticType::text) return StaticType::unknown;
  const bool is_made_here =
      term.is_constant() || term.is_condition() || term.op == TermKind::number || term.op == TermKind::clock ||
      term.op == TermKind::minus || term.op == TermKind::arithmetic || term.op == TermKind::variable ||
      ((term.op == TermKind::builtin || term.op == TermKind::loop) && info(term.builtin()).gives < Gives::item);
  return is_made_here ? term.type : StaticType::unknown;
}

}  // namespace sutra::detail
