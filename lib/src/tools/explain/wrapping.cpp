#include "tools/explain/wrapping.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

struct Joint {
  std::size_t at;
  std::size_t depth;
};

/// `joints` are those between `begin` and `end`.
void break_up(std::string_view text, Joint begin, std::size_t end, std::span<const Joint> joints, std::size_t width,
              std::vector<std::string>& lines) {
  const std::string_view part = trimmed(text.substr(begin.at, end - begin.at));
  const std::size_t margin = 2 * std::min<std::size_t>(begin.depth, 10);
  if (joints.empty() || margin + count_characters(part) <= width)
    return lines.push_back(std::string(margin, ' ').append(part));
  const std::size_t outermost =
      std::min_element(joints.begin(), joints.end(), [](Joint a, Joint b) { return a.depth < b.depth; })->depth;
  auto first = joints.begin();
  for (auto joint = joints.begin(); joint != joints.end(); ++joint) {
    if (joint->depth != outermost) continue;
    break_up(text, std::exchange(begin, *joint), joint->at, {first, joint}, width, lines);
    first = joint + 1;
  }
  break_up(text, begin, end, {first, joints.end()}, width, lines);
}

}  // namespace

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::string plain;
  std::vector<Joint> joints;
  std::size_t depth = 0;
  for (const char c : text) {
    if (c == '(') ++depth;
    if (c == ')' && depth > 0) --depth;
    c == joint_sign.front() ? joints.push_back({plain.size(), depth}) : plain.push_back(c);
  }
  if (joints.empty()) return {std::move(plain)};
  std::vector<std::string> lines;
  break_up(plain, {0, 0}, plain.size(), joints, width, lines);
  return lines;
}

}  // namespace sutra::detail
