// Reading an attribute: its base, through the modifiers that are active, and then the clamp. A small one is written out
// where it is read, and there the state that the rule stands in says which modifiers those are.
#include <algorithm>

#include "compile/emit/expressions.hpp"

namespace sutra::detail {
namespace {

using Cache = CompiledAttribute::Cache;

constexpr std::int64_t most_in_line = 64;

/// A trace shows the conditions in modifiers, so traced code computes them each time.
Cache cache_of(const RoutineBuilder& out, const CompiledAttribute& attribute) {
  return out.traced() ? Cache::none : attribute.cache;
}

template <class F>
void each_formula(const CompiledAttribute& attribute, F visit) {
  for (const Term* term : {attribute.base, attribute.min, attribute.max}) {
    if (term != nullptr) visit(*term);
  }
  for (const CompiledModifier* modifier : attribute.modifiers) visit(*modifier->apply);
}

/// Takes a term from `budget` for each in it, with other attributes written out, and stops once there is none.
void spend(const Term& term, std::int64_t& budget) {
  if (--budget < 0) return;
  if (term.op == TermKind::attribute)
    each_formula(term.as<CompiledAttribute>(), [&](const Term& each) { spend(each, budget); });
  for (std::size_t i = 0; i < term.parts.size() && budget >= 0; ++i) spend(term[i], budget);
}

bool goes_in_line(RoutineBuilder& out, const CompiledAttribute& attribute) {
  if (out.top != &out.program().root) return false;
  auto& small = out.emission.attribute_is_small[static_cast<std::size_t>(&attribute - out.program().attributes.data())];
  if (!small) {
    std::int64_t budget = most_in_line;
    each_formula(attribute, [&budget](const Term& each) { spend(each, budget); });
    small = budget >= 0;
  }
  return *small;
}

bool is_within(const CompiledBlock* block, const CompiledBlock* outer) {
  while (block != nullptr && block != outer) block = block->parent;
  return block != nullptr;
}

/// The blocks from the owner outward whose marks must be asked. Nothing if the owner cannot be active here.
std::optional<std::vector<const CompiledBlock*>> marks_to_ask(const RoutineBuilder& out, const CompiledBlock& owner) {
  std::vector<const CompiledBlock*> unknown;
  for (const CompiledBlock* block = &owner; block != nullptr && !is_within(out.inside, block); block = block->parent)
    unknown.push_back(block);
  if (unknown.empty()) return unknown;
  const CompiledBlock* other = out.inside;
  while (other != nullptr && other->parent != unknown.back()->parent) other = other->parent;
  return other != nullptr && other->is_state() ? std::nullopt : std::optional(std::move(unknown));
}

ValueType type_of_modified(RoutineBuilder& out, const CompiledModifier& modifier, const ValueType& before) {
  const Local so_far{out.locals, &out.program().attributes[modifier.attribute], no_register, before};
  const Override locals(out.locals, &so_far);
  return without(type_of(out, *modifier.apply), ValueType::missing);
}

/// The type that is left after the run-time check that an attribute is a number or a boolean.
ValueType as_attribute(ValueType type) {
  type.shape = no_shape;
  return without(type, ValueType::nothing | ValueType::larger);
}

/// Whether null can leave the term with no answer. It errs toward no, which makes that an error.
bool can_meet_null(RoutineBuilder& out, const Term& term) {
  return !term.is_condition() && std::any_of(term.parts.begin(), term.parts.end(), [&out](const Term* part) {
    return type_of(out, *part).can_be(ValueType::nothing) || can_meet_null(out, *part);
  });
}

/// Where its base is null or missing, so is the attribute.
unsigned tags_with_no_base(RoutineBuilder& out, const CompiledAttribute& attribute) {
  return (type_of(out, *attribute.base).tags & ValueType::nothing) |
         (can_meet_null(out, *attribute.base) ? unsigned{ValueType::null} : 0U);
}

SUTRA_NOINLINE void apply_in_line(RoutineBuilder& out, const CompiledModifier& modifier, Register value,
                                  ValueType& type) {
  const auto marks = marks_to_ask(out, *modifier.owner);
  if (!marks) return;
  const Label skip = out.label();
  // Outermost first, as a mark means nothing while its parent is not active.
  for (auto block = marks->rbegin(); block != marks->rend(); ++block) {
    const Label active = out.label();
    out.test({.op = Opcode::is_active, .a = (*block)->word}, active, skip);
    out.bind(active);
  }
  const RegisterScope scope(out);
  // An attribute never runs in lanes, so its last instruction may write to `value` itself.
  const Register fresh = out.next_free();
  const Register result = emit_modifier(out, modifier, value, type);
  if (result != fresh || !out.assembler.redirect(result, value)) out.move(value, result);
  out.bind(skip);
  const ValueType modified = type_of_modified(out, modifier, type);
  type = marks->empty() ? modified : either(type, modified);
}

SUTRA_NOINLINE void clamp(RoutineBuilder& out, const Term& limit, Comparator past, Register value, ValueType& type) {
  static constexpr std::string_view needed_by = "an attribute's min or max";
  const RegisterScope scope(out);
  const Label beyond = out.label();
  const Label done = out.label();
  if (limit.is_constant() && limit.value.is_number()) {
    emit_comparison(out, value, type, past, limit.value, beyond, done);
    out.bind(beyond);
    out.move(value, out.constant(limit.value));
  } else {
    const Register bound = emit_number(out, limit, needed_by);
    out.test({.op = Opcode::compare, .kind = as_kind(past), .a = value, .b = bound}, beyond, done);
    out.bind(beyond);
    out.move(value, bound);
  }
  out.bind(done);
  type = either(type, as_number(type_of(out, limit)));
}

}  // namespace

ValueType type_of(RoutineBuilder& out, const CompiledAttribute& attribute) {
  if (attribute.listed || !goes_in_line(out, attribute)) {
    const bool is_sure = attribute.base->op == TermKind::number;
    return either(as_attribute({}), ValueType::only(is_sure ? 0U : unsigned{ValueType::nothing}));
  }
  ValueType type = without(type_of(out, *attribute.base), ValueType::nothing);
  for (const CompiledModifier* modifier : attribute.modifiers) {
    const auto marks = marks_to_ask(out, *modifier->owner);
    if (!marks) continue;
    const ValueType modified = type_of_modified(out, *modifier, type);
    type = marks->empty() ? modified : either(type, modified);
  }
  type = as_attribute(type);
  for (const Term* limit : {attribute.min, attribute.max}) {
    if (limit != nullptr) type = either(type, as_number(type_of(out, *limit)));
  }
  type.tags |= tags_with_no_base(out, attribute);
  return type;
}

Register emit_modifier(RoutineBuilder& out, const CompiledModifier& modifier, Register value, const ValueType& type) {
  const Local so_far{out.locals, &out.program().attributes[modifier.attribute], value, type};
  const Override locals(out.locals, &so_far);
  return emit_answer(out, *modifier.apply);
}

void emit_cache_test(RoutineBuilder& out, const CompiledAttribute& attribute, Label good, Label stale) {
  const RegisterScope scope(out);
  out.test({.op = Opcode::cached_field,
            .a = out.allocate(),
            .b = attribute.word,
            .c = attribute.base->as<PropertyRead>().offset,
            .k = address_bits(attribute)},
           good, stale);
}

namespace {

/// It goes to `cached` if the cache is good, and else keeps a copy of the base. Either may be left out.
Register resolve_in_line(RoutineBuilder& out, const CompiledAttribute& attribute, Label cached, Register base) {
  const Label no_answer = out.label();
  const Label done = out.label();
  const Cache cache = cache_of(out, attribute);
  const Label stale = out.label();
  if (cached == Label::none) cached = done;
  if (cache == Cache::by_field) emit_cache_test(out, attribute, cached, stale);
  if (cache == Cache::by_field) out.bind(stale);
  const Override on_null(out.on_null, can_meet_null(out, *attribute.base) ? NullExit{no_answer} : NullExit());
  const Register value = emit_own_value(out, *attribute.base);
  out.on_null = {};
  if (cache == Cache::by_value) {
    out.test({.op = Opcode::cached_base, .a = value, .b = attribute.word, .k = address_bits(attribute)}, cached, stale);
    out.bind(stale);
  }
  if (base != no_register) out.move(base, value);
  ValueType type = type_of(out, *attribute.base);
  if (type.can_be(ValueType::nothing)) {
    const Label there = out.label();
    out.test({.op = Opcode::present, .a = value}, there, done);
    out.bind(there);
    type = without(type, ValueType::nothing);
  }
  for (const CompiledModifier* modifier : attribute.modifiers) apply_in_line(out, *modifier, value, type);
  if (attribute.listed) {
    out.add({.op = Opcode::apply_modifiers, .a = value, .k = address_bits(attribute)}, attribute.base);
    type = as_attribute({});
  }
  if (type.can_be(ValueType::larger | ValueType::null))
    out.add({.op = Opcode::need_attribute, .a = value, .k = address_bits(attribute)}, attribute.base);
  type = as_attribute(type);
  if (attribute.min != nullptr) clamp(out, *attribute.min, Comparator::less, value, type);
  if (attribute.max != nullptr) clamp(out, *attribute.max, Comparator::greater, value, type);
  if (out.assembler.is_used(no_answer)) {
    out.jump(done);
    out.bind(no_answer);
    out.free_from(value);
    out.constant(make_null());
    if (base != no_register) out.move(base, value);
  }
  out.bind(done);
  return value;
}

}  // namespace

Register emit_resolving(RoutineBuilder& out, const CompiledAttribute& attribute) {
  return resolve_in_line(out, attribute, Label::none, no_register);
}

void emit_announcing(RoutineBuilder& out, const CompiledAttribute& attribute, Label done) {
  const Register base = cache_of(out, attribute) != Cache::none ? out.allocate() : no_register;
  const Register value =
      base != no_register ? resolve_in_line(out, attribute, done, base) : emit_attribute(out, attribute);
  out.add({.op = Opcode::announce, .a = value, .b = attribute.word, .c = base, .k = address_bits(attribute)});
}

Register emit_attribute(RoutineBuilder& out, const CompiledAttribute& attribute) {
  constexpr std::size_t most_slots = 100'000;
  if (out.emission.attribute_slots < most_slots && goes_in_line(out, attribute)) {
    const std::size_t before = out.assembler.size();
    const Register value = emit_resolving(out, attribute);
    out.emission.attribute_slots += out.assembler.size() - before;
    return value;
  }
  return out.compute(out.next_free(), {.op = Opcode::call_attribute, .k = address_bits(attribute)}, attribute.base);
}

}  // namespace sutra::detail
