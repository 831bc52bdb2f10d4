// What a node with children works out when it starts: an order, a count, an item or a period.
#include <algorithm>

#include "base/random.hpp"
#include "base/text.hpp"
#include "runtime/agent/nodes.hpp"
#include "runtime/agent/variables.hpp"
#include "runtime/instructions/effects.hpp"
#include "runtime/instructions/values.hpp"
#include "runtime/observer.hpp"

namespace sutra::detail {

namespace {

/// Says whether it is an array of the game's, of the structs that the variable keeps.
bool keep_structs(Run& run, const CompiledVariable& kept, Cell list) {
  if (kept.storage != CompiledVariable::Storage::structs || list.tag != Tag::bound) return false;
  const Shapes& shapes = run.program->bindings.shapes;
  if (shapes[list.size].element != kept.shape || !shapes[list.size].type->side_by_side) return false;
  const ListItems items = shapes[list.size].type->items(list.address());
  const Shape& item = shapes[kept.shape];
  std::memcpy(store_structs(*run.agent, run.words + kept.word, item, items.count), items.first,
              items.count * item.type->size);
  return true;
}

/// The item has been frozen, or is the struct that the `each` has room for.
bool begin_round(Run& run, const CompiledNode& each, Cell item, std::uint32_t index) {
  if (item.tag == Tag::bound)
    store_variable(*run.agent, run.instance, each.item(), item, StaticType::unknown);
  else if (!run.failed)
    write_property(run, each.item().first, item, true);
  if (const CompiledVariable* variable = each.variable_for(CompiledVariable::Role::index))
    store_variable(*run.agent, run.instance, *variable, make_integer(index), StaticType::number);
  return !run.failed;
}

}  // namespace

void draw_order(Run& run, const CompiledNode& composite, Cell given) {
  const std::span order(run.words + composite.word + words::children, composite.children.size());
  const ArenaScope scope(run.scratch);
  const auto weights = run.scratch.make_array<double>(composite.term != nullptr ? order.size() : 0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = item_of(given, i).is_number() ? item_of(given, i).to_double() : -1;
    if (weights[i] >= 0 && weights[i] < 1e300) continue;
    run.fail(composite.term->place, "a weight must be a finite number, 0 or more", "use max(0, weight)");
    return;
  }
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  std::uint64_t& random = run.core().random;
  for (std::size_t next = 0; next + 1 < order.size(); ++next) {
    double total = 0;
    for (std::size_t i = next; i < weights.size(); ++i) total += weights[order[i]];
    std::size_t chosen = next;
    if (total == 0) chosen += static_cast<std::size_t>(next_up_to(random, order.size() - 1 - next));
    double left = total > 0 ? next_fraction(random) * total : -1;
    for (std::size_t i = next; i < order.size() && left >= 0; ++i) {
      if (weights[order[i]] > 0) chosen = i;
      left -= weights[order[i]];
    }
    std::swap(order[next], order[chosen]);
  }
}

std::array<std::int64_t, 2> count_children(Run& run, const CompiledNode& parallel) {
  const std::span results(run.words + parallel.word + words::children, parallel.children.size());
  if (std::exchange(run.words[parallel.word], 1) == 0) std::fill(results.begin(), results.end(), 0);
  std::array<std::int64_t, 2> ended{};
  for (const std::uint32_t result : results) {
    if (result != 0) ++ended[result - 1];
  }
  return ended;
}

void rank_children(Run& run, const CompiledNode& selector, const void* scores) {
  const auto count = static_cast<std::uint32_t>(selector.children.size());
  const auto score_of = [scores](std::uint32_t index) { return score_at(scores, index); };
  for (std::uint32_t i = 0; i <= count; ++i) {
    if (std::isnan(score_of(i))) return refuse_nan(run, *selector.terms[i]);
  }
  for (std::uint32_t i = 0; run.observer != nullptr && i < count; ++i)
    run.observer->scored(selector, i, make_real(score_of(i)));
  std::uint32_t& mark = run.words[selector.word];
  std::uint32_t* const order = &mark + words::children;
  std::uint32_t current = mark != 0 ? order[mark - 1] : count;
  if (current != count && score_of(current) <= 0) {
    halt_running_child(run, selector);
    run.failed = false;
    mark = 0;
    current = count;
  }

  std::uint32_t ranked = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (score_of(i) > 0) order[ranked++] = i;
  }
  std::fill(order + ranked, order + count, count);
  const auto biased = [&](std::uint32_t index) { return score_of(index) + (index == current ? score_of(count) : 0); };
  const auto comes_first = [&](std::uint32_t a, std::uint32_t b) {
    const double first = biased(a);
    const double second = biased(b);
    return first > second || (!(first < second) && a < b);
  };
  if (!std::is_sorted(order, order + ranked, comes_first)) std::sort(order, order + ranked, comes_first);
  if (current != count) mark = static_cast<std::uint32_t>(std::find(order, order + ranked, current) - order) + 1;
}

