// Conditions and values with their names resolved. A comparison object and an expression become the same Terms.
// Bytecode is emitted from them, and errors, traces and the lint describe the rules by them.
#pragma once

#include "base/source.hpp"
#include "bindings/access.hpp"
#include "language/builtins.hpp"

namespace sutra::detail {

enum class Root : std::uint8_t { entity, game, event, variable };

/// A property of the entity or the game state.
struct PropertyRead {
  static constexpr std::uint32_t cache_slots = 64;

  Root root = Root::entity;
  ShapeId shape = no_shape;
  std::uint32_t offset = 0;  // In a struct.
  // In JSON:
  std::uint32_t slot = cache_slots;  // Where a call remembers what it found, if there is room.
  std::string_view whole{};          // A key scalars like the whole path, which wins.
  PropertyPath steps{};
  std::string_view name{};  // The steps with dots between them, after any `game.`.
};

struct GameCall {
  const Callback* callback = nullptr;
  ShapeId result = no_shape;
  std::span<const ShapeId> parameters{};
};

/// What each kind keeps in `detail` is in brackets.
enum class TermKind : std::uint8_t {
  constant,
  number,  // A plain numeric field [PropertyRead].
  read,    // Any other property [PropertyRead].
  member,  // `value` is the key, and `which` its KeyForm [the Field that it is, or is likely to be].
  index,
  local,     // A loop's item, a modifier's `value`, or a subtree's computed option [what identifies it].
  variable,  // [CompiledVariable]
  option,    // Its part is the default [the behavior's CompiledBlock].
  event,
  clock,
  attribute,       // [CompiledAttribute]
  attribute_base,  // Of a derived one [CompiledAttribute].
  list,
  object,  // `value` has its keys.
  minus,
  arithmetic,  // If its type is `number`, it refuses points.
  choice,
  fallback,  // `??`
  builtin,   // [of `ready`, the word of its cooldown]
  loop,      // [what identifies its item]
  call,      // `value` is the node's id [GameCall].
  apply,     // A function in the file: its arguments, and last its body [the local that stands for each argument].
  // These give booleans.
  test,  // Its part is the comparison that it stands for [FieldTest].
  comparison,
  contains,  // [the `any` of comparisons that does the same, if there is one]
  has,       // `which` is 1 for `== null`, which holds where `has` does not.
  in_state,  // [StateQuery]
  all,
  any,
  negation,
  named,
};

/// How the key of a `member` is written, which decides what it gives if that key is not there.
enum class KeyForm : std::uint8_t {
  dot,       // Null in a list or a C++ map, and else missing.
  brackets,  // Null.
  property,  // Missing, which Sutra.js's comparisons read as 0.
  base,      // As `dot`, but it reads a `sutra::Attribute` without its modifiers.
};

enum class Clock : std::uint8_t { time, dt, tick };

/// What an author can be told of a value before the rules run.
enum class StaticType : std::uint8_t { unknown, flag, number, text, list, object };

struct Term {
  TermKind op = TermKind::constant;
  std::uint8_t which = 0;  // Which comparator, operation, function or clock.
  StaticType type = StaticType::unknown;
  bool typed = false;     // Its type comes from C++, so a clash is an error when the rules compile.
  bool loose = false;     // A comparison in Sutra.js's form, which converts its sides.
  bool shared = false;    // A named condition that means the same wherever it is used.
  bool optional = false;  // It is, or is read through, an optional or a pointer.
  std::uint16_t height = 1;
  ShapeId shape = no_shape;
  ShapeId expected = no_shape;  // The struct or handle that it is inferred to be, unless it is null.
  std::uint32_t weight = 1;     // The terms in it, up to a cap.
  std::span<const Term* const> parts{};
  Cell value{};
  const void* detail = nullptr;
  const Term* source = nullptr;  // Of the local for an argument or an option: what it is given.
  SourcePos place{};
  std::string_view text{};  // As written; of `named`, the name.

  template <class T>
  [[nodiscard]] const T& as() const {
    return *static_cast<const T*>(detail);
  }
  [[nodiscard]] const Term& operator[](std::size_t index) const { return *parts[index]; }
  [[nodiscard]] bool is_constant() const { return op == TermKind::constant; }
  [[nodiscard]] bool is_condition() const { return op >= TermKind::test; }
  [[nodiscard]] Comparator comparator() const { return static_cast<Comparator>(which); }
  [[nodiscard]] Arithmetic arithmetic() const { return static_cast<Arithmetic>(which); }
  [[nodiscard]] KeyForm key_form() const { return static_cast<KeyForm>(which); }
  [[nodiscard]] Builtin builtin() const { return static_cast<Builtin>(which); }
};

/// A list in the rules so short that looking through it is not counted as work.
[[nodiscard]] inline bool is_short_list(const Term& term) {
  constexpr std::size_t most_items = 16;
  return term.is_constant() && term.value.tag == Tag::list && term.value.size <= most_items;
}

/// The type that it is sure to have on every tick, if that is a number, a boolean or text.
[[nodiscard]] StaticType certain_type(const Term& term);
/// The value with a gap, which any type accepts, for each part that is computed.
[[nodiscard]] Cell outline(const Term& term, Arena& arena);
[[nodiscard]] StaticType static_type_of(Cell cell);
/// What a variable of the type holds if it has no first value.
[[nodiscard]] Cell blank_value(StaticType type);
/// Such as "a number".
[[nodiscard]] std::string_view describe(StaticType type);

[[nodiscard]] inline const Term& unnamed(const Term& term) {
  return term.op == TermKind::named ? unnamed(term[0]) : term;
}

}  // namespace sutra::detail
