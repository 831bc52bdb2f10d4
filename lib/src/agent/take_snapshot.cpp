#include <algorithm>
#include <cmath>
#include <sutra/version.hpp>

#include "agent/snapshot.hpp"
#include "support/text.hpp"
#include "write/json_writer.hpp"

namespace sutra::detail {
namespace {

/// A float is written as the double that it is, so that it comes back to the bit. NaN and infinity cannot be.
bool make_exact(Literal& literal) {
  Cell& scalar = Inside::scalar(literal);
  scalar.origin = Origin::other;
  auto& items = Inside::items(literal);
  return (scalar.tag != Tag::real || std::isfinite(scalar.real)) && std::all_of(items.begin(), items.end(), make_exact);
}

class Snapshot {
 public:
  Snapshot(const Agent& agent, bool for_reload, Report& report)
      : agent_(agent),
        program_(*Inside::program(agent)),
        for_reload_(for_reload),
        report_(report),
        words_(root_words(agent)) {}

  Literal take() {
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
    const ReadMark reading(agent_);
    Literal root = Literal::object();
    part(program_.root, root);
    out.add("root", std::move(root));

    Literal attached;
    for (const Instance& instance : attached_to(agent_)) {
      const Override words(words_, instance.words.data());
      const Override key(instance_, instance.key);
      behavior(attached, *instance.part, instance.id).add("path", to_string(instance.part->path));
    }
    add_if_any(out, "attached", std::move(attached));
    Literal attributes;
    for (const CompiledAttribute& attribute : program_.attributes) {
      Literal announced = Value(load_as<Cell>(words_ + attribute.word));
      if (announced.exists() && make_exact(announced)) attributes.add(attribute.name, std::move(announced));
    }
    add_if_any(out, "attributes", std::move(attributes));
    return out;
  }

 private:
  SUTRA_NOINLINE static void add_if_any(Literal& out, std::string_view key, Literal&& value) {
    if (value.exists()) out.add(key, std::move(value));
  }

  SUTRA_NOINLINE void add_value(Literal& out, std::string_view key, Literal value, Where at) {
    if (make_exact(value))
      add_if_any(out, key, std::move(value));
    else
      report_.error(at, "the state here holds NaN or infinity, which a save cannot",
                    "keep such numbers out of task state and options");
  }

  SUTRA_NOINLINE void add_number(Literal& out, std::string_view key, std::int64_t number) const {
    out.add(key, number);
  }
  SUTRA_NOINLINE void add_slot(Literal& out, std::uint32_t word) const {
    out.add("slot", Literal::list({instance_, word}));
  }

  [[nodiscard]] bool is_running(const Unit& unit) const {
    return unit.can_run && !unit.is_list() && words_[unit.word] != 0;
  }
  [[nodiscard]] bool is_cooling(const Unit& unit) const {
    return unit.kind == Kind::cooldown && load_time(words_ + unit.word + words::deadline) > Inside::core(agent_).time;
  }
  [[nodiscard]] bool has_state(const Unit& unit) const {
    if (!unit.remembers) return false;
    return is_running(unit) || is_cooling(unit) ||
           std::any_of(unit.children.begin(), unit.children.end(),
                       [this](const Unit& child) { return has_state(child); });
  }

  SUTRA_NOINLINE void task(const Unit& unit, Literal& out) {
    if (for_reload_) return add_slot(out.add("task", unit.split), unit.word);
    if (const Held* held = find_held(agent_, {instance_, unit.word});
        held != nullptr && held->promise->result != running) {
      out.add("finished", to_string(held->promise->result.load()));
    }
    const TypeInfo* type = unit.as<TaskInfo>().state;
    if (type == nullptr) return;
    const Shapes& shapes = program_.bindings.shapes;
    const ShapeId shape = shapes.id_of(type);
    if (type->kind == TypeKind::record && shapes[shape].fields.empty()) {
      return report_.error(
          unit.site->where,
          cat("the state of the task ", in_quotes(unit.site->name), " has no bound fields, so it cannot be saved"),
          R"(bind each member that must survive: rules.field("left", &State::left))");
    }
    Arena arena;
    const Access access(shapes, arena);
    add_value(out, "state", Value(access.freeze(access.load(shape, task_state(unit, words_))).value_or(Cell())),
              unit.site->where);
  }

