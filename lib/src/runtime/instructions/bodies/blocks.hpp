// States and behaviors.
#pragma once

#include "runtime/agent/blocks.hpp"
#include "runtime/instructions/body.hpp"

namespace sutra::detail {

SUTRA_BODY(is_active) { return Exit::by_test(f.words[i.a] >= block_first_entry); }
SUTRA_BODY(after_is_up) { return Exit::by_test(computed_time_is_up(f.run, subject<CompiledTransition>(f, i))); }

SUTRA_BODY(transition) {
  take_transition(f.run, subject<CompiledTransition>(f, i));
  f.find_distances_again();
  return Exit::next;
}

SUTRA_BODY(try_transitions) {
  take_due_transition(f.run, subject<CompiledBlock>(f, i));
  return Exit::straight;
}

SUTRA_BODY(call_behavior) {
  call_behavior(f.run, subject<CompiledBlock>(f, i), i.kind_as<Hook>(), i.a);
  return Exit::straight;
}

SUTRA_BODY(detach_expired) {
  const AgentMemory* memory = f.run.agent != nullptr ? Inside::memory(*f.run.agent) : nullptr;
  if (SUTRA_SELDOM(memory != nullptr && f.run.now() >= memory->next_expiry)) detach_expired(f.run);
  return Exit::straight;
}

SUTRA_INLINE bool has_attached(const Run& run) { return run.agent != nullptr && has_attached(*run.agent); }

SUTRA_BODY(has_attached) { return Exit::by_test(has_attached(f.run)); }

SUTRA_BODY(tick_attached) {
  if (has_attached(f.run)) f.status |= tick_attached(f.run, i.kind_as<Phase>());
  return Exit::straight;
}

SUTRA_BODY(pass_attached) {
  f.status |= has_attached(f.run) ? succeeded : 0U;
  return Exit::straight;
}

SUTRA_BODY(offer_attached) { return Exit::by_test(has_attached(f.run) && offer_attached(f.run, i.a)); }

}  // namespace sutra::detail
