// One routine as it is being emitted: its instructions, its registers, and what is known at the present place in it.
#pragma once

#include "compile/emit/assembler.hpp"
#include "compile/emit/value_type.hpp"
#include "program/program.hpp"

namespace sutra::detail {

/// A subtree with computed options around the present place.
struct OpenCall {
  const OpenCall* outer;
  const CompiledNode* subtree;
};

/// A child of a reactive composite around the present place.
struct OpenChild {
  const OpenChild* outer;
  const CompiledNode* composite;
  std::uint32_t index;
  std::size_t guards_before;
};

/// A `finally` whose routine is still to be emitted.
struct Cleanup {
  const CompiledNode* node;
  const CompiledBlock* inside;
  const OpenCall* calls;
};

/// What the routines of one Bytecode share.
struct Emission {
  const CompiledProgram& program;
  Bytecode& code;
  bool traced = false;
  bool has_getters = false;                      // Reading a member may then take scratch memory.
  std::map<const Term*, Routine*> conditions{};  // The large ones. Null until one is used a second time.
  std::vector<std::pair<const Term*, Routine*>> unwritten{};
  std::size_t terms_repeated = 0;  // By writing named conditions out.
  std::vector<std::optional<bool>> attribute_is_small{};
  std::vector<Cleanup> cleanups{};
  std::size_t attribute_slots = 0;  // Taken by writing attributes out.
};

/// The types found so far, by a term or an attribute and by the block that is sure to be active.
using KnownTypes = std::map<std::pair<const void*, const CompiledBlock*>, ValueType>;

/// A loop's item, a subtree's option, an argument, an output or a modifier's `value`.
struct Local {
  const Local* outer;
  const void* id;
  Register home;
  ValueType type;
  const Term* scalars = nullptr;  // An option that is a small object has no home, and is this object of other locals.
  ShapeId view = no_shape;        // Its home may hold this struct in the place of an object.
  mutable KnownTypes known{};     // Of terms for which it is the innermost.
};

/// Where an expression goes when it has no answer because of null. With no label, that is a run-time error.
struct NullExit {
  Label label = Label::none;
  bool takes_missing = false;  // Under `has` and `??`, so does any path with a key that is not there.
};

class RoutineBuilder {
 public:
  /// `inside` is the innermost block that is sure to be active, if any is. `top` says whose words it runs on, if that
  /// is always the same.
  RoutineBuilder(Emission& shared, const CompiledBlock* top_block, const CompiledBlock* active)
      : emission(shared), top(top_block), inside(active) {}

  [[nodiscard]] const CompiledProgram& program() const { return emission.program; }
  [[nodiscard]] const Shapes& shapes() const { return emission.program.bindings.shapes; }
  [[nodiscard]] Arena& arena() const { return emission.code.arena; }
  [[nodiscard]] bool traced() const { return emission.traced; }

  // Instructions. One that is given a term may report a run-time error about it.

  [[nodiscard]] Label label() { return assembler.label(); }
  void bind(Label label) { assembler.bind(label); }
  void add(const Instruction& instruction, const Term* term = nullptr);
  /// Its result goes in `start`, and the registers after that become free.
  Register compute(Register start, const Instruction& instruction, const Term* term = nullptr);
  void test(const Instruction& instruction, Label yes, Label no, const Term* term = nullptr);
  void jump_by(const Instruction& instruction, Target target, const Term* term = nullptr);
  /// The same, when it only goes on.
  void step(const Instruction& instruction, const Term* term = nullptr);
  void jump(Target target);
  /// Its entries follow, through the assembler.
  void table(const Instruction& instruction);
  void end(std::uint8_t status = 0);
  /// Nothing unless it is traced.
  void probe(ProbeKind kind, const void* subject, std::uint32_t a = 0);
  Register constant(Cell value);
  void move(Register to, Register from);
  /// Says that the words of the variable are those that the routine runs on.
  [[nodiscard]] bool has_at_hand(const CompiledVariable& variable) const { return variable.top == top; }

  // Registers, which are taken and freed like a stack

  [[nodiscard]] Register next_free() const { return next_free_; }
  Register allocate(std::size_t count = 1);
  void free_from(Register first) { next_free_ = first; }

  // Scratch memory

  /// A node starts on its values. What earlier ones left in the scratch memory is freed here, if these need any.
  void begin_values(const Path* place);
  /// The next instruction may take scratch memory.
  void need_scratch();
  /// How often that has been called.
  [[nodiscard]] std::size_t scratch_uses() const { return scratch_uses_; }
  /// Gives a mark that protects what has been taken so far.
  Register mark_scratch();

  /// Bytes for a point or a struct, which stay as they are until the node has used them. So those take no scratch
  /// memory.
  [[nodiscard]] std::uint32_t take_temporary(std::size_t bytes = point_bytes);
  /// What `temporary_floor` must be to protect those taken so far.
  [[nodiscard]] std::uint32_t temporaries_in_use() const { return next_temporary_; }

  // Distances that are computed once

  /// Where this distance is, once the instruction has been added if that is needed. One that is not kept is in `start`.
  Register distance(Register start, const Instruction& instruction, Point from, Point to,
                    std::array<ShapeId, 2> shapes);
  /// The game's code runs, and may move anything.
  void forget_distances() { assembler.distances = 0; }
  void forget_distances(const PropertyWrite& write);

  [[nodiscard]] Routine finish();

  Emission& emission;
  Assembler assembler;
  const CompiledBlock* top;
  const CompiledBlock* inside;
  const Path* path = nullptr;
  const CompiledNode* node = nullptr;
  Label on_error = Label::none;
  NullExit on_null;
  Register scratch_floor = registers::scratch_mark;
  std::uint32_t temporary_floor = 0;
  const OpenCall* calls = nullptr;
  const Local* locals = nullptr;
  const OpenChild* reactive = nullptr;
  std::size_t guards = 0;  // How many `if`s and scores have been emitted.
  KnownTypes known;        // The types found for terms that depend on no local.

 private:
  struct KeptDistance {
    Instruction instruction;
    std::array<Point, 2> points;
    std::array<ShapeId, 2> shapes;
  };

  [[nodiscard]] AssemblerSlot slot(const Instruction& instruction, AssemblerSlot::Kind kind, const Term* term) const;

  Register next_free_ = registers::first_free;
  Register frame_bytes_ = registers::first_free;
  std::optional<std::size_t> values_start_;
  Register values_floor_ = 0;
  std::size_t scratch_uses_ = 0;
  std::uint32_t next_temporary_ = 0;
  std::uint32_t temporary_bytes_ = 0;
  std::vector<KeptDistance> distances_;
};

/// Frees the registers that are taken during its life.
class RegisterScope {
 public:
  explicit RegisterScope(RoutineBuilder& out) : out_(out), first_(out.next_free()) {}
  RegisterScope(const RegisterScope&) = delete;
  RegisterScope& operator=(const RegisterScope&) = delete;
  ~RegisterScope() { out_.free_from(first_); }

 private:
  RoutineBuilder& out_;
  Register first_;
};

/// For an instruction whose k is `bits`.
[[nodiscard]] Instruction with_cell(Instruction instruction, Cell scalar);

template <class Enum>
[[nodiscard]] std::uint8_t as_kind(Enum value) {
  return static_cast<std::uint8_t>(value);
}

}  // namespace sutra::detail
