#include "loopback.hpp"

#if !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#define CPPHTTPLIB_NO_EXCEPTIONS
#endif
#include <httplib.h>

#include <random>

#include "base/text.hpp"

namespace sutra::detail {
namespace {

constexpr const char* loopback = "127.0.0.1";

std::string random_token() {
  std::random_device source;
  std::string token;
  while (token.size() < 32) token += hex(source() & 0xFFFFU, 4);
  return token;
}

/// It takes as long wherever the two differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

/// Judged before the body is read. A status of 200 lets it in.
HttpReply judge(const httplib::Request& request, int port, const std::string& prefix, std::size_t most_bytes) {
  const std::string host = request.get_header_value("Host");
  const std::string own_port = ":" + std::to_string(port);
  if (host != loopback + own_port && host != "localhost" + own_port) return {403, "That is not this server's name."};
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return {403, "Pages of another origin may not ask."};
  if (!starts_with_secret(request.path, prefix))
    return {403, "This address lacks the token of this run. Use the one that was printed."};
  if (request.method != "GET" && request.method != "POST") return {405, "Only GET and POST are served."};
  const std::string length = request.get_header_value("Content-Length");
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (request.method == "POST" && length.empty()))
    return {411, "A body must be plain, and have its length stated."};
  if (std::strtoull(length.c_str(), nullptr, 10) > most_bytes)
    return {413, cat("A request may have at most ", grouped(most_bytes), " bytes.")};
  return {};
}

void answer(httplib::Response& response, const HttpReply& reply) {
  response.status = reply.status;
  response.set_content(reply.body, std::string(reply.status == 200 ? reply.type : "text/plain; charset=utf-8"));
}

}  // namespace

struct LoopbackServer::Running {
  httplib::Server server;
  std::atomic<bool> has_ended{false};
  std::thread thread;
};

LoopbackServer::LoopbackServer() : token_(random_token()) {}

LoopbackServer::~LoopbackServer() {
  if (!running_) return;
  // A server that has not quite begun would miss the stop.
  while (!running_->server.is_running() && !running_->has_ended) std::this_thread::yield();
  running_->server.stop();
  running_->thread.join();
}

Result<> LoopbackServer::listen(const Settings& settings, Handler handler) {
  auto made = std::make_unique<Running>();
  httplib::Server& server = made->server;
  // The library's own options would let two programs share one port.
  server.set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
  });
  server.set_tcp_nodelay(true);
  port_ = settings.port == 0 ? server.bind_to_any_port(loopback) : settings.port;
  if (port_ < 0 || (settings.port != 0 && !server.bind_to_port(loopback, port_)))
    return Diagnostic{.message = cat("cannot listen on ", loopback, ":", std::to_string(settings.port))};

  server.new_task_queue = [threads = settings.threads] { return new httplib::ThreadPool(threads); };
  // One request to a connection, so that an idle one holds no thread, and a refused body is never read as a request.
  server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1, 0).set_write_timeout(2, 0);
  server.set_payload_max_length(settings.most_bytes);
  server.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"}});
  const std::string prefix = cat("/", token_, "/");
  server.set_pre_routing_handler([port = port_, prefix, settings](const auto& request, auto& response) {
    const HttpReply verdict = judge(request, port, prefix, settings.most_bytes);
    if (verdict.status == 200) return httplib::Server::HandlerResponse::Unhandled;
    answer(response, verdict);
    return httplib::Server::HandlerResponse::Handled;
  });
  const auto serve = [handler = std::move(handler), prefix](const httplib::Request& request,
                                                            httplib::Response& response) {
    answer(response, handler(std::string_view(request.path).substr(prefix.size()),
                             request.method == "POST" ? &request.body : nullptr));
  };
  const std::string any_name = prefix + "[a-z.]{0,32}";
  server.Get(any_name, serve).Post(any_name, serve);
  made->thread = std::thread([&running = *made] {
    running.server.listen_after_bind();
    running.has_ended = true;
  });
  running_ = std::move(made);
  return {};
}

HttpReply post_to_loopback(int port, const std::string& token, const std::string& path, const std::string& body,
                           std::chrono::seconds patience) {
  httplib::Client client(loopback, port);
  client.set_tcp_nodelay(true);
  client.set_connection_timeout(patience);
  client.set_read_timeout(patience);
  client.set_write_timeout(patience);
  httplib::Result result = client.Post(cat("/", token, "/", path), body, "application/json");
  if (!result) return {result.error() == httplib::Error::Connection ? 0 : -1};
  return {result->status, std::move(result->body)};
}

}  // namespace sutra::detail
