#include <inttypes.h>
#include <stdlib.h>

#include "world/body/location.h"
#include "world/collide/sensor.h"
#include "world/collide/support.h"
#include "world/state/types.h"

/* A drop shorter than this, in metres, is no landing worth telling of. */
#define LEAST_FALL 0.1

const char *stance_name(Stance stance)
{
    static const char *const names[] = {
        [STANCE_GROUND] = "ground", [STANCE_AIR] = "air", [STANCE_WALKWAY] = "walkway"};
    return names[stance];
}

Body *body_find(const World *world, Id id, Error *error)
{
    Body *body = world_body(world, id);
    if (!body)
        error_set(error, ERROR_NOT_FOUND, "there is no body with id %" PRId64, id);
    return body;
}

static void tell_sensors(World *world, Id id, const BodyMark *before, const BodyMark *after,
                         bool swept)
{
    if (world->near_sensors.count == 0)
        return;
    Shape shapes[2];
    Presence was = before ? presence_of_body(id, before, &shapes[0]) : (Presence){0},
             is = after ? presence_of_body(id, after, &shapes[1]) : (Presence){0};
    sensors_notice(world, before ? &was : NULL, after ? &is : NULL, swept);
}

void body_moved(World *world, Body *body, const BodyMark *before, bool swept)
{
    BodyMark after = body_mark(body);
    body_refile(world, body);
    room_follow(world, body, before ? before->surface : 0);
    tell_sensors(world, body->id, before, &after, swept);
}

void body_tell_sensors(World *world, const Body *body, const BodyMark *before)
{
    BodyMark after = body_mark(body);
    tell_sensors(world, body->id, before, &after, false);
}

void body_unsettle(World *world, Body *body)
{
    Trace trace = body_trace(world, body);
    if (body->stance != STANCE_GROUND ||
        support_find(&trace, body->profile, footing_at(body->feet), INFINITY).kind == SUPPORT_FIRM)
        return;
    body->stance = STANCE_AIR;
    body->velocity.y = 0;
    body->air_clock = world->now_ms;
    /* A player's own engine will make the fall, once it hears. */
    body->coasting = !body->claimed;
}

void body_emit(World *world, const Body *body, Event event)
{
    event.id = body->id;
    event.position = body->feet;
    world_emit(world, body->frame, event);
}

bool body_is_observed(const World *world, const Body *body)
{
    return world->observe || body->profile->settings.observe;
}

void body_report(World *world, Body *body, Event correction)
{
    /* Players see each other late, so running into one is nobody's fault. */
    if (!world_body(world, correction.other))
        violation_add(&body->violation, world->now_ms, correction.amount);
    correction.type = EVENT_CORRECTION;
    correction.observed = body_is_observed(world, body);
    correction.seq = body->seq;
    correction.violation = violation_score(&body->violation, world->now_ms);
    if (correction.surface == 0)
        correction.surface = (uint32_t)body->surface;
    body_emit(world, body, correction);
}

void body_raise_epoch(Body *body)
{
    body->epoch++;
    body->new_epoch = true;
}

void body_restart_flight(Body *body)
{
    const Profile *profile = body->profile;
    bool grounded = body->stance != STANCE_AIR;
    body->arc = grounded ? arc_launch(body->feet.y, profile->settings.jump_speed)
                         : arc_thrown(body->feet.y, body->velocity.y);
    body->plunge = plunge_at(profile, greater(-body->velocity.y, 0));
}

void body_arrive(World *world, Body *body, Vec3 feet, bool grounded, double impact)
{
    bool landed = impact > 0 && impact * impact >= 2 * body->profile->gravity * LEAST_FALL;
    bool was_out = body->claimed && body_is_observed(world, body) &&
                   frame_to_world(body->frame, body->feet).y < world->abyss;
    body->feet = feet;
    body->known = KNOWN_NOTHING;
    body->stance = grounded ? STANCE_GROUND : STANCE_AIR;
    body->peak = grounded ? feet.y : greater(body->peak, feet.y);
    if (grounded) {
        body->air_clock = world->now_ms;
        body->coasting = false;
        body_drop_carry(body);
    }
    if (landed)
        body_emit(world, body, (Event){.type = EVENT_LANDED, .amount = impact});
    if (!grounded && !body->profile->settings.fly &&
        frame_to_world(body->frame, feet).y < world->abyss) {
        body->lost = true;
        body->velocity = vec3(0, 0, 0);
        if (!was_out)
            body_emit(world, body, (Event){.type = EVENT_FELL_OUT});
    }
}

bool body_get(const World *world, Id id, BodyView *view, Error *error)
{
    const Body *body = body_find(world, id, error);
    if (!body)
        return false;
    const Profile *newest = body->profile;
    for (const Change *change = body->changes; change; change = change->next)
        newest = change->profile;
    const Surface *surface = surface_find(world, body->surface);
    WalkwayKind walkway = surface ? surface->walkway : WALKWAY_NONE;
    *view = (BodyView){
        .id = id,
        .parent = body->frame->id,
        .position = frame_to_world(body->frame, body->feet),
        .local = body->feet,
        .velocity = body->velocity,
        .stance = body->stance == STANCE_GROUND && walkway != WALKWAY_NONE ? STANCE_WALKWAY
                                                                           : body->stance,
        .surface = (uint32_t)body->surface,
        .site = frame_of_surface(world, body->surface)->id,
        .walkway = walkway,
        .ceiling = surface ? surface->ceiling : 0,
        .room = surface ? surface->room : NULL,
        .user = surface ? surface->user : NULL,
        .epoch = body->epoch,
        .seq = body->seq,
        .violation = violation_score(&body->violation, world->now_ms),
        .settings = newest->settings,
    };
    return true;
}

void body_release(Body *body)
{
    while (body->changes) {
        Change *change = body->changes;
        body->changes = change->next;
        profile_release(change->profile);
        free(change);
    }
    profile_release(body->profile);
    free(body->impulse);
    *body = (Body){0};
}

bool body_resume(World *world, Id id, int64_t epoch, Error *error)
{
    Body *body = body_find(world, id, error);
    if (body) {
        body->epoch = epoch;
        body->new_epoch = body->resumed = true;
    }
    return body;
}

void body_resume_score(World *world, Id id, double violation)
{
    world_body(world, id)->violation = (Violation){violation, world->now_ms};
}

bool body_remove(World *world, Id id, Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    BodyMark before = body_mark(body);
    broad_phase_file(&world->near_bodies, (uint32_t)(body - world->bodies.items), 0);
    room_announce(world, body, body->surface, 0);
    tell_sensors(world, id, &before, NULL, false);
    body_emit(world, body, (Event){.type = EVENT_REMOVED});
    world_note_removal(world, id);
    id_map_remove(&world->ids, id);
    body_release(body);
    return true;
}
