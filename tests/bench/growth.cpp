// Calls that a game or an editor makes many times over, at a usual size and at ten times it. The time is that of one
// call, so a ratio near 1 means that the cost grows as the job does, and 10 that it grows with its square.
#include <nlohmann/json.hpp>
#include <sutra/attribute.hpp>
#include <sutra/scene.hpp>
#include <sutra/tracer.hpp>

#include "contest.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

using nlohmann::json;
using JsonRules = sutra::Sutra<>;

struct Workshop {
  JsonRules rules;
  sutra::Scene<json> scene{rules};
  std::vector<sutra::Subscription> subscriptions;
  std::vector<sutra::ActorId> actors;
  std::string text;
};

using Step = void (*)(Workshop& shop, std::size_t index);

std::string named(const char* stem, std::size_t index) { return stem + std::to_string(index); }
void ignore(const json& /*entity*/, const sutra::Event& /*event*/) {}

/// Letters that look drawn at random, so that no two names are near misses.
std::string word(std::size_t index) {
  std::string letters;
  for (std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15; letters.size() < 12; bits /= 26)
    letters += static_cast<char>('a' + bits % 26);
  return letters;
}

void add_growth(Contest& contest, const std::string& name, std::size_t usual,
                const std::function<void(Workshop&, std::size_t)>& set_up,
                const std::function<void(Workshop&, std::size_t)>& work) {
  for (const std::size_t size : {usual, 10 * usual}) {
    const auto enter = [=] {
      const auto shop = std::make_shared<std::unique_ptr<Workshop>>();
      return Entrant{.run = [=](std::size_t) { work(**shop, size); },
                     .checksum = {},
                     .before = [=] { set_up(*(*shop = std::make_unique<Workshop>()), size); }};
    };
    contest.push_back({"growth-" + name, std::to_string(size), size == usual ? "" : std::to_string(usual), 1,
                       static_cast<double>(size), enter});
  }
}

std::function<void(Workshop&, std::size_t)> each(Step step) {
  return [step](Workshop& shop, std::size_t size) {
    for (std::size_t i = 0; i < size && step != nullptr; ++i) step(shop, i);
  };
}

void add_edits(Contest& contest) {
  const Step node_with_id = [](Workshop& shop, std::size_t i) {
    require(shop.rules.add_action({{"id", named("n", i)}, {"action", "a"}}));
  };
  add_growth(contest, "at", 500, each(nullptr),
             each([](Workshop& shop, std::size_t i) { shop.rules.at(named("subtrees.s", i) + ".tree").action("a"); }));
  add_growth(contest, "add_keys", 500, each(nullptr), each([](Workshop& shop, std::size_t i) {
               require(shop.rules.add_keys(json{{"subtrees", {{named("s", i), {{"action", "a"}}}}}}));
             }));
  add_growth(
      contest, "update_condition", 500,
      each([](Workshop& shop, std::size_t i) { shop.rules.add_condition(named("c", i), "health < 1"); }),
      each([](Workshop& shop, std::size_t i) { require(shop.rules.update_condition(named("c", i), "health < 2")); }));
  add_growth(contest, "update_node", 500, each(node_with_id), each([](Workshop& shop, std::size_t i) {
               require(shop.rules.update_node(named("n", i), {{"action", "b"}}));
             }));
  add_growth(contest, "use", 500, each(nullptr), each([](Workshop& shop, std::size_t i) {
               JsonRules child;
               child.action("a");
               child.on("a", ignore);
               shop.rules.use(child, named("child", i));
             }));
}

void add_listening(Contest& contest) {
  add_growth(contest, "off", 1000,
             each([](Workshop& shop, std::size_t) { shop.subscriptions.push_back(shop.rules.on("a", ignore)); }),
             each([](Workshop& shop, std::size_t i) { shop.subscriptions[i].off(); }));
  add_growth(contest, "on-in-listener", 1000, each(nullptr), [](Workshop& shop, std::size_t size) {
    shop.rules.on("go", [&shop, size](json&, const sutra::Event&) {
      for (std::size_t i = 0; i < size; ++i) shop.rules.on(named("e", i), ignore);
    });
    json entity;
    shop.rules.emit("go", entity);
  });
}

