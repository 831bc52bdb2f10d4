// One file's text while it is being changed. Each step is a few splices, after which the text is parsed anew.
#pragma once

#include "common.hpp"
#include "syntax/rewrite/edits.hpp"

namespace cli::editor {

class Rewrite {
 public:
  /// It declines a file with a syntax error, as a guess about its shape could lose text.
  explicit Rewrite(const File& file);

  [[nodiscard]] const Source& source() const { return *root_.source; }
  /// If the file was laid out as `format` does, lines that have grown too long are broken. None is joined.
  [[nodiscard]] std::string finished_text() const;

  [[nodiscard]] bool has(std::string_view address) const { return !values_on_way(*root_, address).empty(); }
  /// From the root on. They are good until the next change.
  [[nodiscard]] std::vector<Piece> way_to(std::string_view address) const;
  [[nodiscard]] Piece at(std::string_view address) const { return way_to(address).back(); }
  /// The value with its comments, as it would stand at the left margin.
  [[nodiscard]] std::string copy(std::string_view address, bool with_comments) const;

  void apply(const Splices& splices);
  void replace(std::string_view address, std::string_view value, Comments comments = Comments::kept);
  void remove(std::string_view address, Comments comments = Comments::kept);
  void rename_key(std::string_view address, std::string_view key);
  /// Replaces or adds it, and gives its address. A new key goes before what is drawn, or with `first` before all.
  std::string set(const std::string& object, std::string_view key, std::string_view value, bool first = false);
  /// Gives its address.
  std::string insert(const std::string& container, std::size_t index, std::string_view key, std::string_view value);
  /// Gives its address afterwards. `index` counts with it still in its place.
  std::string move(const std::string& item, const std::string& list, std::size_t index);

  /// A block that is written as its nodes alone gets a `tree` around them.
  void ensure_block(const std::string& address);
  /// The address of the member that `path` leads to from the object. What is missing on the way is added.
  std::string ensure_member(std::string object, std::string_view path, std::string_view empty);
  /// A node that stands for a list is put into one.
  void ensure_list(const std::string& address);

  /// These addresses follow their values when something is put around those.
  std::vector<std::string*> followed;

 private:
  void put_inside(const std::string& address, std::string_view step);

  JsonRef root_;
  bool was_tidy_;
};

[[nodiscard]] inline std::string owner_of(const std::string& address) { return address.substr(0, address.rfind('/')); }
[[nodiscard]] bool is_within(std::string_view address, std::string_view outer);
/// `{ members }`, on one line unless one of them has several.
[[nodiscard]] std::string object_text(const std::vector<std::string>& members);
[[nodiscard]] std::string list_text(const std::string& item);

}  // namespace cli::editor
