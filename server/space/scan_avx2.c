#include "space/scan_avx2.h"

#include "space/grid/box_test.h"

/* A cell seldom has more under one storey's ceiling. */
#define LOADED_BLOCKS 6

const Cell *grid_prefetch_cell(const Space *space, Vec2 place)
{
    const Tile *tile = space->grid->tiles;
    size_t column = (size_t)(int)clamp((place.x - tile->x) * tile->per_metre, 0, tile->columns - 1),
           row = (size_t)(int)clamp((place.z - tile->z) * tile->per_metre, 0, tile->rows - 1);
    const Cell *cell = &space->grid->cells[row * tile->columns + column];
    __builtin_prefetch(cell);
    return cell;
}

void grid_prefetch_blocks(const Space *space, const Cell *cell)
{
    for (size_t i = 0; cell->count != CELL_IS_TILE && i < cell->count && i < LOADED_BLOCKS; i++)
#pragma GCC unroll 4
        for (size_t line = 0; line < sizeof(Block); line += 64)
            __builtin_prefetch((const char *)&space->grid->blocks[cell->first + i] + line);
}

#ifdef HAS_AVX2
/* NOLINTBEGIN(portability-simd-intrinsics): space_scan is the portable form. */

/* The cell that holds all of a box, or NULL, by scan_tile's arithmetic. Each pair of lanes is an x
 * and a z. */
AVX2 INLINE const Cell *find_cell(const Grid *grid, Box box, CellBox *wanted)
{
    const Tile *tile = grid->tiles;
    __m128d corner = _mm_loadu_pd(&tile->x);
    __m128d low = (_mm_setr_pd(box.min.x, box.min.z) - corner) * tile->per_metre,
            high = (_mm_setr_pd(box.max.x, box.max.z) - corner) * tile->per_metre,
            middle = (low + high) / 2;
    double margin = GRID_MARGIN * tile->per_metre;
    __m128i place = _mm_cvttpd_epi32(_mm_min_pd(low + margin, middle)),
            last = _mm_cvttpd_epi32(_mm_max_pd(high - margin, middle));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(place), column = (uint32_t)both, row = both >> 32;
    if (both != (uint64_t)_mm_cvtsi128_si64(last) || column >= tile->columns || row >= tile->rows)
        return NULL;
    const Cell *cell = &grid->cells[row * tile->columns + column];
    __m128d origin = _mm_cvtepi32_pd(place),
            heights =
                (_mm_setr_pd(box.min.y, box.max.y) - (double)cell->base) * (double)cell->per_metre;
    heights =
        _mm_min_pd(_mm_max_pd(heights, _mm_set1_pd(-HEIGHT_LIMIT)), _mm_set1_pd(HEIGHT_LIMIT));
    __m128i sides = _mm_unpacklo_epi64(_mm_cvttpd_epi32((low - origin) * CELL_UNITS),
                                       _mm_cvttpd_epi32((high - origin) * CELL_UNITS));
    _mm_storeu_si128((__m128i *)wanted, _mm_packs_epi32(sides, _mm_cvttpd_epi32(heights)));
    IN_MEMORY(*wanted);
    return cell->count == CELL_IS_TILE ? NULL : cell;
}

/* NOLINTEND(portability-simd-intrinsics) */

typedef bool Filter(const Sweep *sweep, const Triangle *triangle);

AVX2 INLINE bool sift(Finds *restrict finds, const Space *space, Box box, Filter *keeps,
                      const Sweep *restrict sweep)
{
    CellBox wanted;
    const Cell *cell = find_cell(space->grid, box, &wanted);
    if (!cell)
        return false;
    const Block *block = space->grid->blocks + cell->first, *end = block + cell->count;
    const Triangle *triangles = space->triangles.items;
    size_t count = 0;
    long work = 0;
    while (cell_box_reaches(&wanted, block, end)) {
        if (count > MOST_FINDS - (size_t)MASK_LANES)
            return false;
        const Block *first = block;
        for (uint64_t mask = cell_box_mask(&wanted, &block, end, box_test_with_avx2); mask;
             mask &= mask - 1) {
            size_t lane = (size_t)__builtin_ctzll(mask);
            const Triangle *triangle = &triangles[lane_triangle(first, lane)];
            work += VISIT_WORK;
            finds->items[count] = (Find){triangle, work + (long)(lane / BLOCK_LANES) + 1};
            count += keeps(sweep, triangle);
        }
        work += block - first;
    }
    finds->count = count;
    finds->work = work + CELL_WORK;
    return true;
}

INLINE bool keeps_all(const Sweep *sweep, const Triangle *triangle)
{
    (void)sweep;
    __builtin_prefetch(triangle);
    __builtin_prefetch(&triangle->flags);
    return true;
}

INLINE bool keeps_near_plane(const Sweep *sweep, const Triangle *triangle)
{
    __builtin_prefetch(&triangle->flags);
    return !sweep_misses_plane(sweep, triangle);
}

INLINE bool keeps_across_axis(const Sweep *axis, const Triangle *triangle)
{
    __builtin_prefetch(triangle);
    return triangle_covers(triangle_shares(triangle, axis->from));
}

AVX2 static bool sift_box(Finds *finds, const Space *space, const Box *box)
{
    return sift(finds, space, *box, keeps_all, NULL);
}

AVX2 static bool sift_sweep(Finds *finds, const Space *space, const Sweep *sweep)
{
    return sift(finds, space, sweep_bounds(sweep), keeps_near_plane, sweep);
}

AVX2 static bool sift_axis(Finds *finds, const Space *space, const Sweep *axis)
{
    return sift(finds, space, sweep_axis(axis), keeps_across_axis, axis);
}

#define SIFT(sifter, finds, space, shape) ((space)->grid->vectors && sifter(finds, space, shape))
#else
#define SIFT(sifter, finds, space, shape) ((void)(finds), (void)(space), (void)(shape), false)
#endif

bool grid_list_box(Finds *finds, const Space *space, const Box *box)
{
    return SIFT(sift_box, finds, space, box);
}

bool grid_list_sweep(Finds *finds, const Space *space, const Sweep *sweep)
{
    return SIFT(sift_sweep, finds, space, sweep);
}

bool grid_list_axis(Finds *finds, const Space *space, const Sweep *axis)
{
    return SIFT(sift_axis, finds, space, axis);
}
