// Rollback and save games. A real save would also write the level and the components to its file.
#include "world.hpp"

namespace squad {

Snapshot<sutra::Agent> World::copy() const {
  Snapshot<sutra::Agent> snapshot{level_, {}, frame_};
  for (const auto& [id, actor, mind] : registry_.view<Actor, sutra::Agent>().each())
    snapshot.actors.emplace_back(actor, mind);
  return snapshot;
}

void World::roll_back(const Snapshot<sutra::Agent>& to) {
  registry_.clear();
  level_ = to.level;
  frame_ = to.frame;
  for (const auto& [actor, mind] : to.actors) {
    // With the same id as before, so that the handles which agents hold still lead to it.
    registry_.emplace<Actor>(registry_.create(actor.id), actor);
    registry_.emplace<sutra::Agent>(actor.id, mind);
  }
}

sutra::Result<Snapshot<std::string>> World::save() {
  Snapshot<std::string> saved{level_, {}, frame_};
  for (const auto& [actor, mind] : copy().actors) {
    const sutra::Result<std::string> text = rules_of(actor).save(mind);
    if (!text) return text.diagnostics();
    saved.actors.emplace_back(actor, *text);
  }
  return saved;
}

sutra::Result<> World::load(const Snapshot<std::string>& saved) {
  Snapshot<sutra::Agent> restored{saved.level, {}, saved.frame};
  sutra::Diagnostics problems;
  for (const auto& [actor, text] : saved.actors) {
    const sutra::Result<sutra::Agent> mind = rules_of(actor).restore_text(text);
    problems.add(mind.diagnostics());
    restored.actors.emplace_back(actor, *mind);
  }
  if (!problems.has_errors()) roll_back(restored);
  return problems;
}

}  // namespace squad
