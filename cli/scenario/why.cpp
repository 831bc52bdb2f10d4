#include "scenario/why.hpp"

#include "console/terminal.hpp"
#include "tools/trace/trace.hpp"

namespace cli {

using Use = RuleNames::Use;

void WhyNot::require_in(const sutra::RuleSet& rules) const {
  RuleNames names;
  names.add(rules);
  if (names.has(Use::action, name_) || names.has(Use::emit, name_) || names.has(Use::task, name_) ||
      names.has(Use::node, name_) || names.state_named(name_))
    return;
  fail({.message = "no node fires \"" + name_ + "\", and no task, state or node has that name",
        .fix = names
                   .suggest({Use::action, Use::emit, Use::task, Use::state, Use::node}, name_,
                            "sutra-cli explain shows what there is")
                   .text});
}

void WhyNot::after_tick(const Moment& moment, const sutra::Tracer& tracer) {
  auto [reasons, causes] = absence_of(sutra::detail::Inside::state(tracer), name_);
  if (!as_text_) {
    for (const std::string& reason : reasons)
      print(R"({"tick":)" + std::to_string(moment.tick) + R"(,"entity":)" + std::to_string(moment.entity) +
            R"(,"why":)" + sutra::Value(reason).to_string() + "}\n");
    return;
  }
  Stretch& stretch = open_[moment.entity];
  if (causes != stretch.causes) {
    close(moment.entity, stretch);
    for (const std::string& reason : reasons) print(reason + "\n");
    stretch = {.causes = std::move(causes), .first = moment.tick};
  }
  stretch.last = moment.tick;
}

void WhyNot::close(std::size_t entity, const Stretch& stretch) {
  if (!stretch.causes.empty() && stretch.last > stretch.first)
    print("... and the same for entity " + std::to_string(entity) + " up to tick " + std::to_string(stretch.last) +
          "\n");
}

void WhyNot::finish() {
  for (const auto& [entity, stretch] : std::exchange(open_, {})) close(entity, stretch);
}

}  // namespace cli
