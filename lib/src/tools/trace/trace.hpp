// What a Tracer holds. Most ticks repeat the last one with other values, so each distinct mark is kept once, with gaps
// for its values, and a call is a few runs of marks and the values that fill them.
#pragma once

#include <sutra/tracer.hpp>
#include <unordered_map>

#include "runtime/observer.hpp"
#include "tools/explain/outline.hpp"
#include "tools/trace/values.hpp"

namespace sutra::detail {

/// In a mark's text, a value's index stands between two of these. All other text there has its controls escaped.
inline constexpr char gap_sign = '\x01';

/// One thing that happened in a call.
struct Mark {
  /// `same` is a write that changed nothing, and `item` is that of a round of an `each`.
  enum class Is : std::uint8_t { node, block, handler, transition, event, write, error, input, same, score, item };

  Is is = Is::node;
  std::uint32_t number = 0;  // Of the node, part, handler or way; for the rest, of their task, state or node.
  Status status = failure;
  std::optional<bool> held{};         // Of an `if` or a way.
  std::string text{};                 // Why a condition held or did not; or the event, the write or the error.
  std::string name{};                 // Of an action or an emit, or the path of a state that is entered.
  SourcePos place{};                  // Of the comparison that decided.
  std::vector<std::string> checks{};  // Each comparison, with the values that it read.
};

struct TracedProgram {
  ProgramRef program;
  std::vector<std::array<std::uint64_t, 3>> counts{};  // By number: reached, held, did not hold.
  std::set<const CompiledBlock*> attached{};
  std::deque<Mark> marks{};
  std::unordered_map<std::string, std::uint32_t> mark_numbers{};
  std::uint64_t serial = 0;
  std::uint64_t calls_before = 0;  // How many the trace had when it first met these rules.
};

struct TracedCall {
  CallKind kind = CallKind::tick;
  std::uint64_t tick = 0;
  std::shared_ptr<TracedProgram> rules{};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> runs{};  // The first of some marks, and how many.
  std::vector<std::string> values{};
  /// The numbers of the blocks and nodes that are under way afterwards. Nothing if there is no agent to tell.
  std::optional<std::vector<std::uint32_t>> active{};
  std::optional<SeenChanges> seen{};  // Since the entity's last call that has any.
  std::uint64_t serial = 0;
};

struct TracedEntity {
  std::deque<TracedCall> calls{};
  std::uint64_t ticks = 0;
  std::size_t ticks_kept = 0;
  Seen first_seen{};  // Before the first of the calls.
  Seen last_seen{};
  std::vector<std::string> inputs{};  // What was done to it since its last call, which the next call notes.
  std::string refusal{};              // Of a load, if its calls have noted one.
};

struct TraceState {
  std::size_t keep = 0;
  std::uint64_t entity = 0;
  std::optional<std::uint64_t> tick{};
  std::vector<std::shared_ptr<TracedProgram>> programs{};
  /// The coverage of the rules that no kept call ran, with one item for each place however many versions had it.
  std::map<std::string, Reach> retired{};
  std::map<std::uint64_t, TracedEntity> entities{};
  std::uint64_t calls_made = 0;
  std::uint64_t programs_seen = 0;
  /// The values to keep with each call. It may be empty.
  Function<Seen(const CompiledProgram& program, const Agent* agent, Subject subject)> inspect{};
};

void add_mark(TracedCall& call, Mark mark);
/// With their values filled in, or with those left out.
[[nodiscard]] std::vector<Mark> marks_of(const TracedCall& call, bool with_values = true);
/// Lets go of the versions of the rules that no kept call ran, but for their coverage.
void retire_unused_rules(TraceState& trace);

[[nodiscard]] std::string write_trace(const TraceState& trace);
[[nodiscard]] Literal write_item(const OutlineItem& item);
/// The members `marks` and `calls` of a trace, for the calls after the one with this serial.
/// `index_of` gives what a call names its rules by.
[[nodiscard]] std::string write_calls(const TraceState& trace, std::uint64_t after, bool with_serials,
                                      const Function<std::uint64_t(const TracedProgram&)>& index_of);

/// Why something did not happen in an entity's last tick.
struct Absence {
  std::vector<std::string> reasons;  // As `Tracer::why_not` gives them.
  std::vector<std::string> causes;   // The same with no tick and no values, so that two ticks can be compared.
};

[[nodiscard]] Absence absence_of(const TraceState& trace, std::string_view name);

/// What kept the node, state or transition of this number from running in the call. Empty if it ran.
[[nodiscard]] std::vector<std::string> reasons_against(const TracedCall& call, std::uint32_t number);

}  // namespace sutra::detail
