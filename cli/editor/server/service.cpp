#include "service.hpp"

#include <thread>

#include "console/terminal.hpp"
#include "games.hpp"
#include "typed_text.hpp"

namespace cli::editor {

HttpReply Service::serve(const std::string& body) {
  try {
    const json request = insist(sutra::JsonText::parse(body)).to_json();
    return {200, cat(R"({"result":)", answer(request), "}")};
  } catch (const Declined& declined) {
    return {200, text_of({{"error", folder_.shortened(declined.message)}})};
  } catch (const Exit&) {
    return {200, text_of({{"error", "that cannot be played; the terminal says why"}})};
  } catch (const std::exception& error) {
    return {400, error.what()};
  }
}

void Service::keep_again() {
  const std::lock_guard one_at_a_time(working_);
  if (session_) session_->keep_again();
}

/// The value of `result`, and any members that follow it.
/// The page asks in a loop and the server sets its pace, as a browser slows the timers of a tab that is out of sight.
std::string Service::answer(const json& request) {
  const std::string method = text_at(request, "method");
  std::this_thread::sleep_for(std::chrono::milliseconds(std::clamp(request.value("wait", 0), 0, 1000)));
  if (method == "folder") return json_string(folder_.path());
  const auto is_replaced = [&] { return method != "hello" && (page_ == 0 || request.value("page", 0) != page_); };
  constexpr const char* replaced = R"({"isReplaced":true})";
  if (is_replaced()) return replaced;
  if (method == "game") return pass_to_game(text_at(request, "id"), request.at("request"));
  if (Runs::takes(method)) return text_of(run(request));
  if (method == "files") {
    const std::lock_guard one_at_a_time(listing_);
    return text_of({{"files", folder_.list()}, {"games", find_games(folder_)}});
  }
  const std::lock_guard one_at_a_time(working_);
  if (is_replaced()) return replaced;
  if (method != "hello" && session_) {
    const std::string result = text_of(session_->answer(request));
    return cat(result, R"(,"draftFailure":)", json_string(std::exchange(session_->draft_failure, {})));
  }
  // Two pages would each write their own drafts over the other's, so the newest takes over.
  session_.emplace(folder_);
  return text_of({{"page", ++page_}, {"folder", folder_.path()}, {"first", first_file_}});
}

json Service::run(const json& request) {
  const std::lock_guard one_at_a_time(running_);
  ByName<std::string> unsaved;
  if (const std::lock_guard reading(working_); session_) unsaved = session_->unsaved_texts();
  return runs_.answer(request, unsaved);
}

std::string Service::pass_to_game(const std::string& id, json request) {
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

}  // namespace cli::editor
