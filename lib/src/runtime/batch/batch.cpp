// A batch works on a block of rows in two passes. The first runs the code in lanes, and notes which rows reach each
// action and which it has to hand over. The second goes through those notes in the order of a loop of ticks, so the
// game's callbacks are called exactly as that loop would call them.
#include "runtime/batch/batch.hpp"

#include <algorithm>

#include "runtime/agent/calls.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

class LaneBatch {
 public:
  LaneBatch(Run& run, const Rows& rows)
      : run_(run),
        rows_(rows),
        routine_(run.code->tick),
        buffer_(*run.sink->buffer),
        memory_(buffer_.lanes),
        frame_(new_frame(run, routine_)),
        kernels_(best_kernels()) {
    prepare_lanes(memory_, *run.program, rows);
  }

  void run_block(std::size_t first, std::size_t count) {
    // Weighing takes time too, and one block is much like the next.
    constexpr std::size_t blocks_a_weighing = 16;
    memory_.costs.reset();
    if (is_native() && (blocks_++ % blocks_a_weighing == 0 || first != first_ + block_size))
      memory_.costs.emplace(count);
    first_ = static_cast<std::uint32_t>(first);
    run_lanes(*run_.program, rows_, run_.game, first, count, buffer_);
    if (!memory_.hand_overs.empty())
      finish_in_order();
    else if (buffer_.grouped && run_.code->batch.actions_are_distinct)
      write_each_hit();
    else if (buffer_.grouped)
      write_merged_groups();
    else
      write_in_order(memory_.hits, buffer_.ordered);
  }

  /// Whether lanes saved time on the last block.
  [[nodiscard]] bool paid_off() const {
    if (is_native()) return !memory_.costs || memory_.costs->favour_lanes();
    // Each instruction that lanes ran spares about half of the rows the interpreter's time.
    constexpr std::size_t steps_a_hand_over = 8;
    return memory_.hand_overs.size() * steps_a_hand_over <= memory_.steps * block_size / 2;
  }

 private:
  [[nodiscard]] bool is_native() const { return routine_.native.get() != nullptr; }

  void write(const Hit& hit, FiredList& out) const {
    Fired* const start = out.reserve(block_size + 8);
    Fired* const end = kernels_.expand(hit.rows, first_, hit.source, start);
    for (Fired* event = start; hit.numbered && event != end; ++event)
      event->source += static_cast<std::uint32_t>(event - start);
    out.set_end(end);
  }

  void write_each_hit() {
    for (const Hit& hit : memory_.hits) write(hit, buffer_.list_for(*hit.site));
  }

  void write_merged_groups() {
    auto& hits = memory_.hits;
    std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
      return std::pair(a.site->action, a.site->number) < std::pair(b.site->action, b.site->number);
    });
    for (auto group = hits.begin(); group != hits.end();) {
      const auto end =
          std::find_if(group, hits.end(), [&](const Hit& hit) { return hit.site->action != group->site->action; });
      write_in_order({group, end}, buffer_.list_for(*group->site));
      group = end;
    }
  }

  /// Each row's events keep the order of the hits.
  void write_in_order(std::span<const Hit> hits, FiredList& out) {
    FiredList& unsorted = hits.size() > 1 ? buffer_.unsorted : out;
    buffer_.unsorted.clear();
    Mask any{};
    std::uint64_t twice = 0;
    for (const Hit& hit : hits) {
      write(hit, unsorted);
      for (std::size_t i = 0; i < block_words; ++i) twice |= std::exchange(any[i], any[i] | hit.rows[i]) & hit.rows[i];
    }
    if (hits.size() <= 1) return;
    if (twice == 0) {
      // In a decision tree no row has two, and then they need no sorting.
      std::array<std::uint32_t, block_size> sources;  // Written before it is read.
      for (const Fired event : unsorted.all()) sources[event.row % block_size] = event.source;
      Fired* const start = out.reserve(block_size + 8);
      Fired* const end = kernels_.expand(any, first_, 0, start);
      for (Fired* event = start; event != end; ++event) event->source = sources[event->row % block_size];
      return out.set_end(end);
    }
    std::array<std::uint32_t, block_size> places{};
    for (const Fired event : unsorted.all()) ++places[event.row % block_size];
    std::uint32_t total = 0;
    for (std::uint32_t& place : places) total += std::exchange(place, total);
    Fired* sorted = out.reserve(total);
    for (const Fired event : unsorted.all()) sorted[places[event.row % block_size]++] = event;
    out.set_end(sorted + total);
  }

  void finish_in_order() {
    buffer_.sorted.clear();
    write_in_order(memory_.hits, buffer_.sorted);
    for (const Fired event : buffer_.sorted.all()) {
      if ((event.source & HandOver::flag) == 0)
        buffer_.list_for(buffer_.site_of(event)).push(event);
      else
        finish(event.row, memory_.hand_overs[event.source & ~HandOver::flag]);
    }
  }

  void finish(std::uint32_t row, const HandOver& state) {
    const Cell* cell = memory_.cells.data() + state.first_cell;
    each_live_register(routine_, *state.from, [&](Register r) { frame_.set(r, *cell++); });
    run_.sink->row = row;
    rows_.each(row, row + 1, [&](std::size_t /*row*/, void* entity) {
      const ArenaScope scope(run_.scratch);
      run_.turn_to({entity, run_.game});
      run_.json.forget();
      const Register last = accumulated_register(*state.from);
      interpret(run_, routine_, state.from, frame_, state.status, last != no_register ? frame_.real(last) : 0);
    });
  }

  Run& run_;
  const Rows& rows_;
  const Routine& routine_;
  BufferState& buffer_;
  LaneMemory& memory_;
  Registers frame_;
  const Kernels& kernels_;
  std::uint32_t first_ = 0;
  std::size_t blocks_ = 0;
};

