// Bad data never throws. It comes back as diagnostics that name the place and the fix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace sutra {

namespace detail {
struct Repairs;
}

enum class Severity : std::uint8_t { warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string message{};
  std::string fix{};       ///< What to try. May be empty.
  std::string code{};      ///< A warning's stable name, such as `idle-key`.
  std::string file{};      ///< Empty for rules built in C++.
  std::size_t line = 0;    ///< From 1; 0 if unknown.
  std::size_t column = 0;  ///< From 1, in characters.
  std::string path{};      ///< The node, such as `tree[0].then[1]`.
  std::string excerpt{};   ///< The source line, cut short if it is long.
  std::size_t caret = 0;   ///< The byte of `excerpt` that is at fault.
  std::size_t row = 0;     ///< From `tick_all`: the first entity that had it,
  std::size_t rows = 0;    ///< and how many did. 0 for any other diagnostic.
  /// The edits that would mend it, or null. `sutra-cli check` applies or prints them, and the editors offer them.
  std::shared_ptr<const detail::Repairs> repairs{};

  /// `file:line:column: error: message`, then the excerpt, the path and the fix. Safe to print on a terminal.
  [[nodiscard]] std::string to_string(bool colour = false) const;
};

class Diagnostics {
 public:
  Diagnostics() = default;
  Diagnostics(Diagnostic only) { add(std::move(only)); }

  void add(Diagnostic diagnostic);
  void add(const Diagnostics& others);

  [[nodiscard]] bool has_errors() const { return errors_ > 0; }
  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] const Diagnostic& operator[](std::size_t index) const { return all_[index]; }
  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }
  [[nodiscard]] std::string to_string(bool colour = false) const;

 private:
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
};

std::ostream& operator<<(std::ostream& out, const Diagnostic& diagnostic);
std::ostream& operator<<(std::ostream& out, const Diagnostics& diagnostics);

template <class T = void>
class Result;

/// True if the call worked. It may have warnings even then.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Diagnostics diagnostics) : diagnostics_(std::move(diagnostics)) {}
  Result(Diagnostic diagnostic) : diagnostics_(std::move(diagnostic)) {}

  [[nodiscard]] bool ok() const { return !diagnostics_.has_errors(); }
  explicit operator bool() const { return ok(); }
  [[nodiscard]] const Diagnostics& diagnostics() const& { return diagnostics_; }
  [[nodiscard]] Diagnostics diagnostics() && { return std::move(diagnostics_); }

 private:
  Diagnostics diagnostics_;
};

/// A value, or the errors that explain its absence. Test it before `*` or `->`: a failed one holds an empty `T`.
template <class T>
class [[nodiscard]] Result : public Result<void> {
 public:
  Result(T value, Diagnostics warnings = {}) : Result<void>(std::move(warnings)), value_(std::move(value)) {}
  Result(Diagnostics errors) : Result<void>(std::move(errors)) {}
  Result(Diagnostic error) : Result<void>(std::move(error)) {}

  explicit operator bool() const requires(!std::is_same_v<T, bool>) { return ok(); }
  /// `if (result)` would read as a test of the answer, and not of the call. Write `*result`, or `result.ok()`.
  explicit operator bool() const requires std::is_same_v<T, bool>
  = delete;

  T& operator*() & { return value_; }
  const T& operator*() const& { return value_; }
  T operator*() && { return std::move(value_); }
  T* operator->() { return &value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_{};
};

/// `text` with control characters and broken UTF-8 shown as escapes, so that it cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is near.
[[nodiscard]] std::optional<std::string> nearest_spelling(std::string_view word,
                                                          const std::vector<std::string_view>& candidates);

}  // namespace sutra
