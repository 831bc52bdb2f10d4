// How the cost grows with entities, threads and nodes.
#include <nlohmann/json.hpp>
#include <thread>

#include "contest.hpp"
#include "workloads/by_hand.hpp"

namespace bench {
namespace {

constexpr std::size_t crowd_size = 1'000'000;

Frame& crowd() {
  static Frame all = make_frames(crowd_size, 1).front();
  return all;
}

/// A round goes through the whole crowd, so that no size gets to learn its branches by heart.
std::span<Entity> slice(std::size_t size, std::size_t index) { return std::span(crowd()).subspan(index * size, size); }

struct World {
  World() { prepare(rules, "npc"); }

  Rules rules;
  Game game;
  Events out;
  std::array<sutra::EventBuffer, 2> buffers;
  std::array<const Entity*, 2> firsts{};

  [[nodiscard]] std::uint64_t checksum() const {
    return out.checksum() + checksum_of(buffers[0], buffers[0], firsts[0]) +
           checksum_of(buffers[1], buffers[1], firsts[1]);
  }
};

template <class F>
std::function<Entrant()> entering(F run) {
  return [run] {
    const auto world = std::make_shared<World>();
    record_actions(world->rules, world->out);
    return Entrant{[world, run](std::size_t index) {
                     world->out.clear();
                     run(*world, index);
                   },
                   [world] { return world->checksum(); }};
  };
}

void add_size(Contest& contest, std::size_t size) {
  const auto add = [&](const char* name, const char* baseline, auto run) {
    contest.push_back(
        {"npc-" + std::to_string(size), name, baseline, crowd_size / size, static_cast<double>(size), entering(run)});
  };
  add("hand", "", [size](World& w, std::size_t index) {
    for (const Entity& e : slice(size, index)) npc(e, w.game, w.out);
  });
  add("tick", "hand", [size](World& w, std::size_t index) {
    for (Entity& e : slice(size, index)) w.rules.tick(e, w.game);
  });
  add("batch", "hand", [size](World& w, std::size_t index) {
    w.firsts[0] = slice(size, index).data();
    require(w.rules.tick_all(slice(size, index), w.game, w.buffers[0]));
  });
}

void tick_in_threads(World& w, std::size_t threads) {
  const auto program = w.rules.program();
  std::vector<std::jthread> workers;
  for (std::size_t i = 0; i < threads; ++i) {
    w.firsts[i] = slice(crowd_size / threads, i).data();
    workers.emplace_back([&, i] { require(program->tick_all(slice(crowd_size / threads, i), w.game, w.buffers[i])); });
  }
}

/// wide.json's rules, over and over. Each is two nodes.
std::string rules_of(std::size_t nodes) {
  const nlohmann::json wide = nlohmann::json::parse(*sutra::read_file(workload_file("wide")));
  nlohmann::json all;
  for (std::size_t i = 0; i < nodes / 2; ++i) all.push_back(wide[i % wide.size()]);
  return all.dump();
}

void add_loading(Contest& contest, std::size_t nodes) {
  const auto add = [&](const char* name, const char* baseline, void (*run)(const std::string&)) {
    contest.push_back({"load-" + std::to_string(nodes), name, baseline, 1, static_cast<double>(nodes), [nodes, run] {
                         return Entrant{[text = rules_of(nodes), run](std::size_t) { run(text); }, {}};
                       }});
  };
  add("json-parse", "", [](const std::string& text) {
    if (nlohmann::json::parse(text).empty()) std::abort();
  });
  add("load-compile", "json-parse", [](const std::string& text) {
    Rules rules;
    prepare(rules, "");
    require(rules.load_text(text));
    require(rules.compile());
  });
}

}  // namespace

void add_other_measures(Contest& contest) {
  for (std::size_t size = 1000; size <= crowd_size; size *= 10) add_size(contest, size);
  contest.push_back(
      {"threads", "one", "", 1, crowd_size, entering([](World& w, std::size_t) { tick_in_threads(w, 1); })});
  contest.push_back(
      {"threads", "two", "one", 1, crowd_size, entering([](World& w, std::size_t) { tick_in_threads(w, 2); })});
  for (std::size_t nodes = 1000; nodes <= 100'000; nodes *= 10) add_loading(contest, nodes);
}

}  // namespace bench
