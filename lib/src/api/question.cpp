#include "api/question.hpp"

#include "api/calling.hpp"
#include "base/text.hpp"
#include "persist/restore.hpp"
#include "program/walk.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

/// Every state of the agent's rules, for `inState`. Each active one is the only state of a behavior.
void add_states(Literal& keys, const CompiledProgram& rules, const std::vector<std::string>& names) {
  const std::set<std::string_view> active(names.begin(), names.end());
  std::set<std::string_view> all{"-"};
  for (const CompiledBlock* block : rules.blocks) {
    if (block->is_state()) all.insert(block->site->name);
  }
  Literal idle = Literal::object();
  Literal behaviors = Literal::object();
  for (const std::string_view name : all) {
    if (active.contains(name))
      behaviors.add(
          name, Literal::object().add("initial", name).add("states", Literal::object().add(name, Literal::object())));
    else
      idle.add(name, Literal::object());
  }
  keys.add("initial", "-").add("states", std::move(idle)).add("behaviors", std::move(behaviors));
  keys.add("use", Literal::list({active.begin(), active.end()}));
}

/// The keys of rules whose agent can stand in for one of these.
Literal keys_like(const CompiledProgram& rules, const std::map<std::string_view, Cell>& values,
                  const std::vector<std::string>& states) {
  Literal variables = Literal::object();
  for (const auto& [name, value] : values) variables.add(name, nullptr);
  Literal cooldowns = Literal::list();
  for (const auto& [name, word] : rules.shared_cooldowns)
    cooldowns.add(
        Literal::object().add("cooldown", Literal::object().add("if", true)).add("seconds", 0).add("shared", name));
  Literal keys = Literal::object().add("variables", std::move(variables)).add("fixed", std::move(cooldowns));
  add_states(keys, rules, states);
  return keys;
}

Question::Rules rules_of(const CompiledProgram& program) {
  return {*program.document, program.overrides, program.bindings};
}

void copy_agent(Run& run, const Agent& agent, Agent& stand_in) {
  const AgentCore& core = Inside::core(agent);
  spawn(run, stand_in, 0);
  Inside::core(stand_in).random = core.random;
  Inside::core(stand_in).time = core.time;
  Inside::core(stand_in).ticks = core.ticks;
  Inside::core(stand_in).dt = core.dt;
  for (const auto& [name, word] : Inside::program(agent)->shared_cooldowns)
    share_cooldown(stand_in, name, load_time(root_words(agent) + word));
}

}  // namespace

std::vector<std::pair<std::string_view, Cell>> resolved_attributes(const Agent& agent, Subject subject) {
  std::vector<std::pair<std::string_view, Cell>> all;
  const CompiledProgram& program = *Inside::program(agent);
  for (std::size_t i = 0; agent.alive() && i < program.attributes.size(); ++i) {
    if (const Result<Cell> value = peek_attribute(agent, subject, program.attributes[i]))
      all.emplace_back(program.attributes[i].name, value->tag == Tag::missing ? make_null() : *value);
  }
  return all;
}

Result<> Question::compile(const Rules& rules, Literal keys, bool as_condition) {
  Literal node = Literal::object().add("action", "answer");
  if (as_condition)
    node.add("if", text_);
  else
    node.add("data", Literal::object().add("value", Literal::object().add("$expr", text_)));
  // Only a block with a lifetime hears events.
  keys.add(Inside::items(keys).empty() ? "tree" : "on",
           Inside::items(keys).empty() ? node : Literal::object().add("asked", node));
  std::string text = to_compact_text(keys);
  if (text == compiled_from_) return {};
  const Result<JsonRef> json = json_ref_of(keys);
  if (!json) return json.diagnostics();
  Report report;
  const ReadSettings settings{};
  Document document = Reader(settings, report).read_document(*json);
  Block& block = writable(document);
  block.includes = rules.document.includes;
  block.options = rules.document.options;
  // With an agent, the behaviors here stand for its states.
  for (const Table table : all_tables) {
    if (table != Table::behaviors || block.states.empty()) block.definitions[table] = rules.document.definitions[table];
  }
  Channels channels;
  std::optional<Bindings> warning;
  if (warns_of_missing && rules.bindings.missing == MissingProperty::allow)
    warning.emplace(rules.bindings).missing = MissingProperty::warn;
  std::unique_ptr<CompiledProgram> program =
      resolve({document, rules.overrides, warning ? *warning : rules.bindings, channels}, report);
  if (report.has_errors()) return report.take();
  make_runnable(*program);
  program_ = ProgramRef(program.release());
  compiled_from_ = std::move(text);
  return {};
}

