#include "scenario/why.hpp"

#include <algorithm>

#include "console/terminal.hpp"

namespace cli {
namespace {

/// A reason without its tick and its values. Digits in a name or a place stay, as they tell one reason from another.
std::string gist_of(std::string_view reason) {
  std::string gist;
  for (std::size_t i = 0; i < reason.size();) {
    const std::size_t end = std::min(reason.find_first_not_of("0123456789.e+-", i), reason.size());
    const bool is_value = i > 0 && (reason[i - 1] == ' ' || reason[i - 1] == '(') &&
                          reason.substr(i, end - i).find_first_of("0123456789") != std::string_view::npos;
    if (is_value)
      i = end;
    else
      gist += reason[i++];
  }
  return gist;
}

}  // namespace

void WhyNot::require_in(Rules& rules) const {
  const std::vector<std::string> actions = rules.actions();
  if (std::binary_search(actions.begin(), actions.end(), name_)) return;
  RuleNames names;
  names.add(rules);
  if (names.has(RuleNames::task, name_) || names.has(RuleNames::node, name_) || names.state_named(name_)) return;
  fail({.message = "no node fires \"" + name_ + "\", and no task, state or node has that name",
        .fix = names
                   .suggest({RuleNames::action, RuleNames::emit, RuleNames::task, RuleNames::state, RuleNames::node},
                            name_, "sutra-cli explain shows what there is")
                   .text});
}

void WhyNot::after_tick(const Moment& moment, const sutra::Tracer& tracer) {
  std::vector<std::string> reasons = tracer.why_not(name_);
  if (!as_text_) {
    for (const std::string& reason : reasons)
      print(R"({"tick":)" + std::to_string(moment.tick) + R"(,"entity":)" + std::to_string(moment.entity) +
            R"(,"why":)" + sutra::Value(reason).to_string() + "}\n");
    return;
  }
  std::string gist;
  for (const std::string& reason : reasons) gist += gist_of(reason);
  Stretch& stretch = open_[moment.entity];
  if (gist != stretch.gist) {
    close(moment.entity, stretch);
    for (const std::string& reason : reasons) print(reason + "\n");
    stretch = {.gist = std::move(gist), .first = moment.tick};
  }
  stretch.last = moment.tick;
}

void WhyNot::close(std::size_t entity, const Stretch& stretch) {
  if (!stretch.gist.empty() && stretch.last > stretch.first)
    print("... and the same for entity " + std::to_string(entity) + " up to tick " + std::to_string(stretch.last) +
          "\n");
}

void WhyNot::finish() {
  for (const auto& [entity, stretch] : std::exchange(open_, {})) close(entity, stretch);
}

}  // namespace cli
