/* Walks a space's grid for the triangles near a box. Rejection compares whole numbers, so the
 * vector and the portable path can't differ. */
#include "space/grid_layout.h"
#include "space/space.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* What these cost against the work, where looking at a block costs 1. */
#define CELL_WORK 5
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

/* Gives a bit for each lane whose box overlaps the window. */
typedef uint32_t BlockTest(const Block *block, const Window *window);

INLINE uint32_t test_portably(const Block *block, const Window *window)
{
    uint32_t mask = 0;
    for (int i = 0; i < BLOCK_LANES; i++) {
        uint32_t apart = (block->min_y[i] > window->max_y) | (window->min_y > block->max_y[i]) |
                         (block->min_x[i] > window->max_x) | (window->min_x > block->max_x[i]) |
                         (block->min_z[i] > window->max_z) | (window->min_z > block->max_z[i]);
        mask |= (apart ^ 1U) << i;
    }
    return mask;
}

INLINE int16_t to_units(double value)
{
    return (int16_t)clamp(value, -HEIGHT_LIMIT, HEIGHT_LIMIT);
}

INLINE int16_t height_in(const Cell *cell, double height)
{
    return to_units((height - cell->base) * cell->per_metre);
}

INLINE bool scan_cell(const Scan *scan, const Cell *cell, const Window *window, BlockTest *test)
{
    const Block *block = scan->space->grid->blocks + cell->first, *end = block + cell->count;
    const Triangle *triangles = scan->space->triangles.items;
    for (; block < end && block->min_y[0] <= window->max_y; block++) {
        --*scan->work;
        for (uint32_t mask = test(block, window); mask; mask &= mask - 1) {
            const Triangle *triangle = &triangles[block->triangle[__builtin_ctz(mask)]];
            if ((*scan->work -= VISIT_WORK) < 0 || !scan->visit(scan->context, triangle))
                return false;
        }
    }
    return (*scan->work -= CELL_WORK) >= 0;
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
                height_in(cell, box->min.y),
                height_in(cell, box->max.y),
                to_units((min_z - row) * CELL_UNITS),
                to_units((max_z - row) * CELL_UNITS),
            };
            if (!scan_cell(scan, cell, &window, test))
                return false;
        }
    }
    return true;
}

typedef struct {
    const Box *box;
    Vec3 foot;
    double top;
} Pair;

INLINE int list_lanes(uint32_t *list, int count, const Block *blocks, uint64_t mask)
{
    for (; mask; mask &= mask - 1) {
        int lane = __builtin_ctzll(mask);
        list[count++] = blocks[lane / BLOCK_LANES].triangle[lane % BLOCK_LANES];
    }
    return count;
}

/* Four blocks share one mask, since a loop over each block's own is mispredicted too often. */
INLINE bool shortlist_cell(const Grid *grid, const Cell *cell, const Window *box,
                           const Window *line, Shortlist *list, BlockTest *test)
{
    int in_box = 0, on_line = 0;
    const Block *block = grid->blocks + cell->first, *end = block + cell->count;
    while (block < end && block->min_y[0] <= box->max_y) {
        if (in_box > SHORTLIST_SIZE - 64 || on_line > SHORTLIST_SIZE - 64)
            return false;
        const Block *first = block;
        uint64_t box_mask = 0, line_mask = 0;
        for (int shift = 0; shift < 64 && block < end; shift += BLOCK_LANES, block++) {
            box_mask |= (uint64_t)test(block, box) << shift;
            line_mask |= (uint64_t)test(block, line) << shift;
        }
        in_box = list_lanes(list->box, in_box, first, box_mask);
        on_line = list_lanes(list->line, on_line, first, line_mask);
    }
    list->box_count = in_box;
    list->line_count = on_line;
    return true;
}

