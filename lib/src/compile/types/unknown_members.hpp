// The members that the rules name and an expected struct does not have, and the same for an enum's names.
#pragma once

#include <set>

#include "compile/types/expected.hpp"
#include "program/terms.hpp"

namespace sutra::detail {

/// Whether the key is nearly one of the struct's fields, and no struct has it.
[[nodiscard]] bool is_misspelt_field(const Shapes& shapes, Expected owner, std::string_view key);

/// A subtree is judged once for each caller, and may serve several types. So a member is unknown only if no caller has
/// it.
class UnknownMembers {
 public:
  struct Use {
    std::string_view key;
    std::string_view owner_name;
    SourcePos place;
    const Path* path;
    const Term* read = nullptr;  // Null for a write.
  };

  explicit UnknownMembers(const Shapes& shapes) : shapes_(shapes) {}

  void note_use(Expected owner, const Use& use);
  /// Of the two sides of a `==` or a `!=`, whose parts have their `expected`.
  void note_equality(const Term& member, const Term& name, const Path* path);
  /// Notes the path that a `has` or a `??` asks about.
  void ask_about(const Term& path);
  void report_to(Report& report) const;

 private:
  struct Unknown {
    Expected owner;
    Use use;
  };
  /// Where a use is written.
  using Spot = std::tuple<const SourceText*, std::uint32_t, std::string_view, std::string_view>;

  [[nodiscard]] static Spot spot_of(const Use& use);
  void report_one(const Shape& owner, const Use& use, Report& report) const;

  const Shapes& shapes_;
  std::vector<Unknown> unknown_;
  std::vector<Spot> known_;
  std::set<const Term*> asked_;
};

}  // namespace sutra::detail
