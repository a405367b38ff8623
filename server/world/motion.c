#include "world/motion.h"

#include "world/passage.h"
#include "world/state.h"

/* In the units of space_scan: for one call of the game's, one object's fall, and one whole tick. */
#define MOVE_WORK 2000000
#define FALL_WORK 400000
#define TICK_WORK 1000000

/* A wide object can meet much of a level at once, and from deep within, which is slow to work out.
 * So in a fall its exact tests count once more for each of this many metres, up to a limit. */
#define PRICED_WIDTH 5.0
#define MAX_SURCHARGE 20
/* The most faces that one move slides along. */
#define MAX_LEGS 4
/* In metres: a move too small to make, what a push gets over, and the furthest that one push swings
 * any part of an object. */
#define LEAST_MOVE 1e-7
#define LIP 0.02
#define MAX_SWING 0.05
/* In m/s. A gentler landing than the second is only settling, and isn't told of. */
#define FALL_SPEED 55.0
#define LANDING_SPEED 0.95
/* A longer tick, in seconds, counts as this long. */
#define LONGEST_TICK 1.0

static const Vec3 STILL = {0, 0, 0};

static void tell_of_stop(World *world, Object *object, Blockage stop)
{
    /* Nothing touches itself, so its own id can stand for the level. */
    Id touching = !stop.blocked ? 0 : stop.other ? stop.other : object->id;
    if (touching != 0 && touching != object->touching)
        world_emit(world, object->frame,
                   (Event){.type = EVENT_CONTACT,
                           .id = object->id,
                           .position = object->pose.origin,
                           .other = stop.other});
    object->touching = touching;
}

static bool arrive(World *world, Object *object, Vec3 position, Quat rotation)
{
    if (vec3_distance(position, object->pose.origin) < LEAST_MOVE)
        return false;
    object_shift(world, object, position, rotation);
    object->awake = object->spec.mass > 0;
    return true;
}

bool object_move(World *world, Id id, Vec3 position, MotionResult *result, Error *error)
{
    Object *object = object_find(world, id, error);
    if (!object)
        return false;
    if (!position_check(position, "position", error))
        return false;
    long work = MOVE_WORK;
    Passage passage = {world, object, object->pose, &work, .passes_bodies = false};
    Blockage stop = {0};
    if (object_blocks(object, FACE_BLOCKS_MOVE))
        stop = passage_advance(&passage, vec3_sub(position, object->pose.origin));
    if (arrive(world, object, stop.blocked ? passage.pose.origin : position,
               object->spec.rotation) ||
        stop.blocked)
        tell_of_stop(world, object, stop);
    object->velocity = STILL;
    *result = (MotionResult){stop.blocked, stop.other, stop.normal};
    return true;
}

static Vec3 along_face(Vec3 move, Vec3 normal)
{
    return vec3_sub(move, vec3_scale(normal, lesser(vec3_dot(move, normal), 0)));
}

/* What is left of a move along a face, or along its crease with the one met before. */
static Vec3 deflect(Vec3 move, Vec3 normal, Vec3 earlier)
{
    Vec3 slid = along_face(move, normal), crease = vec3_cross(normal, earlier);
    double square = vec3_dot(crease, crease);
    if (vec3_dot(slid, earlier) >= 0 || square < 1e-6)
        return slid;
    return vec3_scale(crease, vec3_dot(move, crease) / square);
}

/* Makes what it can of `*move`, and leaves the rest there. */
static Blockage take_leg(Passage *passage, Vec3 *move)
{
    Vec3 goal = vec3_add(passage->pose.origin, *move);
    Blockage stop = passage_advance(passage, *move);
    *move = stop.blocked ? vec3_sub(goal, passage->pose.origin) : STILL;
    return stop;
}

