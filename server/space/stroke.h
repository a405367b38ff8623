/* A sweep in a deck's units, and its test against 16 of that deck's obstacles at once. */
#ifndef FOOTING_SPACE_STROKE_H
#define FOOTING_SPACE_STROKE_H

#include "geometry/section.h"
#include "space/spot.h"
#include "space/window.h"

typedef struct {
    int16_t min_x, min_z, min_y, min_spare;
    int16_t max_x, max_z, max_y, max_spare;
    int16_t middle_x, middle_z, middle_y, middle_spare;
    int16_t half_x, half_z, half_y; /* of its way, and of its height */
    int16_t radius;
} Stroke;

/* Its sides are out by less than this many units. */
#define STROKE_ROUNDING 5

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): without AVX2 there are no decks. */

/* False unless the cell at its end holds all of it. The lanes are x, z, y and the radius. */
AVX2 INLINE bool stroke_measure(Stroke *stroke, const Sweep *sweep, const Spot *spot)
{
    double scale = spot->scale;
    __m128i half = _mm256_cvttpd_epi32(_mm256_setr_pd(sweep->delta.x, sweep->delta.z,
                                                      sweep->high - sweep->low, 2 * sweep->radius) *
                                       (scale / 2));
    __m128i end = _mm_insert_epi32(_mm_loadl_epi64((const __m128i *)&spot->x) &
                                       _mm_set1_epi32(CELL_UNITS - 1),
                                   (int)((sweep->high - spot->deck->low) * scale), 2);
    __m128i middle = _mm_sub_epi32(end, half);
    __m128i reach =
        _mm_add_epi32(_mm_abs_epi32(half), _mm_move_epi64(_mm_shuffle_epi32(half, 0xff)));
    __m128i low = _mm_sub_epi32(middle, reach), high = _mm_add_epi32(middle, reach);
    _mm_storeu_si128((__m128i *)&stroke->min_x, _mm_packs_epi32(low, high));
    _mm_storeu_si128((__m128i *)&stroke->middle_x, _mm_packs_epi32(middle, half));
    __m128i beyond = _mm_max_epi32(_mm_sub_epi32(_mm_setzero_si128(), low),
                                   _mm_sub_epi32(high, _mm_set1_epi32(CELL_UNITS)));
    return _mm_cvtsi128_si64(_mm_cmpgt_epi32(
               beyond, _mm_set1_epi32((int)(GRID_MARGIN * scale) - STROKE_ROUNDING))) == 0;
}

AVX2 INLINE __m256i stroke_lanes(const int16_t *values)
{
    return _mm256_load_si256((const __m256i *)values);
}

AVX2 INLINE __m256i stroke_times(const int16_t *normals, int16_t length)
{
    return _mm256_mulhrs_epi16(stroke_lanes(normals), _mm256_set1_epi16(length));
}

/* Two bits for each lane that neither its box nor its plane rules out. The plane's test is
 * sweep_misses_plane, with the lean taken generously. */
AVX2 INLINE uint32_t stroke_doubts(Stroke *stroke, const Obstacles *block)
{
    IN_MEMORY(*stroke);
    __m256i apart = lanes_apart(block->min_x, block->max_x, stroke->min_x, stroke->max_x) |
                    lanes_apart(block->min_z, block->max_z, stroke->min_z, stroke->max_z) |
                    lanes_apart(block->min_y, block->max_y, stroke->min_y, stroke->max_y);
    __m256i middle =
        _mm256_add_epi16(_mm256_add_epi16(stroke_times(block->normal_x, stroke->middle_x),
                                          stroke_times(block->normal_z, stroke->middle_z)),
                         stroke_times(block->normal_y, stroke->middle_y));
    __m256i way = _mm256_add_epi16(stroke_times(block->normal_x, stroke->half_x),
                                   stroke_times(block->normal_z, stroke->half_z));
    __m256i lean = _mm256_adds_epi16(_mm256_abs_epi16(stroke_lanes(block->normal_x)),
                                     _mm256_abs_epi16(stroke_lanes(block->normal_z)));
    __m256i reach = _mm256_add_epi16(
        _mm256_add_epi16(_mm256_abs_epi16(way), stroke_times(block->normal_y, stroke->half_y)),
        _mm256_add_epi16(_mm256_mulhrs_epi16(lean, _mm256_set1_epi16(stroke->radius)),
                         _mm256_set1_epi16(DECK_SLACK)));
    __m256i distance = _mm256_abs_epi16(_mm256_subs_epi16(middle, stroke_lanes(block->offset)));
    return ~(uint32_t)_mm256_movemask_epi8(apart | _mm256_cmpgt_epi16(distance, reach));
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

#endif
