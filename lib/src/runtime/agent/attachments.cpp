// Behaviors that come and go at run time.
#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

/// Kept as the time plus 1, so that 0 is never.
void set_deadline(Run& run, const CompiledBlock& behavior, std::int64_t duration) {
  store_time(run.words + behavior.word + words::until, duration < 0 ? 0 : run.now() + duration + 1);
  run.core().attached = Attached::unknown;
}

void remove(Run& run, const CompiledBlock& behavior) {
  exit_block(run, behavior);
  run.words[behavior.word] = block_detached;
}

void forget_detached(Run& run) {
  run.core().attached = Attached::unknown;
  if (AgentHeap* heap = Inside::heap(*run.agent)) {
    std::erase_if(heap->attached,
                  [](const Instance& instance) { return !is_active(*instance.block, instance.words.data()); });
  }
}

bool has_expired(const CompiledBlock& behavior, const std::uint32_t* words, std::int64_t now) {
  const std::int64_t until = load_time(words + behavior.word + words::until);
  return until != 0 && now + 1 >= until && is_active(behavior, words);
}

SUTRA_NOINLINE void remove_expired(Run& run) {
  each_behavior(run, run.program->root, [&](const CompiledBlock& behavior, std::string_view) {
    if (has_expired(behavior, run.words, run.now())) remove(run, behavior);
    return true;
  });
  forget_detached(run);
}

/// Says whether it found the id: among the block's own behaviors first, then further in.
bool detach_within(Run& run, const CompiledBlock& block, std::string_view id) {
  const bool here = !each_behavior(run, block, [&](const CompiledBlock& behavior, std::string_view own) {
    if (own != id) return true;
    remove(run, behavior);
    return false;
  });
  if (here || !each_behavior(run, block, [&](const CompiledBlock& behavior, std::string_view) {
        return !detach_within(run, behavior, id);
      }))
    return true;
  const CompiledBlock* state = current_state(block, run.words);
  return state != nullptr && detach_within(run, *state, id);
}

/// It is no mistake to detach what is not there, since its time may have run out. But a misspelt id never is there.
void refuse_slip(Run& run, std::string_view id) {
  if (run.program->behaviors.contains(id)) return;
  Names known;
  for (const Instance& instance : attached_to(*run.agent)) known.push_back(instance.id);
  for (const CompiledBlock* block : run.program->blocks) {
    if (block->id == id) return;
    if (!block->id.empty()) known.push_back(block->id);
  }
  if (const auto meant = slip_for(id, known)) {
    run.report(
        {.message = cat("there is no behavior ", in_quotes(id), " to detach"), .fix = did_you_mean(id, *meant).text});
  }
}

const CompiledBlock* find_behavior(Run& run, const Request& request) {
  const Where at = request.site != nullptr ? request.site->where : Where();
  const auto& behaviors = run.program->behaviors;
  const CompiledBlock* found =
      request.site != nullptr && request.site->program == run.program ? request.target : nullptr;
  if (const auto named = behaviors.find(request.name); found == nullptr && named != behaviors.end())
    found = named->second;
  if (found == nullptr) {
    run.report(unknown_behavior(*run.program, request.name, at));
    return nullptr;
  }
  const auto declared = found->option_names;
  const bool fine =
      (found->native != nullptr && declared.empty()) || each_member(request.data, [&](std::string_view key, Cell) {
        const bool known = std::binary_search(declared.begin(), declared.end(), key);
        if (!known)
          run.report(make_diagnostic(at,
                                     cat("the behavior ", in_quotes(request.name), " has no option ", in_quotes(key)),
                                     R"(declare it in its "options")"));
        return known;
      });
  return fine ? found : nullptr;
}

/// Gives an active behavior the time and the options of a second `attach`. False if it cannot take new options as it
/// is, as a C++ behavior cannot. The request then has all that its replacement needs, in the scratch memory.
bool renew(Run& run, const CompiledBlock& present, Request& request) {
  const Held* held = find_held(*run.agent, run.slot(present.word));
  Cell options = held != nullptr ? held->options.cell() : Cell();
  if (!is_object(options) && present.given_options != nullptr && present.given_options->is_constant())
    options = present.given_options->value;
  bool changed = false;
  each_member(request.data, [&](std::string_view key, Cell value) {
    const Cell before = member_of(options, key);
    if (before.tag == value.tag && equal_whole(run.program->bindings.shapes, before, value) == true) return true;
    options = with_value(options, {&key, 1}, value, run.scratch);
    return changed = true;
  });
  // One that the rules `use` is there for good.
  if (present.top != &present) request.duration = -1;
  if (changed && (present.native != nullptr || !present.looks_up_options)) {
    request.data = run.access().freeze(options, SIZE_MAX).value_or(request.data);
    return false;
  }
  if (changed) hold(*run.agent, run.slot(present.word)).options = KeptValue(options);
  if (present.top == &present) set_deadline(run, present, request.duration);
  return true;
}

}  // namespace

