// `run --why`: the reasons, each said once for as long as it stays the same.
#pragma once

#include "scenario/simulation.hpp"

namespace cli {

class WhyNot {
 public:
  WhyNot(std::string name, bool as_text) : name_(std::move(name)), as_text_(as_text) {}

  /// Ends the program if the rules have nothing of this name.
  void require_in(const sutra::RuleSet& rules) const;
  void after_tick(const Moment& moment, const sutra::Tracer& tracer);
  void finish();

 private:
  /// Ticks in a row on which an entity has the same reasons, but for the numbers in them.
  struct Stretch {
    std::vector<std::string> causes;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };

  static void close(std::size_t entity, const Stretch& stretch);

  std::string name_;
  bool as_text_;
  std::map<std::size_t, Stretch> open_;
};

}  // namespace cli
