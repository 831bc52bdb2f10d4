// Reads JSON into a Document. It goes on after a mistake, leaving that part out, so that one pass finds them all.
// It judges each piece by itself; what depends on other pieces, such as names, is the checker's.
#pragma once

#include "base/spelling.hpp"
#include "document/document.hpp"

namespace sutra::detail {

using FileReader = Function<Result<std::string>(std::string_view path)>;
/// It may give a value beside errors, for a file that could be understood in part.
using FileOpener = Function<Result<JsonRef>(const std::string& path)>;

struct ReadSettings {
  FileReader read_file;
  FileOpener open_file{};      // For a tool that keeps its files parsed. It takes the place of `read_file`.
  ByName<Operator> aliases{};  // In lower case.
};

/// Each file that a load asked for, with a hash of what it got, so that a change can be noticed.
using FileHashes = ByName<std::uint64_t>;

[[nodiscard]] std::uint64_t hash_of(const Result<std::string>& contents);
[[nodiscard]] std::optional<Operator> find_operator(std::string_view spelling, const ByName<Operator>& aliases);

/// The file that `name` stands for in the file `from`. It goes by their text alone, as there may be no file system.
[[nodiscard]] std::string relative_to(std::string_view from, std::string_view name);
[[nodiscard]] std::string normalised(std::string path);

/// Whether an object that stands for a set of rules is one node, and not a block.
[[nodiscard]] bool is_lone_node(const Syntax& json);
[[nodiscard]] bool looks_like_fixture(const Syntax& json);

/// The keys that Sutra.js leaves in its exports. They are dropped.
inline constexpr std::array<std::string_view, 4> export_litter{"sutraPath", "state", "satisfiedConditions",
                                                               "satisfiedActions"};
[[nodiscard]] bool is_export_litter(std::string_view key);

/// The rules of a node's shape that an edit below it can break, such as "a sequence is not empty".
void check_shape(const Node& node, const Path* path, Report& report);

/// Whether an expression could read it as one name.
[[nodiscard]] bool check_name(std::string_view name, std::string_view what, Where at, Report& report);

struct Fit {
  bool fits;
  std::string wanted{};
  std::string example{};
};

[[nodiscard]] Fit fit_of(const Syntax& value, const KeyRow& row);

class Reader {
 public:
  Reader(const ReadSettings& settings, Report& report) : settings_(settings), report_(report) {}

  /// Null if the file cannot be read or parsed.
  [[nodiscard]] Document read_file(std::string_view path);
  [[nodiscard]] Document read_document(const JsonRef& json);

  /// These add to what is there. A block that is a whole file may extend another.
  void read_whole_file(Block& block, const JsonRef& json, const Path* path, Role role);
  void read_block(Block& block, const JsonRef& json, const Path* path, Role role);
  void read_nodes(Nodes& nodes, const JsonRef& json, const Path* owner, std::string_view key,
                  std::size_t first_index = 0);
  /// Lays the keys over the node. A null removes one.
  void read_node(Node& node, const JsonRef& json, const Path* path);
  void read_definition(Definition& definition, Table table, const JsonRef& json, const Path* path);
  [[nodiscard]] ConditionPointer read_condition(const JsonRef& json, const Path* path);

  /// For the fluent API, which adds a composite first and its children afterwards.
  void allow_unfinished_nodes() { unfinished_ = true; }
  /// For a piece that goes this many levels down.
  void start_at_depth(std::size_t depth) { depth_ = depth; }
  /// Gives an unnamed C++ condition its made-up name, and defines it.
  void on_callback(Function<std::string(std::shared_ptr<const Callback>)> name) { name_callback_ = std::move(name); }

  /// Whether any node that it has read is a `subtree`.
  [[nodiscard]] bool calls_subtree() const { return calls_subtree_; }
  [[nodiscard]] const FileHashes& files() const { return files_; }

 private:
  using FileKey = std::pair<std::string, Role>;
  struct Loaded {
    Document block;
    std::size_t levels = 0;
  };
  /// An included file and a base are a level further in, and their paths are those of the block that names them.
  enum class Naming : std::uint8_t { as_part, as_own };
  const Loaded& load(const FileKey& key, const JsonRef& name, const Path* path, Naming naming);

