#include <algorithm>

#include "compile/compiler.hpp"
#include "execute/evaluate.hpp"
#include "support/text.hpp"

namespace sutra::detail {
namespace {

Sort sort_of(Cell cell) {
  if (cell.is_number()) return Sort::number;
  if (cell.tag == Tag::boolean) return Sort::flag;
  if (cell.tag == Tag::string) return Sort::text;
  if (is_scalar(cell)) return Sort::unknown;
  return is_list(cell) ? Sort::list : Sort::object;
}

std::string describe_side(const Term& term) {
  constexpr std::array<std::string_view, 6> sorts{"a value", "true or false", "a number",
                                                  "text",    "a list",        "an object"};
  if (term.is_constant()) return describe(term.value);
  const std::string_view sort = sorts[static_cast<std::size_t>(term.sort)];
  return term.text.empty() ? std::string(sort) : cat(in_quotes(term.text), " (", sort, ")");
}

}  // namespace

Term* Compiler::make(Op op, Sort sort, Place place, std::span<const Term* const> parts) {
  Term* term = arena_.make(Term{.op = op, .sort = sort, .parts = arena_.copy_array(parts), .place = place});
  for (const Term* part : parts) {
    term->weight = std::min<std::uint32_t>(term->weight + part->weight, limits::terms);
    term->height = std::max(term->height, static_cast<std::uint16_t>(part->height + 1));
  }
  if (attribute_) formulas_[*attribute_].height = std::max<std::size_t>(formulas_[*attribute_].height, term->height);
  return term;
}

Term* Compiler::constant(Cell cell, Place place) {
  if (cell.is_number()) cell.origin = Origin::rule;
  return arena_.make(Term{.sort = sort_of(cell), .value = cell, .place = place});
}

SUTRA_NOINLINE const Term* Compiler::fold(Term* term) {
  if (!std::all_of(term->parts.begin(), term->parts.end(), [](const Term* part) { return part->is_constant(); }))
    return term;
  // One with no answer stays as it is, and is an error only if a tick gets to it.
  const std::optional<Cell> answer = evaluate_constant(program_, *term, arena_);
  return answer ? constant(*answer, term->place) : term;
}

const Term* Compiler::as_condition(const Term* term) {
  if (term->op != Op::number || term->sort != Sort::flag) return term;
  return comparison(term, Comparator::equal, constant(make_boolean(true)), term->place, term->text);
}

SUTRA_NOINLINE const Term* Compiler::junction(Op op, const Terms& parts, Place place) {
  Terms kept;
  for (const Term* part : parts) {
    const bool decides = part->is_constant() && truthy(part->value) == (op == Op::any);
    if (!part->is_constant() || decides) kept.push_back(as_condition(part));
    if (decides) break;
  }
  if (kept.size() == 1 && kept.front()->op >= Op::test) return kept.front();
  return fold(make(op, Sort::flag, place, kept));
}

SUTRA_NOINLINE void Compiler::need_number(const Term& term, std::string_view what) {
  if (!term.typed || term.sort == Sort::unknown || term.sort == Sort::number) return;
  error(term.place, cat(what, " needs a number, not ", describe_side(term)), "use a numeric field");
}

void Compiler::check_comparable(const Term& left, Comparator comparator, const Term& right, Place place) {
  if ((!left.typed && !right.typed) || left.sort == Sort::unknown || right.sort == Sort::unknown) return;
  const bool equality = comparator == Comparator::equal || comparator == Comparator::not_equal;
  const auto counts = [](const Term& side) { return side.sort == Sort::flag || side.sort == Sort::number; };
  const bool same = left.sort == right.sort && (equality || left.sort == Sort::text);
  if (!same && (equality || !counts(left) || !counts(right))) {
    return error(place, cat("this compares ", describe_side(left), " with ", describe_side(right)),
                 "give both sides the same type");
  }
  for (const auto& [field, name] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (!equality || field->shape == no_shape || !name->is_constant() || name->value.tag != Tag::string) continue;
    const Shape& shape = shapes_[field->shape];
    if (shape.enumerators.empty() || shape.find_enumerator(name->value.text()) != nullptr) continue;
    error(name->place, cat(in_quotes(field->text), " is never ", in_quotes(name->value.text())),
          suggest_or_list(name->value.text(), shape.enumerator_names()));
  }
}

SUTRA_NOINLINE const Term* Compiler::comparison(const Term* left, Comparator comparator, const Term* right, Place place,
                                                std::string_view text) {
  check_comparable(*left, comparator, *right, place);
  if (left->is_constant() && !right->is_constant()) {
    std::swap(left, right);
    comparator = mirrored(comparator);
  }
  Term* general = make(Op::comparison, Sort::flag, place, std::array{left, right});
  general->which = static_cast<std::uint8_t>(comparator);
  general->text = text;
  const auto fast = right->is_constant() ? make_test(*left, comparator, right->value, shapes_) : std::nullopt;
  if (!fast) return fold(general);

  Test test = *fast;
  if (test.root == Root::entity && is_numeric(test.kind)) {
    auto& lanes = program_.lanes;
    const auto lane = std::find_if(lanes.begin(), lanes.end(),
                                   [&](Lane each) { return each.offset == test.offset && each.kind == test.kind; });
    test.lane = static_cast<std::uint32_t>(lane - lanes.begin());
    if (lane == lanes.end()) lanes.push_back({test.offset, test.kind});
  }
  Term* term = make(Op::test, Sort::flag, place, std::array<const Term*, 1>{general});
  term->detail = arena_.make(test);
  term->weight = 1;
  return term;
}

}  // namespace sutra::detail
