#include "persist/matching.hpp"

#include <algorithm>
#include <charconv>

#include "document/json_writer.hpp"
#include "persist/save_format.hpp"

namespace sutra::detail {
namespace {

template <class ById>
void add_ids(CompiledNodes nodes, Matcher::Chain& chain, ById& all) {
  for (const CompiledNode& node : nodes) {
    chain.push_back(&node);
    if (!node.written->id().empty()) {
      const NodeKey key = key_of(node, false);
      all.try_emplace({key.id, key.own.first, key.own.second}, chain);
    }
    if (node.remembers) add_ids(node.children, chain, all);
    chain.pop_back();
  }
}

bool remembers(const CompiledNode& node) { return node.remembers; }

/// A `finally` is known by what it covers.
std::string_view name_in_save(const CompiledNode& node) {
  const NodeKind kind = node.kind == NodeKind::finally ? node.written->kind : node.kind;
  if (row_of(kind).shape == Expects::name || row_of(kind).shape == Expects::chosen_name) return node.written->name();
  return node.kind == NodeKind::finally ? info(kind).word : "";
}

NodeKey::Identity identity_of(const CompiledNode& node) {
  return {node.kind == NodeKind::none ? "list" : info(node.kind).word, name_in_save(node)};
}

std::uint64_t content_of(const Syntax& entry) {
  const std::string_view digits = text_at(entry, "content");
  std::uint64_t content = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), content, 16);
  return content;
}

/// What tells a node from the others of its kind and name, from the surest to the least sure.
enum class Clue : std::uint8_t { id, label, content, condition, outline, order };

/// Nothing if the node has no such clue.
std::optional<std::pair<std::string_view, std::uint64_t>> clue_in(const NodeKey& key, Clue clue) {
  if (clue == Clue::order) return {{"", 0}};
  if (clue == Clue::content || clue == Clue::outline) {
    if (key.content == 0) return std::nullopt;
    return {{"", clue == Clue::content ? key.content : key.content >> 32U}};
  }
  const std::string_view text = clue == Clue::id ? key.id : (clue == Clue::label ? key.label : key.condition);
  return !text.empty() ? std::optional(std::pair(text, std::uint64_t{0})) : std::nullopt;
}

bool same_variables(CompiledVariables old, CompiledVariables variables) {
  const auto place_of = [](const CompiledVariable& each) {
    return std::tuple(each.name, each.role, each.type, each.learns_type, each.word, each.storage, each.shape);
  };
  return std::equal(old.begin(), old.end(), variables.begin(), variables.end(),
                    [&](const auto& a, const auto& b) { return place_of(a) == place_of(b); });
}

}  // namespace

NodeKey key_of(const Syntax& entry) {
  const NodeKey::Identity own{text_at(entry, "kind"), text_at(entry, "name")};
  const Syntax* core = entry.find("around");
  return {own,
          core != nullptr ? NodeKey::Identity{text_at(*core, "kind"), text_at(*core, "name")} : own,
          text_at(entry, "id"),
          std::string(text_at(entry, "if")),
          text_at(entry, "label"),
          content_of(entry)};
}

std::array<NodeKey::Identity, 2> identities_of(const CompiledNode& node) {
  const CompiledNode* core = &node;
  while (is_wrapper(*core)) core = core->children.data();
  const NodeKey::Identity own = identity_of(node);
  return {own, core == &node ? own : identity_of(*core)};
}

std::string_view condition_of(const CompiledNode& branch, std::string& room) {
  const Condition& condition = *branch.written->condition;
  if (condition.form == Condition::Form::text) return condition.text->text();
  room = to_compact_text(write_condition(condition));
  return room;
}

SUTRA_NOINLINE NodeKey key_of(const CompiledNode& node, bool with_condition) {
  const auto [own, core] = identities_of(node);
  NodeKey key{own, core, node.written->id()};
  key.content = node.content;
  key.label = node.written->text(Key::name);
  if (std::string room; with_condition && node.kind == NodeKind::branch) key.condition = condition_of(node, room);
  return key;
}

Matcher::Matcher(const CompiledProgram* old, const CompiledProgram& target)
    : old_(old),
      target_(target),
      old_nodes_(old != nullptr ? old->numbers : 0),
      old_tops_(old != nullptr ? old->blocks.size() : 0) {}

const Matcher::ById& Matcher::ids_in(CompiledNodes top) {
  const auto [known, is_new] = ids_.try_emplace(top.empty() ? nullptr : top.data());
  if (Chain above; is_new) add_ids(top, above, known->second);
  return known->second;
}

const Matcher::Chain* Matcher::find_by_id(const SavedNode& entry, CompiledNodes top) {
  const NodeKey key = entry.live != nullptr ? key_of(*entry.live, false) : key_of(*entry.json);
  if (key.id.empty()) return nullptr;
  const ById& all = ids_in(top);
  const auto found = all.find({key.id, key.own.first, key.own.second});
  return found == all.end() ? nullptr : &found->second;
}

