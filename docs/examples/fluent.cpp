#include <iostream>
#include <nlohmann/json.hpp>
#include <sutra/sutra.hpp>

int main() {
  sutra::Sutra<> rules;  // Entities and game state are nlohmann::json.
  rules.add_condition("isBoss", [](sutra::Value e) { return e["type"] == "BOSS"; });
  rules.add_condition("isHealthLow", "health < 50");

  rules.when("isBoss").when("isHealthLow").then("enrage", {{"color", 0xff0000}}).otherwise("patrol");
  rules.when("isBoss", "game.wave > 3").then([](auto& boss) {
    boss.set({{"rage", sutra::expr("min(rage + 10, 100)")}});
    boss.when("rage == 100").then("roar");
  });

  sutra::Sutra<> spawner;
  spawner.when("type == 'SPAWNER'").then("spawn");
  rules.use(spawner, "spawner");
  rules.when("game.wave > 0").then("spawner");

  if (auto edited = rules.update_node("tree[0].else[0]", {{"action", "wander"}}); !edited)
    std::cerr << edited.diagnostics();
  std::cout << *rules.readable_path(rules.find_by_action("roar").front()) << "\n";
  std::cout << rules.to_english();

  const sutra::ScopedSubscription listening = rules.on_any(
      [](nlohmann::json&, const sutra::Event& event) { std::cout << event.name() << " " << event.payload() << "\n"; });
  nlohmann::json boss{{"type", "BOSS"}, {"health", 80}, {"rage", 95}};
  nlohmann::json game{{"wave", 4}};
  rules.tick(boss, game);
}
