// HTTP between programs of one user on one machine. This is the only file that knows cpp-httplib.
#pragma once

#include <chrono>
#include <memory>
#include <sutra/diagnostics.hpp>
#include <sutra/function.hpp>

namespace sutra::detail {

struct HttpReply {
  int status = 200;  // 0 if nothing listens there, and -1 if the answer did not come.
  std::string body{};
  std::string_view type = "application/json";
};

/// A token that is read from a file goes into an address, so it must have nothing else.
[[nodiscard]] inline bool has_only_token_characters(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// Every path starts with a random token. It refuses another origin and another host name, so a web page cannot reach
/// it either.
class LoopbackServer {
 public:
  struct Settings {
    int port = 0;  // 0 for any that is free.
    std::size_t threads = 2;
    std::size_t most_bytes = 0;  // Of a request's body.
  };
  /// It is called on the server's threads, with what follows the token. `body` is null unless it is a POST.
  using Handler = Function<HttpReply(std::string_view path, const std::string* body)>;

  LoopbackServer();
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  /// Waits for the requests that are being answered.
  ~LoopbackServer();

  Result<> listen(const Settings& settings, Handler handler);
  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] const std::string& token() const { return token_; }

 private:
  struct Running;
  std::unique_ptr<Running> running_;
  int port_ = 0;
  std::string token_;
};

[[nodiscard]] HttpReply post_to_loopback(int port, const std::string& token, const std::string& path,
                                         const std::string& body, std::chrono::seconds patience);

}  // namespace sutra::detail
