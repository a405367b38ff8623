#include "world/move/push.h"

#include "world/collide/slide.h"

/* In metres: what a push gets over, and the furthest that one push swings any part of an object. */
#define LIP 0.02
#define MAX_SWING 0.05

/* Gives the first thing in its way, floors apart. What is too steep to go up counts as upright. */
static ShapeHit shove(ShapeCast *cast, Vec3 delta)
{
    double floor_normal = level_floor_normal(cast->world->level);
    ShapeHit first = {0};
    Vec3 move = delta, earlier = STILL;
    for (int leg = 0; leg < MAX_LEGS && vec3_dot(move, delta) > LEAST_MOVE * LEAST_MOVE; leg++) {
        ShapeHit stop = slide_leg(cast, &move);
        if (!stop.blocked || *cast->work < 0)
            break;
        Vec3 normal = stop.normal;
        if (normal.y < floor_normal) {
            first = first.blocked ? first : stop;
            if (normal.y > 0)
                normal = vec3_scale(vec2_at(vec2_of(normal), 0), 1 / vec2_length(vec2_of(normal)));
        }
        move = slide_deflect(move, normal, earlier);
        earlier = normal;
    }
    return first;
}

/* Tries again from a little higher, and keeps that if it gets further and comes down on a floor. */
static ShapeHit shove_over_lips(ShapeCast *cast, Vec3 delta)
{
    ShapeCast lifted = *cast;
    ShapeHit stop = shove(cast, delta);
    if (!stop.blocked || shape_cast_advance(&lifted, vec3(0, LIP, 0)).blocked)
        return stop;
    ShapeHit lifted_stop = shove(&lifted, delta);
    double gain = vec3_dot(vec3_sub(lifted.pose.origin, cast->pose.origin), delta);
    if (lifted_stop.blocked && gain <= vec3_dot(delta, delta) / 8)
        return stop;
    ShapeHit landing = shape_cast_advance(&lifted, vec3(0, -LIP, 0));
    if (landing.blocked && landing.normal.y < level_floor_normal(cast->world->level))
        return stop;
    *cast = lifted;
    return lifted_stop;
}

/* The envelope's box in the object's own axes. */
static Box own_bounds(const Object *object)
{
    return envelope_bounds(&object->spec.envelope, &POSE_IDENTITY);
}

/* Turns it about its middle as a slab of its size would turn, unless something is in the way. The
 * swing is less than its thickness, so nothing can be on the other side of it afterwards. */
static Quat swing(ShapeCast *cast, Vec3 point, Vec3 delta)
{
    const Object *object = cast->object;
    Box own = own_bounds(object);
    Vec3 size = vec3_sub(own.max, own.min), middle = vec3_lerp(own.min, own.max, 0.5);
    Vec2 arm = vec2_of(vec3_sub(point, pose_apply(&object->pose, middle)));
    Vec3 upright = pose_unturn(&object->pose, vec3(0, 1, 0));
    double height = vec3_length(vec3_times(size, upright));
    double across_squared = greater(vec3_dot(size, size) - height * height, LEAST_MOVE);
    double radians = vec2_cross(vec2_of(delta), arm) / (across_squared / 12 + vec2_dot(arm, arm));
    double most =
        lesser(MAX_SWING, lesser(lesser(size.x, size.y), size.z) / 2) / (vec3_length(size) / 2);
    if (fabs(radians) < LEAST_MOVE)
        return object->spec.rotation;
    Quat rotation = quat_normalized(
        quat_after(quat_from_yaw(clamp(radians, -most, most) * 180 / M_PI), object->spec.rotation));
    ShapeCast turned = *cast;
    turned.pose = pose_make(STILL, rotation);
    turned.pose.origin = vec3_sub(pose_apply(&cast->pose, middle), pose_turn(&turned.pose, middle));
    if (shape_cast_overlap(&turned).blocked)
        return object->spec.rotation;
    *cast = turned;
    return rotation;
}

ObjectPush push_object(const World *world, Object *object, Vec3 point, Vec3 delta, long *work)
{
    ShapeCast cast = {world, object, object->pose, work, .passes_bodies = false};
    ShapeHit stop = shove_over_lips(&cast, delta);
    ObjectPush push = {object, object->spec.position, object->spec.rotation,
                       false,  stop.blocked,          stop.other};
    push.moves = vec3_distance(cast.pose.origin, object->pose.origin) >= LEAST_MOVE &&
                 vec3_within(cast.pose.origin, MAX_COORDINATE - 1);
    if (push.moves && object->spec.turns)
        push.rotation = swing(&cast, point, delta);
    if (push.moves)
        push.position = cast.pose.origin;
    return push;
}

/* Meets the first thing in the way, and gives its id if it has a mass. */
static Id push_first(Draft *draft, Trace *trace, Vec2 delta, double stride)
{
    const BodySettings *settings = &draft->profile->settings;
    Vec3 feet = draft->move.feet;
    /* Lower than its step, a thing is walked over. */
    Sweep sweep = {vec2_of(feet), delta, settings->radius, feet.y + settings->step + SKIN,
                   feet.y + settings->height - SKIN};
    Stop stop;
    probe_sweep(trace, &sweep, &stop);
    Object *object = stop.fraction < 1 ? world_object(draft->world, stop.obstacle.id) : NULL;
    if (!object || object->spec.mass == 0 || object->frame != draft->move.frame)
        return 0;
    double depth = -vec2_dot(delta, stop.gap.away) * (1 - stop.fraction) + SKIN,
           share = lesser(settings->mass / object->spec.mass, 1),
           way = lesser(depth, share * greater(depth, stride));
    Vec2 point = vec2_sub(vec2_add(sweep.from, vec2_scale(delta, stop.fraction)),
                          vec2_scale(stop.gap.away, settings->radius));
    double height =
        clamp(feet.y + settings->height / 2, object->bounds.min.y, object->bounds.max.y);
    if (!object->stuck)
        draft->pushes[draft->push_count++] =
            push_object(draft->world, object, vec2_at(point, height),
                        vec2_at(vec2_scale(stop.gap.away, -way), 0), &trace->work);
    return object->id;
}

static bool has_no_mass(void *world, uint32_t slot)
{
    return ((const World *)world)->objects.items[slot].spec.mass == 0;
}

Id push_ahead(Draft *draft, Vec2 delta, double stride)
{
    Box way = sweep_bounds(&(Sweep){.from = vec2_of(draft->move.feet),
                                    .delta = delta,
                                    .radius = draft->profile->settings.radius + SKIN});
    if (broad_phase_scan(&draft->world->near_loose, draft->move.frame->number, &way, has_no_mass,
                         (World *)draft->world, &(long){ROW_WORK}))
        return 0;
    if (draft->push_count > 0)
        return 0;
    Trace trace = draft_trace(draft);
    /* Two at most, as when it walks at the seam between two crates. */
    trace.ignored = push_first(draft, &trace, delta, stride);
    if (trace.ignored != 0)
        push_first(draft, &trace, delta, stride);
    draft->spent += ROW_WORK - trace.work;
    return trace.ignored;
}
