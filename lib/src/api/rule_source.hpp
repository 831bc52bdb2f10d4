// The rules as they stand to be compiled: the last file, with what C++ has defined and edited since.
#pragma once

#include "document/locate.hpp"
#include "document/read/reader.hpp"

namespace sutra::detail {

class RuleSource {
 public:
  struct UsedChild {
    std::string name;
    std::optional<std::size_t> position;
  };

  RuleSource() { writable(document); }

  /// The document with what the fluent API left open settled: which names are subtrees, and which children run unnamed.
  const Document& settled();
  /// Reads `json`, or if that is null the file, and adds what C++ has defined. Null if there is nothing to read.
  [[nodiscard]] Document read(Reader& reader, Report& report, std::string_view path, const JsonText* json) const;
  [[nodiscard]] Document with_supplied(Document loaded) const;

  Document document;
  Document overrides;
  PerTable<Definitions> supplied;  // What C++ has defined, which outlasts a load.
  std::vector<UsedChild> children;
  std::set<std::string> child_names;
  std::optional<NodeIds> ids;  // Any edit that does not keep it up to date drops it.
  Diagnostics mistakes;        // Of calls that have no result to give them in. The next compile fails with them.
  bool unsettled = false;
  bool built_in_code = false;  // A load would lose nodes.
  std::uint64_t serial = 0;
  std::size_t made_up_names = 0;

  ReadSettings reading{read_file};
  bool reading_file = false;
  std::string root_file;
  FileHashes files;
  Diagnostics refused;  // Of the last load, if it failed. A debugger shows them.
};

[[nodiscard]] Definition supplied_definition(std::shared_ptr<const Callback> callback);
/// Where a new node goes at the end of a list: before the children that run after everything.
[[nodiscard]] std::size_t end_of(const Nodes& list);
void add_implicit_node(Block& root, const RuleSource::UsedChild& child);

}  // namespace sutra::detail
