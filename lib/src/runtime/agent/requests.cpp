// What a C++ behavior can ask of its entity's queue.
#include "runtime/agent/blocks.hpp"

namespace sutra {
namespace {

using detail::Request;

void ask(detail::Run& run, Request request, const Literal& data) {
  detail::Queue& queue = run.queue;
  const detail::ArenaScope scope(run.scratch);
  if (data.exists()) request.data = detail::view_of(data, run.scratch);
  request.name = queue.keep(request.name);
  request.id = queue.keep(request.id);
  request.asker = queue.native;
  request.instance = run.instance;
  queue.push(run, request);
}

}  // namespace

void Requests::emit(std::string_view name, const Literal& data) const { ask(*run_, {.name = name}, data); }
void Requests::go_to(std::string_view state, const Literal& data) const {
  ask(*run_, {.does = Request::Does::go_to, .name = state}, data);
}
void Requests::detach(std::string_view id) const { ask(*run_, {.does = Request::Does::detach, .name = id}, {}); }
void Requests::attach(std::string_view behavior, const Attachment& how) const {
  ask(*run_, detail::attach_request(behavior, how), how.options);
}

Value Message::data() const { return Value(run_->queue.event, nullptr, run_); }
void Message::consume() { run_->queue.consumed = true; }

void Message::set(std::string_view key, const Literal& value) {
  const detail::ArenaScope scope(run_->scratch);
  const std::string_view kept = run_->queue.keep(key);
  run_->queue.change_event(*run_, {&kept, 1}, detail::view_of(value, run_->scratch));
}

}  // namespace sutra
