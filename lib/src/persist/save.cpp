#include "persist/save.hpp"

#include <algorithm>
#include <sutra/version.hpp>

#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "persist/exact_value.hpp"
#include "persist/matching.hpp"
#include "persist/unsaved.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

class SaveWriter {
 public:
  SaveWriter(const Agent& agent, Arena& arena, Report& report)
      : agent_(agent), program_(*Inside::program(agent)), arena_(arena), report_(report) {}

  std::string write() {
    const AgentCore& core = Inside::core(agent_);
    out_.open('{');
    out_.key("version").number(save_format_version);
    out_.key("time").number(core.time);
    out_.key("ticks").number(core.ticks);
    out_.key("dt").number(core.dt);
    out_.key("random").bits(core.random);
    if (core.phase == AgentPhase::interrupted) out_.key("interrupted").flag();
    if (core.phase == AgentPhase::half_stopped) out_.key("stopping").flag();
    if (core.phase == AgentPhase::stopped)
      out_.key("stopped").flag();
    else
      add_snapshot();
    out_.close('}');
    return out_.finish(report_);
  }

 private:
  using Identities = std::span<const NodeKey::Identity>;

  static constexpr std::size_t usual_bytes = 4096;

  /// A member that is a list or an object of the items. It is left out if there are none.
  template <class Items, class Write>
  void add_each(std::string_view key, std::string_view brackets, const Items& items, Write write_item) {
    if (items.empty()) return;
    out_.key(key).open(brackets[0]);
    for (const auto& item : items) write_item(item);
    out_.close(brackets[1]);
  }

  /// A missing value is left out.
  SUTRA_NOINLINE void add_value(std::string_view key, Cell value) {
    if (value.tag != Tag::missing) write_exact(out_.key(key), value, program_.bindings.shapes);
  }

  void add_snapshot() {
    // It is taken first, as the mark hides whether the agent was interrupted.
    const Snapshot snapshot = take_snapshot(agent_, arena_);
    const ReadMark reading(agent_);
    out_.key("root").open('{');
    block(*snapshot.root);
    out_.close('}');
    add_each("attached", "[]", snapshot.attached, [this](const SavedBlock& each) {
      instance_ = each.instance;
      out_.open('{');
      behavior(each);
      if (each.live != nullptr) out_.key("path").name(to_string(each.live->path));
      out_.close('}');
    });
    add_attributes(snapshot.attributes);
    add_dropped();
    add_each("cooldowns", "{}", snapshot.cooldowns, [this](const Snapshot::Cooldown& cooldown) {
      out_.member(cooldown.name, [&] { out_.number(cooldown.ready); });
    });
  }

  void add_attributes(std::span<Member> all) {
    const auto end =
        std::remove_if(all.begin(), all.end(), [](const Member& each) { return each.value.tag == Tag::missing; });
    const auto announced = all.first(static_cast<std::size_t>(end - all.begin()));
    if (!announced.empty()) add_value("exactAttributes", make_object(announced));
  }

  void add_dropped() {
    const AgentExtras* extras = find_extras(agent_);
    if (extras == nullptr) return;
    add_each("dropped", "[]", extras->dropped, [this](const DroppedTask& task) {
      out_.open('{');
      out_.key("name").name(task.name);
      out_.key("id").name(task.id);
      add_value("data", task.data.cell());
      add_value("exactState", task.state.cell());
      out_.close('}');
    });
  }

