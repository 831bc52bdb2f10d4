#pragma once

#include <algorithm>

#include <atomic>

#include "runtime/batch/lanes.hpp"
#include "runtime/batch/row_errors.hpp"
#include "runtime/run.hpp"

namespace sutra::detail {

/// A vector that can be written past its end before it is told how far, and that never clears its memory.
class FiredList {
 public:
  /// Makes room for this many more, and gives the end.
  Fired* reserve(std::size_t more) {
    if (capacity_ - size_ < more) grow(more);
    return items_.get() + size_;
  }
  void set_end(const Fired* end) { size_ = static_cast<std::size_t>(end - items_.get()); }
  void push(Fired event) {
    *reserve(1) = event;
    ++size_;
  }
  void clear() { size_ = 0; }
  [[nodiscard]] std::span<const Fired> all() const { return {items_.get(), size_}; }

 private:
  void grow(std::size_t more);

  std::unique_ptr<Fired[]> items_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero what it grows by.
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

struct BufferState {
  /// An event whose data was computed, or that has no site in this program.
  struct Extra {
    Extra(const EventSite& from, Cell given) : site(&from), data(given) {}

    const EventSite* site;
    Cell data;
  };

  /// A task's start or end, or a state's enter or exit. Only `deliver` gives these.
  struct Moment {
    std::uint32_t row;
    std::size_t events_before;  // Among the ordered ones.
    EventSite site;
    Cell data;
  };

  BufferState();
  BufferState(const BufferState&) = delete;
  BufferState& operator=(const BufferState&) = delete;
  ~BufferState();

  void reset(const CompiledProgram& compiled);
  /// `of_the_rules` says that all its keys and texts are the rules' own, as is anything below its second level.
  void add(std::uint32_t row, const EventSite& site, const Cell& data, bool of_the_rules = false);
  void add_moment(const Event& event);
  /// Makes room for the data of `count` events, of `size` members each. Gives the first one's source, and that room.
  std::pair<std::uint32_t, Member*> add_extras(const EventSite& site, std::size_t count, std::size_t size);
  [[nodiscard]] FiredList& list_for(const EventSite& site) { return grouped ? groups[site.action] : ordered; }
  /// Calls `visit(row, site, data)` for each event and moment, until that returns false. Groups come after the moments.
  template <class F>
  void each(F visit) const {
    const auto give = [&](Fired event) { return visit(event.row, site_of(event), data_of(event)); };
    const auto give_all = [&give](std::span<const Fired> some) { return std::all_of(some.begin(), some.end(), give); };
    std::size_t given = 0;
    for (const Moment& moment : moments) {
      if (!give_all(ordered.all().first(moment.events_before).subspan(given)) ||
          !visit(moment.row, moment.site, moment.data))
        return;
      given = moment.events_before;
    }
    if (!give_all(ordered.all().subspan(given))) return;
    for (const FiredList& group : groups) {
      if (!give_all(group.all())) return;
    }
  }
  [[nodiscard]] const EventSite& site_of(Fired event) const {
    return event.source < site_count ? *program->sites[event.source] : *extras[event.source - site_count].site;
  }
  [[nodiscard]] const Cell& data_of(Fired event) const {
    return event.source < site_count ? program->sites[event.source]->data : extras[event.source - site_count].data;
  }

  bool grouped = false;
  bool in_use = false;  // It is being filled or delivered.
  bool filling = false;
  std::atomic_flag has_printed;  // A Program has no `on_error`, so the first misread of its events is printed.
  bool on_rules_thread = false;  // The RuleSet itself filled it, so its `on_error` may be called.
  ProgramRef program{};
  std::size_t site_count = 0;  // Of the program. The sources after those are the extras.
  FiredList ordered{};
  std::vector<FiredList> groups{};
  std::vector<Extra> extras{};
  std::vector<Moment> moments{};
  std::vector<ProgramRef> older{};  // Programs that some of the extras and moments point into.
  Arena arena{};
  RowErrors errors{};

  // Working memory, kept here so that a steady call allocates nothing.
  EventSink sink{};
  Run run{sink};
  std::unique_ptr<Migrator> migrator{};
  LaneMemory lanes{};
  FiredList unsorted{};
  FiredList sorted{};
  std::vector<void*> addresses{};  // By row, of the entities that events are being delivered to.
};

}  // namespace sutra::detail
