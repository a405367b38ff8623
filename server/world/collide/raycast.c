#include "world/collide/raycast.h"

#include "geometry/convex.h"
#include "geometry/span.h"
#include "space/raycast.h"
#include "world/collide/footprint.h"
#include "world/collide/overlap.h"

/* How far past a hit on landscape that is cut away the ray starts again, in metres. */
#define PAST 1e-6
#define RESTART_WORK 32

typedef struct {
    double fraction;
    RayHit hit;
} Nearest;

/* The ray within one frame. Fractions of it are the same in all. */
typedef struct {
    const World *world;
    const Frame *frame;
    const Ray *ray; /* in that frame */
    CastAim aim;
    bool from_inside; /* it starts within that frame's footprint */
    long *work;
    Nearest *nearest;
} Cast;

/* In a tie the level wins, and then the lower id. */
static void offer(const Cast *cast, double fraction, RayHit hit)
{
    Nearest *nearest = cast->nearest;
    if (fraction > nearest->fraction || (fraction == nearest->fraction && nearest->hit.hit &&
                                         (nearest->hit.id == 0 || hit.id >= nearest->hit.id)))
        return;
    if (cast->frame->parent)
        hit.normal = pose_turn(&cast->frame->pose, hit.normal);
    *nearest = (Nearest){fraction, hit};
}

static bool cast_at_body(void *context, uint32_t slot)
{
    const Cast *cast = context;
    const Ray *ray = cast->ray;
    const Body *body = &cast->world->bodies.items[slot];
    const BodySettings *settings = &body->profile->settings;
    double fraction;
    Vec3 normal;
    if (filter_passes(ray->filter, body) &&
        span_enters_cylinder(ray->from, vec3_sub(ray->to, ray->from), body->move.feet,
                             settings->radius, settings->height, &fraction, &normal))
        offer(cast, fraction, (RayHit){.hit = true, .normal = normal, .id = body->id});
    return true;
}

/* The nearest place at which the ray enters an envelope, or a fraction beyond 1. */
static Impact entry_of(const Cast *cast, const Envelope *envelope, const Pose *pose)
{
    const Ray *ray = cast->ray;
    world_pause(cast->world);
    Impact first = {.fraction = INFINITY}, impact;
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], pose);
        *cast->work -= convex_work(&convex);
        if (convex_ray(&convex, ray->from, vec3_sub(ray->to, ray->from), &impact) &&
            impact.fraction < first.fraction)
            first = impact;
    }
    return first;
}

static bool cast_at_object(void *context, uint32_t slot)
{
    Cast *cast = context;
    const Ray *ray = cast->ray;
    const Object *object = &cast->world->objects.items[slot];
    Vec3 delta = vec3_sub(ray->to, ray->from);
    Span span = {0, cast->nearest->fraction};
    if (!object_blocks(object, ray->faces) || is_ignored(ray->filter.ignore, object->id) ||
        !(object->spec.group & ray->filter.mask) ||
        !span_clip_box(&span, ray->from, delta, box_grown(object->bounds, TOUCH_DEPTH)))
        return true;
    Impact impact = entry_of(cast, &object->spec.envelope, &object->pose);
    bool is_floor = object_blocks(object, FACE_BLOCKS_MOVE) &&
                    impact.normal.y >= level_floor_normal(cast->world->level);
    offer(cast, impact.fraction,
          (RayHit){.hit = true, .is_floor = is_floor, .normal = impact.normal, .id = object->id});
    return *cast->work >= 0;
}

/* A vehicle's envelope stops a ray from outside, unless it enters at a door or an open edge. */
static void cast_at_hull(const Cast *cast)
{
    const Frame *vehicle = cast->frame;
    const Ray *ray = cast->ray;
    bool is_aboard = cast->from_inside && ray->from.y >= vehicle->model->bounds.min.y &&
                     (ray->from.y <= vehicle->reach.max.y || cast->aim == CAST_FOR_GROUND);
    if (is_aboard || !(vehicle->group & ray->filter.mask))
        return;
    Impact impact = entry_of(cast, &vehicle->model->envelope, &POSE_IDENTITY);
    if (impact.fraction > 1)
        return;
    Vec3 at = vec3_lerp(ray->from, ray->to, impact.fraction);
    if (fabs(impact.normal.y) < M_SQRT1_2 &&
        frame_opens_near(vehicle, &(Box){at, at}, vehicle->overhang + SKIN))
        return;
    bool is_floor =
        pose_turn(&vehicle->pose, impact.normal).y >= level_floor_normal(cast->world->level);
    offer(cast, impact.fraction,
          (RayHit){.hit = true, .is_floor = is_floor, .normal = impact.normal, .id = vehicle->id});
}

