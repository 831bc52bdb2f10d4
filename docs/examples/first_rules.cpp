#include <iostream>
#include <sutra/sutra.hpp>

struct Enemy {
  std::string type;
  float health;
};

int main() {
  sutra::Sutra<Enemy> rules;
  rules.field("type", &Enemy::type).field("health", &Enemy::health);
  rules.when("type == 'BOSS' and health < 50").then("enrage", {{"speed", 5}});
  rules.on("enrage", [](Enemy& e, const sutra::Event& event) {
    std::cout << e.type << " speeds up to " << event.data()["speed"] << "\n";
  });

  Enemy boss{"BOSS", 40};
  rules.tick(boss);  // BOSS speeds up to 5
}
