#include "world/mode/object_ladder.h"

#include "world/mode/modes.h"

/* What is this far from a ladder's side is what it leans on, in metres. */
#define BACKING 0.2

Rungs rungs_of(const Object *object)
{
    Box own = envelope_bounds(&object->spec.envelope, &POSE_IDENTITY);
    Vec3 half = vec3_scale(vec3_sub(own.max, own.min), 0.5);
    const Pose *pose = &object->pose;
    Extent axes[3] = {{pose->x, half.x}, {pose->y, half.y}, {pose->z, half.z}};
    int up = 0;
    for (int i = 1; i < 3; i++)
        up = fabs(axes[i].way.y) > fabs(axes[up].way.y) ? i : up;
    axes[up].way = vec3_scale(axes[up].way, axes[up].way.y < 0 ? -1 : 1);
    Extent a = axes[(up + 1) % 3], b = axes[(up + 2) % 3];
    return (Rungs){pose_apply(pose, vec3_lerp(own.min, own.max, 0.5)), axes[up],
                   a.half <= b.half ? a : b, a.half <= b.half ? b : a};
}

static Vec2 level_way(Extent axis)
{
    return vec2_scale(vec2_of(axis.way), 1 / vec2_length(vec2_of(axis.way)));
}

/* 1 or -1 if only that side of an axis is open along the ladder's upper half, and otherwise 0. */
static int open_side(Trace *trace, const Rungs *rungs, Extent axis)
{
    Vec3 top = vec3_add(rungs->middle, vec3_scale(rungs->up.way, rungs->up.half));
    int open = 0;
    for (int side = -1; side <= 1; side += 2) {
        Vec2 beside = vec2_scale(level_way(axis), side * (axis.half + BACKING));
        Sweep column = {.from = vec2_add(vec2_of(top), beside),
                        .radius = BACKING,
                        .low = rungs->middle.y,
                        .high = top.y};
        open += probe_touches(trace, &column, &(Obstacle){0}) ? 0 : side;
    }
    return open;
}

static bool is_in_sight(Trace *trace, const Rungs *rungs, Vec3 centre)
{
    Vec3 apart = vec3_sub(centre, rungs->middle), nearest = rungs->middle;
    const Extent axes[] = {rungs->up, rungs->thin, rungs->wide};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double inner = greater(axes[i].half - 0.01, 0);
        nearest = vec3_add(
            nearest, vec3_scale(axes[i].way, clamp(vec3_dot(apart, axes[i].way), -inner, inner)));
    }
    return !probe_line(trace, centre, vec2_at(vec2_of(nearest), centre.y));
}

bool object_ladder(const Draft *draft, const Object *object, Ladder *ladder)
{
    const Profile *profile = draft->profile;
    Vec3 feet = draft->move.feet;
    Trace trace = draft_sight(draft);
    Rungs rungs = rungs_of(object);
    int open = open_side(&trace, &rungs, rungs.thin);
    /* A volume that is as deep as it is wide may lean on either side. */
    if (open == 0 && rungs.wide.half < 2 * rungs.thin.half &&
        (open = open_side(&trace, &rungs, rungs.wide)) != 0)
        rungs = (Rungs){rungs.middle, rungs.up, rungs.wide, rungs.thin};
    Vec3 rise = vec3_scale(rungs.up.way, rungs.up.half), top = vec3_add(rungs.middle, rise);
    Vec2 out = level_way(rungs.thin);
    double share = clamp((feet.y - rungs.middle.y) / rise.y, -1, 1),
           offset = vec2_dot(
               vec2_of(vec3_sub(feet, vec3_add(rungs.middle, vec3_scale(rise, share)))), out),
           depth = rungs.thin.half;
    bool is_behind = open * offset < -depth && feet.y < top.y - profile->settings.height;
    double side = open != 0 && !is_behind ? open : offset < 0 ? -1 : 1;
    out = vec2_scale(out, side);
    /* Its face is wherever within it the body's front is. */
    Vec3 face = vec2_at(vec2_scale(out, clamp(side * offset - profile->rim, -depth, depth)), 0);
    *ladder = (Ladder){vec3_add(vec3_sub(rungs.middle, rise), face), vec3_add(top, face), out,
                       rungs.wide.half + LADDER_ARM, 0};
    return is_in_sight(&trace, &rungs, vec3_raised(feet, profile->settings.height / 2));
}
