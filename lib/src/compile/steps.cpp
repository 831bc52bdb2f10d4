// Builds branch code backwards, so that each piece knows where to go next.
#include "program/steps.hpp"

#include <algorithm>
#include <cmath>

#include "compile/compiler.hpp"

namespace sutra::detail {
namespace {

using Does = Step::Does;

class StepBuilder {
 public:
  explicit StepBuilder(Compiled& program) : program_(program) {}

  const Step* tree(Units units) {
    program_.lean = true;
    const Step* first = list(units, true, add(Does::end, nullptr, nullptr));
    if (program_.lean) return first;
    for (std::size_t slot = 0; slot < keys_.size(); ++slot) keys_[slot].texts = program_.arena.copy_array(texts_[slot]);
    Step* start = add(Does::json_keys, first, nullptr);
    start->keys = program_.arena.copy_array(keys_).data();
    return start;
  }

 private:
  /// Past this, a condition stays one shared Term rather than being written out at each use.
  static constexpr std::uint32_t heaviest_inline = 64;

  Step* add(Does does, const Step* yes, const Step* no) {
    Step* step = ::new (program_.arena.allocate(sizeof(Step), 64)) Step();
    step->does = does;
    step->yes = yes;
    step->no = no;
    program_.lean = program_.lean && does <= Does::succeed;
    return step;
  }

  // The tree succeeds if any leaf that it reaches does, so the status needs no more than one flag.
  const Step* list(Units units, bool empty_succeeds, const Step* next) {
    if (units.empty() && empty_succeeds) return add(Does::succeed, next, nullptr);
    for (auto each = units.rbegin(); each != units.rend(); ++each) next = unit(*each, next);
    return next;
  }

  const Step* unit(const Unit& built, const Step* next) {
    if (built.kind == Kind::branch) {
      const Step* no = list(built.else_side(), built.has_else, next);
      return condition(built, *built.term, list(built.then_side(), true, next), no, next);
    }
    if (built.kind == Kind::none || (built.kind == Kind::subtree && built.term == nullptr))
      return list(built.children, true, next);
    const bool fixed_action = built.kind == Kind::action && built.site->computed == nullptr;
    Step* step = add(fixed_action ? Does::fire : Does::unit, next, nullptr);
    if (fixed_action) {
      step->site = built.site;
      step->channel = built.site->channel;
    } else {
      step->general = {&built, nullptr, next};
    }
    return step;
  }

  const Step* condition(const Unit& owner, const Term& named, const Step* yes, const Step* no, const Step* after) {
    const Term& term = unnamed(named);
    if (term.is_constant()) return truthy(term.value) ? yes : no;
    if (term.op == Op::negation) return condition(owner, term[0], no, yes, after);
    if ((term.op != Op::all && term.op != Op::any) || term.weight > heaviest_inline)
      return leaf(owner, term, yes, no, after);
    for (auto part = term.parts.rbegin(); part != term.parts.rend(); ++part)
      (term.op == Op::all ? yes : no) = condition(owner, **part, yes, no, after);
    return term.op == Op::all ? yes : no;
  }

  SUTRA_NOINLINE const Step* leaf(const Unit& owner, const Term& term, const Step* yes, const Step* no,
                                  const Step* after) {
    if (term.op == Op::test) return test(term.as<Test>(), yes, no);
    Step* step = add(Does::condition, yes, no);
    step->general = {&owner, &term, after};
    const bool of_json =
        term.op == Op::comparison && term[0].op == Op::read && term[0].as<Read>().slot < Read::cache_slots;
    return of_json && term[1].is_constant() ? json_test(*step, term) : step;
  }

  /// The keys for which the comparison holds, as `low` and `span`.
  std::optional<Test> json_range(std::uint32_t slot, Comparator comparator, Cell constant) {
    constexpr std::size_t most_texts = 16;
    // Below this, an integer and the double nearest to it are on the same side of the constant.
    constexpr double exact_integers = 0x1p53;
    if (constant.is_number())
      return std::fabs(constant.to_double()) < exact_integers ? number_test(TypeKind::f64, comparator, constant)
                                                              : std::nullopt;
    if (comparator > Comparator::not_equal || (constant.tag != Tag::boolean && constant.tag != Tag::string))
      return std::nullopt;
    std::uint64_t key = constant.big;
    if (constant.tag == Tag::string) {
      Names& texts = texts_[slot];
      key = static_cast<std::uint64_t>(std::find(texts.begin(), texts.end(), constant.text()) - texts.begin());
      if (key == most_texts) return std::nullopt;
      if (key == texts.size()) texts.push_back(constant.text());
    }
    return number_test(TypeKind::u64, comparator, make_unsigned(key));
  }

  const Step* json_test(const Step& general, const Term& term) {
    const Read& read = term[0].as<Read>();
    JsonKey& key = keys_[read.slot];
    if (key.read != nullptr && key.sort != term[1].sort) return &general;
    const auto range = json_range(read.slot, static_cast<Comparator>(term.which), term[1].value);
    if (!range) return &general;
    key = {&read, term[1].sort};
    Step* step = add(Does::json_ranges, general.yes, general.no);
    step->single = true;
    step->slots.fill(static_cast<std::uint8_t>(read.slot));
    step->json = {{range->low, 0}, {range->span, UINT64_MAX}, &general};
    fuse_either_way(*step);
    return step;
  }

  const Step* test(const Test& tested, const Step* yes, const Step* no) {
    const auto range = make_range(tested, program_);
    if (!range) {
      Step* step = add(Does::test, yes, no);
      step->test = &tested;
      return step;
    }
    Step* step = add(tested.root == Root::entity ? Does::ranges : Does::game_range, yes, no);
    step->ranges = {*range, Range()};
    step->single = true;
    if (tested.root == Root::entity) fuse_either_way(*step);
    return step;
  }

  /// Turns a single test into its opposite, with its two ways out swapped.
  static void turn(Step& step) {
    std::swap(step.yes, step.no);
    if (step.does == Does::ranges) {
      step.ranges.first = step.ranges.first.negated();
    } else {
      step.json.low[0] += step.json.span[0] + 1;
      step.json.span[0] = UINT64_MAX - step.json.span[0] - 1;
    }
  }

  /// Takes in the test that follows if one of its ways out is this one's too. Two tests then cost one branch.
  static bool fuse(Step& step) {
    Step next = *step.yes;
    if (next.does != step.does || !next.single || (next.no != step.no && next.yes != step.no)) return false;
    if (next.no != step.no) turn(next);
    if (step.does == Does::ranges) {
      step.ranges.second = next.ranges.first;
    } else {
      step.slots[1] = next.slots[0];
      step.json.low[1] = next.json.low[0];
      step.json.span[1] = next.json.span[0];
    }
    step.yes = next.yes;
    step.single = false;
    return true;
  }

  static void fuse_either_way(Step& step) {
    if (fuse(step)) return;
    turn(step);
    fuse(step);
  }

  std::array<JsonKey, Read::cache_slots> keys_{};
  std::array<Names, Read::cache_slots> texts_{};
  Compiled& program_;
};

}  // namespace

void build_steps(Compiled& program) { program.steps = StepBuilder(program).tree(program.root.lists[Phase::tree]); }

}  // namespace sutra::detail
