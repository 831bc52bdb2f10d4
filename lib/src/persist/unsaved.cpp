#include "persist/unsaved.hpp"

#include "base/text.hpp"
#include "bindings/unbound.hpp"
#include "program/walk.hpp"

namespace sutra::detail {
namespace {

/// Whether the term is the variable, or a path of keys inside it.
bool is_path_in(const Term& term, const CompiledVariable& variable) {
  return term.op == TermKind::member ? is_path_in(term[0], variable)
                                     : term.op == TermKind::variable && term.detail == &variable;
}

Cell follow_path(const Term& path, Cell start) {
  return path.op == TermKind::member ? plain_member(follow_path(path[0], start), path.value.text()) : start;
}

void find_paths(const Term& term, const CompiledVariable& variable, std::set<const Term*>& seen,
                std::vector<const Term*>& paths) {
  if (!seen.insert(&term).second) return;
  if (is_path_in(term, variable)) return paths.push_back(&term);
  for (const Term* part : term.parts) find_paths(*part, variable, seen, paths);
}

/// A restore makes the state anew and gives it the fields, so this tries that.
bool comes_back_whole(const TypeInfo& type, const void* state, Cell fields, const Shapes& shapes, Arena& arena) {
  const Access access(shapes, arena);
  void* again = std::memset(arena.allocate(type.size, type.align), 0, type.size);
  type.construct(again);
  // A Literal has no unbound members, just as a save has none.
  const Literal bound_part = Value(fields);
  access.assign(shapes.id_of(&type), again, view_of(bound_part, arena));
  const auto same =
      equal_whole(shapes, fields, access.freeze(access.load(shapes.id_of(&type), again)).value_or(Cell()));
  return same == true || std::memcmp(state, again, type.size) == 0;
}

}  // namespace

void refuse_unbound(Cell value, Where at, std::string_view holder, Report& report) {
  const Cell found = find_unbound(value);
  if (found.tag == Tag::missing) return;
  Names fields;
  for (const Member& member : members_of(found)) fields.push_back(member.key);
  report.error(at,
               cat(holder, " holds a struct with unbound members, which a save cannot hold (its bound fields are: ",
                   fields.empty() ? "none" : join(fields, ", "), ")"),
               cat("keep a handle or only the fields that are needed, or ", how_to_bind_whole));
}

void refuse_unbound_items(const CompiledNode& each, std::span<const Cell> items, Report& report) {
  if (find_unbound(make_list(items)).tag == Tag::missing) return;
  std::set<const Term*> seen;
  std::vector<const Term*> paths;
  const auto visit = [&](const CompiledNode& node) {
    node.each_term([&](const Term& term) { find_paths(term, each.item(), seen, paths); });
  };
  each_compiled_node(each.children, visit);
  for (const Term* path : paths) {
    const auto lacking = std::find_if(items.begin(), items.end(), [path](Cell item) {
      return find_unbound(follow_path(*path, item)).tag != Tag::missing;
    });
    if (lacking != items.end())
      refuse_unbound(follow_path(*path, *lacking), {path->place, each.path}, R"(the item of this "each")", report);
  }
}

Literal state_to_save(const CompiledNode& task, const void* state, Report& report) {
  Arena arena;
  const TypeInfo& type = *task.task_state();
  const Shapes& shapes = task.site->program->bindings.shapes;
  const Access access(shapes, arena);
  const ShapeId shape = shapes.id_of(&type);
  const Cell fields = access.freeze(access.load(shape, state)).value_or(Cell());
  const std::string holder = cat("the state of the task ", in_quotes(task.site->name));
  if (shapes[shape].is_opaque() && shapes[shape].has_unbound()) {
    report.error(task.site->where, cat(holder, " has no bound fields, so it cannot be saved"), how_to_bind_whole);
  } else if (const Refusal refusal = access.check(shape, fields); !refusal.empty()) {
    report.error(task.site->where, cat(holder, " could not be restored from a save: ", refusal),
                 "keep numbers, enums and handles in it, and bind each so that it can be written");
  } else if (find_unbound(fields).tag != Tag::missing && !comes_back_whole(type, state, fields, shapes, arena)) {
    refuse_unbound(fields, task.site->where, holder, report);
  }
  return Value(fields);
}

}  // namespace sutra::detail
