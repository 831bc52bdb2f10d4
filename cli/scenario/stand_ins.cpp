#include "scenario/stand_ins.hpp"

#include <algorithm>

namespace cli {
namespace {

/// A task's state is one number, as saves hold it: its ticks so far, and above these bits which stand-in it has.
constexpr unsigned tick_bits = 40;

}  // namespace

StandIns::StandIns(const Casting& first) {
  for (const auto& [name, list] : first) roles_[name].all = list;
}

void StandIns::recast(const Casting& tasks) {
  for (const auto& [name, list] : tasks) {
    // A task that started with no stand-in has the number 0, and must go on running.
    Role& role = roles_.try_emplace(name, Role{{StandIn()}}).first->second;
    role.first = role.all.size();
    role.all.insert(role.all.end(), list.begin(), list.end());
    role.starts.clear();
  }
}

void StandIns::finish(const Step& step, std::size_t entities) {
  for (const auto& [name, only] : step.finish) {
    for (std::size_t entity = 0; entity < entities; ++entity) due_[{name, entity}] = endings_.size();
    endings_.push_back({only.front(), step.at["finish"][name]});
  }
}

sutra::Diagnostics StandIns::idle_finishes() const {
  sutra::Diagnostics found;
  for (const Ending& ending : endings_) {
    if (ending.was_used || found.size() >= sutra::limits::diagnostics) continue;
    sutra::Diagnostic idle =
        ending.written.key_error("this ended nothing, as no task of that name went on running here",
                                 "let an earlier step start it, and this or a later one tick it");
    idle.severity = sutra::Severity::warning;
    found.add(std::move(idle));
  }
  return found;
}

const StandIn* StandIns::ending_for(std::size_t entity, const sutra::Task& task) {
  const auto due = due_.empty() ? decltype(due_)::node_type() : due_.extract({std::string(task.name()), entity});
  if (!due || task.starting()) return nullptr;
  endings_[due.mapped()].was_used = true;
  return &endings_[due.mapped()].stand_in;
}

const StandIn* StandIns::tick(std::size_t entity, const sutra::Task& task, std::uint64_t& state) {
  const std::uint64_t ticks = state++ % (std::uint64_t{1} << tick_bits);
  if (const StandIn* ending = ending_for(entity, task)) return ending;
  const auto found = roles_.find(task.name());
  if (found == roles_.end()) return nullptr;
  Role& role = found->second;
  const std::uint64_t last = role.all.size() - 1;
  if (task.starting())
    state += std::min<std::uint64_t>(role.first + (role.first < last ? role.starts[entity]++ : 0), last) << tick_bits;
  const StandIn& stand_in = role.all[static_cast<std::size_t>(std::min(state >> tick_bits, last))];
  return !stand_in.ticks || ticks < *stand_in.ticks ? nullptr : &stand_in;
}

nlohmann::json StandIns::save() const {
  nlohmann::json saved = nlohmann::json::array();
  for (const auto& [name, role] : roles_) {
    for (const auto& [entity, count] : role.starts)
      saved.push_back({{"task", name}, {"entity", entity}, {"count", count}});
  }
  return saved;
}

sutra::Result<> StandIns::resume(const sutra::JsonText& saved) {
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const sutra::Value entity = saved[i]["entity"].scalar();
    const sutra::Value count = saved[i]["count"].scalar();
    if (entity.as<std::int64_t>(-1) < 0 || count.as<std::int64_t>(-1) < 0 ||
        saved[i]["task"].kind() != sutra::Value::Kind::string)
      return saved[i].error("this save is damaged", "use another save");
    const auto role = roles_.find(saved[i]["task"].scalar().as<std::string_view>());
    if (role != roles_.end()) role->second.starts[entity.as<std::size_t>()] = count.as<std::size_t>();
  }
  return {};
}

}  // namespace cli
