#include "persist/save.hpp"

#include <sutra/version.hpp>

#include "base/text.hpp"
#include "persist/exact_value.hpp"
#include "persist/matching.hpp"
#include "persist/unsaved.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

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
    std::vector<Member> announced(snapshot.attributes.begin(), snapshot.attributes.end());
    std::erase_if(announced, [](const Member& each) { return each.value.tag == Tag::missing; });
    if (!announced.empty()) add_value(out, "exactAttributes", make_object(announced));
    add_dropped(out);
    Literal cooldowns;
    for (const Snapshot::Cooldown& cooldown : snapshot.cooldowns) cooldowns.add(cooldown.name, cooldown.ready);
    add_if_any(out, "cooldowns", std::move(cooldowns));
    return out;
  }

 private:
  SUTRA_NOINLINE static void add_if_any(Literal& out, std::string_view key, Literal&& value) {
    if (value.exists()) out.add(key, std::move(value));
  }

  /// A missing value is left out.
  SUTRA_NOINLINE void add_value(Literal& out, std::string_view key, Cell value) const {
    if (value.tag != Tag::missing) out.add(key, write_exact(value, program_.bindings.shapes));
  }

  void add_dropped(Literal& out) const {
    const AgentHeap* heap = Inside::heap(agent_);
    if (heap == nullptr) return;
    Literal all;
    for (const DroppedTask& task : heap->dropped) {
      Literal entry = Literal::object().add("name", task.name).add("id", task.id);
      add_value(entry, "data", task.data.cell());
      add_value(entry, "exactState", task.state.cell());
      all.add(std::move(entry));
    }
    add_if_any(out, "dropped", std::move(all));
  }

  /// `node` is null for a variable of a block.
  void check_holdable(const CompiledVariable& variable, Cell value, const CompiledNode* node) {
    const bool is_kept = variable.role == CompiledVariable::Role::kept;
    // Only a halt before the task's next tick sees its kept data, and that is told if it asks for the whole struct.
    if (node != nullptr && node->task != nullptr) return;
    if (node != nullptr && node->kind == NodeKind::each)
      return refuse_unbound_items(*node, is_kept ? items_of(value) : std::span<const Cell>(&value, 1), report_);
    refuse_unbound(value, {variable.first.place, nullptr},
                   is_kept ? cat(R"(what a "finally" keeps as )", in_quotes(variable.name.substr(1)))
                           : cat("the variable ", in_quotes(variable.name)),
                   report_);
  }

  SUTRA_NOINLINE void add_variables(Literal& out, std::span<const SavedVariable> variables, const CompiledNode* node) {
    Literal all;
    for (const SavedVariable& variable : variables) {
      PointRoom room;
      const Cell value = read_variable(agent_, instance_, *variable.live, &room);
      check_holdable(*variable.live, value, node);
      Literal entry = write_exact(value, program_.bindings.shapes);
      if (kept_type(agent_, instance_, *variable.live) != usual_kept_type(value)) entry.add("any", true);
      all.add(variable.name, std::move(entry));
    }
    add_if_any(out, "variables", std::move(all));
  }

  void task(const CompiledNode& node, Literal& out) {
    Arena arena;
    const std::uint32_t* words = words_of(agent_, instance_);
    const Held* held = find_held(agent_, {instance_, node.word});
    if (const Status result = held != nullptr ? held->promise->result.load() : running; result != running) {
      out.add("finished", to_string(result));
      const Given outputs = held->promise->read_outputs(program_.bindings.shapes, arena);
      if (!outputs.problem.empty())
        report_.error(node.site->where, cat("what this task was finished with ", outputs.problem),
                      std::string(outputs.fix));
      for (const PropertyWrite& write : node.writes)
        refuse_unbound(member_of(outputs.value, write.output->text), node.site->where, "this task's result", report_);
      add_value(out, "outputs", outputs.value);
    } else if (words[node.word] != task_running) {
      out.add("handle", true);
    }
    // For its halt, should the rules that restore it no longer have it.
    const bool is_kept = node.kept() != nullptr && has_begun(agent_, instance_, *node.kept());
    if (!is_kept && size_of(node.site->data) > 0) add_value(out, "data", node.site->data);
    if (node.task_state() == nullptr) return;
    const Literal state = state_to_save(node, words + node.task_state_word(), report_);
    add_value(out, "exactState", view_of(state, arena));
  }

  SUTRA_NOINLINE void own_state(const SavedNode& saved, Literal& out) {
    const auto fields = info(saved.live->kind).state;
    const auto add_fields = [&](bool lasting) {
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (saved.fields[i] != SavedNode::absent && fields[i].outlasts() == lasting)
          out.add(fields[i].name, saved.fields[i]);
      }
    };
    add_variables(out, saved.variables, saved.live);
    add_fields(true);
    if (!saved.running && !saved.paused) return;
    out.add(saved.running ? "running" : "paused", true);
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
    for (const SavedNode& entry : entries) {
      const NodeKey names = key_of(*entry.live, false);
      wanted.insert({names.own, names.core});
    }
    std::vector<std::size_t> places;
    Literal listed;
    for (const CompiledNode& node : nodes) {
      if (const NodeKey brief = key_of(node, false); !wanted.contains(brief.core) && !wanted.contains(brief.own))
        continue;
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

  void add_own_state(Literal& out, const SavedBlock& saved, const BehaviorBase& behavior, Where at) {
    if (!saved.live->native->can_be_saved) {
      report_.error(
          at, cat("the C++ behavior ", in_quotes(saved.name), " has members, and no save() and restore() for them"),
          "override both; if its members need no saving, let save() return {}");
    }
    Arena arena;
    const Literal own = behavior.save();
    add_value(out, "exactOwn", view_of(own, arena));
  }

  SUTRA_NOINLINE void add_behavior(Literal& list, const SavedBlock& saved) {
    Literal out = Literal::object().add("id", saved.id).add("name", saved.name);
    if (saved.detached) return static_cast<void>(list.add(out.add("detached", true)));
    if (saved.until != SavedNode::absent) out.add("until", saved.until);
    if (const Held* held = find_held(agent_, {instance_, saved.live->word})) {
      const Where at = where(saved.live->written->at, saved.live->path);
      refuse_unbound(held->options.cell(), at, cat("an option of the behavior ", in_quotes(saved.name)), report_);
      add_value(out, "exactOptions", held->options.cell());
      if (held->behavior.get() != nullptr) add_own_state(out, saved, *held->behavior.get(), at);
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
    add_variables(out, saved.variables, nullptr);
    Literal history;
    for (const SavedBlock::History& each : saved.history) history.add(each.machine, each.state);
    add_if_any(out, "history", std::move(history));
    Literal handlers;
    for (std::size_t i = 0; i < saved.handlers.size(); ++i)
      list(saved.handlers[i].nodes, saved.live->handlers[i].nodes, handlers, saved.handlers[i].event);
    add_if_any(out, "on", std::move(handlers));
    Literal dormant;
    for (const SavedBlock& each : saved.dormant) {
      Literal entry = Literal::object().add("id", each.id);
      own_state(each, entry);
      dormant.add(std::move(entry));
    }
    add_if_any(out, "dormant", std::move(dormant));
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
