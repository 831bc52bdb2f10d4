#include "runtime/agent/variables.hpp"

#include "base/text.hpp"
#include "runtime/instructions/values.hpp"
#include "value/original.hpp"

namespace sutra::detail {

namespace {

std::uint32_t holder_of(const CompiledVariable& variable, std::uint32_t instance) {
  return variable.top->parent == nullptr ? 0 : instance;
}

std::uint32_t* own_words(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable) {
  return words_of(agent, holder_of(variable, instance)) + variable.word;
}

std::vector<ValueStore>& stores_of(AgentHeap& heap, std::uint32_t key) {
  if (key == 0) return heap.stores;
  return std::partition_point(heap.attached.begin(), heap.attached.end(),
                              [key](const Instance& each) { return each.key < key; })
      ->stores;
}

std::size_t store_index(const CompiledVariable& variable) {
  return variable.store + (variable.is_task_data ? variable.top->store_count : 0);
}

const Cell& put_in_store(Agent& agent, std::uint32_t instance, const CompiledVariable& variable, Cell value) {
  std::vector<ValueStore>& stores = stores_of(heap_of(agent), holder_of(variable, instance));
  const std::size_t index = store_index(variable);
  if (stores.size() <= index) stores.resize(std::max<std::size_t>(variable.top->store_count, index + 1));
  if (!stores[index].assign_alike(value)) stores[index].assign(value);
  return stores[index].cell();
}

/// Null if the agent has never kept that task's data.
ValueStore* store_of_task_data(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable) {
  if (Inside::heap(agent) == nullptr) return nullptr;
  std::vector<ValueStore>& stores = stores_of(*Inside::heap(agent), holder_of(variable, instance));
  return store_index(variable) < stores.size() ? &stores[store_index(variable)] : nullptr;
}

/// Says whether it is a point that the words can hold.
bool store_point(std::uint32_t* words, Cell value) {
  if (value.tag != Tag::object || value.origin != Origin::other || value.size < 2 || value.size > 3) return false;
  const auto axes = members_of(value);
  const Cell& first = axes.front().value;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!same_key(axes[i].key, {&"xyz"[i], 1}) || head_of(axes[i].value) != head_of(first)) return false;
  }
  if (!first.is_number() || is_handle(first)) return false;
  words[0] = static_cast<std::uint32_t>(Tag::object) | value.size << 16U;
  words[1] = static_cast<std::uint32_t>(head_of(first));
  for (std::size_t i = 0; i < axes.size(); ++i) store_as(words + 2 + 2 * i, axes[i].value.bits);
  return true;
}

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

bool has_begun(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable) {
  if (!variable.is_task_data) return *own_words(agent, instance, variable) != 0;
  const ValueStore* store = store_of_task_data(agent, instance, variable);
  return store != nullptr && store->cell().tag != Tag::missing;
}

void forget_task_data(Agent& agent, std::uint32_t instance, const CompiledVariable& variable) {
  if (ValueStore* store = store_of_task_data(agent, instance, variable)) store->clear();
}

Cell read_variable(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable, void* room) {
  if (variable.is_task_data) return store_of_task_data(agent, instance, variable)->cell();
  const std::uint32_t* words = own_words(agent, instance, variable);
  if (variable.type == StaticType::unknown && holds_point(words)) return load_point(words, room);
  const auto tag = static_cast<Tag>(words[0]);
  if (tag == Tag::missing) return blank_value(variable.type);
  return tag < Tag::string
             ? load_as<Cell>(words)
             : stores_of(*Inside::heap(agent), holder_of(variable, instance))[store_index(variable)].cell();
}

Cell view_variable(const Agent& agent, const CompiledVariable& variable) {
  PointRoom room;
  const Cell value = read_variable(agent, 0, variable, &room);
  return holds_point(own_words(agent, 0, variable)) ? put_in_store(const_cast<Agent&>(agent), 0, variable, value)
                                                    : value;
}

StaticType kept_type(const Agent& agent, std::uint32_t instance, const CompiledVariable& variable) {
  return variable.learns_type ? static_cast<StaticType>(own_words(agent, instance, variable)[words::kept_type])
                              : variable.type;
}

StaticType usual_kept_type(Cell value) { return is_scalar(value) ? static_type_of(value) : StaticType::unknown; }

StaticType type_kept_from(Cell first) { return is_handle(first) ? StaticType::unknown : usual_kept_type(first); }

void store_variable(Agent& agent, std::uint32_t instance, const CompiledVariable& variable, Cell value,
                    StaticType kept) {
  if (variable.is_task_data) return static_cast<void>(put_in_store(agent, instance, variable, value));
  std::uint32_t* words = own_words(agent, instance, variable);
  if (variable.type > StaticType::text) {
    words[0] = static_cast<std::uint32_t>(put_in_store(agent, instance, variable, value).tag);
  } else if (variable.type != StaticType::unknown || !store_point(words, value)) {
    if (value.tag >= Tag::string) value = make_cell(put_in_store(agent, instance, variable, value).tag);
    store_as(words, value);
  }
  if (variable.learns_type) words[words::kept_type] = static_cast<std::uint32_t>(kept);
}

Refusal check_variable(StaticType kept, Cell value) {
  if (kept != StaticType::unknown && static_type_of(value) != kept)
    return cat("the variable began as ", describe(kept), ", so it cannot be ", describe(value));
  if (value.tag >= Tag::string && counted_bytes(value) > limits::variable_bytes)
    return cat("a variable holds at most the limit of ", grouped(limits::variable_bytes), " bytes");
  return {};
}

Refusal write_variable(Run& run, const PropertyWrite& write, PropertyPath steps, const Writing& writing) {
  const CompiledVariable& variable = *write.variable;
  const bool commit = writing.commit;
  Cell value = writing.value;
  if (commit && steps.empty() && variable.type == StaticType::unknown && !variable.learns_type &&
      store_point(own_words(*run.agent, run.instance, variable), value))
    return {};
  const ArenaScope scope(run.scratch);
  if (!steps.empty()) {
    PointRoom room;
    const Cell whole = read_variable(*run.agent, run.instance, variable, &room);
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
