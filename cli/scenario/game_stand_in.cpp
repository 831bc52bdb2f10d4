#include "scenario/game_stand_in.hpp"

#include "base/scope.hpp"
#include "scenario/idle_names.hpp"

namespace cli {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): it binds what templates bind for a game.
using sutra::JsonText;
using sutra::Value;

namespace {

bool holds_handle(Cell value) {
  const auto items = value.tag == Tag::list ? items_of(value) : std::span<const Cell>();
  return is_handle(value) || std::any_of(items.begin(), items.end(), holds_handle) ||
         !each_member(value, [](std::string_view, Cell member) { return !holds_handle(member); });
}

}  // namespace

GameStandIn::GameStandIn(const Scenario& scenario, Reader read, TaskTick tick)
    : scenario_(scenario), read_(std::move(read)), tick_(std::move(tick)) {
  for (const JsonText& held : scenario.files) files_[beside(scenario.file, held.key())] = held;
  rules.set_file_reader([this](std::string_view path) { return this->read(path); });
}

sutra::Result<std::string> GameStandIn::read(std::string_view path) {
  if (const auto held = files_.find(path); held != files_.end()) return std::string(held->second.text());
  if (const auto known = texts_.find(path); known != texts_.end()) return known->second;
  return is_loading_ ? texts_.emplace(path, read_(path)).first->second : read_(path);
}

sutra::Result<JsonText> GameStandIn::read_json(const std::string& path) {
  sutra::Result<std::string> text = read(path);
  return text ? JsonText::parse(std::move(*text), path) : text.diagnostics();
}

sutra::Reach GameStandIn::in_real_file(sutra::Reach reach) const {
  const auto held = files_.find(reach.file);
  if (held == files_.end()) return reach;
  const sutra::Diagnostic start = held->second.error({});
  if (reach.line == 1) reach.column += start.column - 1;
  reach.line += start.line - 1;
  reach.file = start.file;
  return reach;
}

sutra::Result<> GameStandIn::supply(const std::vector<JsonText>& more) {
  sutra::Diagnostics diagnostics;
  for (const JsonText& with : scenario_.with) {
    const bool is_path = with.kind() == Value::Kind::string;
    const sutra::Result<JsonText> given =
        is_path ? read_json(beside(scenario_.file, with.scalar().as<std::string_view>())) : with;
    diagnostics.add(given.diagnostics());
    if (given) supplied_.push_back(*given);
  }
  supplied_.insert(supplied_.end(), more.begin(), more.end());
  for (const JsonText& definitions : supplied_) diagnostics.add(rules.override_definitions(definitions).diagnostics());
  return diagnostics;
}

RuleNames GameStandIn::with_supplied(RuleNames names) const {
  for (const JsonText& definitions : supplied_) names.add(definitions, rules);
  return names;
}

const TypeInfo* GameStandIn::type_of_event(std::string_view name) const {
  const auto& events = Inside::engine(rules).bindings.events;
  const auto found = events.find(name);
  return found != events.end() ? found->second : nullptr;
}

void GameStandIn::assume_value(const std::string& name, const JsonText& answer) {
  const auto typed = vocabulary_.results.find(name);
  const sutra::Literal value = world.value_of(answer, typed != vocabulary_.results.end() ? typed->second : nullptr);
  rules.assume_value(name, value);
  Arena arena;
  if (!holds_handle(view_of(value, arena))) return;
  has_assumed_handle_ = true;
  const auto give = [kept = KeptValue(view_of(value, arena))](void*, void*, void* const*, void* result, Run*) {
    ::new (result) Value(kept.cell());
  };
  const auto callback =
      std::make_shared<Callback>(Callback{.call = give, .result = type_of<Value>(), .takes_entity = false});
  Engine& engine = Inside::engine(rules);
  engine.bindings.intern_types_of(*callback);
  for (const Table table : {Table::functions, Table::values})
    writable(engine.source.overrides).definitions[table][name].callback = callback;
}

void GameStandIn::assume(const Assumptions& assumptions) {
  for (const auto& [name, answer] : assumptions) {
    if (answer.kind() == Value::Kind::boolean) rules.assume(name, answer.scalar().as<bool>());
    assume_value(name, answer);
  }
}

bool GameStandIn::assume_again(const Assumptions& assumptions) {
  if (has_assumed_handle_) assume(assumptions);
  return has_assumed_handle_;
}

void GameStandIn::supply_task(std::string_view name, TaskInfo task) {
  task.state = type_of<std::uint64_t>();
  task.update = [this, data = task.data, outputs = task.outputs](void*, void*, const sutra::Task& running,
                                                                 void* state) {
    if (data != nullptr && !Inside::read_data(running, OwnedObject(*data).get())) return sutra::failure;
    const StandIn* ending = tick_(running, *static_cast<std::uint64_t*>(state));
    if (ending == nullptr) return sutra::running;
    if (outputs != nullptr) Inside::give_outputs(running, world.make(*outputs, ending->out).get(), ending->result);
    for (std::size_t i = 0; outputs == nullptr && i < ending->out.size(); ++i)
      running.output(ending->out[i].key(), world.value_of(ending->out[i]));
    return ending->result;
  };
  rules.calls().bind_task(name, std::move(task));
}

sutra::Result<> GameStandIn::prepare(const JsonText& first_rules) {
  const sutra::Result<JsonText> vocabulary =
      read_vocabulary(first_rules, [this](const std::string& path) { return read_json(path); });
  if (!vocabulary) return vocabulary.diagnostics();
  Engine& engine = Inside::engine(rules);
  if (vocabulary->exists()) {
    Report report;
    vocabulary_ = take_vocabulary(engine, *vocabulary, Purpose::running, report);
    if (report.has_errors()) return report.take();
    world.use_types(*vocabulary_.types);
    for (auto& [name, task] : decltype(engine.bindings.tasks)(engine.bindings.tasks)) supply_task(name, task);
  } else {
    supply_task(sutra::any_task, {});
  }
  is_prepared_ = true;
  assume(scenario_.assume);
  // The answers may hold handles to what is not there yet, and are given again once it is.
  return world.take_errors(true);
}

/// Rules cannot compile while a condition of the game's has an answer that is neither true nor false. That is then the
/// error to show, and not that the condition has none.
template <class Source>
sutra::Result<> GameStandIn::reload(const Source& source) {
  const Override loading(is_loading_, true);
  const Finally forget([this] { texts_.clear(); });
  if (!is_prepared_) {
    sutra::Result<> prepared;
    if constexpr (std::is_same_v<Source, JsonText>)
      prepared = prepare(source);
    else
      prepared = prepare(*read_json(source));
    if (!prepared) return prepared;
  }
  sutra::Result<> result = rules.reload(source);
  if (result || scenario_.assume.empty()) return result;
  Rules as_written;
  as_written.set_file_reader([this](std::string_view path) { return read(path); });
  RuleNames written;
  if (as_written.load(source)) written.add(as_written);
  const sutra::Diagnostics misfits = misfit_answers(scenario_.assume, written);
  return misfits.empty() ? result : misfits;
}

sutra::Result<> GameStandIn::load(const JsonText& source) {
  if (source.kind() == Value::Kind::string)
    return load_file(beside(scenario_.file, source.scalar().as<std::string_view>()));
  return reload(source);
}

sutra::Result<> GameStandIn::load_file(const std::string& path) { return reload(path); }

}  // namespace cli
