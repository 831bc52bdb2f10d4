#include "plugin.hpp"

using sutra::detail::type_of;
using sutra::detail::TypeInfo;

namespace {

struct Secret {
  float value = 0;
};

const TypeInfo* make_local() {
  struct Local {
    float value = 0;
  };
  return type_of<Local>();
}

}  // namespace

const TypeInfo* plugin::noise_type() { return type_of<Noise>(); }
const TypeInfo* plugin::local_type() { return make_local(); }
const TypeInfo* plugin::anonymous_type() { return type_of<Secret>(); }

void plugin::send(EarRules& rules, sutra::Agent& agent, Ear& ear, Noise noise) {
  rules.send(agent, ear, "noise", noise);
}

void plugin::set_variable(EarRules& rules, sutra::Agent& agent, Ear& ear, Noise noise) {
  rules.set_variable(agent, ear, "kept", noise);
}

void plugin::add_tasks(EarRules& rules, Noise noise) {
  rules.add_task("hear", [noise](Ear&, const sutra::Task& task) {
    task.output("noise", noise);
    return sutra::success;
  });
  rules.add_task<Steps>("walk", [](Ear& ear, const sutra::Task&, Steps& steps) { ear.last.unbound = ++steps.taken; });
}

void plugin::finish(const sutra::TaskHandle& handle, Noise noise) { handle.finish(sutra::success, noise); }

void plugin::listen(EarRules& rules, Noise& heard) {
  rules.on<Noise>("shout", [&heard](Ear&, const Noise& noise) { heard = noise; });
}
