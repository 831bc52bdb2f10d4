#include "persist/save.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "persist/exact_value.hpp"
#include "persist/matching.hpp"
#include "runtime/variables.hpp"

namespace sutra::detail {
namespace {

/// A float is written as the double that it is, so that it comes back to the bit. NaN and infinity cannot be.
bool make_exact(Literal& literal) {
  Cell& scalar = Inside::scalar(literal);
  scalar.origin = Origin::other;
  auto& items = Inside::items(literal);
  return (scalar.tag != Tag::real || std::isfinite(scalar.real())) &&
         std::all_of(items.begin(), items.end(), make_exact);
}

class SaveWriter {
 public:
  SaveWriter(const Agent& agent, Report& report) : agent_(agent), program_(*Inside::program(agent)), report_(report) {}

  Literal write() {
    const AgentCore& core = Inside::core(agent_);
    Literal out = Literal::object();
    out.add("version", save_format_version)
        .add("time", core.time)
        .add("ticks", core.ticks)
        .add("dt", core.dt)
        .add("random", hex(core.random, 16));
    if (core.phase == AgentPhase::stopped) return std::move(out.add("stopped", true));
    if (core.phase == AgentPhase::interrupted) out.add("interrupted", true);
    if (core.phase == AgentPhase::half_stopped) out.add("stopping", true);
    // It is taken first, as the mark hides whether the agent was interrupted.
    Arena arena;
    const Snapshot snapshot = take_snapshot(agent_, arena);
    const ReadMark reading(agent_);
    Literal root = Literal::object();
    block(*snapshot.root, root);
    out.add("root", std::move(root));

    Literal attached;
    for (const SavedBlock& each : snapshot.attached) {
      instance_ = each.instance;
      Literal& entry = behavior(attached, each);
      if (each.live != nullptr) entry.add("path", to_string(each.live->path));
    }
    add_if_any(out, "attached", std::move(attached));
    Literal attributes;
    for (const Member& attribute : snapshot.attributes) {
      Literal announced = Value(attribute.value);
      if (announced.exists() && make_exact(announced)) attributes.add(attribute.key, std::move(announced));
    }
    add_if_any(out, "attributes", std::move(attributes));
    Literal cooldowns;
    for (const Snapshot::Cooldown& cooldown : snapshot.cooldowns) cooldowns.add(cooldown.name, cooldown.ready);
    add_if_any(out, "cooldowns", std::move(cooldowns));
    return out;
  }

 private:
  SUTRA_NOINLINE static void add_if_any(Literal& out, std::string_view key, Literal&& value) {
    if (value.exists()) out.add(key, std::move(value));
  }

  void warn_of_unbound(Cell value, Where at, std::string_view holder) {
    if (!holds_unbound(program_.bindings.shapes, value)) return;
    report_.warning("half-copy", at, cat(holder, " holds a struct with unbound members, which the save leaves out"),
                    "bind each member that must survive, or keep a handle");
  }

  SUTRA_NOINLINE void add_variables(Literal& out, std::span<const SavedVariable> variables) {
    Literal all;
    for (const SavedVariable& variable : variables) {
      PointRoom room;
      const Cell value = read_variable(agent_, instance_, *variable.live, &room);
      warn_of_unbound(value, {variable.live->first.place, nullptr}, cat("the variable ", in_quotes(variable.name)));
      Literal entry = write_exact(value, program_.bindings.shapes);
      if (kept_type(agent_, instance_, *variable.live) != usual_kept_type(value)) entry.add("any", true);
      all.add(variable.name, std::move(entry));
    }
    add_if_any(out, "variables", std::move(all));
  }

  SUTRA_NOINLINE void add_value(Literal& out, std::string_view key, Literal value, Where at) {
    if (make_exact(value))
      add_if_any(out, key, std::move(value));
    else
      report_.error(at, "the state here holds NaN or infinity, which a save cannot",
                    "keep such numbers out of task state and options");
  }

