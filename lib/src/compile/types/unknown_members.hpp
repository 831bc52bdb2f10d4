// The members that the rules name and an expected struct does not have.
#pragma once

#include <set>

#include "compile/types/expected.hpp"
#include "program/terms.hpp"

namespace sutra::detail {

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

  /// Notes the use if the owner lacks its key.
  void need(Expected owner, const Use& use);
  /// Notes the path that a `has` or a `??` asks about.
  void ask_about(const Term& path);
  void report_to(Report& report) const;

 private:
  struct Unknown {
    ShapeId owner;
    Use use;
  };

  const Shapes& shapes_;
  std::vector<Unknown> unknown_;
  std::set<const Term*> asked_;
};

}  // namespace sutra::detail
