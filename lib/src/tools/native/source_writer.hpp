// Rules as a C++ source file, which defines one NativeCode.
#pragma once

#include <map>

#include "program/portable_code.hpp"
#include "program/program.hpp"

namespace sutra::detail {

class SourceWriter {
 public:
  /// The most instructions in one function.
  static constexpr std::size_t longest_function = 500;

  /// Adds a function for each routine, unless it has one for the same bytecode already.
  void add(const CompiledProgram& program, std::size_t longest = longest_function);
  /// One function. The `remark` follows the name in its comment.
  void add(const PortableCode& form, const Routine& routine, std::string_view name, std::string_view remark = {},
           std::size_t longest = longest_function);
  /// An error if the name is not one that C++ allows.
  [[nodiscard]] Result<std::string> finish(std::string_view name) const;

 private:
  std::map<std::uint64_t, std::string> names_;  // Of the functions, by hash.
  std::string functions_;
};

}  // namespace sutra::detail