static bool face_counts(const void *context, uint32_t flags)
{
    const Cast *cast = context;
    const Filter *filter = &cast->ray->filter;
    const Prop *owner = level_owner(cast->world->level, flags);
    return !((flags & FACE_UNSEEN) && cast->aim == CAST_FOR_GROUND) &&
           !((flags & FACE_OUTER) && (cast->from_inside || cast->frame->kind == FRAME_VEHICLE)) &&
           (!owner || (!is_ignored(filter->ignore, owner->id) && (owner->group & filter->mask)));
}

static bool is_cut_away(const Cast *cast, uint32_t flags, double fraction)
{
    Vec3 at = vec3_lerp(cast->ray->from, cast->ray->to, fraction);
    /* Walls are baked without a top, but end at the roof. */
    if (cast->frame->kind == FRAME_VEHICLE || cast->frame->kind == FRAME_BUILDING)
        return (flags & FACE_UNSEEN) && at.y > cast->frame->roof + TOUCH_DEPTH;
    return cast->frame->kind == FRAME_GROUND && (flags & (FACE_FLOOR | FACE_LANDSCAPE)) &&
           frame_covering(cast->world, cast->frame, at);
}

static void cast_at_faces(const Cast *cast, const Space *space)
{
    const Ray *ray = cast->ray;
    world_pause(cast->world);
    SpaceHit face;
    double start = 0, fraction;
    for (;;) {
        if (start > 1 || !space_ray_where(space, vec3_lerp(ray->from, ray->to, start), ray->to,
                                          ray->faces, face_counts, cast, &face, cast->work))
            return;
        fraction = start + face.fraction * (1 - start);
        if (!is_cut_away(cast, face.flags, fraction))
            break;
        start = fraction + PAST / greater(vec3_distance(ray->from, ray->to), PAST);
        *cast->work -= RESTART_WORK;
    }
    const Prop *owner = level_owner(cast->world->level, face.flags);
    offer(cast, fraction,
          (RayHit){.hit = true,
                   .is_floor = face.flags & FACE_FLOOR,
                   .normal = face.normal,
                   .id = owner ? owner->id : cast->frame->id,
                   .surface = face.surface});
}

static void cast_in_frame(Cast *cast);

static bool cast_in_child(void *context, uint32_t slot)
{
    Cast inner = *(const Cast *)context;
    const Frame *child = inner.frame = inner.world->frames.items[slot];
    for (size_t stop = 0; child->lift && stop < child->lift->plan->stops.count; stop++)
        if (elevator_gate(child, stop))
            cast_at_faces(context, elevator_gate(child, stop));
    Ray ray = *inner.ray;
    Span span = {0, inner.nearest->fraction};
    if (!span_clip_box(
            &span, ray.from, vec3_sub(ray.to, ray.from),
            box_grown(child->bounds, child->history ? overlap_margin(inner.world) : TOUCH_DEPTH)))
        return true;
    ray.from = pose_unapply(&child->local, ray.from);
    ray.to = pose_unapply(&child->local, ray.to);
    inner.from_inside = frame_covers(child, vec2_of(ray.from));
    inner.ray = &ray;
    cast_in_frame(&inner);
    return *inner.work >= 0;
}

static void cast_in_frame(Cast *cast)
{
    const World *world = cast->world;
    const Ray *ray = cast->ray;
    uint32_t frame = cast->frame->number;
    /* To ignore a frame is not to ignore what is in it. */
    bool counts = !cast->frame->parent || !is_ignored(ray->filter.ignore, cast->frame->id);
    if (counts && (!cast->frame->model || model_has_interior(cast->frame->model)))
        cast_at_faces(cast, cast->frame->space);
    if (counts && cast->frame->kind == FRAME_VEHICLE)
        cast_at_hull(cast);
    BroadPhaseRay line = {vec2_of(ray->from), vec2_of(vec3_sub(ray->to, ray->from)),
                          overlap_margin(world), &cast->nearest->fraction};
    broad_phase_cast(&world->near_frames, frame, &line, cast_in_child, cast, cast->work);
    if (!ray->filter.mask)
        return;
    line.margin = TOUCH_DEPTH;
    broad_phase_cast(&world->near_objects, frame, &line, cast_at_object, cast, cast->work);
    if (cast->aim == CAST_AT_ALL)
        broad_phase_cast(&world->near_bodies, frame, &line, cast_at_body, cast, cast->work);
}

RayHit raycast(const World *world, const Ray *ray, CastAim aim, long *work)
{
    Nearest nearest = {.fraction = 1};
    cast_in_frame(&(Cast){world, &world->ground, ray, aim, false, work, &nearest});
    if (nearest.hit.hit) {
        nearest.hit.position = vec3_lerp(ray->from, ray->to, nearest.fraction);
        nearest.hit.distance = nearest.fraction * vec3_distance(ray->from, ray->to);
    }
    return nearest.hit;
}
