/* Four doubles in one AVX2 register, for geometry that treats a shape's edges side by side. Each
 * lane gets the very operations of the portable code, and so its bits. */
#ifndef FOOTING_GEOMETRY_QUAD_H
#define FOOTING_GEOMETRY_QUAD_H

#include "geometry/simd.h"
#include "geometry/triangle.h"

#ifdef HAS_AVX2
#include <immintrin.h>
/* NOLINTBEGIN(portability-simd-intrinsics): whatever uses these has a portable form. */

typedef __m256d Quad;
typedef long QuadMask __attribute__((vector_size(32))); /* what a comparison gives */

AVX2 INLINE Quad quad_of(double value)
{
    return _mm256_set1_pd(value);
}
AVX2 INLINE Quad quad_min(Quad a, Quad b)
{
    return _mm256_min_pd(a, b);
}
AVX2 INLINE Quad quad_max(Quad a, Quad b)
{
    return _mm256_max_pd(a, b);
}
AVX2 INLINE Quad quad_sqrt(Quad a)
{
    return _mm256_sqrt_pd(a);
}
AVX2 INLINE Quad quad_pick(QuadMask mask, Quad yes, Quad no)
{
    return _mm256_blendv_pd(no, yes, (Quad)mask);
}
/* A bit for each lane. */
AVX2 INLINE unsigned quad_bits(QuadMask mask)
{
    return (unsigned)_mm256_movemask_pd((Quad)mask);
}

/* The least lane, in every lane. */
AVX2 INLINE Quad quad_least(Quad a)
{
    a = quad_min(a, _mm256_permute_pd(a, 5));
    return quad_min(a, _mm256_permute2f128_pd(a, a, 1));
}

/* Two pairs of doubles, from anywhere. */
AVX2 INLINE Quad quad_load_pairs(const double *first, const double *second)
{
    return _mm256_set_m128d(_mm_loadu_pd(second), _mm_loadu_pd(first));
}
/* Lanes 0 and 2 of both in turn, or lanes 1 and 3. They turn pairs into lanes, and back. */
AVX2 INLINE Quad quad_evens(Quad a, Quad b)
{
    return _mm256_unpacklo_pd(a, b);
}
AVX2 INLINE Quad quad_odds(Quad a, Quad b)
{
    return _mm256_unpackhi_pd(a, b);
}

/* The first two lanes of both, or the last two. */
AVX2 INLINE Quad quad_fronts(Quad a, Quad b)
{
    return _mm256_permute2f128_pd(a, b, 0x20);
}
AVX2 INLINE Quad quad_backs(Quad a, Quad b)
{
    return _mm256_permute2f128_pd(a, b, 0x31);
}
AVX2 INLINE void quad_store(void *four, Quad a)
{
    _mm256_storeu_pd(four, a);
}

/* A triangle's edges from c to a, a to b and b to c, and the first again. */
typedef struct {
    Quad x, y, z;
    Quad to_x, to_y, to_z;
} Edges;

AVX2 INLINE Edges edges_of(const Triangle *triangle)
{
    Quad cb = quad_load_pairs(&triangle->c.x, &triangle->b.x),
         ac = quad_load_pairs(&triangle->a.x, &triangle->c.x);
    Quad x = quad_evens(cb, ac), y = quad_odds(cb, ac),
         z = quad_odds(quad_load_pairs(&triangle->c.y, &triangle->b.y),
                       quad_load_pairs(&triangle->a.y, &triangle->c.y));
    return (Edges){x,
                   y,
                   z,
                   _mm256_permute4x64_pd(x, 0x79),
                   _mm256_permute4x64_pd(y, 0x79),
                   _mm256_permute4x64_pd(z, 0x79)};
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

#endif
