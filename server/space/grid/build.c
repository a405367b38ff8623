/* Sorts triangles into a grid's cells. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "geometry/polygon.h"
#include "space/grid/layout.h"

/* In metres. In a smaller cell, nearly all that it listed would be in its margin. */
#define SMALLEST_CELL 1.0

/* Cells grow until a tile needs no more cells and entries than this for each triangle... */
#define CELLS_EACH 4
#define ENTRIES_EACH 16
/* ...but the first tile may have this many times more, up to the second, so that a modest level
 * has the smallest cells and a bare plain has few. */
#define FIRST_TILE_FACTOR 8
#define FIRST_TILE_BONUS 16384

/* A cell with more triangles than this that are smaller than itself becomes a tile. */
#define CROWDED 48

typedef struct {
    uint32_t cell, triangle;
    float min_y, max_y;
    int16_t min_x, max_x, min_z, max_z;
} Entry;

typedef ARRAY(Entry) Entries;

typedef struct {
    const Triangle *triangles;
    ARRAY(Tile) tiles;
    ARRAY(Cell) cells;
    ARRAY(Block) blocks;
    size_t entries;
} Builder;

/* A square or oblong of the plan that is to become a tile, and the triangles that reach it. */
typedef struct {
    Vec2 corner, size;
    const Entry *members;
    size_t count;
    double cell_budget, entry_budget;
    uint32_t depth;
} Region;

static bool add_tile(Builder *builder, const Region *region);

static double cells_along(double length, double cell)
{
    return greater(ceil(length / cell), 1);
}

/* About how many cells a triangle reaches: its area with a border of the margin and half a cell. */
static double cells_reached(const Triangle *triangle, double cell)
{
    Box box = triangle_bounds(triangle);
    double border = cell + 2 * GRID_MARGIN;
    double area = fabs(vec2_cross(vec2_of(vec3_sub(triangle->b, triangle->a)),
                                  vec2_of(vec3_sub(triangle->c, triangle->a)))) /
                  2;
    return (area + (box.max.x - box.min.x + box.max.z - box.min.z + border) * border) /
           (cell * cell);
}

static bool affords(const Builder *builder, const Region *region, double cell)
{
    double cells = cells_along(region->size.x, cell) * cells_along(region->size.z, cell);
    if (cells > region->cell_budget)
        return false;
    double entries = 0;
    for (size_t i = 0; i < region->count; i++)
        entries +=
            lesser(cells_reached(&builder->triangles[region->members[i].triangle], cell), cells);
    return entries <= region->entry_budget;
}

static int16_t units(double cells, int rounding)
{
    return (int16_t)(floor(cells * CELL_UNITS) + rounding);
}

static Entry entry_for(const Tile *tile, uint32_t column, uint32_t row, uint32_t triangle, Box box)
{
    return (Entry){
        .cell = row * tile->columns + column,
        .triangle = triangle,
        .min_y = nextafterf((float)box.min.y, -INFINITY),
        .max_y = nextafterf((float)box.max.y, INFINITY),
        .min_x = units((box.min.x - tile->x) * tile->per_metre - column, -1),
        .max_x = units((box.max.x - tile->x) * tile->per_metre - column, 1),
        .min_z = units((box.min.z - tile->z) * tile->per_metre - row, -1),
        .max_z = units((box.max.z - tile->z) * tile->per_metre - row, 1),
    };
}

/* A hair wider than what a scan relies on, to cover rounding. */
#define MARGIN (GRID_MARGIN + 1e-4)

static uint32_t cell_at(double offset, const Tile *tile, uint32_t count)
{
    return (uint32_t)clamp(offset * tile->per_metre, 0, count - 1);
}

static bool clip_to_strip(const Polygon *whole, const Tile *tile, Axis axis, uint32_t index,
                          Polygon *part)
{
    double start = (axis == AXIS_X ? tile->x : tile->z) + index / tile->per_metre;
    return polygon_clip(whole, axis, start - MARGIN, start + 1 / tile->per_metre + MARGIN, part);
}

