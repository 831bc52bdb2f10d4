#include "tools/native/function_writer.hpp"

#include <set>

#include "base/text.hpp"
#include "runtime/native/native_frame.hpp"
#include "tools/native/comments.hpp"
#include "tools/native/pieces.hpp"

namespace sutra::detail {
namespace {

using Index = PortableInstruction::Index;

std::string number(std::uint64_t value) { return std::to_string(value); }
std::string unsigned_literal(std::uint64_t value) {
  return value < 1'000'000 ? number(value) : cat("0x", hex(value, value <= UINT32_MAX ? 8 : 16), "U");
}

std::string register_literal(std::uint64_t r) {
  if (r == no_register) return "no_register";
  if (r <= registers::game) return r == registers::entity ? "entity" : "game";
  return cat("r(", number(r / register_size), ")");
}

/// As the instruction has it, with a comment that says what a real is.
std::string operand_literal(const Instruction& i, OperandRole role, std::uint64_t value) {
  if (role == OperandRole::in || role == OperandRole::out) return register_literal(value);
  const bool is_real = role == OperandRole::real || (role == OperandRole::bits && static_cast<Tag>(i.b) == Tag::real);
  return is_real ? cat(unsigned_literal(value), " /* ", to_text(make_real(i.real())), " */") : unsigned_literal(value);
}

/// The call that does the instruction.
std::string step_of(const PortableInstruction& each) {
  const Instruction& i = each.instruction;
  const OpcodeRow& row = info(i.op);
  std::vector<std::string> arguments{number(each.index)};
  const std::array<std::uint64_t, 4> values{i.a, i.b, i.c, i.k};
  for (std::size_t n = 0; n < values.size(); ++n) {
    arguments.push_back(each.varies[n] ? cat("f[", arguments[0], "].", std::string(1, "abck"[n]))
                                       : operand_literal(i, n < 3 ? row.roles[n] : row.k, values[n]));
  }
  for (std::size_t n = 0; n < each.operands.size(); ++n) {
    arguments.push_back(each.operands[n] ? unsigned_literal(*each.operands[n])
                                         : cat("f.operand(", arguments[0], ", ", number(n), ")"));
  }
  while (arguments.size() > (each.operands.empty() ? 1 : 9) && arguments.back() == "0") arguments.pop_back();
  return cat("f.step<Opcode::", row.name, i.kind != 0 || i.status != 0 ? cat(", ", number(i.kind)) : "",
             i.status != 0 ? cat(", ", number(i.status)) : "", ">(", join(arguments, ", "), ")");
}

/// One more than the number of the last register that it uses.
std::uint32_t registers_used_by(const PortableCode& code) {
  Register end = registers::first_free;
  for (const PortableInstruction& each : code.instructions) {
    const Instruction& i = each.instruction;
    const std::array operands{i.a, i.b, i.c};
    for (std::size_t n = 0; n < operands.size(); ++n) {
      const OperandRole role = info(i.op).roles[n];
      if ((role == OperandRole::in || role == OperandRole::out) && operands[n] != no_register)
        end = std::max(end, operands[n] + register_size);
    }
    end = std::max(end, each.live_end);
  }
  return end / register_size;
}

class FunctionWriter {
 public:
  FunctionWriter(std::string_view name, const PortableCode& code, const Routine& routine, std::size_t longest)
      : name_(name),
        code_(code),
        routine_(routine),
        pieces_(split_into_pieces(code, longest)),
        register_count_(registers_used_by(code)),
        entrances_(pieces_.size()) {
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      for (const PortableInstruction& each : pieces_[piece]) {
        each.each_way([&](PortableInstruction::Way way) {
          if (piece_of(way.to) != piece) entrances_[piece_of(way.to)].insert(way.to);
        });
      }
    }
  }

  std::string write() {
    std::vector<std::string> names;
    for (; piece_ < pieces_.size() && is_split(); ++piece_) {
      names.push_back(cat(name_, "_piece_", number(piece_)));
      text_ += cat("SUTRA_FLATTEN static std::uint32_t ", names.back(),
                   "(Run& run, const Routine& routine, void* frame, Relay& relay) {\n");
      write_piece();
      text_ += "}\n\n";
    }
    text_ += cat(is_split() ? "" : "SUTRA_FLATTEN ", "static Status ", name_,
                 "(Run& run, const Routine& routine, void* frame) {\n");
    if (is_split())
      text_ += cat("  static constexpr NativePiece pieces[] = {\n      ", join(names, ",\n      "),
                   "};\n  return run_pieces(pieces, run, routine, frame);\n");
    else
      write_piece();
    return text_ + "}\n";
  }

 private:
  [[nodiscard]] bool is_split() const { return pieces_.size() > 1; }
  [[nodiscard]] bool has_locals() const { return register_count_ <= Relay::most_locals; }

  [[nodiscard]] std::size_t piece_of(Index index) const {
    const auto is_before = [index](Piece piece) { return piece.back().index < index; };
    return static_cast<std::size_t>(std::partition_point(pieces_.begin(), pieces_.end(), is_before) - pieces_.begin());
  }

  /// `call` for each local that may still be needed at the instruction.
  [[nodiscard]] std::string for_live_locals(std::string_view call, Index index) const {
    if (!has_locals()) return {};
    const auto at = std::partition_point(code_.instructions.begin(), code_.instructions.end(),
                                         [index](const PortableInstruction& each) { return each.index < index; });
    std::string text;
    const auto add = [&](Register first, Register end) {
      for (Register r = first; r < end; r += register_size)
        text += cat("f.", call, "(relay, ", register_literal(r), "); ");
    };
    add(registers::first_distance, registers::first_distance + code_.kept_distances * register_size);
    add(registers::first_free, at->live_end);
    return text;
  }