INLINE bool shortlist_grid(const Grid *grid, const Pair *pair, Shortlist *list, BlockTest *test)
{
    const Box *box = pair->box;
    for (const Tile *tile = grid->tiles;;) {
        double x = ((box->min.x + box->max.x) / 2 - tile->x) * tile->per_metre,
               z = ((box->min.z + box->max.z) / 2 - tile->z) * tile->per_metre;
        if (!(x >= 0 && z >= 0 && x < tile->columns && z < tile->rows))
            return false;
        int column = (int)x, row = (int)z;
        const Cell *cell = &grid->cells[tile->first_cell + row * tile->columns + column];
        if (cell->count == CELL_IS_TILE) {
            tile = &grid->tiles[cell->first];
            continue;
        }
        /* Within the margin, nothing across can overflow its units. */
        double scale = tile->per_metre * CELL_UNITS, left = tile->x * scale + column * CELL_UNITS,
               near = tile->z * scale + row * CELL_UNITS;
        Window wide = {(int16_t)(box->min.x * scale - left), (int16_t)(box->max.x * scale - left),
                       height_in(cell, box->min.y),          height_in(cell, box->max.y),
                       (int16_t)(box->min.z * scale - near), (int16_t)(box->max.z * scale - near)};
        int16_t line_x = (int16_t)(pair->foot.x * scale - left),
                line_z = (int16_t)(pair->foot.z * scale - near);
        Window line = {line_x, line_x, height_in(cell, pair->foot.y), height_in(cell, pair->top),
                       line_z, line_z};
        return shortlist_cell(grid, cell, &wide, &line, list, test);
    }
}

static bool scan_portably(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, test_portably, scan_portably);
}

static __attribute__((noinline)) bool shortlist_portably(const Grid *grid, const Pair *pair,
                                                         Shortlist *list)
{
    return shortlist_grid(grid, pair, list, test_portably);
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
    __m256i apart = _mm256_or_si256(y, _mm256_or_si256(x, z));
    __m128i bytes =
        _mm_packs_epi16(_mm256_castsi256_si128(apart), _mm256_extracti128_si256(apart, 1));
    return (uint32_t)_mm_movemask_epi8(bytes) ^ 0xffffU;
}
/* NOLINTEND(portability-simd-intrinsics) */

AVX2 static bool scan_with_avx2(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, test_with_avx2, scan_with_avx2);
}

AVX2 static bool shortlist_with_avx2(const Grid *grid, const Pair *pair, Shortlist *list)
{
    return shortlist_grid(grid, pair, list, test_with_avx2);
}
#endif

static __attribute__((noinline)) bool is_near_field(const Space *space, const Pair *pair)
{
    Box box = box_with(box_with(*pair->box, pair->foot), vec2_at(vec2_of(pair->foot), pair->top));
    for (size_t i = 0; i < space->fields.count; i++)
        if (box_overlaps(&box, &space->fields.items[i].bounds))
            return true;
    return false;
}

bool space_shortlist(const Space *space, const Box *box, Vec3 line_foot, double line_top,
                     Shortlist *list)
{
    Pair pair = {box, line_foot, line_top};
    if (greater(box->max.x - box->min.x, box->max.z - box->min.z) > 2 * GRID_MARGIN ||
        (space->fields.count > 0 && is_near_field(space, &pair)))
        return false;
#ifdef __x86_64__
    if (space->grid->vectors)
        return shortlist_with_avx2(space->grid, &pair, list);
#endif
    return shortlist_portably(space->grid, &pair, list);
}

bool space_scan(const Space *space, const Box *box, SpaceVisitor *visit, void *context, long *work)
{
    Scan scan = {space, box, visit, context, work};
    for (size_t i = 0; i < space->fields.count; i++)
        if (!field_scan(&space->fields.items[i], box, visit, context, work))
            return false;
#ifdef __x86_64__
    if (space->grid->vectors)
        return scan_with_avx2(&scan, space->grid->tiles);
#endif
    return scan_portably(&scan, space->grid->tiles);
}
