// What to do about a mistake: a sentence for people, and repairs for tools.
//
// A repair says what to change, such as "add this member", and not which bytes. So the stage that finds a mistake needs
// no knowledge of layout or comments, and no game links the code that has it. `tools/workspace/repairs` turns a repair
// into splices of the file, and leaves out one that does not fit what stands at its place.
#pragma once

#include "base/source.hpp"

namespace sutra::detail {

/// Whether `check --fix` applies a repair, and what it then tells the user.
enum class RepairEffect : std::uint8_t {
  choice,          // It is a guess, or it hides or deletes something. Only a person may pick it.
  keeps_result,    // The rules go on doing what they did.
  changes_result,  // What the rules did was the fault.
};

struct RepairStep {
  enum class Kind : std::uint8_t {
    word,            // `first` becomes `second`.
    bytes,           // `first` becomes `second`, in text that is not yet JSON.
    token,           // It becomes `first`.
    key,             // It becomes `first`.
    value,           // It becomes the JSON `first`.
    around_value,    // `first` goes before it, and `second` after it.
    call_of_part,    // `first` is the function.
    call_of_whole,   // `first` is the function.
    add_member,      // `first` is the key, and `second` the JSON.
    add_definition,  // The same, under the root's key `table`.
    remove,
  };

  Kind kind;
  std::string first{};
  std::string second{};
  std::string table{};
  std::optional<std::uint32_t> offset{};  // Without one, the step is at the diagnostic's own place.
};

struct Repair {
  std::string title;
  std::vector<RepairStep> steps;
  RepairEffect effect = RepairEffect::choice;

  /// Moves it to another place in the diagnostic's file.
  [[nodiscard]] Repair at(SourcePos place) &&;
  /// Both as one repair. They must not touch the same text.
  [[nodiscard]] Repair with(Repair other, std::string title_of_both) &&;
};

/// What a `Diagnostic` carries. The likeliest comes first.
struct Repairs {
  std::vector<Repair> all;
};

namespace repair {

/// The word may be a whole key or string, one step of a path, or a name in an expression.
[[nodiscard]] Repair respell(std::string_view word, std::string_view meant);
/// For a mistake in the JSON itself. `written` may be empty.
[[nodiscard]] Repair replace_bytes(std::string_view written, std::string_view text);
/// The word or sign of an expression that starts at the place.
[[nodiscard]] Repair replace_token(std::string_view text);
[[nodiscard]] Repair replace_key(std::string_view key);
[[nodiscard]] Repair replace_value(std::string_view json);
/// Makes the value `{ "key": value }`, as for `$expr` or `then`. `more` is JSON for further members.
[[nodiscard]] Repair wrap_value(std::string_view key, std::string_view more = {});
/// The part of an expression that a diagnostic at this place is about: a name or path, or an operator with its
/// operands.
[[nodiscard]] Repair wrap_part_in_call(std::string_view function);
/// A whole expression. The place may be in its string, at the `{"$expr": …}` or the number, or at the key of either.
[[nodiscard]] Repair wrap_in_call(std::string_view function);
/// To the innermost object at the place.
[[nodiscard]] Repair add_member(std::string_view key, std::string_view json);
/// Under a key of the root, such as `conditions` or `variables`.
[[nodiscard]] Repair define(std::string_view table, std::string_view name, std::string_view json);
/// The member of an object or the item of a list. `name` is for the title.
[[nodiscard]] Repair remove(std::string_view name);
/// Puts `x-` before the key.
[[nodiscard]] Repair make_note(std::string_view key);

}  // namespace repair

/// For example `Advice("write base(health)").changing(repair::wrap_part_in_call("base"))`.
struct Advice {
  Advice() = default;
  Advice(std::string sentence) : text(std::move(sentence)) {}
  Advice(const char* sentence) : text(sentence) {}
  Advice(std::string_view sentence) : text(sentence) {}

  /// Each adds a repair. `check --fix` applies the first that is not merely offered.
  [[nodiscard]] Advice offering(Repair repair) &&;
  [[nodiscard]] Advice keeping(Repair repair) &&;
  [[nodiscard]] Advice changing(Repair repair) &&;

  std::string text;
  std::vector<Repair> repairs;
};

/// The diagnostic with this as its fix.
[[nodiscard]] Diagnostic advised(Diagnostic diagnostic, Advice advice);

}  // namespace sutra::detail
