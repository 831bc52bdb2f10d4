#include "program/channels.hpp"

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

}  // namespace sutra::detail
