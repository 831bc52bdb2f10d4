// `sutra-cli edit`: the page, and the requests that it makes.
#include <mutex>
#include <thread>

#include "base/scope.hpp"
#include "browser.hpp"
#include "commands/commands.hpp"
#include "console/terminal.hpp"
#include "games.hpp"
#include "loopback.hpp"
#include "page_files.hpp"
#include "session.hpp"
#include "typed_text.hpp"

namespace cli {
namespace editor {
namespace {

using std::chrono::milliseconds;

/// The same port each time lets the browser give back what it kept, should the server have stopped too early.
constexpr int usual_port = 7420;
constexpr const char* note_name = "editor";

class Service {
 public:
  Service(const std::filesystem::path& folder, std::string first_file)
      : folder_(folder), first_file_(std::move(first_file)) {}

  HttpReply serve(std::string_view path, const std::string* body) {
    if (body == nullptr) return page_file(path);
    try {
      const json request = insist(sutra::JsonText::parse(*body)).to_json();
      return {200, cat(R"({"result":)", answer(request), "}")};
    } catch (const Declined& declined) {
      return {200, text_of({{"error", folder_.shortened(declined.message)}})};
    } catch (const Exit&) {
      return {200, text_of({{"error", "that cannot be played; the terminal says why"}})};
    } catch (const std::exception& error) {
      return {400, error.what()};
    }
  }

 private:
  /// The value of `result`, and any members that follow it.
  /// The page asks in a loop and the server sets its pace, as a browser slows the timers of a tab that is out of sight.
  std::string answer(const json& request) {
    const std::string method = text_at(request, "method");
    std::this_thread::sleep_for(milliseconds(std::clamp(request.value("wait", 0), 0, 1000)));
    if (method == "folder") return json_string(folder_.path());
    if (method != "hello" && request.value("page", 0) != page_) return R"({"isReplaced":true})";
    if (method == "game") return pass_to_game(text_at(request, "id"), request.at("request"));
    if (method == "files") {
      const std::lock_guard one_at_a_time(listing_);
      return text_of({{"files", folder_.list()}, {"games", find_games(folder_)}});
    }
    const std::lock_guard one_at_a_time(working_);
    if (method != "hello" && session_) {
      const std::string result = text_of(session_->answer(request));
      return cat(result, R"(,"draftFailure":)", json_string(std::exchange(session_->draft_failure, {})));
    }
    // Two pages would each write their own drafts over the other's, so the newest takes over.
    if (session_) session_->leave_run();
    session_.emplace(folder_, left_runs_);
    return text_of({{"page", ++page_}, {"folder", folder_.path()}, {"first", first_file_}});
  }

  std::string pass_to_game(const std::string& id, json request) {
    try {
      if (request.contains("change"))
        request["change"]["value"] = json::parse(data_of_typed(text_at(request["change"], "typed")));
    } catch (const Declined& declined) {
      // The rest still goes, as the page takes an error for a game that is gone.
      request.erase("change");
      json reply = json::parse(ask_game(folder_, id, text_of(request)));
      reply["refusal"] = declined.message;
      return text_of(reply);
    }
    return ask_game(folder_, id, text_of(request));
  }

  Folder folder_;
  std::string first_file_;
  std::atomic<int> page_{0};
  std::mutex listing_;
  std::mutex working_;
  Sandbox::Runs left_runs_;
  std::optional<Session> session_;
};

std::string address_of(int port, std::string_view token) {
  return cat("http://127.0.0.1:", std::to_string(port), "/", token, "/");
}

/// Two servers of one folder would each write their drafts over the other's, so each leaves a note.
std::optional<std::string> address_of_running(const Folder& folder) {
  json note = folder.kept(note_name);
  if (!note.is_object() || !note["port"].is_number_unsigned() || !note["token"].is_string()) return std::nullopt;
  const std::string token = note["token"];
  if (!has_only_token_characters(token)) return std::nullopt;
  // A note may have outlived its server, or have been copied with its folder.
  const HttpReply reply =
      post_to_loopback(note["port"], token, "request", R"({"method":"folder"})", std::chrono::seconds(3));
  if (reply.status != 200 || reply.body != cat(R"({"result":)", json_string(folder.path()), "}")) return std::nullopt;
  return address_of(note["port"], token);
}

void announce(const EditOptions& options, const std::filesystem::path& folder, const std::string& address,
              const std::string& remark) {
  print(address + "\n");
  flush_output();
  note(remark);
  if (options.no_open) return;
  for (sutra::Diagnostic reason : open_browser(folder, address).diagnostics()) {
    reason.severity = sutra::Severity::warning;
    reason.fix = "open that address in a browser yourself";
    show(reason);
  }
}

int run(const EditOptions& options) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path given = fs::weakly_canonical(fs::absolute(native(options.path), error), error);
  const bool is_file = !fs::is_directory(given, error);
  const bool is_json = given.extension() == ".json" || given.extension() == ".jsonc";
  if (is_file && (!is_json || !fs::is_directory(given.parent_path(), error)))
    fail({.message = "this is neither a folder nor a JSON file in one",
          .fix = "give a folder, a rule file, or a name that ends in .json for a new one",
          .file = options.path});
  if (options.port > 65535U) fail({.message = "--port must be from 0 to 65535"}, bad_call);
  const fs::path folder = is_file ? given.parent_path() : given;
  const Folder home(folder);
  if (const auto running = address_of_running(home)) {
    announce(options, folder, *running, "Another sutra-cli is editing this folder already, at that address.\n");
    return fine;
  }
  Service service(folder, is_file ? utf8(given.filename()) : "");
  LoopbackServer server;
  const auto listen = [&](int port) {
    return server.listen(
        {.port = port, .threads = 8, .most_bytes = std::size_t{64} << 20U},
        [&service](std::string_view path, const std::string* body) { return service.serve(path, body); });
  };
  if (sutra::Result<> first = listen(static_cast<int>(options.port.value_or(usual_port))); !first && options.port)
    fail({.message = first.diagnostics()[0].message,
          .fix = "another program may have that port; choose another, or leave --port out"});
  else if (!first)
    require(listen(0));
  catch_interrupt();
  // A folder that takes no note takes no drafts either.
  static_cast<void>(home.keep(note_name, {{"port", server.port()}, {"token", server.token()}}));
  const Finally leave([&] {
    remove_browser_file(folder);
    static_cast<void>(home.keep(note_name, {}));
  });
  announce(options, folder, address_of(server.port(), server.token()),
           cat("Editing ", sutra::printable(utf8(folder)), " at that address. Ctrl-C ends it.\n"));
  while (!interrupted()) std::this_thread::sleep_for(milliseconds(100));
  return fine;
}

}  // namespace
}  // namespace editor

int edit(const EditOptions& options) { return editor::run(options); }

}  // namespace cli
