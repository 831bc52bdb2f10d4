// Every name in some files, with what it stands for. It is built for one question and then dropped, so it is never out
// of date.
#pragma once

#include <unordered_map>

#include "tools/workspace/rulebook.hpp"
#include "tools/workspace/workspace.hpp"

namespace sutra::detail {

/// A name that only a part of a node or of an expression sees.
struct LocalName {
  Symbol* symbol;
  const LocalName* outer;
};

/// A file that extends the one which is being indexed, directly or through others.
struct Heir {
  const Syntax* written;
  const Heir* next;
};

/// What the text around a value tells about it.
struct Context {
  Rulebook* rules = nullptr;
  const Scope* scope = nullptr;
  const LocalName* locals = nullptr;
  Symbol* event = nullptr;           // The one that `event.x` reads.
  Symbol* called = nullptr;          // What the node names, whose data, options, outputs and slots it gives.
  Symbol* holder = nullptr;          // What has this value.
  Type* fields = nullptr;            // What the keys of this value are fields of.
  const Heir* heirs = nullptr;       // In the top object of a base, and in its tables.
  const Scope* beginning = nullptr;  // In the first values of this scope's variables.
  std::string_view own_condition{};
  bool is_included = false;  // Only this block's definitions count.
  bool overrides = false;    // Its definitions beat those of the rules.
  bool is_untraced = false;  // Its block has no scope.
};

/// With `names`, an index has no contexts, and what it says of fields and types is only a guess. It takes a fraction of
/// the time, and is as good for any other name.
enum class Detail : std::uint8_t { names, types };

class Index {
 public:
  /// `paths` are of rule files that stand alone, and of scenario files. What they name is taken in too.
  /// `instead` stands for those files of the workspace.
  Index(Workspace& workspace, const Paths& paths, Detail detail = Detail::types, ByName<FilePointer> instead = {});
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  ~Index() = default;

  /// Enough to tell what each name in the file means.
  [[nodiscard]] static Paths paths_to_read(Workspace& workspace, const std::string& path);
  /// Enough to find every use of the name at this place, and little more: a name that no other file can see costs the
  /// same in a project of any size.
  [[nodiscard]] static std::unique_ptr<Index> for_uses(Workspace& workspace, const std::string& path,
                                                       std::uint32_t offset);

  /// The version that the index is of.
  [[nodiscard]] const File& file(const std::string& path);
  /// All that it has opened.
  [[nodiscard]] Paths paths() const;
  /// Those that it was made from.
  [[nodiscard]] const Paths& roots() const { return roots_; }
  /// Null for a value that no rules reach.
  [[nodiscard]] const Context* context_of(const Syntax& value) const;
  [[nodiscard]] std::vector<const Mention*> mentions_at(const Source& source, std::uint32_t offset) const;

  Symbols symbols;
  std::vector<Mention> mentions;
  std::vector<JsonRef> expressions;  // The strings that are expressions.
  std::deque<LocalName> locals;
  std::deque<Heir> heirs;
  bool is_complete = true;

 private:
  friend class Indexer;

  void note_context(const Syntax& value, const Context& context);
  Rulebook& rulebook(const JsonRef& root, const JsonRef& held_files);
  [[nodiscard]] Result<JsonRef> open(const std::string& path, const JsonRef& held_files);

  Workspace& workspace_;
  Paths roots_;
  Detail detail_;
  ByName<FilePointer> files_;
  std::map<const Syntax*, GameNames> vocabularies_;
  std::deque<Rulebook> rulebooks_;
  std::map<std::pair<const Syntax*, const Syntax*>, Rulebook*> by_root_;
  std::unordered_map<const Syntax*, Context> contexts_;
};

}  // namespace sutra::detail
