// RuleSet: rules compiled to C++.
#include "api/engine.hpp"
#include "program/routines.hpp"
#include "runtime/native/linking.hpp"
#include "tools/native/source_writer.hpp"

namespace sutra {

using namespace detail;  // NOLINT(google-build-using-namespace): this file is the bridge to it.

Result<std::string> RuleSet::to_cpp(std::string_view name) {
  if (Result<> compiled = engine_->compile(); !compiled) return std::move(compiled).diagnostics();
  SourceWriter writer;
  writer.add(*engine_->newest());
  return writer.finish(name);
}

void RuleSet::use_native(const NativeCode& code) {
  engine_->native_codes.push_back(code);
  for (const CompiledProgram* program : {engine_->program.get(), engine_->newest()}) {
    if (program != nullptr) link_native(*program, {&code, 1});
  }
}

bool RuleSet::runs_native() { return interpreted_parts().empty(); }

std::vector<std::string> RuleSet::interpreted_parts() {
  if (engine_->current() == nullptr) return {"tree"};
  std::set<std::string> names;
  for (NamedRoutine& each : routines_of(*engine_->newest())) {
    if (each.routine->native.get() == nullptr) names.insert(std::move(each.name));
  }
  return {names.begin(), names.end()};
}

}  // namespace sutra
