/* What a grid's cell holds round each of its floors, in a form that settles an ordinary step with
 * no search. A cached floor only narrows down which triangles get the exact tests, so it changes no
 * result. The cache is worked out from the grid, and never stored. Its space owns it. */
#ifndef FOOTING_SPACE_GRID_FLOOR_CACHE_H
#define FOOTING_SPACE_GRID_FLOOR_CACHE_H

#include "space/grid/layout.h"

#define FLOORS_PER_CELL 8
#define FLOOR_CACHE_FACES 32
/* A cached floor's plan is cut into this many squares each way. */
#define FLOOR_CACHE_SQUARES 8
#define SQUARE_UNITS (CELL_UNITS / FLOOR_CACHE_SQUARES)

/* The boxes and planes of 16 triangles. Lengths are in the cell's units on all three axes, from the
 * cell's corner and the cached floor's `low`. A spare lane has a box that nothing overlaps. */
typedef struct {
    int16_t min_y[BLOCK_LANES], max_y[BLOCK_LANES];
    int16_t min_x[BLOCK_LANES], max_x[BLOCK_LANES];
    int16_t min_z[BLOCK_LANES], max_z[BLOCK_LANES];
    int16_t normal_x[BLOCK_LANES], normal_y[BLOCK_LANES], normal_z[BLOCK_LANES]; /* of 32767 */
    int16_t offset[BLOCK_LANES];
    uint32_t triangle[BLOCK_LANES];
} Obstacles;

/* Rounding moves a plane or a box by less than this many units. */
#define FLOOR_CACHE_SLACK 16

typedef struct {
    /* `faces` are all that cross the cell from `low` to `knee_top`, and `obstacles` all that are
     * within its margin from `knee_low` to `top`. */
    double low, knee_low, knee_top, top;
    double
        walking_top; /* a body that is under this can meet only the first `walking_count` blocks */
    uint32_t walking_count, obstacle_count;
    uint32_t faces[FLOOR_CACHE_FACES]; /* in the order of a scan */
    uint32_t squares[FLOOR_CACHE_SQUARES *
                     FLOOR_CACHE_SQUARES]; /* a bit for each face that may be over it */
    _Alignas(64) Obstacles obstacles[];
} CachedFloor;

/* A cell's cached floors, lowest first. A zeroed one leads to a cached floor that holds no heights.
 */
typedef struct {
    float lows[FLOORS_PER_CELL]; /* each is that of the next cached floor, so the last is never
                                    reached */
    uint32_t places[FLOORS_PER_CELL];
} FloorStack;

/* A place is a count of these bytes. */
#define FLOOR_CACHE_LINE 64

typedef struct {
    Tile tile;        /* the grid's first; zeroed if there are no cached floors */
    bool nests;       /* the grid has others */
    uint32_t *stacks; /* the place of each cell's */
    const char *bytes;
    const Triangle *triangles;
    void *allocation;
    size_t size; /* of the bytes that are used */
} FloorCache;

static inline const void *floor_cache_at(const FloorCache *floor_cache, uint32_t place)
{
    return floor_cache->bytes + (size_t)place * FLOOR_CACHE_LINE;
}

/* Its bytes are all zero, as are the first of any cached floors. */
extern const FloorCache NO_FLOOR_CACHE;

/* Leaves out what is too crowded, too large or beyond memory; a step there takes two scans. */
FloorCache floor_cache_build(const Grid *grid, const Triangle *triangles);
void floor_cache_free(FloorCache *floor_cache);

#endif
