#include "runtime/batch/buffer.hpp"

#include <cstdio>

#include <algorithm>
#include <sutra/detail/misuse.hpp>

namespace sutra {
namespace detail {
namespace {

/// Of an object and the lists and objects in it, which are all that a tick has built.
Cell copy_numbers(Cell data, Arena& arena) {
  const auto members = arena.copy_array(members_of(data));
  for (Member& member : members) {
    if (member.value.tag == Tag::object) member.value = make_object(arena.copy_array(members_of(member.value)));
    if (member.value.tag == Tag::list) member.value = make_list(arena.copy_array(items_of(member.value)));
  }
  return make_object(members);
}

}  // namespace

void FiredList::grow(std::size_t more) {
  capacity_ = 2 * (size_ + more);
  decltype(items_) larger(new Fired[capacity_]);
  std::copy_n(items_.get(), size_, larger.get());
  items_ = std::move(larger);
}

BufferState::BufferState() {
  sink.buffer = this;
  sink.error = [this](Diagnostic error) {
    if (filling)
      errors.add(sink.row, std::move(error));
    else if (on_rules_thread && program->lineage->on_error)  // The game has misread an event's data.
      program->lineage->on_error(error);
    else if (!has_printed.test_and_set())
      static_cast<void>(std::fputs(("sutra: " + error.to_string()).c_str(), stderr));
  };
}

BufferState::~BufferState() {
  if (in_use)
    end_for_misuse("an event buffer was destroyed while it was being filled or delivered",
                   "keep it until the call has returned");
}

void BufferState::reset(const CompiledProgram& compiled) {
  if (program.get() != &compiled) {
    program = ProgramRef(&compiled);
    lanes.rows_until_next_try = 0;
  }
  site_count = compiled.sites.size();
  ordered.clear();
  if (grouped && groups.size() < compiled.channels.size()) groups.resize(compiled.channels.size());
  for (FiredList& group : groups) group.clear();
  extras.clear();
  moments.clear();
  older.clear();
  const auto record = [](void* buffer, void*, void*, const Event& event, const void*) {
    static_cast<BufferState*>(buffer)->add_moment(event);
  };
  sink.lifecycle = compiled.lineage->hears_lifecycle.load(std::memory_order_relaxed) ? Route{record, this} : Route();
  static_cast<void>(errors.take());  // A call that an exception ended may have left some.
  arena.release({});
}

void BufferState::add(std::uint32_t row, const EventSite& site, const Cell& data, bool of_the_rules) {
  const bool listed = site.program == program.get() && site.number < site_count;
  if (grouped && site.action >= groups.size()) groups.resize(site.action + 1);
  if (listed && data.bits == site.data.bits) return list_for(site).push({row, site.number});

  const EventSite* kept = &site;
  if (site.number == UINT32_MAX) {
    EventSite* copy = arena.make(site);
    copy->name = arena.copy(site.name);
    kept = copy;
  }
  if (site.program != program.get() && (older.empty() || older.back().get() != site.program))
    older.emplace_back(site.program);
  list_for(site).push({row, static_cast<std::uint32_t>(site_count + extras.size())});
  // The keys of a node's data are the rules' own, and live as long as those.
  extras.emplace_back(*kept, of_the_rules || (site.computed != nullptr && is_flat(data))
                                 ? copy_numbers(data, arena)
                                 : Access(program->bindings.shapes, arena).freeze(data, SIZE_MAX).value_or(Cell()));
}

void BufferState::add_moment(const Event& event) {
  EventSite site = Inside::site(event);
  Cell data = Inside::cell(event.data());
  if (site.program != program.get() && (older.empty() || older.back().get() != site.program))
    older.emplace_back(site.program);
  if (data.bits != site.data.bits)
    data = Access(site.program->bindings.shapes, arena).freeze(data, SIZE_MAX).value_or(Cell());
  // A task that a restore has dropped has no node to keep its names.
  if (site.where.path == nullptr) {
    site.name = arena.copy(site.name);
    site.id = arena.copy(site.id);
  }
  moments.push_back({sink.row, ordered.all().size(), site, data});
}

std::pair<std::uint32_t, Member*> BufferState::add_extras(const EventSite& site, std::size_t count, std::size_t size) {
  const std::size_t first = extras.size();
  auto* members = static_cast<Member*>(arena.allocate(count * size * sizeof(Member), alignof(Member)));
  if (extras.capacity() < first + count) extras.reserve(2 * (first + count));
  for (std::size_t i = 0; i < count; ++i) extras.emplace_back(site, make_object({members + i * size, size}));
  return {static_cast<std::uint32_t>(site_count + first), members};
}

}  // namespace detail

EventStore::EventStore(bool grouped) : state_(std::make_unique<detail::BufferState>()) { state_->grouped = grouped; }
EventStore::EventStore(EventStore&& other) noexcept = default;
EventStore& EventStore::operator=(EventStore&& other) noexcept = default;
EventStore::~EventStore() = default;

std::size_t EventStore::size() const {
  std::size_t size = state_->ordered.all().size();
  for (const detail::FiredList& group : state_->groups) size += group.all().size();
  return size;
}

ActionId EventStore::action(Fired event) const { return static_cast<ActionId>(state_->site_of(event).action); }
std::string_view EventStore::name(Fired event) const { return state_->site_of(event).name; }
Value EventStore::data(Fired event) const {
  return Value(state_->data_of(event), &state_->site_of(event), &state_->run);
}

const Fired* EventBuffer::begin() const { return state().ordered.all().data(); }
const Fired* EventBuffer::end() const { return begin() + state().ordered.all().size(); }

std::span<const Fired> EventGroups::of(ActionId action) const {
  const auto index = static_cast<std::size_t>(action);
  return index < state().groups.size() ? state().groups[index].all() : std::span<const Fired>();
}

}  // namespace sutra
