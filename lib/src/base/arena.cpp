#include "base/arena.hpp"

#include <algorithm>

namespace sutra::detail {

struct Arena::Chunk {
  Chunk* previous;
  std::size_t size;
};

struct Arena::Cleanup {
  Cleanup* previous;
  void (*destroy)(void*, void*);
  void* context;
  void* object;
};

std::string_view Arena::copy(std::string_view text) {
  char* chars = static_cast<char*>(allocate(text.size(), 1));
  text.copy(chars, text.size());
  return {chars, text.size()};
}

void Arena::on_release(void (*destroy)(void*, void*), void* context, void* object) {
  if (destroy != nullptr) cleanups_ = make(Cleanup{cleanups_, destroy, context, object});
}

void* Arena::grow(std::size_t size, std::size_t align) {
  constexpr std::size_t smallest = 1024;
  constexpr std::size_t largest = std::size_t{1} << 20U;
  const std::size_t extra = sizeof(Chunk) + align + 1;
  const std::size_t needed = size > PTRDIFF_MAX - extra ? PTRDIFF_MAX : size + extra;

  Chunk** link = &spare_;
  while (*link != nullptr && (*link)->size < needed) link = &(*link)->previous;
  Chunk* chunk = *link;
  if (chunk != nullptr) {
    *link = chunk->previous;
  } else {
    const std::size_t bytes = std::max(needed, chunks_ == nullptr ? smallest : std::min(2 * chunks_->size, largest));
    chunk = ::new (::operator new(bytes)) Chunk{nullptr, bytes};
  }
  chunk->previous = std::exchange(chunks_, chunk);
  next_ = reinterpret_cast<std::byte*>(chunk + 1);
  end_ = reinterpret_cast<std::byte*>(chunk) + chunk->size;
  return allocate(size, align);
}

std::size_t Arena::grown_since(const Mark& mark) const {
  std::size_t bytes = 0;
  for (const Chunk* chunk = chunks_; chunk != mark.chunks; chunk = chunk->previous) bytes += chunk->size;
  return bytes;
}

void Arena::unwind(const Mark& mark) {
  while (cleanups_ != mark.cleanups) {
    const Cleanup* cleanup = std::exchange(cleanups_, cleanups_->previous);
    cleanup->destroy(cleanup->context, cleanup->object);
  }
  while (chunks_ != mark.chunks) {
    Chunk* chunk = std::exchange(chunks_, chunks_->previous);
    chunk->previous = std::exchange(spare_, chunk);
  }
}

void Arena::free_all() {
  unwind({});
  while (spare_ != nullptr) ::operator delete(std::exchange(spare_, spare_->previous));
}

}  // namespace sutra::detail