  void task(const CompiledNode& node, Literal& out) {
    if (const Held* held = find_held(agent_, {instance_, node.word});
        held != nullptr && held->promise->result != running) {
      out.add("finished", to_string(held->promise->result.load()));
      Arena arena;
      const Given outputs = held->promise->read_outputs(program_.bindings.shapes, arena);
      if (!outputs.problem.empty())
        report_.error(node.site->where, cat("what this task was finished with ", outputs.problem),
                      std::string(outputs.fix));
      warn_of_unbound(outputs.value, node.site->where, "this task's result");
      if (outputs.value.tag != Tag::missing)
        add_if_any(out, "outputs", write_exact(outputs.value, program_.bindings.shapes));
    }
    const TypeInfo* type = node.task_state();
    if (type == nullptr) return;
    const Shapes& shapes = program_.bindings.shapes;
    const ShapeId shape = shapes.id_of(type);
    if (type->kind == TypeKind::record && shapes[shape].fields.empty()) {
      return report_.error(
          node.site->where,
          cat("the state of the task ", in_quotes(node.site->name), " has no bound fields, so it cannot be saved"),
          R"(bind each member that must survive: rules.field("left", &State::left))");
    }
    Arena arena;
    const Access access(shapes, arena);
    const Cell state =
        access.freeze(access.load(shape, words_of(agent_, instance_) + node.task_state_word())).value_or(Cell());
    warn_of_unbound(state, node.site->where, "this task's state");
    add_value(out, "state", Value(state), node.site->where);
  }

  SUTRA_NOINLINE void own_state(const SavedNode& saved, Literal& out) {
    const auto fields = info(saved.live->kind).state;
    const auto add_fields = [&](bool lasting) {
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (saved.fields[i] != SavedNode::absent && fields[i].outlasts() == lasting)
          out.add(fields[i].name, saved.fields[i]);
      }
    };
    add_variables(out, saved.variables);
    add_fields(true);
    if (!saved.running) return;
    out.add("running", true);
    if (saved.live->task != nullptr) task(*saved.live, out);
    if (saved.side != 0) out.add("held", saved.side == 1);
    add_fields(false);
  }

  static Literal named(NodeKey::Identity identity) {
    Literal out = Literal::object().add("kind", identity.first);
    if (!identity.second.empty()) out.add("name", identity.second);
    return out;
  }

  /// Lists the entries, and the nodes of the same kinds and names, which tell the n-th from the rest. Gives where each
  /// entry is in that list.
  SUTRA_NOINLINE std::vector<std::size_t> name_nodes(std::span<const SavedNode> entries, CompiledNodes nodes,
                                                     Literal& out, std::string_view key) {
    std::set<std::pair<std::string_view, std::string_view>> wanted;
    for (const SavedNode& entry : entries) wanted.insert(key_of(*entry.live, false).core);
    std::vector<std::size_t> places;
    Literal listed;
    for (const CompiledNode& node : nodes) {
      if (!wanted.contains(key_of(node, false).core)) continue;
      const NodeKey names = key_of(node);
      Literal item = named(names.own);
      if (names.core != names.own) item.add("around", named(names.core));
      item.add("content", hex(names.content, 16));
      if (!names.id.empty()) item.add("id", names.id);
      if (!names.label.empty()) add_if_any(item, "label", names.label);
      if (node.kind == NodeKind::branch) item.add("if", names.condition);
      if (places.size() < entries.size() && entries[places.size()].live == &node) {
        const SavedNode& entry = entries[places.size()];
        if (entry.turn != UINT32_MAX) item.add("turn", entry.turn);
        if (entry.current) item.add("current", true);
        if (entry.result != 0) item.add("result", to_string(static_cast<Status>(entry.result - 1)));
        places.push_back(Inside::items(listed).size());
      }
      listed.add(std::move(item));
    }
    out.add(key, std::move(listed));
    return places;
  }

