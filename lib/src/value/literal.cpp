#include "value/literal.hpp"

#include <algorithm>
#include <cmath>
#include <sutra/limits.hpp>

#include "base/inside.hpp"
#include "base/text.hpp"
#include "value/cells.hpp"

namespace sutra {

using detail::Cell;
using detail::Inside;
using detail::Tag;

namespace {

void copy_into(Literal& literal, Cell cell, std::size_t depth) {
  auto& items = Inside::items(literal);
  if (cell.tag == Tag::string) Inside::text(literal) = cell.text();
  if (detail::is_scalar(cell)) {
    Inside::scalar(literal) = cell;
  } else if (depth > limits::json_depth + 1) {
    Inside::scalar(literal).tag = Tag::null;  // Already too deep for the reader, which will say so.
  } else if (detail::is_list(cell)) {
    Inside::scalar(literal).tag = Tag::list;
    items.resize(detail::size_of(cell));
    for (std::size_t i = 0; i < items.size(); ++i) copy_into(items[i], detail::item_of(cell, i), depth + 1);
  } else {
    Inside::scalar(literal).tag = Tag::object;
    detail::each_member(cell, [&](std::string_view key, Cell value) {
      Inside::key(items.emplace_back()) = key;
      copy_into(items.back(), value, depth + 1);
      return true;
    });
  }
}

Cell scalar_of(const Literal& literal) {
  const Cell scalar = Inside::scalar(literal);
  return scalar.tag == Tag::string ? detail::make_string(Inside::text(literal)) : scalar;
}

class Printer {
 public:
  explicit Printer(bool pretty) : pretty_(pretty) {}

  std::string print(const Literal& literal) {
    append(literal, 0, 0);
    return std::move(out_);
  }

 private:
  static constexpr std::ptrdiff_t width = 100;

  /// What is left of `room` after the literal on one line. Negative if it does not fit.
  static std::ptrdiff_t room_after(const Literal& literal, std::ptrdiff_t room) {
    const Cell scalar = Inside::scalar(literal);
    if (scalar.tag == Tag::string) return room - std::ssize(Inside::text(literal)) - 2;
    if (detail::is_scalar(scalar)) return room - std::ssize(detail::to_text(scalar));
    room -= 2;
    for (const Literal& item : Inside::items(literal)) {
      if (room < 0) break;
      room = room_after(item, room - 2 - (scalar.tag == Tag::object ? std::ssize(Inside::key(item)) + 4 : 0));
    }
    return room;
  }

  void append(const Literal& literal, std::size_t level, std::size_t taken) {
    const Cell scalar = scalar_of(literal);
    if (detail::is_scalar(scalar)) {
      detail::append_json(out_, scalar);
      // A plain -0 would be read back as the integer 0.
      if (scalar.tag == Tag::real && scalar.real() == 0 && std::signbit(scalar.real())) out_ += ".0";
      return;
    }
    const bool object = scalar.tag == Tag::object;
    const auto& items = Inside::items(literal);
    const bool broken =
        pretty_ && !items.empty() && room_after(literal, width - static_cast<std::ptrdiff_t>(2 * level + taken)) < 0;
    out_ += object ? '{' : '[';
    for (const Literal& item : items) {
      if (&item != items.data()) out_ += pretty_ && !broken ? ", " : ",";
      if (broken) out_.append("\n").append(2 * level + 2, ' ');
      if (object) {
        detail::append_json_string(out_, Inside::key(item));
        out_ += pretty_ ? ": " : ":";
      }
      append(item, broken ? level + 1 : 0, object && broken ? Inside::key(item).size() + 4 : 0);
    }
    if (broken) out_.append("\n").append(2 * level, ' ');
    out_ += object ? '}' : ']';
  }

