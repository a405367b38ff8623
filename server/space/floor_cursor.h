/* The way from the end of a step to its cached floor. Each link of it is a cache miss, so it is
 * followed in stages, and each stage starts to load what the next one reads. A cursor only borrows.
 */
#ifndef FOOTING_SPACE_FLOOR_CURSOR_H
#define FOOTING_SPACE_FLOOR_CURSOR_H

#include "geometry/section.h"
#include "space/grid/box_test.h"
#include "space/space.h"

typedef struct {
    const FloorCache *floor_cache;
    union { /* what the last stage led to */
        const uint32_t *cell;
        const FloorStack *stack;
        const CachedFloor *cached;
    };
    int32_t x, z; /* in its tile, in the cells' units */
    double scale; /* those units in a metre */
    float height;
    uint32_t square; /* of its cached floor; after the last stage, the faces over that square */
} FloorCursor;

/* A sweep in a cached floor's units, for a test against 16 of its obstacles at once. */
typedef struct {
    int16_t min_x, min_z, min_y, min_spare;
    int16_t max_x, max_z, max_y, max_spare;
    int16_t middle_x, middle_z, middle_y, middle_spare;
    int16_t half_x, half_z, half_y; /* of its way, and of its height */
    int16_t radius;
} LaneSweep;

/* Its sides are out by less than this many units. */
#define LANE_ROUNDING 5

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): without AVX2 there are no cached floors. */

/* It goes through the stages like any other, to a cached floor that holds nothing. */
INLINE void cursor_nowhere(FloorCursor *cursor)
{
    cursor->floor_cache = &NO_FLOOR_CACHE;
    cursor->cell = (const uint32_t *)NO_FLOOR_CACHE.bytes;
    cursor->square = 0;
}

/* The number of the tile's cell that holds the place, or -1. */
AVX2 INLINE int64_t cursor_in_tile(FloorCursor *cursor, const Tile *tile, Vec2 place)
{
    cursor->scale = tile->per_metre * CELL_UNITS;
    __m128i units =
        _mm_cvttpd_epi32((_mm_setr_pd(place.x, place.z) - _mm_loadu_pd(&tile->x)) * cursor->scale);
    _mm_storel_epi64((__m128i *)&cursor->x, units);
    uint32_t x = (uint32_t)_mm_cvtsi128_si32(units) / SQUARE_UNITS,
             z = (uint32_t)_mm_extract_epi32(units, 1) / SQUARE_UNITS;
    uint32_t column = x / FLOOR_CACHE_SQUARES, row = z / FLOOR_CACHE_SQUARES;
    cursor->square = z % FLOOR_CACHE_SQUARES * FLOOR_CACHE_SQUARES + x % FLOOR_CACHE_SQUARES;
    return column < tile->columns && row < tile->rows
               ? (int64_t)(tile->first_cell + row * tile->columns + column)
               : -1;
}

/* Stage 1. The cached floor will be the one that is to hold `lowest`. */
AVX2 INLINE void cursor_find_cell(FloorCursor *cursor, const Space *space, Vec3 lowest)
{
    const FloorCache *floor_cache = &space->floor_cache;
    int64_t cell = cursor_in_tile(cursor, &floor_cache->tile, vec2_of(lowest));
    while (floor_cache->nests && cell >= 0 && space->grid->cells[cell].count == CELL_IS_TILE)
        cell = cursor_in_tile(cursor, &space->grid->tiles[space->grid->cells[cell].first],
                              vec2_of(lowest));
    if (cell < 0) {
        cursor_nowhere(cursor);
        return;
    }
    cursor->floor_cache = floor_cache;
    cursor->cell = &floor_cache->stacks[cell];
    cursor->height = (float)lowest.y;
    __builtin_prefetch(cursor->cell);
}

/* Stage 2. */
INLINE void cursor_find_stack(FloorCursor *cursor)
{
    cursor->stack = floor_cache_at(cursor->floor_cache, *cursor->cell);
    __builtin_prefetch(cursor->stack);
}

/* Stage 3. */
AVX2 INLINE void cursor_find_floor(FloorCursor *cursor)
{
    unsigned passed = (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(
        _mm256_set1_ps(cursor->height), _mm256_load_ps(cursor->stack->lows), _CMP_GE_OQ));
    const CachedFloor *cached = floor_cache_at(
        cursor->floor_cache, cursor->stack->places[__builtin_ctz(~passed) % FLOORS_PER_CELL]);
    cursor->cached = cached;
    __builtin_prefetch(cached);
    __builtin_prefetch(&cached->squares[cursor->square]);
#pragma GCC unroll 8
    for (size_t offset = 0; offset < sizeof(Obstacles); offset += FLOOR_CACHE_LINE)
        __builtin_prefetch((const char *)cached->obstacles + offset);
}

