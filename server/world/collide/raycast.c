#include "world/collide/raycast.h"

#include "geometry/convex.h"
#include "geometry/span.h"
#include "space/raycast.h"
#include "world/collide/footprint.h"
#include "world/collide/overlap.h"
#include "world/state/tick_history.h"

#define FOOTPRINT_WORK 32

typedef struct {
    double fraction;
    double gap; /* as a SpaceHit's */
    RayHit hit;
} Nearest;

/* The ray within one frame. Fractions of it are the same in all. */
typedef struct {
    const World *world;
    const Frame *frame;
    const Pose *pose; /* of the ray's coordinates in the world; NULL if they are the world's */
    const Ray *ray;
    CastAim aim;
    bool from_inside; /* it starts within that frame's footprint */
    long *work;
    Nearest *nearest;
} Cast;

/* In a tie the smaller gap wins, then the level, and then the lower id. */
static void offer(const Cast *cast, double fraction, double gap, RayHit hit)
{
    Nearest *nearest = cast->nearest;
    bool loses_tie = gap != nearest->gap ? gap > nearest->gap
                                         : nearest->hit.id == 0 || hit.id >= nearest->hit.id;
    if (fraction > nearest->fraction ||
        (fraction == nearest->fraction && nearest->hit.hit && loses_tie))
        return;
    if (cast->pose)
        hit.normal = pose_turn(cast->pose, hit.normal);
    *nearest = (Nearest){fraction, gap, hit};
}

static double gap_of(const Ray *ray, const Impact *impact)
{
    return ray->radius > 0 && impact->fraction == 0 ? vec3_distance(ray->from, impact->point)
                                                    : ray->radius;
}

static Vec3 ray_touch(const Ray *ray, double fraction, Vec3 normal, double gap)
{
    return vec3_sub(vec3_lerp(ray->from, ray->to, fraction), vec3_scale(normal, gap));
}

static bool passes_near(const Cast *cast, Box box, double margin)
{
    const Ray *ray = cast->ray;
    Span span = {0, cast->nearest->fraction};
    return span_clip_box(&span, ray->from, vec3_sub(ray->to, ray->from),
                         box_grown(box, margin + ray->radius));
}

/* The cast in coordinates that are `local` to its own, and have that `pose` in the world. */
static Cast cast_within(const Cast *cast, const Pose *local, const Pose *pose, Ray *ray)
{
    Cast inner = *cast;
    *ray = *cast->ray;
    ray->from = pose_unapply(local, ray->from);
    ray->to = pose_unapply(local, ray->to);
    inner.ray = ray;
    inner.pose = pose;
    return inner;
}

static void meet_body(const Cast *cast, Id id, Vec3 feet, double radius, double height)
{
    const Ray *ray = cast->ray;
    Vec3 delta = vec3_sub(ray->to, ray->from);
    Impact impact = {.fraction = INFINITY};
    if (ray->radius == 0) {
        span_enters_cylinder(ray->from, delta, feet, radius, height, &impact.fraction,
                             &impact.normal);
    } else if (passes_near(cast, (Box){feet, vec3_raised(feet, height)}, radius)) {
        Convex cylinder = convex_standing(feet, radius, height);
        *cast->work -= convex_work(&cylinder);
        world_pause(cast->world);
        convex_ray(&cylinder, ray->from, delta, ray->radius, &impact);
    }
    offer(cast, impact.fraction, gap_of(ray, &impact),
          (RayHit){.hit = true, .normal = impact.normal, .id = id});
}

/* The nearest place at which the ray enters an envelope, or a fraction beyond 1. */
static Impact entry_of(const Cast *cast, const Envelope *envelope, const Pose *pose)
{
    const Ray *ray = cast->ray;
    world_pause(cast->world);
    Impact first = {.fraction = INFINITY}, impact;
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], pose);
        convex.for_sight = ray->faces == FACE_BLOCKS_SIGHT;
        convex.work = cast->work;
        convex.pacer = cast->world->pacer;
        *cast->work -= convex_work(&convex);
        if (convex_ray(&convex, ray->from, vec3_sub(ray->to, ray->from), ray->radius, &impact) &&
            (impact.fraction < first.fraction ||
             (impact.fraction == first.fraction && gap_of(ray, &impact) < gap_of(ray, &first))))
            first = impact;
    }
    return first;
}