  SUTRA_NOINLINE void own_state(const Unit& unit, Literal& out) {
    const std::uint32_t* own = words_ + unit.word;
    if (is_cooling(unit)) add_number(out, "ready", load_time(own + words::deadline));
    if (!is_running(unit)) return;
    out.add("running", true);
    switch (unit.kind) {
      case Kind::task: task(unit, out); break;
      case Kind::branch: out.add("held", own[0] == 1); break;
      case Kind::wait:
      case Kind::timeout: add_number(out, "deadline", load_time(own + words::deadline)); break;
      case Kind::cooldown: add_number(out, "duration", load_time(own + words::duration)); break;
      case Kind::repeat:
      case Kind::retry:
        add_number(out, "count", own[words::count]);
        if (unit.term != nullptr) add_number(out, "limit", own[words::limit]);
        break;
      default: break;
    }
  }

  /// Lists the units that have state, and those of the same kinds and names, which tell the n-th from the rest.
  SUTRA_NOINLINE Literal name_units(Units units, const Unit* parent, std::vector<const Unit*>& listed) const {
    const bool ordered =
        parent != nullptr && is_running(*parent) && (parent->kind == Kind::sequence || parent->kind == Kind::selector);
    const bool together = parent != nullptr && is_running(*parent) && parent->kind == Kind::parallel;
    const std::uint32_t* own = parent != nullptr ? words_ + parent->word : nullptr;
    std::vector<std::uint32_t> turns(units.size());
    for (std::uint32_t turn = 0; turn < units.size(); ++turn)
      turns[ordered && parent->shuffled ? own[words::children + turn] : turn] = turn;

    std::set<Identity> wanted;
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (has_state(units[i]) || together || (ordered && (parent->shuffled || turns[i] + 1 == own[0])))
        wanted.insert(identity_of(units[i]));
    }
    Literal entries;
    for (std::size_t i = 0; i < units.size(); ++i) {
      const Identity identity = identity_of(units[i]);
      if (!wanted.contains(identity)) continue;
      Literal entry = Literal::object().add("kind", identity.kind);
      if (!identity.name.empty()) entry.add("name", identity.name);
      if (!units[i].node->id().empty()) entry.add("id", units[i].node->id());
      if (units[i].kind == Kind::branch) entry.add("if", condition_text(units[i]));
      if (ordered && parent->shuffled) entry.add("turn", turns[i]);
      if (ordered && turns[i] + 1 == own[0]) entry.add("current", true);
      if (together && own[words::children + i] != 0)
        entry.add("result", to_string(static_cast<Status>(own[words::children + i] - 1)));
      entries.add(std::move(entry));
      listed.push_back(&units[i]);
    }
    return entries;
  }

  void list(Units units, const Unit* parent, Literal& out, std::string_view key) {
    std::vector<const Unit*> listed;
    add_if_any(out, key, name_units(units, parent, listed));
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const Unit& unit = *listed[i];
      if (!has_state(unit)) continue;
      Literal& entry = Inside::items(Inside::items(out).back())[i];
      own_state(unit, entry);
      list(unit.kind == Kind::branch ? unit.then_side() : unit.children, &unit, entry, "children");
      if (unit.kind == Kind::branch) list(unit.else_side(), &unit, entry, "else");
    }
  }

