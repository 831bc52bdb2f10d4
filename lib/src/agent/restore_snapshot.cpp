#include <algorithm>
#include <charconv>

#include "agent/save_format.hpp"
#include "agent/snapshot.hpp"
#include "execute/parts.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

using Entries = std::span<const Syntax>;

std::string_view text_at(const Syntax& entry, std::string_view key) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->text() : std::string_view();
}

std::int64_t number_at(const Syntax& entry, std::string_view key, std::int64_t fallback = 0) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->cell.integer : fallback;
}

Entries entries_at(const Syntax& entry, std::string_view key) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->items() : Entries();
}

Identity identity_of(const Syntax& entry) { return {text_at(entry, "kind"), text_at(entry, "name")}; }
Status status_named(std::string_view name) { return name == "success" ? success : failure; }

Slot old_slot(const Syntax& entry) {
  const Entries pair = entries_at(entry, "slot");
  return {static_cast<std::uint32_t>(pair[0].cell.integer), static_cast<std::uint32_t>(pair[1].cell.integer)};
}

/// The units of one list that have an id, each with the units above it.
class UnitsById {
 public:
  using Chain = std::vector<const Unit*>;

  UnitsById() = default;
  explicit UnitsById(Units units) {
    Chain above;
    add(units, above);
  }

  /// The first with this entry's id, kind and name, or null.
  [[nodiscard]] const Chain* find(const Syntax& entry) const {
    const auto found = chains_.find({text_at(entry, "id"), identity_of(entry)});
    return found == chains_.end() ? nullptr : &found->second;
  }

 private:
  void add(Units units, Chain& chain) {
    for (const Unit& unit : units) {
      chain.push_back(&unit);
      if (!unit.node->id().empty()) chains_.try_emplace({unit.node->id(), identity_of(unit)}, chain);
      if (unit.remembers) add(unit.children, chain);
      chain.pop_back();
    }
  }

  std::map<std::pair<std::string_view, Identity>, Chain> chains_;
};

class Restorer {
 public:
  Restorer(const Piece& snapshot, const Compiled& program, const Agent* old, Report& report)
      : snapshot_(snapshot),
        program_(program),
        old_(old),
        report_(report),
        carried_{.agent = blank_agent(program)},
        words_(root_words(carried_.agent)) {}

  Carried restore() {
    const Syntax& save = *snapshot_;
    AgentCore& core = Inside::core(carried_.agent);
    core.time = number_at(save, "time");
    core.ticks = static_cast<std::uint64_t>(number_at(save, "ticks"));
    core.dt = save.find("dt")->cell.to_double();
    const std::string_view random = text_at(save, "random");
    std::from_chars(random.data(), random.data() + random.size(), core.random, 16);
    core.phase = number_at(save, "interrupted") != 0 ? AgentPhase::interrupted : AgentPhase::restored;
    if (number_at(save, "stopping") != 0) core.phase = AgentPhase::half_stopped;
    if (number_at(save, "stopped") != 0 || save.find("root") == nullptr) {
      core.phase = AgentPhase::stopped;
      return std::move(carried_);
    }
    part(*save.find("root"), program_.root);
    for (const Syntax& entry : entries_at(save, "attached")) attached(entry);
    for (const CompiledAttribute& attribute : program_.attributes) {
      const Syntax* announced =
          save.find("attributes") != nullptr ? save.find("attributes")->find(attribute.name) : nullptr;
      if (announced != nullptr) store_as(words_ + attribute.word, announced->cell);
    }
    std::stable_sort(entered_.begin(), entered_.end(),
                     [](const Entered& a, const Entered& b) { return a.entry < b.entry; });
    for (const Entered& each : entered_) {
      add_modifiers(carried_.agent, *each.part, each.instance);
      if (each.entry != part_exiting) words_[program_.root.word + 1] = each.entry;
    }
    return std::move(carried_);
  }

 private:
  struct Entered {
    std::uint32_t entry;
    const Part* part;
    std::uint32_t instance;
  };

