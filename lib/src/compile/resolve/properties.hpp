// Paths, for reading and for writing. In a struct, a path becomes an offset as far as it can.
#pragma once

#include "compile/resolve/term_builder.hpp"

namespace sutra::detail {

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
  [[nodiscard]] PropertyWrite write(std::string_view key, SourcePos place, const Term* written, bool is_default);

 private:
  [[nodiscard]] const Term* struct_property(Root root, PropertyPath steps, std::string_view whole, SourcePos place);
  [[nodiscard]] const Field* find_field(ShapeId owner, std::string_view name, SourcePos place);
  void use_field(const Field& field, bool written);
  [[nodiscard]] PropertyPath keep(const Names& steps);
  void check_struct_write(PropertyWrite& made, bool is_default);

  ResolveContext& context_;
  TermBuilder& terms_;
  std::map<std::string, const PropertyRead*> json_reads_;
};

}  // namespace sutra::detail
