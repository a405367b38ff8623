#include "space/grid/floor_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "geometry/disc.h"
#include "geometry/section.h"

/* Floors share a cached floor unless this far apart in height, or together taller than this, in
 * metres. */
#define DECK_GAP 0.5
#define TALLEST_DECK 3.0
/* The least that a cached floor holds under its lowest floor and over its highest, in metres:
 * enough for bodies from a crouch to 2.4 m. It holds the air above too, as far as the next. */
#define BELOW 0.4
#define LOWEST_KNEE 0.15
#define HIGHEST_KNEE 0.9
#define HIGHEST_HEAD 2.4

/* Its height in the cell's units, below which no product with a normal overflows. */
#define TALLEST_UNITS 30000

#define MOST_BLOCKS 96
#define MOST_PARTS (MOST_BLOCKS * BLOCK_LANES)
#define CELL_BYTES                                                                                 \
    (FLOORS_PER_CELL * (sizeof(CachedFloor) + MOST_BLOCKS * sizeof(Obstacles)) + FLOOR_CACHE_LINE)
#define MOST_BYTES ((size_t)256 << 20)
#define TRIMMED_BYTES ((size_t)1 << 20)
/* FloorCache take no more than this many times the grid's memory. */
#define GRID_SHARE 5

static const CachedFloor NO_DECK;
static const Triangle NO_FACE;
const FloorCache NO_FLOOR_CACHE = {.bytes = (const char *)&NO_DECK, .triangles = &NO_FACE};

/* The part of a triangle that a cell lists: heights in metres, and sides in the cell's units. */
typedef struct {
    const Triangle *triangle;
    uint32_t index;
    double low, high;
    int16_t min_x, max_x, min_z, max_z;
} Part;

typedef struct {
    Vec2 corner;
    double scale; /* units in a metre */
    size_t count;
    Part parts[MOST_PARTS];
} Site;

typedef struct {
    char *bytes;
    size_t used, size;
    uint32_t last_decks[FLOORS_PER_CELL], last_stack; /* places */
} Arena;

/* A height that was cut off at the limit may be anywhere beyond it. */
static double height_of(const Cell *cell, int units, int rounding)
{
    return units * rounding >= HEIGHT_LIMIT
               ? rounding * (double)INFINITY
               : cell->base + (units + 2 * rounding) / (double)cell->per_metre;
}

static void list_parts(Site *site, const Grid *grid, const Cell *cell, const Triangle *triangles)
{
    site->count = 0;
    for (size_t i = 0; i < (size_t)cell->count * BLOCK_LANES; i++) {
        const Block *block = &grid->blocks[cell->first + i / BLOCK_LANES];
        size_t lane = i % BLOCK_LANES;
        if (block->min_y[lane] != INT16_MAX)
            site->parts[site->count++] = (Part){&triangles[block->triangle[lane]],
                                                block->triangle[lane],
                                                height_of(cell, block->min_y[lane], -1),
                                                height_of(cell, block->max_y[lane], 1),
                                                block->min_x[lane],
                                                block->max_x[lane],
                                                block->min_z[lane],
                                                block->max_z[lane]};
    }
}

static bool crosses_cell(const Part *part)
{
    return part->triangle->normal.y >= LEAST_UPWARD && part->max_x >= 0 &&
           part->min_x <= CELL_UNITS && part->max_z >= 0 && part->min_z <= CELL_UNITS;
}

/* Marks the squares whose middle is no further outside any edge than their corners can reach. */
static void mark_squares(CachedFloor *cached, const Site *site, const Part *part, unsigned bit)
{
    const Triangle *face = part->triangle;
    double side = CELL_UNITS / site->scale / FLOOR_CACHE_SQUARES;
    Vec3 first = triangle_shares(face, vec2_add(site->corner, vec2(side / 2, side / 2)));
    Vec3 along = vec3(face->c.z - face->b.z, face->a.z - face->c.z, face->b.z - face->a.z),
         across = vec3(face->b.x - face->c.x, face->c.x - face->a.x, face->a.x - face->b.x);
    Vec3 reach = vec3(fabs(along.x) + fabs(across.x), fabs(along.y) + fabs(across.y),
                      fabs(along.z) + fabs(across.z));
    double seam = 2 * SEAM * fabs(first.x + first.y + first.z);
    first = vec3_add(first, vec3_scale(reach, 0.51 * side));
    for (int row = 0; row < FLOOR_CACHE_SQUARES; row++) {
        Vec3 at = vec3_add(first, vec3_scale(across, row * side));
        for (int column = 0; column < FLOOR_CACHE_SQUARES; column++) {
            cached->squares[row * FLOOR_CACHE_SQUARES + column] |=
                (uint32_t)(lesser(lesser(at.x, at.y), at.z) >= -seam) << bit;
            at = vec3_add(at, vec3_scale(along, side));
        }
    }
}

