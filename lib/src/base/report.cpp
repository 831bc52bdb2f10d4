#include "base/report.hpp"

#include <algorithm>
#include <iterator>
#include <sutra/limits.hpp>
#include <tuple>

#include "base/text.hpp"

namespace sutra::detail {

std::string to_string(const Path* path) {
  // The steps come last first, so the text is written backwards.
  std::string text;
  for (bool key_follows = false; path != nullptr; path = path->parent) {
    if (path->key.empty() && path->index < 0) continue;
    if (key_follows) text += '.';
    const std::string index = path->index >= 0 ? cat("[", std::to_string(path->index), "]") : std::string();
    for (const std::string_view part : {std::string_view(index), path->key})
      std::copy(part.rbegin(), part.rend(), std::back_inserter(text));
    key_follows = !path->key.empty();
  }
  std::reverse(text.begin(), text.end());
  return text;
}

Diagnostic make_diagnostic(Where where, std::string message, Advice fix) {
  Diagnostic diagnostic{.message = std::move(message), .path = to_string(where.path)};
  locate(diagnostic, where.place);
  return advised(std::move(diagnostic), std::move(fix));
}

bool Report::full() const { return errors_ >= limits::diagnostics; }

bool Report::admits(Severity severity, std::string_view code) {
  const auto known = warnings_.find(code);
  if (severity == Severity::error ? !full() : known == warnings_.end() || known->second < limits::diagnostics)
    return true;
  dropped_.emplace(severity == Severity::error ? "" : code);
  return false;
}

bool Report::full(std::string_view code) const { return dropped_.contains(std::string(code)); }

void Report::error(Where where, std::string message, Advice fix) {
  if (admits(Severity::error)) add(make_diagnostic(where, std::move(message), std::move(fix)));
}

void Report::warning(std::string_view code, Where where, std::string message, Advice fix) {
  if (!admits(Severity::warning, code)) return;
  Diagnostic diagnostic = make_diagnostic(where, std::move(message), std::move(fix));
  diagnostic.severity = Severity::warning;
  diagnostic.code = code;
  add(std::move(diagnostic));
}

void Report::add(Diagnostic diagnostic) {
  if (!admits(diagnostic.severity, diagnostic.code)) return;
  const std::string place = diagnostic.line > 0
                                ? cat(std::to_string(diagnostic.line), ":", std::to_string(diagnostic.column))
                                : diagnostic.path;
  if (!seen_.insert(cat(diagnostic.file, ":", place, ":", diagnostic.message)).second) return;
  ++(diagnostic.severity == Severity::error ? errors_ : warnings_[diagnostic.code]);
  kept_.push_back(std::move(diagnostic));
}

void Report::add(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) add(diagnostic);
}

void Report::silence(const std::vector<std::string_view>& codes) {
  std::erase_if(kept_, [&codes](const Diagnostic& each) {
    return each.severity == Severity::warning && std::find(codes.begin(), codes.end(), each.code) != codes.end();
  });
  for (const std::string_view code : codes) {
    if (!code.empty()) dropped_.erase(std::string(code));
  }
}

Diagnostics Report::take() {
  if (seen_.empty()) return {};
  std::stable_sort(kept_.begin(), kept_.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.file, a.line, a.column) < std::tie(b.file, b.line, b.column);
  });
  Diagnostics all;
  std::size_t warnings = 0;
  for (Diagnostic& diagnostic : kept_) {
    if (diagnostic.severity == Severity::error || ++warnings <= limits::diagnostics) all.add(std::move(diagnostic));
  }
  if (!dropped_.empty() || warnings > limits::diagnostics) {
    all.add(
        Diagnostic{.severity = Severity::warning,
                   .message = cat("only the first ", grouped(limits::diagnostics), " errors and warnings are shown"),
                   .code = "too-many"});
  }
  *this = {};
  return all;
}

}  // namespace sutra::detail
