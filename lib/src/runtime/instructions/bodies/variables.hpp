// Reads of variables and attributes.
#pragma once

#include "runtime/agent/attributes.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/body.hpp"

namespace sutra::detail {

SUTRA_BODY(read_variable) {
  return f.give(i, read_variable(*f.run.agent, f.run.instance, subject<CompiledVariable>(f, i), f.run.scratch));
}

SUTRA_BODY(load_variable) {
  if (!holds_scalar(f.words[i.b])) return body(Doing<Opcode::read_variable>(), f, i);
  f.r.load(i.a, f.words + i.b);
  return Exit::straight;
}

SUTRA_BODY(load_pooled) {
  if (holding_of(f.words[i.b]) != Holding::pooled) return body(Doing<Opcode::read_variable>(), f, i);
  f.r.load(i.a, &kept_value(*f.run.agent, offset_in(f.words[i.b])));
  return Exit::straight;
}

SUTRA_BODY(view_struct) {
  if (holding_of(f.words[i.b]) != Holding::structure) return body(Doing<Opcode::load_pooled>(), f, i);
  return f.give(i, make_reference(Tag::bound, f.words + i.b + 1, i.c));
}

SUTRA_BODY(compare_variable) {
  Cell value = Registers(f.words + i.a).cell(0);
  Cell number = cell_from(head_in(i), i.k);
  if (value.tag == Tag::real && value.origin != Origin::single)
    return Exit::by_test(compare_reals(value.real(), i.kind_as<Comparator>(), number.to_double()));
  if (SUTRA_USUALLY(value.tag == Tag::integer && fits_float(value.integer())))
    return Exit::by_test(compare_reals(value.to_double(), i.kind_as<Comparator>(), number.to_double()));
  return Exit::by_test(
      quick_compare(value.tag == Tag::missing ? make_integer(0) : value, i.kind_as<Comparator>(), number));
}

SUTRA_BODY(variable_is) {
  const std::uint32_t word = f.words[i.a];
  const std::string_view text = word != 0 ? kept_value(*f.run.agent, offset_in(word)).text() : std::string_view();
  return Exit::by_test(same_key(text, subject<Cell>(f, i).text()));
}

SUTRA_BODY(end_variables) {
  end_variables(f.run, subject<CompiledNode>(f, i));
  return Exit::straight;
}

SUTRA_BODY(cached_field) {
  if (!is_cached_for_field(f.words + i.b, f.entity + i.c)) return Exit::other;
  f.r.set(i.a, cached_attribute(f.words + i.b));
  return Exit::next;
}

SUTRA_BODY(cached_base) {
  if (!is_cached_for(f.words + i.b, f.r.cell(i.a))) return Exit::other;
  f.r.set(i.a, cached_attribute(f.words + i.b));
  return Exit::next;
}

SUTRA_BODY(call_attribute) {
  f.locate();
  return f.give_unless_failed(i, read_attribute(f.run, subject<CompiledAttribute>(f, i), i.kind != 0));
}

SUTRA_BODY(apply_modifiers) {
  f.locate();
  return f.give_unless_failed(i, apply_modifiers(f.run, subject<CompiledAttribute>(f, i), f.r.cell(i.a)));
}

SUTRA_BODY(need_attribute) {
  if (can_be_attribute(f.r.tag(i.a))) return Exit::straight;
  f.locate();
  refuse_attribute(f.run, subject<CompiledAttribute>(f, i), f.r.cell(i.a));
  return Exit::failed;
}

SUTRA_BODY(announce) {
  if (i.c == no_register && is_announced(f.words + i.b, f.r.cell(i.a))) return Exit::straight;
  announce(f.run, subject<CompiledAttribute>(f, i), f.r.cell(i.a), i.c != no_register ? f.r.cell(i.c) : Cell());
  f.find_distances_again();
  return Exit::straight;
}

SUTRA_BODY(queue_is_empty) { return Exit::by_test(f.run.queue.empty()); }

}  // namespace sutra::detail
