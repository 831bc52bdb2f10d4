// Each request of the editor says all that it wants: which agent, which breakpoints. So a game that has restarted needs
// no catching up, and one whose editor has gone only has to forget.
#include <algorithm>
#include <sutra/debugger.hpp>

#include "agent_watch.hpp"
#include "api/engine.hpp"
#include "base/native_path.hpp"
#include "base/text.hpp"
#include "inspection.hpp"
#include "loopback.hpp"
#include "mailbox.hpp"
#include "private_folder.hpp"
#include "recording.hpp"
#include "sentences.hpp"

namespace sutra {
namespace detail {

namespace fs = std::filesystem;

class DebugSession {
 public:
  DebugSession() = default;
  DebugSession(const DebugSession&) = delete;
  DebugSession& operator=(const DebugSession&) = delete;
  ~DebugSession() {
    if (!note_.empty()) remove_private_file(folder_, note_);
  }

  Result<> listen(std::string_view folder, std::string_view name) {
    std::error_code error;
    folder_ = fs::canonical(native(folder.empty() ? "." : folder), error);
    if (error || !fs::is_directory(folder_, error))
      return Diagnostic{.message = "there is no such folder",
                        .fix = "give the one that holds the rule files",
                        .file = std::string(folder)};
    Result<> listening =
        server_.listen({.most_bytes = std::size_t{1} << 20U}, [this](std::string_view, const std::string* body) {
          const Result<JsonText> request = JsonText::parse(body != nullptr ? *body : "");
          if (!request) return HttpReply{400, "A request is a POST of JSON."};
          std::optional<std::string> answer = mailbox_.ask(*request);
          return answer ? HttpReply{200, std::move(*answer)} : HttpReply{503, "The game is not stepping."};
        });
    if (!listening) return listening;
    note_ = cat("game-", std::to_string(server_.port()));
    const Literal note =
        Literal::object().add("name", name).add("token", server_.token()).add("protocol", debug_protocol);
    return write_private_file(folder_, note_, to_pretty_text(note));
  }

  bool needs_agents() {
    if (is_attached_ && mailbox_.silence() > std::chrono::seconds(3)) detach();
    for (const auto& [key, watch] : watches_) {
      if (watch->hit && !stop_) stop_at(key, *watch->hit);
      watch->hit.reset();
    }
    // An agent may have been spawned since the last step.
    return mailbox_.has_letter() || (!for_any_.empty() && !is_paused_);
  }

  void serve(std::vector<ListedAgent>& agents) {
    std::erase_if(agents, [](const ListedAgent& each) { return !each.agent->alive(); });
    const std::unique_ptr<Mailbox::Letter> letter = mailbox_.take();
    if (letter) obey(letter->request);
    name_kinds(agents);
    const ListedAgent* shown = arm(agents);
    if (!letter) return;
    std::string answer;
    // The editor must get its answer even if a getter of the game's throws.
    const Finally send([&] { letter->answer.set_value(std::move(answer)); });
    answer = report(letter->request, agents, shown);
  }

  bool takes_step() { return !is_paused_ || std::exchange(steps_once_, false); }

 private:
  static constexpr std::size_t most_watched = 256;
  static constexpr std::size_t most_listed = 200;

  /// An agent's kind and id.
  using Key = std::pair<std::string, std::uint64_t>;

  struct Kind {
    std::string name;
    std::string file;
    std::optional<PlacedBreakpoints> for_any{};
  };

  static std::string text_of(const Key& key) { return cat(key.first, " ", std::to_string(key.second)); }
  [[nodiscard]] Key key_of(const ListedAgent& listed) const { return {kinds_.at(listed.rules).name, listed.id}; }

  [[nodiscard]] std::string relative(const std::string& path) const {
    std::error_code error;
    return utf8(fs::weakly_canonical(fs::absolute(native(path), error), error).lexically_relative(folder_));
  }

  void detach() {
    is_attached_ = is_paused_ = steps_once_ = false;
    watches_.clear();
    kinds_.clear();
    for_any_.clear();
    shown_.reset();
    stop_.reset();
  }

  void stop_at(const Key& key, const BreakHit& hit) {
    is_paused_ = true;
    steps_once_ = false;
    stop_ = {key, hit};
    ++stops_;
  }

