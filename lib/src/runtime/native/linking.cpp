#include "runtime/native/linking.hpp"

#include "base/inside.hpp"
#include "program/portable_code.hpp"
#include "program/routines.hpp"

namespace sutra::detail {

namespace {

NativeFunction find_function(std::span<const NativeCode> codes, std::uint64_t hash) {
  for (const NativeCode& code : codes) {
    const std::span<const NativeRoutine> all = Inside::routines(code);
    const auto found = std::partition_point(all.begin(), all.end(), [hash](auto one) { return one.hash < hash; });
    if (found != all.end() && found->hash == hash) return found->function;
  }
  return nullptr;
}

}  // namespace

void link_native(const CompiledProgram& program, std::span<const NativeCode> codes) {
  if (codes.empty()) return;
  for (const NamedRoutine& each : routines_of(program)) {
    for (const PortableCode& form : native_forms(program, *each.routine)) {
      if (each.routine->native.get() == nullptr) each.routine->native.set(find_function(codes, form.hash()));
    }
  }
}

}  // namespace sutra::detail
