#include "persist/exact_value.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "bindings/access.hpp"
#include "bindings/unbound.hpp"
#include "persist/save_format.hpp"
#include "value/cells.hpp"

namespace sutra::detail {
namespace {

// By Origin. A dot is a scalar that JSON holds as it is.
constexpr std::string_view whole_letters = ".WF";
constexpr std::string_view real_letters = "rwf";
// By whether it is a copy of what a pointer led to (1), and of a struct with unbound members (2).
constexpr std::string_view part_letters = ".puU";
constexpr char absent_letter = 'a';  // Only in saves of version 2.
constexpr char handle_letter = 'h';

using Reals = std::numeric_limits<double>;
constexpr std::array<std::pair<std::string_view, double>, 4> spelt_reals{
    {{"nan", Reals::quiet_NaN()}, {"inf", Reals::infinity()}, {"-inf", -Reals::infinity()}, {"-0", -0.0}}};

/// A copy of a plain value in which `change` has had each scalar in order, and each list or object after its parts.
template <class Change, class ChangeKey>
Cell changed_copy(Cell value, Arena& arena, Change& change, ChangeKey& change_key) {
  Cell copy = value;
  if (value.tag == Tag::list) {
    const auto items = arena.copy_array(items_of(value));
    for (Cell& item : items) item = changed_copy(item, arena, change, change_key);
    copy = make_list(items);
  } else if (value.tag == Tag::object) {
    const auto members = arena.copy_array(members_of(value));
    for (Member& member : members)
      member = {change_key(member.key), changed_copy(member.value, arena, change, change_key)};
    copy = make_object(members);
  }
  return change(copy);
}

bool has_only_utf8(Cell value) {
  if (value.tag == Tag::list) return std::all_of(items_of(value).begin(), items_of(value).end(), has_only_utf8);
  if (value.tag == Tag::string) return is_utf8(value.text());
  return value.tag != Tag::object ||
         std::all_of(members_of(value).begin(), members_of(value).end(),
                     [](const Member& member) { return is_utf8(member.key) && has_only_utf8(member.value); });
}

/// Keys stay in their order.
std::string bytes_as_characters(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
  return text;
}

std::optional<std::string_view> characters_as_bytes(std::string_view text, Arena& arena) {
  std::string bytes;
  while (!text.empty()) {
    const auto [code, size] = decode_utf8(text);
    if (size == 0 || code > UINT8_MAX) return std::nullopt;
    bytes += static_cast<char>(code);
    text.remove_prefix(size);
  }
  return arena.copy(bytes);
}

char take_letter(std::string_view& letters) {
  const char letter = letters.empty() ? '.' : letters.front();
  letters.remove_prefix(letters.empty() ? 0 : 1);
  return letter;
}

std::optional<Cell> part_from(Cell saved, char letter, Arena& arena) {
  const std::size_t marks = part_letters.find(letter);
  const bool pointed = (marks & 1U) != 0;
  if (marks == std::string_view::npos || (marks >= 2 && saved.tag != Tag::object)) return std::nullopt;
  if (marks >= 2) return with_original(saved, {partial_type(), nullptr, pointed}, arena);
  if (pointed) saved.origin = Origin::pointed;
  return saved;
}

char letter_of(Cell scalar) {
  if (is_handle(scalar)) return handle_letter;
  if (!scalar.is_number()) return '.';
  // Rounding to a float leaves it as it is, so where it came from does not matter, and typed code forgets that.
  if (scalar.tag == Tag::integer && fits_float(scalar.integer())) return '.';
  return (scalar.tag == Tag::real ? real_letters : whole_letters)[static_cast<std::size_t>(scalar.origin)];
}

Cell as_json(Cell scalar) {
  scalar.origin = Origin::other;
  if (scalar.tag != Tag::real) return scalar;
  for (const auto& [word, real] : spelt_reals) {
    if (std::isnan(real) ? std::isnan(scalar.real()) : make_real(real).bits == scalar.bits) return make_string(word);
  }
  return scalar;
}

std::optional<Cell> real_from(Cell saved, Origin origin) {
  if (saved.is_number()) return make_real(saved.to_double(), origin);
  for (const auto& [word, real] : spelt_reals) {
    if (saved.tag == Tag::string && saved.text() == word) return make_real(real, origin);
  }
  return std::nullopt;
}

std::optional<Cell> handle_from(Cell saved, std::string_view name, const Shapes& shapes) {
  if (!is_unsigned(saved)) return std::nullopt;
  for (const ShapeId id : shapes.handles()) {
    if (shapes[id].handle.name == name && handle_bytes(&saved.bits, shapes[id].type->size) == saved.bits)
      return make_handle(id, saved.bits);
  }
  return std::nullopt;
}

class ExactWriter {
 public:
  ExactWriter(SaveText& out, bool as_bytes) : out_(out), as_bytes_(as_bytes) {}

