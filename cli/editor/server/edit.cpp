// `sutra-cli edit`: the page, and the requests that it makes.
#include <cstdlib>
#include <thread>

#include "browser.hpp"
#include "commands/commands.hpp"
#include "console/terminal.hpp"
#include "folder_lock.hpp"
#include "page_files.hpp"
#include "service.hpp"

namespace cli {
namespace editor {
namespace {

using std::chrono::milliseconds;

/// The same port each time lets the browser give back what it kept, should the server have stopped too early.
constexpr int usual_port = 7420;
constexpr const char* note_name = "editor";

std::string address_of(int port, std::string_view token) {
  return cat("http://127.0.0.1:", std::to_string(port), "/", token, "/");
}

/// The server of a folder leaves a note there, for the next one that is started.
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
  // Two servers of one folder would each write their drafts over the other's.
  const bool is_taken = !claim_folder(folder);
  std::optional<std::string> running = address_of_running(home);
  // The other may have only just started, or be about to put back a note that was removed.
  for (int tries = 0; is_taken && !running && tries < 50; ++tries) {
    std::this_thread::sleep_for(milliseconds(100));
    running = address_of_running(home);
  }
  if (running) {
    announce(options, folder, *running, "Another sutra-cli is editing this folder already, at that address.\n");
    return fine;
  }
  if (is_taken)
    fail({.message = "another sutra-cli is editing this folder, and does not answer",
          .fix = "end it first",
          .file = options.path});
  Service service(folder, is_file ? utf8(given.filename()) : "");
  LoopbackServer server;
  const auto listen = [&](int port) {
    return server.listen({.port = port, .threads = 8, .most_bytes = std::size_t{64} << 20U},
                         [&service](std::string_view path, const std::string* body) {
                           return body != nullptr ? service.serve(*body) : page_file(path);
                         });
  };
  if (sutra::Result<> first = listen(static_cast<int>(options.port.value_or(usual_port))); !first && options.port)
    fail({.message = first.diagnostics()[0].message,
          .fix = "another program may have that port; choose another, or leave --port out"});
  else if (!first)
    require(listen(0));
  catch_interrupt();
  const json own_note{{"port", server.port()}, {"token", server.token()}};
  // A folder that takes no note takes no drafts either.
  const bool takes_notes = home.keep(note_name, own_note).ok();
  announce(options, folder, address_of(server.port(), server.token()),
           cat("Editing ", sutra::printable(utf8(folder)), " at that address. Ctrl-C ends it.\n"));
  while (!interrupted()) {
    std::this_thread::sleep_for(milliseconds(100));
    if (takes_notes && home.kept(note_name).is_null() && fs::is_directory(folder, error) &&
        home.keep(note_name, own_note))
      service.keep_again();
  }
  const auto no_writes = service.hold_writes();
  remove_browser_file(folder);
  static_cast<void>(home.keep(note_name, {}));
  flush_output();
  // A tick cannot be cut short, and the server would wait for one that is under way.
  std::_Exit(fine);
}

}  // namespace
}  // namespace editor

int edit(const EditOptions& options) { return editor::run(options); }

}  // namespace cli
