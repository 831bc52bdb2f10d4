#include "program/program.hpp"

#include <algorithm>

#include "program/walk.hpp"

namespace sutra::detail {

Channel Channels::intern(std::string_view name, const void* audience) {
  for (auto [each, end] = numbers_.equal_range(name); each != end; ++each) {
    if (infos_[each->second]->audience == audience) return each->second;
  }
  infos_.push_back(std::make_shared<Info>(Info{std::string(name), audience}));
  return numbers_.emplace(infos_.back()->name, static_cast<Channel>(infos_.size() - 1))->second;
}

Channel Channels::find(std::string_view name) const {
  for (auto [each, end] = numbers_.equal_range(name); each != end; ++each) {
    if (infos_[each->second]->audience == nullptr) return each->second;
  }
  return other_channel;
}

std::pair<const Part*, std::uint32_t> find_machine(const Part* from, std::string_view state) {
  for (; from != nullptr; from = from->parent) {
    const auto found = std::lower_bound(from->states.begin(), from->states.end(), state,
                                        [](const Part& part, std::string_view name) { return part.name < name; });
    if (found != from->states.end() && found->name == state)
      return {from, static_cast<std::uint32_t>(found - from->states.begin())};
  }
  return {};
}

std::vector<const Part*> attachables_to_show(const Compiled& program) {
  std::set<const void*> attached;
  std::set<const Block*> used;
  each_unit(program, [&attached](const Unit& unit) {
    if (unit.kind == Kind::attach) attached.insert(unit.detail);
  });
  each_part(program, [&used](const Part& part) {
    if (&part != part.top) used.insert(part.block);
  });
  std::vector<const Part*> shown;
  for (const Part& behavior : program.attachable) {
    if (attached.contains(&behavior) || !used.contains(behavior.block)) shown.push_back(&behavior);
  }
  return shown;
}

void retain(const Compiled* program) {
  if (program != nullptr) program->references.fetch_add(1, std::memory_order_relaxed);
}

void release(const Compiled* program) {
  if (program != nullptr && program->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete program;
}

ProgramRef::ProgramRef(const Compiled* program) : program_(program) { retain(program); }
ProgramRef::~ProgramRef() { release(program_); }

}  // namespace sutra::detail
