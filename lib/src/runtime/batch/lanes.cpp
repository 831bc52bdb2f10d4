#include "runtime/batch/lanes.hpp"

#include "runtime/batch/buffer.hpp"
#include "runtime/instructions/registers.hpp"

namespace sutra::detail {
namespace {

using Lane = LaneMemory::Lane;

// The first registers hold addresses and a mark, so their lanes are free for these.
constexpr Register spare_lane = registers::entity;
constexpr Register constant_lane = registers::game;
constexpr Register x_lane = registers::scratch_mark;
constexpr Register y_lane = x_lane + register_size;

SUTRA_INLINE bool is_empty(const Mask& mask) {
  std::uint64_t any = 0;
  SUTRA_UNROLL(8)
  for (const std::uint64_t word : mask) any |= word;
  return any == 0;
}

std::size_t count_of(const Mask& mask) {
  // The sum of the bits of each byte, for all the words at once. Not every processor has an instruction for this.
  std::uint64_t bytes = 0;
  for (std::uint64_t word : mask) {
    word -= (word >> 1U) & 0x5555'5555'5555'5555;
    word = (word & 0x3333'3333'3333'3333) + ((word >> 2U) & 0x3333'3333'3333'3333);
    bytes += (word + (word >> 4U)) & 0x0F0F'0F0F'0F0F'0F0F;
  }
  const std::uint64_t pairs = (bytes & 0x00FF'00FF'00FF'00FF) + ((bytes >> 8U) & 0x00FF'00FF'00FF'00FF);
  return static_cast<std::size_t>((pairs * 0x0001'0001'0001'0001) >> 48U);
}

SUTRA_INLINE Mask without(Mask mask, const Mask& removed) {
  SUTRA_UNROLL(8)
  for (std::size_t i = 0; i < block_words; ++i) mask[i] &= ~removed[i];
  return mask;
}

template <class F>
SUTRA_INLINE void each_row(const Mask& mask, F visit) {
  for (std::size_t word = 0; word < block_words; ++word) {
    for (std::uint64_t bits = mask[word]; bits != 0; bits &= bits - 1)
      visit(64 * word + static_cast<std::size_t>(std::countr_zero(bits)));
  }
}

/// Those of the rows for which it holds.
template <class F>
SUTRA_INLINE Mask rows_where(const Mask& mask, F holds) {
  Mask kept{};
  for (std::size_t word = 0; word < block_words; ++word) {
    std::uint64_t held = 0;
    for (std::uint64_t bits = mask[word]; bits != 0; bits &= bits - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
      held |= std::uint64_t{holds(64 * word + bit)} << bit;
    }
    kept[word] = held;
  }
  return kept;
}

Cell cell_in(const Lane& lane, std::size_t row) {
  return cell_from(lane.head ? *lane.head : (*lane.heads)[row], (*lane.bits)[row]);
}

class BlockOfRows {
 public:
  BlockOfRows(const CompiledProgram& program, const Rows& rows, void* game, std::size_t first, std::size_t count,
              BufferState& buffer)
      : program_(program),
        routine_(program.code.tick),
        plan_(program.code.batch),
        rows_(rows),
        game_(game),
        first_(first),
        count_(count),
        buffer_(buffer),
        memory_(buffer.lanes),
        kernels_(best_kernels()) {}

  void run() {
    for (LaneMemory::Column& column : memory_.columns) column.filled = false;
    memory_.hits.clear();
    memory_.hand_overs.clear();
    memory_.cells.clear();
    memory_.steps = 0;
    Mask all{};
    std::fill_n(all.begin(), count_ / 64, UINT64_MAX);
    if (count_ % 64 != 0) all[count_ / 64] = (std::uint64_t{1} << (count_ % 64)) - 1;
    send(routine_.code, all);
    for (std::size_t i = 0; i < routine_.length; ++i) {
      if (std::exchange(memory_.reached[i], 0) == 0) continue;
      ++memory_.steps;
      pc_ = routine_.code + i;
      active_ = memory_.waiting[i];
      if (memory_.costs) memory_.costs->add_step(*pc_, count_of(active_));
      if (!step(*pc_)) hand_over(active_);
    }
  }

 private:
  // Moving rows on

  SUTRA_INLINE void send(const Instruction* to, const Mask& rows) {
    const auto index = static_cast<std::size_t>(to - routine_.code);
    if (to->op == Opcode::end || is_empty(rows)) return;
    Mask& waiting = memory_.waiting[index];
    const std::uint64_t kept = std::exchange(memory_.reached[index], 1) != 0 ? UINT64_MAX : 0;
    SUTRA_UNROLL(8)
    for (std::size_t i = 0; i < block_words; ++i) waiting[i] = (waiting[i] & kept) | rows[i];
  }

  bool go_on(std::size_t slots = 1) {
    send(pc_ + slots, active_);
    return true;
  }

  bool jump(const Instruction& by, const Mask& rows) {
    for (std::size_t i = 0; by.status != 0 && i < block_words; ++i) succeeded_[i] |= rows[i];
    send(by.moved(by.next), rows);
    return true;
  }

  bool branch(const Mask& held) {
    if (memory_.costs) memory_.costs->add_branch(count_of(held), count_of(without(active_, held)));
    send(pc_->moved(pc_->next), held);
    send(pc_->moved(pc_->other), without(active_, held));
    return true;
  }

  SUTRA_NOINLINE void hand_over(const Mask& rows) {
    if (is_empty(rows)) return;
    if (memory_.costs) memory_.costs->add_hand_overs(count_of(rows));
    memory_.hits.push_back(
        {nullptr, HandOver::flag | static_cast<std::uint32_t>(memory_.hand_overs.size()), true, rows});
    each_row(rows, [&](std::size_t row) {
      memory_.hand_overs.push_back({pc_, memory_.cells.size(), has(succeeded_, row) ? succeeded : 0U});
      each_live_register(routine_, *pc_, [&](Register r) { memory_.cells.push_back(cell_in(lane(r), row)); });
    });
    active_ = without(active_, rows);
  }

  static bool has(const Mask& mask, std::size_t row) { return ((mask[row / 64] >> (row % 64)) & 1U) != 0; }

  // Lanes

  [[nodiscard]] Lane& lane(Register r) const { return memory_.lanes[r / register_size]; }
  [[nodiscard]] LaneBits& bits(Register r) const { return *lane(r).bits; }

  /// With fewer rows than this share of a block, going to each one beats doing them all.
  [[nodiscard]] bool is_sparse(std::size_t share) const { return count_of(active_) * share < block_size; }

  /// The active rows, and perhaps others.
  template <class F>
  SUTRA_INLINE void over_rows(F visit) const {
    if (is_sparse(3)) return each_row(active_, visit);
    const std::size_t count = count_;
    SUTRA_UNROLL(4)
    for (std::size_t row = 0; row < count; ++row) visit(row);
  }

  const LaneBits& constant(std::uint64_t value) {
    LaneBits& all = bits(constant_lane);
    if (is_sparse(16))
      each_row(active_, [&](std::size_t row) { all[row] = value; });
    else
      kernels_.broadcast(value, all);
    return all;
  }

  /// Sets the active rows of A, and keeps the others, as two paths may meet there. `compute` gives a missing value
  /// for a row that is to be handed over.
  template <class F>
  bool set_each(F compute) {
    Lane& into = lane(pc_->a);
    if (into.head) kernels_.broadcast(*std::exchange(into.head, std::nullopt), *into.heads);
    hand_over(rows_where(active_, [&](std::size_t row) {
      const Cell value = compute(row);
      if (value.tag == Tag::missing) return true;
      (*into.heads)[row] = head_of(value);
      (*into.bits)[row] = value.bits;
      return false;
    }));
    return info(pc_->op).flow == Flow::jump ? jump(*pc_, active_) : go_on();
  }

  // Fields

  /// Nothing if a row's own tick must read it.
  [[nodiscard]] std::optional<Strided> field(Register base, std::uint32_t offset) const {
    if (base == registers::game && plan_.may_read_game) return Strided{static_cast<std::byte*>(game_) + offset, 0};
    if (base != registers::entity) return std::nullopt;
    const Strided all = rows_.field(offset);
    return Strided{all[first_], all.stride};
  }

  const LaneKeys& keys(std::uint32_t index) {
    LaneMemory::Column& column = memory_.columns[index];
    if (!std::exchange(column.filled, true))
      kernels_.fill(*column.keys, plan_.columns[index], {column.fields[first_], column.fields.stride}, count_);
    return *column.keys;
  }

  bool test_ranges(const Instruction& i) {
    Mask held = active_;
    const LaneKeys& first = keys(static_cast<std::uint32_t>(i.k));
    if (i.kind != 0)
      kernels_.test(first, i.operand<Range>(0), held);
    else
      kernels_.test_two(first, i.operand<Range>(0), keys(static_cast<std::uint32_t>(i.k >> 32U)), i.operand<Range>(1),
                        held);
    return branch(held);
  }

  template <class F>
  bool test_field(F holds) {
    const auto fields = field(pc_->b, pc_->a);
    if (!fields) return false;
    if (fields->stride == 0) return branch(holds(fields->first) ? active_ : Mask());
    return branch(rows_where(active_, [&](std::size_t row) { return holds((*fields)[row]); }));
  }

  /// Of any type but `uint64_t`, whose values have two tags.
  const LaneBits& fetch(Strided fields, TypeKind kind, Register into) {
    std::uint64_t* values = bits(into).data();
    if (fields.stride == 0) {
      kernels_.broadcast(load_number(kind, fields.first).bits, bits(into));
    } else {
      with_number_type(kind, [&](auto type) {
        over_rows([values, fields](std::size_t row) {
          values[row] = make_number(load_as<decltype(type)>(fields[row])).bits;
        });
      });
    }
    return bits(into);
  }

  bool load(TypeKind kind) {
    const auto fields = field(pc_->b, pc_->c);
    if (!fields) return false;
    if (kind == TypeKind::u64) return set_each([&](std::size_t row) { return load_number(kind, (*fields)[row]); });
    fetch(*fields, kind, pc_->a);
    lane(pc_->a).head = head_of(load_number(kind, fields->first));
    return go_on();
  }

  template <class F>
  bool store(F put) {
    if (!plan_.may_store || pc_->b != registers::entity) return false;
    const Strided fields = *field(pc_->b, pc_->c);
    hand_over(rows_where(active_, [&](std::size_t row) { return !put(fields[row], row); }));
    for (std::size_t i = 0; i < plan_.columns.size(); ++i) {
      if (plan_.columns[i].offset + 4 > pc_->c && plan_.columns[i].offset < pc_->c + 8)
        memory_.columns[i].filled = false;
    }
    return jump(*pc_, active_);
  }

  // Arithmetic

  /// Says whether it is sure that the active rows' results are finite.
  bool calculate(LaneOperation operation, const LaneBits& a, const LaneBits& b, LaneBits& out) {
    if (!is_sparse(8)) return kernels_.calculate(operation, a, b, out);
    with_operation(operation, [&](auto apply) {
      each_row(active_, [&](std::size_t row) {
        out[row] = std::bit_cast<std::uint64_t>(apply(std::bit_cast<double>(a[row]), std::bit_cast<double>(b[row])));
      });
    });
    return false;
  }

  [[nodiscard]] Mask compare(LaneTest test, const LaneBits& a, const LaneBits& b) const {
    if (is_sparse(8)) {
      return with_test(test, [&](auto holds) {
        return rows_where(active_, [&](std::size_t row) { return holds(a[row], b[row]); });
      });
    }
    Mask held = active_;
    kernels_.compare(test, a, b, held);
    return held;
  }

  /// The result goes to a spare lane first, since a row that is handed over still needs its operands.
  bool real(LaneOperation operation, const LaneBits& a, const LaneBits& b) {
    LaneBits& out = bits(spare_lane);
    if (!calculate(operation, a, b, out) && operation <= LaneOperation::divide)
      hand_over(compare(LaneTest::not_finite, out, out));
    std::swap(lane(spare_lane).bits, lane(pc_->a).bits);
    lane(pc_->a).head = head_of(make_real(0));
    return go_on();
  }

  bool integer(IntegerOperation operation, const LaneBits& a, const LaneBits& b) {
    LaneBits& out = bits(pc_->a);
    if (is_sparse(8)) {
      with_operation(operation, [&](auto apply) {
        each_row(active_, [&](std::size_t row) { out[row] = apply(a[row], b[row]); });
      });
    } else {
      kernels_.calculate_integers(operation, a, b, out);
    }
    lane(pc_->a).head = head_of(make_integer(0));
    return go_on();
  }

  bool remainder(const LaneBits& a, const LaneBits& b) {
    if (OperandForm::of(pc_->op).y != OperandForm::In::the_constant || pc_->k == 0)
      hand_over(rows_where(active_, [&](std::size_t row) { return b[row] == 0; }));
    LaneBits& into = bits(pc_->a);
    each_row(active_, [&](std::size_t row) {
      into[row] = static_cast<std::uint64_t>(static_cast<std::int64_t>(a[row]) % static_cast<std::int64_t>(b[row]));
    });
    lane(pc_->a).head = head_of(make_integer(0));
    return go_on();
  }

  bool typed(const Instruction& i) {
    using Do = LaneOperation;
    const OperandForm form = OperandForm::of(i.op);
    const auto operand = [&](OperandForm::In in, std::uint32_t where, Register room) -> const LaneBits& {
      if (in != OperandForm::In::a_field) return in == OperandForm::In::the_constant ? constant(i.k) : bits(where);
      return fetch(*field(registers::entity, where), form.is_of_integers() ? TypeKind::i32 : TypeKind::f32, room);
    };
    const LaneBits& x = operand(form.x, i.b, x_lane);
    const LaneBits& y = operand(form.y, i.c, y_lane);
    const auto scaled = [&]() -> const LaneBits& {
      if (form.y != OperandForm::In::a_field || i.real() == 1) return y;
      calculate(Do::multiply, y, constant(i.k), bits(spare_lane));
      return bits(spare_lane);
    };
    switch (form.family) {
      case Opcode::add: return real(Do::add, x, y);
      case Opcode::subtract: return real(Do::subtract, x, y);
      case Opcode::subtract_from: return real(Do::subtract, y, x);
      case Opcode::multiply: return real(Do::multiply, x, y);
      case Opcode::divide: return real(Do::divide, x, y);
      case Opcode::min: return real(Do::lesser, x, y);
      case Opcode::max: return real(Do::greater, x, y);
      case Opcode::less: return branch(compare(LaneTest::less, x, scaled()));
      case Opcode::less_equal: return branch(compare(LaneTest::less_equal, x, scaled()));
      case Opcode::greater: return branch(compare(LaneTest::less, scaled(), x));
      case Opcode::greater_equal: return branch(compare(LaneTest::less_equal, scaled(), x));
      case Opcode::equal: return branch(compare(LaneTest::equal, x, scaled()));
      case Opcode::add_int: return integer(IntegerOperation::add, x, y);
      case Opcode::subtract_int: return integer(IntegerOperation::subtract, x, y);
      case Opcode::multiply_int: return integer(IntegerOperation::multiply, x, y);
      case Opcode::remainder_int: return remainder(x, y);
      case Opcode::min_int: return integer(IntegerOperation::lesser, x, y);
      case Opcode::max_int: return integer(IntegerOperation::greater, x, y);
      case Opcode::less_int: return branch(compare(LaneTest::less_int, x, y));
      case Opcode::equal_int: return branch(compare(LaneTest::equal_int, x, y));
      default: return false;
    }
  }

  bool to_real(const Lane& from) {
    std::uint64_t* into = bits(pc_->a).data();
    if (from.head == head_of(make_integer(0))) {
      over_rows([into, whole = from.bits->data()](std::size_t row) {
        into[row] = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(whole[row])));
      });
    } else {
      each_row(active_,
               [&](std::size_t row) { into[row] = std::bit_cast<std::uint64_t>(cell_in(from, row).to_double()); });
    }
    lane(pc_->a).head = head_of(make_real(0));
    return go_on();
  }

  bool distance(const Instruction& i) {
    const auto from = i.operand<Point>(0);
    const auto to = i.operand<Point>(1);
    if (!field(from.base, from.offsets[0]) || !field(to.base, to.offsets[0])) return false;
    std::uint64_t* sums = bits(spare_lane).data();
    with_number_type(i.kind_as<TypeKind>(), [&](auto type) {
      const auto axis = [&](std::size_t which) {
        return [a = *field(from.base, from.offsets[which]), b = *field(to.base, to.offsets[which])](std::size_t row) {
          const double gap = static_cast<double>(load_as<decltype(type)>(a[row])) -
                             static_cast<double>(load_as<decltype(type)>(b[row]));
          return gap * gap;
        };
      };
      over_rows([sums, x = axis(0), y = axis(1)](std::size_t row) {
        sums[row] = std::bit_cast<std::uint64_t>(x(row) + y(row));
      });
      if (i.b == 2) return;
      over_rows([sums, z = axis(2)](std::size_t row) {
        sums[row] = std::bit_cast<std::uint64_t>(std::bit_cast<double>(sums[row]) + z(row));
      });
    });
    // Other rows may be keeping a distance in A. If all the sums were found, theirs come out the same again.
    if (is_sparse(3))
      each_row(active_, [&](std::size_t row) {
        bits(i.a)[row] = std::bit_cast<std::uint64_t>(std::sqrt(std::bit_cast<double>(sums[row])));
      });
    else
      kernels_.calculate(LaneOperation::root, bits(spare_lane), bits(spare_lane), bits(i.a));
    lane(i.a).head = head_of(make_real(0));
    return go_on(2);
  }

  template <class A, class B>
  bool compare_cells(A a, B b) {
    const auto comparator = pc_->kind_as<Comparator>();
    hand_over(rows_where(active_, [&](std::size_t row) { return !compare_plainly(a(row), comparator, b(row)); }));
    return branch(rows_where(active_, [&](std::size_t row) { return quick_compare(a(row), comparator, b(row)); }));
  }

  // Events and lists

  bool fire_computed(const EventPlan& plan) {
    const std::size_t count = count_of(active_);
    const std::size_t size = plan.items.size();
    const auto [source, all] = buffer_.add_extras(*plan.site, count, size);
    memory_.hits.push_back({plan.site, source, true, active_});
    for (std::size_t i = 0; i < size; ++i) {
      const EventPlan::Item item = plan.items[i];
      Member* next = all + i;
      const auto put = [&next, size, key = item.member.key](Cell value) {
        ::new (next) Member{key, value};
        next += size;
      };
      if (item.source == no_register)
        each_row(active_, [&](std::size_t) { put(item.member.value); });
      else if (const Lane& from = lane(item.source); from.head)
        each_row(active_, [&put, head = *from.head, values = from.bits->data()](std::size_t row) {
          put(cell_from(head, values[row]));
        });
      else
        each_row(active_, [&](std::size_t row) { put(cell_in(from, row)); });
    }
    return jump(*pc_, active_);
  }

  bool begin_list(Register saved) {
    LaneBits& into = bits(saved);
    each_row(active_, [&](std::size_t row) { into[row] = has(succeeded_, row) ? succeeded : 0; });
    lane(saved).head = head_of(make_integer(0));
    succeeded_ = without(succeeded_, active_);
    return go_on();
  }

  bool end_list(Register saved) {
    const Mask failed = without(active_, succeeded_);
    const Mask before = rows_where(active_, [&](std::size_t row) { return bits(saved)[row] != 0; });
    for (std::size_t i = 0; i < block_words; ++i) succeeded_[i] = (succeeded_[i] & ~active_[i]) | before[i];
    return jump(pc_[1], failed) && jump(pc_[2], without(active_, failed));
  }

  /// False if lanes cannot do it.
  bool step(const Instruction& i) {
    if (OperandForm::is_typed(i.op)) return typed(i);
    const auto a = [&](std::size_t row) { return cell_in(lane(i.a), row); };
    const auto b = [&](std::size_t row) { return cell_in(lane(i.b), row); };
    const auto c = [&](std::size_t row) { return cell_in(lane(i.c), row); };
    switch (i.op) {
      case Opcode::jump: return jump(i, active_);
      case Opcode::begin_list: return begin_list(i.a);
      case Opcode::end_list: return end_list(i.a);
      case Opcode::begin_json:
      case Opcode::release_scratch: return go_on();

      case Opcode::ranges: return test_ranges(i);
      case Opcode::range_at:
        return test_field([&](const void* bytes) { return i.operand<Range>().margin(bytes) >= 0; });
      case Opcode::short_range:
        return test_field([&](const void* bytes) { return i.operand<Range>().holds_of_short(bytes, i.kind); });
      case Opcode::wide_range:
        return test_field(
            [&](const void* bytes) { return i.operand<KeyRange>().holds(wide_key(i.kind_as<TypeKind>(), bytes)); });
      case Opcode::text_is:
        return test_field([&](const void* text) {
          return *static_cast<const std::string*>(text) == routine_.subject<Term>(i).value.text();
        });

      case Opcode::constant:
      case Opcode::constant_and_jump: return set_each([&](std::size_t) { return cell_from(head_in(i), i.k); });
      case Opcode::load_constant: return set_each([&](std::size_t) { return routine_.subject<Cell>(i); });
      case Opcode::move: return set_each(b);
      case Opcode::load_f32: return load(TypeKind::f32);
      case Opcode::load_i32: return load(TypeKind::i32);
      case Opcode::load_number: return load(i.kind_as<TypeKind>());
      case Opcode::load_struct:
      case Opcode::load_value: {
        // Over columns, a whole entity exists only once its row has been put together.
        const auto fields = i.k != program_.entity_shape ? field(i.b, i.c) : std::nullopt;
        const Access access(program_.bindings.shapes, buffer_.arena);
        return fields &&
               set_each([&](std::size_t row) { return access.load(static_cast<ShapeId>(i.k), (*fields)[row]); });
      }

      case Opcode::to_real: return to_real(lane(i.b));
      case Opcode::distance:
      case Opcode::distance_2f: return distance(i);
      case Opcode::distance_apart:
        return set_each([&](std::size_t row) {
          return make_real(distance_apart(i, [&](Register at) { return cell_in(lane(at), row).to_double(); }));
        });
      case Opcode::direction:
        return set_each([&](std::size_t row) { return make_real(direction(b(row).to_double(), c(row).real())); });

      case Opcode::need_number: return set_each([&](std::size_t row) { return b(row).is_number() ? b(row) : Cell(); });
      case Opcode::freeze: return set_each([&](std::size_t row) { return b(row).tag < Tag::string ? b(row) : Cell(); });
      case Opcode::arithmetic:
        return set_each([&](std::size_t row) { return quick_calculate(b(row), i.kind_as<Arithmetic>(), c(row)); });
      case Opcode::number_function:
        return set_each([&](std::size_t row) { return detail::calculate(i.kind_as<NumberFunction>(), b(row)); });
      case Opcode::negate: return set_each([&](std::size_t row) { return negated(b(row)); });
      case Opcode::extreme: return set_each([&](std::size_t row) { return extreme(b(row), c(row), i.kind != 0); });
      case Opcode::compare: return compare_cells(a, b);
      case Opcode::compare_number: return compare_cells(a, [&](std::size_t) { return cell_from(head_in(i), i.k); });
      case Opcode::truthy:
        hand_over(rows_where(active_, [&](std::size_t row) { return !is_plain_condition(a(row)); }));
        return branch(rows_where(active_, [&](std::size_t row) { return truthy(a(row)); }));
      case Opcode::present:
        return branch(rows_where(active_, [&](std::size_t row) { return is_present(i, a(row).tag); }));

      case Opcode::store_f32:
      case Opcode::store_f32_a:
        return store([values = bits(i.a).data()](void* to, std::size_t row) {
          const auto value = std::bit_cast<double>(values[row]);
          if (std::fabs(value) <= FLT_MAX) store_as(to, static_cast<float>(value));
          return std::fabs(value) <= FLT_MAX;
        });
      case Opcode::store_i32:
        return store([values = bits(i.a).data()](void* to, std::size_t row) {
          if (fits_i32(values[row])) store_as(to, static_cast<std::uint32_t>(values[row]));
          return fits_i32(values[row]);
        });
      case Opcode::store_number:
        return store([&](void* to, std::size_t row) { return quick_store(i.kind_as<TypeKind>(), to, a(row)); });
      case Opcode::check_i32:
        hand_over(rows_where(active_, [values = bits(i.a).data()](std::size_t row) { return !fits_i32(values[row]); }));
        return go_on();
      case Opcode::check_write:
        if (!is_numeric(i.kind_as<TypeKind>())) return false;
        hand_over(
            rows_where(active_, [&](std::size_t row) { return !quick_store(i.kind_as<TypeKind>(), nullptr, a(row)); }));
        return go_on();

      case Opcode::fire:
        memory_.hits.push_back(
            {&routine_.subject<EventSite>(i), routine_.subject<EventSite>(i).number, false, active_});
        return jump(i, active_);
      case Opcode::fire_computed: return fire_computed(routine_.subject<EventPlan>(i));

      // Handing rows over is right for any instruction, so one that is new is only slow here until it has a case.
      default: return false;
    }
  }

  const CompiledProgram& program_;
  const Routine& routine_;
  const BatchPlan& plan_;
  const Rows& rows_;
  void* game_;
  std::size_t first_;
  std::size_t count_;
  BufferState& buffer_;
  LaneMemory& memory_;
  const Kernels& kernels_;
  const Instruction* pc_ = nullptr;
  Mask active_{};
  Mask succeeded_{};  // The status of each row. Without an agent, none is running.
};

}  // namespace

void prepare_lanes(LaneMemory& memory, const CompiledProgram& program, const Rows& rows) {
  const auto make_room = [](auto& vector, std::size_t size) { vector.resize(std::max(vector.size(), size)); };
  const Routine& routine = program.code.tick;
  const std::vector<KeyColumn>& columns = program.code.batch.columns;
  make_room(memory.lanes, routine.frame_bytes / register_size);
  make_room(memory.columns, columns.size());
  make_room(memory.waiting, routine.length);
  memory.reached.assign(routine.length, 0);
  for (std::size_t i = 0; i < columns.size(); ++i)
    memory.columns[i].fields =
        rows.field(columns[i].offset + static_cast<std::size_t>(std::countr_zero(columns[i].mask)) / 8);
}

void run_lanes(const CompiledProgram& program, const Rows& rows, void* game, std::size_t first, std::size_t count,
               BufferState& buffer) {
  BlockOfRows(program, rows, game, first, count, buffer).run();
}

}  // namespace sutra::detail
