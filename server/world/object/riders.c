#include "world/object/riders.h"

#include "world/body/displace.h"
#include "world/claim/sweep.h"
#include "world/collide/carrier.h"
#include "world/collide/slide.h"
#include "world/move/carry.h"

typedef struct {
    World *world;
    const Object *object;
    Vec3 delta;
    double share; /* of that, which its riders leave room for */
    Id rider;     /* the last that was marked, or the one that leaves the least room */
} Move;

static void visit_bodies(Move *move, NearBodyVisitor *visit)
{
    Box box = move->object->bounds;
    box.max.y += greater(move->delta.y, 0);
    bodies_visit_near(move->world, move->object->frame, box_grown(box, 0.25), visit, move);
}

/* How far above the object a body is that the move may concern, or INFINITY. */
static double gap_of(const Move *move, const Body *body)
{
    const ObjectSpec *spec = &move->object->spec;
    if (body->move.lost || !profile_meets(body->profile, spec->group, spec->mask))
        return INFINITY;
    Trace trace = body_trace(move->world, body);
    Vec3 feet = body->move.feet;
    return carrier_gap(&trace, &(Carrier){move->object, STILL}, feet,
                       carrier_rival(trace, move->object, feet),
                       greater(move->delta.y, 0) + body->profile->climb);
}

static bool stands_at(const Body *body, double gap)
{
    return body->move.stance == STANCE_GROUND && gap <= body->profile->hover + body->profile->knee;
}

/* A player who jumps stays over the same spot until its own claims say otherwise. Any other body
 * that is in the air has a velocity of its own, and is only picked up. */
static Vec3 share_of(const Move *move, const Body *body)
{
    double gap = gap_of(move, body);
    if (gap == INFINITY || stands_at(body, gap))
        return gap == INFINITY ? STILL : move->delta;
    return vec2_at(body->move.claimed ? vec2_of(move->delta) : vec2(0, 0),
                   greater(move->delta.y - gap, 0));
}

static void mark(void *context, Body *body)
{
    Move *move = context;
    if (movement_carrier(&body->move) != move->object->id) {
        double gap = gap_of(move, body);
        /* One that rides another changes over only if this one reaches its feet. */
        bool boards =
            stands_at(body, gap) && !world_object(move->world, movement_carrier(&body->move));
        if (!boards && gap >= move->delta.y + SKIN)
            return;
        Draft draft;
        draft_begin(&draft, move->world, body);
        movement_ride(&draft.move, move->object->id, movement_claim(&body->move));
        body_commit(move->world, body, &draft);
    }
    move->rider = body->id;
}

bool riders_mark(World *world, const Object *object, Vec3 delta)
{
    Move move = {world, object, delta, 1, 0};
    visit_bodies(&move, mark);
    return move.rider != 0;
}

/* The share of `whole` that `part` has gone along it. */
static double progress(Vec3 part, Vec3 whole)
{
    double squared = vec3_dot(whole, whole);
    return squared > 0 ? clamp(vec3_dot(part, whole) / squared, 0, 1) : 1;
}

static void limit(void *context, Body *body)
{
    Move *move = context;
    if (movement_carrier(&body->move) != move->object->id)
        return;
    Draft draft;
    draft_begin(&draft, move->world, body);
    Vec3 delta = move->delta, wanted = share_of(move, body),
         moved = vec3_sub(carry_along(&draft, move->object, wanted), body->move.feet);
    Trace trace = draft_trace(&draft);
    Vec3 feet = body->move.feet, spot = vec3_add(feet, vec3_sub(moved, delta));
    if (move->object->spec.one_way || vec3_distance(feet, spot) < 1e-9 ||
        sweep_is_clear_of(&trace, &(Carrier){move->object, STILL}, feet, spot))
        return;
    double share = lesser(progress(moved, vec3(0, greater(delta.y, 0), 0)),
                          progress(moved, vec2_at(vec2_of(delta), 0)));
    if (share < move->share) {
        move->share = share;
        move->rider = body->id;
    }
}

ShapeHit riders_limit(World *world, const Object *object, Vec3 *delta)
{
    Move move = {world, object, *delta, 1, 0};
    visit_bodies(&move, limit);
    if (move.rider == 0)
        return (ShapeHit){0};
    Vec3 back = vec3_scale(*delta, -1 / vec3_length(*delta));
    *delta = vec3_scale(*delta, move.share);
    return (ShapeHit){true, true, move.rider, back};
}

static void carry(void *context, Body *body)
{
    const Move *move = context;
    if (movement_carrier(&body->move) != move->object->id)
        return;
    Draft draft;
    draft_begin(&draft, move->world, body);
    movement_shift(&draft.move, carry_along(&draft, move->object, share_of(move, body)));
    movement_ride(&draft.move, move->object->id, body->move.placed);
    body_commit(move->world, body, &draft);
}

void riders_carry(World *world, const Object *object, Vec3 delta)
{
    visit_bodies(&(Move){world, object, delta, 1, 0}, carry);
}
