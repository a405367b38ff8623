/* A body's life: spawning, teleporting, looking at it and removing it. */
#include "world/body/calls.h"
#include "world/body/commit.h"
#include "world/body/pending_settings.h"
#include "world/body/place.h"

bool body_add(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
              Placer *place, const void *context, Error *error)
{
    if (!id_map_admit(&world->ids, id, ENTITY_BODY, error))
        return false;
    size_t slots = world->bodies.count + 1;
    if (!ARRAY_RESERVE(&world->bodies, slots) || !broad_phase_reserve(&world->near_bodies, slots))
        return FAIL_MEMORY(error);
    Body fresh = {.id = id,
                  .profile = world_profile(world, settings, error),
                  .lag_ms = (float)settings->lag_ms};
    Draft draft;
    draft_begin(&draft, world, &fresh);
    if (!fresh.profile || !place(&draft, position, parent, context, error)) {
        profile_release(fresh.profile);
        return false;
    }
    draft.move.budget = budget_full(fresh.profile, world->now_ms);
    draft.appears = true;
    draft_tell(&draft, (Event){.type = EVENT_SPAWNED});
    Body *body = &world->bodies.items[id_map_add(&world->ids, id, ENTITY_BODY)];
    world->bodies.count = world_slot_count(world, ENTITY_BODY);
    *body = fresh;
    body_commit(world, body, &draft);
    return true;
}

static bool place_anew(Draft *draft, Vec3 position, Id parent, const void *context, Error *error)
{
    (void)context;
    return place_body(draft, position, parent, error);
}

bool body_spawn(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                Error *error)
{
    return body_add(world, id, position, parent, settings, place_anew, NULL, error);
}

bool body_teleport(World *world, Id id, Vec3 position, Id parent, Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    Draft draft;
    draft_begin(&draft, world, body);
    if (!place_body(&draft, position, parent, error))
        return false;
    draft.impulse.over = draft.raises_epoch = true;
    body->follows = false;
    draft_tell(&draft, (Event){.type = EVENT_TELEPORTED});
    body_commit(world, body, &draft);
    return true;
}

/* As users know it, which is by where it is: a body that wades up to its centre swims. */
static Stance stance_shown(const World *world, const Body *body, WalkwayKind walkway)
{
    const Movement *move = &body->move;
    if (is_in_water(world, move, body->profile))
        return STANCE_SWIM;
    return move->stance == STANCE_GROUND && walkway != WALKWAY_NONE ? STANCE_WALKWAY : move->stance;
}

bool body_get(const World *world, Id id, BodyView *view, Error *error)
{
    const Body *body = body_find(world, id, error);
    if (!body)
        return false;
    const Movement *move = &body->move;
    const Profile *newest = body->profile;
    for (const Change *change = body->changes; change; change = change->next)
        newest = change->profile;
    const Surface *surface = surface_find(world, move->surface);
    WalkwayKind walkway = move->stance == STANCE_WALKWAY ? WALKWAY_LADDER
                          : surface                      ? surface->walkway
                                                         : WALKWAY_NONE;
    *view = (BodyView){
        .id = id,
        .parent = move->frame->id,
        .position = frame_to_world(move->frame, move->feet),
        .local = move->feet,
        .velocity = move->velocity,
        .stance = stance_shown(world, body, walkway),
        .surface = (uint32_t)move->surface,
        .site = frame_of_surface(world, move->surface)->id,
        .walkway = walkway,
        .ceiling = surface ? surface->ceiling : 0,
        .room = surface ? surface->room : NULL,
        .user = surface ? surface->user : NULL,
        .epoch = body->epoch,
        .seq = body->seq,
        .violation = body_score(world, body),
        .settings = newest->settings,
    };
    view->settings.lag_ms = body->lag_ms;
    return true;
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

bool body_remove(World *world, Id id, Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    broad_phase_file(&world->near_bodies, (uint32_t)(body - world->bodies.items), 0);
    body_announce_leaving(world, body);
    body_emit(world, body, (Event){.type = EVENT_REMOVED});
    world_note_removal(world, id);
    id_map_remove(&world->ids, id);
    body_release(body);
    return true;
}
