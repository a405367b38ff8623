#include <stdlib.h>
#include <string.h>

#include "geometry/simd.h"
#include "space/grid/layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a grid is stored as it lies in memory");

#define CACHE_LINE 64

static size_t stored_size(const GridHeader *header)
{
    return sizeof *header + header->blocks * sizeof(Block) + header->tiles * sizeof(Tile) +
           header->cells * sizeof(Cell);
}

Grid *grid_allocate(const GridHeader *header, Error *error)
{
    Grid *grid = malloc(sizeof *grid);
    void *bytes = NULL;
    if (!grid || posix_memalign(&bytes, CACHE_LINE, stored_size(header)) != 0) {
        free(grid);
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    grid->header = bytes;
    *grid->header = *header;
    grid->blocks = (Block *)(grid->header + 1);
    grid->tiles = (Tile *)(grid->blocks + header->blocks);
    grid->cells = (Cell *)(grid->tiles + header->tiles);
    grid_use_vectors(grid, true);
    return grid;
}

void grid_free(Grid *grid)
{
    if (grid)
        free(grid->header);
    free(grid);
}

void grid_use_vectors(Grid *grid, bool wanted)
{
    grid->vectors = wanted && simd_is_available();
}

GridSize grid_size(const Grid *grid)
{
    const GridHeader *header = grid->header;
    return (GridSize){header->tiles, header->cells, header->entries, stored_size(header)};
}

const void *grid_bytes(const Grid *grid)
{
    return grid->header;
}

static bool cell_is_sound(const Grid *grid, const Tile *tile, const Cell *cell)
{
    if (cell->count == CELL_IS_TILE)
        return cell->first < grid->header->tiles &&
               grid->tiles[cell->first].depth == tile->depth + 1;
    return (uint64_t)cell->first + cell->count <= grid->header->blocks && isfinite(cell->base) &&
           isfinite(cell->per_metre);
}

/* Tiles hold the cells in order, which keeps this check linear. */
static bool tiles_are_sound(const Grid *grid)
{
    uint64_t next = 0;
    for (const Tile *tile = grid->tiles; tile < grid->tiles + grid->header->tiles; tile++) {
        uint64_t end = next + (uint64_t)tile->columns * tile->rows;
        if (tile->first_cell != next || end == next || end > grid->header->cells ||
            tile->depth > MAX_TILE_DEPTH)
            return false;
        if (!isfinite(tile->x) || !isfinite(tile->z) ||
            !(tile->per_metre > 0 && tile->per_metre <= 1))
            return false;
        for (; next < end; next++)
            if (!cell_is_sound(grid, tile, &grid->cells[next]))
                return false;
    }
    return grid->header->tiles > 0;
}

static bool blocks_are_sound(const Grid *grid, size_t triangle_count)
{
    for (size_t i = 0; i < grid->header->blocks; i++)
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            if (grid->blocks[i].triangle[lane] >= triangle_count)
                return false;
    return true;
}

Grid *grid_open(const void *bytes, size_t size, size_t triangle_count, Error *error)
{
    GridHeader header = {0};
    memcpy(&header, bytes, size < sizeof header ? size : sizeof header);
    if (stored_size(&header) != size) {
        error_set(error, ERROR_INVALID, "the grid has the wrong size");
        return NULL;
    }
    Grid *grid = grid_allocate(&header, error);
    if (!grid)
        return NULL;
    memcpy(grid->header, bytes, size);
    if (tiles_are_sound(grid) && blocks_are_sound(grid, triangle_count))
        return grid;
    grid_free(grid);
    error_set(error, ERROR_INVALID, "the grid points outside itself");
    return NULL;
}
