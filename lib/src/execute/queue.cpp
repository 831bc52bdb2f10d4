#include "execute/queue.hpp"

#include <algorithm>

#include "agent/clock.hpp"
#include "execute/evaluate.hpp"
#include "execute/parts.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

/// A copy of the object with one value changed or added.
Cell with_value(Cell owner, Steps steps, Cell value, Arena& arena) {
  if (steps.empty()) return value;
  if (const auto index = owner.tag == Tag::list ? parse_index(steps.front()) : std::nullopt;
      index && *index < owner.size) {
    const auto items = arena.copy_array(items_of(owner));
    items[*index] = with_value(items[*index], steps.subspan(1), value, arena);
    return make_list(items);
  }
  const auto old = owner.tag == Tag::object ? members_of(owner) : std::span<const Member>();
  const auto place =
      std::find_if(old.begin(), old.end(), [&](const Member& member) { return member.key >= steps.front(); });
  const bool there = place != old.end() && place->key == steps.front();
  const auto members = arena.make_array<Member>(old.size() + (there ? 0 : 1));
  const auto changed = std::copy(old.begin(), place, members.begin());
  *changed = {steps.front(), with_value(there ? place->value : Cell(), steps.subspan(1), value, arena)};
  std::copy(place + (there ? 1 : 0), old.end(), changed + 1);
  return make_object(members);
}

std::size_t bytes_of(Cell cell, std::size_t depth = 0) {
  std::size_t bytes = sizeof(Cell) + (cell.tag == Tag::string ? cell.size : 0);
  if (is_scalar(cell) || depth > limits::depth) return bytes;
  for (std::size_t i = 0; is_list(cell) && i < size_of(cell); ++i) bytes += bytes_of(item_of(cell, i), depth + 1);
  each_member(cell,
              [&](std::string_view key, Cell value) { return (bytes += key.size() + bytes_of(value, depth + 1)) > 0; });
  return bytes;
}

std::string describe(const Request& request) {
  constexpr std::array<std::string_view, 6> verbs{"emit ", "send ", "goto ", "attach ", "detach ", "goto "};
  return cat(verbs[static_cast<std::size_t>(request.does)], request.name);
}

SUTRA_NOINLINE void refuse_endless(Run& run, const Request& request) {
  std::vector<std::string> loop{describe(request)};
  for (const Request* cause = request.cause; cause != nullptr; cause = cause->cause) {
    loop.push_back(describe(*cause));
    if (loop.back() == loop.front()) break;
  }
  std::reverse(loop.begin(), loop.end());
  const std::string limit = request.chain > limits::queue_chain
                                ? cat(grouped(limits::queue_chain), " requests in a chain")
                                : cat(grouped(limits::queue_entries), " requests in one call");
  run.report(make_diagnostic(request.site != nullptr ? request.site->where : Where(),
                             cat("these rules do not settle within ", limit, ": ", join(loop, " -> ")),
                             "break the loop with a condition, or put a wait in it"));
}

void deliver(Run& run, const Request& request) {
  Channel channel = request.state;
  if (request.does == Request::Does::emit && request.site != nullptr) {
    channel = request.site->action;
    fire(run, *request.site, request.data);
  } else if (request.does == Request::Does::emit) {
    channel = run.program->channels.find(request.name);
    fire(run,
         {.program = run.program, .kind = EventKind::emit, .channel = channel, .action = channel, .name = request.name},
         request.data);
  }
  if (channel != other_channel) handle_event(run, channel, request.data);
}

}  // namespace

std::optional<Cell> Queue::keep(Cell data, Where at) {
  const bool had_room = bytes <= limits::queue_bytes;
  bytes += had_room ? bytes_of(data) : 0;
  const auto kept =
      bytes <= limits::queue_bytes ? Access(run.program->bindings.shapes, arena).freeze(data, SIZE_MAX) : std::nullopt;
  if (!kept && had_room) {
    run.report(make_diagnostic(at,
                               cat("the events of one call hold more than the limit of ", grouped(limits::queue_bytes),
                                   " bytes or ", grouped(limits::depth), " levels of data"),
                               "send less with each event"));
  }
  return kept;
}

void Queue::push(const Request& request) {
  // One more than the limit is kept, so that the drain can say what is wrong.
  if (++count > limits::queue_entries + 1) return;
  const bool fixed = request.site != nullptr && request.data.address == request.site->data.address;
  const auto data = fixed ? request.data : keep(request.data, request.site != nullptr ? request.site->where : Where());
  if (!data) return;
  Request* kept = arena.make(request);
  kept->data = *data;
  kept->cause = current;
  kept->chain = current != nullptr ? current->chain + 1 : 1;
  (first == nullptr ? first : last->next) = kept;
  last = kept;
}

void Queue::drop_gotos_of(const Part& ended) {
  for (Request* request = first; request != nullptr; request = request->next) {
    if (request->does == Request::Does::go_to && request->asker == &ended && request->instance == run.instance)
      request->does = Request::Does::dropped;
  }
}

void Queue::drain(bool announce) {
  for (std::size_t done = 0;; ++done) {
    if (first == nullptr && announce && !run.program->attributes.empty()) announce_attributes(run);
    if (first == nullptr) break;
    current = std::exchange(first, first->next);
    if (current->chain > limits::queue_chain || done >= limits::queue_entries) {
      refuse_endless(run, *current);
      first = nullptr;
      break;
    }
    carry_out(run, *current);
  }
  current = nullptr;
  count = 0;
}

void Queue::change_event(Steps steps, Cell value) {
  if (const auto kept = keep(value, {{}, run.path})) event = with_value(event, steps, *kept, arena);
}

Transition carry_out(Run& run, const Request& request) {
  switch (request.does) {
    case Request::Does::emit:
    case Request::Does::send: deliver(run, request); break;
    case Request::Does::go_to: return go_to(run, request);
    case Request::Does::attach: attach(run, request); break;
    case Request::Does::detach: detach(run, request.name); break;
    case Request::Does::dropped: break;
  }
  return Transition::taken;
}

Status run_request(Run& run, const Unit& unit) {
  Queue& queue = *run.queue;
  if (unit.kind == Kind::consume) {
    queue.consumed = true;
    return success;
  }
  const ArenaScope scope(run.scratch);
  const auto data = compute_data(run, *unit.site);
  if (!data) return failure;
  Request request{.name = unit.site->name,
                  .id = unit.site->id,
                  .data = *data,
                  .duration = unit.amount,
                  .site = unit.site,
                  .target = static_cast<const Part*>(unit.detail),
                  .state = unit.split,
                  .asker = queue.part,
                  .instance = run.instance};
  if (unit.term != nullptr) {
    const auto seconds = measure(run, *unit.term, unit.path);
    if (!seconds) return failure;
    request.duration = to_flicks(*seconds);
  }
  if (unit.kind == Kind::go_to) request.does = Request::Does::go_to;
  if (unit.kind == Kind::attach) request.does = Request::Does::attach;
  if (unit.kind == Kind::detach) request.does = Request::Does::detach;
  queue.push(request);
  return success;
}

}  // namespace sutra::detail
