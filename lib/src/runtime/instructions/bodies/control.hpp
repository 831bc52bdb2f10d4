// Jumps, the status, and calls of other routines.
#pragma once

#include "runtime/instructions/body.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {

SUTRA_BODY(end) { return Exit::end; }
SUTRA_BODY(jump) { return Exit::next; }
SUTRA_BODY(begin_list) { return f.give(i, make_integer(std::exchange(f.status, 0))); }

SUTRA_BODY(end_list) {
  return Exit::by_entry(
      static_cast<unsigned>(status_of(std::exchange(f.status, static_cast<unsigned>(f.r.integer(i.a))))));
}

SUTRA_BODY(call_condition) {
  f.locate();
  const Status result = execute_with_scratch(f.run, subject<Routine>(f, i));
  return result == running ? Exit::failed : Exit::by_test(result == success);
}

SUTRA_BODY(give) {
  f.run.value = f.r.cell(i.a);
  return Exit::straight;
}

SUTRA_BODY(take) { return f.give(i, f.run.value); }

SUTRA_BODY(mark_scratch) {
  store_as(f.memory.at(i.a), f.run.scratch.mark());
  return Exit::straight;
}

SUTRA_BODY(release_scratch) {
  f.run.scratch.release(*std::launder(static_cast<const Arena::Mark*>(f.memory.at(i.a))));
  return Exit::straight;
}

SUTRA_BODY(probe) {
  tell_observer(f.run, i, f.pool[i.k], f.memory);
  return Exit::straight;
}

}  // namespace sutra::detail
