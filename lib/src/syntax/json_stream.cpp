// Finds where each value ends by counting brackets, and leaves every judgement of it to the parser.
#include <sutra/json_text.hpp>
#include <sutra/limits.hpp>

#include "base/text.hpp"
#include "syntax/encoding.hpp"
#include "syntax/json_tree.hpp"

namespace sutra {
namespace detail {

struct StreamState {
  JsonStream::Read read;
  std::string name;
  Decoder decoder{};
  std::string text{};
  std::size_t start = 0;  // Of what has not been given out.
  std::size_t line = 1;
  bool ended = false;
  bool any_value = false;

  /// The byte this far past the start, or -1 past the end of the stream or of the size limit.
  int at(std::size_t index) {
    while (start + index >= text.size() && !ended && index <= limits::file_bytes) refill();
    return start + index < text.size() ? static_cast<unsigned char>(text[start + index]) : -1;
  }

  void refill() {
    text.erase(0, std::exchange(start, 0));
    std::string bytes(std::size_t{1} << 16U, '\0');
    std::size_t size = 0;
    while (size < 4 && !ended) {
      const std::size_t got = read(bytes.data() + size, bytes.size() - size);
      ended = got == 0;
      size += got;
    }
    decoder.decode(std::string_view(bytes).substr(0, size), text);
  }

  std::size_t skip_line(std::size_t i) {
    while (at(i) >= 0 && at(i) != '\n' && at(i) != '\r') ++i;
    return i;
  }

  /// Past a whole comment if one starts here.
  std::size_t skip_comment(std::size_t i) {
    if (at(i) != '/') return i;
    if (at(i + 1) == '/') return skip_line(i);
    if (at(i + 1) != '*') return i;
    std::size_t end = i + 2;
    while (at(end) >= 0 && (at(end) != '*' || at(end + 1) != '/')) ++end;
    return at(end) < 0 ? i : end + 2;
  }

  std::size_t skip_string(std::size_t i) {
    for (++i; at(i) >= 0 && at(i) != '"' && at(i) != '\n'; ++i) {
      if (at(i) == '\\' && at(i + 1) >= 0) ++i;
    }
    return at(i) < 0 ? i : i + 1;
  }

  std::size_t skip_value(std::size_t i) {
    if (at(i) != '{' && at(i) != '[') return skip_line(i);
    std::size_t depth = 0;
    do {
      const int c = at(i);
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == '"')
        i = skip_string(i);
      else if (c == '/')
        i = std::max(skip_comment(i), i + 1);
      else
        ++i;
    } while (depth > 0 && at(i) >= 0);
    return i;
  }

  std::string take(std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
      if (at(i) == '\n' || (at(i) == '\r' && at(i + 1) != '\n')) ++line;
    }
    return text.substr(std::exchange(start, start + size), size);
  }
};

}  // namespace detail

JsonStream::JsonStream(Read read, std::string_view name)
    : state_(std::make_shared<detail::StreamState>(detail::StreamState{std::move(read), std::string(name)})) {}

Result<JsonText> JsonStream::next() {
  detail::StreamState& state = *state_;
  std::size_t first = 0;
  for (;;) {
    const int c = state.at(first);
    const std::size_t next = c >= 0 && detail::is_space(static_cast<char>(c)) ? first + 1 : state.skip_comment(first);
    if (next == first) break;
    first = next;
  }
  if (state.at(first) < 0 && state.ended && state.any_value) return JsonText();
  state.any_value = true;
  const std::size_t line = state.line;
  const Result<detail::JsonRef> piece = detail::parse_json(state.take(state.skip_value(first)), state.name, line);
  return {detail::json_text_of(*piece), piece.diagnostics()};
}

}  // namespace sutra
