/* Hangs ceilings over a building's floors, with holes where a floor or a ladder passes through. */
#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"
#include "bake/interior/panels.h"
#include "geometry/measures.h"
#include "geometry/polygon.h"

/* The hole for a climber: how far out from the ladder, and beyond its sides, in metres. */
#define HATCH_DEPTH 1.2
#define HATCH_MARGIN 0.4

/* The points for which dot(normal, point) is at most `limit`. */
typedef struct {
    Vec3 normal;
    double limit;
} HalfSpace;

#define HOLE_SIDES 5
/* Of the ceiling over one triangle. Among many, no cut is made twice or doubles a part. */
#define MANY_PARTS 1024
#define MAX_PARTS 200000

typedef ARRAY(Polygon) Polygons;

typedef struct {
    Layout *layout;
    const Triangle *floor;
    double height;
    Polygons parts, spare;
    const Triangle **last_cut; /* for each face, the floor whose ceiling it last cut */
} Ceiling;

static double beyond(HalfSpace side, Vec3 point)
{
    double distance = vec3_dot(side.normal, point) - side.limit;
    return fabs(distance) < 1e-7 ? 0 : distance;
}

static void split(const Polygon *whole, HalfSpace side, Polygon *inside, Polygon *outside)
{
    inside->count = outside->count = 0;
    for (int i = 0; i < whole->count; i++) {
        Vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double a = beyond(side, from), b = beyond(side, to);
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

/* Such a part falls on both sides of the cut, so with every cut there could be twice as many. */
static bool lies_in(const Polygon *part, HalfSpace side)
{
    for (int i = 0; i < part->count; i++)
        if (beyond(side, part->corners[i]) != 0)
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
            if (ceiling->parts.count >= MANY_PARTS && lies_in(&rest, hole[k]))
                inside.count = 0;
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
    return ceiling->parts.count <= MAX_PARTS;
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
    /* A scan meets a long face in each of its cells. */
    const Triangle **last = &ceiling->last_cut[other - ceiling->layout->mesh.triangles.items];
    if (*last == ceiling->floor && ceiling->parts.count >= MANY_PARTS)
        return true;
    *last = ceiling->floor;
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
              space_scan_all(&ceiling->layout->mesh, &box, cut_floor, ceiling);
    for (size_t i = 0; ok && i < model->ladders.count; i++)
        ok = cut_hatch(ceiling, &model->ladders.items[i]);
    for (size_t i = 0; ok && i < model->elevators.count; i++)
        ok = cut_shaft(ceiling, &model->elevators.items[i]);
    for (size_t i = 0; ok && i < ceiling->parts.count; i++) {
        const Vec3 *c = ceiling->parts.items[i].corners;
        ok = draft_add_face(&model->space, c[0], c[1], c[2], FACE_UNSEEN | FACE_SOLID);
    }
    return ok;
}

bool ceilings_hang(Layout *layout)
{
    Ceiling ceiling = {.layout = layout,
                       .last_cut = calloc(layout->mesh.triangles.count + 1, sizeof(Triangle *))};
    bool ok = ceiling.last_cut != NULL;
    for (uint32_t face = 0; ok && face < layout->faces.count; face++) {
        ceiling.floor = &layout->mesh.triangles.items[face];
        ceiling.height = layout_head_room(layout, face);
        if (ceiling.height > 0 && ceiling.floor->normal.y >= UPRIGHT &&
            !layout_is_ladder(layout, face))
            ok = hang(&ceiling);
    }
    free(ceiling.parts.items);
    free(ceiling.spare.items);
    free((void *)ceiling.last_cut);
    if (ceiling.parts.count > MAX_PARTS)
        return FAIL(layout->error, ERROR_LIMIT,
                    "the floors that pass through one ceiling cut it into more than %d pieces",
                    MAX_PARTS);
    return ok || FAIL_MEMORY(layout->error);
}
