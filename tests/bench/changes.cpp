// reload, rollback and modifiers: what a frame pays when the rules, or the agents, are changed under it.
#include <nlohmann/json.hpp>

#include "agent_world.hpp"
#include "stage.hpp"

namespace bench {
namespace {

using nlohmann::json;

// The second timed frame is then the one on which patrol's first attacks fall, so there are events to compare.
constexpr std::size_t warm_up_ticks = 7;

struct Patrol {
  using Unit = Entity;
  static constexpr const char* name = "patrol";
  static constexpr const char* action = "attack";
  // Health is a multiple of 1/16, so the events stay the same.
  static constexpr std::array number{"health < 25", "health < 24.99"};

  void frame() { world->tick_agents(frames()[ticks++ / battle::ticks_per_frame % 16]); }

  std::shared_ptr<AgentWorld> world = spawn_agents("patrol", frames());
  std::size_t ticks = 0;
};

struct Soldiers {
  using Unit = battle::Soldier;
  static constexpr const char* name = "soldier";
  static constexpr const char* action = "a0";
  static constexpr std::array number{"min(100,", "min(99,"};

  void frame() { world->tick_agents(ticks++ / battle::ticks_per_frame % 16); }

  std::shared_ptr<BattleStage> world = spawn_soldiers();
  std::size_t ticks = 0;
};

template <class Crowd>
std::shared_ptr<Crowd> running() {
  auto crowd = std::make_shared<Crowd>();
  for (std::size_t i = 0; i < warm_up_ticks; ++i) crowd->frame();
  return crowd;
}

std::string with_number(std::string text, std::string_view old_words, std::string_view new_words) {
  return text.replace(text.find(old_words), old_words.size(), new_words);
}

/// The new node comes first, so that the state of every other has to move.
std::string with_running_node(const std::string& text) {
  json file = json::parse(text);
  json& tree = file.is_array() ? file : file["tree"];
  if (!tree.is_array()) tree = json::array({tree});
  tree.insert(tree.begin(), json{{"wait", 1000}});
  return file.dump();
}

struct MaybeAmount {
  std::optional<double> amount;
};

enum class Change : std::uint8_t { none, number, layout, name, listener };

/// Before each timed frame, the last change is undone and a frame is run, so every run makes the same change.
template <class Crowd>
Entrant frame_after(Change change) {
  const auto crowd = running<Crowd>();
  crowd->world->rules.field("amount", &MaybeAmount::amount);
  const std::string text = *sutra::read_file(workload_file(Crowd::name));
  std::string edited;
  if (change == Change::number) edited = with_number(text, Crowd::number[0], Crowd::number[1]);
  if (change == Change::layout) edited = with_running_node(text);
  const auto listening = std::make_shared<sutra::Subscription>();
  return {.run =
              [crowd, change, listening](std::size_t) {
                auto& rules = crowd->world->rules;
                if (change == Change::name) static_cast<void>(rules.action_id("new" + std::to_string(crowd->ticks)));
                if (change == Change::listener)
                  *listening = rules.template on<MaybeAmount>(Crowd::action,
                                                              [](const typename Crowd::Unit&, const MaybeAmount&) {});
                crowd->frame();
              },
          .checksum = [crowd] { return crowd->world->out.checksum(); },
          .before =
              [crowd, listening, text, edited] {
                listening->off();
                if (!edited.empty()) require(crowd->world->rules.reload_text(text));
                crowd->frame();
                if (!edited.empty()) require(crowd->world->rules.reload_text(edited));
              }};
}

template <class Crowd>
void add_reloads(Contest& contest) {
  const std::string baseline = Crowd::name;
  const std::array suffixes{"", "-number", "-layout", "-action-id", "-listener"};
  for (const Change change : {Change::none, Change::number, Change::layout, Change::name, Change::listener}) {
    contest.push_back({"reload", baseline + suffixes[static_cast<std::size_t>(change)],
                       change == Change::none ? "" : baseline, 2, 1e4,
                       [change] { return frame_after<Crowd>(change); }});
  }
}

/// Assigns each of two snapshots in turn.
template <class Item>
Entrant assigning(std::vector<Item> earlier, std::vector<Item> later) {
  std::vector<Item> live = later;
  return {
      [snapshots = std::array{std::move(earlier), std::move(later)}, live = std::move(live)](std::size_t run) mutable {
        std::copy(snapshots[run % 2].begin(), snapshots[run % 2].end(), live.begin());
      },
      {}};
}

Entrant rollback_bytes() {
  const std::vector<std::array<std::byte, sizeof(sutra::Agent)>> bytes(10'000);
  return assigning(bytes, bytes);
}

template <class Crowd>
Entrant rollback() {
  const auto crowd = running<Crowd>();
  std::vector<sutra::Agent> earlier = crowd->world->agents;
  crowd->frame();
  Entrant entrant = assigning(std::move(earlier), crowd->world->agents);
  entrant.remark = [crowd] { return bytes_an_agent(crowd->world->agents); };
  return entrant;
}

Entrant attaching(std::size_t count) {
  struct World {
    Rules rules;
    Game game;
    Entity entity{};
    sutra::Agent agent;
    std::vector<sutra::Attachment> attachments;
  };
  const auto world = std::make_shared<World>();
  prepare(world->rules, "");
  require(world->rules.load_text(R"({"attributes": {"stamina": {"base": 0}},
    "behaviors": {"charm": {"modifiers": [{"attribute": "stamina", "apply": "value + 1"}]}}})"));
  for (std::size_t i = 0; i < count; ++i) world->attachments.push_back({.id = "charm" + std::to_string(i)});
  return {.run =
              [world](std::size_t) {
                World& w = *world;
                for (const sutra::Attachment& how : w.attachments)
                  w.rules.attach(w.agent, w.entity, w.game, "charm", how);
              },
          // In thousandths of what the modifiers should add up to, so that it is the same for every count.
          .checksum =
              [world, count] {
                const double sum = *world->rules.attribute(world->agent, world->entity, world->game, "stamina");
                return static_cast<std::uint64_t>(sum) * 1000 / count;
              },
          .before = [world] { world->agent = world->rules.spawn(world->entity, world->game, 1); }};
}

}  // namespace

void add_change_measures(Contest& contest) {
  add_reloads<Patrol>(contest);
  add_reloads<Soldiers>(contest);
  contest.push_back({"rollback", "copy-bytes", "", 2, 1e4, rollback_bytes});
  contest.push_back({"rollback", "patrol", "copy-bytes", 2, 1e4, rollback<Patrol>});
  contest.push_back({"rollback", "soldier", "copy-bytes", 2, 1e4, rollback<Soldiers>});
  for (std::size_t count = 100; count <= 800; count *= 2) {
    contest.push_back({"modifiers", "attach-" + std::to_string(count), count == 100 ? "" : "attach-100", 1,
                       static_cast<double>(count), [count] { return attaching(count); }});
  }
}

}  // namespace bench
