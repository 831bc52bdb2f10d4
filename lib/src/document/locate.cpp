#include "document/locate.hpp"

#include <algorithm>
#include <charconv>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "document/merging.hpp"

namespace sutra::detail {
namespace {

class Locator {
 public:
  Locator(std::string_view path, Intent intent) : path_(path), rest_(path), intent_(intent) {}

  /// The reason, if the path leads nowhere.
  std::optional<std::string> follow(Document& root) {
    found_.list = block_list(root);
    if (found_.list == nullptr) return cat("it does not lead to a list of nodes after ", in_quotes(so_far()));
    for (;;) {
      found_.list_path = so_far();
      if (rest_.empty()) return std::nullopt;
      std::size_t index = 0;
      const char* end = rest_.data() + rest_.size();
      const auto [stop, error] = std::from_chars(rest_.data() + 1, end, index);
      if (rest_.front() != '[' || error != std::errc() || stop == end || *stop != ']')
        return cat("an index such as [0] should follow ", in_quotes(so_far()));
      rest_ = {stop + 1, end};
      if (index + (rest_.empty() ? 0 : 1) > found_.list->size())
        return cat(in_quotes(found_.list_path), " has ", grouped(found_.list->size()), " nodes");
      if (rest_.empty()) {
        found_.index = index;
        return std::nullopt;
      }
      Node& node = (*found_.list)[index];
      found_.list = nullptr;
      each_list(node, [&](std::string_view key, Nodes& list) {
        const bool exists = &list != &node.children || holds_nodes(node.kind);
        if (found_.list == nullptr && exists && skip(cat(".", key))) found_.list = &list;
      });
      if (found_.list == nullptr) return cat("the node at ", in_quotes(so_far()), " has no such list");
      found_.above.push_back({&node, found_.list});
      ++found_.depth;
    }
  }

  Location take() { return std::move(found_); }

 private:
  [[nodiscard]] std::string_view so_far() const { return path_.substr(0, path_.size() - rest_.size()); }

  /// Skips whole steps only.
  bool skip(std::string_view word) {
    const bool fits = rest_.starts_with(word) && (word.ends_with('.') || rest_.size() == word.size() ||
                                                  rest_[word.size()] == '.' || rest_[word.size()] == '[');
    if (fits) rest_.remove_prefix(word.size());
    return fits;
  }

  /// A name may hold dots, so the longest that is known is meant. When building, a new one ends at `ends`.
  template <class F>
  std::optional<std::string> name_by(F is_known, std::string_view ends) {
    std::string_view best = intent_ == Intent::build ? rest_.substr(0, rest_.find_first_of(ends)) : "";
    for (std::size_t size = rest_.size(); size > best.size(); --size) {
      const bool whole = size == rest_.size() || rest_[size] == '.' || rest_[size] == '[';
      if (whole && is_known(rest_.substr(0, size))) best = rest_.substr(0, size);
    }
    rest_.remove_prefix(best.size());
    return best.empty() ? std::nullopt : std::optional<std::string>(best);
  }

  template <class Table>
  std::optional<std::string> name_in(const Table& table, std::string_view ends) {
    return name_by([&table](std::string_view name) { return table.contains(name); }, ends);
  }

  Document* definition(Block& block, Table table) {
    const auto find = [&](std::string_view name) { return find_definition(block, table, name).definition; };
    const auto name = name_by(find, ".");
    if (!name) return nullptr;
    const Definition* found = find(*name);
    if (intent_ == Intent::read) return const_cast<Document*>(&found->block);
    // What another file holds becomes this one's own once it is changed.
    Definition& own = block.definitions[table][*name];
    if (found != nullptr && found != &own) own = *found;
    own.in_other_file = false;
    own.declared = own.behavior != nullptr;
    return &own.block;
  }

  Nodes* transition_list(Block& block) {
    const std::size_t end = rest_.find(']');
    const auto index =
        rest_.starts_with('[') && end != std::string_view::npos ? parse_number(rest_.substr(1, end - 1)) : std::nullopt;
    if (!index || !is_unsigned(*index) || index->bits >= block.transitions.size()) return nullptr;
    rest_.remove_prefix(end + 1);
    return skip(".do") ? &block.transitions[static_cast<std::size_t>(index->bits)].actions : nullptr;
  }

  Nodes* block_list(Document& root) {
    for (Document* holder = &root; found_.depth < limits::depth; ++found_.depth) {
      if (!*holder && intent_ != Intent::build) return nullptr;
      Block& block = intent_ == Intent::read ? const_cast<Block&>(**holder) : writable(*holder);
      for (const Phase phase : all_phases) {
        if (skip(word(phase))) return &block.lists[phase];
      }
      if (skip("on.")) {
        const auto name = name_in(block.handlers, "[");
        return name ? &block.handlers[*name] : nullptr;
      }
      if (skip("transitions")) return transition_list(block);
      holder = nullptr;
      if (skip("subtrees."))
        holder = definition(block, Table::subtrees);
      else if (skip("behaviors."))
        holder = definition(block, Table::behaviors);
      else if (const auto name = skip("states.") ? name_in(block.states, ".") : std::nullopt)
        holder = &block.states[*name];
      if (holder != nullptr && intent_ == Intent::build) writable(*holder);
      if (holder == nullptr || !skip(".")) return nullptr;
    }
    return nullptr;
  }

  std::string_view path_;
  std::string_view rest_;
  Intent intent_;
  Location found_;
};

class Walker {
 public:
  explicit Walker(const NodeVisitor& visit) : visit_(visit) {}

