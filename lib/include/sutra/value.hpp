#pragma once

#include <compare>
#include <iosfwd>
#include <limits>
#include <string>
#include <sutra/detail/cell.hpp>
#include <sutra/fwd.hpp>

namespace sutra {

/// A read-only view of an action's data or of a JSON entity. It never allocates and never throws: a key that is
/// not there gives a missing value.
/// Like a `string_view`, it is valid while what it looks at is. To keep an event's data, call `to_json()`.
class Value {
 public:
  enum class Kind : std::uint8_t { missing, null, boolean, number, string, list, object };

  Value() = default;
  Value(std::nullptr_t) : cell_(detail::make_cell(detail::Tag::null)) {}
  Value(const char* text) : cell_(detail::make_string(text)) {}
  Value(std::string_view text) : cell_(detail::make_string(text)) {}
  Value(const std::string& text) : cell_(detail::make_string(text)) {}
  template <class Number>
  requires std::is_arithmetic_v<Number> Value(Number number) : cell_(detail::make_number(number)) {}
  template <std::same_as<nlohmann::json> Json>
  Value(const Json& viewed) : cell_(detail::view_of(viewed)) {
    static_assert(detail::has_declared_layout<Json>(), "sutra: define JSON_DIAGNOSTICS for the whole build");
  }
  explicit Value(detail::Cell cell, const detail::EventSite* site = nullptr, detail::Run* run = nullptr)
      : cell_(cell), site_(site), run_(run) {}

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool exists() const { return cell_.tag != detail::Tag::missing; }

  /// The number of items of a list or keys of an object, else 0.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value operator[](std::string_view key) const {
    const detail::Cell found = detail::quick_member_of(cell_, key);
    return Value(found.tag != detail::Tag::missing ? found : missing_key(cell_, key), site_, run_);
  }
  [[nodiscard]] Value operator[](std::size_t index) const;

  /// The value as a number, `bool`, `std::string_view` or `std::string`. One that comes from the rules can also be had
  /// as any type that they know: a bound struct, an enum, a handle, an optional or a list.
  /// If it is missing, or is of another type or does not fit, that is a run-time error and the result is `T{}`. A Value
  /// that the game has made itself has no rules to report to.
  template <class T>
  [[nodiscard]] T as() const {
    T result{};
    if (!read(result)) [[unlikely]]
      report_misread(cell_, site_, run_);
    return result;
  }
  /// The same, but in those cases it gives `fallback`, with no error.
  template <class T>
  [[nodiscard]] T as(T fallback) const {
    static_cast<void>(read(fallback));
    return fallback;
  }

  /// False for a missing value, `null`, `false`, 0 and "".
  explicit operator bool() const;

  /// An owning copy. The caller includes <nlohmann/json.hpp>.
  SUTRA_JSON_LAYOUT [[nodiscard]] nlohmann::json to_json() const;
  /// JSON text on one line.
  [[nodiscard]] std::string to_string() const;

  /// As in an expression, a missing value is equal only to null, and neither is less or greater than anything. Nor is
  /// a text or a boolean less or greater than a number.
  bool operator==(Value other) const;
  std::partial_ordering operator<=>(Value other) const;

 private:
  friend struct detail::Inside;

  /// False, with `into` as it was, if the value does not fit.
  template <class T>
  [[nodiscard]] bool read(T& into) const {
    if constexpr (std::is_same_v<T, bool>) {
      if (cell_.tag != detail::Tag::boolean) return false;
      into = cell_.integer() != 0;
    } else if constexpr (std::is_floating_point_v<T>) {
      if (!cell_.is_number()) return false;
      into = static_cast<T>(cell_.to_double());
    } else if constexpr (std::is_integral_v<T>) {
      std::uint64_t bits = 0;
      if (!to_integer(cell_, std::numeric_limits<T>::lowest(), (std::numeric_limits<T>::max)(), bits)) return false;
      into = static_cast<T>(bits);
    } else if constexpr (std::is_class_v<T> && requires(std::string_view text) { T(text).substr(0); }) {
      if (cell_.tag != detail::Tag::string) return false;
      into = T(cell_.text());
    } else {
      if constexpr (requires(std::string_view text) {
                      requires !std::is_aggregate_v<T>;
                      T(text);
                    }) {
        if (cell_.tag == detail::Tag::string) {
          into = T(cell_.text());
          return true;
        }
      }
      return fill(*detail::type_of<T>(), &into);
    }
    return true;
  }

  // These are static so that the Value can stay in registers.
  static bool to_integer(detail::Cell cell, std::int64_t lowest, std::uint64_t highest, std::uint64_t& bits);
  /// A missing Cell with the start of the key in its bits, for the error. The key itself may be a temporary.
  static detail::Cell missing_key(detail::Cell owner, std::string_view key);
  static void report_misread(detail::Cell cell, const detail::EventSite* site, detail::Run* run);

  [[nodiscard]] bool fill(const detail::TypeInfo& type, void* object) const;

  detail::Cell cell_;
  // Either leads to the rules, which know the game's types. An error goes to the call if there is one.
  const detail::EventSite* site_ = nullptr;
  detail::Run* run_ = nullptr;
};

std::ostream& operator<<(std::ostream& out, Value value);

}  // namespace sutra
