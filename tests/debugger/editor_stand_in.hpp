// Speaks to a Debugger as the editor's server does, from the game's own thread.
#pragma once

#include <future>
#include <random>
#include <sutra/debugger.hpp>

#include "base/native_path.hpp"
#include "loopback.hpp"

class EditorStandIn {
 public:
  explicit EditorStandIn(sutra::Debugger& debugger) {
    std::filesystem::create_directory(folder);
    if (!debugger.listen(sutra::detail::utf8(folder))) std::abort();
    for (const auto& entry : std::filesystem::directory_iterator(folder / ".sutra")) {
      const std::string name = entry.path().filename().string();
      if (!name.starts_with("game-")) continue;
      port = std::stoi(name.substr(5));
      const auto note = sutra::JsonText::parse(*sutra::read_file(sutra::detail::utf8(entry.path())));
      token = (*note)["token"].scalar().as<std::string>();
    }
  }
  EditorStandIn(const EditorStandIn&) = delete;
  EditorStandIn& operator=(const EditorStandIn&) = delete;
  ~EditorStandIn() { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::future<sutra::detail::HttpReply> post(const std::string& request) const {
    return std::async(std::launch::async, sutra::detail::post_to_loopback, port, token, "sync", request,
                      std::chrono::seconds(5));
  }

  /// Calls `serve` until the answer has come.
  template <class F>
  std::string ask(const std::string& request, F serve) const {
    auto reply = post(request);
    while (reply.wait_for(std::chrono::microseconds(200)) != std::future_status::ready) serve();
    return reply.get().body;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("sutra-debugger-" + std::to_string(std::random_device()()));
  int port = 0;
  std::string token;
};