  void block(const Block& walked, const Path* path) {
    if (!seen_.insert(&walked).second) return;
    for (const Phase phase : all_phases) nodes(walked.lists[phase], path, word(phase));
    const Path on{path, "on"};
    for (const auto& [name, list] : walked.handlers) nodes(list, &on, name);
    for (std::size_t i = 0; i < walked.transitions.size(); ++i) {
      const Path transition = item_path(path, "transitions", i);
      nodes(walked.transitions[i].actions, &transition, "do");
    }
    const Path states{path, "states"};
    for (const auto& [name, state] : walked.states) named_block(*state, states, name);
    const PerTable<Entries> entries = merged_.first_seen_in(walked).entries;
    for (const Table table : {Table::subtrees, Table::behaviors}) {
      for (const auto& [name, entry] : entries[table]) {
        if (entry.definition->block) named_block(*entry.definition->block, {path, plural(table)}, name);
      }
    }
  }

 private:
  void named_block(const Block& walked, const Path& table, std::string_view name) {
    const Path path{&table, name};
    block(walked, &path);
  }

  void nodes(const Nodes& list, const Path* owner, std::string_view key) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Path path = item_path(owner, key, i);
      visit_(list[i], path);
      each_list(list[i], [&](std::string_view word, const Nodes& inner) { nodes(inner, &path, word); });
    }
  }

  const NodeVisitor& visit_;
  std::set<const Block*> seen_;
  MergedDefinitions merged_;
};

/// An `attach` has the id of its behavior.
std::string_view own_id(const Node& node) { return node.kind != NodeKind::attach ? node.id() : ""; }

/// The path of the one node with this id, if it is still in the list where it was seen. Else empty.
std::string recall(Document& root, const NodeIds& ids, std::string_view id) {
  const NodeIds::Seen* seen = ids.find(id);
  Locator locator(seen != nullptr ? seen->list_path : std::string_view(), Intent::read);
  if (seen == nullptr || locator.follow(root)) return {};
  const Nodes& list = *locator.take().list;
  const auto has_it = [id](const Node& node) { return own_id(node) == id; };
  const auto index = seen->index < list.size() && has_it(list[seen->index])
                         ? seen->index
                         : static_cast<std::size_t>(std::find_if(list.begin(), list.end(), has_it) - list.begin());
  return index < list.size() ? cat(seen->list_path, "[", std::to_string(index), "]") : "";
}

}  // namespace

NodeIds::NodeIds(const Block& root) {
  each_node(root, [this](const Node& node, const Path& path) {
    if (own_id(node).empty()) return;
    const std::string whole = to_string(&path);
    Seen& seen = seen_[std::string(node.id())];
    seen = {seen.count + 1, whole.substr(0, whole.rfind('[')), static_cast<std::size_t>(path.index)};
  });
}

void NodeIds::add(const Node& node, std::string_view list_path, std::size_t index) {
  if (!own_id(node).empty()) {
    Seen& seen = seen_[std::string(node.id())];
    seen = {seen.count + 1, std::string(list_path), index};
  }
  each_list(node, [&](std::string_view key, const Nodes& inner) {
    for (std::size_t i = 0; i < inner.size(); ++i)
      add(inner[i], cat(list_path, "[", std::to_string(index), "].", key), i);
  });
}

void NodeIds::remove(const Node& node) {
  if (const auto seen = seen_.find(own_id(node)); seen != seen_.end() && --seen->second.count == 0) seen_.erase(seen);
  each_list(node, [this](std::string_view, const Nodes& inner) {
    for (const Node& each : inner) remove(each);
  });
}

const NodeIds::Seen* NodeIds::find(std::string_view id) const {
  const auto seen = seen_.find(id);
  return seen != seen_.end() && seen->second.count == 1 ? &seen->second : nullptr;
}

void Location::note_filled() const {
  if (above.empty()) return;
  Node& parent = *above.back().node;
  parent.has_then = parent.has_then || list == &parent.then;
  parent.has_else = parent.has_else || list == &parent.otherwise;
  parent.has_default = parent.has_default || (parent.kind == NodeKind::slot && list == &parent.children);
}

void each_node(const Block& root, const NodeVisitor& visit) { Walker(visit).block(root, nullptr); }

Result<Location> locate(Document& root, std::string_view where, Intent intent, std::optional<NodeIds>* known) {
  // A look comes first, so that a path which leads nowhere changes nothing.
  const auto reason = Locator(where, intent == Intent::build ? intent : Intent::read).follow(root);
  std::vector<std::string> paths;
  Names ids;
  std::string direct = reason ? "" : std::string(where);
  if (direct.empty() && known != nullptr && *known) direct = recall(root, **known, where);
  if (direct.empty() && known != nullptr) direct = recall(root, known->emplace(*root), where);
  if (!direct.empty())
    paths.push_back(std::move(direct));
  else
    each_node(*root, [&](const Node& node, const Path& path) {
      if (own_id(node).empty()) return;
      ids.push_back(node.id());
      if (node.id() == where) paths.push_back(to_string(&path));
    });
  if (paths.size() > 1)
    return Diagnostic{.message = cat("the id ", in_quotes(where), " is on several nodes: ", join(paths, ", ")),
                      .fix = "use one of those paths"};
  if (paths.empty()) {
    const bool is_path = where.find_first_of(".[") != std::string_view::npos;
    return Diagnostic{
        .message = cat("there is no node at ", in_quotes(where), ": ", is_path ? *reason : "no node has that id"),
        .fix = suggest(where, ids, "give a path such as tree[0].then[1], or a node's id").text};
  }
  Locator locator(paths.front(), intent);
  if (const auto other = locator.follow(root))
    return Diagnostic{.message = cat("there is no node at ", in_quotes(where), ": ", *other)};
  return locator.take();
}

}  // namespace sutra::detail
