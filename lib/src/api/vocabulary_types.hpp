// The game's types as a vocabulary spells them. A struct that a pointer or a handle leads to is listed once, under
// "types", so that types may lead to each other.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include <sutra/data.hpp>
#include <sutra/json_text.hpp>
#include "base/report.hpp"
#include "bindings/made_types.hpp"

namespace sutra::detail {

template <class F>
void each_item(const JsonText& json, F visit) {
  for (std::size_t i = 0; i < json.size(); ++i) visit(json[i]);
}

class TypeWriter {
 public:
  explicit TypeWriter(const Shapes& shapes) : shapes_(shapes) {}

  [[nodiscard]] Literal type(const TypeInfo* info);
  /// The handles, and the structs with getters that `type` has not met. They shape the bytecode of any rules.
  [[nodiscard]] Literal other_types();
  /// Those that `type` has referred to. It does not exist if there are none.
  [[nodiscard]] Literal listed_types();

 private:
  Literal spelling(const Shape& shape);
  /// Marks a type that is spelt as an earlier one is.
  Literal told_apart(const Shape& shape, Literal spelt);
  Literal record(const Shape& shape);
  Literal listed(const Shape& shape);
  Literal link(const Shape& shape);
  /// With no address, that of a new one. It does not exist for what a vocabulary cannot give.
  Literal plain_value(const Shape& shape, const void* address) const;
  Literal first_values(const Shape& shape) const;

  const Shapes& shapes_;
  std::vector<const TypeInfo*> open_;
  std::vector<const TypeInfo*> listed_;
  std::map<std::string, std::vector<const Shape*>> spelt_alike_;
  std::set<const Shape*> met_;
};

/// A check judges rules as the game would. A scenario also runs them, on structs that have no unbound members.
/// Compiling gives the game's own bytecode, from types that are laid out as the game's are, and of which no object can
/// be made.
enum class Purpose : std::uint8_t { checking, running, compiling };

/// The types of one vocabulary. They must outlive all rules and objects that use them.
class VocabularyTypes {
 public:
  VocabularyTypes(const JsonText& listed, Purpose purpose, Report& report);
  VocabularyTypes(const VocabularyTypes&) = delete;
  VocabularyTypes& operator=(const VocabularyTypes&) = delete;
  ~VocabularyTypes() = default;

  [[nodiscard]] const TypeInfo* read(const JsonText& json, Report& report);
  /// A struct of which only the size is known. Null if not even that is.
  [[nodiscard]] const TypeInfo* opaque(const JsonText& json);
  /// Lays out the structs that have been read, and names their fields in `shapes`.
  void finish(Report& report);

  /// Whether the two are one type of the game's. A vocabulary spells a struct out in each place that holds one.
  [[nodiscard]] bool are_alike(const TypeInfo* a, const TypeInfo* b) const;
  /// The fields of a new struct that are not zero or empty.
  [[nodiscard]] JsonText first_values(const TypeInfo* type) const;

  Shapes shapes;

 private:
  struct Struct {
    MadeType* type;
    JsonText written;
    std::vector<const TypeInfo*> fields{};
    enum class Layout : std::uint8_t { none, begun, done } layout = Layout::none;
  };

  MadeType& make(const JsonText& json);
  void make_enum(MadeType& made, const JsonText& json);
  const TypeInfo* handle(const JsonText& json, Report& report);
  void read_fields(Struct& owner, Report& report);
  [[nodiscard]] bool lay_out(Struct& owner, std::size_t depth);

  Purpose purpose_;
  std::deque<MadeType> types_;
  std::map<const TypeInfo*, Struct> structs_;
  std::vector<const TypeInfo*> listed_;
  std::map<std::string, const TypeInfo*, std::less<>> handles_;
  std::map<std::string, const TypeInfo*> spellings_;  // The first type that was read from each.
  std::map<const TypeInfo*, const TypeInfo*> spelt_as_;
};

}  // namespace sutra::detail