  /// `node` is null for a variable of a block.
  void check_holdable(const CompiledVariable& variable, Cell value, const CompiledNode* node) {
    if (find_unbound(value).tag == Tag::missing) return;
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

  SUTRA_NOINLINE void add_variables(std::span<const SavedVariable> variables, const CompiledNode* node) {
    add_each("variables", "{}", variables, [&](const SavedVariable& variable) {
      const Cell value = read_variable(agent_, instance_, *variable.live, arena_);
      check_holdable(*variable.live, value, node);
      const bool takes_any = kept_type(agent_, instance_, *variable.live) != usual_kept_type(value);
      out_.member(variable.name, [&] { write_exact(out_, value, program_.bindings.shapes, takes_any); });
    });
  }

  void task(const CompiledNode& node) {
    const ArenaScope scope(arena_);
    const std::uint32_t* words = words_of(agent_, instance_);
    const auto* promise = find_promise(agent_, words[node.word]);
    if (const Status result = promise != nullptr ? (*promise)->result.load() : running; result != running) {
      out_.key("finished").word(to_string(result));
      const Given outputs = (*promise)->read_outputs(program_.bindings.shapes, arena_);
      if (!outputs.problem.empty())
        report_.error(node.site->where, cat("what this task was finished with ", outputs.problem),
                      std::string(outputs.fix));
      for (const PropertyWrite& write : node.writes)
        refuse_unbound(member_of(outputs.value, write.output->text), node.site->where, "this task's result", report_);
      add_value("outputs", outputs.value);
    } else if (words[node.word] != task_running) {
      out_.key("handle").flag();
    }
    // For its halt, should the rules that restore it no longer have it.
    const bool is_kept = node.kept() != nullptr && has_begun(agent_, instance_, *node.kept());
    if (!is_kept && size_of(node.site->data) > 0) add_value("data", node.site->data);
    if (node.task_state() == nullptr) return;
    const Literal state = state_to_save(node, words + node.task_state_word(), report_);
    add_value("exactState", view_of(state, arena_));
  }

  SUTRA_NOINLINE void own_state(const SavedNode& saved) {
    const auto fields = info(saved.live->kind).state;
    const auto add_fields = [&](bool lasting) {
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (saved.fields[i] != SavedNode::absent && fields[i].outlasts() == lasting)
          out_.key(fields[i].name).number(saved.fields[i]);
      }
    };
    if (saved.turn != UINT32_MAX) out_.key("turn").number(saved.turn);
    if (saved.current) out_.key("current").flag();
    if (saved.result != 0) out_.key("result").word(to_string(static_cast<Status>(saved.result - 1)));
    add_variables(saved.variables, saved.live);
    add_fields(true);
    if (!saved.running && !saved.paused) return;
    out_.key(saved.running ? "running" : "paused").flag();
    if (saved.live->task != nullptr) task(*saved.live);
    if (saved.side != 0) out_.key("held").flag(saved.side == 1);
    add_fields(false);
  }

  void open_named(NodeKey::Identity identity) {
    out_.open('{');
    out_.key("kind").word(identity.first);
    if (!identity.second.empty()) out_.key("name").name(identity.second);
  }

  /// In order.
  SUTRA_NOINLINE Identities identities_in(std::span<const SavedNode> entries) {
    const auto all = arena_.make_array<NodeKey::Identity>(2 * entries.size());
    std::size_t count = 0;
    for (const SavedNode& entry : entries) {
      const auto [own, core] = identities_of(*entry.live);
      all[count++] = own;
      if (core != own) all[count++] = core;
    }
    std::sort(all.data(), all.data() + count);
    return all.first(count);
  }

  /// False, with nothing written, unless the node is like one of the `wanted`.
  SUTRA_NOINLINE bool open_node(const CompiledNode& node, Identities wanted) {
    const auto [own, core] = identities_of(node);
    const auto is_wanted = [wanted](const NodeKey::Identity& identity) {
      // Most lists have one entry, and texts of two lengths are quicker to tell apart than to put in order.
      return wanted.size() == 1 ? wanted.front() == identity
                                : std::binary_search(wanted.begin(), wanted.end(), identity);
    };
    if (!is_wanted(own) && (core == own || !is_wanted(core))) return false;
    open_named(own);
    if (core != own) {
      out_.key("around");
      open_named(core);
      out_.close('}');
    }
    out_.key("content").bits(node.content);
    if (const std::string_view id = node.written->id(); !id.empty()) out_.key("id").name(id);
    if (const std::string_view label = node.written->text(Key::name); !label.empty()) out_.key("label").name(label);
    if (std::string room; node.kind == NodeKind::branch) out_.key("if").name(condition_of(node, room));
    return true;
  }

  /// Lists the entries, and the nodes of the same kinds and names, which tell the n-th from the rest.
  void list(std::span<const SavedNode> entries, CompiledNodes nodes) {
    const ArenaScope scope(arena_);
    const Identities wanted = identities_in(entries);
    out_.open('[');
    auto entry = entries.begin();
    for (const CompiledNode& node : nodes) {
      if (!open_node(node, wanted)) continue;
      if (entry != entries.end() && entry->live == &node) {
        own_state(*entry);
        add_list("children", entry->children,
                 info(node.kind).children == Children::sides ? node.then_side() : node.children);
        add_list("else", entry->otherwise, node.else_side());
        ++entry;
      }
      out_.close('}');
    }
    out_.close(']');
  }

  void add_list(std::string_view key, std::span<const SavedNode> entries, CompiledNodes nodes) {
    if (entries.empty()) return;
    out_.key(key);
    list(entries, nodes);
  }

