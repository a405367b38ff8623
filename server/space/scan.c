/* Walks a space's grid for the triangles near a box. */
#include "space/space.h"
#include "space/window.h"

/* What these cost against the work, where looking at a block costs 1. */
#define CELL_WORK 5
#define VISIT_WORK 4

typedef struct {
    const Space *space;
    const Box *box;
    SpaceVisitor *visit;
    void *context;
    long *work;
} Scan;

INLINE bool scan_cell(const Scan *scan, const Cell *cell, const Window *window, BlockTest *test)
{
    const Block *block = scan->space->grid->blocks + cell->first, *end = block + cell->count;
    const Triangle *triangles = scan->space->triangles.items;
    long *work = scan->work;
    while (block < end && block->min_y[0] <= window->max_y) {
        const Block *first = block;
        uint64_t mask = 0;
        unsigned tested = 0, paid = 0;
        do
            mask |= (uint64_t)test(block++, window) << (BLOCK_LANES * tested++);
        while (tested < MASK_BLOCKS && block < end && block->min_y[0] <= window->max_y);
        /* A block is paid for on reaching it, so that the cost doesn't depend on the masks. */
        for (; mask; mask &= mask - 1) {
            unsigned lane = (unsigned)__builtin_ctzll(mask), reached = lane / BLOCK_LANES + 1;
            if ((*work -= VISIT_WORK + reached - paid) < 0 ||
                !scan->visit(scan->context, &triangles[lane_triangle(first, lane)]))
                return false;
            paid = reached;
        }
        *work -= tested - paid;
    }
    return (*work -= CELL_WORK) >= 0;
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
                window_units((min_x - column) * CELL_UNITS),
                window_units((max_x - column) * CELL_UNITS),
                window_height(cell, box->min.y),
                window_height(cell, box->max.y),
                window_units((min_z - row) * CELL_UNITS),
                window_units((max_z - row) * CELL_UNITS),
            };
            if (!scan_cell(scan, cell, &window, test))
                return false;
        }
    }
    return true;
}

static bool scan_portably(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, window_test_portably, scan_portably);
}

#ifdef HAS_AVX2
AVX2 static bool scan_with_avx2(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, window_test_with_avx2, scan_with_avx2);
}

/* NOLINTBEGIN(portability-simd-intrinsics): scan_tile is the portable form. */
/* The usual box needs one cell of the first tile. This is scan_tile's arithmetic for that case,
 * with the box's four level sides in one vector. */
AVX2 static bool scan_quickly(const Space *space, const Box *box, SpaceVisitor *visit,
                              void *context, long *work)
{
    const Scan scan = {space, box, visit, context, work};
    const Tile *tile = space->grid->tiles;
    __m256d sides = (_mm256_setr_pd(box->min.x, box->max.x, box->min.z, box->max.z) -
                     _mm256_setr_pd(tile->x, tile->x, tile->z, tile->z)) *
                    tile->per_metre;
    __m256d middles = _mm256_hadd_pd(sides, sides) / 2,
            drawn_in =
                sides + _mm256_setr_pd(GRID_MARGIN, -GRID_MARGIN, GRID_MARGIN, -GRID_MARGIN) *
                            tile->per_metre;
    __m256d ranges =
        _mm256_blend_pd(_mm256_min_pd(drawn_in, middles), _mm256_max_pd(drawn_in, middles), 0xa);
    __m256d lasts = _mm256_cvtepi32_pd(_mm_setr_epi32((int)tile->columns, (int)tile->columns,
                                                      (int)tile->rows, (int)tile->rows)) -
                    1;
    __m128i cells =
        _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_max_pd(ranges, _mm256_setzero_pd()), lasts));
    const Cell *cell = &space->grid->cells[(uint32_t)_mm_extract_epi32(cells, 2) * tile->columns +
                                           (uint32_t)_mm_cvtsi128_si32(cells)];
    if (_mm_movemask_epi8(_mm_cmpeq_epi32(cells, _mm_shuffle_epi32(cells, 0xb1))) != 0xffff ||
        cell->count == CELL_IS_TILE)
        return scan_with_avx2(&(Scan){space, box, visit, context, work}, tile);
    __m128i units = _mm256_cvttpd_epi32(
        _mm256_min_pd(_mm256_max_pd((sides - _mm256_cvtepi32_pd(cells)) * CELL_UNITS,
                                    _mm256_set1_pd(-HEIGHT_LIMIT)),
                      _mm256_set1_pd(HEIGHT_LIMIT)));
    Window window = {(int16_t)_mm_extract_epi16(units, 0), (int16_t)_mm_extract_epi16(units, 2),
                     window_height(cell, box->min.y),      window_height(cell, box->max.y),
                     (int16_t)_mm_extract_epi16(units, 4), (int16_t)_mm_extract_epi16(units, 6)};
    return scan_cell(&scan, cell, &window, window_test_with_avx2);
}
/* NOLINTEND(portability-simd-intrinsics) */
#endif

static __attribute__((noinline)) bool scan_fields_and_grid(const Space *space, const Box *box,
                                                           SpaceVisitor *visit, void *context,
                                                           long *work)
{
    for (size_t i = 0; i < space->fields.count; i++)
        if (!field_scan(&space->fields.items[i], box, visit, context, work))
            return false;
#ifdef HAS_AVX2
    if (space->grid->vectors)
        return scan_quickly(space, box, visit, context, work);
#endif
    return scan_portably(&(Scan){space, box, visit, context, work}, space->grid->tiles);
}

bool space_scan(const Space *space, const Box *box, SpaceVisitor *visit, void *context, long *work)
{
#ifdef HAS_AVX2
    if (space->fields.count == 0 && space->grid->vectors)
        return scan_quickly(space, box, visit, context, work);
#endif
    return scan_fields_and_grid(space, box, visit, context, work);
}