SUTRA_NOINLINE std::vector<const CompiledNode*> Matcher::match(const std::vector<NodeKey>& keys, CompiledNodes nodes,
                                                               CompiledNodes top) {
  std::vector<const CompiledNode*> successors(keys.size());
  std::vector<bool> taken(nodes.size());
  const ById& ids = ids_in(top);
  std::vector<NodeKey> node_keys;
  node_keys.reserve(nodes.size());
  for (const CompiledNode& node : nodes) node_keys.push_back(key_of(node));
  const auto pair_up = [&](Clue clue, NodeKey::Identity NodeKey::*identity) {
    // Equal keys stay in the order that they were added.
    std::multimap<std::pair<NodeKey::Identity, std::pair<std::string_view, std::uint64_t>>, std::size_t> waiting;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto mark = successors[i] == nullptr ? clue_in(keys[i], clue) : std::nullopt;
      if (mark && (clue == Clue::id || !ids.contains({keys[i].id, keys[i].own.first, keys[i].own.second})))
        waiting.emplace(std::pair(keys[i].*identity, *mark), i);
    }
    for (std::size_t i = 0; i < nodes.size() && !waiting.empty(); ++i) {
      const auto mark = !taken[i] ? clue_in(node_keys[i], clue) : std::nullopt;
      const auto found = mark ? waiting.lower_bound({node_keys[i].*identity, *mark}) : waiting.end();
      if (found == waiting.end() || found->first != std::pair(node_keys[i].*identity, *mark)) continue;
      const std::size_t entry = found->second;
      waiting.erase(found);
      if (clue != Clue::id && !node_keys[i].id.empty() && !keys[entry].id.empty()) continue;
      successors[entry] = &nodes[i];
      taken[i] = true;
    }
  };
  for (const Clue clue : {Clue::id, Clue::label, Clue::content, Clue::condition, Clue::outline, Clue::order}) {
    // A save with no contents does not say what its wrappers are around.
    if (keys.front().content != 0) pair_up(clue, &NodeKey::core);
    pair_up(clue, &NodeKey::own);
    if (keys.front().content == 0) pair_up(clue, &NodeKey::core);
  }
  return successors;
}

SUTRA_NOINLINE void Matcher::match_list(CompiledNodes old, CompiledNodes nodes, CompiledNodes top) {
  std::vector<NodeKey> keys;
  keys.reserve(old.size());
  for (const CompiledNode& node : old) keys.push_back(key_of(node));
  const std::vector<const CompiledNode*> successors = match(keys, nodes, top);
  for (std::size_t i = 0; i < old.size(); ++i) old_nodes_[old[i].number].successor = successors[i];
  old_nodes_[old.front().number].matched_among = nodes.data();
}

SUTRA_NOINLINE void Matcher::match(std::span<SavedNode> entries, CompiledNodes old, CompiledNodes nodes,
                                   CompiledNodes top) {
  if (entries.empty()) return;
  if (nodes.empty()) {
    for (SavedNode& entry : entries) entry.successor = nullptr;
  } else if (old_ != nullptr) {
    if (old_nodes_[old.front().number].matched_among != nodes.data()) match_list(old, nodes, top);
    for (SavedNode& entry : entries) entry.successor = old_nodes_[entry.live->number].successor;
  } else {
    std::vector<NodeKey> keys;
    keys.reserve(entries.size());
    for (const SavedNode& entry : entries) keys.push_back(key_of(*entry.json));
    const std::vector<const CompiledNode*> successors = match(keys, nodes, top);
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i].successor = successors[i];
  }
}

const CompiledBlock* Matcher::attachable_named(std::string_view name, std::string_view path) const {
  const CompiledBlock* found = nullptr;
  for (const CompiledBlock& each : target_.attachable) {
    if (each.name == name && (found == nullptr || to_string(each.path) == path)) found = &each;
  }
  return found;
}

const CompiledBlock* Matcher::find_attachable(const CompiledBlock& old) {
  auto& known = old_tops_[old.index].successor;
  if (!known) known = attachable_named(old.name, to_string(old.path));
  return *known;
}

const CompiledBlock* Matcher::find_attachable(const SavedBlock& entry) {
  if (entry.json != nullptr) return attachable_named(entry.name, text_at(*entry.json, "path"));
  return entry.live != nullptr ? find_attachable(*entry.live) : nullptr;
}