  void obey(const JsonText& request) {
    is_attached_ = true;
    const auto shown = request["agent"].scalar().as<std::string_view>();
    const std::size_t space = shown.rfind(' ');
    shown_.reset();
    if (space != std::string_view::npos)
      shown_.emplace(shown.substr(0, space), std::strtoull(std::string(shown.substr(space)).c_str(), nullptr, 10));
    breakpoints_ = read_breakpoints(request["breakpoints"]);
    Breakpoints for_any = breakpoints_;
    std::erase_if(for_any, [](const Breakpoint& each) { return !each.any_agent; });
    if (std::exchange(for_any_, for_any) != for_any) {
      for (auto& [rules, kind] : kinds_) kind.for_any.reset();
    }
    const Value order = request["do"].scalar();
    if (!order.exists()) return;
    is_paused_ = order != "resume";
    steps_once_ = order == "step";
    if (order != "pause") stop_.reset();
  }

  /// Rules are called after their file, with a number if others have that name.
  void name_kinds(const std::vector<ListedAgent>& agents) {
    std::vector<const RuleSet*> listed;
    for (const ListedAgent& each : agents) {
      if (std::find(listed.rbegin(), listed.rend(), each.rules) == listed.rend()) listed.push_back(each.rules);
    }
    // Rules that are not listed may be gone, and others may have their address.
    std::erase_if(kinds_, [&listed](const auto& known) {
      return std::count(listed.begin(), listed.end(), known.first) == 0 ||
             Inside::engine(*known.first).source.root_file != known.second.file;
    });
    for (const RuleSet* rules : listed) {
      const Engine& engine = Inside::engine(*rules);
      if (!kinds_.contains(rules))
        kinds_.emplace(rules, Kind{free_name(engine.source.root_file), engine.source.root_file});
      std::optional<PlacedBreakpoints>& placed = kinds_[rules].for_any;
      if (engine.newest() != nullptr && (!placed || placed->program() != engine.newest()))
        placed.emplace(for_any_, *engine.newest());
    }
  }

  [[nodiscard]] std::string free_name(const std::string& file) const {
    const std::string stem = file.empty() ? "rules" : utf8(native(file).stem());
    std::string name = stem;
    const auto is_taken = [&name](const auto& known) { return known.second.name == name; };
    for (int number = 2; std::any_of(kinds_.begin(), kinds_.end(), is_taken); ++number)
      name = cat(stem, " (", std::to_string(number), ")");
    return name;
  }

  /// Watches the agents that need it, and gives the one that is shown, if it lives.
  const ListedAgent* arm(const std::vector<ListedAgent>& agents) {
    std::map<Key, std::shared_ptr<AgentWatch>> earlier = std::exchange(watches_, {});
    const auto keep = [&](const Key& key) -> const std::shared_ptr<AgentWatch>& {
      std::shared_ptr<AgentWatch>& watch = watches_[key];
      if (!watch) watch = earlier[key] ? std::move(earlier[key]) : std::make_shared<AgentWatch>(++watches_made_);
      watch->set_up(key == shown_, key == shown_ ? breakpoints_ : for_any_);
      return watch;
    };
    // What these two did can still be seen when they are gone.
    if (shown_) keep(*shown_);
    if (stop_) keep(stop_->first);
    const ListedAgent* shown = nullptr;
    unwatched_ = 0;
    for (const ListedAgent& each : agents) {
      const Kind& kind = kinds_.at(each.rules);
      const bool is_shown = shown_ && shown_->second == each.id && shown_->first == kind.name;
      if (is_shown) shown = &each;
      // One that was copied over still has the watch of the agent that it replaced.
      if (Inside::core(*each.agent).watched) watch(*each.agent, nullptr);
      if (!is_shown && (!kind.for_any || kind.for_any->empty())) continue;
      if (is_shown || watches_.size() < most_watched)
        watch(*each.agent, keep(key_of(each)));
      else
        ++unwatched_;
    }
    return shown;
  }

  [[nodiscard]] Literal list(const std::vector<ListedAgent>& agents, const std::string& filter) const {
    Literal rows = Literal::list();
    std::size_t listed = 0;
    for (auto each = agents.begin(); each != agents.end() && listed < most_listed; ++each) {
      std::vector<std::string> doing = each->agent->behaviors();
      for (std::string& state : each->agent->states()) doing.push_back(std::move(state));
      const std::string name = text_of(key_of(*each));
      if (lowered(cat(name, " ", join(doing, ", "))).find(filter) == std::string::npos) continue;
      rows.add(Literal::list({name, join(doing, ", ")}));
      ++listed;
    }
    return rows;
  }