Diagnostic unknown_behavior(const CompiledProgram& program, std::string_view name, Where at) {
  Names names;
  for (const auto& [known, block] : program.behaviors) names.push_back(known);
  return make_diagnostic(at, cat("there is no behavior named ", in_quotes(name)), suggest_or_list(name, names));
}

Request attach_request(std::string_view behavior, const Attachment& how) {
  const bool timed = how.seconds && !std::isnan(*how.seconds);
  return {
      .does = Request::Does::attach, .name = behavior, .id = how.id, .duration = timed ? to_flicks(*how.seconds) : -1};
}

void attach(Run& run, const Request& request) {
  const CompiledBlock* behavior = find_behavior(run, request);
  const CompiledBlock& root = run.program->root;
  if (behavior == nullptr || !is_active(root, run.words)) return;
  const std::string_view id = request.id.empty() ? request.name : request.id;
  const ArenaScope scope(run.scratch);
  Request rest = request;
  bool carries_on = false;
  bool replaces = false;
  each_behavior(run, root, [&](const CompiledBlock& present, std::string_view own) {
    if (own != id) return true;
    carries_on = present.name == behavior->name && present.written == behavior->written && renew(run, present, rest);
    replaces = !carries_on;
    if (replaces) remove(run, present);
    return false;
  });
  if (carries_on) return;
  if (replaces) forget_detached(run);

  auto& attached = heap_of(*run.agent).attached;
  const std::uint32_t key = attached.empty() ? 1 : attached.back().key + 1;
  const InstanceScope inside(run, attached.emplace_back(Instance{key, behavior, std::string(id),
                                                                 std::vector<std::uint32_t>(behavior->end_word)}));
  if (size_of(rest.data) > 0) hold(*run.agent, run.slot(behavior->word)).options = KeptValue(rest.data);
  set_deadline(run, *behavior, rest.duration);
  enter_block(run, *behavior);
}

void detach(Run& run, const Request& request) {
  if (run.program->plain) return;
  if (detach_within(run, run.program->root, request.name))
    forget_detached(run);
  else if (request.site == nullptr)  // The compiler has judged those of the rules.
    refuse_slip(run, request.name);
}

void detach_expired(Run& run) {
  // A tick begins here. An attribute will soon want these, and each is a wait for memory.
  if (const AgentHeap* heap = Inside::heap(*run.agent)) {
    SUTRA_PREFETCH(heap->modifiers.data());
    SUTRA_PREFETCH(heap->held.data());
  }
  const std::int64_t now = run.now();
  bool any = false;
  bool timed = false;
  const auto look_at = [&](const CompiledBlock& behavior, const std::uint32_t* words) {
    timed = timed || load_time(words + behavior.word + words::until) != 0;
    any = any || has_expired(behavior, words, now);
  };
  for (const CompiledBlock& used : run.program->root.use) look_at(used, run.words);
  for (const Instance& each : attached_to(*run.agent)) look_at(*each.block, each.words.data());
  if (!timed) run.core().attached = attached_to(*run.agent).empty() ? Attached::none : Attached::lasting;
  if (any) remove_expired(run);
}

unsigned tick_attached(Run& run, Phase phase) {
  unsigned status = 0;
  for (Instance& instance : attached_to(*run.agent)) {
    const InstanceScope inside(run, instance);
    const Routine& routine = run.code_of(*instance.block).lists[phase];
    if (is_active(*instance.block, run.words))
      status |= static_cast<unsigned>(routine.code != nullptr ? execute(run, routine) : success);
  }
  return status;
}

bool offer_attached(Run& run, Channel channel) {
  for (Instance& instance : attached_to(*run.agent)) {
    const auto& handlers = run.code_of(*instance.block).handlers;
    const auto found = std::lower_bound(handlers.begin(), handlers.end(), channel,
                                        [](const HandlerCode& each, Channel event) { return each.event < event; });
    if (found == handlers.end() || found->event != channel || !is_active(*instance.block, instance.words.data()))
      continue;
    const InstanceScope inside(run, instance);
    execute(run, found->offer);
    if (run.queue.consumed) return true;
  }
  return false;
}

}  // namespace sutra::detail
