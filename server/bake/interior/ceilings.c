/* Hangs ceilings over a building's floors, with holes where a floor or a ladder passes through. */
#include <limits.h>
#include <stdlib.h>

#include "bake/interior/layout.h"
#include "bake/interior/panels.h"
#include "geometry/polygon.h"

/* What is taken for the height of a walled room with no ceiling, in metres. */
#define USUAL_HEAD_ROOM 2.5
/* The hole for a climber: how far out from the ladder, and beyond its sides, in metres. */
#define HATCH_DEPTH 1.2
#define HATCH_MARGIN 0.4
/* The body that stairs must let by, in metres: a default one, with a little to spare. */
#define USUAL_BODY_HEIGHT 1.8
#define USUAL_BODY_WIDTH 0.82
#define SPARE_HEAD_ROOM 0.02
/* The steepest flight of steps that is allowed for, as rise over run. */
#define STEEPEST_FLIGHT 1.6

/* The points for which dot(normal, point) is at most `limit`. */
typedef struct {
    Vec3 normal;
    double limit;
} HalfSpace;

#define HOLE_SIDES 5

typedef ARRAY(Polygon) Polygons;

typedef struct {
    Layout *layout;
    const Triangle *floor;
    double height;
    Polygons parts, spare;
} Ceiling;

static double ground_over(const Layout *layout, double height)
{
    return (height < -HALF_STOREY ? lesser(layout->ground, 0) : layout->ground) - UNDER_FLOOR;
}

typedef struct {
    double highest, limit;
} Treads;

static bool note_tread(void *context, const Triangle *other)
{
    Treads *treads = context;
    Box box = triangle_bounds(other);
    if (other->flags & FACE_FLOOR && box.max.y - box.min.y < BESIDE && box.max.y <= treads->limit)
        treads->highest = greater(treads->highest, box.max.y);
    return true;
}

/* How far above a stair the feet of a body may be, whose head is partly over it. */
static double stair_rise(const Layout *layout, const Triangle *stair)
{
    Box box = triangle_bounds(stair);
    if (box.max.y - box.min.y >= BESIDE)
        return USUAL_BODY_WIDTH * vec2_length(vec2_of(stair->normal)) / stair->normal.y;
    Treads treads = {box.max.y, box.max.y + USUAL_BODY_WIDTH * STEEPEST_FLIGHT};
    Box near = box_grown(box, USUAL_BODY_WIDTH);
    near.max.y = treads.limit;
    space_scan(&layout->mesh, &near, note_tread, &treads, &(long){LONG_MAX});
    return treads.highest - box.max.y;
}

/* A cylinder needs more head room on stairs than a person does. Where the tag gives enough for the
 * person, the ceiling hangs high enough for the cylinder. */
static double tagged_head_room(const Layout *layout, uint32_t face)
{
    const Surface *tags = &layout->faces.items[face].tags;
    const Triangle *triangle = &layout->mesh.triangles.items[face];
    if (tags->walkway != WALKWAY_STAIRS || tags->ceiling < USUAL_BODY_HEIGHT ||
        triangle->normal.y < UPRIGHT)
        return tags->ceiling;
    return greater(tags->ceiling,
                   USUAL_BODY_HEIGHT + SPARE_HEAD_ROOM + stair_rise(layout, triangle));
}

double layout_head_room(const Layout *layout, uint32_t face)
{
    const Face *own = &layout->faces.items[face];
    double top = triangle_bounds(&layout->mesh.triangles.items[face]).max.y;
    double room = tagged_head_room(layout, face);
    return own->is_cellar ? lesser(room, layout->ground - 2 * UNDER_FLOOR - top) : room;
}

double layout_lid(const Layout *layout, uint32_t face)
{
    double top = triangle_bounds(&layout->mesh.triangles.items[face]).max.y;
    double head_room = layout_head_room(layout, face);
    return head_room > 0 ? top + head_room : ground_over(layout, top);
}

