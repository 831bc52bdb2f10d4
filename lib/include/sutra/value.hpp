#pragma once

#include <compare>
#include <iosfwd>
#include <limits>
#include <string>
#include <sutra/detail/cell.hpp>
#include <sutra/fwd.hpp>

namespace sutra {

/// A read-only view of an action's data or of a JSON entity. It never allocates and never throws: a key that is
/// not there gives a missing value, which compares as 0, just as it does in a rule.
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
  explicit Value(detail::Cell cell, const detail::EventSite* site = nullptr) : cell_(cell), site_(site) {}

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool exists() const { return cell_.tag != detail::Tag::missing; }

  /// The number of items of a list or keys of an object, else 0.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value operator[](std::string_view key) const {
    return Value(detail::quick_member_of(cell_, key), site_);
  }
  [[nodiscard]] Value operator[](std::size_t index) const;

  /// The value as a number, `bool`, `std::string_view` or `std::string`; `fallback` if it is not one or does not fit.
  /// Data, a variable or an argument can also be had as any type that the rules know: a bound struct, an enum, a
  /// handle or a list. A JSON entity and a behavior's options cannot.
  template <class T>
  [[nodiscard]] T as(T fallback = {}) const {
    if constexpr (std::is_same_v<T, bool>) {
      return cell_.tag == detail::Tag::boolean ? cell_.integer() != 0 : fallback;
    } else if constexpr (std::is_floating_point_v<T>) {
      return cell_.is_number() ? static_cast<T>(cell_.to_double()) : fallback;
    } else if constexpr (std::is_integral_v<T>) {
      std::uint64_t bits = 0;
      const bool fits = to_integer(std::numeric_limits<T>::lowest(), (std::numeric_limits<T>::max)(), bits);
      return fits ? static_cast<T>(bits) : fallback;
    } else if constexpr (std::is_class_v<T> && requires(std::string_view text) { T(text).substr(0); }) {
      return cell_.tag == detail::Tag::string ? T(cell_.text()) : fallback;
    } else {
      if constexpr (requires(std::string_view text) {
                      requires !std::is_aggregate_v<T>;
                      T(text);
                    }) {
        if (cell_.tag == detail::Tag::string) return T(cell_.text());
      }
      fill(*detail::type_of<T>(), &fallback);
      return fallback;
    }
  }

  /// False for a missing value, `null`, `false`, 0 and "".
  explicit operator bool() const;

  /// An owning copy. The caller includes <nlohmann/json.hpp>.
  SUTRA_JSON_LAYOUT [[nodiscard]] nlohmann::json to_json() const;
  /// JSON text on one line.
  [[nodiscard]] std::string to_string() const;

  /// These follow the rule format, so a C++ condition and a JSON one agree.
  bool operator==(Value other) const;
  std::partial_ordering operator<=>(Value other) const;

 private:
  friend struct detail::Inside;
  bool to_integer(std::int64_t lowest, std::uint64_t highest, std::uint64_t& bits) const;

  /// It leaves the object as it is if the value does not fit.
  void fill(const detail::TypeInfo& type, void* object) const;

  detail::Cell cell_;
  const detail::EventSite* site_ = nullptr;  // It leads to the rules, which know the game's types.
};

std::ostream& operator<<(std::ostream& out, Value value);

}  // namespace sutra
