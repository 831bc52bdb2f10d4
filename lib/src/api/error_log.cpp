#include "api/error_log.hpp"

#include <cstdio>

#include "base/text.hpp"

namespace sutra::detail {

void ErrorLog::report(const Diagnostic& diagnostic) {
  constexpr std::size_t most_remembered = 10'000;
  // A missing property is worth one warning however many entities lack it, and the default handler must not flood a
  // log.
  if (diagnostic.code == "missing-property" || !handler) {
    const std::string key = diagnostic.code.empty() && diagnostic.line + diagnostic.path.size() > 0
                                ? cat(diagnostic.file, diagnostic.path, std::to_string(diagnostic.line), ":",
                                      std::to_string(diagnostic.column))
                                : diagnostic.message;
    // Better to repeat itself than to miss an error.
    if (told_.size() >= most_remembered && diagnostic.severity == Severity::error) told_.clear();
    if (told_.size() >= most_remembered || !told_.insert(key).second) return;
  }
  // A copy, as it may replace itself.
  if (const auto kept = handler)
    kept(diagnostic);
  else
    static_cast<void>(std::fputs(cat("sutra: ", diagnostic.to_string()).c_str(), stderr));
}

}  // namespace sutra::detail
