// One emission of the rules: their routines, and the tables that some instructions point into.
#pragma once

#include <atomic>
#include <map>
#include <sutra/native_code.hpp>
#include <vector>

#include "base/report.hpp"
#include "language/words.hpp"
#include "program/channels.hpp"
#include "program/instructions.hpp"

namespace sutra::detail {

struct CompiledBlock;

/// What an instruction needs only when something goes wrong or a batch hands a row over. There is one for each.
struct DebugInfo {
  const Term* term = nullptr;
  const Path* path = nullptr;
  const CompiledNode* node = nullptr;  // The innermost that it is part of.
  std::int32_t on_error = 0;           // In bytes from the instruction.
  std::int32_t on_null = 0;            // Where to go if it has no answer because of null. 0 makes that an error.
  bool takes_missing = false;          // A key that is not there leads to `on_null` too.
  Register live_end = 0;               // No register from here on holds anything that is still needed.
};

/// A routine's native code, if it has any. That changes nothing but speed, so it may be set while other threads run.
class NativeSlot {
 public:
  NativeSlot() = default;
  NativeSlot(const NativeSlot& other) : function_(other.get()) {}
  NativeSlot& operator=(const NativeSlot& other) {
    set(other.get());
    return *this;
  }
  ~NativeSlot() = default;

  [[nodiscard]] SUTRA_INLINE NativeFunction get() const { return function_.load(std::memory_order_relaxed); }
  void set(NativeFunction function) const { function_.store(function, std::memory_order_relaxed); }

 private:
  mutable std::atomic<NativeFunction> function_{nullptr};
};

struct Routine {
  /// A frame of up to this many bytes goes on the stack.
  static constexpr std::uint32_t small_frame = 48 * register_size;
  static constexpr std::uint32_t tick_frame = 96 * register_size;

  const Instruction* code = nullptr;  // Null if there is nothing to do.
  NativeSlot native{};
  bool fits_stack = true;  // Its frame is small, and it takes no scratch memory.
  bool shared = false;     // Its errors belong to the node that called it.
  std::uint32_t frame_bytes = 0;
  std::uint32_t length = 0;
  const void* const* pool = nullptr;  // What its instructions name by `k`.
  const DebugInfo* debug = nullptr;
  /// A `distance` with its operands for each that it keeps. An error handler may move the points.
  std::span<const std::array<Instruction, 2>> distances{};

  template <class T>
  [[nodiscard]] const T& subject(const Instruction& instruction) const {
    return *static_cast<const T*>(pool[instruction.k]);
  }
  [[nodiscard]] SUTRA_INLINE const DebugInfo& debug_at(const Instruction* instruction) const {
    return debug[instruction - code];
  }
};

/// How a typed instruction reaches a part of the game's: by a getter, through a handle, or in a list.
/// The instruction's `kind` says how that part is read: as that type of number, as a `record`, or as any `value`.
struct TypedAccess {
  const Term* term = nullptr;
  ShapeId shape = no_shape;  // Of the part.
  std::uint32_t offset = 0;  // Of the struct that has the getter, of the list, or of the member in its struct.
  ShapeId owner = no_shape;
  ShapeId handle = no_shape;
  void* target = nullptr;  // Of the getter or the finder.
  const void* (*get)(void* target, const void* owner, void* game, void* storage, bool copy) = nullptr;
  const void* (*find)(void* target, void* game, std::uint64_t bytes) = nullptr;
  const TypeInfo* list = nullptr;
  std::uint32_t stride = 0;
  bool wants_game = false;
  bool only_base = false;
};

/// A reactive composite above a task that has a guard, and the index of its child that leads there.
struct ReactiveAncestor {
  const ReactiveAncestor* outer = nullptr;
  const CompiledNode* composite = nullptr;
  std::uint32_t child = 0;
};

enum class RequestKind : std::uint8_t { emit, send, go_to, attach, detach, set_variable, dropped };

/// How an action, a request or a task gets its data.
struct EventPlan {
  struct Item {
    Member member{};                // With its value, if that is fixed.
    Register source = no_register;  // And if not, where it is.
    // If the data is `direct`:
    ShapeId view = no_shape;      // The struct that it may be in the place of an object.
    bool is_of_variable = false;  // No callback can change a list or an object that it is.
    // And of its field in the task's struct:
    TypeKind kind = TypeKind::value;  // Its type, if that is a plain number.
    std::uint8_t size = 0;
    ShapeId shape = no_shape;
    std::uint32_t offset = 0;
    const void* bytes = nullptr;  // Of the field, if it is fixed and copies so.
  };

