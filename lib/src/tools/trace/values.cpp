#include "tools/trace/values.hpp"

#include "base/text.hpp"
#include "program/walk.hpp"
#include "runtime/agent/variables.hpp"

namespace sutra::detail {
namespace {

constexpr std::array<std::string_view, 4> group_names{"entity", "attributes", "variables", "game"};

void add_of_running(CompiledNodes nodes, const std::uint32_t* words, std::uint32_t instance,
                    std::vector<LiveVariable>& into) {
  for (const CompiledNode& node : nodes) {
    if (!node.can_run || (node.word != no_word && words[node.word] == 0)) continue;
    for (const CompiledVariable& variable : node.variables) {
      if (variable.role == CompiledVariable::Role::kept || variable.role == CompiledVariable::Role::memory) continue;
      into.push_back({&variable, instance, node.number, node.kind == NodeKind::each ? "each" : node.written->name()});
    }
    add_of_running(node.children, words, instance, into);
  }
}

void add_memory(CompiledNodes nodes, const Agent& agent, std::uint32_t instance, std::vector<LiveVariable>& into) {
  for (const CompiledNode& node : nodes) {
    if (!node.remembers) continue;
    for (const CompiledVariable& variable : node.variables) {
      if (variable.role == CompiledVariable::Role::memory && has_begun(agent, instance, variable))
        into.push_back({&variable, instance, node.number, node.written->name()});
    }
    add_memory(node.children, agent, instance, into);
  }
}

}  // namespace

std::vector<LiveVariable> live_variables(const Agent& agent) {
  std::vector<LiveVariable> all;
  std::vector<LiveVariable> memory;
  const auto add = [&](const CompiledBlock& block, const Instance* instance) {
    const std::uint32_t key = instance != nullptr ? instance->key : 0;
    for (const CompiledVariable& variable : block.variables)
      all.push_back({&variable, key, block.number, block.name,
                     instance != nullptr && &block == block.top ? instance->id() : block.id});
    for (const Phase phase : {Phase::tree, Phase::fixed})
      add_of_running(block.lists[phase], words_of(agent, key), key, all);
    const auto remember = [&](CompiledNodes nodes) { add_memory(nodes, agent, key, memory); };
    if (!block.lasts) each_own_list(block, remember);
    for (const CompiledBlock* lasting : block.lasting) each_own_list(*lasting, remember);
  };
  if (!agent.alive()) return all;
  Inside::program(agent)->plain ? add(Inside::program(agent)->root, nullptr) : each_active_block(agent, add);
  // Of two with one name, the later is meant.
  all.insert(all.begin(), memory.begin(), memory.end());
  return all;
}

std::string Seen::to_json() const {
  std::vector<std::string> members;
  for (std::size_t i = 0; i < groups.size(); ++i)
    members.push_back(cat("\"", group_names[i], "\":[", join(groups[i], ","), "]"));
  return cat("{", join(members, ","), "}");
}

SeenChanges::SeenChanges(const Seen& before, const Seen& after) {
  for (std::size_t group = 0; group < after.groups.size(); ++group) {
    const ValueRows& old = before.groups[group];
    const ValueRows& now = after.groups[group];
    Change change{group, now.size(), {}};
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (i >= old.size() || old[i] != now[i]) change.rows.emplace_back(i, now[i]);
    }
    if (old.size() != now.size() || !change.rows.empty()) changes_.push_back(std::move(change));
  }
}

void SeenChanges::apply_to(Seen& seen) const {
  for (const Change& change : changes_) {
    seen.groups[change.group].resize(change.length);
    for (const auto& [index, row] : change.rows) seen.groups[change.group][index] = row;
  }
}

std::string SeenChanges::to_json() const {
  std::string text = "{";
  for (const Change& change : changes_) {
    text += cat(text.size() > 1 ? ",\"" : "\"", group_names[change.group], R"(":{"length":)",
                std::to_string(change.length));
    for (const auto& [index, row] : change.rows) text += cat(",\"", std::to_string(index), "\":", row);
    text += '}';
  }
  return text + "}";
}

void RowWriter::begin(Limits limits) {
  limits_ = limits;
  nested_ = 0;
  rows_.clear();
}

ValueRows RowWriter::of_object(ShapeId shape, const void* object) {
  begin({.items = 16, .nested_rows = 200});
  if (const Cell whole = object != nullptr ? access_.load(shape, object) : Cell(); !is_scalar(whole))
    add_parts(whole, 0);
  return std::move(rows_);
}

ValueRows RowWriter::of_values(std::span<const std::pair<std::string_view, Cell>> values) {
  begin({.items = 16, .nested_rows = 200});
  for (const auto& [name, value] : values) add(name, value, 0);
  return std::move(rows_);
}

ValueRows RowWriter::of_variables(const Agent& agent) {
  begin({.items = 100, .nested_rows = 1000});
  for (const LiveVariable& each : live_variables(agent)) {
    if (!has_begun(agent, each.instance, *each.variable)) continue;
    std::string owner = cat(",", std::to_string(each.owner), ",");
    append_json_string(owner, each.owner_id.empty() ? each.owner_name : each.owner_id);
    add(each.variable->name, read_variable(agent, each.instance, *each.variable, arena_), 0, owner);
  }
  return std::move(rows_);
}

void RowWriter::add(std::string_view key, Cell value, std::size_t depth, std::string_view more) {
  constexpr std::size_t deepest = 3;
  constexpr std::size_t longest_text = 1000;
  if (depth > 0 && nested_++ >= limits_.nested_rows) return;
  const Cell shown = is_handle(value) && depth == 0 && has_game_ ? access_.follow(value) : value;
  const auto length = access_.length(shown);
  const bool is_whole =
      is_scalar(value) && !is_handle(value) && (value.tag != Tag::string || value.size <= longest_text);
  std::string text = length ? cat("a list of ", grouped(*length)) : "";
  if (is_handle(value))
    text = cat("#", to_text(value), shown.tag == Tag::null ? " (gone)" : "");
  else if (is_scalar(value))
    text = !is_whole ? describe(value) : value.is_number() ? spelled(value) : to_text(value);
  else if (!length && depth == deepest)
    text = "…";
  std::string& row = rows_.emplace_back(cat("[", std::to_string(depth), ","));
  append_json_string(row, key);
  append_json_string(row += ',', text);
  row += cat(is_whole ? ",true" : ",false", more, "]");
  if (!is_scalar(shown) && depth < deepest) add_parts(shown, depth + 1);
}

void RowWriter::add_parts(Cell owner, std::size_t depth) {
  std::size_t left = depth == 0 ? limits_.nested_rows : 2 * limits_.items;
  if (const auto length = access_.length(owner)) {
    for (std::size_t i = 0; i < std::min(*length, limits_.items); ++i)
      add(std::to_string(i), access_.item(owner, i), depth);
  } else if (owner.tag == Tag::bound && shapes_[owner.size].kind == TypeKind::record) {
    for (const Field& field : shapes_[owner.size].fields) {
      if (depth == 0 || nested_ < limits_.nested_rows) add(field.name, access_.field(field, owner.address()), depth);
    }
  } else if (const auto plain = owner.tag == Tag::bound ? access_.freeze(owner, 4096) : owner) {
    each_member(*plain, [&](std::string_view key, Cell value) {
      add(key, value, depth);
      return --left > 0;
    });
  }
}

}  // namespace sutra::detail
