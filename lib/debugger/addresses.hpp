// How the editor and a game name a place: a JSON Pointer into a version of a file's text.
#pragma once

#include <map>

#include "syntax/json_tree.hpp"

namespace sutra::detail {

/// The same whatever the line ends, which the editor's page does not keep.
[[nodiscard]] std::string version_of(std::string_view text);

[[nodiscard]] std::string address_in(std::string_view owner, std::string_view key);
[[nodiscard]] std::string address_in(std::string_view owner, const Syntax& container, const Syntax& item);
/// The values on the way there, from the root on. Empty if there is no such place.
[[nodiscard]] std::vector<const Syntax*> values_on_way(const Syntax& root, std::string_view address);
/// That of the value which starts at the offset, or else of the innermost around it.
[[nodiscard]] std::string address_at(const Syntax& root, std::uint32_t offset);

/// The files that some rules were read from, each with its version.
class Sources {
 public:
  /// Its index, which is new if it has not been asked for before.
  std::size_t add(const SourceText& source);

  std::vector<std::pair<const Source*, std::string>> all;

 private:
  std::map<const SourceText*, std::size_t> indexes_;
};

}  // namespace sutra::detail