static bool enter_triangle(Entries *entries, const Tile *tile, const Triangle *triangle,
                           uint32_t index)
{
    Polygon whole, strip, part;
    polygon_of(&whole, triangle);
    Box box = box_grown(triangle_bounds(triangle), MARGIN);
    uint32_t last_row = cell_at(box.max.z - tile->z, tile, tile->rows);
    for (uint32_t row = cell_at(box.min.z - tile->z, tile, tile->rows); row <= last_row; row++) {
        if (!clip_to_strip(&whole, tile, AXIS_Z, row, &strip))
            continue;
        Box span = box_grown(polygon_bounds(&strip), MARGIN);
        uint32_t last = cell_at(span.max.x - tile->x, tile, tile->columns);
        for (uint32_t column = cell_at(span.min.x - tile->x, tile, tile->columns); column <= last;
             column++)
            if (clip_to_strip(&strip, tile, AXIS_X, column, &part) &&
                !ARRAY_PUSH(entries, entry_for(tile, column, row, index, polygon_bounds(&part))))
                return false;
    }
    return true;
}

static int by_cell_then_height(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    if (a->min_y != b->min_y)
        return a->min_y < b->min_y ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static int16_t height_units(const Cell *cell, double height)
{
    return (int16_t)clamp((height - cell->base) * cell->per_metre, -HEIGHT_LIMIT, HEIGHT_LIMIT);
}

static void fill_block(Block *block, const Cell *cell, const Entry *entries, size_t count)
{
    memset(block, 0, sizeof *block);
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        block->min_y[lane] = INT16_MAX;
        if (lane >= count)
            continue;
        const Entry *entry = &entries[lane];
        block->min_y[lane] = height_units(cell, entry->min_y);
        block->max_y[lane] = height_units(cell, entry->max_y);
        block->min_x[lane] = entry->min_x;
        block->max_x[lane] = entry->max_x;
        block->min_z[lane] = entry->min_z;
        block->max_z[lane] = entry->max_z;
        block->triangle[lane] = entry->triangle;
    }
}

static bool add_blocks(Builder *builder, Cell *cell, const Entry *entries, size_t count)
{
    size_t blocks = (count + BLOCK_LANES - 1) / BLOCK_LANES;
    if (!ARRAY_RESERVE(&builder->blocks, builder->blocks.count + blocks))
        return false;
    /* A wall without end is left out, or it would take all the precision. */
    double base = INFINITY, top = -INFINITY;
    for (size_t i = 0; i < 2 * count; i++) {
        double height = i % 2 ? entries[i / 2].max_y : entries[i / 2].min_y;
        base = fabs(height) <= MAX_COORDINATE ? lesser(base, height) : base;
        top = fabs(height) <= MAX_COORDINATE ? greater(top, height) : top;
    }
    *cell = (Cell){(uint32_t)builder->blocks.count, (uint32_t)blocks, top >= base ? (float)base : 0,
                   (float)(HEIGHT_UNITS / greater(top - base, 1))};
    for (size_t i = 0; i < count; i += BLOCK_LANES)
        fill_block(&builder->blocks.items[builder->blocks.count++], cell, entries + i, count - i);
    builder->entries += count;
    return true;
}

static size_t count_small(const Entry *entries, size_t count)
{
    size_t small = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++)
        small += entry->max_x - entry->min_x < CELL_UNITS / 2 &&
                 entry->max_z - entry->min_z < CELL_UNITS / 2;
    return small;
}

static bool fill_cell(Builder *builder, const Tile *tile, const Entry *entries, size_t count)
{
    size_t index = tile->first_cell + entries->cell, small = count_small(entries, count);
    double side = 1 / tile->per_metre;
    uint32_t column = entries->cell % tile->columns, row = entries->cell / tile->columns;
    Region region = {
        .corner = {tile->x + column * side, tile->z + row * side},
        .size = {side, side},
        .members = entries,
        .count = count,
        .cell_budget = (double)small * CELLS_EACH,
        .entry_budget = (double)small * ENTRIES_EACH + (double)count * 4,
        .depth = tile->depth + 1,
    };
    if (small <= CROWDED || side <= SMALLEST_CELL || tile->depth == MAX_TILE_DEPTH)
        return add_blocks(builder, &builder->cells.items[index], entries, count);
    builder->cells.items[index] =
        (Cell){.first = (uint32_t)builder->tiles.count, .count = CELL_IS_TILE};
    return add_tile(builder, &region);
}

