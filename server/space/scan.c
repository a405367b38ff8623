/* Walks a space's grid for the triangles near a box. */
#include "space/grid/box_test.h"
#include "space/scan_avx2.h"

typedef struct {
    const Space *space;
    const Box *box;
    SpaceVisitor *visit;
    void *context;
    long *work;
} Scan;

INLINE bool scan_cell(const Scan *scan, const Cell *cell, const CellBox *wanted, BlockTest *test)
{
    const Block *block = scan->space->grid->blocks + cell->first, *end = block + cell->count;
    const Triangle *triangles = scan->space->triangles.items;
    long *work = scan->work;
    while (cell_box_reaches(wanted, block, end)) {
        const Block *first = block;
        uint64_t mask = cell_box_mask(wanted, &block, end, test);
        long paid = 0;
        /* A block is paid for on reaching it, so that the cost doesn't depend on the masks. */
        for (; mask; mask &= mask - 1) {
            size_t lane = (size_t)__builtin_ctzll(mask);
            long reached = (long)(lane / BLOCK_LANES) + 1;
            if ((*work -= VISIT_WORK + reached - paid) < 0 ||
                !scan->visit(scan->context, &triangles[lane_triangle(first, lane)]))
                return false;
            paid = reached;
        }
        *work -= block - first - paid;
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
            CellBox wanted = {
                .min_x = cell_box_units((min_x - column) * CELL_UNITS),
                .min_z = cell_box_units((min_z - row) * CELL_UNITS),
                .max_x = cell_box_units((max_x - column) * CELL_UNITS),
                .max_z = cell_box_units((max_z - row) * CELL_UNITS),
                .min_y = cell_box_height(cell, box->min.y),
                .max_y = cell_box_height(cell, box->max.y),
            };
            if (!scan_cell(scan, cell, &wanted, test))
                return false;
        }
    }
    return true;
}

static bool scan_portably(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, box_test_portably, scan_portably);
}

#ifdef HAS_AVX2
AVX2 static bool scan_with_avx2(const Scan *scan, const Tile *tile)
{
    return scan_tile(scan, tile, box_test_with_avx2, scan_with_avx2);
}
#endif

static bool scan_finds(const Finds *finds, SpaceVisitor *visit, void *context, long *work)
{
    long paid = 0;
    for (const Find *find = finds->items; find < finds->items + finds->count; find++) {
        if ((*work -= find->work - paid) < 0 || !visit(context, find->triangle))
            return false;
        paid = find->work;
    }
    return (*work -= finds->work - paid) >= 0;
}

bool space_scan_triangles(const Space *space, const Box *box, SpaceVisitor *visit, void *context,
                          long *work)
{
    Finds finds;
    if (grid_list_box(&finds, space, box))
        return scan_finds(&finds, visit, context, work);
    const Scan scan = {space, box, visit, context, work};
#ifdef HAS_AVX2
    if (space->grid->vectors)
        return scan_with_avx2(&scan, space->grid->tiles);
#endif
    return scan_portably(&scan, space->grid->tiles);
}

bool space_scan_split(const Space *space, const Box *box, FieldSplit split, SpaceVisitor *visit,
                      void *context, long *work)
{
    for (size_t i = 0; i < space->fields.count; i++)
        if (!field_scan(&space->fields.items[i], box, split, visit, context, work))
            return false;
    return space_scan_triangles(space, box, visit, context, work);
}

bool space_scan(const Space *space, const Box *box, SpaceVisitor *visit, void *context, long *work)
{
    return space_scan_split(space, box, SPLIT_OWN, visit, context, work);
}
