#include "world/collide/carrier.h"

#include "world/collide/support.h"

/* Floors whose heights differ by less than this are flush, in metres. */
#define FLUSH 0.02

bool carrier_has_moved(const Object *object, double since_ms)
{
    return object && object->history && object->spec.carries &&
           object_blocks(object, FACE_BLOCKS_MOVE) &&
           pose_history_last_ms(object->history) >= since_ms &&
           vec3_equal(pose_history_at(object->history, INFINITY).origin, object->pose.origin);
}

double carrier_rival(Trace trace, const Object *object, Vec3 feet)
{
    const Profile *profile = trace.profile;
    trace.ignored = object->id;
    trace.feet = feet;
    Ground axis =
        probe_axis(&trace, vec2_of(feet), feet.y - profile->hover, feet.y + profile->sunk);
    return axis.centre_is_floor ? axis.centre : -INFINITY;
}

static double find_gap(Trace *trace, Vec3 feet, double rival, double depth)
{
    if (rival > -INFINITY) {
        Ground axis = probe_axis(trace, vec2_of(feet), rival - FLUSH, feet.y + FLUSH);
        return axis.centre_is_floor ? greater(feet.y - axis.centre, 0) : INFINITY;
    }
    Support support = support_find(trace, trace->profile, (Footing){feet, feet.y - depth, 0},
                                   feet.y + trace->profile->knee);
    return support.kind == SUPPORT_FIRM ? feet.y - support.height : INFINITY;
}

double carrier_gap(Trace *trace, const Carrier *carrier, Vec3 feet, double rival, double depth)
{
    const Profile *profile = trace->profile;
    Box over = box_grown(carrier->object->bounds, profile->rim + profile->hover);
    over.max.y += depth;
    Vec3 local = vec3_sub(feet, carrier->shift);
    if (!box_overlaps(&over, &(Box){local, local}))
        return INFINITY;
    Trace alone = trace_alone(trace, carrier, feet);
    double gap = find_gap(&alone, feet, rival, depth);
    /* Its underside is a floor to the geometry too, and so is the rim of what is beside the knee.
     */
    bool is_over = gap < INFINITY && probe_has_room(&alone, profile, feet, &(Obstacle){0}) &&
                   !probe_is_sunk(&alone, profile, feet);
    if (is_over && gap == 0)
        gap = lesser(
            feet.y - probe_axis(&alone, vec2_of(feet), feet.y, feet.y + profile->sunk).centre, 0);
    trace->work = alone.work;
    return is_over ? gap : INFINITY;
}
