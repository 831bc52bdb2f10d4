#include <cmath>
#include <ostream>
#include <sutra/value.hpp>

#include "value/arithmetic.hpp"

namespace sutra {

using detail::Tag;

Value::Kind Value::kind() const {
  if (cell_.is_number()) return Kind::number;
  switch (cell_.tag) {
    case Tag::missing: return Kind::missing;
    case Tag::null: return Kind::null;
    case Tag::boolean: return Kind::boolean;
    case Tag::string: return Kind::string;
    default: return detail::is_list(cell_) ? Kind::list : Kind::object;
  }
}

std::size_t Value::size() const { return detail::size_of(cell_); }
Value Value::operator[](std::size_t index) const { return Value(detail::item_of(cell_, index), site_, run_); }
Value::operator bool() const { return detail::truthy(cell_); }
std::string Value::to_string() const { return detail::to_text(cell_); }
bool Value::operator==(Value other) const { return detail::equal(cell_, other.cell_); }

std::partial_ordering Value::operator<=>(Value other) const {
  const bool are_alike = kind() == other.kind() && kind() > Kind::null;
  return are_alike ? detail::order(cell_, other.cell_) : std::partial_ordering::unordered;
}

detail::Cell Value::missing_key(detail::Cell owner, std::string_view key) {
  if (owner.tag == Tag::missing) return owner;
  detail::Cell missing;
  key.copy(reinterpret_cast<char*>(&missing.bits), sizeof(missing.bits));
  return missing;
}

bool Value::to_integer(detail::Cell cell, std::int64_t lowest, std::uint64_t highest, std::uint64_t& bits) {
  const auto fitted = detail::fit_integer(cell, lowest, highest);
  bits = fitted.value_or(0);
  return fitted.has_value();
}

std::ostream& operator<<(std::ostream& out, Value value) { return out << value.to_string(); }

}  // namespace sutra