Cell take_items(Run& run, const CompiledNode& each, Cell list, bool copies) {
  const Term& term = *each.term;
  const std::size_t length = list_length(run, term, list, R"("in")");
  if (length == 0) list = make_list({});
  if (run.failed || !copies || !run.spend(length, term.place)) return list;
  if (each.kept() != nullptr && keep_structs(run, *each.kept(), list)) return list;
  // Each item has the limit on a value to itself.
  const auto items = run.scratch.make_array<Cell>(length);
  for (std::size_t i = 0; i < length && !run.failed; ++i) items[i] = frozen(run, run.access().item(list, i), term);
  if (each.kept() != nullptr && !run.failed)
    store_variable(*run.agent, run.instance, *each.kept(), make_list(items), StaticType::list);
  return make_list(items);
}

bool next_round(Run& run, const CompiledNode& each, Cell list) {
  const Term& term = *each.term;
  std::uint32_t& count = run.words[each.word_for(StateField::Holds::count)];
  const std::size_t length = run.access().length(list).value_or(0);
  if (count >= length || !run.spend(1, term.place)) return false;
  const ArenaScope scope(run.scratch);
  const std::uint32_t index = count++;
  const Cell item = run.access().item(list, index);
  const bool has_room = item.tag == Tag::bound && item.origin == Origin::other && each.item().holds_struct(item.size);
  return begin_round(run, each, has_room ? item : frozen(run, item, term), index);
}

bool next_round(Run& run, const CompiledNode& each) {
  const CompiledVariable& list = each.kept() != nullptr ? *each.kept() : each.term->as<CompiledVariable>();
  const ArenaScope scope(run.scratch);
  const std::uint32_t word = run.words[list.word];
  if (holding_of(word) != Holding::structs) {
    const Cell items = take_items(run, each, read_variable(*run.agent, run.instance, list, run.scratch), false);
    return !run.failed && next_round(run, each, items);
  }
  PoolEntry& structs = pool_entry(*run.agent, offset_in(word));
  std::uint32_t& count = run.words[each.word_for(StateField::Holds::count)];
  if (count >= structs.note || !run.spend(1, each.term->place)) return false;
  const std::uint32_t index = count++;
  const std::size_t size = run.program->bindings.shapes[list.shape].type->size;
  const Cell item = make_reference(Tag::bound, structs.data<std::byte>() + index * size, list.shape);
  return begin_round(run, each, each.item().holds_struct(list.shape) ? item : frozen(run, item, *each.term), index);
}

void next_period(Run& run, std::uint32_t* due, std::int64_t period, bool staggers) {
  const std::int64_t was_due = load_time(due) - 1;
  std::int64_t left = period;
  if (was_due >= 0 && period > 0)
    left -= (run.now() - was_due) % period;
  else if (staggers && period > 0)
    left = 1 + static_cast<std::int64_t>(next_up_to(run.core().random, static_cast<std::uint64_t>(period - 1)));
  store_time(due, run.now() + left + 1);
}

}  // namespace sutra::detail