  void add_own_state(const SavedBlock& saved, const BehaviorBase& behavior, Where at) {
    if (!saved.live->native->can_be_saved) {
      report_.error(
          at, cat("the C++ behavior ", in_quotes(saved.name), " has members, and no save() and restore() for them"),
          "override both; if its members need no saving, let save() return {}");
    }
    const ArenaScope scope(arena_);
    const Literal own = behavior.save();
    add_value("exactOwn", view_of(own, arena_));
  }

  SUTRA_NOINLINE void add_behavior(const SavedBlock& saved) {
    out_.key("id").name(saved.id);
    out_.key("name").name(saved.name);
    if (saved.detached) return out_.key("detached").flag();
    if (saved.until != SavedNode::absent) out_.key("until").number(saved.until);
    if (const Cell options = options_of(agent_, instance_, *saved.live, arena_); options.tag != Tag::missing) {
      const Where at = where(saved.live->written->at, saved.live->path);
      if (find_unbound(options).tag != Tag::missing)
        refuse_unbound(options, at, cat("an option of the behavior ", in_quotes(saved.name)), report_);
      add_value("exactOptions", options);
      const BehaviorObject* object = find_object(agent_, {instance_, saved.live->word});
      if (object != nullptr && object->behavior.get() != nullptr) add_own_state(saved, *object->behavior.get(), at);
    }
    if (saved.native) out_.key("native").flag();
    if (!saved.options_text.empty()) out_.key("given").name(saved.options_text);
  }

  void behavior(const SavedBlock& saved) {
    add_behavior(saved);
    if (!saved.detached) block(saved);
  }

  /// It goes down through the current states in a loop, so that a deep machine needs no more stack than a flat one.
  void block(const SavedBlock& outermost) {
    std::size_t open_states = 0;
    for (const SavedBlock* saved = &outermost;; ++open_states) {
      own_state(*saved);
      add_each("use", "[]", saved->use, [this](const SavedBlock& each) {
        out_.open('{');
        behavior(each);
        out_.close('}');
      });
      if (saved->state == nullptr) break;
      saved = saved->state;
      open_state(*saved);
    }
    for (; open_states > 0; --open_states) out_.close('}');
  }

  SUTRA_NOINLINE void own_state(const SavedBlock& saved) {
    for (const Phase phase : all_phases) add_list(word(phase), saved.lists[phase], saved.live->lists[phase]);
    if (saved.entry) out_.key("entry").number(*saved.entry);
    add_variables(saved.variables, nullptr);
    add_each("history", "{}", saved.history,
             [this](const SavedBlock::History& each) { out_.member(each.machine, [&] { out_.name(each.state); }); });
    add_handlers(saved);
    add_each("dormant", "[]", saved.dormant, [this](const SavedBlock& each) {
      out_.open('{');
      out_.key("id").name(each.id);
      own_state(each);
      out_.close('}');
    });
  }

  void add_handlers(const SavedBlock& saved) {
    const auto is_idle = [](const SavedBlock::Handler& handler) { return handler.nodes.empty(); };
    if (std::all_of(saved.handlers.begin(), saved.handlers.end(), is_idle)) return;
    out_.key("on").open('{');
    for (std::size_t i = 0; i < saved.handlers.size(); ++i) {
      if (!is_idle(saved.handlers[i]))
        out_.member(saved.handlers[i].event, [&] { list(saved.handlers[i].nodes, saved.live->handlers[i].nodes); });
    }
    out_.close('}');
  }

  SUTRA_NOINLINE void open_state(const SavedBlock& state) {
    out_.key("state").open('{');
    out_.key("name").name(state.name);
    out_.key("entered").number(state.entered);
    add_each("after", "[]", state.after, [this](const SavedBlock::Time& time) {
      out_.open('{');
      out_.key("to").name(time.to);
      out_.key("duration").number(time.duration);
      out_.close('}');
    });
    if (state.ended != 0) out_.key("ended").word(to_string(static_cast<Status>(state.ended - 1)));
  }

  const Agent& agent_;
  const CompiledProgram& program_;
  Arena& arena_;
  Report& report_;
  SaveText out_{usual_bytes};
  std::uint32_t instance_ = 0;
};

}  // namespace

std::string write_save(const Agent& agent, Report& report) {
  alignas(16) std::array<std::byte, 4096> stack;  // Written before it is read.
  Arena arena(stack.data(), stack.size());
  return SaveWriter(agent, arena, report).write();
}

}  // namespace sutra::detail
