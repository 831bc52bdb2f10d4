#pragma once

#include <map>
#include <set>

#include "base/advice.hpp"

namespace sutra::detail {

/// One step of a path such as `tree[0].then[1]`. Steps link to their parents, so text is built only when it is shown.
struct Path {
  const Path* parent = nullptr;
  std::string_view key{};
  std::int32_t index = -1;
};

[[nodiscard]] inline Path item_path(const Path* parent, std::string_view key, std::size_t index) {
  return {parent, key, static_cast<std::int32_t>(index)};
}
[[nodiscard]] std::string to_string(const Path* path);

struct Where {
  SourcePos place{};
  const Path* path = nullptr;
};

[[nodiscard]] Diagnostic make_diagnostic(Where where, std::string message, Advice fix = {});

/// Gathers the mistakes of every stage. One that is met again, as in a subtree with two callers, is kept once.
class Report {
 public:
  void error(Where where, std::string message, Advice fix = {});
  void warning(std::string_view code, Where where, std::string message, Advice fix = {});
  void add(Diagnostic diagnostic);
  void add(const Diagnostics& diagnostics);

  [[nodiscard]] bool has_errors() const { return errors_ > 0; }
  /// Further errors are dropped, so a search for their fix is wasted.
  [[nodiscard]] bool full() const;
  /// The same for the warnings with this code.
  [[nodiscard]] bool full(std::string_view code) const;

  /// Drops the warnings so far that have one of these codes.
  void silence(const std::vector<std::string_view>& codes);

  /// In the order of their places.
  [[nodiscard]] Diagnostics take();

 private:
  [[nodiscard]] bool admits(Severity severity, std::string_view code = {});

  std::vector<Diagnostic> kept_;
  std::set<std::string> seen_;
  std::size_t errors_ = 0;
  // Each code has room of its own, so that many which are then silenced cannot crowd out the rest.
  std::map<std::string, std::size_t, std::less<>> warnings_;
  std::set<std::string> dropped_;  // The codes of what found no room.
};

}  // namespace sutra::detail
