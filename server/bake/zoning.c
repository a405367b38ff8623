#include "bake/zoning.h"

#include <limits.h>

#include "bake/ground/landscape.h"

/* Lines that come this near touch, in metres. */
#define TOUCH 1e-6

typedef struct {
    const Zone *zone;
    Box bounds;
    Vec2 place; /* of the fault */
} Trial;

static bool fail_at(const Level *level, const char *why, Vec2 place, Error *error)
{
    place = level_plan_across(level, place);
    return FAIL(error, ERROR_INVALID, "%s at (%g, %g)", why, place.x + 0.0, place.z + 0.0);
}

static Vec2 corner(const Zone *zone, size_t index)
{
    return zone->outline.items[index % zone->outline.count];
}

static bool touches(Vec2 point, Vec2 from, Vec2 to, Vec2 *place)
{
    Vec2 along = vec2_sub(to, from), off = vec2_sub(point, from);
    double part = clamp(vec2_dot(off, along) / greater(vec2_dot(along, along), 1e-30), 0, 1);
    *place = point;
    return vec2_length(vec2_sub(off, vec2_scale(along, part))) < TOUCH;
}

static bool lines_meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d, Vec2 *place)
{
    if (touches(a, c, d, place) || touches(b, c, d, place) || touches(c, a, b, place) ||
        touches(d, a, b, place))
        return true;
    Vec2 first = vec2_sub(b, a), second = vec2_sub(d, c), off = vec2_sub(c, a);
    double turn = vec2_cross(first, second);
    if (fabs(turn) < TOUCH * TOUCH * vec2_length(first) * vec2_length(second) || turn == 0)
        return false;
    double s = vec2_cross(off, second) / turn, t = vec2_cross(off, first) / turn;
    *place = vec2_add(a, vec2_scale(first, s));
    return s > 0 && s < 1 && t > 0 && t < 1;
}

static bool meets_itself(const Zone *zone, Vec2 *place)
{
    size_t count = zone->outline.count;
    for (size_t i = 0; i < count; i++) {
        Vec2 a = corner(zone, i), b = corner(zone, i + 1);
        if (touches(corner(zone, i + 2), a, b, place) || touches(a, b, corner(zone, i + 2), place))
            return true;
        for (size_t k = i + 2; k < count - (i == 0); k++)
            if (lines_meet(a, b, corner(zone, k), corner(zone, k + 1), place))
                return true;
    }
    return false;
}

/* Whether any of a line is in the zone or on its outline. */
static bool enters(Trial *trial, Vec3 from, Vec3 to)
{
    Box box = box_between(from, to);
    if (!box_overlaps(&box, &trial->bounds))
        return false;
    bool inside = false;
    for (size_t i = 0; i < trial->zone->outline.count; i++) {
        Vec2 a = corner(trial->zone, i), b = corner(trial->zone, i + 1);
        if (lines_meet(a, b, vec2_of(from), vec2_of(to), &trial->place))
            return true;
        inside ^= (a.z > from.z) != (b.z > from.z) &&
                  from.x < a.x + (b.x - a.x) * (from.z - a.z) / (b.z - a.z);
    }
    trial->place = vec2_of(from);
    return inside;
}

static bool is_floor_or_outside(void *context, const Triangle *t)
{
    return (t->flags & FACE_FLOOR) || !(enters(context, t->a, t->b) ||
                                        enters(context, t->b, t->c) || enters(context, t->c, t->a));
}

static bool border_enters(Trial *trial, const Plan *plan)
{
    const Surface *surface = &plan->surfaces.items[trial->zone->surface - 1];
    for (uint32_t i = 0; i < surface->chain_count; i++) {
        const Chain *chain = &plan->chains.items[surface->first_chain + i];
        const Segment *segments = &plan->segments.items[chain->first_segment];
        for (uint32_t k = 0; k < chain->segment_count; k++)
            if (enters(trial, segments[k].from, segments[k].to))
                return true;
    }
    return false;
}

bool zone_settle(Zone *zone, const Level *level, Error *error)
{
    static const char STEEP[] = "it takes in ground that is too steep to walk";
    const Space *ground = &level->ground;
    Trial trial = {.zone = zone, .bounds = box_empty()};
    if (zone->outline.count < 3)
        return FAIL(error, ERROR_INVALID, "its outline has fewer than 3 different points");
    if (meets_itself(zone, &trial.place))
        return fail_at(level, "its outline crosses or touches itself", trial.place, error);
    for (size_t i = 0; i < zone->outline.count; i++) {
        Vec3 top = vec2_at(corner(zone, i), MAX_COORDINATE);
        Triangle face;
        if (!ground_nearest(ground, top, FACE_LANDSCAPE, &face, &(double){0}))
            return fail_at(level, "it lies outside the landscape", vec2_of(top), error);
        if (!face.surface)
            return fail_at(level, face.flags & FACE_FLOOR ? "it is on too small a floor" : STEEP,
                           vec2_of(top), error);
        zone->surface = face.surface;
        trial.bounds = box_with(box_with(trial.bounds, top), vec2_at(vec2_of(top), -top.y));
    }
    trial.bounds = box_grown(trial.bounds, TOUCH);
    /* The chains of a rugged field are not exact, but its faces are. */
    for (size_t i = 0; i < ground->fields.count; i++) {
        Box box = trial.bounds, own = ground->plan.surfaces.items[zone->surface - 1].bounds;
        box.min.y = own.min.y;
        box.max.y = own.max.y;
        if (!field_scan(&ground->fields.items[i], &box, SPLIT_OWN, is_floor_or_outside, &trial,
                        &(long){LONG_MAX}))
            return fail_at(level, STEEP, trial.place, error);
    }
    return !border_enters(&trial, &ground->plan) ||
           fail_at(level, "it must lie strictly inside one landscape surface, but meets its edge",
                   trial.place, error);
}
