#pragma once

#include <nlohmann/json.hpp>

#include "addresses.hpp"
#include "base/inside.hpp"
#include "base/text.hpp"
#include "console/input.hpp"
#include "lsp/positions.hpp"
#include "sentences.hpp"
#include "tools/workspace/index.hpp"
#include "value/literal.hpp"

namespace cli::editor {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the editor is the workspace's front.
using nlohmann::json;

/// Thrown to answer a request with a message for the user.
struct Declined {
  std::string message;
};

inline void insist(const sutra::Result<>& result) {
  if (const sutra::Diagnostic* error = first_error(result.diagnostics())) throw Declined{sentence_of(*error)};
}

template <class T>
T insist(sutra::Result<T> result) {
  insist(static_cast<const sutra::Result<>&>(result));
  return std::move(*result);
}

[[nodiscard]] inline std::string text_of(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// Empty if there is none.
[[nodiscard]] inline std::string text_at(const json& object, const char* key) {
  return object.value(key, std::string());
}

/// From the root on. Empty if the address leads nowhere.
[[nodiscard]] inline std::vector<Piece> pieces_on_way(const Source& source, std::string_view address) {
  std::vector<Piece> way;
  for (const Syntax* value : values_on_way(source.root, address))
    way.push_back(way.empty() ? root_piece(source) : way.back().child(*value));
  return way;
}

/// Turns a source's byte offsets into the page's, which count UTF-16 units.
class PageOffsets {
 public:
  explicit PageOffsets(std::string_view text) : text_(text) {
    for (std::size_t at = 0; at + stride <= text.size(); at += stride)
      before_.push_back(before_.back() + lsp::utf16_size(text.substr(at, stride)));
  }

  [[nodiscard]] std::size_t of(std::uint32_t offset) const {
    return before_[offset / stride] + lsp::utf16_size(text_.substr(offset / stride * stride, offset % stride));
  }
  void add(json& object, TextRange range) const {
    object["from"] = of(range.begin);
    object["to"] = of(range.end);
  }

 private:
  static constexpr std::size_t stride = 256;
  std::string_view text_;
  std::vector<std::size_t> before_{0};
};

}  // namespace cli::editor