/* Parts come lowest first, so where there are too many it ends under the first that is left out. */
static void add_faces(CachedFloor *cached, const Site *site)
{
    unsigned count = 0;
    for (const Part *part = site->parts; part < site->parts + site->count; part++) {
        if (part->high < cached->low || part->low > cached->knee_top || !crosses_cell(part))
            continue;
        if (count == FLOOR_CACHE_FACES) {
            cached->knee_top = part->low - SKIN;
            return;
        }
        cached->faces[count] = part->index;
        mark_squares(cached, site, part, count++);
    }
}

static int16_t narrowed(double value)
{
    return (int16_t)clamp(value, -HEIGHT_LIMIT, HEIGHT_LIMIT);
}

static void put_obstacle(Obstacles *block, size_t lane, const Part *part, const Site *site,
                         double base)
{
    Vec3 normal = part->triangle->normal;
    double offset =
        vec3_dot(normal, vec3_sub(part->triangle->a, vec2_at(site->corner, base))) * site->scale;
    /* With no plane, only the box can rule it out. */
    if (!(fabs(offset) < HEIGHT_LIMIT) || !vec3_within(normal, 1)) {
        normal = vec3(0, 0, 0);
        offset = 0;
    }
    block->min_y[lane] = narrowed((part->low - base) * site->scale - FLOOR_CACHE_SLACK);
    block->max_y[lane] = narrowed((part->high - base) * site->scale + FLOOR_CACHE_SLACK);
    block->min_x[lane] = narrowed(part->min_x - FLOOR_CACHE_SLACK);
    block->max_x[lane] = narrowed(part->max_x + FLOOR_CACHE_SLACK);
    block->min_z[lane] = narrowed(part->min_z - FLOOR_CACHE_SLACK);
    block->max_z[lane] = narrowed(part->max_z + FLOOR_CACHE_SLACK);
    block->normal_x[lane] = (int16_t)(normal.x * INT16_MAX);
    block->normal_y[lane] = (int16_t)(normal.y * INT16_MAX);
    block->normal_z[lane] = (int16_t)(normal.z * INT16_MAX);
    block->offset[lane] = (int16_t)offset;
    block->triangle[lane] = part->index;
}

static void add_obstacles(CachedFloor *cached, const Site *site)
{
    size_t count = 0;
    for (const Part *part = site->parts; part < site->parts + site->count; part++)
        if (part->high >= cached->knee_low && part->low <= cached->top) {
            put_obstacle(&cached->obstacles[count / BLOCK_LANES], count % BLOCK_LANES, part, site,
                         cached->low);
            if (part->low <= cached->walking_top)
                cached->walking_count = (uint32_t)(count / BLOCK_LANES + 1);
            count++;
        }
    for (; count % BLOCK_LANES != 0; count++)
        cached->obstacles[count / BLOCK_LANES].min_y[count % BLOCK_LANES] = INT16_MAX;
    cached->obstacle_count = (uint32_t)(count / BLOCK_LANES);
}

/* Keeps what was written after the used bytes, and gives its place. Across a plain floor it is the
 * same as the last, which then serves for both. */
static uint32_t keep(Arena *arena, size_t size, uint32_t *last)
{
    if (memcmp(arena->bytes + arena->used, arena->bytes + (size_t)*last * FLOOR_CACHE_LINE, size) !=
        0) {
        *last = (uint32_t)(arena->used / FLOOR_CACHE_LINE);
        arena->used += size;
    }
    return *last;
}

/* For the floors from `low` to `high`, and the air up to `next`. Gives its place. */
static uint32_t add_deck(Arena *arena, const Site *site, Heights floors, double next,
                         uint32_t *last)
{
    CachedFloor *cached = memset(arena->bytes + arena->used, 0, sizeof *cached);
    cached->low = floors.low - BELOW;
    cached->knee_low = floors.low + LOWEST_KNEE;
    cached->walking_top = floors.high + HIGHEST_HEAD;
    cached->top =
        lesser(greater(cached->walking_top, next), cached->low + TALLEST_UNITS / site->scale);
    cached->knee_top = greater(floors.high + HIGHEST_KNEE, lesser(next - SKIN, cached->top));
    add_faces(cached, site);
    add_obstacles(cached, site);
    return keep(arena, sizeof *cached + cached->obstacle_count * sizeof(Obstacles), last);
}

