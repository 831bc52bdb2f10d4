// The tick of rules that keep no state. This is the hottest code in the library.
#include "program/steps.hpp"

#include <algorithm>
#include <bit>

#include "execute/evaluate.hpp"
#include "execute/units.hpp"
#include "value/json.hpp"

namespace sutra::detail {
namespace {

using Does = Step::Does;

SUTRA_INLINE Cell* cache_slot(Run& run, std::uint32_t slot) {
  return std::launder(reinterpret_cast<Cell*>(run.cache.data())) + slot;
}

SUTRA_NOINLINE Cell walk_json(Run& run, const Read& read) {
  const auto& root = *static_cast<const nlohmann::json*>(run.base(read.root));
  if (const nlohmann::json* whole = read.whole.empty() ? nullptr : find_key(root, read.whole)) return cell_of(*whole);
  Cell value = cell_of(root);
  for (const std::string_view step : read.steps) value = run.access().member(value, step);
  return value;
}

SUTRA_NOINLINE void find_json(Run& run, const Read& read, void* into) {
  const auto& root = *static_cast<const nlohmann::json*>(run.base(read.root));
  if (read.steps.size() > 1 || !read.whole.empty() || !root.is_object()) {
    ::new (into) Cell(walk_json(run, read));
    return;
  }
  const nlohmann::json* found = find_key(root, read.steps.front());
  ::new (into) Cell(found != nullptr ? cell_of(*found) : Cell());
}

SUTRA_INLINE const Cell& cached_json(Run& run, const Read& read, std::uint32_t slot) {
  if (((run.cached >> slot) & 1U) == 0) {
    run.cached |= std::uint64_t{1} << slot;
    find_json(run, read, run.cache.data() + slot * sizeof(Cell));
  }
  return *cache_slot(run, slot);
}

SUTRA_NOINLINE const Step* general_condition(Run& run, const Step& step) {
  const auto held = decide(run, *step.general.term, step.general.unit->path);
  if (!held) return step.general.after;
  return *held ? step.yes : step.no;
}

/// Finding a key takes one cache miss after another. An object's nodes usually follow it in memory, so asking for that
/// stretch turns most of those into one wait. Where they do not, it costs a few wasted reads.
SUTRA_INLINE void prefetch_members([[maybe_unused]] const nlohmann::json& entity) {
#ifdef __GNUC__
  const auto object = reinterpret_cast<std::uintptr_t>(entity.get_ptr<const nlohmann::json::object_t*>());
  for (std::uintptr_t line = 0; line < 16 && object != 0; ++line) {
    __builtin_prefetch(reinterpret_cast<const void*>(object + 64 * line));
    SUTRA_KEEP_BRANCH;  // GCC drops a loop that has no other effect.
  }
#endif
}

/// The keys of the JSON properties that this tick has read.
struct JsonKeys {
  const JsonKey* kinds;
  std::uint64_t known;
  std::array<std::uint64_t, Read::cache_slots> keys;

  /// False if the property is not of the type that it is compared with.
  SUTRA_NOINLINE bool learn(Run& run, std::uint32_t slot) {
    const JsonKey& kind = kinds[slot];
    const Cell& value = cached_json(run, *kind.read, slot);
    if (kind.sort == Sort::number && value.is_number()) {
      keys[slot] = float_key(std::bit_cast<std::uint64_t>(value.to_double()));
    } else if (kind.sort == Sort::flag && value.tag == Tag::boolean) {
      keys[slot] = value.big;
    } else if (kind.sort == Sort::text && value.tag == Tag::string) {
      keys[slot] = static_cast<std::uint64_t>(std::find(kind.texts.begin(), kind.texts.end(), value.text()) -
                                              kind.texts.begin());
    } else {
      return false;
    }
    known |= std::uint64_t{1} << slot;
    return true;
  }

  SUTRA_INLINE bool has(Run& run, std::uint32_t slot) { return ((known >> slot) & 1U) != 0 || learn(run, slot); }

  SUTRA_INLINE const Step* follow(Run& run, const Step& step) {
    if (!has(run, step.slots[0]) || !has(run, step.slots[1])) return step.json.general;
    // As the larger of two amounts by which a key is past its range, so that there is one branch.
    const auto past = [&](std::size_t i) {
      return std::max(keys[step.slots[i]] - step.json.low[i], step.json.span[i]) - step.json.span[i];
    };
    if ((past(0) | past(1)) != 0) return step.no;
    SUTRA_KEEP_BRANCH;
    return step.yes;
  }
};

/// With a null `run`, this is all that lean steps need: no scratch memory, and nothing to set up.
template <bool Lean>
SUTRA_INLINE Status follow(const Step* step, void* entity, void* game, const Outlet& outlet, Run* run) {
  Status status = failure;
  JsonKeys json;  // `known` says which keys have been written.
  json.kinds = nullptr;
  json.known = 0;
  for (;;) {
    if constexpr (!Lean) {
      while (step->does == Does::json_ranges) step = json.follow(*run, *step);
    }
    while (step->does == Does::ranges) {
      // One branch for both: the second comparison costs less than a second guess.
      if ((step->ranges.first.margin(entity) | step->ranges.second.margin(entity)) >= 0) {
        SUTRA_KEEP_BRANCH;
        step = step->yes;
      } else {
        step = step->no;
      }
    }
    if (step->does == Does::end) return status;
    if (step->does == Does::fire) {
      if constexpr (Lean) {
        const Route& route = outlet.routes[step->channel];
        route.call(route.target, entity, game, Event(*step->site, step->site->data, entity), nullptr);
      } else {
        fire(*run, *step->site, step->site->data);
        json.known &= run->cached;
      }
      status = success;
      step = step->yes;
    } else if (step->does == Does::game_range) {
      step = step->ranges.first.holds(game) ? step->yes : step->no;
    } else if (step->does == Does::test) {
      step = passes(*step->test, step->test->root == Root::entity ? entity : game) ? step->yes : step->no;
    } else if (Lean || step->does == Does::succeed) {
      status = success;
      step = step->yes;
    } else if (step->does == Does::json_keys) {
      json.kinds = step->keys;
      if (run->program->bindings.types.entity->kind == TypeKind::json)
        prefetch_members(*static_cast<const nlohmann::json*>(entity));
      step = step->yes;
    } else if (step->does == Does::condition) {
      json.known = 0;
      step = general_condition(*run, *step);
    } else if (step->does == Does::unit) {
      json.known = 0;
      if (run_unit(*run, *step->general.unit) == success) status = success;
      step = step->yes;
    }
  }
}

SUTRA_NOINLINE Status follow_with_run(const Compiled& program, void* entity, void* game, Outlet& outlet) {
  Run run(program, {entity, game}, outlet);
  return follow<false>(program.steps, entity, game, outlet, &run);
}

}  // namespace

Cell read_json(Run& run, const Read& read) {
  if (read.slot < Read::cache_slots) return cached_json(run, read, read.slot);
  Cell value;
  find_json(run, read, &value);
  return value;
}

Status run_steps(const Compiled& program, void* entity, void* game, Outlet& outlet) {
  if (program.lean && outlet.buffer == nullptr) return follow<true>(program.steps, entity, game, outlet, nullptr);
  return follow_with_run(program, entity, game, outlet);
}

}  // namespace sutra::detail
