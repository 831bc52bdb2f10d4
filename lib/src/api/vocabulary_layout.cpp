#include "api/vocabulary_layout.hpp"

#include "bindings/access.hpp"

namespace sutra::detail {
namespace {

std::string_view getter_word(const Field& field) {
  if (field.by_reference) return "reference";
  return field.plain_copy ? "plainCopy" : "copy";
}

}  // namespace

void add_enum_numbers(Literal& spelt, const Shape& enumeration) {
  Literal numbers = Literal::list();
  bool counts_up = true;
  for (std::size_t i = 0; i < enumeration.enumerators.size(); ++i) {
    const Cell number = enumeration.enumerators[i].second;
    numbers.add(Value(number.tag == Tag::boolean ? make_unsigned(number.bits) : number));
    counts_up = counts_up && number.bits == i;
  }
  if (!counts_up) spelt.add("numbers", std::move(numbers));
}

void add_layout(Literal& spelt, const Shape& record) {
  Literal getters;
  Literal offsets = Literal::object();
  for (const Field& field : record.fields)
    field.get ? getters.add(field.name, getter_word(field)) : offsets.add(field.name, field.offset);
  if (getters.exists()) spelt.add("getters", std::move(getters));
  if (record.type->copies_as_bytes)
    spelt.add("size", record.type->size).add("align", record.type->align).add("offsets", std::move(offsets));
}

bool take_layout(MadeType& record, const JsonText& spelt) {
  const auto size = spelt["size"].scalar().as<std::size_t>(0);
  const auto align = spelt["align"].scalar().as<std::size_t>(0);
  if (size == 0 || size > limits::whole_struct_bytes || !std::has_single_bit(align) || align > size) return false;
  record.size = size;
  record.align = align;
  record.copies_as_bytes = true;
  // A field may lie at its start, so a gap past its end stands for any unbound members.
  if (spelt["unbound"].exists()) record.members_end = SIZE_MAX;
  return true;
}

bool take_field_layout(FieldInfo& field, const MadeType& record, const JsonText& spelt) {
  if (const auto getter = spelt["getters"][field.name].scalar().as<std::string_view>(""); !getter.empty()) {
    field.get = [](const void*, void*, void*, bool) -> const void* { return nullptr; };
    field.by_reference = getter == "reference";
    field.plain_copy = getter == "plainCopy";
  }
  if (field.get || !record.parts.empty()) return true;
  field.offset = spelt["offsets"][field.name].scalar().as<std::size_t>(SIZE_MAX);
  const std::size_t size = is_numeric(field.type->kind) && field.type->name_hash != 0 ? size_of(field.type->kind) : 1;
  return field.offset < record.size && size <= record.size - field.offset;
}

}  // namespace sutra::detail
