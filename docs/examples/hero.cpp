// The hero of rules/hero.json, with his shield, inventory, potions and power-up as C++ classes.
#include <iostream>
#include <sutra/attribute.hpp>
#include <sutra/scene.hpp>

struct Hero {
  int health = 0;
  sutra::Attribute<double> speed{100};
  std::vector<std::string> bag;
};

struct Shield : sutra::Behavior<Hero> {
  explicit Shield(sutra::Value options) : charges(options["charges"].as<int>(1)) {}

  void on_event(const Context& self, sutra::Message& message) override {
    message.consume();
    if (--charges == 0) self.detach("shield");
  }
  [[nodiscard]] sutra::Literal save() const override { return charges; }
  void restore(sutra::Value saved) override { charges = saved.as<int>(); }

  int charges;
};

struct Inventory : sutra::Behavior<Hero> {
  void on_event(const Context& self, sutra::Message& message) override {
    const auto item = message.data()["item"].as<std::string>();
    if (message.name() == "pickUp") self.entity.bag.push_back(item);
    if (message.name() == "useItem" && std::erase(self.entity.bag, item) > 0) self.emit("drink", {{"item", item}});
  }
};

struct Potions : sutra::Behavior<Hero> {
  void on_event(const Context& self, sutra::Message& message) override {
    if (message.data()["item"] == "healing") self.emit("heal", {{"amount", 25}});
    if (message.data()["item"] == "haste") self.attach("haste", {.seconds = 3});
  }
};

struct Haste : sutra::Behavior<Hero> {
  void attached(const Context& self) override {
    self.entity.speed.add_modifier("haste", 0, [](double speed) { return speed * 1.5; });
  }
  void detached(const Context& self) override { self.entity.speed.remove_modifier("haste"); }
};

int main() {
  sutra::Sutra<Hero> rules;
  rules.field("health", &Hero::health).field("speed", &Hero::speed);
  rules.add_behavior<Inventory>("inventory", {"pickUp", "useItem"})
      .add_behavior<Potions>("potions", {"drink"})
      .add_behavior<Haste>("haste");

  rules.add_behavior<Shield>("shield", {"damage"});
  rules.at("behaviors.health.on.damage").set({{"health", sutra::expr("max(0, health - event.amount)")}});
  rules.at("behaviors.health.on.heal").set({{"health", sutra::expr("min(100, health + event.amount)")}});
  rules.add_behavior("hero", R"({"defaults": {"health": 100}, "use": ["shield", "health", "inventory", "potions"]})");

  sutra::Scene<Hero> scene(rules);
  const sutra::ActorId hero = *scene.spawn("hero", {{"health", 80}});
  scene.send(hero, "damage", {{"amount", 40}});  // The shield takes this one.
  scene.send_all("damage", {{"amount", 40}});
  scene.update(1.0 / 60);

  for (const char* item : {"healing", "haste"}) {
    scene.send(hero, "pickUp", {{"item", item}});
    scene.send(hero, "useItem", {{"item", item}});
  }
  for (int i = 0; i < 2; ++i) {
    scene.update(2);
    std::cout << "health " << scene.find(hero)->health << ", speed " << scene.find(hero)->speed.value() << "\n";
  }

  const sutra::Result<std::string> saved = scene.save();
  sutra::Scene<Hero> loaded(rules);
  std::cerr << loaded.restore_text(*saved, [](sutra::ActorId /*id*/) { return Hero(); }).diagnostics();
  std::cout << "the hero is " << (loaded.find(hero) != nullptr ? "back" : "lost") << "\n";
}
