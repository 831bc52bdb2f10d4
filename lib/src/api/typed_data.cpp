#include "api/typed_data.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

/// The data with a gap, which any type accepts, for each computed value.
Cell outline(const Term& term, Arena& arena) {
  if (term.op == TermKind::list) {
    const auto items = arena.make_array<Cell>(term.parts.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = outline(term[i], arena);
    return make_list(items);
  }
  if (term.op != TermKind::object) return term.is_constant() ? term.value : make_cell(Tag::bound);
  const auto members = arena.copy_array(members_of(term.value));
  for (std::size_t i = 0; i < members.size(); ++i) members[i].value = outline(term[i], arena);
  return make_object(members);
}

Refusal refusal_of(const EventSite& site, const TypeInfo& type, const Shapes& shapes) {
  Arena arena;
  return Access(shapes, arena)
      .check(shapes.id_of(&type), site.computed != nullptr ? outline(*site.computed, arena) : site.data, Coverage::all);
}

}  // namespace

Diagnostic TypedData::misfit(const EventSite& site, const Refusal& refusal) {
  return make_diagnostic(site.where,
                         cat("the data of ", in_quotes(site.name), " does not fit its listener's struct: ", refusal),
                         "match the struct's bound fields; make a field std::optional if it may be left out");
}

void TypedData::check(const EventSite& site, const TypeInfo& type, const Shapes& shapes, Report& report) {
  if (site.where.path != nullptr && site.where.path->index < 0) return;  // An attribute's event has no data yet.
  if (const Refusal refusal = refusal_of(site, type, shapes); !refusal.empty()) report.add(misfit(site, refusal));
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
