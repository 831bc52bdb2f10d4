#include "tools/lint/facts.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

/// A property's comparison with a constant, or its truth if there is no constant.
struct Claim {
  const PropertyRead* read;
  Comparator comparator;
  std::optional<Cell> constant;
  bool holds;

  [[nodiscard]] bool allows(Cell value) const {
    return (constant ? compare(value, comparator, *constant) : truthy(value)) == holds;
  }
};

bool is_plain_read(const Term& term) { return term.op == TermKind::number || term.op == TermKind::read; }
bool same_property(const PropertyRead& a, const PropertyRead& b) {
  return &a == &b ||
         (a.steps.empty() && b.steps.empty() && a.root == b.root && a.offset == b.offset && a.shape == b.shape);
}

std::optional<Claim> claim_of(const Term& term, bool holds) {
  if (is_plain_read(term)) return Claim{&term.as<PropertyRead>(), Comparator::equal, std::nullopt, holds};
  if (term.op != TermKind::comparison || !is_plain_read(term[0]) || !term[1].is_constant()) return std::nullopt;
  const Cell constant = term[1].value;
  const auto comparator = static_cast<Comparator>(term.which);
  // For anything else, the values tried below would not stand for all values.
  const bool simple = constant.is_number() ? std::fabs(constant.to_double()) < 0x1p52
                                           : is_scalar(constant) && comparator <= Comparator::not_equal;
  return simple ? std::optional(Claim{&term[0].as<PropertyRead>(), comparator, constant, holds}) : std::nullopt;
}

class Search {
 public:
  explicit Search(Values values) : values_(values) {}

  /// Depth first over the ways that the goals could hold. Once its budget is spent it says yes.
  bool satisfy(Facts goals) {
    const std::size_t known = claims_.size();
    const Finally forget([&] { claims_.erase(claims_.begin() + static_cast<std::ptrdiff_t>(known), claims_.end()); });
    while (!goals.empty()) {
      if (++work_ > budget) return true;
      const Term& named = unnamed(*goals.back().term);
      const Term& term = named.op == TermKind::test ? named[0] : named;
      const bool holds = goals.back().holds;
      goals.pop_back();
      if (term.is_constant() && truthy(term.value) != holds) return false;
      if (term.op == TermKind::negation) goals.push_back({term.parts[0], !holds});
      if (term.op == (holds ? TermKind::any : TermKind::all)) return one_of(goals, term, holds);
      for (std::size_t i = 0; term.op == (holds ? TermKind::all : TermKind::any) && i < term.parts.size(); ++i)
        goals.push_back({term.parts[i], holds});
      if (const auto claim = claim_of(term, holds); claim && !admits(*claim)) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t budget = 150;

  bool one_of(Facts& goals, const Term& term, bool holds) {
    goals.emplace_back();
    return std::any_of(term.parts.begin(), term.parts.end(), [&](const Term* part) {
      goals.back() = {part, holds};
      return satisfy(goals);
    });
  }

  /// Tries one value from each class that the constants cut all values into.
  SUTRA_NOINLINE bool admits(const Claim& added) {
    claims_.push_back(added);
    const auto is_alike = [&](const Claim& each) { return same_property(*each.read, *added.read); };
    // Any one claim can hold, and most properties have no second.
    if (std::count_if(claims_.begin(), claims_.end(), is_alike) == 1) return true;
    std::vector<Claim> claims;
    std::copy_if(claims_.begin(), claims_.end(), std::back_inserter(claims), is_alike);
    const auto fits = [&claims](Cell value) {
      return std::all_of(claims.begin(), claims.end(), [value](const Claim& claim) { return claim.allows(value); });
    };
    // No comparison holds of a path that goes through null.
    const bool none_holds = std::none_of(claims.begin(), claims.end(), [](const Claim& each) { return each.holds; });
    if (none_holds && added.read->steps.size() > 1) return true;
    const bool numbers_only = values_ == Values::expected &&
                              std::any_of(claims.begin(), claims.end(),
                                          [](const Claim& each) { return each.comparator > Comparator::not_equal; });

    std::vector<double> numbers{0};
    for (const Claim& claim : claims) {
      if (claim.constant && claim.constant->is_number())
        numbers.push_back(claim.constant->to_double());
      else if (claim.constant && !numbers_only && fits(*claim.constant))
        return true;
    }
    for (const double number : numbers) {
      for (const double near : {number, std::nextafter(number, INFINITY), std::nextafter(number, -INFINITY)}) {
        // Text that spells a number is ordered as that number and equal to none.
        if (fits(make_real(near)) ||
            (!numbers_only && fits(make_string(cat(to_text(make_real(near)).insert(near < 0 ? 1 : 0, "0000000"))))))
          return true;
      }
      if (fits(make_number(to_float(number)))) return true;
    }
    return !numbers_only && (fits(make_cell(Tag::null)) || fits(make_boolean(true)) || fits(make_boolean(false)) ||
                             fits(make_list({})) || fits(make_string("")));
  }

  Values values_;
  std::vector<Claim> claims_;
  std::size_t work_ = 0;
};

}  // namespace

bool can_all_hold(const Facts& facts, Values values) { return Search(values).satisfy(facts); }

}  // namespace sutra::detail
