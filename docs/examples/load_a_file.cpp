#include <iostream>
#include <sutra/sutra.hpp>

enum class Type { boss, player };

struct Enemy {
  Type type;
  float health;
};

struct Look {
  std::uint32_t color = 0;
  float speed = 0;
};

int main() {
  sutra::Sutra<Enemy> rules;
  rules.field("type", &Enemy::type).field("health", &Enemy::health);
  rules.enumeration<Type>({{"BOSS", Type::boss}, {"PLAYER", Type::player}});

  rules.field("color", &Look::color).field("speed", &Look::speed);
  rules.on<Look>("updateEntity", [](Enemy& e, const Look& look) {
    std::cout << "at " << e.health << " health, speed " << look.speed << "\n";
  });

  if (auto loaded = rules.load("rules/boss.json"); !loaded) std::cerr << loaded.diagnostics();
  if (auto compiled = rules.compile(); !compiled) std::cerr << compiled.diagnostics();

  std::vector<Enemy> enemies{{Type::boss, 100}, {Type::boss, 40}, {Type::player, 10}};
  for (Enemy& e : enemies) rules.tick(e);
}
