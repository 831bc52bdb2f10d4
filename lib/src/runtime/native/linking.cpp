#include "runtime/native/linking.hpp"

#include "base/inside.hpp"
#include "program/portable_code.hpp"
#include "program/routines.hpp"

namespace sutra::detail {

void link_native(const CompiledProgram& program, std::span<const NativeCode> codes) {
  if (codes.empty()) return;
  for (const NamedRoutine& each : routines_of(program)) {
    if (each.routine->native.get() != nullptr) continue;
    const std::uint64_t hash = PortableCode(*each.routine).hash();
    for (const NativeCode& code : codes) {
      const std::span<const NativeRoutine> all = Inside::routines(code);
      const auto found = std::partition_point(all.begin(), all.end(), [hash](auto one) { return one.hash < hash; });
      if (found != all.end() && found->hash == hash) each.routine->native.set(found->function);
    }
  }
}

}  // namespace sutra::detail