/* Gives the first thing in its way, floors apart. What is too steep to go up counts as upright. */
static Blockage shove(Passage *passage, Vec3 delta)
{
    double floor_normal = level_floor_normal(passage->world->level);
    Blockage first = {0};
    Vec3 move = delta, earlier = STILL;
    for (int leg = 0; leg < MAX_LEGS && vec3_dot(move, delta) > LEAST_MOVE * LEAST_MOVE; leg++) {
        Blockage stop = take_leg(passage, &move);
        if (!stop.blocked || *passage->work < 0)
            break;
        Vec3 normal = stop.normal;
        if (normal.y < floor_normal) {
            first = first.blocked ? first : stop;
            if (normal.y > 0)
                normal = vec3_scale(vec2_at(vec2_of(normal), 0), 1 / vec2_length(vec2_of(normal)));
        }
        move = deflect(move, normal, earlier);
        earlier = normal;
    }
    return first;
}

/* Tries again from a little higher, and keeps that if it gets further and comes down on a floor. */
static Blockage shove_over_lips(Passage *passage, Vec3 delta)
{
    Passage lifted = *passage;
    Blockage stop = shove(passage, delta);
    if (!stop.blocked || passage_advance(&lifted, vec3(0, LIP, 0)).blocked)
        return stop;
    Blockage lifted_stop = shove(&lifted, delta);
    double gain = vec3_dot(vec3_sub(lifted.pose.origin, passage->pose.origin), delta);
    if (lifted_stop.blocked && gain <= vec3_dot(delta, delta) / 8)
        return stop;
    Blockage landing = passage_advance(&lifted, vec3(0, -LIP, 0));
    if (landing.blocked && landing.normal.y < level_floor_normal(passage->world->level))
        return stop;
    *passage = lifted;
    return lifted_stop;
}

/* The envelope's box in the object's own axes. */
static Box own_bounds(const Object *object)
{
    return envelope_bounds(&object->spec.envelope, &POSE_IDENTITY);
}

/* Turns it about its middle as a slab of its size would turn, unless something is in the way. The
 * swing is less than its thickness, so nothing can be on the other side of it afterwards. */
static Quat swing(Passage *passage, Vec3 point, Vec3 delta)
{
    const Object *object = passage->object;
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
    Passage turned = *passage;
    turned.pose = pose_make(STILL, rotation);
    turned.pose.origin =
        vec3_sub(pose_apply(&passage->pose, middle), pose_turn(&turned.pose, middle));
    if (passage_overlap(&turned).blocked)
        return object->spec.rotation;
    *passage = turned;
    return rotation;
}

bool motion_push(World *world, Object *object, Vec3 point, Vec3 delta, Id pusher, long *work)
{
    if (object->stuck)
        return false;
    Passage passage = {world, object, object->pose, work, .passes_bodies = false};
    Blockage stop = shove_over_lips(&passage, delta);
    Quat rotation = object->spec.rotation;
    bool slid = vec3_distance(passage.pose.origin, object->pose.origin) >= LEAST_MOVE;
    if (slid && object->spec.turns)
        rotation = swing(&passage, point, delta);
    bool moved = vec3_within(passage.pose.origin, MAX_COORDINATE) &&
                 arrive(world, object, passage.pose.origin, rotation);
    if (stop.blocked ? stop.other != pusher : moved)
        tell_of_stop(world, object, stop);
    return moved;
}

typedef struct {
    Vec3 velocity;
    Blockage first; /* that it met */
    Blockage last;
    bool held; /* by a floor, or between two faces */
    bool on_body;
} Descent;

/* Two steep faces hold it as a floor would, if the crease between them is no steeper than one. */
static bool is_cradle(Vec3 normal, Vec3 earlier, Vec3 move, double floor_normal)
{
    Vec3 crease = vec3_cross(normal, earlier);
    double length = vec3_length(crease);
    return length > 1e-3 && vec3_dot(along_face(move, normal), earlier) < 0 &&
           vec2_length(vec2_of(crease)) >= floor_normal * length &&
           vec2_dot(vec2_of(normal), vec2_of(earlier)) < 0;
}

