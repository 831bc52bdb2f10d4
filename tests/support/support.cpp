#include "support.hpp"

#include <cstdlib>

namespace {
thread_local std::size_t count = 0;
thread_local std::size_t bytes = 0;
}  // namespace

std::size_t allocations() { return count; }
std::size_t allocated_bytes() { return bytes; }

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define SUTRA_KEEP_ALLOCATOR
#endif
#endif

// ThreadSanitizer's runtime defines these operators itself, and only the suite "threads" runs under it.
#ifndef SUTRA_KEEP_ALLOCATOR
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++count;
  bytes += size;
  return std::malloc(size + (size == 0 ? 1 : 0));
}

void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) std::abort();
  return memory;
}

void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
#endif

void bind_enemy(sutra::Sutra<Enemy, World>& rules) {
  rules.enumeration<Kind>({{"BOSS", Kind::boss}, {"GRUNT", Kind::grunt}, {"ARCHER", Kind::archer}});
  rules.field("armed", &Enemy::armed).field("i8", &Enemy::i8).field("u8", &Enemy::u8).field("kind", &Enemy::kind);
  rules.field("i16", &Enemy::i16).field("u16", &Enemy::u16).field("ammo", &Enemy::ammo).field("u32", &Enemy::u32);
  rules.field("health", &Enemy::health).field("f64", &Enemy::f64).field("i64", &Enemy::i64).field("u64", &Enemy::u64);
  rules.field("name", &Enemy::name).field("position", &Enemy::position).field("x", &Vec2::x).field("y", &Vec2::y);
  rules.field("target", &Enemy::target).field("items", &Enemy::items);
  rules.field("score", &World::score).field("running", &World::running);
}