  struct NodeKeys;
  struct ConditionKeys;

  // keys.cpp
  /// The word of the grammar that the member's key is. Empty for a note or a mistake.
  [[nodiscard]] std::string_view known_key(const JsonRef& object, const Syntax& member, Construct is, Notes& notes,
                                           const Path* path);
  void unknown_key(const JsonRef& object, const Syntax& member, Construct is, const Path* path);
  /// A key that does nothing where it stands is kept as a note, with a warning. With a value of the wrong shape too, it
  /// can only be somebody's own note, which needs `x-`.
  void idle_key(const JsonRef& member, const KeyRow& row, std::string_view home, Notes& notes, const Path* path);

  // values.cpp
  bool check_value(const JsonRef& value, const KeyRow& row, const Path* path);
  bool check_computed(const JsonRef& value, const Path* path, std::size_t depth);
  bool check_targets(const JsonRef& object, bool in_keys, const Path* path);
  void mismatch(const JsonRef& value, std::string_view what, std::string_view wanted, Advice fix, const Path* path);
  bool too_deep(std::size_t depth, std::string_view what, const JsonRef& at, const Path* path);

  // nodes.cpp
  void sort_node_keys(Node& node, const JsonRef& json, const Path* path, NodeKeys& keys);
  void read_kind(Node& node, NodeKind kind, const JsonRef& json, const Syntax& value, const Path* path);
  void read_setting(Node& node, const KeyRow& row, const JsonRef& value, const Path* path, NodeKeys& keys);
  void read_slots(Node& node, const JsonRef& slots, const Path* path);
  void finish_node(Node& node, const Path* path, NodeKeys& keys);
  void not_a_node(const JsonRef& json, const Path* path);

  // conditions.cpp
  void read_condition(Condition& condition, const JsonRef& json, const Path* path, std::size_t depth);
  void read_simple_condition(Condition& condition, const JsonRef& json, const Path* path);
  /// These two give the parts that are still to be read.
  std::span<const Syntax> read_condition_object(Condition& condition, const JsonRef& json, const Path* path);
  std::span<const Syntax> read_junction(Condition& condition, Operator op, const ConditionKeys& keys, const Path* path);
  void read_comparison(Condition& condition, const ConditionKeys& keys, const Path* path);

  // blocks.cpp
  void read_block_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path);
  bool check_block(const JsonRef& json, const Path* path, Role role);
  bool admit_block_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path, Role role);
  void read_table(Block& block, Table table, const JsonRef& json, const Path* path);
  void read_plain_key(Block& block, const KeyRow& row, const JsonRef& value, const Path* path);
  void read_variables(Block& block, const KeyRow& row, const JsonRef& value, const Path* path);
  bool check_names(const JsonRef& table, std::string_view what, const Path* path);
  bool check_function(const JsonRef& json, const Path* path);
  void read_records(Block& block, const KeyRow& row, const JsonRef& value, const Path* path);
  bool read_record(Edge& record, Construct is, const JsonRef& json, const Path* path);

  // files.cpp
  bool check_file_name(const JsonRef& name, const Path* path);
  [[nodiscard]] Document read_other_file(const JsonRef& name, const Path* path, Role role, Naming naming);
  [[nodiscard]] JsonRef open(const std::string& file, const JsonRef& named_at, const Path* path);
  Result<JsonRef> parse_file(const std::string& file);

  const ReadSettings& settings_;
  Report& report_;
  Function<std::string(std::shared_ptr<const Callback>)> name_callback_;
  std::size_t depth_ = 0;
  std::size_t deepest_ = 0;  // Of the blocks of the file that is being read.
  const Syntax* whole_file_ = nullptr;
  bool unfinished_ = false;
  bool calls_subtree_ = false;
  FileHashes files_;
  std::map<FileKey, Loaded> loaded_;
  std::vector<std::string> loading_;
};

}  // namespace sutra::detail
