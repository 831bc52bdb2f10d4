#include <ostream>
#include <sutra/diagnostics.hpp>

#include "base/text.hpp"

namespace sutra {
namespace {

using detail::cat;

/// The columns that printable text takes on a terminal. East Asian characters and emoji take two.
std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = detail::decode_utf8(text);
    const bool wide = (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
                      (code >= 0xFF01 && code <= 0xFF60) || code >= 0x1F300;
    width += wide ? 2 : 1;
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return width;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = detail::decode_utf8(text);
    if (bytes == 0)
      safe += "\\x" + detail::hex(static_cast<unsigned char>(text.front()), 2);
    else if (code == '\n')
      safe += "\\n";
    else if (code == '\t')
      safe += "\\t";
    else if (detail::is_control(code))
      safe += "\\u" + detail::hex(code, 4);
    else
      safe += text.substr(0, bytes);
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return safe;
}

std::string Diagnostic::to_string(bool colour) const {
  const bool is_error = severity == Severity::error;
  const std::string_view tint = is_error ? "\x1b[1;31m" : "\x1b[1;35m";
  const auto paint = [colour](std::string_view style, std::string_view text) {
    return colour ? cat(style, text, "\x1b[0m") : std::string(text);
  };

  std::string place = printable(file);
  if (line > 0) place += cat(place.empty() ? "<text>:" : ":", std::to_string(line), ":", std::to_string(column));
  std::string text = place.empty() ? "" : paint("\x1b[1m", place + ":") + " ";
  text += cat(paint(tint, is_error ? "error:" : "warning:"), " ", printable(message));
  if (!code.empty()) text += cat(" [", code, "]");
  if (!excerpt.empty()) {
    const std::size_t indent = display_width(printable(std::string_view(excerpt).substr(0, caret)));
    text += cat("\n  | ", printable(excerpt), "\n  | ", std::string(indent, ' '), paint(tint, "^"));
  }
  if (!path.empty()) text += cat("\n  at ", printable(path));
  if (rows > 0)
    text += cat("\n  in row ", std::to_string(row), rows > 1 ? cat(" and ", detail::grouped(rows - 1), " more") : "");
  if (!fix.empty()) text += cat("\n  fix: ", printable(fix));
  return text + "\n";
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (diagnostic.severity == Severity::error) ++errors_;
  all_.push_back(std::move(diagnostic));
}

void Diagnostics::add(const Diagnostics& others) {
  for (const Diagnostic& diagnostic : others) add(diagnostic);
}

std::string Diagnostics::to_string(bool colour) const {
  std::string text;
  for (const Diagnostic& diagnostic : all_) text += diagnostic.to_string(colour);
  return text;
}

std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic) { return out << diagnostic.to_string(); }
std::ostream& operator<<(std::ostream& out, const Diagnostics& diagnostics) { return out << diagnostics.to_string(); }

}  // namespace sutra