static void meet_object(const Cast *cast, const Object *object)
{
    const Ray *ray = cast->ray;
    if (!object_blocks(object, ray->faces) ||
        !filter_admits(ray->filter, object->id, object->spec.group) ||
        !passes_near(cast, object->bounds, TOUCH_DEPTH))
        return;
    Impact impact = entry_of(cast, &object->spec.envelope, &object->pose);
    bool is_floor = object_blocks(object, FACE_BLOCKS_MOVE) &&
                    impact.normal.y >= level_floor_normal(cast->world->level);
    /* A one-way floor is seen from every side, but stops movement only from above. */
    if (is_floor || !object->spec.one_way || ray->faces == FACE_BLOCKS_SIGHT)
        offer(
            cast, impact.fraction, gap_of(ray, &impact),
            (RayHit){.hit = true, .is_floor = is_floor, .normal = impact.normal, .id = object->id});
}

/* A vehicle's envelope stops a ray from outside, unless it enters at a door or an open edge. */
static void meet_hull(const Cast *cast)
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
    if (fabs(impact.normal.y) < M_SQRT1_2 &&
        frame_opens_near(vehicle, &(Box){impact.point, impact.point}, vehicle->overhang + SKIN))
        return;
    bool is_floor =
        pose_turn(cast->pose, impact.normal).y >= level_floor_normal(cast->world->level);
    offer(cast, impact.fraction, gap_of(ray, &impact),
          (RayHit){.hit = true, .is_floor = is_floor, .normal = impact.normal, .id = vehicle->id});
}

static bool leaves_bare(void *point, const PastThing *thing)
{
    const Frame *frame = &((const FrameLook *)thing->look)->frame;
    return frame->kind != FRAME_BUILDING ||
           !frame_covers(frame, vec2_of(pose_unapply(&thing->pose, *(const Vec3 *)point)));
}

static bool is_under_building(const Cast *cast, Vec3 point)
{
    if (cast->ray->is_rewound)
        return !tick_history_cast(cast->world, ENTITY_FRAME, cast->ray->tick,
                                  &(BroadPhaseRay){vec2_of(point), .fraction = &(double){1}},
                                  leaves_bare, &point, cast->work);
    if (cast->world->frame_counts[FRAME_BUILDING] == 0)
        return false;
    *cast->work -= FOOTPRINT_WORK;
    return frame_covering(cast->world, cast->frame, point);
}

static bool is_cut_away(const Cast *cast, uint32_t flags, Vec3 at)
{
    /* Walls are baked without a top, but end at the roof. */
    if (cast->frame->kind == FRAME_VEHICLE || cast->frame->kind == FRAME_BUILDING)
        return (flags & FACE_UNSEEN) && at.y > cast->frame->roof + TOUCH_DEPTH;
    return cast->frame->kind == FRAME_GROUND && (flags & (FACE_FLOOR | FACE_LANDSCAPE)) &&
           is_under_building(cast, at);
}

static bool face_counts(const void *context, const Triangle *face, const SpaceHit *hit)
{
    const Cast *cast = context;
    const Ray *ray = cast->ray;
    uint32_t flags = face->flags;
    const Prop *owner = level_owner(cast->world->level, flags);
    return !((flags & FACE_UNSEEN) && cast->aim == CAST_FOR_GROUND) &&
           !((flags & FACE_OUTER) && (cast->from_inside || cast->frame->kind == FRAME_VEHICLE)) &&
           (!owner || filter_admits(ray->filter, owner->id, owner->group)) &&
           !is_cut_away(cast, flags, ray_touch(ray, hit->fraction, hit->normal, hit->gap));
}

static void meet_faces(const Cast *cast, const Space *space)
{
    const Ray *ray = cast->ray;
    world_pause(cast->world);
    SpaceRay line = {.from = ray->from,
                     .delta = vec3_sub(ray->to, ray->from),
                     .radius = ray->radius,
                     .reach = cast->nearest->fraction,
                     .flags = ray->faces,
                     .test = face_counts,
                     .context = cast,
                     .pacer = cast->world->pacer};
    SpaceHit face;
    if (!space_cast(space, &line, &face, cast->work))
        return;
    const Prop *owner = level_owner(cast->world->level, face.flags);
    offer(cast, face.fraction, face.gap,
          (RayHit){.hit = true,
                   .is_floor = face.flags & FACE_FLOOR,
                   .normal = face.normal,
                   .id = owner ? owner->id : cast->frame->id,
                   .surface = face.surface});
}

