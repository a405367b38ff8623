/* For code that has a form for AVX2 beside its portable one. The two give the same bits, so AVX2
 * never brings fused multiplies with it. */
#ifndef FOOTING_GEOMETRY_SIMD_H
#define FOOTING_GEOMETRY_SIMD_H

#include <stdbool.h>

/* Such a function is compiled again within each caller, for that caller's instructions. */
#define INLINE static inline __attribute__((always_inline))

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Has a variable read from memory next, whence one instruction spreads a field over a vector. */
#define IN_MEMORY(variable) __asm__ volatile("" : "+m"(variable))

/* <immintrin.h> is left to the few files that need it, since it takes longer to compile than most.
 */
#ifdef __x86_64__

#define HAS_AVX2
#define AVX2 __attribute__((target("avx2")))

static inline bool simd_is_available(void)
{
    return __builtin_cpu_supports("avx2");
}
#else
static inline bool simd_is_available(void)
{
    return false;
}
#endif

#endif
