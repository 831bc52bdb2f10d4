#include "runtime/instructions/effects.hpp"

#include "base/text.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

/// The steps are in the scratch memory.
Refusal compute_steps(Run& run, const PropertyWrite& write, const void* keys, PropertyPath& into) {
  const auto steps = run.scratch.copy_array(write.steps);
  into = steps;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (write.keys[i] == nullptr) continue;
    auto key = load_as<Cell>(std::exchange(keys, at_offset(keys, sizeof(Cell))));
    if (key.tag == Tag::real) key = narrowed(key.real());
    if (key.tag != Tag::string && key.tag != Tag::integer && key.tag != Tag::big)
      return cat(in_quotes(steps[i]), " is ", describe(key), ", and a key is text or a whole number");
    Digits digits;
    steps[i] = key.tag == Tag::string ? key.text() : run.scratch.copy(digits.of(key));
  }
  return {};
}

std::uint64_t steps_in_brackets(const PropertyWrite& write) {
  std::uint64_t bits = 0;
  for (const Term* key : write.keys) bits = bits << 1U | (key != nullptr ? 1U : 0U);
  return bits;
}

Refusal write_by_path(Run& run, const PropertyWrite& write, Cell value, bool commit, const void* keys) {
  const ArenaScope scope(run.scratch);
  PropertyPath steps = write.steps;
  if (!write.keys.empty()) {
    if (Refusal refusal = compute_steps(run, write, keys, steps); !refusal.empty()) return refusal;
  }
  const Writing writing{value, commit, steps_in_brackets(write)};
  if (write.root == Root::variable) return write_variable(run, write, steps, writing);
  if (write.root == Root::event) {
    Cell owner = run.queue.event;
    PropertyPath rest = steps;
    if (Refusal refusal = walk_inside(owner, rest, writing); !refusal.empty()) return refusal;
    if (!rest.empty()) {
      run.json.forget();
      return run.access().write_through(owner, rest, writing);
    }
    if (commit) run.queue.change_event(run, steps, value, write.keys.empty());
    return {};
  }
  void* base = run.base(write.root);
  if (write.shape != no_shape) {
    run.json.forget();
    return run.access().write(write.shape, at_offset(base, write.offset), {}, writing);
  }
  const ShapeId shape = write.root == Root::entity ? run.program->entity_shape : run.program->game_shape;
  const Access access = run.access();
  const bool one_key = write.steps.size() > 1 && !write.whole.empty() &&
                       member_of(access.load(shape, base), write.whole).tag != Tag::missing;
  run.json.forget();
  return access.write(shape, base, one_key ? PropertyPath(&write.whole, 1) : steps, writing);
}

/// False, with nothing written, unless it is an optional number and the value fits.
bool store_optional_number(Run& run, const PropertyWrite& write, Cell value, bool commit) {
  if (write.shape == no_shape || write.kind != TypeKind::optional) return false;
  const TypeInfo& type = *run.program->bindings.shapes[write.shape].type;
  if (!is_numeric(type.element->kind) || !quick_store(type.element->kind, nullptr, value)) return false;
  if (!commit) return true;
  void* optional = at_offset(run.base(write.root), write.offset);
  type.resize(optional, 1);
  return quick_store(type.element->kind, const_cast<void*>(type.item(optional, 0)), value);
}

std::string_view advice_for(const PropertyWrite& write, Cell value) {
  if (write.root == Root::variable && write.steps.empty())
    return "give it a value that fits; a variable that begins as null takes any type";
  if (write.steps.size() > 1 || write.root == Root::variable)
    return "check that the path leads to something, with has(), and that the value fits there";
  if (value.tag == Tag::null) return "test has() first, or give it a value with ??";
  if (!value.is_number()) return "give it a value of its type";
  return has_fraction(value) ? "make it fit with round(), trunc() or clamp()" : "make it fit, perhaps with clamp()";
}

}  // namespace

void fire(Run& run, const EventSite& site, const Cell& data) {
  const Event event(site, data, run.entity, run.observer != nullptr ? run.observer->report : nullptr);
  if (run.observer != nullptr) run.observer->event(event);
  if (run.sink->buffer != nullptr) return run.sink->buffer->add(run.sink->row, site, data);
  tell_listeners(run, run.sink->routes[site.channel], event);
}

void notify_now(Run& run, const EventSite& site, EventKind kind, const Cell& data) {
  EventSite moment = site;
  moment.kind = kind;
  const Event event(moment, data, run.entity);
  if (run.observer != nullptr) run.observer->event(event);
  const Route route = run.sink->lifecycle;
  run.json.forget();
  if (route.call != nullptr) route.call(route.target, run.entity, run.game, event, nullptr);
}

void write_property(Run& run, const PropertyWrite& write, Cell value, bool commit, const void* keys) {
  if (write.direct && store_number(write.kind, commit ? at_offset(run.base(write.root), write.offset) : nullptr, value))
    return;
  if (store_optional_number(run, write, value, commit)) return;
  const Refusal refusal = write_by_path(run, write, value, commit, keys);
  if (refusal.empty()) return;
  const std::string member = write.member.empty() ? "" : in_quotes(write.member) + ": ";
  run.fail(write.place, cat("cannot write to ", in_quotes(write.written), ": ", member, refusal),
           advice_for(write, value));
}

bool lacks_field(Run& run, const PropertyWrite& write) {
  const ArenaScope scope(run.scratch);
  const Cell held = run.access().member(run.access().load(run.program->entity_shape, run.entity), write.whole);
  return is_nothing(held);
}

}  // namespace sutra::detail
