// Numbers for the names of events. A number is never reused, so one set of listeners serves old and new programs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace sutra::detail {

using Channel = std::uint32_t;

/// For a name that has no number. Its listeners are found by name.
inline constexpr Channel other_channel = 0;

class Channels {
 public:
  struct Info {
    std::string name;
    const void* audience;  // Null, or the child whose own listeners hear it.
  };

  Channel intern(std::string_view name, const void* audience = nullptr);
  [[nodiscard]] Channel find(std::string_view name) const;
  [[nodiscard]] std::size_t size() const { return infos_.size(); }
  [[nodiscard]] const Info& operator[](Channel channel) const { return *infos_[channel]; }

 private:
  // Copies share these, so the keys below stay valid in a copy.
  std::vector<std::shared_ptr<const Info>> infos_{std::make_shared<Info>()};
  std::unordered_multimap<std::string_view, Channel> numbers_;
};

}  // namespace sutra::detail
