#include "world/body/pending_settings.h"

#include <stdlib.h>

#include "world/body/calls.h"
#include "world/body/commit.h"

#define MAX_WAITING_CHANGES 32

/* Whether there is room for the body to grow into `next` where it stands. */
static bool check_room(const World *world, const Body *body, const Profile *next, Vec3 feet,
                       Error *error)
{
    const BodySettings *now = &body->profile->settings, *wanted = &next->settings;
    bool wider = wanted->radius > now->radius, taller = wanted->height > now->height;
    if (!wider && !taller)
        return true;
    Trace trace = body_trace(world, body);
    trace.profile = next;
    Obstacle obstacle;
    Sweep added = {.from = vec2_of(feet),
                   .radius = wanted->radius - 2 * SKIN,
                   .low = feet.y + (wider ? greater(next->knee, wanted->step) : now->height) + SKIN,
                   .high = feet.y + wanted->height - SKIN};
    /* A body that overlaps a wall by the tolerance, as claims may, can still stand up beside it. */
    if (!wider && !body->move.claimed) {
        Sweep trunk = {.from = added.from,
                       .radius = added.radius,
                       .low = feet.y + body->profile->knee + SKIN,
                       .high = feet.y + body->profile->head};
        added.radius = greater(probe_gap(&trace, &trunk).distance - SKIN / 2, next->core);
    }
    if (probe_has_room(&trace, next, feet, &obstacle) &&
        (body->move.claimed || !probe_touches(&trace, &added, &obstacle)))
        return true;
    if (wider)
        return FAIL(error, ERROR_BLOCKED,
                    "no room for radius %g and height %g: a wall or ceiling is in the way",
                    wanted->radius, wanted->height);
    return FAIL(error, ERROR_BLOCKED, "no room for height %g: a ceiling is in the way",
                wanted->height);
}

/* Where its feet go. With the head as its anchor they are drawn up, but take no part of it through
 * a ceiling that it leans into; or they come down as far as the floor lets them. */
static Vec3 anchored_feet(const World *world, const Body *body, const Profile *next, Anchor anchor)
{
    const Profile *old = body->profile;
    Vec3 feet = body->move.feet;
    double rise = old->settings.height - next->settings.height;
    if (anchor == ANCHOR_FEET || rise == 0)
        return feet;
    Trace trace = body_trace(world, body);
    Sweep column = {vec2_of(feet), .radius = body_clear_radius(body) - 2 * SKIN,
                    .low = feet.y + old->head, .high = feet.y + old->settings.height};
    if (rise > 0)
        return vec3_raised(
            feet, greater(probe_ceiling(&trace, &column) - next->settings.height - feet.y, 0));
    column.low = feet.y + rise;
    column.high = feet.y + old->knee;
    Ground ground;
    probe_ground(&trace, &column, column.radius, 0, &ground);
    bool stays = body->move.stance == STANCE_GROUND || trace_spent(&trace);
    return stays ? feet : vec2_at(vec2_of(feet), clamp(ground.top, column.low, feet.y));
}

/* The bounds of its flight go with the feet. What a floor kept those from coming down still comes
 * off the cap, or crouching and standing by turns would climb a cliff. */
static void move_feet(Draft *draft, Vec3 feet, double wanted)
{
    Movement *move = &draft->move;
    Id carrier = movement_carrier(move);
    double rise = feet.y - move->feet.y;
    Vec3 claim = vec3_raised(movement_claim(move), rise);
    if (move->stance == STANCE_AIR)
        move->arc.cap += lesser(wanted - rise, 0);
    if (rise == 0)
        return;
    movement_shift(move, feet);
    move->tuck_mm = (uint16_t)clamp(move->tuck_mm + 1000 * rise, 0, UINT16_MAX);
    if (carrier)
        movement_ride(move, carrier, claim);
    if (move->stance == STANCE_GROUND) {
        move->stance = STANCE_AIR;
        move->air_clock = draft->world->now_ms;
    }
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
static void adopt(World *world, Body *body, Profile *next, Anchor anchor)
{
    const Profile *old = body->profile;
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    move->budget.bank_ms += greater(next->settings.bank_ms - old->settings.bank_ms, 0);
    /* As full as it was, or crouching and standing by turns would refill it. */
    move->budget.reserve = lesser(move->budget.reserve / old->reserve, 1) * next->reserve;
    move->known = move->known >= KNOWN_SIGHTING ? move->known : KNOWN_NOTHING;
    if (old->settings.fly && !next->settings.fly)
        move->air_clock = world->now_ms;
    refit_arc(move, old, next);
    if (anchor == ANCHOR_HEAD)
        move_feet(&draft, anchored_feet(world, body, next, anchor),
                  old->settings.height - next->settings.height);
    draft.profile = draft.adopted = next;
    body_commit(world, body, &draft);
}

static bool has_room(const World *world, const Body *body, const Profile *next, Anchor anchor,
                     Error *error)
{
    return check_room(world, body, next, anchored_feet(world, body, next, anchor), error);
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
    Error ignored;
    /* Those that move the feet don't cancel: a body may stand up on a floor, jump and crouch. */
    for (const Change *change; (change = body->changes) != newest_due; drop_first_change(body))
        if (change->anchor == ANCHOR_HEAD &&
            has_room(world, body, change->profile, ANCHOR_HEAD, &ignored))
            adopt(world, body, profile_hold(change->profile), ANCHOR_HEAD);
    /* One that doesn't fit yet, such as standing up under a roof, is tried again with each row. */
    if (has_room(world, body, newest_due->profile, newest_due->anchor, &ignored)) {
        adopt(world, body, profile_hold(newest_due->profile), newest_due->anchor);
        drop_first_change(body);
    }
}

static bool queue_change(Body *body, Profile *profile, Anchor anchor, int64_t from_seq,
                         Error *error)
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
                     from_seq - (body->new_epoch && from_seq <= body->seq ? 0 : body->seq), anchor,
                     NULL};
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
                       const BodySettings *wanted, Anchor anchor, Error *error)
{
    Profile *profiles[MAX_WAITING_CHANGES + 1] = {
        amended(world, body->profile, newest, wanted, error)};
    size_t count = 1;
    bool ok = profiles[0] && has_room(world, body, profiles[0], anchor, error);
    for (const Change *change = body->changes; ok && change; change = change->next) {
        profiles[count] = amended(world, change->profile, newest, wanted, error);
        ok = profiles[count++] != NULL;
    }
    if (!ok) {
        while (count > 0)
            profile_release(profiles[--count]);
        return false;
    }
    adopt(world, body, profiles[0], anchor);
    Profile **next = profiles + 1;
    for (Change *change = body->changes; change; change = change->next) {
        profile_release(change->profile);
        change->profile = *next++;
    }
    return true;
}

bool body_set(World *world, Id id, const BodySettings *settings, Anchor anchor, int64_t from_seq,
              Error *error)
{
    BodyView view;
    if (!body_get(world, id, &view, error) || !settings_check(settings, error))
        return false;
    Body *body = world_body(world, id);
    world_note_id(world, id);
    bool ok;
    if (from_seq <= 0 || (from_seq <= body->seq && !body->new_epoch)) {
        ok = change_now(world, body, &view.settings, settings, anchor, error);
    } else {
        Profile *profile = world_profile(world, settings, error);
        ok = profile && queue_change(body, profile, anchor, from_seq, error);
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
