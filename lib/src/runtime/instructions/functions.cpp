// Calls of the game's functions, where an argument or the answer is not a plain number.
#include "base/text.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {

void* pass_argument(Run& run, const Term& call, std::size_t index, Cell value) {
  const auto& called = call.as<GameCall>();
  const ShapeId shape = called.parameters[index];
  const Shape& wanted = run.program->bindings.shapes[shape];
  const bool takes_pointer = wanted.is_pointer() && wanted.type->points == Points::raw;
  if (is_handle(value) && (takes_pointer || run.program->bindings.shapes[value.size].element == shape))
    value = run.access().follow(value);
  const bool takes_null = wanted.kind == TypeKind::optional || wanted.kind == TypeKind::json ||
                          wanted.kind == TypeKind::value || (wanted.kind == TypeKind::handle && wanted.handle.none);
  if (value.tag == Tag::missing || (value.tag == Tag::null && !takes_null)) {
    run.give_up(call[index], value);
    return nullptr;
  }
  if (takes_pointer && (value.tag == Tag::null || (value.tag == Tag::bound && value.size == wanted.element)))
    return run.scratch.make(value.tag == Tag::bound ? value.address() : nullptr);
  if (value.tag == Tag::bound && value.size == shape) return const_cast<void*>(value.address());
  if (value.tag == Tag::string && value.size <= limits::value_bytes) {
    const TypeInfo& type = *called.callback->parameters[index];
    if (type.kind == TypeKind::string_view) return run.scratch.make(run.scratch.copy(value.text()));
    if (type.kind == TypeKind::string) {
      void* text = ::new (run.scratch.allocate(type.size, type.align)) std::string(value.text());
      destroy_on_release(run.scratch, type, text);
      return text;
    }
  }
  // An argument that does not fit leaves nothing behind, as its routine may have no way to free it.
  const Arena::Mark before = run.scratch.mark();
  const Finally clear_up([&] {
    if (run.failed) run.scratch.release(before);
  });
  if (!is_flat(value)) value = frozen(run, value, call[index]);
  if (run.failed) return nullptr;
  if (wanted.kind == TypeKind::value) return run.scratch.make(Value(value, nullptr, &run));
  const Access access = run.access();
  void* argument = access.construct(*called.callback->parameters[index]);
  const Refusal refusal =
      argument != nullptr ? access.check(shape, value, Coverage::all) : "its type has no default constructor";
  if (refusal.empty())
    access.assign(shape, argument, value);
  else
    run.fail(call[index].place,
             cat("argument ", grouped(index + 1), " of ", in_quotes(call.text), " does not fit: ", refusal),
             "match the C++ function's parameters");
  return argument;
}

Cell call_game(Run& run, const Term& call, void* const* arguments) {
  const auto& called = call.as<GameCall>();
  const EventSite site{.program = run.program, .where = {call.place, run.path}, .id = call.value.text()};
  NodeRef node(site);
  void* const only_node = &node;
  const TypeInfo& type = *called.callback->result;
  void* result = run.scratch.allocate(type.size, type.align);
  called.callback->call(run.entity, run.game, called.callback->wants_node ? &only_node : arguments, result, &run);
  destroy_on_release(run.scratch, type, result);
  return run.access().load(called.result, result);
}

void* call_map(Run& run, const Callback& map) {
  void* seen = map.result != nullptr ? run.scratch.allocate(map.result->size, map.result->align) : run.entity;
  run.json.forget();
  map.call(run.entity, run.game, nullptr, seen, &run);
  if (map.result != nullptr) destroy_on_release(run.scratch, *map.result, seen);
  return seen;
}

}  // namespace sutra::detail
