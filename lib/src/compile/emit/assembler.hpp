// Gathers one routine's instructions, with labels for where they go, and links them.
#pragma once

#include "program/bytecode.hpp"

namespace sutra::detail {

enum class Label : std::uint32_t { none = UINT32_MAX };

/// Where a jump goes, and what it adds to the status on the way.
struct Target {
  Target(Label to, std::uint8_t adds = 0) : label(to), status(adds) {}
  bool operator==(const Target&) const = default;

  Label label;
  std::uint8_t status;
};

/// An instruction before it is linked, or the operands of the one before.
struct AssemblerSlot {
  enum class Kind : std::uint8_t { nothing, straight, test, jump, table, end, entry, operands };

  Instruction instruction{};
  Kind kind = Kind::nothing;
  bool runs_on = false;
  std::uint32_t extra = 0;  // The slots after it that are its operands or its table.
  // Labels, and after linking has begun the indices of slots.
  std::uint32_t next = UINT32_MAX;
  std::uint32_t other = UINT32_MAX;
  std::uint32_t on_error = UINT32_MAX;
  std::uint32_t on_null = UINT32_MAX;
  bool takes_missing = false;
  Register live_end = 0;
  const Term* term = nullptr;
  const Path* path = nullptr;
  const CompiledNode* node = nullptr;
};

class Assembler {
 public:
  [[nodiscard]] Label label();
  void bind(Label label);
  [[nodiscard]] bool is_used(Label label) const { return labels_[static_cast<std::size_t>(label)].used; }

  [[nodiscard]] std::size_t size() const { return slots_.size(); }

  /// `slot` has its kind, and any labels.
  void add(const AssemblerSlot& slot);
  /// These two belong to the last instruction.
  template <class T>
  void operands(const T& first, const T& second = {}) {
    static_assert(2 * sizeof(T) == sizeof(Instruction));
    AssemblerSlot slot{.kind = AssemblerSlot::Kind::operands};
    store_as(&slot.instruction, std::array{first, second});
    ++slots_[last_].extra;
    slots_.push_back(slot);
  }
  void entry(Target target);
  /// For a leaf that was running and still is. The marks above it are right already, so it skips what would set them.
  void entry_for_running_on(Target target);

  /// Makes the last instruction put its result elsewhere, if it is typed arithmetic and the only way here.
  [[nodiscard]] bool redirect(Register from, Register to);

  /// Room for an instruction that may turn out to be needed here.
  [[nodiscard]] std::size_t reserve(Register live_end);
  void fill(std::size_t reserved, Instruction instruction);

  /// The temporaries begin at this offset in the frame.
  void place_temporaries(Register first);
  /// Sets the routine's code and its debug information.
  void link(Routine& routine, Arena& arena, bool has_agent);

  /// A bit for each kept distance that is good on every way to the present place.
  std::uint8_t distances = 0;

 private:
  struct LabelInfo {
    std::uint32_t slot = UINT32_MAX;
    std::uint8_t distances = UINT8_MAX;
    bool used = false;
  };

  void use(std::uint32_t label, std::uint8_t good);

  std::vector<AssemblerSlot> slots_;
  std::vector<LabelInfo> labels_;
  std::size_t last_ = 0;
  bool falls_through_ = true;
  bool label_since_last_ = false;
};

/// Until it is linked, an instruction has an address in the place of an index into the pool.
template <class T>
[[nodiscard]] std::uint64_t address_bits(const T& object) {
  return reinterpret_cast<std::uintptr_t>(&object);
}

template <class T>
[[nodiscard]] const T& subject_of(const Instruction& unlinked) {
  return *reinterpret_cast<const T*>(static_cast<std::uintptr_t>(unlinked.k));
}

}  // namespace sutra::detail
