#include "agent_listing.hpp"

#include <algorithm>

#include "api/inspection.hpp"
#include "base/native_path.hpp"
#include "base/text.hpp"
#include "recording.hpp"
#include "sentences.hpp"
#include "value_change.hpp"

namespace sutra::detail {
namespace {

constexpr std::size_t most_watched = 256;
constexpr std::size_t most_listed = 200;

/// Rules are called after their file, with a number if others have that name.
std::string free_name(const std::string& file, const std::map<const RuleSet*, AgentKind>& kinds) {
  const std::string stem = file.empty() ? "rules" : utf8(native(file).stem());
  std::string name = stem;
  const auto is_taken = [&name](const auto& known) { return known.second.name == name; };
  for (int number = 2; std::any_of(kinds.begin(), kinds.end(), is_taken); ++number)
    name = cat(stem, " (", std::to_string(number), ")");
  return name;
}

}  // namespace

AgentListing::AgentListing(Attachment& attachment, const JsonText* request, const std::filesystem::path& folder)
    : attachment_(attachment), request_(request), folder_(folder), earlier_(std::exchange(attachment.watches, {})) {
  if (request != nullptr && (*request)["filter"].exists())
    filter_ = lowered((*request)["filter"].scalar().as<std::string_view>());
  // Keep the recordings of the shown agent and of the one at a breakpoint, even after they are destroyed.
  if (attachment.shown) keep_watch(*attachment.shown);
  for (const AgentKey& key : attachment.shown_before) keep_watch(key);
  if (attachment.stop) keep_watch(attachment.stop->first);
}

void AgentListing::add(RuleSet& rules, Agent& agent, Subject subject, std::uint64_t id) {
  if (!agent.alive()) return;
  // One that was copied over still has the watch of the agent that it replaced.
  if (Inside::core(agent).watched) watch(agent, nullptr);
  const AgentKind& kind = kind_of(rules);
  const Engine& engine = Inside::engine(rules);
  // Its fields would be read from an entity of another type.
  if (!engine.has_spawned(agent)) {
    misuse_ = cat("The game adds ", label_of({kind.name, id}), " with rules that did not spawn it, so it is left out.");
    return;
  }
  ++total_;
  if (filter_ && row_count_ < most_listed) add_row(agent, {kind.name, id});
  const std::optional<AgentKey>& shown = attachment_.shown;
  const bool is_shown = shown && shown->second == id && shown->first == kind.name;
  const bool was_shown = std::any_of(attachment_.shown_before.begin(), attachment_.shown_before.end(),
                                     [&](const AgentKey& key) { return key.second == id && key.first == kind.name; });
  if (!is_shown && !was_shown && (!kind.for_any || kind.for_any->empty())) return;
  if (!is_shown && !was_shown && attachment_.watches.size() >= most_watched) {
    ++unwatched_;
    return;
  }
  const std::shared_ptr<AgentWatch>& own = keep_watch({kind.name, id});
  // Two that shared a watch would race for it on two threads.
  if (!placed_.insert(own.get()).second) {
    misuse_ = cat("The game adds several agents as ", label_of({kind.name, id}),
                  ", and only the first is watched. Give each its own id.");
    return;
  }
  watch(agent, own);
  if (is_shown && request_ != nullptr) report_shown(engine, agent, engine.complete(subject));
}

Literal AgentListing::finish() {
  auto& kinds = attachment_.kinds;
  // New rules may have had to avoid the name of some that turn out to be gone, so they are named again.
  if (std::erase_if(kinds, [this](const auto& known) { return !listed_.contains(known.first); }) > 0) {
    for (const RuleSet* rules : newcomers_) kinds.erase(rules);
  }
  if (request_ == nullptr) return {};
  if (std::any_of(placed_.begin(), placed_.end(), [](const AgentWatch* each) { return !each->is_placed; }))
    misuse_ = "The game adds copies of its agents, so nothing can be watched or changed. Loop over them by reference.";
  answer_.add("total", total_).add("unwatched", unwatched_).add("misuse", misuse_);
  if (filter_) answer_.add("agents", std::move(rows_));
  if ((*request_)["check"].scalar() == true) {
    Literal all = Literal::object();
    for (const auto& [id, mistake] : mistakes_) all.add(id, mistake);
    answer_.add("mistakes", std::move(all));
  }
  if (attachment_.shown) report_recording();
  return std::move(answer_);
}

const std::shared_ptr<AgentWatch>& AgentListing::keep_watch(const AgentKey& key) {
  std::shared_ptr<AgentWatch>& kept = attachment_.watches[key];
  if (kept) return kept;
  kept = earlier_[key] ? std::move(earlier_[key]) : std::make_shared<AgentWatch>(++attachment_.watches_made);
  const bool is_shown = key == attachment_.shown;
  kept->set_up(is_shown || attachment_.was_shown(key), is_shown ? attachment_.breakpoints : attachment_.for_any);
  return kept;
}

AgentKind& AgentListing::kind_of(const RuleSet& rules) {
  AgentKind*& kind = listed_[&rules];
  if (kind != nullptr) return *kind;
  auto& kinds = attachment_.kinds;
  const Engine& engine = Inside::engine(rules);
  const std::string& file = engine.source.root_file;
  // Other rules may have had this address.
  if (const auto known = kinds.find(&rules); known == kinds.end() || known->second.file != file) {
    kinds.erase(&rules);
    kinds.emplace(&rules, AgentKind{free_name(file, kinds), file});
    newcomers_.push_back(&rules);
  }
  kind = &kinds.at(&rules);
  if (const CompiledProgram* program = engine.newest()) {
    if (!kind->for_any || kind->for_any->program() != program) kind->for_any.emplace(attachment_.for_any, *program);
    if (request_ != nullptr && (*request_)["check"].scalar() == true)
      PlacedBreakpoints(attachment_.breakpoints, *program).check(mistakes_);
  }
  return *kind;
}

void AgentListing::add_row(const Agent& agent, const AgentKey& key) {
  std::vector<std::string> doing = agent.behaviors();
  for (std::string& state : agent.states()) doing.push_back(std::move(state));
  const std::string name = label_of(key);
  if (lowered(cat(name, " ", join(doing, ", "))).find(*filter_) == std::string::npos) return;
  rows_.add(Literal::list({name, join(doing, ", ")}));
  ++row_count_;
}

void AgentListing::report_shown(const Engine& engine, Agent& agent, Subject subject) {
  if (const JsonText change = (*request_)["change"]; change.exists()) {
    if (const Result<> changed = change_value(agent, subject, change); !changed)
      answer_.add("refusal", changed.diagnostics()[0].message);
  }
  answer_.add("seen", inspect(*Inside::program(agent), &agent, subject).to_json())
      .add("file", relative(engine.source.root_file));
  const Diagnostic* error = first_error(engine.source.refused);
  answer_.add("loadError", error != nullptr
                               ? cat(relative(error->file), ":", std::to_string(error->line), ": ", sentence_of(*error))
                               : "");
}

void AgentListing::report_recording() {
  const JsonText& request = *request_;
  const AgentWatch& shown = *attachment_.watches.at(*attachment_.shown);
  // A watch that was dropped and made anew counts its calls from the start.
  const bool is_known = request["recording"].scalar() == shown.serial;
  answer_.add("recording", shown.serial);
  answer_.add("news", news_of(*shown.trace, is_known ? request["after"].scalar().as<std::uint64_t>() : 0,
                              [this](const std::string& path) { return relative(path); }));
  if (request["why"].exists()) answer_.add("why", answer_why(*shown.trace, request["why"]));
}

std::string AgentListing::relative(const std::string& path) const {
  namespace fs = std::filesystem;
  std::error_code error;
  return utf8(fs::weakly_canonical(fs::absolute(native(path), error), error).lexically_relative(folder_));
}

}  // namespace sutra::detail
