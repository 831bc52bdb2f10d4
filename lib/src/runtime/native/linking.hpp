#pragma once

#include <span>

#include "program/program.hpp"

namespace sutra::detail {

/// Gives each routine the native code that was written from the same bytecode, if there is any.
void link_native(const CompiledProgram& program, std::span<const NativeCode> codes);

}  // namespace sutra::detail
