#include "execute/buffer.hpp"

#include <algorithm>
#include <sutra/detail/misuse.hpp>

namespace sutra {
namespace detail {

void FiredList::grow(std::size_t more) {
  capacity_ = 2 * (size_ + more);
  decltype(items_) larger(new Fired[capacity_]);
  std::copy_n(items_.get(), size_, larger.get());
  items_ = std::move(larger);
}

BufferState::~BufferState() {
  if (in_use)
    end_for_misuse("an event buffer was destroyed while it was being filled or delivered",
                   "keep it until the call has returned");
}

void BufferState::reset(const Compiled& compiled) {
  if (program.get() != &compiled) program = ProgramRef(&compiled);
  ordered.clear();
  if (grouped && groups.size() < compiled.channels.size()) groups.resize(compiled.channels.size());
  for (FiredList& group : groups) group.clear();
  extras.clear();
  older.clear();
  static_cast<void>(errors.take());  // Those of a call that an exception ended.
  arena.release({});
}

void BufferState::add(std::uint32_t row, const Site& site, const Cell& data) {
  const bool listed = site.program == program.get() && site.number < program->sites.size();
  if (grouped && site.action >= groups.size()) groups.resize(site.action + 1);
  if (listed && data.address == site.data.address) return list_for(site).push({row, site.number});

  const Site* kept = &site;
  if (site.number == UINT32_MAX) {
    Site* copy = arena.make(site);
    copy->name = arena.copy(site.name);
    kept = copy;
  }
  if (site.program != program.get() && (older.empty() || older.back().get() != site.program))
    older.emplace_back(site.program);
  list_for(site).push({row, static_cast<std::uint32_t>(program->sites.size() + extras.size())});
  extras.push_back({kept, Access(program->bindings.shapes, arena).freeze(data, SIZE_MAX).value_or(Cell())});
}

const Site& BufferState::site_of(Fired event) const {
  return event.source < program->sites.size() ? *program->sites[event.source]
                                              : *extras[event.source - program->sites.size()].site;
}

const Cell& BufferState::data_of(Fired event) const {
  return event.source < program->sites.size() ? program->sites[event.source]->data
                                              : extras[event.source - program->sites.size()].data;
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
Value EventStore::data(Fired event) const { return Value(state_->data_of(event)); }

const Fired* EventBuffer::begin() const { return state().ordered.all().data(); }
const Fired* EventBuffer::end() const { return begin() + state().ordered.all().size(); }

std::span<const Fired> EventGroups::of(ActionId action) const {
  const auto index = static_cast<std::size_t>(action);
  return index < state().groups.size() ? state().groups[index].all() : std::span<const Fired>();
}

}  // namespace sutra
