#include "runtime/agent/queue.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runtime/agent/attributes.hpp"
#include "runtime/agent/handlers.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/values.hpp"

namespace sutra::detail {
namespace {

std::uint64_t bytes_of(Cell cell, std::size_t depth = 0) {
  std::uint64_t bytes = sizeof(Cell) + (cell.tag == Tag::string ? cell.size : 0);
  if (is_scalar(cell) || depth > limits::depth) return bytes;
  for (std::size_t i = 0; is_list(cell) && i < size_of(cell); ++i) bytes += bytes_of(item_of(cell, i), depth + 1);
  each_member(cell,
              [&](std::string_view key, Cell value) { return (bytes += key.size() + bytes_of(value, depth + 1)) > 0; });
  return bytes;
}

/// The same for flat data.
std::uint64_t flat_bytes(Cell data) {
  std::uint64_t bytes = sizeof(Cell);
  for (const Member& member : members_of(data)) bytes += member.key.size() + sizeof(Cell);
  return bytes;
}

std::string describe(const Request& request) {
  switch (request.does) {
    case Request::Does::emit: return cat("emit ", request.name);
    case Request::Does::send: return cat("send ", request.name);
    case Request::Does::attach: return cat("attach ", request.name);
    case Request::Does::detach: return cat("detach ", request.name);
    case Request::Does::set_variable: return cat("set ", request.name);
    case Request::Does::go_to:
    case Request::Does::dropped: break;
  }
  return cat("goto ", request.name);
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

SUTRA_NOINLINE Channel fire_by_name(Run& run, const Request& request) {
  const Channel channel = run.sink->channels->find(request.name);
  fire(run,
       {.program = run.program, .kind = EventKind::emit, .channel = channel, .action = channel, .name = request.name},
       request.data);
  return channel;
}

void deliver(Run& run, const Request& request) {
  Channel channel = request.channel;
  if (request.does == Request::Does::emit && request.site != nullptr) {
    channel = request.site->action;
    fire(run, *request.site, request.data);
  } else if (request.does == Request::Does::emit) {
    channel = fire_by_name(run, request);
  }
  if (run.code->events.empty() || !is_active(run.program->root, run.words)) return;
  const Override event(run.queue.event, request.data);
  handle_event(run, channel);
}

}  // namespace

std::optional<Cell> Queue::keep(Run& run, Cell data, Where at) {
  used_ = true;
  const bool had_room = bytes_ <= limits::queue_bytes;
  bytes_ += had_room ? bytes_of(data) : 0;
  const auto kept = bytes_ <= limits::queue_bytes
                        ? Access(run.program->bindings.shapes, arena_, run.game).freeze(data, SIZE_MAX)
                        : std::nullopt;
  if (!kept && had_room) {
    run.report(make_diagnostic(at,
                               cat("the events of one call hold more than the limit of ", grouped(limits::queue_bytes),
                                   " bytes or ", grouped(limits::depth), " levels of data"),
                               "send less with each event"));
  }
  return kept;
}

void Queue::push(Run& run, const Request& request) {
  used_ = true;
  // One more than the limit is kept, so that the drain can say what is wrong.
  if (++count_ > limits::queue_entries + 1) return;
  const EventSite* site = request.site;
  Cell data = request.data;
  if (site == nullptr || data.bits != site->data.bits) {
    const std::uint64_t after = site != nullptr && is_flat(data) ? bytes_ + flat_bytes(data) : UINT64_MAX;
    if (after <= limits::queue_bytes) {
      // The keys of a node's data are the rules' own, and outlive the call.
      bytes_ = after;
      data = make_object(arena_.copy_array(members_of(data)));
    } else if (const auto copy = keep(run, data, site != nullptr ? site->where : Where())) {
      data = *copy;
    } else {
      return;
    }
  }
  Request* kept = arena_.make(request);
  kept->data = data;
  kept->cause = current_;
  kept->chain = current_ != nullptr ? current_->chain + 1 : 1;
  (first_ == nullptr ? first_ : last_->next) = kept;
  last_ = kept;
}

std::size_t Queue::size() const {
  std::size_t size = 0;
  for (const Request* request = first_; request != nullptr; request = request->next) ++size;
  return size;
}

void Queue::drop_gotos_of(const CompiledBlock& ended, std::uint32_t instance) {
  for (Request* request = first_; request != nullptr; request = request->next) {
    if (request->does == Request::Does::go_to && request->asker == &ended && request->instance == instance)
      request->does = Request::Does::dropped;
  }
}

void Queue::drop_gotos() {
  for (Request* request = first_; request != nullptr; request = request->next) {
    if (request->does == Request::Does::go_to) request->does = Request::Does::dropped;
  }
}

void Queue::drain(Run& run, bool announce) {
  for (std::size_t done = 0;; ++done) {
    if (first_ == nullptr && announce && run.code->announce.code != nullptr) announce_attributes(run);
    if (first_ == nullptr) break;
    current_ = std::exchange(first_, first_->next);
    if (current_->chain > limits::queue_chain || done >= limits::queue_entries) {
      refuse_endless(run, *current_);
      first_ = nullptr;
      break;
    }
    carry_out(run, *current_);
  }
  current_ = nullptr;
  count_ = 0;
}

void Queue::change_event(Run& run, PropertyPath steps, Cell value, bool keys_last) {
  used_ = true;
  if (!keys_last) {
    const auto kept = arena_.copy_array(steps);
    for (std::string_view& step : kept) step = arena_.copy(step);
    steps = kept;
  }
  if (value.is_number() && bytes_ + sizeof(Cell) <= limits::queue_bytes) {
    bytes_ += sizeof(Cell);
    event = with_value(event, steps, value, arena_);
  } else if (const auto kept = keep(run, value, {{}, run.path})) {
    event = with_value(event, steps, *kept, arena_);
  }
}

void request(Run& run, const EventPlan& plan, const Cell& data, std::int64_t duration, Registers registers) {
  std::array names{plan.site->name, plan.site->id};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (plan.names[i] == no_register) continue;
    const Cell given = registers.cell(plan.names[i]);
    const Cell whole = given.tag == Tag::real ? narrowed(given.real()) : given;
    const bool is_id = i == 1 || plan.asks == RequestKind::detach;
    Digits digits;
    if (given.tag == Tag::string && given.size > 0) {
      names[i] = run.queue.keep(given.text());
    } else if (is_id && (whole.tag == Tag::integer || whole.tag == Tag::big)) {
      names[i] = run.queue.keep(digits.of(whole));
    } else {
      run.fail(plan.node->terms[i]->place,
               cat(is_id ? "an id is a name or a whole number" : "a behavior is chosen by its name", ", not ",
                   describe(given)),
               "give it text");
      return;
    }
  }
  run.queue.push(run, {.does = plan.asks,
                       .name = names[0],
                       .id = names[1],
                       .data = data,
                       .duration = duration,
                       .site = plan.site,
                       .target = plan.node->target,
                       .asker = plan.asker,
                       .instance = run.instance});
  run.failed = false;
}

Transition carry_out(Run& run, const Request& request) {
  switch (request.does) {
    case Request::Does::emit:
    case Request::Does::send: deliver(run, request); break;
    case Request::Does::go_to: return go_to(run, request);
    case Request::Does::attach: attach(run, request); break;
    case Request::Does::detach: detach(run, request); break;
    case Request::Does::set_variable:
      return set_root_variable(run, request.name, request.data) ? Transition::taken : Transition::refused;
    case Request::Does::dropped: break;
  }
  return Transition::taken;
}

}  // namespace sutra::detail