  SUTRA_NOINLINE void add_behavior(Literal& list, const Part& saved, std::string_view id) {
    Literal out = Literal::object().add("id", id).add("name", saved.name);
    if (!is_active(saved, words_)) return static_cast<void>(list.add(out.add("detached", true)));
    if (const std::int64_t until = load_time(words_ + saved.word + words::until); until != 0)
      out.add("until", until - 1);
    if (const Held* held = for_reload_ ? nullptr : find_held(agent_, {instance_, saved.word})) {
      const Where at = where(saved.block->at, saved.path);
      add_value(out, "options", Value(held->options.cell()), at);
      if (held->behavior.get() != nullptr) add_value(out, "own", held->behavior.get()->save(), at);
    }
    if (saved.native != nullptr) out.add("native", true);
    if (const std::string given = options_text(saved); !given.empty()) out.add("given", given);
    list.add(std::move(out));
  }

  /// Gives its entry, which is the last of the list.
  Literal& behavior(Literal& list, const Part& saved, std::string_view id) {
    add_behavior(list, saved, id);
    Literal& entry = Inside::items(list).back();
    if (is_active(saved, words_)) part(saved, entry);
    return entry;
  }

  /// It goes down through the current states in a loop, so that a deep machine needs no more stack than a flat one.
  void part(const Part& outermost, Literal& out) {
    Literal* entry = &out;
    for (const Part* saved = &outermost;; entry = &Inside::items(*entry).back()) {
      own_state(*saved, *entry);
      Literal used;
      for (const Part& each : saved->use) {
        if (words_[each.word] != 0) behavior(used, each, each.id);
      }
      add_if_any(*entry, "use", std::move(used));
      const Part* state = program_.plain ? nullptr : current_state(*saved, words_);
      if (state == nullptr || !is_active(*state, words_)) return;
      add_if_any(*entry, "state", state_entry(*saved, *state));
      saved = state;
    }
  }

  SUTRA_NOINLINE void own_state(const Part& saved, Literal& out) {
    for (const Phase phase : all_phases) list(saved.lists[phase], nullptr, out, word(phase));
    if (program_.plain) return;
    add_number(out, "entry", words_[saved.word]);
    if (for_reload_) add_slot(out, saved.word);
    Literal handlers;
    for (const Handler& handler : saved.handlers) list(handler.units, nullptr, handlers, handler.name);
    add_if_any(out, "on", std::move(handlers));
  }

  [[nodiscard]] SUTRA_NOINLINE Literal state_entry(const Part& machine, const Part& state) const {
    Literal entry = Literal::object()
                        .add("name", state.name)
                        .add("entered", load_time(words_ + machine.machine_word + words::entered));
    Literal times;
    for (const Way* way : state.ways) {
      if (way->computed_after == nullptr || load_time(words_ + way->after_word) == 0) continue;
      times.add(Literal::object()
                    .add("to", machine.states[way->to].name)
                    .add("duration", load_time(words_ + way->after_word) - 1));
    }
    add_if_any(entry, "after", std::move(times));
    return entry;
  }

  const Agent& agent_;
  const Compiled& program_;
  bool for_reload_;
  Report& report_;
  const std::uint32_t* words_;
  std::uint32_t instance_ = 0;
};

}  // namespace

Identity identity_of(const Unit& unit) {
  const bool named = info(unit.kind).expects == Expects::name;
  return {unit.kind == Kind::none ? "list" : info(unit.kind).word, named ? unit.node->name() : ""};
}

std::string condition_text(const Unit& branch) {
  const Condition& condition = *branch.node->condition;
  return condition.form == Condition::Form::text ? std::string(condition.text->text())
                                                 : to_compact_text(write_condition(condition));
}

std::string options_text(const Part& behavior) {
  if (&behavior == behavior.top) return {};
  const Piece& options =
      behavior.parent->block->use[static_cast<std::size_t>(&behavior - behavior.parent->use.data())].get(Key::options);
  return options && !options->items().empty() ? to_compact_text(literal_of(*options)) : "";
}

Literal take_snapshot(const Agent& agent, bool for_reload, Report& report) {
  return Snapshot(agent, for_reload, report).take();
}

}  // namespace sutra::detail