  [[nodiscard]] std::string go(PortableInstruction::Way way, std::optional<Index> following = {}) {
    const std::string adds = way.status != 0 ? cat("f.status |= ", number(way.status), "; ") : "";
    if (way.to == following) return std::string(trimmed(adds));
    labels_.insert(way.to);
    return cat(adds, "goto at_", number(way.to), ";");
  }
  [[nodiscard]] std::string go_in_if(PortableInstruction::Way way) {
    return way.status != 0 ? cat("{ ", go(way), " }") : go(way);
  }

  /// The statements of one instruction. `following` is the one that they can run on into.
  std::vector<std::string> statements(const PortableInstruction& each, std::optional<Index> following) {
    const Instruction& i = each.instruction;
    if (i.op == Opcode::jump) return {go(*each.next, following)};
    if (i.op == Opcode::end && is_split())
      return {cat("f.status |= ", number(i.status), ";"), "return f.leave(relay, Relay::ended, 0);"};
    if (i.op == Opcode::end) return {cat("return status_of(f.status | ", number(i.status), ");")};

    std::vector<std::string> lines;
    for (const Register r : each.reads_in_frame) lines.push_back(cat("f.put_in_frame(", register_literal(r), ");"));
    const bool branches = each.other || each.on_error || !each.table.empty();
    const std::string comment = comment_on_instruction(routine_, routine_.code[each.index]);
    lines.push_back(cat(branches ? "took = " : "", step_of(each), ";", comment.empty() ? "" : "  // ", comment));
    for (const Register r : each.writes_in_frame) lines.push_back(cat("f.take_from_frame(", register_literal(r), ");"));
    if (each.on_error)
      lines.push_back(cat("if (took == failed) [[unlikely]] { ",
                          each.on_null ? cat("if (f.recover()) ", go(*each.on_null)) : "f.recover();", " ",
                          go(*each.on_error), " }"));
    if (!each.table.empty()) {
      if (each.next) lines.push_back(cat("if (took == next) ", go_in_if(*each.next)));
      lines.emplace_back("switch (took) {");
      for (std::size_t n = 0; n < each.table.size(); ++n)
        lines.push_back(
            cat(n + 1 < each.table.size() ? cat("  case ", number(n)) : "  default", ": ", go(each.table[n])));
      lines.emplace_back("}");
    } else if (each.other && each.other->to == following) {
      lines.push_back(cat("if (took == next) ", go_in_if(*each.next)));
    } else {
      if (each.other) lines.push_back(cat("if (took == other) ", go_in_if(*each.other)));
      lines.push_back(go(*each.next, following));
    }
    return lines;
  }

  void write_frame() {
    if (has_locals())
      text_ += cat("  LocalRegister locals[", number(register_count_), "];\n",
                   "  NativeFrame<InLocals> f(run, routine, frame, {locals, ", number(code_.kept_distances), "});\n");
    else
      text_ += "  NativeFrame<InFrame> f(run, routine, frame, InFrame(frame));\n";
    text_ += "  [[maybe_unused]] Took took = next;\n";
    if (!is_split()) return;
    text_ += "  f.status = relay.status;\n  switch (relay.at) {\n";
    for (const Index index : entrances_[piece_])
      text_ += cat("    case ", number(index), ": ", for_live_locals("take_over", index), go({index}), "\n");
    text_ += piece_ == 0 ? "    default: break;\n  }\n" : "    default: SUTRA_UNREACHABLE;\n  }\n";
  }

  void write_piece() {
    const Piece piece = pieces_[piece_];
    labels_.clear();
    write_frame();
    std::vector<std::vector<std::string>> lines;
    for (const PortableInstruction& each : piece)
      lines.push_back(statements(each, &each != &piece.back() ? std::optional((&each + 1)->index) : std::nullopt));
    std::string node;
    for (std::size_t n = 0; n < piece.size(); ++n) {
      const std::string comment = comment_on_node(routine_.debug[piece[n].index]);
      const bool is_mere_jump = piece[n].instruction.op == Opcode::jump || piece[n].instruction.op == Opcode::end;
      if (!is_mere_jump && !comment.empty() && comment != node) text_ += cat("\n  // ", node = comment, "\n");
      if (labels_.erase(piece[n].index) > 0) text_ += cat("at_", number(piece[n].index), ":\n");
      for (const std::string& line : lines[n]) text_ += line.empty() ? "" : cat("  ", line, "\n");
    }
    for (const Index index : labels_)
      text_ += cat("at_", number(index), ":\n  ", for_live_locals("hand_on", index), "return f.leave(relay, ",
                   number(piece_of(index)), ", ", number(index), ");\n");
  }

  std::string_view name_;
  const PortableCode& code_;
  const Routine& routine_;
  std::vector<Piece> pieces_;
  std::uint32_t register_count_;
  std::vector<std::set<Index>> entrances_;  // Of each piece, the instructions that another goes to.
  std::size_t piece_ = 0;
  std::set<Index> labels_;
  std::string text_;
};

}  // namespace

std::string write_function(std::string_view name, const PortableCode& code, const Routine& routine,
                           std::size_t longest) {
  return FunctionWriter(name, code, routine, longest).write();
}

}  // namespace sutra::detail