Result<Literal> Question::answer(const Agent* agent, const Values& values, Subject subject, Cell event) const {
  Literal data;
  const Route keep{
      [](void* kept, void*, void*, const Event& fired, const void*) { *static_cast<Literal*>(kept) = fired.data(); },
      &data, true};
  const std::vector<Route> routes(program_->channels.size(), keep);
  Agent stand_in;
  Diagnostics errors = gather_errors(*program_.get(), subject, [&](Run& run) {
    run.sink->routes = routes.data();
    if (agent == nullptr) return static_cast<void>(execute(run, run.code->tick));
    copy_agent(run, *agent, stand_in);
    for (const auto& [name, value] : values)
      ask(run, stand_in, {.does = Request::Does::set_variable, .name = name, .data = value});
    ask(run, stand_in,
        {.does = Request::Does::send, .channel = run.program->channels.find("asked"), .name = "asked", .data = event});
  });
  return {std::move(data), std::move(errors)};
}

Result<Literal> Question::ask_agent(const Agent& agent, Subject subject, Cell event, bool as_condition) {
  const ReadMark reading(agent);
  // An attribute is not its field, so it goes in as a variable too.
  Values values;
  Arena arena;
  for (const auto& [name, value] : resolved_attributes(agent, subject)) values[name] = value;
  const std::vector<LiveVariable> live = live_variables(agent);
  for (const bool of_owner : {false, true}) {
    for (const LiveVariable& each : live) {
      if (!of_owner || (!owner_.empty() && (each.owner_name == owner_ || each.owner_id == owner_)))
        values[each.variable->name] = read_variable(agent, each.instance, *each.variable, arena);
    }
  }
  const CompiledProgram& rules = *Inside::program(agent);
  if (Result<> compiled = compile(rules_of(rules), keys_like(rules, values, agent.states()), as_condition); !compiled)
    return std::move(compiled).diagnostics();
  return answer(&agent, values, subject, event);
}

Result<bool> Question::holds(const Agent& agent, Subject subject, Cell event) {
  const Result<Literal> data = ask_agent(agent, subject, event, true);
  return {data->exists(), data.diagnostics()};
}

Result<bool> Question::holds(const Rules& rules, Subject subject) {
  if (Result<> compiled = compile(rules, Literal::object(), true); !compiled) return std::move(compiled).diagnostics();
  if (program_->needs_agent()) return needs_agent(*program_.get());
  const Result<Literal> data = answer(nullptr, {}, subject, make_object({}));
  return {data->exists(), data.diagnostics()};
}

Result<Literal> Question::value(const Agent& agent, Subject subject) {
  Result<Literal> data = ask_agent(agent, subject, make_object({}), false);
  return {data->exists() ? Inside::items(*data).front() : Literal(), data.diagnostics()};
}

Result<> Question::check(const CompiledProgram& rules) {
  Values values;
  const auto add = [&values](const auto& named) {
    for (const auto& each : named) {
      if (!each.name.starts_with(CompiledVariable::kept_sign)) values[each.name];
    }
  };
  add(rules.attributes);
  for (const CompiledBlock* block : rules.blocks) add(block->variables);
  each_compiled_node(rules, [&add](const CompiledNode& node) { add(node.variables); });
  return compile(rules_of(rules), keys_like(rules, values, {}), true);
}

}  // namespace sutra::detail
