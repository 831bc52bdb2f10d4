// A block's definitions with those of the files that it includes. Many blocks may include one large file, so nothing
// here copies that file's definitions for each of them.
#pragma once

#include "document/document.hpp"

namespace sutra::detail {

struct Scope;

/// A definition as one scope sees it.
struct Entry {
  const Definition* definition = nullptr;
  const Definition* rival = nullptr;  // One of the same name that another included file brings.
  std::string_view name{};
  Table table = Table::conditions;
  const Scope* scope = nullptr;  // Where the names inside it are looked up.
  const Scope* inner = nullptr;  // Of a subtree or behavior.
  const Path* path = nullptr;
  std::size_t number = 0;  // Among all entries, for a pass to keep notes by.
};

using Entries = std::map<std::string_view, Entry>;

/// What the name means in the block. With no such name, there is no `definition`.
[[nodiscard]] Entry find_definition(const Block& block, Table table, std::string_view name);
[[nodiscard]] PerTable<Entries> all_definitions(const Block& block);

/// For a pass that must meet each definition once.
class MergedDefinitions {
 public:
  struct Merged {
    PerTable<Entries> entries{};
    bool is_all = true;
  };

  /// The block's own definitions, and those that it includes and no earlier block has had.
  [[nodiscard]] Merged first_seen_in(const Block& block);

 private:
  std::map<const Block*, std::vector<Entry>> unseen_;  // Of each file that has been included.
};

/// Whether two definitions say the same.
[[nodiscard]] bool same_definition(const Definition& a, const Definition& b);

}  // namespace sutra::detail