Box layout_extent(const Layout *layout)
{
    bool has_wall = false;
    for (size_t i = 0; i < layout->drawn_stretches; i++)
        has_wall |= stretch_is_wall(&layout->stretches.items[i]);
    Box box = layout->mesh.bounds;
    for (uint32_t face = 0; face < layout->faces.count; face++) {
        const Triangle *triangle = &layout->mesh.triangles.items[face];
        double room = layout_head_room(layout, face);
        if (room == 0 && has_wall)
            room = USUAL_HEAD_ROOM;
        if (triangle->flags & FACE_FLOOR)
            box.max.y = greater(box.max.y, triangle_bounds(triangle).max.y + room);
    }
    for (size_t i = 0; i < layout->model->elevators.count; i++) {
        const Elevator *elevator = &layout->model->elevators.items[i];
        for (size_t k = 0; k < elevator->stops.count; k++) {
            Vec3 at = vec2_at(vec2_of(elevator->origin), elevator->stops.items[k].height);
            box = box_with(box_with(box, vec3_add(at, elevator->car.bounds.min)),
                           vec3_add(at, elevator->car.bounds.max));
        }
    }
    return box;
}

static void split(const Polygon *whole, HalfSpace side, Polygon *inside, Polygon *outside)
{
    inside->count = outside->count = 0;
    for (int i = 0; i < whole->count; i++) {
        Vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double a = vec3_dot(side.normal, from) - side.limit;
        double b = vec3_dot(side.normal, to) - side.limit;
        a = fabs(a) < 1e-7 ? 0 : a;
        b = fabs(b) < 1e-7 ? 0 : b;
        if (a <= 0)
            polygon_add(inside, from);
        if (a >= 0)
            polygon_add(outside, from);
        if (a * b < 0) {
            polygon_add(inside, vec3_lerp(from, to, a / (a - b)));
            polygon_add(outside, vec3_lerp(from, to, a / (a - b)));
        }
    }
}

/* Parts are kept as triangles, so that they never run out of corners. */
static bool keep(Polygons *parts, const Polygon *part)
{
    for (int i = 2; i < part->count; i++)
        if (!ARRAY_PUSH(parts,
                        (Polygon){3, {part->corners[0], part->corners[i - 1], part->corners[i]}}))
            return false;
    return true;
}

static bool cut_hole(Ceiling *ceiling, const HalfSpace hole[HOLE_SIDES], bool *was_cut)
{
    ceiling->spare.count = 0;
    for (size_t i = 0; i < ceiling->parts.count; i++) {
        Polygon rest = ceiling->parts.items[i], inside, outside[HOLE_SIDES];
        for (int k = 0; k < HOLE_SIDES; k++) {
            split(&rest, hole[k], &inside, &outside[k]);
            rest = inside;
        }
        *was_cut |= rest.count >= 3;
        if (rest.count < 3 && !keep(&ceiling->spare, &ceiling->parts.items[i]))
            return false;
        for (int k = 0; rest.count >= 3 && k < HOLE_SIDES; k++)
            if (!keep(&ceiling->spare, &outside[k]))
                return false;
    }
    Polygons parts = ceiling->parts;
    ceiling->parts = ceiling->spare;
    ceiling->spare = parts;
    return true;
}

static HalfSpace left_of(Vec3 from, Vec3 to)
{
    Vec3 out = vec2_at(right_of(from, to), 0);
    return (HalfSpace){out, vec3_dot(out, from)};
}

/* Furniture leaves the ceiling as it is. */
static bool cut_floor(void *context, const Triangle *other)
{
    Ceiling *ceiling = context;
    if (!(other->flags & FACE_FLOOR) || other == ceiling->floor)
        return true;
    double least =
        other->flags & FACE_WALKWAY ? BESIDE : lesser(FURNITURE_HEIGHT, ceiling->height / 2);
    Vec3 up = vec3_scale(other->normal, 1 / other->normal.y);
    double level = vec3_dot(up, other->a);
    HalfSpace hole[] = {{vec3_scale(up, -1), UNDER_FLOOR - level},
                        {up, level + ceiling->height - least},
                        left_of(other->a, other->b),
                        left_of(other->b, other->c),
                        left_of(other->c, other->a)};
    return cut_hole(ceiling, hole, &(bool){false});
}