SUTRA_NOINLINE void tick_with_care(Run& run, Agent* agent, TickLength length, Observer* observer) {
  const bool is_watched = agent != nullptr && Inside::core(*agent).watched;
  const auto watching = is_watched ? observe_watched(*run.program, *agent, CallKind::tick, observer, true) : nullptr;
  Run own(*run.sink, {run.entity, run.game}, watching ? watching.get() : observer);
  own.use(*run.program);
  if (agent != nullptr)
    tick(own, *agent, length);
  else
    static_cast<void>(execute(own, own.code->tick));
  if (own.observer != nullptr) own.observer->finished(agent, {run.entity, run.game});
}

void run_one_by_one(Run& run, const BatchInput& input, const Rows& rows, std::size_t first, std::size_t end,
                    Observer* observer) {
  const std::size_t observed = observer != nullptr ? input.probe.row : SIZE_MAX;
  rows.each(first, end, [&run, observed, observer](std::size_t row, void* entity) SUTRA_INLINE_LAMBDA {
    run.sink->row = static_cast<std::uint32_t>(row);
    run.turn_to({entity, run.game});
    if (SUTRA_USUALLY(row != observed))
      execute_tick(run);
    else
      tick_with_care(run, nullptr, {}, observer);
  });
}

void run_agents(Run& run, const BatchInput& input, const Rows& rows, Observer* observer) {
  TickLength length;
  static_cast<void>(length.set(input.dt));
  const Items& agents = *input.agents;
  const std::size_t observed = observer != nullptr ? input.probe.row : SIZE_MAX;
  const std::size_t with_blocks = run.program->word_count > AgentCore().words.size() ? input.rows.count : 0;
  rows.each(0, input.rows.count, [&](std::size_t row, void* entity) SUTRA_INLINE_LAMBDA {
    if (row + 1 < with_blocks) prefetch_block(*static_cast<Agent*>(agents[row + 1]), *run.program);
    Agent& agent = *static_cast<Agent*>(agents[row]);
    run.sink->row = static_cast<std::uint32_t>(row);
    run.turn_to({entity, run.game});
    if (SUTRA_USUALLY(row != observed) && is_steady(agent, run.program))
      tick_steady(run, agent, length);
    else
      tick_with_care(run, &agent, length, row == observed ? observer : nullptr);
  });
}

void run_in_blocks(Run& run, const BatchInput& input, const Rows& rows) {
  constexpr std::size_t blocks_until_next_try = 31;
  std::size_t& singly = run.sink->buffer->lanes.rows_until_next_try;
  LaneBatch batch(run, rows);
  for (std::size_t first = 0, count = 0; first < input.rows.count; first += count) {
    count = std::min(singly > 0 ? singly : block_size, input.rows.count - first);
    if (singly > 0) {
      run_one_by_one(run, input, rows, first, first + count, nullptr);
      singly -= count;
    } else {
      batch.run_block(first, count);
      if (!batch.paid_off()) singly = blocks_until_next_try * count;
    }
  }
}

}  // namespace

Result<> run_batch(const CompiledProgram& program, const BatchInput& input, BufferState& buffer,
                   const Channels& channels, Observer* observer) {
  if (buffer.in_use)
    return Diagnostic{.message = "this buffer is being filled or delivered",
                      .fix = "give a callback a buffer of its own"};
  const Override in_use(buffer.in_use, true);
  const Override filling(buffer.filling, true);
  buffer.reset(program);
  const Rows rows(program, input, buffer.arena);
  if (auto refusal = rows.check(program.shows_entity)) return std::move(*refusal);
  if (input.agents == nullptr && program.needs_agent()) return needs_agent(program);
  if (!TickLength().set(input.dt)) return bad_dt();

  std::optional<nlohmann::json> no_game;
  if (input.game == nullptr) no_game.emplace();
  buffer.sink.channels = &channels;
  Run& run = buffer.run;
  const ArenaScope scope(run.scratch);
  run.use(program);
  run.game = no_game ? &*no_game : input.game;
  const BatchPlan& plan = program.code.batch;
  // A game state that holds the rows themselves changes when they do.
  const bool in_lanes = plan.in_lanes && observer == nullptr && input.rows.find == nullptr &&
                        !(plan.writes && rows.overlap(run.game, program.bindings.types.game->size));
  if (input.agents != nullptr)
    run_agents(run, input, rows, observer);
  else if (!in_lanes)
    run_one_by_one(run, input, rows, 0, input.rows.count, observer);
  else if (input.rows.count > 0)
    run_in_blocks(run, input, rows);
  return buffer.errors.take();
}

}  // namespace sutra::detail
