/* Finds things in a world, and answers the small questions about them that every folder asks. */
#ifndef FOOTING_WORLD_STATE_LOOKUP_H
#define FOOTING_WORLD_STATE_LOOKUP_H

#include "geometry/convex.h"
#include "world/state/types.h"
#include "world/state/work.h"

/* `event->position` is in `frame`. */
void world_emit(World *world, const Frame *frame, Event event);

/* Whatever changes an entity's place or settings reports that, so that it is saved. */
INLINE void world_note_change(World *world, EntityKind kind, size_t slot, Id id)
{
    world->ids.kinds[kind].changed.items[slot / 64] |= (uint64_t)1 << slot % 64;
    if (UNLIKELY(world->watcher))
        world->watcher(world->watcher_context, id, false);
}
void world_note_id(World *world, Id id);
void world_note_removal(World *world, Id id);

/* A profile with these settings, for the caller to release. NULL and an error if they are wrong. */
Profile *world_profile(World *world, const BodySettings *settings, Error *error);

/* Fails, naming it, unless it is a place that something can be at. */
static inline bool position_check(Vec3 point, const char *name, Error *error)
{
    return vec3_within(point, MAX_COORDINATE) ||
           FAIL(error, ERROR_INVALID, "%s must be finite, and within %.0f m of the origin", name,
                MAX_COORDINATE);
}

/* Whether all that a body can stand on is baked into the ground, or at rest. */
static inline bool world_is_bare(const World *world)
{
    return world->near_loose.count == 0 && world->near_frames.count == 0;
}

/* How long a body's rows may be held up, in ms. */
static inline double world_patience(const World *world, const Profile *profile)
{
    return profile->settings.bank_ms + world->excused_ms;
}

static inline bool groups_meet(uint16_t group, uint16_t mask, uint16_t other_group,
                               uint16_t other_mask)
{
    return (group & other_mask) && (other_group & mask);
}

static inline bool profile_meets(const Profile *profile, uint16_t group, uint16_t mask)
{
    return groups_meet(profile->settings.group, profile->settings.mask, group, mask);
}

/* ---- Bodies ---- */

static inline Body *world_body(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_BODY ? &world->bodies.items[entry->slot] : NULL;
}

/* The same, with an error if there is none. */
Body *body_find(const World *world, Id id, Error *error);

static inline Box profile_bounds(const Profile *profile, Vec3 feet)
{
    double radius = profile->settings.radius;
    return (Box){vec3_sub(feet, vec3(radius, 0, radius)),
                 vec3_add(feet, vec3(radius, profile->settings.height, radius))};
}

static inline Box body_bounds(const Body *body)
{
    return profile_bounds(body->profile, body->move.feet);
}

/* How far from its centre it keeps things. A claim may lean into them by the tolerance. */
static inline double body_clear_radius(const Body *body)
{
    return body->move.claimed ? body->profile->core : body->profile->settings.radius;
}

/* What nothing may overlap. Anyone may have a step at their shins. */
static inline Convex body_trunk(const Body *body)
{
    const Profile *profile = body->profile;
    double top = body->move.claimed ? profile->head : profile->settings.height;
    return convex_standing(vec3_raised(body->move.feet, profile->knee), body_clear_radius(body),
                           top - profile->knee);
}

/* Whether its faults are only reported. */
static inline bool body_is_observed(const World *world, const Body *body)
{
    return world->observe || body->profile->settings.observe;
}

/* ---- Objects ---- */

static inline Object *world_object(const World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    return entry && entry->kind == ENTITY_OBJECT ? &world->objects.items[entry->slot] : NULL;
}

static inline bool object_overlaps(const Object *object, const Convex *convex)
{
    return envelope_overlaps(&object->spec.envelope, &object->pose, convex);
}

static inline bool object_blocks(const Object *object, uint32_t what)
{
    const ObjectSpec *spec = &object->spec;
    return spec->solid && !spec->sensor && !spec->medium && (spec->blocks & what);
}

/* Whether it is part of a vehicle, and not loose cargo. */
static inline bool object_is_attached(const Object *object)
{
    return object->frame->kind == FRAME_VEHICLE && object->spec.mass == 0 &&
           object_blocks(object, FACE_BLOCKS_MOVE);
}

