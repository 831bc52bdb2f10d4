// Takes one request at a time from the server's threads to the game's. Only the server's side ever waits.
#pragma once

#include <atomic>
#include <future>
#include <optional>
#include <sutra/json_text.hpp>

namespace sutra::detail {

class Mailbox {
 public:
  using Clock = std::chrono::steady_clock;

  struct Letter {
    JsonText request;
    std::promise<std::string> answer{};
  };

  /// Nothing if the game does not take it in time, as while it loads a level. It then never will.
  std::optional<std::string> ask(JsonText request) {
    const std::lock_guard one_at_a_time(asking_);
    last_heard_ = Clock::now().time_since_epoch().count();
    auto letter = std::make_unique<Letter>(Letter{std::move(request)});
    std::future<std::string> answer = letter->answer.get_future();
    waiting_ = letter.release();
    if (answer.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready && take()) return std::nullopt;
    // The game has it, and may be stopped in the middle of answering.
    if (answer.wait_for(std::chrono::seconds(1)) != std::future_status::ready) return std::nullopt;
    return answer.get();
  }

  [[nodiscard]] bool has_letter() const { return waiting_.load(std::memory_order_relaxed) != nullptr; }
  /// Null if there is none.
  std::unique_ptr<Letter> take() { return std::unique_ptr<Letter>(waiting_.exchange(nullptr)); }
  [[nodiscard]] Clock::duration silence() const {
    return Clock::now().time_since_epoch() - Clock::duration(last_heard_);
  }

 private:
  std::mutex asking_;
  std::atomic<Letter*> waiting_{nullptr};
  std::atomic<Clock::rep> last_heard_{0};
};

}  // namespace sutra::detail
