#include "child.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

namespace {

[[noreturn]] void be_child(const std::function<void()>& work, std::size_t stack_bytes) {
  for (const auto& [resource, most] : {std::pair(RLIMIT_AS, rlim_t{4} << 30U), {RLIMIT_CPU, 120}, {RLIMIT_CORE, 0}}) {
    const rlimit cap{most, most};
    if (setrlimit(resource, &cap) != 0) _exit(2);
  }
  for (const int fatal : {SIGSEGV, SIGABRT}) std::signal(fatal, SIG_DFL);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const auto run = [](void* given) -> void* {
    (*static_cast<const std::function<void()>*>(given))();
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, run, const_cast<std::function<void()>*>(&work)) != 0) _exit(2);
  pthread_join(thread, nullptr);
  std::cout.flush();
  _exit(0);
}

}  // namespace

Ending in_child(const std::function<void()>& work, std::size_t stack_bytes) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  std::cout.flush();
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    be_child(work, stack_bytes);
  }
  close(ends[1]);
  Ending ending;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;)
    ending.output.append(piece.data(), static_cast<std::size_t>(size));
  close(ends[0]);
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  // A check that fails prints its report, and nothing else in a child that passes prints anything.
  ending.passed = status == 0 && ending.output.empty();
  ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return ending;
}
