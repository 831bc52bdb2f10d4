// Points and other small objects, taken apart into their numbers.
#include <algorithm>

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

constexpr std::size_t most_parts = 8;

using NamedParts = std::vector<std::pair<std::string_view, const Term*>>;

/// The parts are sorted by key.
const Term* make_object_term(RoutineBuilder& out, const Term& whole, const NamedParts& named) {
  const auto keys = out.arena().make_array<Member>(named.size());
  const auto parts = out.arena().make_array<const Term*>(named.size());
  for (std::size_t i = 0; i < named.size(); ++i) std::tie(keys[i].key, parts[i]) = named[i];
  return out.arena().make(
      Term{.op = TermKind::object, .parts = parts, .value = make_object(keys), .place = whole.place});
}

const Term* scalarize_constant(RoutineBuilder& out, const Term& term) {
  NamedParts named;
  const auto take = [&](std::string_view key, Cell value) {
    named.emplace_back(key, out.arena().make(Term{.value = value, .place = term.place}));
    return value.tag < Tag::string;
  };
  const bool is_small = is_object(term.value) && size_of(term.value) <= most_parts && each_member(term.value, take);
  return is_small ? make_object_term(out, term, named) : nullptr;
}

/// Whether its address can be had again and again for nothing.
bool is_at_hand(RoutineBuilder& out, const Term& term) {
  if (term.op == TermKind::local || term.op == TermKind::read) return true;
  return shape_at_an_offset(out, term) != no_shape && is_at_hand(out, term[0]);
}

const Term* read_of_field(RoutineBuilder& out, const Term& owner, const Field& field) {
  Term read{.op = TermKind::member, .value = make_string(field.name), .detail = &field, .place = owner.place};
  if (owner.op == TermKind::read) {
    const auto& whole = owner.as<PropertyRead>();
    read.op = TermKind::number;
    read.detail = out.arena().make(PropertyRead{
        .root = whole.root, .shape = field.shape, .offset = whole.offset + static_cast<std::uint32_t>(field.offset)});
  } else {
    read.parts = out.arena().copy_array(std::array{&owner});
  }
  return out.arena().make(read);
}

/// Only arithmetic may leave a struct's unbound members behind.
const Term* scalarize_struct(RoutineBuilder& out, const Term& term, bool for_arithmetic = false) {
  const ShapeId id = type_of(out, term).shape;
  if (id == no_shape || !is_at_hand(out, term)) return nullptr;
  const Shape& shape = out.shapes()[id];
  if (shape.kind != TypeKind::record || shape.fields.size() > most_parts) return nullptr;
  if (!shape.gaps.empty() && !for_arithmetic) return nullptr;
  NamedParts named;
  for (const Field& field : shape.fields) {
    if (field.get || !out.shapes()[field.shape].is_plain_number()) return nullptr;
    named.emplace_back(field.name, read_of_field(out, term, field));
  }
  return make_object_term(out, term, named);
}

const Term* scalarized_option(const RoutineBuilder& out, const Term& term) {
  const Local* local = term.op == TermKind::local ? find_local(out, term) : nullptr;
  return local != nullptr ? local->scalars : nullptr;
}

/// Arithmetic on points, as the same on each axis.
const Term* scalarize_arithmetic(RoutineBuilder& out, const Term& term) {
  std::array<const Term*, 2> points{};
  for (std::size_t side = 0; side < 2; ++side) {
    // A factor is read once for each axis.
    const Term& operand = term[side];
    const bool is_factor = operand.parts.empty() && operand.op != TermKind::builtin && operand.op != TermKind::call &&
                           type_of(out, operand).is(ValueType::number);
    points[side] = is_factor ? nullptr : scalarized_point(out, operand);
    if (!is_factor && points[side] == nullptr) return nullptr;
  }
  const bool is_sum = term.arithmetic() <= Arithmetic::subtract;
  const bool has_two = points[0] != nullptr && points[1] != nullptr;
  if (is_sum != has_two ||
      (points[0] == nullptr && (points[1] == nullptr || term.arithmetic() != Arithmetic::multiply)))
    return nullptr;
  NamedParts named;
  for (const std::string_view axis : {"x", "y", "z"}) {
    std::array<const Term*, 2> parts{};
    bool is_there = false;
    for (std::size_t side = 0; side < 2; ++side) {
      parts[side] = points[side] != nullptr ? part_named(*points[side], axis) : &term[side];
      is_there = is_there || (points[side] != nullptr && parts[side] != nullptr);
      if (parts[side] == nullptr) parts[side] = out.arena().make(Term{.value = make_integer(0)});
    }
    if (!is_there) continue;
    Term* on_axis = out.arena().make(term);
    on_axis->type = StaticType::number;
    on_axis->parts = out.arena().copy_array(parts);
    named.emplace_back(axis, on_axis);
  }
  return make_object_term(out, term, named);
}

