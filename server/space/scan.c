/* Walks a space's grid for the triangles near a box. Rejection compares whole numbers, so the
 * vector and the portable path can't differ. */
#include "space/grid_layout.h"
#include "space/space.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* What a visit costs against the work, where looking at a cell or a block costs 1. */
#define VISIT_WORK 4

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    const Space *space;
    const Box *box;
    SpaceVisitor *visit;
    void *context;
    long *work;
} Scan;

/* The box in one cell's units. */
typedef struct {
    int16_t min_x, max_x, min_y, max_y, min_z, max_z;
} Window;

/* Gives two bits for each lane whose box overlaps the window, as a byte-wise mask does. */
typedef uint32_t BlockTest(const Block *block, const Window *window);

INLINE uint32_t test_portably(const Block *block, const Window *window)
{
    uint32_t mask = 0;
    for (int i = 0; i < BLOCK_LANES; i++) {
        uint32_t apart = (block->min_y[i] > window->max_y) | (window->min_y > block->max_y[i]) |
                         (block->min_x[i] > window->max_x) | (window->min_x > block->max_x[i]) |
                         (block->min_z[i] > window->max_z) | (window->min_z > block->max_z[i]);
        mask |= (apart ? 0U : 3U) << (2 * i);
    }
    return mask;
}

INLINE int16_t to_units(double value)
{
    return (int16_t)clamp(value, -32700, 32700);
}

INLINE bool scan_cell(const Scan *scan, const Cell *cell, const Window *window, BlockTest *test)
{
    const Block *block = scan->space->grid->blocks + cell->first, *end = block + cell->count;
    const Triangle *triangles = scan->space->triangles.items;
    for (; block < end && block->min_y[0] <= window->max_y; block++) {
        --*scan->work;
        for (uint32_t mask = test(block, window) & 0x55555555; mask; mask &= mask - 1) {
            const Triangle *triangle = &triangles[block->triangle[__builtin_ctz(mask) / 2]];
            if ((*scan->work -= VISIT_WORK) < 0 || !scan->visit(scan->context, triangle))
                return false;
        }
    }
    return --*scan->work >= 0;
}

/* The cells along one axis whose margins together cover `low` to `high`, given in cells. */
INLINE void cell_range(double low, double high, const Tile *tile, uint32_t count, int range[2])
{
    double middle = (low + high) / 2, margin = GRID_MARGIN * tile->per_metre;
    range[0] = (int)clamp(lesser(low + margin, middle), 0, count - 1);
    range[1] = (int)clamp(greater(high - margin, middle), 0, count - 1);
}

typedef bool TileScan(const Scan *scan, const Tile *tile);

INLINE bool scan_tile(const Scan *scan, const Tile *tile, BlockTest *test, TileScan *descend)
{
    const Grid *grid = scan->space->grid;
    const Box *box = scan->box;
    double min_x = (box->min.x - tile->x) * tile->per_metre,
           max_x = (box->max.x - tile->x) * tile->per_metre;
    double min_z = (box->min.z - tile->z) * tile->per_metre,
           max_z = (box->max.z - tile->z) * tile->per_metre;
    int columns[2], rows[2];
    cell_range(min_x, max_x, tile, tile->columns, columns);
    cell_range(min_z, max_z, tile, tile->rows, rows);
    for (int row = rows[0]; row <= rows[1]; row++) {
        for (int column = columns[0]; column <= columns[1]; column++) {
            const Cell *cell = &grid->cells[tile->first_cell + row * tile->columns + column];
            if (cell->count == CELL_IS_TILE) {
                if (!descend(scan, &grid->tiles[cell->first]))
                    return false;
                continue;
            }
            Window window = {
                to_units((min_x - column) * CELL_UNITS),
                to_units((max_x - column) * CELL_UNITS),
                to_units((box->min.y - cell->base) * cell->per_metre),
                to_units((box->max.y - cell->base) * cell->per_metre),
                to_units((min_z - row) * CELL_UNITS),
                to_units((max_z - row) * CELL_UNITS),
            };
            if (!scan_cell(scan, cell, &window, test))
                return false;
        }
    }
    return true;
}

static bool scan_portably(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, test_portably, scan_portably);
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/* NOLINTBEGIN(portability-simd-intrinsics): test_portably is the portable form. */
AVX2 INLINE __m256i lanes_apart(const int16_t *mins, const int16_t *maxes, int16_t low,
                                int16_t high)
{
    __m256i above =
        _mm256_cmpgt_epi16(_mm256_load_si256((const __m256i *)mins), _mm256_set1_epi16(high));
    __m256i below =
        _mm256_cmpgt_epi16(_mm256_set1_epi16(low), _mm256_load_si256((const __m256i *)maxes));
    return _mm256_or_si256(above, below);
}

AVX2 INLINE uint32_t test_with_avx2(const Block *block, const Window *window)
{
    __m256i y = lanes_apart(block->min_y, block->max_y, window->min_y, window->max_y);
    __m256i x = lanes_apart(block->min_x, block->max_x, window->min_x, window->max_x);
    __m256i z = lanes_apart(block->min_z, block->max_z, window->min_z, window->max_z);
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_or_si256(y, _mm256_or_si256(x, z)));
}
/* NOLINTEND(portability-simd-intrinsics) */

AVX2 static bool scan_with_avx2(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, test_with_avx2, scan_with_avx2);
}
#endif

bool space_scan(const Space *space, const Box *box, SpaceVisitor *visit, void *context, long *work)
{
    Scan scan = {space, box, visit, context, work};
#ifdef __x86_64__
    if (space->grid->vectors)
        return scan_with_avx2(&scan, space->grid->tiles);
#endif
    return scan_portably(&scan, space->grid->tiles);
}
