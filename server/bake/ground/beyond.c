#include "bake/ground/beyond.h"

#include "bake/draft.h"

/* A wall this near a border, on either side, stands on it. All of these are in metres. */
#define WALL_REACH 0.05
/* Floors that differ by less than this are at the same height. */
#define FLUSH 0.02

/* How far out a floor is looked for: at once, across a crack, and past a bevel. */
static const double REACHES[] = {0.01, 0.05, 0.1, 0.2};
#define REACH_COUNT COUNT_OF(REACHES)

typedef struct {
    uint32_t surface; /* the best floor within a step, or 0 */
    bool underside;
    double rise;
    bool is_walled; /* something higher than a step comes first */
    bool is_filled; /* any face is there within a step */
} Spot;

typedef struct {
    const Plan *plan;
    Vec3 point, outward;
    Spot spots[REACH_COUNT];
    bool slope_rises;
} Probe;

/* A top beats an underside and then the highest wins, whatever the order of the scan. */
static bool is_better(const Spot *found, const Spot *best)
{
    if (!best->surface || found->underside != best->underside)
        return !best->surface || best->underside;
    return found->rise != best->rise ? found->rise > best->rise : found->surface < best->surface;
}

static void examine_spot(Probe *probe, size_t index, const Triangle *triangle)
{
    Spot *spot = &probe->spots[index];
    Vec3 place = vec3_add(probe->point, vec3_scale(probe->outward, REACHES[index]));
    double height;
    if (!triangle_height_at(triangle, vec2_of(place), &height) ||
        fabs(height - place.y) > USUAL_STEP)
        return;
    spot->is_filled = true;
    if (!triangle->surface) {
        probe->slope_rises |= index == 0 && height > place.y;
        return;
    }
    Spot found = {triangle->surface, probe->plan->surfaces.items[triangle->surface - 1].underside,
                  height - place.y, spot->is_walled, true};
    if (is_better(&found, spot))
        *spot = found;
}

static bool examine(void *context, const Triangle *triangle)
{
    Probe *probe = context;
    if (!(triangle->flags & FACE_BLOCKS_MOVE))
        return true;
    Vec3 from =
        vec3_raised(vec3_sub(probe->point, vec3_scale(probe->outward, WALL_REACH)), USUAL_STEP);
    double length = WALL_REACH + REACHES[REACH_COUNT - 1], fraction, wall = INFINITY;
    if (triangle_ray(triangle, from, vec3_scale(probe->outward, length), &fraction))
        wall = fraction * length - WALL_REACH;
    for (size_t i = 0; i < REACH_COUNT; i++) {
        probe->spots[i].is_walled |= wall <= greater(REACHES[i], WALL_REACH);
        examine_spot(probe, i, triangle);
    }
    return true;
}

Beyond look_beyond(const Space *space, const Border *border, double part)
{
    Vec2 along = vec2_of(vec3_sub(border->to, border->from));
    along = vec2_scale(along, 1 / greater(vec2_length(along), 1e-12));
    Probe probe = {.plan = &space->plan,
                   .point = vec3_lerp(border->from, border->to, part),
                   .outward = vec3(-along.z, 0, along.x)};
    Vec3 near = vec3_sub(probe.point, vec3_scale(probe.outward, WALL_REACH));
    Vec3 far = vec3_add(probe.point, vec3_scale(probe.outward, REACHES[REACH_COUNT - 1]));
    Box box = box_between(vec3_raised(near, -USUAL_STEP), vec3_raised(far, USUAL_STEP));
    space_scan_all(space, &box, examine, &probe);

    bool from_below = space->plan.surfaces.items[border->surface - 1].underside;
    for (size_t i = 0; i < REACH_COUNT; i++) {
        const Spot *spot = &probe.spots[i];
        if (spot->is_walled)
            return (Beyond){.kind = SEGMENT_WALL};
        /* Under a rising slope lies its own underside, which is no way on. */
        if (!spot->surface || (probe.slope_rises && spot->rise < FLUSH))
            continue;
        bool is_crack = !probe.spots[0].is_filled && fabs(spot->rise) < FLUSH && !from_below &&
                        !spot->underside && spot->surface != border->surface;
        return (Beyond){SEGMENT_PORTAL, spot->surface, is_crack};
    }
    return (Beyond){.kind = probe.slope_rises ? SEGMENT_WALL : SEGMENT_LEDGE};
}
