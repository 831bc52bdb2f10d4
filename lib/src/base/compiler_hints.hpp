// Every hint that is particular to a compiler. None changes a result.
#pragma once

// Recursive functions keep their rare, string-building work out of line, so that each level takes little stack.
#if defined(__GNUC__)
#define SUTRA_NOINLINE [[gnu::noinline]]
#if defined(__OPTIMIZE__)
#define SUTRA_INLINE [[gnu::always_inline]] inline
#define SUTRA_INLINE_LAMBDA __attribute__((always_inline))
// Inlines every call that can be, however large the function has become.
#define SUTRA_FLATTEN [[gnu::flatten]]
#else
// With no optimiser, each inlined copy has stack of its own, and the interpreter's frame would be huge.
#define SUTRA_INLINE inline
#define SUTRA_INLINE_LAMBDA
#define SUTRA_FLATTEN
#endif
// Stops a branch that is usually guessed right from becoming a conditional move, which has to wait for its condition.
#define SUTRA_KEEP_BRANCH __asm__ volatile("")
// Stops two stores from becoming one of a vector, which takes longer to make and to load a half of.
#define SUTRA_KEEP_STORES_APART __asm__("" ::: "memory")
#define SUTRA_UNREACHABLE __builtin_unreachable()
// A processor guesses a branch from the last few that were taken, so the usual way should take none. These outlast
// inlining, which [[likely]] does not always.
#define SUTRA_USUALLY(condition) __builtin_expect_with_probability(static_cast<bool>(condition), true, 0.99)
#define SUTRA_SELDOM(condition) __builtin_expect_with_probability(static_cast<bool>(condition), false, 0.99)
#define SUTRA_IS_CONSTANT(value) __builtin_constant_p(value)
#define SUTRA_PREFETCH(address) __builtin_prefetch(address)
#define SUTRA_PRAGMA(text) _Pragma(#text)
#define SUTRA_UNROLL(times) SUTRA_PRAGMA(GCC unroll times)
#else
#define SUTRA_NOINLINE __declspec(noinline)
#define SUTRA_INLINE __forceinline
#define SUTRA_INLINE_LAMBDA
#define SUTRA_FLATTEN
#define SUTRA_KEEP_BRANCH
#define SUTRA_KEEP_STORES_APART
#define SUTRA_UNREACHABLE __assume(false)
#define SUTRA_USUALLY(condition) static_cast<bool>(condition)
#define SUTRA_SELDOM(condition) static_cast<bool>(condition)
#define SUTRA_IS_CONSTANT(value) false
#define SUTRA_PREFETCH(address) static_cast<void>(address)
#define SUTRA_UNROLL(times)
#endif

// An `asm` with an operand is for GCC alone. Clang 14 makes wrong code when it duplicates a block that has one.
#if defined(__GNUC__) && !defined(__clang__)
// Stops the load of a variable from being joined with its neighbour's, which must wait if the two were stored apart.
#define SUTRA_KEEP_APART(variable) __asm__("" : "+r"(variable))
#else
#define SUTRA_KEEP_APART(variable)
#endif

// Hides what a double is. GCC turns a `min` with a constant into a branch if it can see where that constant goes.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define SUTRA_HIDE(real) __asm__("" : "+x"(real))
#else
#define SUTRA_HIDE(real)
#endif

// Says that the double will not be read again, so that it need not be kept safe across calls.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__)
#define SUTRA_DISCARD(real)                \
  do {                                     \
    double anything;                       \
    __asm__ volatile("" : "=x"(anything)); \
    (real) = anything;                     \
  } while (false)
#else
#define SUTRA_DISCARD(real) ((real) = 0)
#endif

// Before a loop in which no round reads what another writes. GCC needs to be told before it uses vectors at -O2.
#if defined(__GNUC__) && !defined(__clang__)
#define SUTRA_NO_OVERLAP _Pragma("GCC ivdep")
#else
#define SUTRA_NO_OVERLAP
#endif

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define SUTRA_AVX2 [[gnu::target("avx2,bmi,popcnt")]]
#endif