  void write(Cell whole, const Shapes& shapes) {
    out_.key("value");
    value(whole);
    letters("kinds", kinds_);
    letters("parts", parts_);
    if (kinds_.find(handle_letter) != std::string::npos) {
      out_.key("handles").open('[');
      handles(whole, shapes);
      out_.close(']');
    }
    if (as_bytes_) out_.key("bytes").flag();
  }

 private:
  void value(Cell own) {
    if (is_scalar(own)) return scalar(own);
    if (own.tag == Tag::list) {
      out_.open('[');
      for (const Cell item : items_of(own)) value(item);
      out_.close(']');
    } else {
      out_.open('{');
      for (const Member& member : members_of(own)) {
        key(member.key);
        value(member.value);
      }
      out_.close('}');
    }
    parts_ += part_letters[(was_pointed_at(own) ? 1U : 0U) + (original_of(own) != nullptr ? 2U : 0U)];
  }

  // These two are out of line, so that a deep value needs little stack for each level.
  SUTRA_NOINLINE void key(std::string_view text) {
    if (as_bytes_)
      out_.any_key(bytes_as_characters(text));
    else
      out_.any_key(text);
  }

  SUTRA_NOINLINE void scalar(Cell own) {
    kinds_ += letter_of(own);
    if (own.tag != Tag::string)
      out_.scalar(as_json(own));
    else if (as_bytes_)
      out_.text(bytes_as_characters(own.text()));
    else
      out_.text(own.text());
  }

  void letters(std::string_view word, std::string_view all) {
    all = all.substr(0, all.find_last_not_of('.') + 1);
    if (!all.empty()) out_.key(word).word(all);
  }

  void handles(Cell own, const Shapes& shapes) {
    if (own.tag == Tag::list) {
      for (const Cell item : items_of(own)) handles(item, shapes);
    } else if (own.tag == Tag::object) {
      for (const Member& member : members_of(own)) handles(member.value, shapes);
    } else if (is_handle(own)) {
      out_.name(shapes[own.size].handle.name);
    }
  }

  SaveText& out_;
  bool as_bytes_;
  std::string kinds_;
  std::string parts_;
};

}  // namespace

void write_exact(SaveText& out, Cell value, const Shapes& shapes, bool takes_any) {
  out.open('{');
  ExactWriter(out, !has_only_utf8(value)).write(value, shapes);
  if (takes_any) out.key("any").flag();
  out.close('}');
}

std::optional<Cell> read_exact(const Syntax& saved, const Shapes& shapes, Arena& arena) {
  std::string_view kinds = text_at(saved, "kinds");
  std::string_view parts = text_at(saved, "parts");
  auto handles = entries_at(saved, "handles");
  const bool as_bytes = saved.find("bytes") != nullptr;
  bool fits = true;
  const auto unspell = [&](std::string_view text) {
    const auto own = as_bytes ? characters_as_bytes(text, arena) : text;
    fits = fits && own;
    return own.value_or(text);
  };
  const auto scalar_from = [&](Cell scalar, char letter) -> std::optional<Cell> {
    if (letter == '.' && scalar.tag == Tag::string) return make_string(unspell(scalar.text()));
    if (const std::size_t whole = whole_letters.find(letter); whole != std::string_view::npos) {
      scalar.origin = static_cast<Origin>(whole);
      return whole == 0 || scalar.is_number() ? std::optional(scalar) : std::nullopt;
    }
    if (const std::size_t real = real_letters.find(letter); real != std::string_view::npos)
      return real_from(scalar, static_cast<Origin>(real));
    if (letter == absent_letter) return make_null();
    if (letter != handle_letter || handles.empty()) return std::nullopt;
    return handle_from(scalar, std::exchange(handles, handles.subspan(1)).front().text(), shapes);
  };
  const auto mend = [&](Cell copy) {
    const auto made =
        is_scalar(copy) ? scalar_from(copy, take_letter(kinds)) : part_from(copy, take_letter(parts), arena);
    fits = fits && made;
    return made.value_or(Cell());
  };
  const Cell value = changed_copy(constant_of(*saved.find("value"), arena), arena, mend, unspell);
  return fits && kinds.empty() && parts.empty() ? std::optional(value) : std::nullopt;
}

}  // namespace sutra::detail