  [[nodiscard]] Literal check_conditions() const {
    std::map<std::string, std::string> mistakes;
    for (const auto& [rules, kind] : kinds_) {
      if (const CompiledProgram* program = Inside::engine(*rules).newest())
        PlacedBreakpoints(breakpoints_, *program).check(mistakes);
    }
    Literal all = Literal::object();
    for (const auto& [id, mistake] : mistakes) all.add(id, mistake);
    return all;
  }

  [[nodiscard]] std::string load_error(const Engine& engine) const {
    const Diagnostic* error = first_error(engine.source.refused);
    if (error == nullptr) return {};
    return cat(relative(error->file), ":", std::to_string(error->line), ": ", sentence_of(*error));
  }

  std::string report(const JsonText& request, const std::vector<ListedAgent>& agents, const ListedAgent* shown) {
    Literal answer =
        Literal::object().add("paused", is_paused_).add("total", agents.size()).add("unwatched", unwatched_);
    if (request["filter"].exists())
      answer.add("agents", list(agents, lowered(request["filter"].scalar().as<std::string_view>())));
    if (request["check"].scalar() == true) answer.add("mistakes", check_conditions());
    if (stop_) {
      const auto& [key, hit] = *stop_;
      answer.add("stop", Literal::object()
                             .add("count", stops_)
                             .add("agent", text_of(key))
                             .add("id", hit.id)
                             .add("serial", hit.serial)
                             .add("problem", hit.problem));
    }
    if (shown != nullptr) {
      const Engine& engine = Inside::engine(*shown->rules);
      const Subject subject = engine.complete(shown->subject);
      if (request["change"].exists()) {
        if (const Result<> changed = change_value(*shown->agent, subject, request["change"]); !changed)
          answer.add("refusal", changed.diagnostics()[0].message);
      }
      answer.add("seen", inspect(*shown->agent, subject)).add("file", relative(engine.source.root_file));
      answer.add("loadError", load_error(engine));
    }
    if (shown_) {
      const AgentWatch& watch = *watches_.at(*shown_);
      // A watch that was dropped and made anew counts its calls from the start.
      const bool is_known = request["recording"].scalar() == watch.serial;
      answer.add("recording", watch.serial);
      answer.add("news", news_of(*watch.trace, is_known ? request["after"].scalar().as<std::uint64_t>() : 0,
                                 [this](const std::string& path) { return relative(path); }));
      if (request["why"].exists()) answer.add("why", answer_why(*watch.trace, request["why"]));
    }
    return to_compact_text(answer);
  }

  fs::path folder_;
  std::string note_;
  bool is_attached_ = false;
  bool is_paused_ = false;
  bool steps_once_ = false;
  std::optional<Key> shown_;
  std::optional<std::pair<Key, BreakHit>> stop_;
  std::uint64_t stops_ = 0;
  std::uint64_t watches_made_ = 0;
  Breakpoints breakpoints_;
  Breakpoints for_any_;
  std::map<const RuleSet*, Kind> kinds_;
  std::map<Key, std::shared_ptr<AgentWatch>> watches_;
  std::size_t unwatched_ = 0;  // Agents that a breakpoint is for, and that are over the limit.
  Mailbox mailbox_;
  LoopbackServer server_;  // Last, so that its threads end first.
};

}  // namespace detail

Debugger::Debugger() = default;
Debugger::Debugger(Debugger&& other) noexcept = default;
Debugger& Debugger::operator=(Debugger&& other) noexcept = default;
Debugger::~Debugger() = default;

Result<> Debugger::listen(std::string_view rules_folder, std::string_view game_name) {
  session_ = std::make_unique<detail::DebugSession>();
  Result<> listening = session_->listen(rules_folder, game_name);
  if (!listening) session_.reset();
  return listening;
}

bool Debugger::needs_agents() { return session_ && session_->needs_agents(); }
void Debugger::serve(Agents& agents) { session_->serve(agents.all_); }
bool Debugger::takes_step() { return !session_ || session_->takes_step(); }

}  // namespace sutra
