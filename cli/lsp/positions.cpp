#include "lsp/positions.hpp"

#include <charconv>

#include "base/text.hpp"
#include "document/read/reader.hpp"

namespace cli::lsp {

using namespace sutra::detail;  // NOLINT(google-build-using-namespace): the server is the workspace's front.

namespace {

std::size_t units_of(char byte) {
  if (is_continuation(byte)) return 0;
  return static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1;
}

bool has_drive(std::string_view path) { return path.size() > 1 && is_letter(path[0]) && path[1] == ':'; }

}  // namespace

std::string path_of(std::string_view uri) {
  if (!lowered(uri.substr(0, 5)).starts_with("file:")) {
    std::string name(uri);
    std::replace(name.begin(), name.end(), '/', '|');
    return "/<unsaved>/" + name;
  }
  uri.remove_prefix(5);
  if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
  if (uri.starts_with("///")) uri.remove_prefix(2);
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const char* digits = uri.data() + i + 1;
    const bool is_escape =
        uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    i += is_escape ? 2 : 0;
  }
  // Editors differ in the case of a drive's letter, even from one message to the next.
  if (path.starts_with('/') && has_drive(std::string_view(path).substr(1))) path = to_lower(path[1]) + path.substr(2);
  return normalised(path);
}

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with("//") ? "file:" : (has_drive(path) ? "file:///" : "file://");
  for (const char c : path) {
    const bool is_plain = is_letter(c) || is_digit(c) || std::string_view("/-._~").find(c) != std::string_view::npos;
    std::string escape = "%" + hex(static_cast<unsigned char>(c), 2);
    for (char& digit : escape) digit = digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
    uri += is_plain ? std::string(1, c) : escape;
  }
  return uri;
}

std::size_t utf16_size(std::string_view text) {
  std::size_t size = 0;
  for (const char byte : text) size += units_of(byte);
  return size;
}

std::uint32_t Positions::offset(const json& position) const {
  const auto count = [&position](const char* key) {
    const json& number = position.at(key);
    if (!number.is_number_unsigned())
      throw std::invalid_argument(cat("a position's ", key, " must be a whole number, 0 or more"));
    return static_cast<std::size_t>(std::min<std::uint64_t>(number.get<std::uint64_t>(), UINT32_MAX));
  };
  const TextRange line = source_.line(count("line"));
  std::uint32_t at = line.begin;
  for (std::size_t left = count("character"); at < line.end && units_of(source_.text[at]) <= left; ++at)
    left -= units_of(source_.text[at]);
  return at;
}

TextRange Positions::bytes(const json& range) const {
  const std::uint32_t start = offset(range.at("start"));
  const std::uint32_t end = offset(range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

std::pair<std::size_t, std::size_t> Positions::line_and_column(std::uint32_t offset) {
  if (const std::size_t line = source_.line_index(offset); line != last_line_) {
    last_line_ = line;
    last_offset_ = source_.line(line).begin;
    last_column_ = 0;
  }
  const std::size_t units =
      utf16_size(TextRange{std::min(offset, last_offset_), std::max(offset, last_offset_)}.of(source_.text));
  last_column_ = offset >= last_offset_ ? last_column_ + units : last_column_ - units;
  last_offset_ = offset;
  return {last_line_, last_column_};
}

json Positions::range(TextRange bytes) {
  json both;
  for (const auto& [key, offset] : {std::pair("start", bytes.begin), std::pair("end", bytes.end)}) {
    const auto [line, column] = line_and_column(offset);
    both[key]["line"] = line;
    both[key]["character"] = column;
  }
  return both;
}

}  // namespace cli::lsp
