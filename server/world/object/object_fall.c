/* Objects that fall and slide by themselves. */
#include "world/collide/slide.h"
#include "world/object/object_move.h"
#include "world/object/rest.h"

/* In the units of space_scan: for one object's fall, and for one whole tick. */
#define FALL_WORK 400000
#define TICK_WORK 1000000
/* A wide object can meet much of a level at once, and from deep within, which is slow to work out.
 * So its exact tests count once more for each of this many metres, up to a limit. */
#define PRICED_WIDTH 5.0
#define MAX_SURCHARGE 20

/* In m/s. A gentler landing than the second is only settling, and isn't told of. */
#define FALL_SPEED 55.0
#define LANDING_SPEED 0.95
/* A longer tick, in seconds, counts as this long. */
#define LONGEST_TICK 1.0

typedef struct {
    Vec3 velocity;
    ShapeHit first; /* that it met */
    ShapeHit last;
    bool held; /* by a floor, or between two faces */
    bool on_body;
} Descent;

/* Two steep faces hold it as a floor would, if the crease between them is no steeper than one. */
static bool is_cradle(Vec3 normal, Vec3 earlier, Vec3 move, double floor_normal)
{
    Vec3 crease = vec3_cross(normal, earlier);
    double length = vec3_length(crease);
    return length > 1e-3 && vec3_dot(slide_along(move, normal), earlier) < 0 &&
           vec2_length(vec2_of(crease)) >= floor_normal * length &&
           vec2_dot(vec2_of(normal), vec2_of(earlier)) < 0;
}

static Descent descend(ShapeCast *cast, Vec3 move, Vec3 velocity)
{
    double floor_normal = level_floor_normal(cast->world->level);
    Descent descent = {.velocity = velocity};
    Vec3 start = cast->pose.origin, earlier = STILL;
    double intended = vec3_length(move);
    for (int leg = 0; leg < MAX_LEGS; leg++) {
        ShapeHit stop = slide_leg(cast, &move);
        if (!stop.blocked || *cast->work < 0)
            break;
        descent.first = leg == 0 ? stop : descent.first;
        descent.last = stop;
        descent.on_body |= stop.by_body;
        descent.held =
            stop.normal.y >= floor_normal || is_cradle(stop.normal, earlier, move, floor_normal);
        if (descent.held)
            return descent;
        move = slide_deflect(move, stop.normal, earlier);
        descent.velocity = slide_deflect(descent.velocity, stop.normal, earlier);
        earlier = stop.normal;
    }
    /* Wedged among more faces than two. One that was stopped by speed alone tries again from rest.
     */
    if (descent.last.blocked && vec3_distance(start, cast->pose.origin) < intended / 1000) {
        descent.held = vec2_length(vec2_of(velocity)) == 0;
        descent.velocity = STILL;
    }
    return descent;
}

/* On something that is falling too, it keeps pace. On a body it stays awake, to notice it leave. */
static void settle(const World *world, Object *object, const Descent *descent)
{
    const IdEntry *entry = id_map_find(&world->ids, descent->last.other);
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
    ShapeCast cast = {
        world,
        object,
        object->pose,
        work,
        .falls = true,
        .surcharge = (long)lesser(greater(size.x, size.z) / PRICED_WIDTH, MAX_SURCHARGE)};
    Descent descent = descend(&cast, vec3_scale(vec3_add(before, after), seconds / 2), after);
    bool inside = vec3_within(cast.pose.origin, MAX_COORDINATE);
    if (inside)
        object_arrive(world, object, cast.pose.origin, object->spec.rotation);
    /* From rest it has less far to look, so it gets another try. */
    object->stuck = *work < 0 && vec3_equal(before, STILL);
    object->velocity = *work < 0 ? STILL : descent.velocity;
    double speed_squared =
        vec3_dot(before, before) + 2 * gravity * (start.y - object->pose.origin.y);
    if (speed_squared >= LANDING_SPEED * LANDING_SPEED)
        object_tell_contact(world, object, descent.held ? descent.last : descent.first);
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
    if (world->near_loose.count == 0 || !(seconds > 0))
        return;
    /* Each tick starts somewhere else, so that a shortage of work is shared out. */
    size_t slot = (size_t)((world->ticks * 0x9e3779b97f4a7c15U >> 32) * count >> 32);
    long left = TICK_WORK;
    for (size_t seen = 0; seen < count && left > 0; seen++) {
        Object *object = &world->objects.items[slot];
        bool is_loose = broad_phase_holds(&world->near_loose, slot);
        slot = slot + 1 < count ? slot + 1 : 0;
        if (is_loose)
            rest_review(world, object);
        if (!is_loose || !object->awake)
            continue;
        if (!can_fall(world, object)) {
            object->awake = false;
            object->velocity = STILL;
            continue;
        }
        world_pause(world);
        long work = FALL_WORK;
        fall(world, object, lesser(seconds, LONGEST_TICK), &work);
        left -= FALL_WORK - work;
    }
}
