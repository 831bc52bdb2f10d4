#include <iostream>
#include <nlohmann/json.hpp>
#include <sutra/sutra.hpp>

extern const sutra::NativeCode root_code;

int main() {
  sutra::Sutra<> rules;
  rules.use_native(root_code);
  rules.on("flee", [](const nlohmann::json&) { std::cout << "flees, "; });
  std::cerr << rules.reload("my rules/root.json").diagnostics();
  nlohmann::json entity = {{"health", 10}};
  rules.tick(entity);
  std::cout << (rules.runs_native() ? "native" : "interpreted");
}
