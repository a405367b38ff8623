#include "world/body/pending_settings.h"

#include <stdlib.h>

#include "world/body/calls.h"
#include "world/body/commit.h"

#define MAX_WAITING_CHANGES 32

/* Whether there is room for the body to grow into `next` where it stands. */
static bool check_room(const World *world, const Body *body, const Profile *next, Error *error)
{
    const BodySettings *now = &body->profile->settings, *wanted = &next->settings;
    bool wider = wanted->radius > now->radius, taller = wanted->height > now->height;
    if (!wider && !taller)
        return true;
    Trace trace = body_trace(world, body);
    trace.profile = next;
    Obstacle obstacle;
    Sweep added = {.from = vec2_of(body->move.feet),
                   .radius = wanted->radius - 2 * SKIN,
                   .low = body->move.feet.y +
                          (wider ? greater(next->knee, wanted->step) : now->height) + SKIN,
                   .high = body->move.feet.y + wanted->height - SKIN};
    /* A body that overlaps a wall by the tolerance, as claims may, can still stand up beside it. */
    if (!wider && !body->move.claimed) {
        Sweep trunk = {.from = added.from,
                       .radius = added.radius,
                       .low = body->move.feet.y + body->profile->knee + SKIN,
                       .high = body->move.feet.y + body->profile->head};
        added.radius = greater(probe_gap(&trace, &trunk).distance - SKIN / 2, next->core);
    }
    if (probe_has_room(&trace, next, body->move.feet, &obstacle) &&
        (body->move.claimed || !probe_touches(&trace, &added, &obstacle)))
        return true;
    if (wider)
        return FAIL(error, ERROR_BLOCKED,
                    "no room for radius %g and height %g: a wall or ceiling is in the way",
                    wanted->radius, wanted->height);
    return FAIL(error, ERROR_BLOCKED, "no room for height %g: a ceiling is in the way",
                wanted->height);
}

/* A setting counts from now on, and never for the flight so far. */
static void refit_arc(Movement *move, const Profile *old, const Profile *next)
{
    Arc *arc = &move->arc;
    if (move->stance == STANCE_AIR) {
        *arc = arc_rebased(arc, old);
        arc->cap += arc->loosened ? 0 : next->loose - old->loose;
        arc->speed = greater(arc->speed, -next->terminal);
        move->fall = (float)lesser(move->fall, next->settings.fall_speed);
    } else if (arc->speed <= old->settings.jump_speed) {
        arc->speed = next->settings.jump_speed;
        arc->cap += next->climb - old->climb;
    }
}

/* Takes over the hold on `next`. */
static void adopt(World *world, Body *body, Profile *next)
{
    const Profile *old = body->profile;
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    move->budget.bank_ms += greater(next->settings.bank_ms - old->settings.bank_ms, 0);
    /* As full as it was, or crouching and standing by turns would refill it. */
    move->budget.reserve = lesser(move->budget.reserve / old->reserve, 1) * next->reserve;
    move->known = move->known == KNOWN_SIGHTING ? KNOWN_SIGHTING : KNOWN_NOTHING;
    if (old->settings.fly && !next->settings.fly)
        move->air_clock = world->now_ms;
    refit_arc(move, old, next);
    draft.profile = draft.adopted = next;
    body_commit(world, body, &draft);
}

static void drop_first_change(Body *body)
{
    Change *change = body->changes;
    body->changes = change->next;
    profile_release(change->profile);
    free(change);
}

void body_take_changes(World *world, Body *body, int64_t seq)
{
    Change *newest_due = NULL;
    for (Change *change = body->changes; change; change = change->next) {
        change->rows_left -= change->rows_left > 0;
        if (seq >= change->from_seq || change->rows_left == 0)
            newest_due = change;
    }
    if (!newest_due)
        return;
    while (body->changes != newest_due)
        drop_first_change(body);
    /* One that doesn't fit yet, such as standing up under a roof, is tried again with each row. */
    Error ignored;
    if (check_room(world, body, newest_due->profile, &ignored)) {
        adopt(world, body, profile_hold(newest_due->profile));
        drop_first_change(body);
    }
}

static bool queue_change(Body *body, Profile *profile, int64_t from_seq, Error *error)
{
    Change **end = &body->changes;
    for (int waiting = 1; *end; end = &(*end)->next)
        if (++waiting > MAX_WAITING_CHANGES)
            return FAIL(error, ERROR_LIMIT, "%d changes already wait for their from_seq",
                        MAX_WAITING_CHANGES);
    *end = malloc(sizeof **end);
    if (!*end)
        return FAIL_MEMORY(error);
    **end = (Change){profile_hold(profile), from_seq,
                     from_seq - (body->new_epoch && from_seq <= body->seq ? 0 : body->seq), NULL};
    return true;
}

/* Carries the settings that differ between `before` and `after` over to a profile. */
static Profile *amended(World *world, const Profile *profile, const BodySettings *before,
                        const BodySettings *after, Error *error)
{
    BodySettings settings = profile->settings;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (setting_get(before, setting) != setting_get(after, setting) &&
            !setting_put(&settings, setting, setting_get(after, setting), error))
            return NULL;
    return world_profile(world, &settings, error);
}

/* What changes now changes in the waiting settings too; what they wait to change goes on waiting.
 */
static bool change_now(World *world, Body *body, const BodySettings *newest,
                       const BodySettings *wanted, Error *error)
{
    Profile *profiles[MAX_WAITING_CHANGES + 1] = {
        amended(world, body->profile, newest, wanted, error)};
    size_t count = 1;
    bool ok = profiles[0] && check_room(world, body, profiles[0], error);
    for (const Change *change = body->changes; ok && change; change = change->next) {
        profiles[count] = amended(world, change->profile, newest, wanted, error);
        ok = profiles[count++] != NULL;
    }
    if (!ok) {
        while (count > 0)
            profile_release(profiles[--count]);
        return false;
    }
    adopt(world, body, profiles[0]);
    Profile **next = profiles + 1;
    for (Change *change = body->changes; change; change = change->next) {
        profile_release(change->profile);
        change->profile = *next++;
    }
    return true;
}

bool body_set(World *world, Id id, const BodySettings *settings, int64_t from_seq, Error *error)
{
    BodyView view;
    if (!body_get(world, id, &view, error) || !settings_check(settings, error))
        return false;
    Body *body = world_body(world, id);
    world_note_id(world, id);
    bool ok;
    if (from_seq <= 0 || (from_seq <= body->seq && !body->new_epoch)) {
        ok = change_now(world, body, &view.settings, settings, error);
    } else {
        Profile *profile = world_profile(world, settings, error);
        ok = profile && queue_change(body, profile, from_seq, error);
        profile_release(profile);
    }
    if (ok)
        body->lag_ms = (float)settings->lag_ms;
    return ok;
}

void body_release(Body *body)
{
    while (body->changes)
        drop_first_change(body);
    profile_release(body->profile);
    free(body->impulse);
    *body = (Body){0};
}