/* `cast` is in the elevator's parent. */
static void meet_gates(const Cast *cast, const Frame *car)
{
    for (size_t stop = 0; stop < car->lift->plan->stops.count; stop++)
        if (elevator_gate(car, stop))
            meet_faces(cast, elevator_gate(car, stop));
}

/* To ignore a frame is not to ignore what is in it. */
static void meet_frame(const Cast *cast)
{
    if (is_ignored(cast->ray->filter.ignore, cast->frame->id))
        return;
    if (model_has_interior(cast->frame->model))
        meet_faces(cast, cast->frame->space);
    if (cast->frame->kind == FRAME_VEHICLE)
        meet_hull(cast);
}

static Cast cast_in_frame(const Cast *cast, const Frame *frame, const Pose *local, const Pose *pose,
                          Ray *ray)
{
    Cast inner = cast_within(cast, local, pose, ray);
    inner.frame = frame;
    inner.from_inside = frame_covers(frame, vec2_of(ray->from));
    return inner;
}

static BroadPhaseRay line_of(const Cast *cast, double margin)
{
    const Ray *ray = cast->ray;
    return (BroadPhaseRay){vec2_of(ray->from), vec2_of(vec3_sub(ray->to, ray->from)),
                           margin + ray->radius, &cast->nearest->fraction};
}

/* ---- The present, which is searched down the tree of frames ---- */

static bool visit_body(void *context, uint32_t slot)
{
    const Cast *cast = context;
    const Body *body = &cast->world->bodies.items[slot];
    const BodySettings *settings = &body->profile->settings;
    if (filter_passes(cast->ray->filter, body))
        meet_body(cast, body->id, body->move.feet, settings->radius, settings->height);
    return *cast->work >= 0;
}

static bool visit_object(void *context, uint32_t slot)
{
    const Cast *cast = context;
    meet_object(cast, &cast->world->objects.items[slot]);
    return *cast->work >= 0;
}

typedef struct {
    const Ray *ray;
    const Sector *sector;
} PieceCast;

/* A ray passes out of a convex shape that it starts in. */
static bool piece_counts(const void *context, const Triangle *face, const SpaceHit *hit)
{
    const PieceCast *cast = context;
    const Piece *piece = sector_piece(cast->sector, face->flags);
    bool from_behind = vec3_dot(hit->normal, face->normal) < 0;
    return !(face->flags & (from_behind ? FACE_OUTWARD : FACE_INWARD)) &&
           filter_admits(cast->ray->filter, piece->id, piece->group);
}

static void meet_pieces(const Cast *cast, const Sector *sector)
{
    const Ray *ray = cast->ray;
    SpaceRay line = {.from = ray->from,
                     .delta = vec3_sub(ray->to, ray->from),
                     .reach = cast->nearest->fraction,
                     .flags = ray->faces << FACE_PIECE_SHIFT,
                     .test = piece_counts,
                     .context = &(PieceCast){ray, sector},
                     .skips_fields = true};
    SpaceHit face;
    if (space_cast(&sector->space, &line, &face, cast->work))
        offer(cast, face.fraction, face.gap,
              (RayHit){.hit = true,
                       .is_floor = (face.flags & FACE_FLOOR) && face.normal.y > 0,
                       .normal = face.normal,
                       .id = sector_piece(sector, face.flags)->id});
}

/* Meets the objects at rest, one sector after another. False where one of those is not cached. */
static bool search_sectors(const Cast *cast)
{
    const Ray *ray = cast->ray;
    Vec2 from = vec2_of(ray->from), delta = vec2_of(vec3_sub(ray->to, ray->from));
    if (cast->frame->parent || ray->radius > 0)
        return false;
    double done = 0;
    do {
        Vec2 place = vec2_add(from, vec2_scale(delta, done));
        const Sector *sector = sector_at(&cast->world->sectors, place);
        if (!sector || --*cast->work < 0)
            return false;
        if (sector->pieces.count > 0)
            meet_pieces(cast, sector);
        done = sector_exit(place, from, delta);
    } while (done < cast->nearest->fraction);
    return true;
}

static void search_contents(Cast *cast);

