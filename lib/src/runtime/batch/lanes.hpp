// Runs the bytecode over a block of rows at once. Each register is a lane, with a value for each row, and each
// instruction has a mask of the rows that reach it. Jumps go forward, so one pass over the code does them all.
//
// A row that comes to an instruction which lanes cannot do, or to a run-time error, is handed over as it stands. The
// interpreter finishes its tick later, in the order of a loop, so errors and the game's code have only the one meaning.
#pragma once

#include <memory>

#include "runtime/batch/costs.hpp"
#include "runtime/batch/kernels.hpp"
#include "runtime/batch/rows.hpp"

namespace sutra::detail {

/// Rows of a block that fire an action, or that are handed over.
struct Hit {
  const EventSite* site;  // Null if they are handed over.
  std::uint32_t source;   // That of the first row.
  bool numbered;          // Each further row has the next source.
  Mask rows;
};

/// A row's place in its tick.
struct HandOver {
  /// In a source, this marks the index of one of these.
  static constexpr std::uint32_t flag = 1U << 31U;

  const Instruction* from;
  std::size_t first_cell;  // Of its live registers.
  unsigned status;
};

/// Those that a row takes with it when it is handed over at this instruction.
template <class F>
void each_live_register(const Routine& routine, const Instruction& at, F visit) {
  for (const auto& distance : routine.distances) visit(distance.front().a);
  for (Register r = registers::first_free, end = routine.debug_at(&at).live_end; r < end; r += register_size) visit(r);
}

/// Working memory, which a buffer keeps so that a steady call allocates nothing.
struct LaneMemory {
  struct Lane {
    std::unique_ptr<LaneBits> bits = std::make_unique<LaneBits>();
    std::unique_ptr<LaneBits> heads = std::make_unique<LaneBits>();  // The first half of each row's Cell,
    std::optional<std::uint64_t> head = 0;                           // unless they all have this one.
  };

  struct Column {
    std::unique_ptr<LaneKeys> keys = std::make_unique<LaneKeys>();
    Strided fields{};
    bool filled = false;
  };

  std::vector<Lane> lanes;
  std::vector<Column> columns;
  std::vector<Mask> waiting;          // By instruction,
  std::vector<std::uint8_t> reached;  // where this says that there are any.

  // What a block leaves, in the order of the code.
  std::vector<Hit> hits;
  std::vector<HandOver> hand_overs;
  std::vector<Cell> cells;
  std::size_t steps = 0;            // How many instructions some row reached.
  std::optional<BlockCosts> costs;  // If it is set, the block adds to it.

  std::size_t rows_until_next_try = 0;  // After a block that was slower in lanes. It lasts from call to call.
};

/// Makes room for these rules.
void prepare_lanes(LaneMemory& memory, const CompiledProgram& program, const Rows& rows);
/// The data of the hits goes in the buffer, and their events do not yet.
void run_lanes(const CompiledProgram& program, const Rows& rows, void* game, std::size_t first, std::size_t count,
               BufferState& buffer);

}  // namespace sutra::detail