/* Stage 4, the last. */
INLINE void cursor_find_faces(FloorCursor *cursor)
{
    const CachedFloor *cached = cursor->cached;
    cursor->square = cached->squares[cursor->square];
    const Triangle *first = &cursor->floor_cache->triangles[cached->faces[__builtin_ctz(
        cursor->square | 1U << (FLOOR_CACHE_FACES - 1))]];
    __builtin_prefetch(&first->normal.y);
    __builtin_prefetch(&first->b);
    __builtin_prefetch(&first->flags);
}

/* False unless the cell at its end holds all of it. The lanes are x, z, y and the radius. */
AVX2 INLINE bool lanes_measure(LaneSweep *swept, const Sweep *sweep, const FloorCursor *cursor)
{
    double scale = cursor->scale;
    __m128i half = _mm256_cvttpd_epi32(_mm256_setr_pd(sweep->delta.x, sweep->delta.z,
                                                      sweep->high - sweep->low, 2 * sweep->radius) *
                                       (scale / 2));
    __m128i end = _mm_insert_epi32(_mm_loadl_epi64((const __m128i *)&cursor->x) &
                                       _mm_set1_epi32(CELL_UNITS - 1),
                                   (int)((sweep->high - cursor->cached->low) * scale), 2);
    __m128i middle = _mm_sub_epi32(end, half);
    __m128i reach =
        _mm_add_epi32(_mm_abs_epi32(half), _mm_move_epi64(_mm_shuffle_epi32(half, 0xff)));
    __m128i low = _mm_sub_epi32(middle, reach), high = _mm_add_epi32(middle, reach);
    _mm_storeu_si128((__m128i *)&swept->min_x, _mm_packs_epi32(low, high));
    _mm_storeu_si128((__m128i *)&swept->middle_x, _mm_packs_epi32(middle, half));
    __m128i beyond = _mm_max_epi32(_mm_sub_epi32(_mm_setzero_si128(), low),
                                   _mm_sub_epi32(high, _mm_set1_epi32(CELL_UNITS)));
    return _mm_cvtsi128_si64(_mm_cmpgt_epi32(
               beyond, _mm_set1_epi32((int)(GRID_MARGIN * scale) - LANE_ROUNDING))) == 0;
}

AVX2 INLINE __m256i lanes_load(const int16_t *values)
{
    return _mm256_load_si256((const __m256i *)values);
}

AVX2 INLINE __m256i lanes_times(const int16_t *normals, int16_t length)
{
    return _mm256_mulhrs_epi16(lanes_load(normals), _mm256_set1_epi16(length));
}

/* Two bits for each lane that neither its box nor its plane rules out. The plane's test is
 * sweep_misses_plane, with the lean taken generously. */
AVX2 INLINE uint32_t lanes_doubts(LaneSweep *swept, const Obstacles *block)
{
    IN_MEMORY(*swept);
    __m256i apart = lanes_apart(block->min_x, block->max_x, swept->min_x, swept->max_x) |
                    lanes_apart(block->min_z, block->max_z, swept->min_z, swept->max_z) |
                    lanes_apart(block->min_y, block->max_y, swept->min_y, swept->max_y);
    __m256i middle =
        _mm256_add_epi16(_mm256_add_epi16(lanes_times(block->normal_x, swept->middle_x),
                                          lanes_times(block->normal_z, swept->middle_z)),
                         lanes_times(block->normal_y, swept->middle_y));
    __m256i way = _mm256_add_epi16(lanes_times(block->normal_x, swept->half_x),
                                   lanes_times(block->normal_z, swept->half_z));
    __m256i lean = _mm256_adds_epi16(_mm256_abs_epi16(lanes_load(block->normal_x)),
                                     _mm256_abs_epi16(lanes_load(block->normal_z)));
    __m256i reach = _mm256_add_epi16(
        _mm256_add_epi16(_mm256_abs_epi16(way), lanes_times(block->normal_y, swept->half_y)),
        _mm256_add_epi16(_mm256_mulhrs_epi16(lean, _mm256_set1_epi16(swept->radius)),
                         _mm256_set1_epi16(FLOOR_CACHE_SLACK)));
    __m256i distance = _mm256_abs_epi16(_mm256_subs_epi16(middle, lanes_load(block->offset)));
    return ~(uint32_t)_mm256_movemask_epi8(apart | _mm256_cmpgt_epi16(distance, reach));
}

/* NOLINTEND(portability-simd-intrinsics) */
#endif

#endif
