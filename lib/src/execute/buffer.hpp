#pragma once

#include <algorithm>

#include "execute/run.hpp"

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

inline constexpr std::size_t block_size = 512;
inline constexpr std::size_t block_words = block_size / 64;

/// One bit for each entity of a block.
using Mask = std::array<std::uint64_t, block_words>;

/// A step of the plan, with the entities of the block that reach it.
struct Hit {
  const BatchStep* step;
  Mask mask;
};

/// One field of a block's entities, as keys.
struct LaneKeys {
  alignas(64) std::array<std::uint32_t, block_size> low;
  alignas(64) std::array<std::uint32_t, block_size> high;  // Of a 64-bit field.
  const std::byte* first;                                  // The first entity's field.
  std::size_t stride;
  bool filled;
};

struct BufferState {
  /// An event whose data was computed, or that has no site in this program.
  struct Extra {
    const Site* site;
    Cell data;
  };

  BufferState() = default;
  BufferState(const BufferState&) = delete;
  BufferState& operator=(const BufferState&) = delete;
  ~BufferState();

  void reset(const Compiled& compiled);
  void add(std::uint32_t row, const Site& site, const Cell& data);
  [[nodiscard]] FiredList& list_for(const Site& site) { return grouped ? groups[site.action] : ordered; }
  /// Calls `visit(event)` for each, until that returns false.
  template <class F>
  void each(F visit) const {
    const auto whole = [&visit](const FiredList& list) {
      return std::all_of(list.all().begin(), list.all().end(), visit);
    };
    if (whole(ordered)) static_cast<void>(std::all_of(groups.begin(), groups.end(), whole));
  }
  [[nodiscard]] const Site& site_of(Fired event) const;
  [[nodiscard]] const Cell& data_of(Fired event) const;

  bool grouped = false;
  bool in_use = false;  // It is being filled or delivered.
  ProgramRef program{};
  FiredList ordered{};
  std::vector<FiredList> groups{};
  std::vector<Extra> extras{};
  std::vector<ProgramRef> older{};  // Programs that some of the extras point into.
  Arena arena{};
  Report errors{};
  Function<void(Diagnostic)> on_error{};

  // Working memory, kept here so that a steady call allocates nothing.
  std::vector<Hit> hits{};
  std::vector<LaneKeys> lanes{};
  FiredList unsorted{};
  FiredList sorted{};
  std::vector<void*> addresses{};  // By row, of the entities that events are being delivered to.
};

}  // namespace sutra::detail
