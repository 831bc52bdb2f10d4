// In a static program, glibc's getaddrinfo needs shared libraries, and the linker warns of it. The editor asks only for
// 127.0.0.1, which needs no resolver, so the linker is told to take this instead.
#include <arpa/inet.h>
#include <netdb.h>

#include <cstdint>
#include <cstdlib>

extern "C" int __wrap_getaddrinfo(const char* host, const char* port, const addrinfo* /*hints*/, addrinfo** found) {
  struct Entry {
    addrinfo info;
    sockaddr_in address;
  };
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(std::atoi(port)));
  if (inet_pton(AF_INET, host, &address.sin_addr) != 1) return EAI_NONAME;
  // One block, which is what freeaddrinfo expects.
  auto* entry = static_cast<Entry*>(std::calloc(1, sizeof(Entry)));
  if (entry == nullptr) return EAI_MEMORY;
  entry->address = address;
  entry->info.ai_family = AF_INET;
  entry->info.ai_socktype = SOCK_STREAM;
  entry->info.ai_addrlen = sizeof address;
  entry->info.ai_addr = reinterpret_cast<sockaddr*>(&entry->address);
  *found = &entry->info;
  return 0;
}
