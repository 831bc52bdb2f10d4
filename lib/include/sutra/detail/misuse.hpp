#pragma once

namespace sutra::detail {

/// For a callback that frees what its own call is standing on. Going on would corrupt memory, and a destructor has no
/// result to give, so this is the one way in which the library ends a program.
[[noreturn]] void end_for_misuse(const char* what, const char* fix);

}  // namespace sutra::detail