  SUTRA_NOINLINE void lost(const Syntax& entry, std::string_view kind) {
    if (old_ != nullptr) return;
    const std::string_view name = text_at(entry, "name");
    report_.warning("no-longer-stands", where(snapshot_.with(entry), nullptr),
                    cat("the saved ", kind, name.empty() ? "" : " " + in_quotes(name),
                        " no longer stands in these rules, and ends with no hook run"));
  }

  SUTRA_NOINLINE std::int64_t needed(const Syntax& entry, std::string_view key) {
    if (entry.find(key) == nullptr) report_damage(snapshot_.with(entry), cat(in_quotes(key), " is missing"), report_);
    return number_at(entry, key);
  }

  // Nodes

  /// For each unit, the entry that it carries on from: by id, then an `if` by its condition, then the n-th of a kind
  /// and name.
  SUTRA_NOINLINE std::vector<const Syntax*> match(Entries entries, Units units) const {
    std::vector<const Syntax*> matches(units.size());
    std::vector<bool> taken(entries.size());
    for (int pass = 0; pass < 3; ++pass) {
      std::map<std::pair<Identity, std::string>, std::deque<std::size_t>> waiting;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::string_view key = pass == 2 ? "-" : text_at(entries[i], pass == 0 ? "id" : "if");
        const bool moved = pass > 0 && by_id_.find(entries[i]) != nullptr;
        if (!taken[i] && !key.empty() && !moved) waiting[{identity_of(entries[i]), std::string(key)}].push_back(i);
      }
      for (std::size_t i = 0; i < units.size() && !waiting.empty(); ++i) {
        if (matches[i] != nullptr || (pass == 1 && units[i].kind != Kind::branch)) continue;
        const std::string key =
            pass == 1 ? condition_text(units[i]) : std::string(pass == 0 ? units[i].node->id() : "-");
        const auto found = waiting.find({identity_of(units[i]), key});
        if (found == waiting.end() || found->second.empty()) continue;
        const std::size_t entry = found->second.front();
        found->second.pop_front();
        if (pass > 0 && !units[i].node->id().empty() && !text_at(entries[entry], "id").empty()) continue;
        matches[i] = &entries[entry];
        taken[entry] = true;
      }
    }
    return matches;
  }

  SUTRA_NOINLINE bool task(const Syntax& entry, const Unit& unit) {
    const TypeInfo* type = unit.as<TaskInfo>().state;
    const Slot slot{instance_, unit.word};
    std::uint32_t mark = task_running;
    if (old_ != nullptr) {
      const Slot from = old_slot(entry);
      const Unit& before = *Inside::program(*old_)->tasks[static_cast<std::size_t>(number_at(entry, "task"))];
      if (before.as<TaskInfo>().state != type) return false;
      const std::uint32_t* words = words_of(*old_, from.instance);
      if (type != nullptr) std::memcpy(task_state(unit, words_), task_state(before, words), type->size);
      mark = words[from.word];
      carried_.tasks.push_back(from);
      carried_.moves.emplace_back(from, slot);
    } else if (type != nullptr) {
      const Syntax* state = entry.find("state");
      Arena arena;
      const Access access(program_.bindings.shapes, arena);
      const ShapeId shape = program_.bindings.shapes.id_of(type);
      if (state == nullptr || !access.check(shape, constant_of(*state, arena)).empty()) return false;
      type->construct(task_state(unit, words_));
      access.assign(shape, task_state(unit, words_), constant_of(*state, arena));
    }
    if (entry.find("finished") != nullptr) {
      mark = task_promised;
      (hold(carried_.agent, slot).promise = std::make_shared<Promise>())->result =
          status_named(text_at(entry, "finished"));
    }
    words_[unit.word] = mark;
    return true;
  }

  /// Sets a running node's own words, and says whether it can carry on.
  SUTRA_NOINLINE bool resume(const Syntax& entry, const Unit& unit, const std::vector<const Syntax*>& children) {
    std::uint32_t* own = words_ + unit.word;
    switch (unit.kind) {
      case Kind::task: return task(entry, unit);
      case Kind::sequence:
      case Kind::selector: return resume_in_order(unit, children);
      case Kind::parallel:
        for (std::size_t i = 0; i < children.size(); ++i) {
          const std::string_view result = children[i] != nullptr ? text_at(*children[i], "result") : "";
          own[words::children + i] = result.empty() ? 0 : static_cast<std::uint32_t>(status_named(result)) + 1;
        }
        break;
      case Kind::wait:
      case Kind::timeout: store_time(own + words::deadline, needed(entry, "deadline")); break;
      case Kind::cooldown: store_time(own + words::duration, needed(entry, "duration")); break;
      case Kind::repeat:
      case Kind::retry:
        if (unit.term != nullptr && entry.find("limit") == nullptr) return false;
        own[words::count] = static_cast<std::uint32_t>(needed(entry, "count"));
        own[words::limit] = static_cast<std::uint32_t>(number_at(entry, "limit"));
        break;
      default: break;
    }
    own[0] = unit.kind == Kind::branch && needed(entry, "held") == 0 ? 2 : 1;
    return true;
  }

  bool resume_in_order(const Unit& unit, const std::vector<const Syntax*>& children) {
    std::vector<std::uint32_t> order(children.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
    if (unit.shuffled) {
      // A child that is new comes after those that were drawn.
      const auto turn = [&](std::uint32_t child) {
        return children[child] != nullptr ? number_at(*children[child], "turn", UINT32_MAX) : UINT32_MAX;
      };
      std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return turn(a) < turn(b); });
      std::copy(order.begin(), order.end(), words_ + unit.word + words::children);
    }
    const auto current = std::find_if(order.begin(), order.end(), [&](std::uint32_t child) {
      return children[child] != nullptr && number_at(*children[child], "current") != 0;
    });
    if (current != order.end()) words_[unit.word] = static_cast<std::uint32_t>(current - order.begin()) + 1;
    return current != order.end();
  }

  /// Whether a running parent leaves room for this child to be running.
  [[nodiscard]] bool leads_to(const Unit& parent, const Unit& child) const {
    if (parent.is_list()) return true;
    const std::uint32_t* own = words_ + parent.word;
    const auto index = static_cast<std::uint32_t>(&child - parent.children.data());
    if (!parent.can_run || own[0] == 0) return false;
    if (parent.kind == Kind::branch) return own[0] == (index < parent.split ? 1 : 2);
    if (parent.kind == Kind::parallel) return own[words::children + index] == 0;
    if (parent.kind != Kind::sequence && parent.kind != Kind::selector) return true;
    return index == (parent.shuffled ? own[words::children + own[0] - 1] : own[0] - 1);
  }

  void node(const Syntax& entry, const Unit& unit, bool may_run) {
    seen_.insert(&entry);
    if (unit.kind == Kind::cooldown) store_time(words_ + unit.word + words::deadline, number_at(entry, "ready"));
    std::vector<const Syntax*> children =
        match(entries_at(entry, "children"), unit.kind == Kind::branch ? unit.then_side() : unit.children);
    if (unit.kind == Kind::branch) {
      for (const Syntax* child : match(entries_at(entry, "else"), unit.else_side())) children.push_back(child);
    }
    if (number_at(entry, "running") != 0 && may_run && unit.can_run && !unit.is_list() && resume(entry, unit, children))
      resumed_.insert(&entry);
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (children[i] != nullptr) node(*children[i], unit.children[i], may_run && leads_to(unit, unit.children[i]));
    }
  }

  /// Makes an idle node lead to its child, for a running node that has moved there.
  void lead(const Unit& parent, const Unit& child) {
    if (parent.is_list() || words_[parent.word] != 0) return;
    std::uint32_t* own = words_ + parent.word;
    const auto index = static_cast<std::uint32_t>(&child - parent.children.data());
    own[0] = parent.kind == Kind::branch && index >= parent.split ? 2 : 1;
    if (parent.kind == Kind::sequence || parent.kind == Kind::selector) own[0] = index + 1;
    for (std::uint32_t i = 0; parent.shuffled && i < parent.children.size(); ++i) own[words::children + i] = i;
    if (parent.kind == Kind::timeout)
      store_time(own + words::deadline, Inside::core(carried_.agent).time + parent.amount);
    if (parent.kind == Kind::cooldown) store_time(own + words::duration, parent.amount);
  }

  /// A node with an id still stands under another parent, if nothing else that is running is in the way.
  SUTRA_NOINLINE void adopt(const Syntax& entry) {
    if (by_id_.find(entry) == nullptr) return;
    const UnitsById::Chain& chain = *by_id_.find(entry);
    const Unit& unit = *chain.back();
    bool room = unit.can_run && (unit.is_list() || words_[unit.word] == 0);
    for (std::size_t i = 0; i + 1 < chain.size() && room; ++i) {
      const Unit& parent = *chain[i];
      const bool needs_value =
          parent.term != nullptr && info(parent.kind).expects == Expects::nodes && !parent.shuffled;
      room = leads_to(parent, *chain[i + 1]) || (words_[parent.word] == 0 && !needs_value);
    }
    if (unit.can_run && !room) return;
    const std::size_t before = resumed_.size();
    node(entry, unit, room);
    for (std::size_t i = 0; i + 1 < chain.size() && resumed_.size() > before; ++i) lead(*chain[i], *chain[i + 1]);
  }

  void settle(Entries entries) {
    for (const Syntax& entry : entries) {
      const bool was_running = number_at(entry, "running") != 0;
      if (!seen_.contains(&entry) || (was_running && !resumed_.contains(&entry))) adopt(entry);
      const std::string_view kind = text_at(entry, "kind");
      if (was_running && !resumed_.contains(&entry) && (kind == "task" || kind == "wait")) lost(entry, kind);
      settle(entries_at(entry, "children"));
      settle(entries_at(entry, "else"));
    }
  }

  void list(Entries entries, Units units) {
    if (entries.empty()) return;
    by_id_ = UnitsById(units);
    const std::vector<const Syntax*> matches = match(entries, units);
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (matches[i] != nullptr) node(*matches[i], units[i], true);
    }
    settle(entries);
  }

  // Blocks

  void attached(const Syntax& entry) {
    const Part* found = nullptr;
    for (const Part& each : program_.attachable) {
      if (each.name == text_at(entry, "name") && each.refusal == nullptr &&
          (found == nullptr || to_string(each.path) == text_at(entry, "path")))
        found = &each;
    }
    const std::string_view id = text_at(entry, "id");
    const auto& used = program_.root.use;
    const bool taken = std::any_of(used.begin(), used.end(), [&](const Part& each) {
      return each.id == id && words_[each.word] != part_detached;
    });
    if (found == nullptr || taken || !same_class(entry, *found) || entry.find("entry") == nullptr)
      return lost(entry, "behavior");
    auto& all = heap_of(carried_.agent).attached;
    Instance& instance = all.emplace_back(Instance{static_cast<std::uint32_t>(all.size() + 1), found, std::string(id),
                                                   std::vector<std::uint32_t>(found->end_word)});
    const Override words(words_, instance.words.data());
    const Override key(instance_, instance.key);
    behavior(entry, *found);
  }

  static bool same_class(const Syntax& entry, const Part& behavior) {
    // A C++ behavior takes its options once, when it is made.
    return (number_at(entry, "native") != 0) == (behavior.native != nullptr) &&
           (behavior.native == nullptr || text_at(entry, "given") == options_text(behavior));
  }

  void behavior(const Syntax& entry, const Part& restored) {
    store_time(words_ + restored.word + words::until, number_at(entry, "until", -1) + 1);
    const Slot slot{instance_, restored.word};
    if (text_at(entry, "given") != options_text(restored)) {
      // Its options were edited, so they are computed anew.
    } else if (old_ != nullptr) {
      carried_.moves.emplace_back(old_slot(entry), slot);
    } else if (const Syntax* options = entry.find("options")) {
      Arena arena;
      Held& held = hold(carried_.agent, slot);
      held.options = KeptValue(constant_of(*options, arena));
      if (restored.native != nullptr) held.behavior = OwnedBehavior(*restored.native, Value(held.options.cell()));
      if (const Syntax* own = restored.native != nullptr ? entry.find("own") : nullptr)
        held.behavior.get()->restore(Value(constant_of(*own, arena)));
    }
    part(entry, restored);
  }

  void part(const Syntax& entry, const Part& restored) {
    for (const Phase phase : all_phases) list(entries_at(entry, word(phase)), restored.lists[phase]);
    for (const Handler& handler : restored.handlers) {
      if (const Syntax* handlers = entry.find("on"); handlers != nullptr && !handler.native)
        list(entries_at(*handlers, handler.name), handler.units);
    }
    // A root that was only a tree has never been entered.
    if (!program_.plain && entry.find("entry") != nullptr) {
      // Only an exception leaves a block half exited, and only then does the next call finish that.
      const bool interrupted = Inside::core(carried_.agent).phase != AgentPhase::restored;
      words_[restored.word] = std::clamp(static_cast<std::uint32_t>(number_at(entry, "entry")), part_first_entry,
                                         interrupted ? part_exiting : part_last_entry);
      entered_.push_back({words_[restored.word], &restored, instance_});
      if (entry.find("slot") != nullptr) carried_.parts.insert(old_slot(entry));
    }
    for (const Syntax& used : entries_at(entry, "use")) {
      const auto found = std::find_if(restored.use.begin(), restored.use.end(), [&](const Part& each) {
        return each.id == text_at(used, "id") && each.name == text_at(used, "name") && words_[each.word] == 0;
      });
      const bool detached = number_at(used, "detached") != 0;
      if (found != restored.use.end() && detached)
        words_[found->word] = part_detached;
      else if (found != restored.use.end() && same_class(used, *found))
        behavior(used, *found);
      else if (!detached)
        lost(used, "behavior");
    }
    if (const Syntax* saved = entry.find("state")) state(*saved, restored);
  }

  void state(const Syntax& entry, const Part& machine) {
    const auto [found, index] = find_machine(&machine, text_at(entry, "name"));
    if (found != &machine) return lost(entry, "state");
    words_[machine.machine_word + words::state] = index + 1;
    store_time(words_ + machine.machine_word + words::entered, needed(entry, "entered"));
    for (const Syntax& time : entries_at(entry, "after")) {
      for (const Way* way : machine.states[index].ways) {
        if (way->computed_after == nullptr || machine.states[way->to].name != text_at(time, "to") ||
            load_time(words_ + way->after_word) != 0)
          continue;
        store_time(words_ + way->after_word, number_at(time, "duration") + 1);
        break;
      }
    }
    part(entry, machine.states[index]);
  }

  const Piece& snapshot_;
  const Compiled& program_;
  const Agent* old_;
  Report& report_;
  Carried carried_;
  std::uint32_t* words_;
  std::uint32_t instance_ = 0;
  UnitsById by_id_;  // Of the block's list that is being restored.
  std::set<const Syntax*> seen_;
  std::set<const Syntax*> resumed_;
  std::vector<Entered> entered_;
};

}  // namespace

Carried restore_snapshot(const Piece& snapshot, const Compiled& program, const Agent* old, Report& report) {
  return Restorer(snapshot, program, old, report).restore();
}

Carried carry_over(const Agent& agent, const Compiled& program) {
  Report unused;
  const Result<Piece> snapshot = piece_of(take_snapshot(agent, true, unused));
  return restore_snapshot(*snapshot, program, &agent, unused);
}

void finish_carrying(Carried& carried, Agent& agent) {
  for (const auto& [from, to] : carried.moves) {
    if (Held* held = find_held(agent, from)) (hold(carried.agent, to) = std::move(*held)).slot = to;
  }
  // The hooks that ran meanwhile may have drawn random numbers, or asked for a stop.
  Inside::core(carried.agent).random = Inside::core(agent).random;
  const Override idle(Inside::core(agent).phase, AgentPhase::idle);
  agent = std::move(carried.agent);
}

}  // namespace sutra::detail
