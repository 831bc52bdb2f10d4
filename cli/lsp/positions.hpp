// The protocol's ways to say where: URIs, and lines with columns in UTF-16.
#pragma once

#include <nlohmann/json.hpp>

#include "base/source.hpp"

namespace cli::lsp {

using nlohmann::json;

/// A URI of another scheme, as of a buffer that was never saved, gets a path in a folder that does not exist.
[[nodiscard]] std::string path_of(std::string_view uri);
[[nodiscard]] std::string uri_of(std::string_view path);

[[nodiscard]] std::size_t utf16_size(std::string_view text);

class Positions {
 public:
  explicit Positions(const sutra::detail::SourceText& source) : source_(source) {}

  /// One past the end of its line, or of the text, stands for that end. It throws if the JSON is no position.
  [[nodiscard]] std::uint32_t offset(const json& position) const;
  [[nodiscard]] sutra::detail::TextRange bytes(const json& range) const;

  /// These go on from the last offset, so taking offsets in order costs no more on one endless line.
  [[nodiscard]] std::pair<std::size_t, std::size_t> line_and_column(std::uint32_t offset);
  [[nodiscard]] json range(sutra::detail::TextRange bytes);

 private:
  const sutra::detail::SourceText& source_;
  std::uint32_t last_offset_ = 0;
  std::size_t last_line_ = 0;
  std::size_t last_column_ = 0;
};

}  // namespace cli::lsp
