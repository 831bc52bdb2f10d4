// Finds a number that may have a fraction, where the game wants an integer. Cutting it would turn a drain of 0.01 into
// one of 1, so the rules must say how it is rounded. Where a value's type is not known, a tick finds the fraction.
#pragma once

#include <map>

#include "program/program.hpp"

namespace sutra::detail {

class Fractions {
 public:
  /// The program has been resolved. The shapes are its own, and perhaps more.
  Fractions(const CompiledProgram& program, const Shapes& shapes) : program_(program), shapes_(shapes) {}

  /// `taker` is what takes the value as this shape, and `repair` cuts the value as a whole.
  void check(const Term& value, ShapeId shape, const Path* path, std::string_view taker, const Repair& repair,
             Report& report);
  /// The same for each value of a node's data.
  void check_data(const EventSite& site, const TypeInfo& type, Report& report);

 private:
  [[nodiscard]] bool may_have_fraction(const Term& term);
  [[nodiscard]] bool judge(const Term& term);
  [[nodiscard]] bool is_given_fraction(const void* holder);
  void find_givers();

  const CompiledProgram& program_;
  const Shapes& shapes_;
  std::map<const void*, bool> known_;                              // By term, variable or attribute.
  std::optional<std::multimap<const void*, const Term*>> givers_;  // What each variable and attribute is given.
  std::size_t depth_ = 0;
};

}  // namespace sutra::detail