void add_attributes(Contest& contest) {
  add_growth(contest, "attribute", 1000, each(nullptr), [](Workshop&, std::size_t size) {
    sutra::Attribute<int> source(1);
    std::vector<sutra::Attribute<int>> derived(size);
    std::vector<sutra::ScopedSubscription> listening;
    for (auto& attribute : derived) {
      require(attribute.derive([](int value) { return value + 1; }, source));
      listening.emplace_back(source.subscribe([](const int&, const int&) {}));
    }
    source.set_base(2);
  });
}

void add_scenes(Contest& contest) {
  const Step actor = [](Workshop& shop, std::size_t) { shop.actors.push_back(shop.scene.add(json::object())); };
  add_growth(contest, "scene-remove", 1000, each(actor),
             each([](Workshop& shop, std::size_t i) { shop.scene.remove(shop.actors[i]); }));
  add_growth(contest, "scene-id_of", 1000, each(actor), each([](Workshop& shop, std::size_t i) {
               if (shop.scene.id_of(*shop.scene.find(shop.actors[i])) != shop.actors[i]) std::abort();
             }));
}

void write_events(Workshop& shop, std::size_t size) {
  json rules;
  for (std::size_t i = 0; i < size; ++i) rules["on"][word(i)] = {{"emit", word(size + i)}};
  require(shop.rules.load_text(rules.dump()));
}

/// Each of the files includes one that has as many definitions as there are files, and uses one of those.
void write_files(Workshop& shop, std::size_t size, bool as_subtrees) {
  json large;
  json root{{"tree", json::array()}};
  for (std::size_t i = 0; i < size; ++i) {
    large["conditions"][named("c", i)] = "health < " + std::to_string(i);
    root["tree"].push_back({{"subtree", named("s", i)}});
    if (as_subtrees)
      root["subtrees"][named("s", i)] = std::to_string(i);
    else
      root["include"].push_back(std::to_string(i));
  }
  shop.text = root.dump();
  shop.rules.set_file_reader([as_subtrees, large = large.dump()](std::string_view path) -> sutra::Result<std::string> {
    if (path == "large") return large;
    const json node{{"if", "c" + std::string(path)}, {"action", "a"}};
    const json own = as_subtrees ? json{{"tree", node}} : json{{"subtrees", {{"s" + std::string(path), node}}}};
    return R"({"include": "large", )" + own.dump().substr(1);
  });
}

/// The bytes that the heap has given out, or 0 where it cannot say.
std::size_t heap_in_use() {
#ifdef __GLIBC__
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
  return 0;
#endif
}

/// Gives the bytes that a tracer of the last ten ticks holds after that many reloads.
std::size_t trace_reloads(std::size_t reloads) {
  JsonRules rules;
  const std::string text = json(std::vector(200, json{{"if", "health < 1"}, {"action", "a"}})).dump();
  auto tracer = std::make_unique<sutra::Tracer>(10);
  json entity{{"health", 5}};
  for (std::size_t i = 0; i < reloads; ++i) {
    require(rules.reload_text(text));
    rules.tick(entity, *tracer);
  }
  const std::size_t with_tracer = heap_in_use();
  tracer.reset();
  return with_tracer - heap_in_use();
}

void add_tracing(Contest& contest) {
  for (const std::size_t reloads : {std::size_t{100}, std::size_t{1000}}) {
    const auto enter = [reloads] {
      return Entrant{.run = [reloads](std::size_t) { trace_reloads(reloads); },
                     .checksum = {},
                     .remark = [reloads] { return std::to_string(trace_reloads(reloads) / 1024) + " KB held"; }};
    };
    contest.push_back({"growth-tracer", std::to_string(reloads), reloads == 100 ? "" : "100", 1,
                       static_cast<double>(reloads), enter});
  }
}

}  // namespace

void add_growth_measures(Contest& contest) {
  add_tracing(contest);
  add_edits(contest);
  add_listening(contest);
  add_attributes(contest);
  add_scenes(contest);
  add_growth(contest, "check-events", 500, write_events,
             [](Workshop& shop, std::size_t) { require(shop.rules.check()); });
  for (const bool as_subtrees : {false, true}) {
    add_growth(
        contest, as_subtrees ? "subtree-files" : "included-files", 200,
        [as_subtrees](Workshop& shop, std::size_t size) { write_files(shop, size, as_subtrees); },
        [](Workshop& shop, std::size_t) { require(shop.rules.reload_text(shop.text)); });
  }
}

}  // namespace bench
