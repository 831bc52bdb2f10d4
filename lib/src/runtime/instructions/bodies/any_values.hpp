// Arithmetic, tests and calls on values of any type.
#pragma once

#include "base/random.hpp"
#include "runtime/instructions/body.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

SUTRA_BODY(need_number) {
  Cell value = f.r.cell(i.b);
  if (SUTRA_USUALLY(value.is_number())) return f.give(i, value);
  refuse_number(f.run, *f.locate(), value, subject<std::string_view>(f, i));
  return Exit::failed;
}

SUTRA_BODY(need_value) {
  if (SUTRA_USUALLY(f.r.tag(i.a) != Tag::missing)) return Exit::straight;
  f.run.give_up(*f.locate(), f.r.cell(i.a));
  return Exit::failed;
}

SUTRA_INLINE Exit give_frozen(const auto& f, const Instruction& i, bool only_to_compare) {
  Cell value = f.r.cell(i.b);
  if (value.tag != Tag::missing && value.tag < Tag::string) return f.give(i, value);
  const Term& term = *f.locate();
  return f.give_unless_failed(i, only_to_compare ? comparable(f.run, value, term) : frozen(f.run, value, term));
}

SUTRA_BODY(freeze) { return give_frozen(f, i, i.kind != 0); }

SUTRA_BODY(copy_struct) {
  const auto shape = static_cast<ShapeId>(i.k);
  if (!f.r.is_struct(i.b, shape))
    return f.debug().term != nullptr ? give_frozen(f, i, false) : f.give(i, f.r.cell(i.b));
  copy_few_bytes(f.r.field(i.b, 0), f.memory.at(i.c), i.kind);
  return f.give(i, make_reference(Tag::bound, f.memory.at(i.c), shape));
}

SUTRA_BODY(open_struct) {
  Cell value = f.r.cell(i.b);
  if (value.tag != Tag::bound) return f.give(i, value);
  return f.give(i, flat_object(f.run.program->bindings.shapes[value.size], value.address(), f.memory.at(i.c)));
}

SUTRA_BODY(arithmetic) {
  if (double x = 0, y = 0; f.r.as_reals(i.b, i.c, x, y) && calculate_reals(x, i.kind_as<Arithmetic>(), y))
    return f.give(i, make_real(x));
  Cell result = quick_calculate(f.r.cell(i.b), i.kind_as<Arithmetic>(), f.r.cell(i.c));
  if (result.tag != Tag::missing) return f.give(i, result);
  const Term& term = *f.locate();
  return f.give_unless_failed(
      i, arithmetic(f.run, term, f.r.cell(i.b), f.r.cell(i.c), f.memory.at(static_cast<Register>(i.k))));
}

SUTRA_BODY(number_function) {
  Cell result = calculate(i.kind_as<NumberFunction>(), f.r.cell(i.b));
  if (result.tag != Tag::missing) return f.give(i, result);
  refuse_root(f.run, *f.locate(), f.r.cell(i.b));
  return Exit::failed;
}

SUTRA_BODY(negate) { return f.give(i, negated(f.r.cell(i.b))); }
SUTRA_BODY(extreme) { return f.give(i, extreme(f.r.cell(i.b), f.r.cell(i.c), i.kind != 0)); }
SUTRA_BODY(any_distance) {
  if (Plane a, b; SUTRA_USUALLY(read_plane(f.run, f.r.cell(i.b), a) && read_plane(f.run, f.r.cell(i.c), b)))
    return f.give(i, make_real(length_of(2, [&](std::uint32_t axis) SUTRA_INLINE_LAMBDA {
                    if (axis == 0) return a.x - b.x;
                    return a.y - b.y;
                  })));
  return f.give_unless_failed(i, any_distance(f.run, *f.locate(), f.r.cell(i.b), f.r.cell(i.c)));
}
SUTRA_BODY(random) { return f.give(i, make_real(next_fraction(f.run.core().random))); }
SUTRA_BODY(random_int) {
  return f.give_unless_failed(i, random_integer(f.run, *f.locate(), f.r.cell(i.b), f.r.cell(i.c)));
}

SUTRA_BODY(call_builtin) {
  return f.give_unless_failed(i,
                              call_builtin(f.run, *f.locate(), f.memory, i.b, f.memory.at(static_cast<Register>(i.k))));
}

SUTRA_BODY(collect) { return f.give_unless_failed(i, collect(f.run, *f.locate(), f.memory, i.b)); }

SUTRA_BODY(pass) {
  void* argument = f.memory.bits_at(i.a);
  if (!is_numeric(i.kind_as<TypeKind>()) || !quick_store(i.kind_as<TypeKind>(), argument, f.r.cell(i.b))) {
    argument = pass_argument(f.run, *f.locate(), static_cast<std::size_t>(i.k), f.r.cell(i.b));
    if (f.run.failed) return Exit::failed;
  }
  ::new (f.memory.at(i.c)) void*(argument);
  return Exit::straight;
}

SUTRA_BODY(pass_struct) {
  ::new (f.memory.at(i.c)) void*(f.r.field(i.b, static_cast<std::uint32_t>(i.k)));
  return Exit::straight;
}

SUTRA_BODY(call_game) {
  const auto* arguments = static_cast<void* const*>(f.memory.at(i.b));
  const auto kind = i.kind_as<TypeKind>();
  if (!is_numeric(kind)) return f.give(i, call_game(f.run, *f.locate(), arguments));
  void* const result = f.memory.bits_at(i.a);
  subject<Callback>(f, i).call(f.run.entity, f.run.game, arguments, result, &f.run);
  return f.give(i, kind == TypeKind::f32 ? make_number(load_as<float>(result)) : load_number(kind, result));
}

SUTRA_INLINE Exit compare_any(const auto& f, const Instruction& i, Cell a, Cell b) {
  const auto comparator = i.kind_as<Comparator>();
  if (compare_plainly(a, comparator, b)) return Exit::by_test(quick_compare(a, comparator, b));
  // An attribute's limits have no term, and compare a boolean as a number.
  if (f.debug().term == nullptr) return Exit::by_test(compare(a, comparator, b));
  return f.test_unless_failed(comparison_holds(f.run, *f.locate(), a, b));
}

SUTRA_BODY(compare) {
  if (double x = 0, y = 0; f.r.as_reals(i.a, i.b, x, y) && !f.r.one_is_rounded(i.a, i.b))
    return Exit::by_test(compare_reals(x, i.kind_as<Comparator>(), y));
  return compare_any(f, i, f.r.cell(i.a), f.r.cell(i.b));
}

SUTRA_BODY(compare_number) {
  Cell number = cell_from(head_in(i), i.k);
  if (f.r.tag(i.a) != Tag::real) return compare_any(f, i, f.r.cell(i.a), number);
  return Exit::by_test(compare_reals(f.r.real(i.a), i.kind_as<Comparator>(), number.to_double()));
}

SUTRA_BODY(truthy) {
  Cell value = f.r.cell(i.a);
  if (is_plain_condition(value)) return Exit::by_test(truthy(value));
  return f.test_unless_failed(condition_holds(f.run, *f.locate(), value));
}

SUTRA_BODY(contains) { return f.test_unless_failed(contains(f.run, *f.locate(), f.r.cell(i.a), f.r.cell(i.b))); }
SUTRA_BODY(in_state) { return Exit::by_test(in_state(f.run, subject<StateQuery>(f, i))); }

}  // namespace sutra::detail
