// A counted reference to a compiled program.
#pragma once

#include <sutra/fwd.hpp>
#include <utility>

namespace sutra::detail {

class ProgramRef {
 public:
  ProgramRef() = default;
  explicit ProgramRef(const CompiledProgram* program);
  ProgramRef(const ProgramRef& other) : ProgramRef(other.program_) {}
  ProgramRef(ProgramRef&& other) noexcept : program_(std::exchange(other.program_, nullptr)) {}
  ProgramRef& operator=(ProgramRef other) noexcept {
    std::swap(program_, other.program_);
    return *this;
  }
  ~ProgramRef();

  [[nodiscard]] const CompiledProgram* get() const { return program_; }
  const CompiledProgram* operator->() const { return program_; }

 private:
  const CompiledProgram* program_ = nullptr;
};

}  // namespace sutra::detail
