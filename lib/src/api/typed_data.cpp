#include "api/typed_data.hpp"

#include "api/declared_data.hpp"
#include "base/text.hpp"

namespace sutra::detail {
Diagnostic TypedData::misfit(const EventSite& site, const Refusal& refusal) {
  return make_diagnostic(site.where,
                         cat("the data of ", in_quotes(site.name), " does not fit its listener's struct: ", refusal),
                         "match the struct's bound fields; make a field std::optional if it may be left out");
}

void TypedData::check(const EventSite& site, const TypeInfo& type, const Shapes& shapes, Fractions& fractions,
                      Report& report) {
  if (site.where.path != nullptr && site.where.path->index < 0) return;  // An attribute's event has no data yet.
  if (const Refusal refusal = refusal_of(site, type, shapes); !refusal.empty()) report.add(misfit(site, refusal));
  fractions.check_data(site, type, report);
}

void TypedData::prepare(const EventSite& site, const TypeInfo& type, const Shapes& shapes) {
  Prepared& prepared = sites_.emplace_back(Prepared{&site});
  if (!refusal_of(site, type, shapes).empty()) return;
  const Access access(shapes, *arena_);
  const ShapeId shape = shapes.id_of(&type);
  prepared.object = access.construct(type);
  if (site.computed == nullptr) return access.assign(shape, prepared.object, site.data);

  std::vector<Member> fixed;
  std::vector<Number> numbers;
  for (std::uint32_t i = 0; i < site.computed->parts.size(); ++i) {
    const Term& value = (*site.computed)[i];
    const std::string_view key = members_of(site.computed->value)[i].key;
    const Field* field = shapes[shape].kind == TypeKind::record ? shapes[shape].find(key) : nullptr;
    if (field == nullptr || field->get || (!value.is_constant() && !shapes[field->shape].is_plain_number())) return;
    if (value.is_constant())
      fixed.push_back({key, value.value});
    else
      numbers.push_back({i, static_cast<std::uint32_t>(field->offset), field->type->kind});
  }
  access.assign(shape, prepared.object, make_object(fixed));
  prepared.numbers = arena_->copy_array(numbers);
}

}  // namespace sutra::detail
