// A batch works on a block of entities in two passes. The first follows the plan with bit masks, and notes which
// entities reach each action and each node that masks cannot do. The second goes through those notes in the order of a
// loop of ticks, so the game's callbacks are called exactly as that loop would call them.
#include "execute/batch.hpp"

#include <algorithm>

#include "execute/calls.hpp"
#include "execute/evaluate.hpp"
#include "execute/kernels.hpp"
#include "execute/rows.hpp"
#include "execute/units.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

bool is_empty(const Mask& mask) {
  std::uint64_t any = 0;
  for (const std::uint64_t word : mask) any |= word;
  return any == 0;
}

/// Says whether any is left.
bool remove(Mask& from, const Mask& removed) {
  for (std::size_t i = 0; i < block_words; ++i) from[i] &= ~removed[i];
  return !is_empty(from);
}

class MaskedBatch {
 public:
  MaskedBatch(const Compiled& program, const Rows& rows, void* game, Outlet& outlet)
      : program_(program),
        rows_(rows),
        game_(game),
        outlet_(outlet),
        buffer_(*outlet.buffer),
        kernels_(best_kernels()) {
    if (buffer_.lanes.size() < program.lanes.size()) buffer_.lanes.resize(program.lanes.size());
    for (std::size_t i = 0; i < program.lanes.size(); ++i)
      std::tie(buffer_.lanes[i].first, buffer_.lanes[i].stride) = rows.field(program.lanes[i].offset);
  }

  void run_block(std::size_t first, std::size_t count) {
    first_ = static_cast<std::uint32_t>(first);
    count_ = count;
    for (LaneKeys& lane : buffer_.lanes) lane.filled = false;
    Mask all{};
    std::fill_n(all.begin(), count / 64, UINT64_MAX);
    if (count % 64 != 0) all[count / 64] = (std::uint64_t{1} << (count % 64)) - 1;
    buffer_.hits.clear();
    follow(program_.batch, all);

    if (!program_.batch_is_pure)
      run_in_order();
    else if (buffer_.grouped && program_.actions_are_distinct)
      write_each_hit();
    else if (buffer_.grouped)
      write_merged_groups();
    else
      write_in_order(buffer_.hits, buffer_.ordered, true);
  }

 private:
  bool keep_text(const Test& tested, Mask& active) const {
    const auto [strings, stride] = rows_.field(tested.offset);
    for (std::size_t i = 0; i < count_; ++i) {
      if (((active[i / 64] >> (i % 64)) & 1U) == 0) continue;
      const bool same = *reinterpret_cast<const std::string*>(strings + (first_ + i) * stride) == tested.text;
      active[i / 64] ^= static_cast<std::uint64_t>(same != (tested.low != 0)) << (i % 64);
    }
    return !is_empty(active);
  }

  const LaneKeys& lane_of(const Test& tested) {
    LaneKeys& lane = buffer_.lanes[tested.lane];
    if (!std::exchange(lane.filled, true)) kernels_.fill(lane, tested.kind, lane.first + first_ * lane.stride, count_);
    return lane;
  }

  bool keep(const Test& tested, Mask& active) {
    if (tested.root == Root::game) return passes(tested, game_) || remove(active, active);
    return tested.kind == TypeKind::string ? keep_text(tested, active) : kernels_.test(lane_of(tested), tested, active);
  }

  static const Test* narrow_test(const Term& term) {
    const Test* tested = term.op == Op::test ? &term.as<Test>() : nullptr;
    return tested != nullptr && tested->root == Root::entity && is_narrow(tested->kind) ? tested : nullptr;
  }

  bool keep_all(std::span<const Term* const> terms, Mask& active) {
    bool any = true;
    for (std::size_t i = 0; i < terms.size() && any; ++i) {
      const Test* first = narrow_test(*terms[i]);
      if (const Test* second = first != nullptr && i + 1 < terms.size() ? narrow_test(*terms[i + 1]) : nullptr) {
        any = kernels_.test_two(lane_of(*first), *first, lane_of(*second), *second, active);
        ++i;
      } else {
        any = terms[i]->op == Op::test ? keep(terms[i]->as<Test>(), active) : keep(*terms[i], active);
      }
    }
    return any;
  }

  /// Keeps the active entities for which the term holds, and says whether there are any.
  bool keep(const Term& term, Mask& active) {
    if (term.is_constant()) return truthy(term.value) || remove(active, active);
    if (term.op != Op::any && term.op != Op::negation) return keep_all(term.parts, active);
    Mask none_held = active;
    for (const Term* const& part : term.parts) {
      Mask held = none_held;
      if (keep_all({&part, 1}, held) && !remove(none_held, held)) break;
    }
    if (term.op == Op::any) return remove(active, none_held);
    active = none_held;
    return !is_empty(active);
  }

  /// Some entity is active.
  void follow(const std::vector<BatchStep>& steps, const Mask& active) {
    for (const BatchStep& step : steps) {
      Mask passed = active;
      const bool any = keep_all(step.filter, passed);
      if (any && step.does != BatchStep::Does::branch) buffer_.hits.push_back({&step, passed});
      if (any && step.does == BatchStep::Does::branch) follow(step.then, passed);
      if (step.otherwise.empty()) continue;
      if (Mask rest = active; remove(rest, passed)) follow(step.otherwise, rest);
    }
  }

  void write(const Hit& hit, std::uint32_t source, FiredList& out) const {
    out.set_end(kernels_.expand(hit.mask, first_, source, out.reserve(block_size + 8)));
  }

