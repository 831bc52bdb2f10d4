#include "document/targets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "syntax/expression.hpp"

namespace sutra::detail {

namespace {

/// The index of the bracket that closes the one which `path` starts with.
std::size_t closing_bracket(std::string_view path) {
  std::size_t open = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (path[i] == '"' || path[i] == '\'') i = path.find(path[i], i + 1);
    if (i == std::string_view::npos) break;
    if (path[i] == '[') ++open;
    if (path[i] == ']' && --open == 0) return i;
  }
  return std::string_view::npos;
}

bool is_quoted(std::string_view text) {
  return text.size() > 1 && (text.front() == '"' || text.front() == '\'') &&
         text.find(text.front(), 1) == text.size() - 1;
}

Target split_target(const JsonRef& owner, std::uint32_t offset, std::string_view whole) {
  Target target{whole, {owner.source.get(), offset}};
  std::vector<Target::Step> steps;
  for (std::string_view rest = whole; !rest.empty();) {
    Target::Step step;
    if (rest.front() == '[') {
      const std::size_t end = closing_bracket(rest);
      if (end == std::string_view::npos) return target;
      step.text = trimmed(rest.substr(1, end - 1));
      if (is_quoted(step.text))
        step.text = step.text.substr(1, step.text.size() - 2);
      else if (!steps.empty() && !std::all_of(step.text.begin(), step.text.end(), is_digit))
        step.computed = part_of_string(owner, offset, whole, step.text);
      rest.remove_prefix(end + 1);
    } else {
      if (!steps.empty() && rest.front() != '.') return target;
      if (!steps.empty()) rest.remove_prefix(1);
      step.text = rest.substr(0, rest.find_first_of(".["));
      rest.remove_prefix(step.text.size());
    }
    if (step.text.empty()) return target;
    steps.push_back(std::move(step));
  }
  target.steps = std::move(steps);
  return target;
}

}  // namespace

bool Target::is_computed() const {
  return std::any_of(steps.begin(), steps.end(), [](const Step& step) { return static_cast<bool>(step.computed); });
}

Target target_in_key(const JsonRef& member) { return split_target(member, member->key_offset, member->key); }
Target target_in_string(const JsonRef& string) { return split_target(string, string->offset, string->text()); }

}  // namespace sutra::detail