  std::string out_;
  bool pretty_;
};

Comparison joined(std::string_view op, const Literal& left, const Literal& right) {
  // `a && b && c` is one list, so that a long chain is not a deep one.
  const auto& members = Inside::items(left);
  Literal parts = Inside::text(members.front()) == op ? members.back() : Literal::list({left});
  parts.add(right);
  return Comparison(Literal::object().add("op", op).add("conditions", std::move(parts)));
}

}  // namespace

Literal::Literal(Value value) { copy_into(*this, Inside::cell(value), 0); }

Literal Literal::list(std::vector<Literal> items) {
  Literal literal;
  literal.scalar_.tag = Tag::list;
  literal.items_ = std::move(items);
  return literal;
}

Literal Literal::object() {
  Literal literal;
  literal.scalar_.tag = Tag::object;
  return literal;
}

Literal& Literal::add(Literal item) {
  if (!exists()) scalar_.tag = Tag::list;
  items_.push_back(std::move(item));
  return *this;
}

Literal& Literal::add(std::string_view key, Literal value) {
  if (!exists()) scalar_.tag = Tag::object;
  value.key_ = key;
  return add(std::move(value));
}

void Literal::assign(std::vector<Literal> items) {
  const bool pairs = std::all_of(items.begin(), items.end(), [](const Literal& item) {
    return item.scalar_.tag == Tag::list && item.items_.size() == 2 && item.items_[0].scalar_.tag == Tag::string;
  });
  scalar_.tag = pairs ? Tag::object : Tag::list;
  for (Literal& item : items) {
    if (pairs)
      add(item.items_[0].text_, std::move(item.items_[1]));
    else
      add(std::move(item));
  }
}

void Literal::assign(detail::Callback callback) { callback_ = std::make_shared<detail::Callback>(std::move(callback)); }

Literal expr(std::string_view text) { return Literal::object().add("$expr", text); }

Comparison Comparison::operator&&(const Literal& other) const { return joined("and", *this, other); }
Comparison Comparison::operator||(const Literal& other) const { return joined("or", *this, other); }
Comparison Comparison::operator!() const {
  return Comparison(Literal::object().add("op", "not").add("condition", *this));
}

Comparison Property::compare(std::string_view op, const Literal& value) const {
  return Comparison(Literal::object().add("op", op).add(key_, path_).add("value", value));
}

namespace detail {
namespace {

/// Of two equal keys the later wins.
SUTRA_NOINLINE std::span<Member> sorted_by_key(std::span<const Member> members, Arena& arena) {
  const auto sorted = arena.make_array<Member>(members.size());
  const auto order = arena.make_array<std::size_t>(members.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return members[a].key != members[b].key ? members[a].key < members[b].key : a > b;
  });
  std::size_t count = 0;
  for (const std::size_t i : order) {
    if (count == 0 || sorted[count - 1].key != members[i].key) sorted[count++] = members[i];
  }
  return sorted.first(count);
}

}  // namespace

Cell view_of(const Literal& literal, Arena& arena) {
  const Cell scalar = scalar_of(literal);
  if (is_scalar(scalar)) return scalar;
  const auto& items = Inside::items(literal);
  if (scalar.tag == Tag::list) {
    const auto cells = arena.make_array<Cell>(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) cells[i] = view_of(items[i], arena);
    return make_list(cells);
  }
  const auto members = arena.make_array<Member>(items.size());
  bool in_order = true;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Cell value = scalar_of(items[i]);
    members[i].key = Inside::key(items[i]);
    members[i].value = is_scalar(value) ? value : view_of(items[i], arena);
    in_order = in_order && (i == 0 || members[i - 1].key < members[i].key);
  }
  return make_object(in_order ? members : sorted_by_key(members, arena));
}

SUTRA_NOINLINE bool FlatView::sort() {
  Member* const members = std::launder(reinterpret_cast<Member*>(room_.data()));
  for (std::size_t next = 1; next < size_; ++next) {
    for (std::size_t i = next; i > 0; --i) {
      const int relation = members[i - 1].key.compare(members[i].key);
      if (relation == 0) return false;
      if (relation < 0) break;
      std::swap(members[i - 1], members[i]);
    }
  }
  return true;
}

std::string to_pretty_text(const Literal& literal) { return Printer(true).print(literal) + "\n"; }
std::string to_compact_text(const Literal& literal) { return Printer(false).print(literal); }

KeptValue::KeptValue(Cell frozen) : cell_(frozen) {
  if (frozen.tag < Tag::string) return;
  if (frozen.tag == Tag::object && frozen.size == 0 && frozen.origin == Origin::other) {
    cell_ = make_object({});
    return;
  }
  const PackedValue packed(frozen);
  auto store = std::make_shared<Store>((packed.bytes() + 7) / 8);
  cell_ = packed.write_to(store->data());
  store_ = std::move(store);
}

}  // namespace detail
}  // namespace sutra