  const EventSite* site = nullptr;
  const CompiledNode* node = nullptr;
  std::span<const Item> items{};  // Empty if all the data is fixed.
  Register space = 0;             // Room in the frame for a Member each, and for those of direct structs.
  bool needs_copy = false;        // A computed value may be missing, or point at what the game can change.
  // Of a task:
  Status (*update)(void* target, void* entity, void* game, const Task& task, void* state) = nullptr;
  void* update_target = nullptr;
  std::uint32_t state_word = 0;
  std::span<const Item* const> unsure{};  // The items that may be neither a plain scalar nor their field's struct.
  bool is_direct = false;
  bool keeps_data = false;  // Its `halt` is told its computed data.
  const ReactiveAncestor* reactive = nullptr;
  Register outputs = no_register;  // One for each that the node asks for.
  // Of a request:
  RequestKind asks = RequestKind::emit;
  const CompiledBlock* asker = nullptr;
  std::array<Register, 2> names{no_register, no_register};  // Its name and its id, if they are computed.
};

/// How a JSON property becomes a key, so that comparing it is a check of a range as it is for a struct's field.
struct JsonKey {
  const PropertyRead* read = nullptr;
  StaticType type = StaticType::unknown;
  std::vector<std::string_view> texts{};  // Those that it is compared with. A text's key is its index among them.
};

/// The comparisons that a `json_ranges` stands for, in case a property is not of the type that it is compared with.
struct JsonTests {
  std::array<const Term*, 2> comparisons{};  // The second may be null.
  std::array<bool, 2> wanted{true, true};
};

/// A field that a batch copies out of a block of entities, as the keys of its Ranges.
struct KeyColumn {
  std::uint32_t offset = 0;
  std::uint32_t flip = 0;
  std::uint32_t mask = 0;

  bool operator==(const KeyColumn&) const = default;
};

/// What a batch may do for a block of rows at once, ahead of what earlier rows have still to do one by one.
struct BatchPlan {
  bool in_lanes = false;
  bool writes = false;         // To anything.
  bool may_store = false;      // Nothing could see a store come early.
  bool may_read_game = false;  // Nothing writes to the game state.
  bool actions_are_distinct = false;
  std::vector<KeyColumn> columns{};  // A `range` or `ranges` has the indices of its own in the halves of k.
};

struct Waiter {
  const CompiledNode* await = nullptr;
  const CompiledBlock* block = nullptr;
};

struct HandlerCode {
  Channel event = other_channel;
  bool moves = false;  // Some transition is taken on it, or some node awaits it.
  Routine offer{};
  std::vector<Waiter> waiters{};  // Of the root's: those of every top.
};

struct BlockCode {
  PerPhase<Routine> lists{};            // `tree` and `fixed` run all that is inside too, and only a `top` has them.
  std::vector<HandlerCode> handlers{};  // Of a `top`, sorted by event.
  Routine variables{};                  // Begins those that have not begun.
  Routine given_options{};
  Routine default_options{};
  Routine fill_gaps{};                   // Writes the defaults that the entity has no value for.
  std::vector<Routine> write_default{};  // Each one whatever the entity has.
};

struct TransitionCode {
  Routine allows{};  // Succeeds if its guard holds.
  Routine is_due{};  // And its trigger, for `try_transitions`.
  Routine after{};   // Gives its computed time.
  Routine actions{};
};

struct AttributeCode {
  Routine value{};
  Routine base{};
  std::uint32_t weight = 0;  // The terms of its own that reading it computes.
};

/// Of a modifier of a listed attribute.
struct ModifierCode {
  Routine apply{};
  /// If it is `value` joined with a constant or an option, as most are, that term. Its routine is then needed only for
  /// what is not a real, and for errors.
  const Term* operand = nullptr;
  Arithmetic operation = Arithmetic::add;
  std::uint32_t option_word = 0;
};

struct Bytecode {
  Routine tick{};                            // The root's `tree`, and then `announce` if nothing is queued.
  Routine announce{};                        // Queues `changed:` for the attributes that have.
  std::vector<const HandlerCode*> events{};  // The root's, by channel. Null where nothing can come of one.
  std::vector<BlockCode> blocks{};           // These are by `index`.
  std::vector<TransitionCode> transitions{};
  std::vector<AttributeCode> attributes{};
  std::vector<ModifierCode> modifiers{};
  std::map<const CompiledNode*, Routine> cleanups{};  // What each `finally` does when it is halted.
  std::vector<std::pair<std::string_view, const Routine*>>
      conditions{};                  // The named ones that are too large to go in line.
  std::vector<JsonKey> json_keys{};  // By cache slot.
  BatchPlan batch{};
  Arena arena{};
};

}  // namespace sutra::detail
