// The files that an editor works on: its unsaved texts laid over those on disk, each parsed as far as it can be, and
// which of them name which.
#pragma once

#include <set>

#include "document/read/reader.hpp"
#include "tools/workspace/pieces.hpp"

namespace sutra::detail {

/// The workspace's only way to files. Paths are absolute, with `/` between their steps.
struct Disk {
  FileReader read;
  /// Differs after each change of the file.
  Function<std::uint64_t(const std::string& path)> stamp;
  /// The JSON files in a folder, and if `deep` in those below it.
  Function<std::vector<std::string>(const std::string& folder, bool deep)> list;
  /// With any links followed.
  Function<std::string(const std::string& path)> real_path;
};

struct Link {
  enum class Kind : std::uint8_t { part, include, base, scenario, vocabulary };  // A part is a subtree or a behavior.

  Kind kind;
  std::string path;
};

/// One version of a file. It never changes.
struct File {
  RecoveredJson json;  // It has no root if the file cannot be read, and then its errors say why.
  std::uint64_t stamp = 0;

  [[nodiscard]] bool exists() const { return static_cast<bool>(json.root); }
  [[nodiscard]] const Source& source() const { return *json.root.source; }
  [[nodiscard]] Piece root() const { return root_piece(source()); }
};

using FilePointer = std::shared_ptr<const File>;
using Paths = std::vector<std::string>;

class Workspace {
 public:
  explicit Workspace(Disk disk) : disk_(std::move(disk)) {}

  std::set<std::string> folders;
  bool is_watched = false;  // Someone calls `notice` or `scan` for each change on disk.

  /// From now on this text stands for the file.
  void open(const std::string& path, std::string text);
  void close(const std::string& path);
  [[nodiscard]] const ByName<FilePointer>& open_files() const { return open_; }

  /// Never null. The same pointer for as long as the file is the same.
  [[nodiscard]] FilePointer file(const std::string& path);

  /// Finds out which files on disk name which. It reads only those that have changed since the last time.
  void scan();
  /// The same for one file.
  void notice(const std::string& path);

  /// The rule files that a game would load to get this one: itself, unless it is only a part or a library of others.
  [[nodiscard]] Paths roots_of(const std::string& path);
  /// The scenario files that play it, itself included.
  [[nodiscard]] Paths scenarios_of(const std::string& path);
  /// The files that name it themselves.
  [[nodiscard]] Paths namers_of(const std::string& path) const;
  [[nodiscard]] bool is_included(const std::string& path) const {
    return !namers_of(path, Link::Kind::include).empty();
  }
  /// The roots and the scenario files that lead to it, at any remove.
  [[nodiscard]] Paths readers_of(const std::string& path);
  /// All that it names, at any remove. It comes first itself.
  [[nodiscard]] Paths named_by(const std::string& path);
  [[nodiscard]] Paths files_near(const std::string& path) const;
  /// Another path by which some file names one of these, through a link. Empty if there is none.
  [[nodiscard]] std::string alias_of(const std::set<std::string>& paths) const;

 private:
  struct Links {
    std::uint64_t stamp = 0;
    std::vector<Link> all{};
  };

  [[nodiscard]] Paths namers_of(const std::string& path, Link::Kind kind) const;
  /// The file and those that take it in, nearest first.
  [[nodiscard]] Paths with_users(const std::string& path) const;
  void set_links(const std::string& path, Links links);

  Disk disk_;
  ByName<FilePointer> open_;
  ByName<FilePointer> read_;
  ByName<Links> links_;
  ByName<std::set<std::pair<Link::Kind, std::string>>> namers_;
};

/// Whether a JSON file is surely a rule or scenario file, so that an editor may take it for one unasked.
[[nodiscard]] bool is_ours(const File& file);

}  // namespace sutra::detail