/* The hatch is lined up to the ladder's top, so that nobody climbs onto the ceiling. */
static bool cut_hatch(Ceiling *ceiling, const Ladder *ladder)
{
    double floor = plane_height(ceiling->floor, ladder->foot), height = floor + ceiling->height;
    if (height <= ladder->foot.y || floor > ladder->top.y - BESIDE)
        return true;
    Vec3 out = vec2_at(ladder->out, 0);
    Vec3 side = vec3_scale(vec3(out.z, 0, -out.x), ladder->half_width + HATCH_MARGIN);
    Vec3 front = vec3_add(ladder->foot, vec3_scale(out, HATCH_DEPTH));
    Vec3 ring[] = {vec3_sub(ladder->top, side), vec3_sub(front, side), vec3_add(front, side),
                   vec3_add(ladder->top, side)};
    HalfSpace hole[HOLE_SIDES] = {{{0, 1, 0}, ladder->top.y + UNDER_FLOOR}};
    for (int i = 0; i < 4; i++)
        hole[i + 1] = left_of(ring[i], ring[(i + 1) % 4]);
    bool was_cut = false, ok = cut_hole(ceiling, hole, &was_cut);
    double top = ladder->top.y - UNDER_FLOOR;
    for (int i = 0; ok && was_cut && i < 4; i++)
        ok = wall_add_panel(&ceiling->layout->model->space, ring[i], ring[(i + 1) % 4],
                            (Heights){height, height}, (Heights){top, top},
                            FACE_UNSEEN | FACE_SOLID);
    return ok;
}

/* A ceiling is open where a car's floor passes through it. */
static bool cut_shaft(Ceiling *ceiling, const Elevator *elevator)
{
    double top = elevator->stops.items[elevator->stops.count - 1].height;
    bool ok = true;
    for (size_t i = 0; ok && i < elevator->car.footprint.triangles.count; i++) {
        const Triangle *piece = &elevator->car.footprint.triangles.items[i];
        HalfSpace hole[HOLE_SIDES] = {{{0, 1, 0}, top + UNDER_FLOOR},
                                      {{0, -1, 0}, -elevator->stops.items[0].height}};
        for (int k = 0; k < 3; k++)
            hole[k + 2] = left_of(vec3_add(corner_of(piece, k), elevator->origin),
                                  vec3_add(corner_of(piece, k + 1), elevator->origin));
        ok = cut_hole(ceiling, hole, &(bool){false});
    }
    return ok;
}

static bool hang(Ceiling *ceiling)
{
    Model *model = ceiling->layout->model;
    Polygon whole;
    polygon_of(&whole, ceiling->floor);
    for (int i = 0; i < 3; i++)
        whole.corners[i].y += ceiling->height;
    Box box = triangle_bounds(ceiling->floor);
    box.max.y += ceiling->height + UNDER_FLOOR;
    ceiling->parts.count = 0;
    bool ok = keep(&ceiling->parts, &whole) &&
              space_scan(&ceiling->layout->mesh, &box, cut_floor, ceiling, &(long){LONG_MAX});
    for (size_t i = 0; ok && i < model->ladders.count; i++)
        ok = cut_hatch(ceiling, &model->ladders.items[i]);
    for (size_t i = 0; ok && i < model->elevators.count; i++)
        ok = cut_shaft(ceiling, &model->elevators.items[i]);
    for (size_t i = 0; ok && i < ceiling->parts.count; i++) {
        const Vec3 *c = ceiling->parts.items[i].corners;
        Triangle triangle;
        if (!triangle_make(&triangle, c[0], c[1], c[2]))
            continue;
        triangle.flags = FACE_UNSEEN | FACE_SOLID;
        ok = ARRAY_PUSH(&model->space.triangles, triangle);
    }
    return ok;
}

bool ceilings_hang(Layout *layout)
{
    Ceiling ceiling = {.layout = layout};
    bool ok = true;
    for (uint32_t face = 0; ok && face < layout->faces.count; face++) {
        ceiling.floor = &layout->mesh.triangles.items[face];
        ceiling.height = layout_head_room(layout, face);
        if (ceiling.height > 0 && ceiling.floor->normal.y >= UPRIGHT &&
            !layout_is_ladder(layout, face))
            ok = hang(&ceiling);
    }
    free(ceiling.parts.items);
    free(ceiling.spare.items);
    return ok || FAIL_MEMORY(layout->error);
}
