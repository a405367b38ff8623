#include "space/footprint.h"

#include <limits.h>

/* In metres: above the rounding of a model's corners in a file of floats. */
#define TOUCH 1e-4

/* A triangle in the plan, or a segment if two corners are the same. */
typedef struct {
    Vec2 corners[3];
} Patch;

static Patch patch_at(const Triangle *triangle, const Pose *pose)
{
    return (Patch){{vec2_of(pose_apply(pose, triangle->a)), vec2_of(pose_apply(pose, triangle->b)),
                    vec2_of(pose_apply(pose, triangle->c))}};
}

/* The least and the greatest distance to one side of a line, as x and z. */
static Vec2 shadow(const Patch *patch, Vec2 from, Vec2 along)
{
    Vec2 range = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        double side = vec2_cross(along, vec2_sub(patch->corners[i], from));
        range = vec2(lesser(range.x, side), greater(range.z, side));
    }
    return range;
}

static bool has_parting_edge(const Patch *patch, const Patch *other)
{
    for (int i = 0; i < 3; i++) {
        Vec2 from = patch->corners[i], along = vec2_sub(patch->corners[(i + 1) % 3], from);
        Vec2 own = shadow(patch, from, along), others = shadow(other, from, along);
        double slack = TOUCH * vec2_length(along);
        if (slack > 0 && (own.z <= others.x + slack || others.z <= own.x + slack))
            return true;
    }
    return false;
}

static bool patches_meet(const Patch *a, const Patch *b)
{
    return !has_parting_edge(a, b) && !has_parting_edge(b, a);
}

/* With no edge through it, a patch is on the same side of the outline as its middle. */
static bool patch_within(const Patch *patch, const Zone *zone)
{
    const Vec2 *corners = patch->corners;
    Vec2 middle = vec2_scale(vec2_add(vec2_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    bool inside = false;
    for (size_t i = 0, count = zone->outline.count; i < count; i++) {
        Vec2 from = zone->outline.items[i], to = zone->outline.items[(i + 1) % count];
        if (patches_meet(&(Patch){{from, to, to}}, patch))
            return false;
        if ((from.z > middle.z) != (to.z > middle.z))
            inside ^= middle.x < from.x + (to.x - from.x) * (middle.z - from.z) / (to.z - from.z);
    }
    return inside;
}

bool footprint_within(const Model *model, const Pose *pose, const Zone *zone)
{
    for (size_t i = 0; i < model->footprint.triangles.count; i++) {
        Patch patch = patch_at(&model->footprint.triangles.items[i], pose);
        if (!patch_within(&patch, zone))
            return false;
    }
    return true;
}

static bool is_apart(void *context, const Triangle *triangle)
{
    Patch patch = {{vec2_of(triangle->a), vec2_of(triangle->b), vec2_of(triangle->c)}};
    return !patches_meet(&patch, context);
}

bool footprints_overlap(const Model *a, const Pose *pose_a, const Model *b, const Pose *pose_b)
{
    Pose inverse = pose_inverse(pose_b), a_in_b = pose_compose(&inverse, pose_a);
    for (size_t i = 0; i < a->footprint.triangles.count; i++) {
        Patch patch = patch_at(&a->footprint.triangles.items[i], &a_in_b);
        Box box = box_with(box_between(vec2_at(patch.corners[0], -1), vec2_at(patch.corners[1], 1)),
                           vec2_at(patch.corners[2], 0));
        long work = LONG_MAX;
        if (!space_scan(&b->footprint, &box, is_apart, &patch, &work))
            return true;
    }
    return false;
}
