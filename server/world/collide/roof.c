#include "world/collide/roof.h"

#include <limits.h>

#include "geometry/convex.h"
#include "geometry/polygon.h"
#include "world/collide/cutout.h"
#include "world/collide/footprint.h"

/* The roof is at least this far above the land that the building is cut from, in metres. Below the
 * land it would be a way under the world. */
#define ABOVE_LAND 1.0

typedef struct {
    Box box;
    double top;
} Highest;

static bool note_land(void *context, const Triangle *triangle)
{
    Highest *highest = context;
    const Box *box = &highest->box;
    Polygon whole, strip, part;
    polygon_of(&whole, triangle);
    if ((triangle->flags & (FACE_FLOOR | FACE_LANDSCAPE)) &&
        polygon_clip(&whole, AXIS_X, box->min.x, box->max.x, &strip) &&
        polygon_clip(&strip, AXIS_Z, box->min.z, box->max.z, &part))
        highest->top = greater(highest->top, polygon_bounds(&part).max.y);
    return true;
}

/* Outer walls block sight up to the top of the exterior, which is stored nowhere else. */
static bool note_exterior(void *context, const Triangle *triangle)
{
    Highest *highest = context;
    if ((triangle->flags & FACE_OUTER) && (triangle->flags & FACE_BLOCKS_SIGHT))
        highest->top = greater(highest->top, triangle_bounds(triangle).max.y);
    return true;
}

static Box column_of(Box box)
{
    box.min.y = -ENDLESS;
    box.max.y = ENDLESS;
    return box;
}

static double highest_in(const Space *space, Box plan, SpaceVisitor *note)
{
    Highest highest = {column_of(plan), -INFINITY};
    space_scan(space, &highest.box, note, &highest, &(long){LONG_MAX});
    return highest.top;
}

/* Stairs seldom have a ceiling of their own, even indoors. */
static bool is_under_the_sky(const Surface *surface)
{
    return surface->ceiling == 0 && surface->walkway == WALKWAY_NONE;
}

double roof_height(const Frame *building)
{
    const Model *model = building->model;
    double top = -INFINITY;
    for (size_t i = 0; i < model->outline.count && top == -INFINITY; i++) {
        Vec3 corner = model->outline.items[i].from;
        top = highest_in(&model->space, box_grown((Box){corner, corner}, SKIN), note_exterior);
    }
    top = greater(top, model->bounds.max.y);
    top = greater(top, envelope_bounds(&model->envelope, &POSE_IDENTITY).max.y);
    for (size_t i = 0; i < model->space.plan.surfaces.count; i++) {
        const Surface *surface = &model->space.plan.surfaces.items[i];
        if (is_under_the_sky(surface))
            top = greater(top, surface->bounds.max.y + WALL_HEIGHT);
    }
    double land = highest_in(building->parent->space,
                             pose_box(&building->local, model->footprint.bounds), note_land);
    return greater(top, land + ABOVE_LAND - building->local.origin.y);
}

typedef struct {
    const Frame *building;
    Box column;
    SpaceVisitor *visit;
    void *context;
    long *work;
    Vec3 shift;   /* of the triangles that are being covered */
    double above; /* only an open floor that is higher makes a hole over them */
    Cutout holes;
    bool has_holes; /* there is an open floor somewhere in the column */
} Roofing;

static bool is_open(const Roofing *roofing, const Triangle *floor)
{
    return is_under_the_sky(&roofing->building->space->plan.surfaces.items[floor->surface - 1]);
}

static bool is_floor(const Triangle *triangle)
{
    return (triangle->flags & FACE_FLOOR) && triangle->surface != 0;
}

static bool add_hole(void *context, const Triangle *triangle)
{
    Roofing *roofing = context;
    if (!is_floor(triangle) || !is_open(roofing, triangle))
        return true;
    roofing->has_holes = true;
    return triangle_bounds(triangle).max.y <= roofing->above ||
           cutout_add_piece(&roofing->holes, triangle, &POSE_IDENTITY);
}

static bool find_holes(Roofing *roofing, double above)
{
    roofing->above = above;
    roofing->holes.count = 0;
    return space_scan(roofing->building->space, &roofing->column, add_hole, roofing, roofing->work);
}

static bool cover(void *context, const Triangle *below)
{
    Roofing *roofing = context;
    double height = roofing->building->roof;
    Triangle piece = *below;
    piece.a = vec2_at(vec2_of(vec3_add(below->a, roofing->shift)), height);
    piece.b = vec2_at(vec2_of(vec3_add(below->b, roofing->shift)), height);
    piece.c = vec2_at(vec2_of(vec3_add(below->c, roofing->shift)), height);
    piece.normal = vec3(0, 1, 0);
    piece.lean = 0;
    piece.surface = 0;
    piece.flags = FACE_FLOOR | FACE_BLOCKS_MOVE;
    return roofing->holes.count == 0
               ? roofing->visit(roofing->context, &piece)
               : cutout_show(&roofing->holes, &piece, roofing->visit, roofing->context);
}

/* A room may overhang the footprint, or lie over an open floor. A cellar is under the land. */
static bool cover_room(void *context, const Triangle *triangle)
{
    Roofing *roofing = context;
    if (!is_floor(triangle) || is_open(roofing, triangle))
        return true;
    double height = triangle_bounds(triangle).max.y;
    return height <= 0 ||
           ((!roofing->has_holes || find_holes(roofing, height)) && cover(roofing, triangle));
}

static bool cover_plan(Roofing *roofing, const Model *model, Vec3 origin)
{
    Box near = {vec3_sub(roofing->column.min, origin), vec3_sub(roofing->column.max, origin)};
    roofing->shift = origin;
    return space_scan(&model->footprint, &near, cover, roofing, roofing->work);
}

bool roof_scan(const Frame *building, const Box *box, SpaceVisitor *visit, void *context,
               long *work)
{
    if (box->min.y > building->roof || box->max.y < building->roof)
        return true;
    const Model *model = building->model;
    Roofing roofing = {
        building, column_of(*box), visit, context, work, .holes = {.box = *box, .work = work}};
    for (size_t i = 0; i < model->elevators.count; i++)
        if (!cover_plan(&roofing, &model->elevators.items[i].car, model->elevators.items[i].origin))
            return false;
    return find_holes(&roofing, -INFINITY) && cover_plan(&roofing, model, vec3(0, 0, 0)) &&
           space_scan(building->space, &roofing.column, cover_room, &roofing, work);
}
