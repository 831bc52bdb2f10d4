// A routine's frame. A Cell is read and written as two halves, so that a load never spans two recent stores.
#pragma once

#include <cmath>

#include "program/instructions.hpp"

namespace sutra::detail {

/// The first half of a Cell: its tag, origin and size.
[[nodiscard]] SUTRA_INLINE std::uint64_t head_of(const Cell& cell) {
  return static_cast<std::uint64_t>(cell.tag) | (static_cast<std::uint64_t>(cell.origin) << 16U) |
         (std::uint64_t{cell.size} << 32U);
}

[[nodiscard]] SUTRA_INLINE Cell cell_from(std::uint64_t head, std::uint64_t bits) {
  return {static_cast<Tag>(head), static_cast<Origin>(head >> 16U), static_cast<std::uint32_t>(head >> 32U), bits};
}

[[nodiscard]] SUTRA_INLINE std::uint64_t head_in(const Instruction& constant) {
  return constant.b | (std::uint64_t{constant.c} << 32U);
}

SUTRA_INLINE void copy_cell(const void* from, void* to) {
  auto head = load_as<std::uint64_t>(from);
  auto bits = load_as<std::uint64_t>(at_offset(from, 8));
  SUTRA_KEEP_APART(head);
  SUTRA_KEEP_APART(bits);
  store_as(to, head);
  store_as(at_offset(to, 8), bits);
}

/// For a small struct, where a call of `memcpy` would take longer. The two may be the same, but not overlap in part.
SUTRA_INLINE void copy_few_bytes(const void* from, void* to, std::size_t size) {
  if (size == 8) return store_as(to, load_as<std::uint64_t>(from));
  if (size == 16) return store_as(to, load_as<std::array<std::byte, 16>>(from));
  if (size == 4) return store_as(to, load_as<std::uint32_t>(from));
  std::memmove(to, from, size);
}

/// Registers that are bytes of the frame. Only these can be given to a function that is not inlined.
class InFrame {
 public:
  static constexpr bool is_in_frame = true;

  SUTRA_INLINE explicit InFrame(void* frame) : frame_(static_cast<std::byte*>(frame)) {}

  [[nodiscard]] SUTRA_INLINE void* at(Register offset) const { return frame_ + offset; }
  [[nodiscard]] SUTRA_INLINE void* bits_at(Register r) const { return frame_ + r + 8; }

  [[nodiscard]] SUTRA_INLINE std::uint64_t head(Register r) const { return load_as<std::uint64_t>(at(r)); }
  [[nodiscard]] SUTRA_INLINE std::uint64_t bits(Register r) const { return load_as<std::uint64_t>(bits_at(r)); }
  [[nodiscard]] SUTRA_INLINE double real(Register r) const { return load_as<double>(bits_at(r)); }
  [[nodiscard]] SUTRA_INLINE Cell cell(Register r) const {
    std::uint64_t first = head(r);
    std::uint64_t second = bits(r);
    SUTRA_KEEP_APART(first);
    SUTRA_KEEP_APART(second);
    return cell_from(first, second);
  }

  SUTRA_INLINE void set_head(Register r, std::uint64_t value) const { store_as(at(r), value); }
  SUTRA_INLINE void set_bits(Register r, std::uint64_t value) const {
    SUTRA_KEEP_APART(value);
    store_as(bits_at(r), value);
  }
  SUTRA_INLINE void set_bits(Register r, double value) const { store_as(bits_at(r), value); }
  /// These two copy from and to the Cell at an address.
  SUTRA_INLINE void load(Register to, const void* from) const { copy_cell(from, at(to)); }
  SUTRA_INLINE void copy(Register from, void* to) const { copy_cell(at(from), to); }

 private:
  std::byte* frame_;
};

/// `Storage` is `InFrame`, or in native code `InLocals`.
template <class Storage>
class RegistersIn : public Storage {
 public:
  using Storage::bits;
  using Storage::head;
  using Storage::real;

  SUTRA_INLINE explicit RegistersIn(Storage storage) : Storage(storage) {}
  SUTRA_INLINE explicit RegistersIn(void* frame) : Storage(frame) {}

  [[nodiscard]] SUTRA_INLINE Tag tag(Register r) const { return static_cast<Tag>(head(r)); }
  [[nodiscard]] SUTRA_INLINE std::int64_t integer(Register r) const { return static_cast<std::int64_t>(bits(r)); }
  [[nodiscard]] SUTRA_INLINE double number(Register r) const {
    return tag(r) == Tag::real ? real(r) : cell_from(head(r), bits(r)).to_double();
  }
  [[nodiscard]] SUTRA_INLINE bool is_number(Register r) const { return Cell{tag(r)}.is_number(); }
  /// Whether it is a struct of this shape that was not reached through a pointer.
  [[nodiscard]] SUTRA_INLINE bool is_struct(Register r, ShapeId shape) const {
    return head(r) == head_of(make_cell(Tag::bound, shape));
  }
  /// Says whether one is a real, and the other a real or an integer that even a float holds. If so, gives both.
  [[nodiscard]] SUTRA_INLINE bool as_reals(Register a, Register b, double& x, double& y) const {
    if (tag(a) != Tag::real) return y = real(b), tag(b) == Tag::real && as_small(a, x);
    x = real(a);
    if (tag(b) != Tag::real) return as_small(b, y);
    y = real(b);
    return true;
  }
  /// Whether one is a real from a rule and the other one from a float, so that comparing them rounds the first.
  [[nodiscard]] SUTRA_INLINE bool one_is_rounded(Register a, Register b) const {
    return (head(a) ^ head(b)) == (head_of({Tag::real, Origin::rule}) ^ head_of({Tag::real, Origin::single}));
  }
  /// Of the struct whose address it holds.
  [[nodiscard]] SUTRA_INLINE void* field(Register r, std::uint32_t offset) const {
    return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(bits(r))) + offset;
  }

  SUTRA_INLINE void set(Register r, std::uint64_t first, std::uint64_t second) const {
    this->set_head(r, first);
    this->set_bits(r, second);
  }
  SUTRA_INLINE void set(Register r, const Cell& cell) const { set(r, head_of(cell), cell.bits); }
  SUTRA_INLINE void set_real(Register r, double value, Origin origin = Origin::other) const {
    this->set_head(r, head_of({Tag::real, origin}));
    this->set_bits(r, value);
  }
  SUTRA_INLINE void set_integer(Register r, std::int64_t value) const { set(r, make_integer(value)); }
  SUTRA_INLINE void set_address(Register r, const void* address) const {
    this->set_bits(r, std::uint64_t{reinterpret_cast<std::uintptr_t>(address)});
  }

 private:
  [[nodiscard]] SUTRA_INLINE bool as_small(Register r, double& value) const {
    value = static_cast<double>(integer(r));
    return tag(r) == Tag::integer && fits_float(integer(r));
  }
};

using Registers = RegistersIn<InFrame>;

}  // namespace sutra::detail
