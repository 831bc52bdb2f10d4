// The snapshot in a save.
#include <algorithm>
#include <charconv>

#include "persist/save_format.hpp"
#include "persist/snapshot.hpp"

namespace sutra::detail {
namespace {

std::int64_t number_at(const Syntax& entry, std::string_view key, std::int64_t fallback = 0) {
  const Syntax* value = entry.find(key);
  return value != nullptr ? value->cell.integer() : fallback;
}

std::span<SavedVariable> read_variables(const Syntax& owner, Arena& arena) {
  const auto entries = entries_at(owner, "variables");
  const auto variables = arena.make_array<SavedVariable>(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) variables[i] = {.name = entries[i].key, .json = &entries[i]};
  return variables;
}

SUTRA_NOINLINE void read_own_state(const Syntax& entry, SavedNode& saved, Arena& arena) {
  saved.variables = read_variables(entry, arena);
  saved.json = &entry;
  saved.running = number_at(entry, "running") != 0;
  saved.paused = number_at(entry, "paused") != 0;
  saved.current = number_at(entry, "current") != 0;
  saved.turn = static_cast<std::uint32_t>(number_at(entry, "turn", UINT32_MAX));
  if (entry.find("held") != nullptr) saved.side = number_at(entry, "held") != 0 ? 1 : 2;
  if (entry.find("result") != nullptr)
    saved.result = static_cast<std::uint8_t>(status_named(text_at(entry, "result"))) + 1;
  for (const NodeDescriptor& kind : node_descriptors) {
    for (std::size_t i = 0; i < kind.state.size() && kind.word == text_at(entry, "kind"); ++i)
      saved.fields[i] = number_at(entry, kind.state[i].name, SavedNode::absent);
  }
}

std::span<SavedNode> read_nodes(std::span<const Syntax> entries, Arena& arena) {
  const auto nodes = arena.make_array<SavedNode>(entries.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    read_own_state(entries[i], nodes[i], arena);
    nodes[i].children = read_nodes(entries_at(entries[i], "children"), arena);
    nodes[i].otherwise = read_nodes(entries_at(entries[i], "else"), arena);
  }
  return nodes;
}

SUTRA_NOINLINE void read_own_state(const Syntax& entry, SavedBlock& saved, Arena& arena) {
  saved.json = &entry;
  saved.id = text_at(entry, "id");
  saved.variables = read_variables(entry, arena);
  if (entry.find("ended") != nullptr)
    saved.ended = static_cast<std::uint8_t>(status_named(text_at(entry, "ended"))) + 1;
  const auto history = entries_at(entry, "history");
  saved.history = arena.make_array<SavedBlock::History>(history.size());
  for (std::size_t i = 0; i < history.size(); ++i) saved.history[i] = {history[i].key, history[i].text()};
  saved.name = text_at(entry, "name");
  saved.options_text = text_at(entry, "given");
  saved.native = number_at(entry, "native") != 0;
  saved.detached = number_at(entry, "detached") != 0;
  if (entry.find("entry") != nullptr) saved.entry = static_cast<std::uint32_t>(number_at(entry, "entry"));
  saved.until = number_at(entry, "until", SavedNode::absent);
  saved.entered = number_at(entry, "entered", SavedNode::absent);
  for (const Phase phase : all_phases) saved.lists[phase] = read_nodes(entries_at(entry, word(phase)), arena);
  const auto handlers = entries_at(entry, "on");
  saved.handlers = arena.make_array<SavedBlock::Handler>(handlers.size());
  for (std::size_t i = 0; i < handlers.size(); ++i)
    saved.handlers[i] = {handlers[i].key, read_nodes(handlers[i].items(), arena)};
  const auto times = entries_at(entry, "after");
  saved.after = arena.make_array<SavedBlock::Time>(times.size());
  for (std::size_t i = 0; i < times.size(); ++i)
    saved.after[i] = {text_at(times[i], "to"), number_at(times[i], "duration")};
}

std::span<SavedBlock> read_blocks(std::span<const Syntax> entries, Arena& arena) {
  const auto blocks = arena.make_array<SavedBlock>(entries.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    read_own_state(entries[i], blocks[i], arena);
    blocks[i].use = read_blocks(entries_at(entries[i], "use"), arena);
    blocks[i].dormant = read_blocks(entries_at(entries[i], "dormant"), arena);
    if (const Syntax* state = entries[i].find("state")) blocks[i].state = read_blocks({state, 1}, arena).data();
  }
  return blocks;
}

}  // namespace

Snapshot read_snapshot(const Syntax& save, Arena& arena) {
  Snapshot snapshot;
  AgentCore& core = snapshot.core;
  core.time = number_at(save, "time");
  core.ticks = static_cast<std::uint64_t>(number_at(save, "ticks"));
  core.dt = save.find("dt")->cell.to_double();
  const std::string_view random = text_at(save, "random");
  std::from_chars(random.data(), random.data() + random.size(), core.random, 16);
  core.phase = number_at(save, "interrupted") != 0 ? AgentPhase::interrupted : AgentPhase::restored;
  if (number_at(save, "stopping") != 0) core.phase = AgentPhase::half_stopped;
  if (number_at(save, "stopped") != 0 || save.find("root") == nullptr) {
    core.phase = AgentPhase::stopped;
    return snapshot;
  }
  snapshot.root = read_blocks({save.find("root"), 1}, arena).data();
  snapshot.attached = read_blocks(entries_at(save, "attached"), arena);
  const auto cooldowns = entries_at(save, "cooldowns");
  snapshot.cooldowns = arena.make_array<Snapshot::Cooldown>(cooldowns.size());
  for (std::size_t i = 0; i < cooldowns.size(); ++i)
    snapshot.cooldowns[i] = {cooldowns[i].key, cooldowns[i].cell.integer()};
  return snapshot;
}

}  // namespace sutra::detail