/// Whether it is short, and gives the same each time with no call of the game's. `budget` counts its terms.
bool can_repeat(RoutineBuilder& out, const Term& term, int& budget) {
  if (--budget < 0) return false;
  if (term.op == TermKind::member) return is_at_hand(out, term);
  constexpr std::array plain{TermKind::constant, TermKind::number, TermKind::local,     TermKind::clock,
                             TermKind::object,   TermKind::minus,  TermKind::arithmetic};
  return std::find(plain.begin(), plain.end(), term.op) != plain.end() &&
         std::all_of(term.parts.begin(), term.parts.end(),
                     [&](const Term* part) { return can_repeat(out, *part, budget); });
}

/// Each axis finds the length again, which costs less than making the point.
const Term* scalarize_normalize(RoutineBuilder& out, const Term& term) {
  const Term* point = scalarized_point(out, term[0]);
  if (int budget = 24; point == nullptr || !can_repeat(out, *point, budget)) return nullptr;
  NamedParts named;
  for (std::size_t i = 0; i < point->parts.size(); ++i) {
    Term* axis = out.arena().make(term);
    axis->type = StaticType::number;
    axis->parts = out.arena().copy_array(std::array{point, point->parts[i]});
    named.emplace_back(members_of(point->value)[i].key, axis);
  }
  return make_object_term(out, term, named);
}

}  // namespace

SUTRA_NOINLINE const Term* scalarized(RoutineBuilder& out, const Term& term) {
  if (out.traced()) return nullptr;
  if (term.is_constant()) return scalarize_constant(out, term);
  if (term.op == TermKind::object)
    return term.parts.size() <= most_parts && !type_of(out, term).needs_copy() ? &term : nullptr;
  if (term.op == TermKind::arithmetic)
    return term.type == StaticType::object ? scalarize_arithmetic(out, term) : nullptr;
  if (term.op == TermKind::builtin && term.builtin() == Builtin::normalize)
    return is_direction(term) ? nullptr : scalarize_normalize(out, term);
  const Term* option = scalarized_option(out, term);
  return option != nullptr ? option : scalarize_struct(out, term);
}

const Term* scalarized_point(RoutineBuilder& out, const Term& term) {
  if (out.traced()) return nullptr;
  const Term* point = scalarized(out, term);
  if (point == nullptr) point = scalarize_struct(out, term, true);
  if (point == nullptr || part_named(*point, "x") == nullptr || part_named(*point, "y") == nullptr) return nullptr;
  const bool only_axes = point->parts.size() == (part_named(*point, "z") != nullptr ? 3 : 2);
  const auto is_number = [&out](const Term* part) { return type_of(out, *part).is(ValueType::number); };
  return only_axes && std::all_of(point->parts.begin(), point->parts.end(), is_number) ? point : nullptr;
}

const Term* part_named(const Term& object, std::string_view key) {
  const auto keys = members_of(object.value);
  const auto found = std::find_if(keys.begin(), keys.end(), [key](const Member& each) { return each.key == key; });
  return found != keys.end() ? object.parts[static_cast<std::size_t>(found - keys.begin())] : nullptr;
}

const Term* part_of_option(const RoutineBuilder& out, const Term& member) {
  const Term* option = member.op == TermKind::member ? scalarized_option(out, member[0]) : nullptr;
  return option != nullptr ? part_named(*option, member.value.text()) : nullptr;
}

}  // namespace sutra::detail