  void write_each_hit() {
    for (const Hit& hit : buffer_.hits)
      write(hit, hit.step->unit->site->number, buffer_.list_for(*hit.step->unit->site));
  }

  void write_merged_groups() {
    auto& hits = buffer_.hits;
    const auto site = [](const Hit& hit) { return hit.step->unit->site; };
    std::sort(hits.begin(), hits.end(), [&](const Hit& a, const Hit& b) {
      return std::pair(site(a)->action, site(a)->number) < std::pair(site(b)->action, site(b)->number);
    });
    for (auto group = hits.begin(); group != hits.end();) {
      const auto end =
          std::find_if(group, hits.end(), [&](const Hit& hit) { return site(hit)->action != site(*group)->action; });
      write_in_order({group, end}, buffer_.list_for(*site(*group)), true);
      group = end;
    }
  }

  /// A counting sort by entity. Each entity's events keep the order of the hits. Their source is the site, or the hit's
  /// index.
  void write_in_order(std::span<const Hit> hits, FiredList& out, bool by_site) {
    FiredList& unsorted = hits.size() > 1 ? buffer_.unsorted : out;
    buffer_.unsorted.clear();
    for (std::uint32_t i = 0; i < hits.size(); ++i)
      write(hits[i], by_site ? hits[i].step->unit->site->number : i, unsorted);
    if (hits.size() <= 1) return;

    std::array<std::uint32_t, block_size> places{};
    for (const Fired event : unsorted.all()) ++places[event.row % block_size];
    std::uint32_t total = 0;
    for (std::uint32_t& place : places) total += std::exchange(place, total);
    Fired* sorted = out.reserve(total);
    for (const Fired event : unsorted.all()) sorted[places[event.row % block_size]++] = event;
    out.set_end(sorted + total);
  }

  void run_in_order() {
    buffer_.sorted.clear();
    write_in_order(buffer_.hits, buffer_.sorted, false);
    Run run(program_, {nullptr, game_}, outlet_);
    for (const Fired event : buffer_.sorted.all()) {
      const BatchStep& step = *buffer_.hits[event.source].step;
      outlet_.row = event.row;
      if (step.does == BatchStep::Does::fire) {
        buffer_.list_for(*step.unit->site).push({event.row, step.unit->site->number});
        continue;
      }
      rows_.with(event.row, [&](void* entity) {
        run.entity = entity;
        run_unit(run, *step.unit);
      });
    }
  }

  const Compiled& program_;
  const Rows& rows_;
  void* game_;
  Outlet& outlet_;
  BufferState& buffer_;
  const Kernels& kernels_;
  std::uint32_t first_ = 0;
  std::size_t count_ = 0;
};

void run_one_by_one(const Compiled& program, const Crowd& crowd, const Rows& rows, void* game, Outlet& outlet,
                    Observer* observer) {
  Frame frame;
  if (!frame.set(crowd.dt)) return outlet.error(bad_dt());
  const std::size_t observed = observer != nullptr ? crowd.probe.row : SIZE_MAX;
  for (std::size_t row = 0; row < crowd.rows.count; ++row) {
    outlet.row = static_cast<std::uint32_t>(row);
    rows.with(row, [&](void* entity) {
      Agent* agent = crowd.agents != nullptr ? static_cast<Agent*>((*crowd.agents)[row]) : nullptr;
      if (row != observed && agent == nullptr) return run_steps(program, entity, game, outlet);
      if (row != observed && is_steady(*agent, &program))
        return tick_by_shortcut(program, *agent, {entity, game}, outlet, frame);
      Run run(program, {entity, game}, outlet, row == observed ? observer : nullptr);
      return agent != nullptr ? tick(run, *agent, frame) : run_list(run, program.root.lists[Phase::tree]);
    });
  }
}

}  // namespace

Result<> run_batch(const Compiled& program, const Crowd& crowd, BufferState& buffer, Observer* observer) {
  if (buffer.in_use)
    return Diagnostic{.message = "this buffer is being filled or delivered",
                      .fix = "give a callback a buffer of its own"};
  const Override in_use(buffer.in_use, true);
  buffer.reset(program);
  const Rows rows(program, crowd, buffer.arena);
  if (auto refusal = rows.check()) return std::move(*refusal);
  if (crowd.agents == nullptr && !program.agent_reason.empty()) return needs_agent(program);

  // The handler is made once, since making one allocates.
  if (!buffer.on_error) buffer.on_error = [&errors = buffer.errors](Diagnostic error) { errors.add(std::move(error)); };
  Outlet outlet{.buffer = &buffer, .error = buffer.on_error};
  std::optional<nlohmann::json> no_game;
  if (crowd.game == nullptr) no_game.emplace();
  void* game = no_game ? &*no_game : crowd.game;
  const bool in_arrays = crowd.rows.find == nullptr && program.bindings.types.entity->kind != TypeKind::json;
  if (crowd.agents != nullptr || observer != nullptr || !in_arrays) {
    run_one_by_one(program, crowd, rows, game, outlet, observer);
  } else if (crowd.rows.count > 0) {
    MaskedBatch batch(program, rows, game, outlet);
    for (std::size_t first = 0; first < crowd.rows.count; first += block_size)
      batch.run_block(first, std::min(block_size, crowd.rows.count - first));
  }
  return buffer.errors.take();
}

}  // namespace sutra::detail
