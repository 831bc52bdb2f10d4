// Public classes keep their parts private and name this one friend, so their headers list none of the library's
// insides.
#pragma once

#include <span>
#include <sutra/tracer.hpp>

namespace sutra::detail {

struct Inside {
  // Literal
  static auto& scalar(auto& literal) { return literal.scalar_; }
  static auto& text(auto& literal) { return literal.text_; }
  static auto& key(auto& literal) { return literal.key_; }
  static auto& items(auto& literal) { return literal.items_; }
  static auto& callback(auto& literal) { return literal.callback_; }
  // JsonText
  static auto& source(auto& json) { return json.source_; }
  static auto& syntax(auto& json) { return json.syntax_; }
  // Event and TickReport
  static auto& site(auto& event) { return *event.site_; }
  static auto& conditions(auto& report) { return report.conditions_; }
  static auto& actions(auto& report) { return report.actions_; }
  static auto& old_rules(auto& report) { return report.old_rules_; }
  // Agent
  static auto& program(auto& agent) { return agent.program_; }
  static auto& memory(auto& agent) { return agent.memory_; }
  static auto& core(auto& agent) { return agent.core_; }
  // Task
  static bool read_data(const auto& task, void* object) { return task.read_data(object); }
  static void give_outputs(const auto& task, const void* object, auto status) { task.give_outputs(object, status); }
  // NativeCode
  static auto routines(const auto& code) { return std::span(code.routines_, code.count_); }
  // RuleSet
  static auto& engine(auto& rules) { return *rules.engine_; }
  // Value, Function and Probe
  static auto cell(const auto& value) { return value.cell_; }
  static void* target(const auto& function) { return function.target_.get(); }
  static auto pointer(const auto& function) { return function.pointer_; }
  static TickReport* report(const Probe& probe) { return probe.report_; }
  static Tracer* tracer(const Probe& probe) { return probe.tracer_; }
  // EventStore and Tracer
  static auto& shared_state(auto& tracer) { return tracer.state_; }
  static auto& state(auto& holder) { return *holder.state_; }
};

}  // namespace sutra::detail