/* Whether the object in a slot is a piece of the sectors that it touches. */
static inline bool object_rests(const World *world, size_t slot)
{
    return broad_phase_holds(&world->near_objects, slot) &&
           !broad_phase_holds(&world->near_loose, slot);
}

/* The sector for a search of a box round a place, or NULL. */
INLINE const Sector *world_sector(const World *world, const Frame *frame, Vec2 place, Box box)
{
    return world->sectors.count > 0 && !frame->parent ? sector_holding(&world->sectors, place, box)
                                                      : NULL;
}

/* What such a search looks in: the baked triangles, and the objects that those leave out. */
INLINE const Space *sector_space(const Sector *sector, const Frame *frame)
{
    return sector && sector->pieces.count > 0 ? &sector->space : frame->space;
}

INLINE const BroadPhase *objects_beside(const Sector *sector, const World *world)
{
    return sector ? &world->near_loose : &world->near_objects;
}

/* ---- Frames ---- */

/* Sets its bounds from its pose and what it holds, and files it under them. */
void frame_refile(World *world, Frame *frame);

/* NULL if there is none with that id. */
Frame *frame_find(const World *world, Id id);
/* The frame that a `parent` names: the ground for 0, and NULL if there is none. */
Frame *world_frame(const World *world, Id parent);
/* The same, with an error. */
Frame *frame_find_parent(const World *world, Id parent, Error *error);
/* The frame that a surface is in, which for 0 is the ground, and the surface itself or NULL. */
Frame *frame_of_surface(const World *world, SurfaceRef ref);
const Surface *surface_find(const World *world, SurfaceRef ref);

static inline SurfaceRef surface_ref(const Frame *frame, uint32_t surface)
{
    return surface ? (SurfaceRef)frame->number << 32 | surface : 0;
}

static inline Vec3 frame_to_world(const Frame *frame, Vec3 local)
{
    return frame->parent ? pose_apply(&frame->pose, local) : local;
}

/* The frame whose coordinates a body in this one has: itself, unless it is a building. */
static inline Frame *frame_host(Frame *frame)
{
    while (frame->kind == FRAME_BUILDING)
        frame = frame->parent;
    return frame;
}

/* The vehicle that a frame is, or is aboard; or NULL. */
static inline const Frame *frame_vehicle(const Frame *frame)
{
    while (frame && frame->kind != FRAME_VEHICLE)
        frame = frame->parent;
    return frame;
}

static inline bool frame_is_within(const Frame *inner, const Frame *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

/* Of something in its parent's coordinates. */
static inline bool frame_envelope_overlaps(const Frame *frame, const Convex *convex)
{
    return envelope_overlaps(&frame->model->envelope, &frame->local, convex);
}

/* The car's own walls as they are now, in its coordinates. */
static inline const Space *elevator_walls(const Frame *car)
{
    const ElevatorState *lift = car->lift;
    return car->docked ? &lift->plan->stops.items[lift->stop].sides : &lift->plan->cage;
}

/* A landing's gate, in the owner's coordinates, or NULL if it is open or there is none. */
static inline const Space *elevator_gate(const Frame *car, size_t stop)
{
    const Space *gate = &car->lift->plan->stops.items[stop].gate;
    return !gate->grid || (car->docked && car->lift->stop == stop) ? NULL : gate;
}

/* The time at which frames are looked at. A query takes it as an argument, and changes no pose. */
typedef struct {
    double ms;            /* INFINITY for where they are now */
    const Frame *vehicle; /* which a search shows at that time, beside its own frame; or NULL */
    bool sails_on;        /* that one's moves are overdue, and it is taken to have kept on */
    bool cars;            /* elevators count too, which they do only to read coordinates */
} Moment;

#define PRESENT ((Moment){.ms = INFINITY})

/* Its pose then, in its parent and in the world. */
Pose frame_local_at(const Frame *frame, const Moment *moment);
Pose frame_pose_at(const Frame *frame, const Moment *moment);
/* A point of one frame in another's coordinates. */
Vec3 frame_convert_at(const Frame *from, const Frame *to, Vec3 point, const Moment *moment);
/* The velocity in the world of a point in it, at a recent time. */
Vec3 frame_velocity(const Frame *frame, Vec3 local, double ms);

#endif
