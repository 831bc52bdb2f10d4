// Native code stands between these two, with the headers that it includes. They undo the game's floating-point flags,
// which could change a result.
#pragma once

#if defined(__clang__)
#define SUTRA_BEGIN_EXACT_REALS _Pragma("float_control(precise, on, push)") _Pragma("clang fp contract(off)")
#define SUTRA_END_EXACT_REALS _Pragma("float_control(pop)")
#elif defined(__GNUC__)
#if defined(__SSE2__) && (!defined(__SSE2_MATH__) || __FLT_EVAL_METHOD__ != 0)
#define SUTRA_NO_X87 _Pragma("GCC target(\"fpmath=sse\")")
#else
#define SUTRA_NO_X87
#endif
#define SUTRA_BEGIN_EXACT_REALS                                                                          \
  _Pragma("GCC push_options") SUTRA_NO_X87 _Pragma("GCC optimize(\"no-fast-math\", \"fp-contract=off\")") \
      _Pragma("GCC optimize(\"no-unsafe-math-optimizations\", \"no-finite-math-only\", \"signed-zeros\")") \
          _Pragma("GCC optimize(\"no-associative-math\", \"no-reciprocal-math\")")
#define SUTRA_END_EXACT_REALS _Pragma("GCC pop_options")
#else
#define SUTRA_BEGIN_EXACT_REALS __pragma(float_control(precise, on, push)) __pragma(fp_contract(off))
#define SUTRA_END_EXACT_REALS __pragma(float_control(pop))
#endif
