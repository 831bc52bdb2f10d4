// Emits nodes. A node never gives a status: it goes on to one of three places.
#pragma once

#include <forward_list>

#include "compile/emit/routine_builder.hpp"

namespace sutra::detail {

struct Outcomes {
  Target on_success;
  Target on_failure;
  Target on_running;

  /// All go on at the label, and the status gathers what they were.
  [[nodiscard]] static Outcomes gathered(Label next) { return {{next, succeeded}, next, {next, is_running}}; }
  [[nodiscard]] static Outcomes ignored(Label next) { return {next, next, next}; }
  [[nodiscard]] Target of(Status status) const {
    if (status == running) return on_running;
    return status == success ? on_success : on_failure;
  }
};

// nodes.cpp
void emit_node(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_list(RoutineBuilder& out, CompiledNodes nodes, const Outcomes& to);
/// The children of a list or the `then` side of an `if`, of which the first may lead the rest.
void emit_then(RoutineBuilder& out, const CompiledNode& owner, CompiledNodes nodes, const Outcomes& to);

// composites.cpp
void emit_branch(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
/// A sequence goes on while its children succeed, and a selector while they fail.
void emit_in_turn(RoutineBuilder& out, const CompiledNode& node, Status goes_on, const Outcomes& to);
void emit_parallel(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);

void emit_each(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);

// timers.cpp
/// `again` is the status that brings another round.
void emit_rounds(RoutineBuilder& out, const CompiledNode& node, Status again, const Outcomes& to);
void emit_wait(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_timeout(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_cooldown(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);

void emit_every(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_limit(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_await(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);

// scopes.cpp
void emit_subtree(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
/// Gives back the memory of the variables of a node that has ended.
void emit_end_of_variables(RoutineBuilder& out, const CompiledNode& node);
void emit_finally(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
/// What a `finally` does when it is halted, with no tick around it.
void emit_cleanup(RoutineBuilder& out, const Cleanup& cleanup);

// effects.cpp
void emit_action(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_task(RoutineBuilder& out, const CompiledNode& node, const Outcomes& to);
void emit_request(RoutineBuilder& out, const CompiledNode& node, RequestKind kind, const Outcomes& to);

// options.cpp
/// Computes a subtree's options, and binds each to its registers. The innermost is in front.
[[nodiscard]] std::forward_list<Local> emit_options(RoutineBuilder& out, const CompiledNode& node);

/// The same for the options that a `finally` reads when it is halted, with no tick around it.
[[nodiscard]] std::forward_list<Local> emit_kept_options(RoutineBuilder& out, const Cleanup& cleanup);

// writes.cpp
/// Computes every value, then writes them all or none.
void emit_writes(RoutineBuilder& out, std::span<const PropertyWrite> writes, Target then);

/// Gives the variable its first value.
void emit_beginning(RoutineBuilder& out, const CompiledVariable& variable, const Path* path, bool unless_begun);

/// Lets several outcomes share some code. They all come to the present place, and `part` sends each on its way.
class Join {
 public:
  explicit Join(RoutineBuilder& out)
      : outcomes{out.label(), out.label(), out.label()}, out_(out), status_(out.allocate()) {}

  void gather(std::initializer_list<Status> statuses);
  void part(const Outcomes& to);

  Outcomes outcomes;

 private:
  RoutineBuilder& out_;
  Register status_;
};

// A node sets its mark as it starts, and clears it as it ends, so that running on costs nothing.

/// Outcomes that lead to `emit_endings`, but for running.
[[nodiscard]] Outcomes endings(RoutineBuilder& out, const Outcomes& to);
void emit_endings(RoutineBuilder& out, const CompiledNode& node, const Outcomes& endings, const Outcomes& to);
/// Clears the mark, and goes on.
void emit_ending(RoutineBuilder& out, const CompiledNode& node, Target then);
void emit_halt(RoutineBuilder& out, const CompiledNode& node);
/// What follows, up to the label that it gives, is done only on entry.
[[nodiscard]] Label if_idle(RoutineBuilder& out, const CompiledNode& node);
/// Sets the mark, and binds that label.
void set_running(RoutineBuilder& out, const CompiledNode& node, Label begun);

[[nodiscard]] bool can_run(CompiledNodes nodes);

}  // namespace sutra::detail
