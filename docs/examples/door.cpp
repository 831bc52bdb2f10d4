// Attributes and a state machine, with no rules.
#include <iostream>
#include <sutra/attribute.hpp>
#include <sutra/state_machine.hpp>

struct Door {
  std::string log;
  bool locked = true;
};

int main() {
  sutra::Attribute<float> speed(100, [](float value) { return value < 0 ? 0 : value; });
  speed.add_modifier("boots", 10, [](float value) { return value + 20; });
  speed.add_modifier("slow", 20, [](float value) { return value / 2; });
  std::cout << "speed now " << speed.value() << "\n";

  sutra::Attribute<int> strength(8);
  sutra::Attribute<int> carry;
  if (auto derived = carry.derive([](int s) { return s * 5; }, strength); !derived) std::cerr << derived.diagnostics();
  strength.set_base(10);
  std::cout << "carry " << carry.value() << "\n";

  Door door;
  sutra::StateMachine<Door> machine(door);
  machine.add_state("closed", {.enter = [](Door& d) { d.log += "closed"; }});
  machine.add_state("open", {.enter = [](Door& d) { d.log += ", open"; }});
  machine.permit("closed", "open", [](Door& d) { return !d.locked; }).permit("open", "closed");
  if (auto started = machine.start("closed"); !started) std::cerr << started.diagnostics();

  const bool while_locked = machine.transition("open") == sutra::Transition::taken;
  door.locked = false;
  const bool unlocked = machine.transition("open") == sutra::Transition::taken;
  std::cout << std::boolalpha << door.log << "; locked: " << while_locked << ", unlocked: " << unlocked << "\n";
}