  void list(std::span<const SavedNode> entries, CompiledNodes nodes, Literal& out, std::string_view key) {
    if (entries.empty()) return;
    const std::vector<std::size_t> places = name_nodes(entries, nodes, out, key);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const CompiledNode& node = *entries[i].live;
      Literal& item = Inside::items(Inside::items(out).back())[places[i]];
      own_state(entries[i], item);
      list(entries[i].children, info(node.kind).children == Children::sides ? node.then_side() : node.children, item,
           "children");
      list(entries[i].otherwise, node.else_side(), item, "else");
    }
  }

  SUTRA_NOINLINE void add_behavior(Literal& list, const SavedBlock& saved) {
    Literal out = Literal::object().add("id", saved.id).add("name", saved.name);
    if (saved.detached) return static_cast<void>(list.add(out.add("detached", true)));
    if (saved.until != SavedNode::absent) out.add("until", saved.until);
    if (const Held* held = find_held(agent_, {instance_, saved.live->word})) {
      const Where at = where(saved.live->written->at, saved.live->path);
      if (holds_handle(held->options.cell()))
        add_if_any(out, "exactOptions", write_exact(held->options.cell(), program_.bindings.shapes));
      else
        add_value(out, "options", Value(held->options.cell()), at);
      if (held->behavior.get() != nullptr) add_value(out, "own", held->behavior.get()->save(), at);
    }
    if (saved.native) out.add("native", true);
    if (!saved.options_text.empty()) out.add("given", saved.options_text);
    list.add(std::move(out));
  }

  /// Gives its entry, which is the last of the list.
  Literal& behavior(Literal& list, const SavedBlock& saved) {
    add_behavior(list, saved);
    Literal& entry = Inside::items(list).back();
    if (!saved.detached) block(saved, entry);
    return entry;
  }

  /// It goes down through the current states in a loop, so that a deep machine needs no more stack than a flat one.
  void block(const SavedBlock& outermost, Literal& out) {
    Literal* entry = &out;
    for (const SavedBlock* saved = &outermost;; entry = &Inside::items(*entry).back()) {
      own_state(*saved, *entry);
      Literal used;
      for (const SavedBlock& each : saved->use) behavior(used, each);
      add_if_any(*entry, "use", std::move(used));
      if (saved->state == nullptr) return;
      saved = saved->state;
      add_state(*entry, *saved);
    }
  }

  SUTRA_NOINLINE void own_state(const SavedBlock& saved, Literal& out) {
    for (const Phase phase : all_phases) list(saved.lists[phase], saved.live->lists[phase], out, word(phase));
    if (saved.entry) out.add("entry", *saved.entry);
    add_variables(out, saved.variables);
    Literal history;
    for (const SavedBlock::History& each : saved.history) history.add(each.machine, each.state);
    add_if_any(out, "history", std::move(history));
    Literal handlers;
    for (std::size_t i = 0; i < saved.handlers.size(); ++i)
      list(saved.handlers[i].nodes, saved.live->handlers[i].nodes, handlers, saved.handlers[i].event);
    add_if_any(out, "on", std::move(handlers));
  }

  SUTRA_NOINLINE void add_state(Literal& out, const SavedBlock& state) {
    Literal entry = Literal::object().add("name", state.name).add("entered", state.entered);
    Literal times;
    for (const SavedBlock::Time& time : state.after)
      times.add(Literal::object().add("to", time.to).add("duration", time.duration));
    add_if_any(entry, "after", std::move(times));
    if (state.ended != 0) add_if_any(entry, "ended", to_string(static_cast<Status>(state.ended - 1)));
    out.add("state", std::move(entry));
  }

  const Agent& agent_;
  const CompiledProgram& program_;
  Report& report_;
  std::uint32_t instance_ = 0;
};

}  // namespace

Literal write_save(const Agent& agent, Report& report) { return SaveWriter(agent, report).write(); }

}  // namespace sutra::detail
