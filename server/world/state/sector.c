#include "world/state/sector.h"

#include <limits.h>
#include <stdlib.h>

#include "base/order.h"
#include "geometry/facets.h"
#include "world/state/lookup.h"

/* What the tree for rays takes for each triangle. */
#define BVH_BYTES 80

/* All sectors that have no pieces are this one. */
static const Sector BARE;

typedef struct {
    const World *world;
    Box box;
    Sector *sector;
    ARRAY(uint32_t) numbers; /* of slots, and then of the level's triangles */
    uint32_t owner, blocks;  /* of the piece whose faces are being added */
    bool is_convex;          /* its shape is, and has that middle */
    Vec3 middle;
} Builder;

static int by_number(const void *first, const void *second)
{
    return ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

static void sort_numbers(Builder *builder)
{
    if (builder->numbers.count > 0)
        qsort(builder->numbers.items, builder->numbers.count, sizeof(uint32_t), by_number);
}

static bool note_piece(void *context, uint32_t slot)
{
    Builder *builder = context;
    const Object *object = &builder->world->objects.items[slot];
    return !object_rests(builder->world, slot) || !object_blocks(object, FACE_SOLID) ||
           !box_overlaps(&object->bounds, &builder->box) ||
           (builder->numbers.count < MAX_SECTOR_TRIANGLES && ARRAY_PUSH(&builder->numbers, slot));
}

static bool find_pieces(Builder *builder)
{
    Sector *sector = builder->sector;
    sort_numbers(builder);
    sector->bounds = calloc(builder->numbers.count, sizeof *sector->bounds);
    if (!sector->bounds || !ARRAY_RESERVE(&sector->pieces, builder->numbers.count))
        return false;
    for (size_t i = 0; i < builder->numbers.count; i++) {
        uint32_t slot = builder->numbers.items[i];
        const Object *object = &builder->world->objects.items[slot];
        sector->bounds[i] = object->bounds;
        sector->pieces.items[sector->pieces.count++] =
            (Piece){object->id, slot, object->spec.group, object->spec.mask};
    }
    builder->numbers.count = 0;
    return true;
}

static bool add_triangle(Sector *sector, Triangle triangle)
{
    return sector->space.triangles.count < MAX_SECTOR_TRIANGLES &&
           ARRAY_PUSH(&sector->space.triangles, triangle);
}

/* A scan shows a triangle once for each cell that it is in. */
static bool note_baked(void *context, const Triangle *triangle)
{
    Builder *builder = context;
    const Triangle *first = builder->world->ground.space->triangles.items;
    return builder->numbers.count < (size_t)16 * MAX_SECTOR_TRIANGLES &&
           ARRAY_PUSH(&builder->numbers, (uint32_t)(triangle - first));
}

/* They come first and in their own order, so that ties fall as they do in the level. */
static bool add_baked(Builder *builder)
{
    const Space *ground = builder->world->ground.space;
    if (!space_scan_triangles(ground, &builder->box, note_baked, builder, &(long){LONG_MAX}))
        return false;
    sort_numbers(builder);
    const uint32_t *numbers = builder->numbers.items;
    for (size_t i = 0; i < builder->numbers.count; i++)
        if ((i == 0 || numbers[i] != numbers[i - 1]) &&
            !add_triangle(builder->sector, ground->triangles.items[numbers[i]]))
            return false;
    return true;
}

static bool add_face(void *context, Solid solid)
{
    const Builder *builder = context;
    Triangle face = *solid.triangle;
    uint32_t blocks = face.flags & builder->blocks;
    face.flags = blocks | blocks << FACE_PIECE_SHIFT | builder->owner << FACE_OWNER_SHIFT |
                 (blocks & FACE_BLOCKS_MOVE ? face.flags & FACE_FLOOR : 0);
    if (builder->is_convex)
        face.flags |= vec3_dot(face.normal, vec3_sub(face.a, builder->middle)) > 0 ? FACE_OUTWARD
                                                                                   : FACE_INWARD;
    return !blocks || add_triangle(builder->sector, face);
}

static bool add_pieces(Builder *builder)
{
    const World *world = builder->world;
    FacetScan scan = {&builder->box,     level_floor_normal(world->level),
                      add_face,          builder,
                      &(long){LONG_MAX}, true};
    for (uint32_t i = 0; i < builder->sector->pieces.count; i++) {
        const Object *object = &world->objects.items[builder->sector->pieces.items[i].slot];
        builder->owner = i + 1;
        builder->blocks = object->spec.blocks & FACE_SOLID;
        for (size_t k = 0; k < object->spec.envelope.count; k++) {
            Convex shape = shape_place(&object->spec.envelope.items[k], &object->pose);
            builder->is_convex = shape.kind != SHAPE_MESH;
            builder->middle = convex_middle(&shape);
            if (!facets_of_convex(&scan, &shape))
                return false;
        }
    }
    return true;
}

static bool index_space(const World *world, Sector *sector, Box cells)
{
    Space *space = &sector->space;
    Error none;
    world_pause(world);
    space->grid = grid_build_over(space->triangles.items, space->triangles.count, cells, &none);
    if (!space->grid)
        return false;
    world_pause(world);
    grid_use_vectors(space->grid, world->ground.space->grid->vectors);
    if (!space_index(space, &none))
        return false;
    space->fields = world->ground.space->fields;
    sector->bytes = sizeof *sector + sector->pieces.count * (sizeof(Piece) + sizeof(Box)) +
                    space->triangles.capacity * sizeof(Triangle) +
                    space->triangles.count * BVH_BYTES + grid_size(space->grid).bytes +
                    space->floor_cache.size;
    return true;
}

Sector *sector_build(const World *world, Vec2 corner, long *effort)
{
    Box square = {vec2_at(corner, -ENDLESS),
                  vec2_at(vec2_add(corner, vec2(SECTOR_SIDE, SECTOR_SIDE)), ENDLESS)};
    Builder builder = {.world = world, .box = box_grown(square, SECTOR_REACH + TOUCH_DEPTH)};
    bool ok = broad_phase_scan(&world->near_objects, world->ground.number, &builder.box, note_piece,
                               &builder, &(long){LONG_MAX});
    if (ok && builder.numbers.count == 0)
        return (Sector *)&BARE;
    Sector *sector = builder.sector = ok ? calloc(1, sizeof *sector) : NULL;
    ok = sector && find_pieces(&builder) && add_baked(&builder) && add_pieces(&builder) &&
         index_space(world, sector, box_grown(square, SECTOR_BORDER));
    free(builder.numbers.items);
    *effort += ok ? (long)sector->space.triangles.count : MAX_SECTOR_TRIANGLES;
    if (!ok)
        sector_free(sector);
    return ok ? sector : NULL;
}

void sector_free(Sector *sector)
{
    if (!sector || sector == &BARE)
        return;
    sector->space.fields.items = NULL;
    sector->space.fields.count = 0;
    space_free(&sector->space);
    free(sector->pieces.items);
    free(sector->bounds);
    free(sector);
}
