// The folder that is being edited. Every path that the editor reads or writes passes through here, and none leads out.
#pragma once

#include "common.hpp"

namespace cli::editor {

/// The page names a file by its path from the folder, and has its text with `\n` for every line end.
class Folder {
 public:
  explicit Folder(std::filesystem::path real) : real_(std::move(real)), path_(utf8(real_ / "")) {}

  /// With a `/` at its end.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool holds(std::string_view path) const;
  /// It declines a name that is not that of a JSON file in the folder.
  [[nodiscard]] std::string path_of(std::string_view name) const;
  [[nodiscard]] std::string name_of(std::string_view path) const;
  /// A message with the folder's own path taken out.
  [[nodiscard]] std::string shortened(std::string message) const;
  [[nodiscard]] Disk disk() const;

  /// Each JSON file with its `kind` and `stamp`, and whether it has a `draft`.
  [[nodiscard]] json list();
  /// Null if there is no such file.
  [[nodiscard]] json read(const std::string& name) const;
  /// It writes only if the file still has the text `base`, or with null is absent, and says whether it did.
  /// The file keeps its encoding, and each line its line end.
  [[nodiscard]] bool save(const std::string& name, const std::string& text, const json& base) const;

  /// Unsaved work: its `text`, its `base` and its `time`. Null for none.
  [[nodiscard]] json draft(const std::string& name) const;
  sutra::Result<> set_draft(const std::string& name, const json& draft) const;
  /// Keeps a text that would otherwise be lost, and says where.
  [[nodiscard]] std::string put_aside(const std::string& name, const std::string& text) const;
  /// Where each such text is, the newest first; and the text that is there.
  [[nodiscard]] std::vector<std::string> all_aside() const;
  [[nodiscard]] std::string aside(const std::string& where) const;

  /// It declines to replace a file.
  void move(const std::string& name, const std::string& to) const;
  /// Its bytes are put aside, and it says where.
  [[nodiscard]] std::string remove(const std::string& name) const;

  /// A file of the private folder. An empty value removes it.
  [[nodiscard]] json kept(const std::string& file) const;
  sutra::Result<> keep(const std::string& file, const json& value) const;

  /// The files of the private folders, here and below, whose names start so.
  [[nodiscard]] std::vector<std::filesystem::path> private_files(std::string_view prefix, bool deep) const;

 private:
  struct Known {
    std::uint64_t stamp = 0;
    std::string_view kind;
  };

  std::filesystem::path real_;
  std::string path_;
  ByName<Known> known_;
};

[[nodiscard]] std::string with_plain_line_ends(std::string_view text);

}  // namespace cli::editor
