// A shared library with hidden symbols, so that it has records of its own for the types that its host binds.
#pragma once

#include <sutra/sutra.hpp>

enum class Mood : std::uint8_t { calm, angry };

struct Noise {
  float loudness = 0;
  Mood mood = Mood::calm;
  int unbound = 0;
};

struct Ear {
  Noise last{};
};

struct Steps {
  int taken = 0;
};

using EarRules = sutra::Sutra<Ear>;

#pragma GCC visibility push(default)
namespace plugin {

const sutra::detail::TypeInfo* noise_type();
const sutra::detail::TypeInfo* local_type();
const sutra::detail::TypeInfo* anonymous_type();

void send(EarRules& rules, sutra::Agent& agent, Ear& ear, Noise noise);
void set_variable(EarRules& rules, sutra::Agent& agent, Ear& ear, Noise noise);
void add_tasks(EarRules& rules, Noise noise);
void finish(const sutra::TaskHandle& handle, Noise noise);
void listen(EarRules& rules, Noise& heard);

}  // namespace plugin
#pragma GCC visibility pop