static bool is_floor(const Part *part)
{
    return (part->triangle->flags & FACE_FLOOR) && crosses_cell(part) &&
           part->high - part->low <= TALLEST_DECK;
}

/* Parts come lowest first. */
static uint32_t add_stack(Arena *arena, const Site *site)
{
    FloorStack stack = {0};
    const Part *part = site->parts, *end = part + site->count;
    for (int i = 0; i < FLOORS_PER_CELL; i++) {
        while (part < end && !is_floor(part))
            part++;
        stack.lows[(i + FLOORS_PER_CELL - 1) % FLOORS_PER_CELL] =
            i > 0 && part < end ? (float)(part->low - BELOW + 0.01) : INFINITY;
        if (part == end)
            continue;
        double low = part->low, high = part->high;
        for (; part < end; part++) {
            if (!is_floor(part))
                continue;
            if (part->low > high + DECK_GAP || part->high > low + TALLEST_DECK + 1e-6)
                break;
            high = greater(high, part->high);
        }
        stack.places[i] = add_deck(arena, site, (Heights){low, high},
                                   part < end ? part->low : INFINITY, &arena->last_decks[i]);
    }
    memcpy(arena->bytes + arena->used, &stack, sizeof stack);
    return keep(arena, sizeof stack, &arena->last_stack);
}

static void add_tile(FloorCache *floor_cache, Arena *arena, const Grid *grid, const Tile *tile,
                     const Triangle *triangles)
{
    Site site = {.scale = tile->per_metre * CELL_UNITS};
    for (uint32_t i = 0; i < tile->columns * tile->rows && arena->size - arena->used >= CELL_BYTES;
         i++) {
        const Cell *cell = &grid->cells[tile->first_cell + i];
        uint32_t column = i % tile->columns, row = i / tile->columns;
        if (cell->count == 0 || cell->count > MOST_BLOCKS || !(cell->per_metre > 0))
            continue;
        site.corner = vec2(tile->x + column / tile->per_metre, tile->z + row / tile->per_metre);
        list_parts(&site, grid, cell, triangles);
        floor_cache->stacks[tile->first_cell + i] = add_stack(arena, &site);
    }
}

/* A cursor holds its place in a tile in 32 bits. */
static bool tiles_are_narrow(const Grid *grid)
{
    for (const Tile *tile = grid->tiles; tile < grid->tiles + grid->header->tiles; tile++)
        if (tile->columns > INT32_MAX / CELL_UNITS || tile->rows > INT32_MAX / CELL_UNITS)
            return false;
    return true;
}

/* Only large allocations leave their unused pages untouched. */
static void trim(FloorCache *floor_cache)
{
    void *allocation;
    char *bytes =
        floor_cache->size <= TRIMMED_BYTES ? pages_allocate(floor_cache->size, &allocation) : NULL;
    if (!bytes)
        return;
    floor_cache->bytes = memcpy(bytes, floor_cache->bytes, floor_cache->size);
    free(floor_cache->allocation);
    floor_cache->allocation = allocation;
}

/* The first bytes stay zero: as a stack they lead to themselves, and as a cached floor they hold
 * nothing.
 */
FloorCache floor_cache_build(const Grid *grid, const Triangle *triangles)
{
    size_t share = GRID_SHARE * grid_size(grid).bytes + sizeof(CachedFloor) + CELL_BYTES;
    Arena arena = {.used = sizeof(CachedFloor), .size = share < MOST_BYTES ? share : MOST_BYTES};
    FloorCache floor_cache = {0};
    if (!grid->vectors || !tiles_are_narrow(grid))
        return floor_cache;
    floor_cache.stacks = calloc(grid->header->cells, sizeof *floor_cache.stacks);
    floor_cache.bytes = arena.bytes = pages_allocate(arena.size, &floor_cache.allocation);
    if (!floor_cache.stacks || !floor_cache.bytes) {
        floor_cache_free(&floor_cache);
        return floor_cache;
    }
    for (uint32_t i = 0; i < grid->header->tiles; i++)
        add_tile(&floor_cache, &arena, grid, &grid->tiles[i], triangles);
    floor_cache.size = arena.used;
    trim(&floor_cache);
    floor_cache.tile = grid->tiles[0];
    floor_cache.nests = grid->header->tiles > 1;
    floor_cache.triangles = triangles ? triangles : &NO_FACE;
    return floor_cache;
}

void floor_cache_free(FloorCache *floor_cache)
{
    free(floor_cache->stacks);
    free(floor_cache->allocation);
    *floor_cache = (FloorCache){0};
}