bool Matcher::same_nodes(CompiledNodes old, CompiledNodes nodes, CompiledNodes top, bool by_position) {
  const auto count = std::count_if(old.begin(), old.end(), remembers);
  if (count != std::count_if(nodes.begin(), nodes.end(), remembers) || (by_position && old.size() != nodes.size()))
    return false;
  if (count == 0 && !by_position) return true;
  match_list(old, nodes, top);
  for (std::size_t i = 0; i < old.size(); ++i) {
    const CompiledNode* successor = old_nodes_[old[i].number].successor;
    if (by_position && successor != &nodes[i]) return false;
    if (old[i].remembers && (successor == nullptr || !same_node(old[i], *successor, top))) return false;
  }
  return true;
}

bool Matcher::same_node(const CompiledNode& old, const CompiledNode& node, CompiledNodes top) {
  const bool counts = std::any_of(info(old.kind).state.begin(), info(old.kind).state.end(),
                                  [](const StateField& field) { return field.holds == StateField::Holds::limit; });
  if (!node.remembers || old.kind != node.kind || old.word != node.word || old.then_word != node.then_word ||
      old.place_word != node.place_word || (old.main == nullptr) != (node.main == nullptr) ||
      old.leads_then != node.leads_then || old.can_run != node.can_run || old.shuffled != node.shuffled ||
      old.scored != node.scored || !same_variables(old.variables, node.variables) ||
      old.task_state() != node.task_state() || (counts && (old.term == nullptr) != (node.term == nullptr)))
    return false;
  const Children children = info(old.kind).children;
  if (children != Children::sides)
    return same_nodes(old.children, node.children, top,
                      old.can_run && (children == Children::in_turn || children == Children::together));
  return same_nodes(old.then_side(), node.then_side(), top, false) &&
         same_nodes(old.else_side(), node.else_side(), top, false);
}

SUTRA_NOINLINE bool Matcher::same_own_layout(const CompiledBlock& old, const CompiledBlock& block) {
  const auto place_of = [](const CompiledBlock& each) {
    return std::tuple(each.name, each.id, each.options_text, each.native != nullptr, each.word, each.machine_word,
                      each.first_word, each.end_word, each.use.size(), each.states.size(), each.history_word,
                      each.notes_endings, each.lasts, each.looks_up_options);
  };
  const auto times_of = [](const CompiledBlock& each) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> times;
    for (const CompiledTransition* transition : each.transitions) {
      if (transition->computed_after != nullptr) times.emplace_back(transition->to, transition->after_word);
    }
    return times;
  };
  const auto handlers_of = [](const CompiledBlock& each) {
    std::vector<const CompiledHandler*> handlers;
    for (const CompiledHandler& handler : each.handlers) {
      if (std::any_of(handler.nodes.begin(), handler.nodes.end(), remembers)) handlers.push_back(&handler);
    }
    return handlers;
  };
  const auto old_handlers = handlers_of(old);
  const auto handlers = handlers_of(block);
  return place_of(old) == place_of(block) && same_variables(old.variables, block.variables) &&
         (!old.looks_up_options || std::equal(old.option_names.begin(), old.option_names.end(),
                                              block.option_names.begin(), block.option_names.end())) &&
         times_of(old) == times_of(block) &&
         std::all_of(all_phases.begin(), all_phases.end(),
                     [&](Phase phase) {
                       return same_nodes(old.lists[phase], block.lists[phase], block.lists[phase], false);
                     }) &&
         std::equal(old_handlers.begin(), old_handlers.end(), handlers.begin(), handlers.end(),
                    [&](const auto* a, const auto* b) {
                      return a->name == b->name && same_nodes(a->nodes, b->nodes, b->nodes, false);
                    });
}

bool Matcher::same_block(const CompiledBlock& old, const CompiledBlock& block) {
  if (!same_own_layout(old, block)) return false;
  for (std::size_t i = 0; i < old.use.size(); ++i) {
    if (!same_block(old.use[i], block.use[i])) return false;
  }
  for (std::size_t i = 0; i < old.states.size(); ++i) {
    if (!same_block(old.states[i], block.states[i])) return false;
  }
  return true;
}

bool Matcher::has_same_layout(const CompiledBlock& old_top) {
  auto& known = old_tops_[old_top.index].same_layout;
  if (known) return *known;
  if (old_top.parent != nullptr) {
    const CompiledBlock* successor = find_attachable(old_top);
    return *(known = successor != nullptr && same_block(old_top, *successor));
  }
  const auto same_attribute = [](const CompiledAttribute& a, const CompiledAttribute& b) {
    return a.name == b.name && a.word == b.word;
  };
  return *(known = old_->plain == target_.plain && old_->shared_cooldowns == target_.shared_cooldowns &&
                   std::equal(old_->attributes.begin(), old_->attributes.end(), target_.attributes.begin(),
                              target_.attributes.end(), same_attribute) &&
                   same_block(old_top, target_.root));
}

}  // namespace sutra::detail
