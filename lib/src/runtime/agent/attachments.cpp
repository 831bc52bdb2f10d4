// Behaviors that come and go at run time.
#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/blocks.hpp"
#include "runtime/agent/options.hpp"
#include "runtime/instructions/interpreter.hpp"

namespace sutra::detail {
namespace {

/// Kept as the time plus 1, so that 0 is never.
void set_deadline(Run& run, const CompiledBlock& behavior, std::int64_t duration) {
  store_time(run.words + behavior.word + words::until, duration < 0 ? 0 : run.now() + duration + 1);
  if (duration < 0) return;
  std::int64_t& next = Inside::memory(*run.agent)->next_expiry;
  next = std::min(next, run.now() + duration);
}

void remove(Run& run, const CompiledBlock& behavior) {
  exit_block(run, behavior);
  run.words[behavior.word] = block_detached;
}

/// INT64_MAX for never.
std::int64_t expiry_of(const CompiledBlock& behavior, const std::uint32_t* words) {
  const std::int64_t until = load_time(words + behavior.word + words::until);
  return until != 0 ? until - 1 : INT64_MAX;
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
  for (const PoolOffset key : AttachedList::of(*run.agent)) known.push_back(Instance(*run.agent, key).id());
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
  Cell options = options_of(*run.agent, run.instance, present, run.scratch);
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
  if (changed) {
    request.data = run.access().freeze(options, SIZE_MAX).value_or(request.data);
    if (present.native != nullptr || !present.looks_up_options) return false;
    set_options(*run.agent, run.instance, present, request.data);
    invalidate_attributes(*run.agent);
  }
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
  if (replaces) forget_detached(*run.agent);
  const InstanceScope inside(run, add_instance(*run.agent, *behavior, id));
  if (size_of(rest.data) > 0) set_options(*run.agent, run.instance, *behavior, rest.data);
  set_deadline(run, *behavior, rest.duration);
  enter_block(run, *behavior);
}

void detach(Run& run, const Request& request) {
  if (run.program->plain) return;
  if (detach_within(run, run.program->root, request.name))
    forget_detached(*run.agent);
  else if (request.site == nullptr)  // The compiler has judged those of the rules.
    refuse_slip(run, request.name);
}

void detach_expired(Run& run) {
  std::int64_t next = INT64_MAX;
  each_behavior(run, run.program->root, [&](const CompiledBlock& behavior, std::string_view) {
    if (const std::int64_t expiry = expiry_of(behavior, run.words); expiry <= run.now())
      remove(run, behavior);
    else
      next = std::min(next, expiry);
    return true;
  });
  forget_detached(*run.agent);
  Inside::memory(*run.agent)->next_expiry = next;
}

void forget_detached(Agent& agent) {
  AttachedList::erase_if(agent, [&agent](PoolOffset key) {
    const Instance instance(agent, key);
    if (is_active(*instance.block, instance.words)) return false;
    // An exception may have kept it from ever being entered.
    drop_options(agent, key, *instance.block);
    release(agent, key);
    return true;
  });
}

unsigned tick_attached(Run& run, Phase phase) {
  unsigned status = 0;
  for (const PoolOffset key : AttachedList::of(*run.agent)) {
    const Instance instance(*run.agent, key);
    if (SUTRA_SELDOM(!is_active(*instance.block, instance.words))) continue;
    const Routine& routine = run.code_of(*instance.block).lists[phase];
    if (SUTRA_USUALLY(routine.code->op == Opcode::end)) {
      status |= routine.code->status;
      continue;
    }
    const InstanceScope inside(run, instance);
    status |= static_cast<unsigned>(execute(run, routine));
  }
  return status;
}

bool offer_attached(Run& run, Channel channel) {
  for (const PoolOffset key : AttachedList::of(*run.agent)) {
    const Instance instance(*run.agent, key);
    const auto& handlers = run.code_of(*instance.block).handlers;
    const auto found = std::lower_bound(handlers.begin(), handlers.end(), channel,
                                        [](const HandlerCode& each, Channel event) { return each.event < event; });
    if (found == handlers.end() || found->event != channel || !is_active(*instance.block, instance.words)) continue;
    const InstanceScope inside(run, instance);
    execute(run, found->offer);
    if (run.queue.consumed) return true;
  }
  return false;
}

}  // namespace sutra::detail
