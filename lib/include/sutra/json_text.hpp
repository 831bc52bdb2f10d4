// JSON as people save it: with comments, trailing commas, a byte-order mark, UTF-16 or any line ends.
// Every value remembers its place, so that a tool can point at it in a diagnostic.
#pragma once

#include <memory>
#include <sutra/diagnostics.hpp>
#include <sutra/function.hpp>
#include <sutra/value.hpp>

namespace sutra {

/// One value of a parsed file. It keeps the file alive and is cheap to copy. An object's members are in key order.
class JsonText {
 public:
  JsonText() = default;

  /// `name` is the file name that diagnostics show.
  static Result<JsonText> parse(std::string bytes, std::string_view name = {});

  [[nodiscard]] bool exists() const { return syntax_ != nullptr; }
  [[nodiscard]] Value::Kind kind() const;
  /// The value of a number, string, boolean or null. Missing for a list or an object.
  [[nodiscard]] Value scalar() const;
  [[nodiscard]] std::size_t size() const;
  /// A value that does not exist if there is no such member.
  [[nodiscard]] JsonText operator[](std::string_view key) const;
  [[nodiscard]] JsonText operator[](std::size_t index) const;
  /// This value's key in the object around it.
  [[nodiscard]] std::string_view key() const;

  SUTRA_JSON_LAYOUT [[nodiscard]] nlohmann::json to_json() const;
  [[nodiscard]] std::string to_string() const;

  /// An error that points at this value, or at its key.
  [[nodiscard]] Diagnostic error(std::string message, std::string fix = {}) const;
  [[nodiscard]] Diagnostic key_error(std::string message, std::string fix = {}) const;

  /// The whole file as UTF-8, and this value's own stretch of it.
  [[nodiscard]] std::string_view file_text() const;
  [[nodiscard]] std::string_view text() const;

 private:
  friend struct detail::Inside;
  std::shared_ptr<const detail::Source> source_;
  const detail::Syntax* syntax_ = nullptr;
};

std::ostream& operator<<(std::ostream& out, const JsonText& json);

/// Reads one value after another, as in JSON Lines, holding only one in memory.
class JsonStream {
 public:
  /// Fills the buffer with up to `size` bytes and says how many; 0 at the end.
  using Read = Function<std::size_t(char* buffer, std::size_t size)>;

  JsonStream(Read read, std::string_view name);

  /// The next value; after the last, one that does not exist. A stream with no value at all is an error.
  Result<JsonText> next();

 private:
  std::shared_ptr<detail::StreamState> state_;
};

}  // namespace sutra