static bool fill_tile(Builder *builder, const Tile *tile, const Region *region)
{
    Entries entries = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < region->count; i++) {
        uint32_t index = region->members[i].triangle;
        ok = enter_triangle(&entries, tile, &builder->triangles[index], index);
    }
    if (ok && entries.count > 0)
        qsort(entries.items, entries.count, sizeof(Entry), by_cell_then_height);
    for (size_t first = 0, end = 0; ok && first < entries.count; first = end) {
        while (end < entries.count && entries.items[end].cell == entries.items[first].cell)
            end++;
        ok = fill_cell(builder, tile, entries.items + first, end - first);
    }
    free(entries.items);
    return ok;
}

static bool add_tile(Builder *builder, const Region *region)
{
    double cell = SMALLEST_CELL;
    while (!affords(builder, region, cell))
        cell *= 2;
    Tile tile = {
        .x = region->corner.x,
        .z = region->corner.z,
        .per_metre = 1 / cell,
        .columns = (uint32_t)cells_along(region->size.x, cell),
        .rows = (uint32_t)cells_along(region->size.z, cell),
        .first_cell = (uint32_t)builder->cells.count,
        .depth = region->depth,
    };
    size_t cells = (size_t)tile.columns * tile.rows;
    if (!ARRAY_PUSH(&builder->tiles, tile) ||
        !ARRAY_RESERVE(&builder->cells, builder->cells.count + cells))
        return false;
    memset(builder->cells.items + builder->cells.count, 0, cells * sizeof(Cell));
    builder->cells.count += cells;
    return fill_tile(builder, &tile, region);
}

static bool add_first_tile(Builder *builder, size_t count, Box bounds)
{
    Entry *members = calloc(count + 1, sizeof *members);
    if (!members)
        return false;
    for (size_t i = 0; i < count; i++)
        members[i].triangle = (uint32_t)i;
    double worth = (double)count + lesser((double)count * FIRST_TILE_FACTOR, FIRST_TILE_BONUS) + 1;
    Region all = {
        .corner = vec2_of(bounds.min),
        .size = vec2_of(vec3_sub(bounds.max, bounds.min)),
        .members = members,
        .count = count,
        .cell_budget = worth * CELLS_EACH,
        .entry_budget = worth * ENTRIES_EACH,
    };
    bool ok = add_tile(builder, &all);
    free(members);
    return ok;
}

static Grid *pack(const Builder *builder, Error *error)
{
    GridHeader header = {.tiles = (uint32_t)builder->tiles.count,
                         .cells = (uint32_t)builder->cells.count,
                         .blocks = (uint32_t)builder->blocks.count,
                         .entries = (uint32_t)builder->entries};
    Grid *grid = grid_allocate(&header, error);
    if (!grid)
        return NULL;
    memcpy(grid->tiles, builder->tiles.items, header.tiles * sizeof(Tile));
    memcpy(grid->cells, builder->cells.items, header.cells * sizeof(Cell));
    if (header.blocks > 0)
        memcpy(grid->blocks, builder->blocks.items, header.blocks * sizeof(Block));
    return grid;
}

Grid *grid_build(const Triangle *triangles, size_t count, Error *error)
{
    Box bounds = count > 0 ? box_empty() : (Box){0};
    for (size_t i = 0; i < count; i++)
        bounds = box_union(bounds, triangle_bounds(&triangles[i]));
    return grid_build_over(triangles, count, bounds, error);
}

Grid *grid_build_over(const Triangle *triangles, size_t count, Box plan, Error *error)
{
    Builder builder = {.triangles = triangles};
    Grid *grid = NULL;
    if (add_first_tile(&builder, count, plan))
        grid = pack(&builder, error);
    else
        error_set(error, ERROR_SYSTEM, "out of memory");
    free(builder.tiles.items);
    free(builder.cells.items);
    free(builder.blocks.items);
    return grid;
}
