// Native code stands between SUTRA_BEGIN_NATIVE and SUTRA_END_NATIVE, with the headers that it includes. They undo the
// game's floating-point flags, which could change a result. They also drop the warning that a register may be read
// before it is written, as a compiler cannot see which ways through the rules are possible.
#pragma once

// clang-format off
#if defined(__clang__)

// Clang's pragma does not reach a call, a `?:` or a minus sign. The bodies can do without the last two, but a call must
// still allow NaN and infinity. So code that was compiled with neither is not used.
#if __FINITE_MATH_ONLY__
#pragma GCC warning "Sutra: these rules will be interpreted. To run them natively, add -fno-finite-math-only for this file"
#define SUTRA_NATIVE_IS_EXACT false
#endif
#define SUTRA_BEGIN_NATIVE _Pragma("float_control(precise, on, push)") _Pragma("clang fp contract(off)")
#define SUTRA_END_NATIVE _Pragma("float_control(pop)")

#elif defined(__GNUC__)

#if defined(__SSE2__) && (!defined(__SSE2_MATH__) || __FLT_EVAL_METHOD__ != 0)
#define SUTRA_NO_X87 _Pragma("GCC target(\"fpmath=sse\")")
#else
#define SUTRA_NO_X87
#endif
// The last option is only for speed: a load of a vector must wait for the stores that have just been made apart.
#define SUTRA_BEGIN_NATIVE \
  _Pragma("GCC push_options") SUTRA_NO_X87 \
  _Pragma("GCC optimize(\"no-fast-math\", \"no-unsafe-math-optimizations\", \"no-finite-math-only\", \"signed-zeros\")") \
  _Pragma("GCC optimize(\"no-associative-math\", \"no-reciprocal-math\", \"fp-contract=off\", \"no-tree-slp-vectorize\")") \
  _Pragma("GCC diagnostic push") \
  _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"") _Pragma("GCC diagnostic ignored \"-Wuninitialized\"")
#define SUTRA_END_NATIVE _Pragma("GCC diagnostic pop") _Pragma("GCC pop_options")

#else

#define SUTRA_BEGIN_NATIVE \
  __pragma(float_control(precise, on, push)) __pragma(fp_contract(off)) __pragma(warning(push)) __pragma(warning(disable : 4701))
#define SUTRA_END_NATIVE __pragma(warning(pop)) __pragma(float_control(pop))

#endif
// clang-format on

#ifndef SUTRA_NATIVE_IS_EXACT
#define SUTRA_NATIVE_IS_EXACT true
#endif
