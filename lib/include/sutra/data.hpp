// Pieces of a rule, written in C++: data in braces, expressions and comparisons.
#pragma once

#include <initializer_list>
#include <sutra/detail/callback.hpp>
#include <sutra/json_text.hpp>

namespace sutra {

/// Any JSON value, on its way into the rules. Braces follow nlohmann::json: a list of `{"key", value}` pairs is an
/// object, and any other is an array. Only the library reads one.
class Literal {
 public:
  Literal() = default;
  Literal(std::nullptr_t) : scalar_(detail::make_cell(detail::Tag::null)) {}
  Literal(const char* text) : Literal(std::string(text)) {}
  Literal(std::string_view text) : Literal(std::string(text)) {}
  Literal(std::string text) : scalar_(detail::make_cell(detail::Tag::string)), text_(std::move(text)) {}
  template <class Number>
  requires std::is_arithmetic_v<Number> Literal(Number number) : scalar_(detail::make_number(number)) {}
  template <std::same_as<nlohmann::json> Json>
  Literal(const Json& copied) : Literal(Value(copied)) {}
  Literal(Value value);
  Literal(const JsonText& json);
  Literal(std::initializer_list<Literal> items) { assign(std::vector<Literal>(items)); }

  /// An array, even if it is empty or its items look like pairs.
  [[nodiscard]] static Literal list(std::vector<Literal> items = {});
  [[nodiscard]] static Literal object();

  /// Adds an item to an array, or a member to an object.
  Literal& add(Literal item);
  Literal& add(std::string_view key, Literal value);

  [[nodiscard]] bool exists() const { return scalar_.tag != detail::Tag::missing || callback_ != nullptr; }

 protected:
  void assign(std::vector<Literal> items);
  void assign(detail::Callback callback);

 private:
  friend struct detail::Inside;
  detail::Cell scalar_;  // For a string, an array or an object, only its tag.
  std::string text_;
  std::string key_;
  std::vector<Literal> items_;
  std::shared_ptr<const detail::Callback> callback_;
};

/// A callback with the name that `explain` and exports show for it.
template <class F>
struct Named {
  std::string name;
  F callable;
};

template <class F>
[[nodiscard]] Named<F> named(std::string name, F callable) {
  return {std::move(name), std::move(callable)};
}

/// A Literal that may hold the game's callbacks at any depth, as conditions or as computed values.
template <class Entity, class Game>
class Data : public Literal {
 public:
  Data() = default;
  template <class T>
  requires(std::is_convertible_v<const T&, Literal> && !std::is_same_v<T, Data>) Data(const T& value)
      : Literal(value) {}
  Data(std::initializer_list<Data> items) { assign(std::vector<Literal>(items.begin(), items.end())); }
  template <class F>
  requires(!std::is_same_v<F, Data> && detail::Callable<F>) Data(F callable) {
    assign(detail::make_query<Entity, Game>(std::move(callable)));
  }
  template <class F>
  Data(Named<F> named) {
    detail::Callback callback = detail::make_query<Entity, Game>(std::move(named.callable));
    callback.name = std::move(named.name);
    assign(std::move(callback));
  }
};

/// `{"$expr": text}`: a value that is computed each time it is used.
[[nodiscard]] Literal expr(std::string_view text);

/// A comparison, or several joined by `&&`, `||` and `!`.
class Comparison : public Literal {
 public:
  explicit Comparison(Literal written) : Literal(std::move(written)) {}

  [[nodiscard]] Comparison operator&&(const Literal& other) const;
  [[nodiscard]] Comparison operator||(const Literal& other) const;
  [[nodiscard]] Comparison operator!() const;
};

/// The left side of a comparison in Sutra.js's `op` form: `sutra::property("health") < 50`. It has Sutra.js's meaning,
/// so a key that JSON lacks counts as 0. In the expression `"health < 50"`, that is an error.
class Property {
 public:
  Property(std::string_view key, std::string_view path) : key_(key), path_(path) {}

  Comparison operator==(const Literal& value) const { return compare("equals", value); }
  Comparison operator!=(const Literal& value) const { return compare("notEquals", value); }
  Comparison operator<(const Literal& value) const { return compare("lessThan", value); }
  Comparison operator<=(const Literal& value) const { return compare("lessThanOrEqual", value); }
  Comparison operator>(const Literal& value) const { return compare("greaterThan", value); }
  Comparison operator>=(const Literal& value) const { return compare("greaterThanOrEqual", value); }

 private:
  [[nodiscard]] Comparison compare(std::string_view op, const Literal& value) const;

  std::string key_;
  std::string path_;
};

[[nodiscard]] inline Property property(std::string_view path) { return {"property", path}; }
[[nodiscard]] inline Property game_property(std::string_view path) { return {"gameProperty", path}; }

}  // namespace sutra
