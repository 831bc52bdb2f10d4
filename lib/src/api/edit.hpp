#pragma once

#include "api/engine.hpp"

namespace sutra::detail {

/// Reads pieces that C++ gives, and keeps the definitions that they bring until it is known that they are good.
class Edit {
 public:
  explicit Edit(Engine& engine);

  /// A piece that does not exist if the literal cannot be part of a rule.
  [[nodiscard]] JsonRef piece(const Literal& literal);
  /// The same, but a string is JSON text.
  [[nodiscard]] JsonRef piece_or_text(const Literal& literal);
  [[nodiscard]] bool fine() const { return !report.has_errors(); }
  /// If all is well, makes the definitions and marks the rules as changed.
  Result<> finish();
  /// The same for an edit of nodes, which has told the rules' `ids` of those that it brings.
  Result<> finish_keeping_ids();
  /// Takes back the conditions that reading has brought, so that the same piece can be read again.
  void rewind();
  /// `finish` for a call with no result: its mistakes wait for the next compile.
  void finish_quietly() { engine_.source.mistakes.add(finish().diagnostics()); }

  Report report;
  Reader reader;

 private:
  Engine& engine_;
  std::size_t made_up_names_;
  std::vector<std::pair<std::string, std::shared_ptr<const Callback>>> conditions_;
};

/// Reports the mistakes in a condition that no later definition could mend.
void check_condition(const ConditionPointer& condition, std::string_view name, Report& report);

}  // namespace sutra::detail
