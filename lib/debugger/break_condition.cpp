#include "break_condition.hpp"

#include "api/calling.hpp"
#include "base/text.hpp"
#include "inspection.hpp"
#include "program/walk.hpp"
#include "runtime/variables.hpp"

namespace sutra::detail {
namespace {

constexpr std::string_view verdict = "breakpointHolds";

/// Every state of the agent's rules, for `inState`. Each active one is the only state of a behavior.
void add_states(Literal& asked, const CompiledProgram& rules, const std::vector<std::string>& names) {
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
  asked.add("initial", "-").add("states", std::move(idle)).add("behaviors", std::move(behaviors));
  asked.add("use", Literal::list({active.begin(), active.end()}));
}

}  // namespace

Result<> BreakCondition::compile(const CompiledProgram& rules, const std::map<std::string_view, Cell>& values,
                                 const std::vector<std::string>& states) {
  Literal variables = Literal::object();
  for (const auto& [name, value] : values) variables.add(name, nullptr);
  const Literal test =
      Literal::object().add("if", cat("(", text_, ")")).add("set", Literal::object().add(verdict, true));
  Literal asked =
      Literal::object().add("variables", std::move(variables)).add("on", Literal::object().add(verdict, test));
  add_states(asked, rules, states);
  std::string text = to_compact_text(asked);
  if (text == compiled_from_) return {};
  const Result<JsonRef> json = json_ref_of(asked);
  if (!json) return json.diagnostics();
  Report report;
  const ReadSettings settings{};
  Document document = Reader(settings, report).read_document(*json);
  Block& block = writable(document);
  block.includes = rules.document->includes;
  block.options = rules.document->options;
  for (const Table table : all_tables) {
    if (table != Table::behaviors) block.definitions[table] = rules.document->definitions[table];
  }
  Channels channels;
  std::unique_ptr<CompiledProgram> program = resolve({document, rules.overrides, rules.bindings, channels}, report);
  if (report.has_errors()) return report.take();
  make_runnable(*program);
  program_ = ProgramRef(program.release());
  compiled_from_ = std::move(text);
  return {};
}

Result<> BreakCondition::check(const CompiledProgram& rules) {
  if (trimmed(text_).empty()) return {};
  std::map<std::string_view, Cell> values{{verdict, Cell()}};
  const auto add = [&values](const auto& named) {
    for (const auto& each : named) {
      if (!each.name.starts_with(CompiledVariable::kept_sign)) values[each.name];
    }
  };
  add(rules.attributes);
  for (const CompiledBlock* block : rules.blocks) add(block->variables);
  each_compiled_node(rules, [&add](const CompiledNode& node) { add(node.variables); });
  return compile(rules, values, {});
}

Result<bool> BreakCondition::holds(const Agent& agent, Subject subject, Cell event) {
  if (trimmed(text_).empty()) return true;
  const ReadMark reading(agent);
  // An attribute is not its field, so it goes in as a variable too. An inner name hides an outer one.
  std::map<std::string_view, Cell> values{{verdict, make_boolean(false)}};
  std::deque<PointRoom> rooms;
  for (const auto& [name, value] : resolved_attributes(agent, subject)) values[name] = value;
  for (const LiveVariable& each : live_variables(agent))
    values[each.variable->name] = read_variable(agent, each.instance, *each.variable, &rooms.emplace_back());
  if (Result<> compiled = compile(*Inside::program(agent), values, agent.states()); !compiled)
    return std::move(compiled).diagnostics();

  Agent stand_in;
  Diagnostics found = gather_errors(*program_.get(), subject, [&](Run& run) {
    spawn(run, stand_in, Inside::core(agent).random);
    Inside::core(stand_in).time = Inside::core(agent).time;
    Inside::core(stand_in).ticks = Inside::core(agent).ticks;
    Inside::core(stand_in).dt = Inside::core(agent).dt;
    for (const auto& [name, value] : values)
      ask(run, stand_in, {.does = Request::Does::set_variable, .name = name, .data = value});
    ask(run, stand_in,
        {.does = Request::Does::send, .channel = run.program->channels.find(verdict), .name = verdict, .data = event});
  });
  return {truthy(view_variable(stand_in, *find_variable(program_.get()->root.variables, verdict))), std::move(found)};
}

}  // namespace sutra::detail
