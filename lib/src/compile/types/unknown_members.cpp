#include "compile/types/unknown_members.hpp"

#include "base/text.hpp"

namespace sutra::detail {
namespace {

/// Null unless it is a struct, or a handle to one.
const Shape* record_of(const Shapes& shapes, ShapeId id) {
  id = shapes.followed(id);
  return id != no_shape && shapes[id].kind == TypeKind::record ? &shapes[id] : nullptr;
}

/// Any short name is near another, as z is near x.
bool is_slip(std::string_view word, const Names& names) { return word.size() > 2 && slip_for(word, names); }

}  // namespace

bool is_misspelt_field(const Shapes& shapes, Expected owner, std::string_view key) {
  const Shape* record = record_of(shapes, owner.bound_shape());
  return record != nullptr && record->find(key) == nullptr && !shapes.binds(key) && is_slip(key, record->field_names());
}

UnknownMembers::Spot UnknownMembers::spot_of(const Use& use) {
  return {use.place.source, use.place.offset, use.key, use.place.source == nullptr ? use.owner_name : ""};
}

void UnknownMembers::note_use(Expected owner, const Use& use) {
  const Shape* record = record_of(shapes_, owner.bound_shape());
  if (record != nullptr && record->find(use.key) == nullptr && !(owner.or_point && is_axis(use.key)))
    unknown_.push_back({owner, use});
  else if (owner.is != Expected::Is::null)
    known_.push_back(spot_of(use));
}

void UnknownMembers::note_equality(const Term& member, const Term& name, const Path* path) {
  if (member.op != TermKind::member || !name.is_constant() || name.value.tag != Tag::string) return;
  const Shape* record = record_of(shapes_, member[0].expected);
  const Field* field = record != nullptr ? record->find(member.value.text()) : nullptr;
  const ShapeId type = field != nullptr ? shapes_.unwrapped(field->shape) : no_shape;
  const Use use{name.value.text(), member.text, name.place, path};
  // A copy of a struct may have been given any text, so only a slip is sure to be wrong.
  if (type != no_shape && shapes_[type].find_enumerator(use.key) == nullptr &&
      is_slip(use.key, shapes_[type].enumerator_names()))
    unknown_.push_back({{.is = Expected::Is::text, .shape = type}, use});
  else
    known_.push_back(spot_of(use));
}

void UnknownMembers::ask_about(const Term& path) {
  if (!asked_.insert(&path).second) return;
  if (path.op == TermKind::member || path.op == TermKind::index) ask_about(path[0]);
  if (path.op != TermKind::fallback && path.op != TermKind::choice) return;
  for (const Term* side : path.parts.last(2)) ask_about(*side);
}

void UnknownMembers::report_to(Report& report) const {
  if (unknown_.empty()) return;
  const std::set<Spot> known(known_.begin(), known_.end());
  const auto is_handle = [this](Expected owner) { return shapes_[owner.shape].kind == TypeKind::handle; };
  // A copy of a struct is an object, so the rules may ask whether it has a key, and then use that.
  std::set<std::pair<ShapeId, std::string_view>> asked_keys;
  for (const auto& [owner, use] : unknown_) {
    if (asked_.contains(use.read) && !is_handle(owner) && !is_misspelt_field(shapes_, owner, use.key))
      asked_keys.emplace(owner.shape, use.key);
  }
  for (const auto& [owner, use] : unknown_) {
    // To ask that of a handle is a run-time error, so it cannot tell one caller from another.
    const bool is_for_others = known.contains(spot_of(use)) && !(is_handle(owner) && asked_.contains(use.read));
    if (!report.full() && !is_for_others && !asked_keys.contains({owner.shape, use.key}))
      report_one(shapes_[owner.shape], use, report);
  }
}

void UnknownMembers::report_one(const Shape& owner, const Use& use, Report& report) const {
  const std::string subject = use.owner_name.empty() ? "this" : in_quotes(use.owner_name);
  if (!owner.enumerators.empty()) {
    return report.error({use.place, use.path}, cat(subject, " is never ", in_quotes(use.key)),
                        suggest_or_list(use.key, owner.enumerator_names()));
  }
  const bool is_handle = owner.kind == TypeKind::handle;
  const Names fields = (is_handle ? shapes_[owner.element] : owner).field_names();
  const char* way_out = is_handle ? "; even has() cannot ask a handle for another type's field"
                                  : "; if the game gives another type, ask with has()";
  report.error({place_of_step(use.place, use.key), use.path},
               cat(subject, " is ", is_handle ? describe(owner) : "a struct", ", in which no field ",
                   in_quotes(use.key), " is bound"),
               suggest(use.key, fields, cat(suggest_or_list(use.key, fields).text, way_out)));
}

}  // namespace sutra::detail
