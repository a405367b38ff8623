#include "world/body/commit.h"

#include <stdlib.h>

#include "world/state/row_rules.h"

void body_emit(World *world, const Body *body, Event event)
{
    event.id = body->id;
    event.position = body->move.feet;
    world_emit(world, body->move.frame, event);
}

double body_score(const World *world, const Body *body)
{
    return score_after(body->score, world->now_ms - body->scored_ms);
}

Before commit_prepare(Body *body, Draft *draft)
{
    Before before = {.surface = body->move.surface};
    if (!draft->appears)
        before.mark = body_mark(body);
    draft->move.surface = location_surface(draft, before.surface);
    if (draft->adopted) {
        profile_release(body->profile);
        body->profile = draft->adopted;
    }
    if (draft->has_impulse && draft->impulse.over) {
        free(body->impulse);
        body->impulse = NULL;
    } else if (draft->has_impulse) {
        *body->impulse = draft->impulse;
    }
    if (draft->raises_epoch) {
        body->epoch = epoch_after(body->epoch, body->resumed);
        body->new_epoch = true;
        body->resumed = false;
    }
    if (draft->jumps)
        body->crushed_by = 0;
    return before;
}

static void tell_event(World *world, Body *body, const Draft *draft)
{
    Event event = draft->event;
    if (draft->scores) {
        body->score = body_score(world, body) + score_of_fault(event.amount);
        body->scored_ms = world->now_ms;
    }
    if (event.type == EVENT_CORRECTION) {
        event.violation = body_score(world, body);
        event.surface = event.surface ? event.surface : (uint32_t)body->move.surface;
    }
    body_emit(world, body, event);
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

void commit_announce(World *world, Body *body, const Draft *draft, const Before *before)
{
    if (draft->contact != 0 && draft->contact != body->touching)
        body_emit(world, body, (Event){.type = EVENT_CONTACT, .other = draft->contact});
    body->touching = draft->contact;
    if (is_a_landing(body->profile, draft->impact))
        body_emit(world, body, (Event){.type = EVENT_LANDED, .amount = draft->impact});
    if (draft->fell_out)
        body_emit(world, body, (Event){.type = EVENT_FELL_OUT});
    if (draft->has_event)
        tell_event(world, body, draft);
    if (draft->is_pushed)
        body_emit(world, body, (Event){.type = EVENT_IMPULSE_APPLIED});
    location_announce(world, body, before->surface, body->move.surface);
    BodyMark after = body_mark(body);
    BodyMark from = before->mark;
    if (draft->dips && from.frame == after.frame) {
        from.feet = draft->dip;
        tell_sensors(world, body->id, &before->mark, &from, true);
    }
    tell_sensors(world, body->id, draft->appears ? NULL : &from, &after, !draft->jumps);
}

void body_reserve_place(World *world, Body *body, Vec3 feet)
{
    body->move.feet = feet;
    body_refile(world, body);
}

void body_announce_leaving(World *world, const Body *body)
{
    BodyMark before = body_mark(body);
    location_announce(world, body, body->move.surface, 0);
    tell_sensors(world, body->id, &before, NULL, false);
}
