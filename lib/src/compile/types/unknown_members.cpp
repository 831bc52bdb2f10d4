#include "compile/types/unknown_members.hpp"

#include "base/text.hpp"

namespace sutra::detail {

void UnknownMembers::need(Expected owner, const Use& use) {
  const ShapeId shape = shapes_.followed(owner.bound_shape());
  if (shape == no_shape || shapes_[shape].kind != TypeKind::record || shapes_[shape].find(use.key) != nullptr) return;
  if (!owner.or_point || !is_axis(use.key)) unknown_.push_back({owner.shape, use});
}

void UnknownMembers::ask_about(const Term& path) {
  if (!asked_.insert(&path).second) return;
  if (path.op == TermKind::member || path.op == TermKind::index) ask_about(path[0]);
  if (path.op != TermKind::fallback && path.op != TermKind::choice) return;
  for (const Term* side : path.parts.last(2)) ask_about(*side);
}

/// A copy of a struct is an object, so rules that serve several types may ask whether it has a key, and then use it.
/// What a handle leads to has only its fields.
void UnknownMembers::report_to(Report& report) const {
  std::set<std::pair<ShapeId, std::string_view>> asked_keys;
  for (const auto& [owner, use] : unknown_) {
    if (shapes_[owner].kind != TypeKind::handle && asked_.contains(use.read)) asked_keys.emplace(owner, use.key);
  }
  for (const auto& [owner, use] : unknown_) {
    if (asked_keys.contains({owner, use.key}) || report.full()) continue;
    const Shape& shape = shapes_[owner];
    report.error({place_of_step(use.place, use.key), use.path},
                 cat(use.owner_name.empty() ? "this" : in_quotes(use.owner_name), " is ",
                     shape.kind == TypeKind::handle ? describe(shape) : "a struct", ", in which no field ",
                     in_quotes(use.key), " is bound"),
                 suggest_or_list(use.key, shapes_[shapes_.followed(owner)].field_names()));
  }
}

}  // namespace sutra::detail
