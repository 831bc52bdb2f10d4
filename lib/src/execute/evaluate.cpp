#include "execute/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "agent/clock.hpp"
#include "execute/queue.hpp"
#include "support/text.hpp"
#include "value/arithmetic.hpp"

namespace sutra::detail {
namespace {

SUTRA_NOINLINE Cell report_missing(Run& run, const Term& term) {
  const std::string message = cat("the property ", in_quotes(term.text), " is missing");
  const std::string fix = cat("check its spelling, give it a value, or test has(", term.text, ") first");
  if (run.program->bindings.missing == MissingProperty::fail) return run.fail(term.place, message, fix);
  Diagnostic warning = make_diagnostic({term.place, run.path}, message + ", so it reads as 0", fix);
  warning.severity = Severity::warning;
  warning.code = "missing-property";
  run.report(std::move(warning));
  return {};
}

Cell watch(Run& run, const Term& term, Cell value) {
  return term.watched && value.tag == Tag::missing && !run.failed ? report_missing(run, term) : value;
}

Cell member(Run& run, const Term& term) {
  const Cell owner = evaluate(run, term[0]);
  if (term.detail != nullptr && owner.tag == Tag::bound) return run.access().field(term.as<Field>(), owner.address);
  return run.access().member(owner, term.value.text());
}

Cell index(Run& run, const Term& term) {
  const Cell owner = evaluate(run, term[0]);
  const Cell key = run.failed ? Cell() : or_zero(evaluate(run, term[1]));
  if (key.tag == Tag::string) return run.access().member(owner, key.text());
  const Cell whole = key.tag == Tag::real ? narrowed(key.real) : key;
  if (whole.tag != Tag::integer || whole.integer < 0) return {};
  if (run.access().length(owner)) return run.access().item(owner, static_cast<std::size_t>(whole.integer));
  return run.access().member(owner, to_text(whole));
}

Cell local(const Run& run, const Term& term) {
  const Local* found = run.locals;
  while (found != nullptr && found->id != term.detail) found = found->outer;
  return found != nullptr ? found->value : Cell();
}

Cell option(Run& run, const Term& term) {
  const Held* held = run.agent != nullptr ? find_held(*run.agent, run.slot(term.as<Part>().word)) : nullptr;
  const Cell given = held != nullptr ? member_of(held->options.cell(), term.value.text()) : Cell();
  return given.tag != Tag::missing ? given : evaluate(run, term[0]);
}

Cell clock(const AgentCore& core, Clock which) {
  if (which == Clock::tick) return make_unsigned(core.ticks);
  return make_real(which == Clock::time ? to_seconds(core.time) : core.dt);
}

SUTRA_NOINLINE Cell collection(Run& run, const Term& term) {
  if (term.op == Op::list) {
    const auto items = run.scratch.make_array<Cell>(term.parts.size());
    for (std::size_t i = 0; i < items.size() && !run.failed; ++i) items[i] = or_zero(evaluate(run, term[i]));
    return make_list(items);
  }
  const auto members = run.scratch.copy_array(members_of(term.value));
  for (std::size_t i = 0; i < members.size() && !run.failed; ++i) members[i].value = or_zero(evaluate(run, term[i]));
  return make_object(members);
}

SUTRA_NOINLINE Cell unusual_arithmetic(Run& run, const Term& term, Cell a, Cell b) {
  const auto operation = static_cast<Arithmetic>(term.which);
  if (operation == Arithmetic::add && a.tag == Tag::string && b.tag == Tag::string) {
    const std::size_t size = std::size_t{a.size} + b.size;
    if (size > limits::value_bytes) {
      return run.fail(term.place,
                      cat("this text would be longer than the limit of ", grouped(limits::value_bytes), " bytes"),
                      "look for a value that grows on every tick");
    }
    char* chars = static_cast<char*>(run.scratch.allocate(size, 1));
    b.text().copy(chars + a.text().copy(chars, a.size), b.size);
    return make_string({chars, size});
  }
  const std::string what = cat(in_quotes(term.text), " has no answer: ");
  if (!a.is_number() || !b.is_number()) {
    return run.fail(term.place, cat(what, "its sides are ", describe(a), " and ", describe(b)),
                    "arithmetic needs two numbers; + also joins two texts");
  }
  const bool by_zero = b.to_double() == 0;
  return run.fail(term.place, cat(what, by_zero ? "it is a division by zero" : "the result is too large"),
                  by_zero ? "test the divisor first" : "clamp the values");
}

Cell arithmetic(Run& run, const Term& term) {
  const Cell a = or_zero(evaluate(run, term[0]));
  const Cell b = run.failed ? a : or_zero(evaluate(run, term[1]));
  if (run.failed) return {};
  const Cell result = a.is_number() && b.is_number() ? calculate(a, static_cast<Arithmetic>(term.which), b) : Cell();
  return result.tag != Tag::missing ? result : unusual_arithmetic(run, term, a, b);
}

/// A struct has to be copied out before it can be compared or shown.
Cell comparable(Run& run, const Term& term) {
  const Cell value = evaluate(run, term);
  return value.tag >= Tag::list && value.tag != Tag::json && !term.is_constant() ? frozen(run, value, term.place)
                                                                                 : value;
}

bool comparison(Run& run, const Term& term) {
  const Cell a = comparable(run, term[0]);
  const Cell b = run.failed ? a : comparable(run, term[1]);
  if (run.failed) return false;
  if (run.observer != nullptr) {
    run.observer->operand(a);
    run.observer->operand(b);
  }
  return compare(a, static_cast<Comparator>(term.which), b);
}

bool in_state(const Run& run, const StateQuery& query) {
  if (run.agent == nullptr) return false;
  return std::any_of(query.states.begin(), query.states.end(), [&run](const Part* state) {
    if (state->top->parent == nullptr) return is_active(*state, root_words(*run.agent));
    const auto attached = attached_to(*run.agent);
    return std::any_of(attached.begin(), attached.end(), [state](const Instance& each) {
      return each.part == state->top && is_active(*state, each.words.data());
    });
  });
}

bool holds_unobserved(Run& run, const Term& term) {
  switch (term.op) {
    case Op::test: return passes(term.as<Test>(), run.base(term.as<Test>().root));
    case Op::comparison: return comparison(run, term);
    case Op::contains: return evaluate_contains(run, term);
    case Op::in_state: return in_state(run, term.as<StateQuery>());
    case Op::named: return holds(run, term[0]);
    case Op::negation: return !holds(run, term[0]);
    case Op::has: {
      const Cell value = evaluate(run, term[0]);
      return value.tag != Tag::missing && value.origin != Origin::absent;
    }
    case Op::all:
    case Op::any:
      for (const Term* part : term.parts) {
        if (holds(run, *part) == (term.op == Op::any) || run.failed) return term.op == Op::any;
      }
      return term.op == Op::all;
    default: {
      const Cell value = evaluate(run, term);
      if (run.observer != nullptr && is_scalar(value) && !run.failed) run.observer->operand(value);
      return truthy(value);
    }
  }
}

SUTRA_NOINLINE bool holds_observed(Run& run, const Term& term) {
  // The general form of a test has the values that it compares.
  const Term& shown = term.op == Op::test ? term[0] : term;
  run.observer->begin(shown);
  const bool held = holds_unobserved(run, shown);
  run.observer->end(shown, held && !run.failed);
  return held;
}

}  // namespace

bool passes(const Test& test, const void* base) {
  const void* field = at_offset(base, test.offset);
  const auto within = [&test](std::uint32_t key) { return key - static_cast<std::uint32_t>(test.low) <= test.span; };
  switch (test.kind) {
    case TypeKind::string: return (*static_cast<const std::string*>(field) == test.text) == (test.low != 0);
    case TypeKind::f64: return float_key(load_as<std::uint64_t>(field)) - test.low <= test.span;
    case TypeKind::i64:
    case TypeKind::u64: return load_as<std::uint64_t>(field) - test.low <= test.span;
    case TypeKind::f32: return within(float_key(load_as<std::uint32_t>(field)));
    case TypeKind::i32:
    case TypeKind::u32: return within(load_as<std::uint32_t>(field));
    case TypeKind::i16:
    case TypeKind::u16: return within(load_as<std::uint16_t>(field));
    default: return within(load_as<std::uint8_t>(field));
  }
}

bool holds(Run& run, const Term& term) {
  return run.observer == nullptr ? holds_unobserved(run, term) : holds_observed(run, term);
}

Cell evaluate(Run& run, const Term& term) {
  switch (term.op) {
    case Op::constant: return term.value;
    case Op::number:
      return load_number(static_cast<TypeKind>(term.which),
                         at_offset(run.base(term.as<Read>().root), term.as<Read>().offset));
    case Op::read: {
      const Read& read = term.as<Read>();
      if (!read.steps.empty()) return watch(run, term, read_json(run, read));
      return run.access().load(read.shape, at_offset(run.base(read.root), read.offset));
    }
    case Op::member: return watch(run, term, member(run, term));
    case Op::index: return watch(run, term, index(run, term));
    case Op::local: return local(run, term);
    case Op::option: return option(run, term);
    case Op::event: return run.queue != nullptr ? run.queue->event : Cell();
    case Op::clock: return clock(run.core(), static_cast<Clock>(term.which));
    case Op::attribute:
      return term.which == 0 ? resolve(run, term.as<CompiledAttribute>())
                             : evaluate(run, *term.as<CompiledAttribute>().base);
    case Op::list:
    case Op::object: return collection(run, term);
    case Op::minus: return negated(evaluate_number(run, term[0], "-"));
    case Op::arithmetic: return arithmetic(run, term);
    case Op::choice: {
      const bool first = holds(run, term[0]);
      return run.failed ? Cell() : evaluate(run, term[first ? 1 : 2]);
    }
    case Op::builtin: return evaluate_builtin(run, term);
    case Op::loop: return evaluate_loop(run, term);
    case Op::call: return evaluate_call(run, term);
    default: return make_boolean(holds(run, term));
  }
}

Cell frozen(Run& run, Cell value, Place place) {
  if (value.tag < Tag::string || run.failed) return or_zero(run.failed ? Cell() : value);
  if (const auto copy = run.access().freeze(value)) return *copy;
  return run.fail(place,
                  cat("this value is larger than the limit of ", grouped(limits::value_bytes),
                      " bytes, or deeper than ", grouped(limits::depth), " levels"),
                  "look for a value that grows on every tick");
}

Cell evaluate_frozen(Run& run, const Term& term) {
  return term.is_constant() ? term.value : frozen(run, evaluate(run, term), term.place);
}

Cell evaluate_number(Run& run, const Term& term, std::string_view needed_by) {
  const Cell value = run.failed ? make_integer(0) : or_zero(evaluate(run, term));
  if (value.is_number()) return value;
  if (!run.failed) run.fail(term.place, cat(needed_by, " needs a number, not ", describe(value)), "give it a number");
  return make_integer(0);
}

std::optional<bool> decide(Run& run, const Term& condition, const Path* node) {
  const ArenaScope scope(run.scratch);
  run.begin_values(node);
  const bool held = holds(run, condition);
  return run.failed ? std::nullopt : std::optional(held);
}

std::optional<double> measure(Run& run, const Term& amount, const Path* node) {
  const ArenaScope scope(run.scratch);
  run.begin_values(node);
  const double number = evaluate_number(run, amount, "a time or a count").to_double();
  if (std::isnan(number)) run.fail(amount.place, "a time or a count cannot be NaN", "give it a number");
  return run.failed ? std::nullopt : std::optional(number);
}

std::optional<Cell> evaluate_constant(const Compiled& program, const Term& term, Arena& into) {
  Outlet nowhere;
  Run run(program, {}, nowhere);
  const Cell value = evaluate(run, term);
  return run.failed ? std::nullopt : Access(program.bindings.shapes, into).freeze(value);
}

}  // namespace sutra::detail
