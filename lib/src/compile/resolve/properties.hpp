// Paths, for reading and for writing. In a struct, a path becomes an offset as far as it can.
#pragma once

#include "compile/resolve/term_builder.hpp"

namespace sutra::detail {

/// Where a write goes, with its names looked up.
struct Destination {
  Root root = Root::entity;
  const CompiledVariable* variable = nullptr;
  Names steps{};
  Terms keys{};              // For each step, what computes it, or null.
  std::string_view whole{};  // A key of a JSON object that wins over the steps, if the object has it.
  std::string_view written{};
  SourcePos place{};

  void add(std::string_view step, const Term* key = nullptr) {
    steps.push_back(step);
    keys.push_back(key);
  }
};

class PropertyResolver {
 public:
  PropertyResolver(ResolveContext& context, TermBuilder& terms) : context_(context), terms_(terms) {}

  // properties.cpp
  [[nodiscard]] const Term* property(Root root, PropertyPath steps, std::string_view whole, SourcePos place);
  /// The field itself, even if it is an attribute.
  [[nodiscard]] const Term* stored_property(Root root, PropertyPath steps, std::string_view whole, SourcePos place);
  [[nodiscard]] const Term* members(const Term* owner, PropertyPath steps, SourcePos place);
  [[nodiscard]] const Term* option(PropertyPath steps, SourcePos place);
  [[nodiscard]] const Term* clock(PropertyPath steps, SourcePos place);

  // writes.cpp
  [[nodiscard]] PropertyWrite write(const Destination& to, const Term* value, bool is_default = false);

 private:
  [[nodiscard]] const Term* struct_property(Root root, PropertyPath steps, std::string_view whole, SourcePos place);
  /// `is_bare`: the name stands first in its path, where a variable could.
  [[nodiscard]] const Field* find_field(ShapeId owner, std::string_view name, SourcePos place, bool is_bare);
  /// Of an owner whose type is not known: the field of that name in what a handle leads to, which saves a search.
  [[nodiscard]] const Field* likely_field(std::string_view name) const;
  void use_field(const Field& field, bool written);
  [[nodiscard]] std::string_view name_of(Root root, PropertyPath steps);
  [[nodiscard]] PropertyPath keep(const Names& steps);
  void check_struct_write(PropertyWrite& made, bool is_default);
  void check_struct_value(const PropertyWrite& made, ShapeId shape);
  void check_variable_write(PropertyWrite& made);

  ResolveContext& context_;
  TermBuilder& terms_;
  std::map<std::string, const PropertyRead*> json_reads_;
};

}  // namespace sutra::detail
