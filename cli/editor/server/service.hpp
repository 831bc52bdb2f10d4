// Answers the page's requests, on any thread. It knows nothing of sockets.
#pragma once

#include <atomic>
#include <mutex>

#include "loopback.hpp"
#include "runs.hpp"
#include "session.hpp"

namespace cli::editor {

class Service {
 public:
  Service(const std::filesystem::path& folder, std::string first_file)
      : folder_(folder), first_file_(std::move(first_file)) {}

  [[nodiscard]] HttpReply serve(const std::string& body);
  /// Writes the drafts and the breakpoints again, as something has removed them.
  void keep_again();
  /// While the lock is held, no file is being written.
  [[nodiscard]] std::unique_lock<std::mutex> hold_writes() { return std::unique_lock(working_); }

 private:
  [[nodiscard]] std::string answer(const json& request);
  [[nodiscard]] json run(const json& request);
  [[nodiscard]] std::string pass_to_game(const std::string& id, json request);

  Folder folder_;
  std::string first_file_;
  std::atomic<int> page_{0};
  std::mutex listing_;
  std::mutex working_;
  std::optional<Session> session_;
  std::mutex running_;
  Runs runs_{folder_};
};

}  // namespace cli::editor
