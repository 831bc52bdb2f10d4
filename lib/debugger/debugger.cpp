// Each request of the editor says all that it wants: which agent, which breakpoints. So a game that has restarted needs
// no catching up, and one whose editor has gone only has to forget.
#include <sutra/debugger.hpp>

#include "agent_listing.hpp"
#include "base/native_path.hpp"
#include "base/text.hpp"
#include "loopback.hpp"
#include "mailbox.hpp"
#include "private_folder.hpp"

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
    note_text_ = to_pretty_text(
        Literal::object().add("name", name).add("token", server_.token()).add("protocol", debug_protocol));
    return write_private_file(folder_, note_, note_text_);
  }

  bool needs_agents() {
    if (is_attached_ && mailbox_.silence() > std::chrono::seconds(3)) detach();
    // An agent may have been spawned or replaced since the last step.
    bool may_lack_watch = !attachment_.for_any.empty();
    for (const auto& [key, watch] : attachment_.watches) {
      if (watch->hit && !attachment_.stop) stop_at(key, *watch->hit);
      watch->hit.reset();
      may_lack_watch =
          may_lack_watch || (!watch->is_placed && (key == attachment_.shown || !attachment_.was_shown(key)));
    }
    return mailbox_.has_letter() || (may_lack_watch && !is_paused_);
  }

  void serve(const auto& list) {
    const std::unique_ptr<Mailbox::Letter> letter = mailbox_.take();
    std::string text;
    // The editor must get its answer even if the game's own code throws.
    const Finally send([&] {
      if (letter) letter->answer.set_value(std::move(text));
    });
    if (letter) obey(letter->request);
    AgentListing listing(attachment_, letter ? &letter->request : nullptr, folder_);
    list(listing);
    Literal answer = listing.finish();
    if (!letter) return;
    answer.add("paused", is_paused_);
    if (attachment_.stop) {
      const auto& [key, hit] = *attachment_.stop;
      answer.add("stop", Literal::object()
                             .add("count", stops_)
                             .add("agent", label_of(key))
                             .add("id", hit.id)
                             .add("serial", hit.serial)
                             .add("problem", hit.problem));
    }
    text = to_compact_text(answer);
  }

  [[nodiscard]] bool is_paused() const { return is_paused_; }
  bool takes_step() { return !is_paused_ || std::exchange(steps_once_, false); }

 private:
  void detach() {
    is_attached_ = is_paused_ = steps_once_ = false;
    // The count goes on, so that an editor which comes back can tell a new recording from the old.
    const std::uint64_t watches_made = attachment_.watches_made;
    attachment_ = {};
    attachment_.watches_made = watches_made;
    // An editor removes the note of a game that it takes for dead, as one that a C++ debugger has stopped may seem.
    static_cast<void>(write_private_file(folder_, note_, note_text_));
  }

  void stop_at(const AgentKey& key, const BreakHit& hit) {
    is_paused_ = true;
    steps_once_ = false;
    attachment_.stop = {key, hit};
    ++stops_;
  }

  static std::optional<AgentKey> key_of(const JsonText& label) {
    const auto text = label.scalar().as<std::string_view>("");
    const std::size_t space = text.rfind(' ');
    if (space == std::string_view::npos) return std::nullopt;
    return AgentKey(text.substr(0, space), std::strtoull(std::string(text.substr(space)).c_str(), nullptr, 10));
  }

  void obey(const JsonText& request) {
    is_attached_ = true;
    attachment_.shown = key_of(request["agent"]);
    attachment_.shown_before.clear();
    for (std::size_t i = 0; i < std::min<std::size_t>(request["before"].size(), 8); ++i) {
      if (const auto key = key_of(request["before"][i])) attachment_.shown_before.push_back(*key);
    }
    attachment_.breakpoints = read_breakpoints(request["breakpoints"]);
    Breakpoints for_any = attachment_.breakpoints;
    std::erase_if(for_any, [](const Breakpoint& each) { return !each.any_agent; });
    if (std::exchange(attachment_.for_any, for_any) != for_any) {
      for (auto& [rules, kind] : attachment_.kinds) kind.for_any.reset();
    }
    const Value order = request["do"].scalar();
    if (!order.exists()) return;
    is_paused_ = order != "resume";
    steps_once_ = order == "step";
    if (order != "pause") attachment_.stop.reset();
  }

  fs::path folder_;
  std::string note_;  // The name of its file.
  std::string note_text_;
  bool is_attached_ = false;
  bool is_paused_ = false;
  bool steps_once_ = false;
  std::uint64_t stops_ = 0;
  Attachment attachment_;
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
bool Debugger::takes_step() { return !session_ || session_->takes_step(); }
bool Debugger::paused() const { return session_ && session_->is_paused(); }

void Debugger::serve(const std::function<void(Agents&)>& list) {
  session_->serve([&list](detail::AgentListing& listing) {
    Agents agents(listing);
    list(agents);
  });
}

void Debugger::Agents::visit(RuleSet& rules, Agent& agent, detail::Subject subject, std::uint64_t id) {
  listing_.add(rules, agent, subject, id);
}

}  // namespace sutra
