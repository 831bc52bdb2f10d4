// Behaviors that come and go at run time.
#include <algorithm>
#include <cmath>

#include "agent/clock.hpp"
#include "execute/parts.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

/// Kept as the time plus 1, so that 0 is never.
void set_deadline(Run& run, const Part& behavior, std::int64_t duration) {
  store_time(run.words + behavior.word + words::until, duration < 0 ? 0 : run.now() + duration + 1);
}

void remove(Run& run, const Part& behavior) {
  exit_part(run, behavior);
  run.words[behavior.word] = part_detached;
}

void forget_detached(Run& run) {
  if (AgentHeap* heap = Inside::heap(*run.agent)) {
    std::erase_if(heap->attached,
                  [](const Instance& instance) { return !is_active(*instance.part, instance.words.data()); });
  }
}

std::string_view id_of(const Run& run, const Part& behavior) {
  if (&behavior != behavior.top) return behavior.id;
  const auto attached = attached_to(*run.agent);
  return std::find_if(attached.begin(), attached.end(),
                      [&run](const Instance& each) { return each.key == run.instance; })
      ->id;
}

/// Says whether it found the id: among the block's own behaviors first, then further in.
bool detach_within(Run& run, const Part& part, std::string_view id) {
  const bool here = !each_behavior(run, part, [&](const Part& behavior) {
    if (id_of(run, behavior) != id) return true;
    remove(run, behavior);
    return false;
  });
  if (here || !each_behavior(run, part, [&](const Part& behavior) { return !detach_within(run, behavior, id); }))
    return true;
  const Part* state = current_state(part, run.words);
  return state != nullptr && detach_within(run, *state, id);
}

const Part* find_behavior(Run& run, const Request& request) {
  const Where at = request.site != nullptr ? request.site->where : Where();
  const auto& behaviors = run.program->behaviors;
  const Part* found = request.site != nullptr && request.site->program == run.program ? request.target : nullptr;
  if (const auto named = behaviors.find(request.name); found == nullptr && named != behaviors.end())
    found = named->second;
  if (found == nullptr) {
    run.report(unknown_behavior(*run.program, request.name, at));
    return nullptr;
  }
  if (found->refusal != nullptr) {
    for (const Diagnostic& reason : *found->refusal) run.report(reason);
    return nullptr;
  }
  const auto& declared = found->block->options;
  const bool fine =
      (found->native != nullptr && declared.empty()) || each_member(request.data, [&](std::string_view key, Cell) {
        if (!declared.contains(key))
          run.report(make_diagnostic(at,
                                     cat("the behavior ", in_quotes(request.name), " has no option ", in_quotes(key)),
                                     R"(declare it in its "options")"));
        return declared.contains(key);
      });
  return fine ? found : nullptr;
}

}  // namespace

Diagnostic unknown_behavior(const Compiled& program, std::string_view name, Where at) {
  Names names;
  for (const auto& [known, part] : program.behaviors) names.push_back(known);
  return make_diagnostic(at, cat("there is no behavior named ", in_quotes(name)), suggest_or_list(name, names));
}

Request attach_request(std::string_view behavior, const Attachment& how) {
  const bool timed = how.seconds && !std::isnan(*how.seconds);
  return {
      .does = Request::Does::attach, .name = behavior, .id = how.id, .duration = timed ? to_flicks(*how.seconds) : -1};
}

void attach(Run& run, const Request& request) {
  const Part* behavior = find_behavior(run, request);
  const Part& root = run.program->root;
  if (behavior == nullptr || !is_active(root, run.words)) return;
  const std::string_view id = request.id.empty() ? request.name : request.id;
  const bool is_new = each_behavior(run, root, [&](const Part& present) {
    if (id_of(run, present) == id) set_deadline(run, present, request.duration);
    return id_of(run, present) != id;
  });
  if (!is_new) return;

  auto& attached = heap_of(*run.agent).attached;
  const std::uint32_t key = attached.empty() ? 1 : attached.back().key + 1;
  const InstanceScope inside(run, attached.emplace_back(Instance{key, behavior, std::string(id),
                                                                 std::vector<std::uint32_t>(behavior->end_word)}));
  if (size_of(request.data) > 0) hold(*run.agent, run.slot(behavior->word)).options = KeptValue(request.data);
  set_deadline(run, *behavior, request.duration);
  enter_part(run, *behavior);
}

void detach(Run& run, std::string_view id) {
  if (!run.program->plain && detach_within(run, run.program->root, id)) forget_detached(run);
}

void detach_expired(Run& run) {
  bool any = false;
  each_behavior(run, run.program->root, [&](const Part& behavior) {
    const std::int64_t until = load_time(run.words + behavior.word + words::until);
    if (until == 0 || run.now() + 1 < until) return true;
    remove(run, behavior);
    return any = true;
  });
  if (any) forget_detached(run);
}

}  // namespace sutra::detail