static Descent descend(Passage *passage, Vec3 move, Vec3 velocity)
{
    double floor_normal = level_floor_normal(passage->world->level);
    Descent descent = {.velocity = velocity};
    Vec3 start = passage->pose.origin, earlier = STILL;
    double intended = vec3_length(move);
    for (int leg = 0; leg < MAX_LEGS; leg++) {
        Blockage stop = take_leg(passage, &move);
        if (!stop.blocked || *passage->work < 0)
            break;
        descent.first = leg == 0 ? stop : descent.first;
        descent.last = stop;
        descent.on_body |= stop.by_body;
        descent.held =
            stop.normal.y >= floor_normal || is_cradle(stop.normal, earlier, move, floor_normal);
        if (descent.held)
            return descent;
        move = deflect(move, stop.normal, earlier);
        descent.velocity = deflect(descent.velocity, stop.normal, earlier);
        earlier = stop.normal;
    }
    /* Wedged among more faces than two. One that was stopped by speed alone tries again from rest.
     */
    if (descent.last.blocked && vec3_distance(start, passage->pose.origin) < intended / 1000) {
        descent.held = vec2_length(vec2_of(velocity)) == 0;
        descent.velocity = STILL;
    }
    return descent;
}

/* On something that is falling too, it keeps pace. On a body it stays awake, to notice it leave. */
static void settle(const World *world, Object *object, const Descent *descent)
{
    const RosterEntry *entry = roster_find(&world->roster, descent->last.other);
    const Object *under =
        entry && entry->kind == ENTITY_OBJECT ? &world->objects.items[entry->slot] : NULL;
    double sinking = under && under->awake ? lesser(under->velocity.y, 0) : 0;
    object->velocity = vec3(0, greater(sinking, lesser(descent->velocity.y, 0)), 0);
    object->awake = descent->on_body || object->velocity.y < 0;
}

static void fall(World *world, Object *object, double seconds, long *work)
{
    double gravity = world->level->gravity;
    Vec3 start = object->pose.origin, before = object->velocity, after = before;
    after.y = greater(before.y - gravity * seconds, -FALL_SPEED);
    Vec3 size = vec3_sub(object->bounds.max, object->bounds.min);
    Passage passage = {world, object, object->pose, work,
                       .surcharge =
                           (long)lesser(greater(size.x, size.z) / PRICED_WIDTH, MAX_SURCHARGE)};
    Descent descent = descend(&passage, vec3_scale(vec3_add(before, after), seconds / 2), after);
    bool inside = vec3_within(passage.pose.origin, MAX_COORDINATE);
    if (inside)
        arrive(world, object, passage.pose.origin, object->spec.rotation);
    /* From rest it has less far to look, so it gets another try. */
    object->stuck = *work < 0 && vec3_equal(before, STILL);
    object->velocity = *work < 0 ? STILL : descent.velocity;
    double speed_squared =
        vec3_dot(before, before) + 2 * gravity * (start.y - object->pose.origin.y);
    if (speed_squared >= LANDING_SPEED * LANDING_SPEED)
        tell_of_stop(world, object, descent.held ? descent.last : descent.first);
    if (descent.held) {
        settle(world, object, &descent);
    } else if (!inside || object->pose.origin.y < world->abyss) {
        object->velocity = STILL;
        object->awake = false;
        world_emit(
            world, object->frame,
            (Event){.type = EVENT_FELL_OUT, .id = object->id, .position = object->pose.origin});
    }
}

static bool can_fall(const World *world, const Object *object)
{
    return object->spec.mass > 0 && !object->stuck && object_blocks(object, FACE_BLOCKS_MOVE) &&
           world->level->gravity > 0 && object->pose.origin.y >= world->abyss;
}

void motion_tick(World *world, double seconds)
{
    size_t count = world->objects.count;
    if (count == 0 || !(seconds > 0))
        return;
    /* Each tick starts somewhere else, so that a shortage of work is shared out. */
    size_t slot = (size_t)((world->ticks * 0x9e3779b97f4a7c15U >> 32) * count >> 32);
    long left = TICK_WORK;
    for (size_t seen = 0; seen < count && left > 0; seen++) {
        Object *object = &world->objects.items[slot];
        slot = slot + 1 < count ? slot + 1 : 0;
        if (object->id == 0 || !object->awake)
            continue;
        if (!can_fall(world, object)) {
            object->awake = false;
            object->velocity = STILL;
            continue;
        }
        long work = FALL_WORK;
        fall(world, object, lesser(seconds, LONGEST_TICK), &work);
        left -= FALL_WORK - work;
    }
}