static bool visit_frame(void *context, uint32_t slot)
{
    const Cast *cast = context;
    const Frame *child = cast->world->frames.items[slot];
    if (child->lift)
        meet_gates(cast, child);
    if (!passes_near(cast, child->bounds,
                     child->history ? overlap_margin(cast->world) : TOUCH_DEPTH))
        return true;
    Ray ray;
    Cast inner = cast_in_frame(cast, child, &child->local, &child->pose, &ray);
    meet_frame(&inner);
    search_contents(&inner);
    return *cast->work >= 0;
}

static void search_contents(Cast *cast)
{
    const World *world = cast->world;
    uint32_t frame = cast->frame->number;
    BroadPhaseRay wide = line_of(cast, overlap_margin(world)), line = line_of(cast, TOUCH_DEPTH);
    if (cast->frame->children > 0)
        broad_phase_cast(&world->near_frames, frame, &wide, visit_frame, cast, cast->work);
    if (cast->ray->filter.mask && world->near_objects.count > 0) {
        const BroadPhase *objects =
            search_sectors(cast) ? &world->near_loose : &world->near_objects;
        if (objects->count > 0)
            broad_phase_cast(objects, frame, &line, visit_object, cast, cast->work);
    }
    if (cast->ray->filter.mask && cast->aim == CAST_AT_ALL && world->near_bodies.count > 0)
        broad_phase_cast(&world->near_bodies, frame, &line, visit_body, cast, cast->work);
}

/* ---- The past, where each thing has its own pose in the world ---- */

static bool visit_past_body(void *context, const PastThing *thing)
{
    const Cast *cast = context;
    const BodyLook *body = (const BodyLook *)thing->look;
    Ray ray;
    Cast inner = cast_within(cast, &thing->pose, &thing->pose, &ray);
    if (filter_admits(ray.filter, body->look.id, body->group))
        meet_body(&inner, body->look.id, vec3(0, 0, 0), body->radius, body->height);
    return true;
}

static bool visit_past_object(void *context, const PastThing *thing)
{
    const ObjectSpec *spec = &((const ObjectLook *)thing->look)->spec;
    Vec3 origin = thing->pose.origin;
    meet_object(context, &(Object){.id = thing->look->id,
                                   .spec = *spec,
                                   .pose = thing->pose,
                                   .bounds = box_grown((Box){origin, origin}, thing->look->reach)});
    return true;
}

static Cast cast_in_past_frame(const Cast *cast, const PastThing *thing, Ray *ray)
{
    const Frame *frame = &((const FrameLook *)thing->look)->frame;
    return cast_in_frame(cast, frame, &thing->pose, &thing->pose, ray);
}

static bool visit_past_frame(void *context, const PastThing *thing)
{
    const Cast *cast = context;
    const FrameLook *look = (const FrameLook *)thing->look;
    PastThing owner;
    Ray ray;
    if (look->frame.lift &&
        tick_history_find(cast->world, ENTITY_FRAME, look->owner, cast->ray->tick, &owner)) {
        Cast outer = cast_in_past_frame(cast, &owner, &ray);
        meet_gates(&outer, &look->frame);
    }
    Cast inner = cast_in_past_frame(cast, thing, &ray);
    meet_frame(&inner);
    return true;
}

static void search_past(Cast *cast)
{
    const World *world = cast->world;
    double tick = cast->ray->tick;
    BroadPhaseRay line = line_of(cast, TOUCH_DEPTH);
    tick_history_cast(world, ENTITY_FRAME, tick, &line, visit_past_frame, cast, cast->work);
    if (!cast->ray->filter.mask)
        return;
    tick_history_cast(world, ENTITY_OBJECT, tick, &line, visit_past_object, cast, cast->work);
    tick_history_cast(world, ENTITY_BODY, tick, &line, visit_past_body, cast, cast->work);
}

RayHit raycast(const World *world, const Ray *ray, CastAim aim, long *work)
{
    Nearest nearest = {.fraction = 1};
    Cast cast = {world, &world->ground, NULL, ray, aim, false, work, &nearest};
    meet_faces(&cast, world->ground.space);
    if (ray->is_rewound)
        search_past(&cast);
    else
        search_contents(&cast);
    if (nearest.hit.hit) {
        nearest.hit.position = ray_touch(ray, nearest.fraction, nearest.hit.normal, nearest.gap);
        nearest.hit.distance = nearest.fraction * vec3_distance(ray->from, ray->to);
    }
    return nearest.hit;
}
