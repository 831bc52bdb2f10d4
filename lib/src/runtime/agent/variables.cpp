#include "runtime/agent/variables.hpp"

#include "base/text.hpp"
#include "runtime/instructions/values.hpp"
#include "value/original.hpp"
#include "value/packed_value.hpp"

namespace sutra::detail {

namespace {

using Storage = CompiledVariable::Storage;

const Shape& struct_of(const Agent& agent, const CompiledVariable& variable) {
  return Inside::program(agent)->bindings.shapes[variable.shape];
}

PoolOffset offset_if_any(std::uint32_t word) { return is_in_pool(word) ? offset_in(word) : 0; }

/// Whether the struct would give back this very object, down to where each number came from.
bool is_copy_of(const Shape& shape, Cell value) {
  if (value.tag != Tag::object || value.origin != Origin::other || value.size != shape.fields.size()) return false;
  return std::equal(shape.fields.begin(), shape.fields.end(), members_of(value).begin(),
                    [](const Field& field, const Member& member) {
                      std::uint64_t bytes = 0;
                      if (!same_key(field.name, member.key) || !quick_store(field.type->kind, &bytes, member.value))
                        return false;
                      const Cell again = load_number(field.type->kind, &bytes);
                      return head_of(again) == head_of(member.value) && again.bits == member.value.bits;
                    });
}

void fill_struct(const Shape& shape, void* address, Cell copy) {
  std::memset(address, 0, shape.type->size);
  const Member* member = members_of(copy).data();
  for (const Field& field : shape.fields)
    quick_store(field.type->kind, at_offset(address, field.offset), member++->value);
}

Cell object_of(const Shape& shape, const void* address, Arena& arena) {
  return flat_object(shape, address, arena.allocate(shape.fields.size() * sizeof(Member), alignof(Member)));
}

/// Says whether the words have taken it.
bool store_in_words(Agent& agent, std::uint32_t* words, const CompiledVariable& variable, Cell value) {
  const PoolOffset old = offset_if_any(*words);
  if (variable.storage == Storage::cell && value.tag < Tag::string) {
    store_as(words, value);
  } else if (value.tag <= Tag::boolean) {
    *words = static_cast<std::uint32_t>(value.tag) | (truthy(value) ? word_of_true : 0);
  } else if (variable.storage == Storage::structure && value.tag == Tag::bound) {
    std::memmove(words + 1, value.address(), struct_of(agent, variable).type->size);
    *words = word_for(Holding::structure, 0);
  } else if (variable.storage == Storage::structure && is_copy_of(struct_of(agent, variable), value)) {
    fill_struct(struct_of(agent, variable), words + 1, value);
    *words = word_for(Holding::structure, 0);
  } else {
    return false;
  }
  release(agent, old);
  return true;
}

/// Says whether it is a list of the structs that the variable keeps.
bool store_as_structs(Agent& agent, std::uint32_t* words, const CompiledVariable& variable, Cell value) {
  if (variable.storage != Storage::structs || value.tag != Tag::list || value.origin != Origin::other) return false;
  const Shape& shape = struct_of(agent, variable);
  const auto items = items_of(value);
  if (!std::all_of(items.begin(), items.end(), [&shape](Cell item) { return is_copy_of(shape, item); })) return false;
  void* const first = store_structs(agent, words, shape, items.size());
  for (std::size_t i = 0; i < items.size(); ++i) fill_struct(shape, at_offset(first, i * shape.type->size), items[i]);
  return true;
}

/// Null if it is not there.
const Cell* find_part(Cell owner, std::string_view step) {
  if (owner.tag == Tag::list) {
    const auto index = parse_index(step);
    return index && *index < owner.size ? &items_of(owner)[*index] : nullptr;
  }
  const auto members = owner.tag == Tag::object ? members_of(owner) : std::span<const Member>();
  const auto found =
      std::partition_point(members.begin(), members.end(), [step](const Member& each) { return each.key < step; });
  return found != members.end() && found->key == step ? &found->value : nullptr;
}

/// Puts a number or a point in the place of another, inside a value in the pool. Making the whole value anew would
/// square the cost of a loop over a list. Says whether it could. The value has been frozen.
bool overwrite_part(const Cell& kept, PropertyPath steps, Cell value, bool commit) {
  if (steps.empty()) {
    if (kept.tag >= Tag::string || value.tag >= Tag::string)
      return commit ? overwrite_alike(kept, value) : is_alike(kept, value);
    if (commit) const_cast<Cell&>(kept) = value;
    return true;
  }
  const Cell* part = was_pointed_at(kept) ? nullptr : find_part(kept, steps.front());
  if (part == nullptr || !overwrite_part(*part, steps.subspan(1), value, commit)) return false;
  if (const Original* original = original_of(kept); original != nullptr && commit)
    const_cast<Original*>(original)->edited = true;
  return true;
}

/// The type that a variable keeps if it begins with this value.
StaticType type_kept_from(Cell first) { return is_handle(first) ? StaticType::unknown : usual_kept_type(first); }

}  // namespace

Refusal walk_inside(Cell& owner, PropertyPath& steps, const Writing& writing) {
  bool is_copy = false;
  for (; !steps.empty() && !is_handle(owner); steps = steps.subspan(1)) {
    is_copy = is_copy || was_pointed_at(owner);
    const auto index = owner.tag == Tag::list ? parse_index(steps.front()) : std::nullopt;
    if (index && *index + (steps.size() > 1 ? 1 : 0) > owner.size)
      return cat("the list has ", grouped(owner.size), " items, so there is no item ", steps.front());
    if (!index && owner.tag != Tag::missing && owner.tag != Tag::object)
      return cat(describe(owner), " has no key ", in_quotes(steps.front()));
    owner = index ? item_of(owner, *index) : member_of(owner, steps.front());
    if (owner.tag == Tag::null ? steps.size() > 1 : owner.tag == Tag::missing && !writing.may_add(steps))
      return leads_through_null(steps.front());
  }
  return is_copy && steps.empty()
             ? "it is inside a copy of what a pointer led to; write through the pointer, or use a handle"
             : "";
}

void end_variables(Run& run, const CompiledNode& node) {
  const bool will_resume = node.place_word != no_word && run.words[node.place_word] != 0;
  for (const CompiledVariable& variable : node.variables) {
    if (variable.role != CompiledVariable::Role::memory &&
        !(will_resume && variable.role == CompiledVariable::Role::kept))
      end_variable(*run.agent, run.words + variable.word);
  }
}

Cell read_variable(const Agent& agent, PoolOffset instance, const CompiledVariable& variable, Arena& arena) {
  const std::uint32_t* words = words_of(agent, instance, variable);
  if (*words == 0) return blank_value(variable.type);
  if (holds_scalar(*words) && variable.storage == Storage::cell) return load_as<Cell>(words);
  if (holds_scalar(*words)) return (*words & word_of_false) != 0 ? make_boolean(*words == word_of_true) : make_null();
  if (holding_of(*words) == Holding::pooled) return kept_value(agent, offset_in(*words));
  const Shape& shape = struct_of(agent, variable);
  if (holding_of(*words) == Holding::structure) return object_of(shape, words + 1, arena);
  PoolEntry& structs = pool_entry(agent, offset_in(*words));
  const auto items = arena.make_array<Cell>(structs.note);
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = object_of(shape, structs.data<std::byte>() + i * shape.type->size, arena);
  return make_list(items);
}

Cell view_variable(const Agent& agent, const CompiledVariable& variable) {
  Arena arena;
  const Cell value = read_variable(agent, 0, variable, arena);
  std::uint32_t* const words = words_of(agent, 0, variable);
  if (is_scalar(value) || holding_of(*words) == Holding::pooled) return value;
  // Structs have no Cells to point at, so the variable keeps the same value as objects from now on.
  *words = word_for(Holding::pooled, keep_value(const_cast<Agent&>(agent), offset_if_any(*words), value));
  return kept_value(agent, offset_in(*words));
}

StaticType kept_type(const Agent& agent, PoolOffset instance, const CompiledVariable& variable) {
  return variable.learns_type ? static_cast<StaticType>(words_of(agent, instance, variable)[-1]) : variable.type;
}

StaticType usual_kept_type(Cell value) { return is_scalar(value) ? static_type_of(value) : StaticType::unknown; }

void store_variable(Agent& agent, PoolOffset instance, const CompiledVariable& variable, Cell value, StaticType kept) {
  std::uint32_t* words = words_of(agent, instance, variable);
  if (!store_in_words(agent, words, variable, value) && !store_as_structs(agent, words, variable, value))
    *words = word_for(Holding::pooled, keep_value(agent, offset_if_any(*words), value));
  if (variable.learns_type) words[-1] = static_cast<std::uint32_t>(kept);
}

void* store_structs(Agent& agent, std::uint32_t* words, const Shape& item, std::size_t count) {
  const PoolOffset offset = reallocate(agent, offset_if_any(*words), PoolEntry::bytes, count * item.type->size);
  *words = word_for(Holding::structs, offset);
  pool_entry(agent, offset).note = static_cast<std::uint32_t>(count);
  return pool_entry(agent, offset).data<void>();
}

Refusal check_variable(StaticType kept, Cell value) {
  if (kept != StaticType::unknown && static_type_of(value) != kept)
    return cat("the variable began as ", describe(kept), ", so it cannot be ", describe(value));
  if (value.tag >= Tag::string && PackedValue(value).counted_bytes() > limits::variable_bytes)
    return cat("a variable holds at most the limit of ", grouped(limits::variable_bytes), " bytes");
  return {};
}

Refusal write_variable(Run& run, const PropertyWrite& write, PropertyPath steps, const Writing& writing) {
  const CompiledVariable& variable = *write.variable;
  const bool commit = writing.commit;
  Cell value = writing.value;
  const ArenaScope scope(run.scratch);
  if (value.tag == Tag::bound && variable.learns_type)
    value = object_of(struct_of(*run.agent, variable), value.address(), run.scratch);
  if (!steps.empty()) {
    const Cell whole = read_variable(*run.agent, run.instance, variable, run.scratch);
    if (whole.tag == Tag::null) return "the variable is null; test has() first, or let it begin as {}";
    Cell owner = whole;
    PropertyPath rest = steps;
    if (Refusal refusal = walk_inside(owner, rest, writing); !refusal.empty()) return refusal;
    if (!rest.empty()) {
      run.json.forget();
      return run.access().write_through(owner, rest, writing);
    }
    if (variable.role == CompiledVariable::Role::item)
      return "it is inside the copy that \"each\" made of the item; loop over handles or ids, or write to the list by "
             "index";
    if (holding_of(*words_of(*run.agent, run.instance, variable)) == Holding::pooled) {
      const auto part = run.access().freeze(value);
      if (part && overwrite_part(whole, steps, *part, commit)) return {};
    }
    const auto copy = run.access().freeze(with_value(whole, steps, value, run.scratch));
    if (!copy)
      return cat("it would pass the limit of ", grouped(limits::variable_bytes), " bytes or ", grouped(limits::depth),
                 " levels");
    value = *copy;
  }
  const StaticType kept =
      write.begins && variable.learns_type ? type_kept_from(value) : kept_type(*run.agent, run.instance, variable);
  Refusal refusal = variable.role == CompiledVariable::Role::kept ? Refusal() : check_variable(kept, value);
  if (commit && refusal.empty()) store_variable(*run.agent, run.instance, variable, value, kept);
  return refusal;
}

Diagnostic unknown_variable(const CompiledProgram& program, std::string_view name) {
  Names names;
  for (const CompiledVariable& each : program.root.variables) names.push_back(each.name);
  return {.message = cat("the root has no variable named ", in_quotes(name)),
          .fix = suggest(name, names, R"(declare it under "variables")").text};
}

bool set_root_variable(Run& run, std::string_view name, Cell value) {
  const CompiledVariable* variable = find_variable(run.program->root.variables, name);
  if (variable == nullptr) {
    run.report(unknown_variable(*run.program, name));
    return false;
  }
  const ArenaScope scope(run.scratch);
  const auto copy = run.access().freeze(value);
  const Refusal refusal =
      copy ? write_variable(run, {.variable = variable}, {}, {*copy}) : "it is too large or too deep";
  if (!refusal.empty())
    run.report(
        {.message = cat("cannot write to ", in_quotes(name), ": ", refusal), .fix = "give it a value that fits"});
  return refusal.empty();
}

}  // namespace sutra::detail
