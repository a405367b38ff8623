#include "store/body_motion.h"

#include <float.h>
#include <stdlib.h>

#include "world/body/commit.h"
#include "world/body/pending_settings.h"

/* Each is written, since another build may have other defaults. */
static void write_settings(Codec *record, const char *name, BodySettings settings, float lag_ms)
{
    size_t whole = field_begin(record, name);
    settings.lag_ms = lag_ms;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        size_t start = field_begin(record, setting->name);
        codec_f64(record, &(double){setting_get(&settings, setting)}, -DBL_MAX, DBL_MAX);
        field_end(record, start);
    }
    field_end(record, whole);
}

static MotionHead head_of(const World *world, const Movement *move)
{
    const Frame *site = frame_of_surface(world, move->surface),
                *seen =
                    move->sighting.vehicle ? world->frames.items[move->sighting.vehicle - 1] : NULL;
    return (MotionHead){.clock_ms = world->now_ms,
                        .parent = move->frame->id,
                        .local = move->feet,
                        .position = frame_to_world(move->frame, move->feet),
                        .seen = seen ? seen->id : 0,
                        .carrier = movement_carrier(move),
                        .site = site->id,
                        .surface = (uint32_t)move->surface,
                        .surfaces = (uint32_t)site->space->plan.surfaces.count,
                        .faces = (uint32_t)space_face_count(site->space)};
}

void body_motion_write(Codec *record, const World *world, const Body *body)
{
    MotionHead head = head_of(world, &body->move);
    members_write(record, "head", HEAD_MEMBERS, &head);
    Movement move = body->move;
    move.placed_ms = head.carrier ? 0 : move.placed_ms;
    members_write(record, "movement", MOVEMENT_MEMBERS, &move);
    members_write(record, "body", BODY_MEMBERS, body);
    write_settings(record, "settings", body->profile->settings, body->lag_ms);
    if (body->impulse)
        members_write(record, "impulse", IMPULSE_MEMBERS, body->impulse);
    for (const Change *change = body->changes; change; change = change->next) {
        members_write(record, "change", CHANGE_MEMBERS, change);
        write_settings(record, "changed_settings", change->profile->settings, body->lag_ms);
    }
}

static void read_settings(Codec *value, BodySettings *settings)
{
    Error none;
    *settings = settings_default();
    for (RecordField field; field_next(value, &field);) {
        const Setting *setting = BODY_SETTINGS;
        while (setting->name && !field_is(&field, setting->name))
            setting++;
        double number = 0;
        codec_f64(&field.value, &number, -DBL_MAX, DBL_MAX);
        codec_require(value,
                      !setting->name ||
                          (!field.value.fault && setting_put(settings, setting, number, &none)),
                      "a setting is out of range");
    }
    codec_require(value, settings_check(settings, &none), "its settings don't make a body");
}

static void read_field(RecordField *field, double now_ms, BodyMotion *motion)
{
    Codec *value = &field->value;
    double later_ms = now_ms - motion->head.clock_ms;
    size_t changes = motion->change_count;
    if (field_is(field, "movement")) {
        members_read(value, MOVEMENT_MEMBERS, later_ms, &motion->body.move);
    } else if (field_is(field, "body")) {
        members_read(value, BODY_MEMBERS, later_ms, &motion->body);
    } else if (field_is(field, "settings")) {
        read_settings(value, &motion->settings);
    } else if (field_is(field, "impulse")) {
        members_read(value, IMPULSE_MEMBERS, later_ms, &motion->impulse);
        motion->has_impulse = true;
    } else if (field_is(field, "change") && changes < MOST_CHANGES) {
        members_read(value, CHANGE_MEMBERS, later_ms, &motion->changes[changes].when);
        motion->changes[motion->change_count++].settings = motion->settings;
    } else if (field_is(field, "changed_settings") && changes > 0) {
        read_settings(value, &motion->changes[changes - 1].settings);
    }
}

const char *body_motion_read(Codec record, const World *world, BodyMotion *motion)
{
    RecordField field;
    *motion = (BodyMotion){.settings = settings_default()};
    if (!field_next(&record, &field) || !field_is(&field, "head"))
        return "it has no head";
    members_read(&field.value, HEAD_MEMBERS, 0, &motion->head);
    while (!field.value.fault && field_next(&record, &field))
        read_field(&field, world->now_ms, motion);
    /* Shifting may round a time up, and nothing expects one that has yet to come. */
    Movement *move = &motion->body.move;
    move->budget.filled_ms = lesser(move->budget.filled_ms, world->now_ms);
    move->air_clock = lesser(move->air_clock, world->now_ms);
    move->earliest_ms = lesser(move->earliest_ms, world->now_ms);
    motion->body.scored_ms = lesser(motion->body.scored_ms, world->now_ms);
    return record.fault ? record.fault : field.value.fault;
}

/* 0 unless this world has the same. */
static SurfaceRef surface_of(const World *world, const MotionHead *head)
{
    const Frame *site = world_frame(world, head->site);
    bool is_same = site && site->space->plan.surfaces.count == head->surfaces &&
                   space_face_count(site->space) == head->faces && head->surface <= head->surfaces;
    return is_same ? surface_ref(site, head->surface) : 0;
}

/* For a body at the very place. What it knew of the level is looked up again. */
static Movement resumed(const World *world, const Movement *placed, const BodyMotion *motion)
{
    Movement move = motion->body.move;
    const Frame *seen = frame_find(world, motion->head.seen);
    SurfaceRef surface = surface_of(world, &motion->head);
    const Surface *walked = surface_find(world, surface);
    move.frame = placed->frame;
    move.feet = placed->feet;
    move.surface = surface ? surface : placed->surface;
    if (seen && seen->history)
        move.sighting.vehicle = seen->number;
    else
        move.sighting.late = move.sighting.thrown = false;
    if (move.known != KNOWN_SIGHTING || !move.sighting.vehicle)
        move.known = KNOWN_NOTHING;
    if (motion->head.carrier)
        movement_ride(&move, motion->head.carrier, move.placed);
    if (move.stance == STANCE_WALKWAY && !move.precarious &&
        !(walked && walked->walkway != WALKWAY_NONE))
        move.stance = placed->stance;
    return move;
}

/* A flight goes on from the new place, if that is in the air too. A run goes on in any case. */
static Movement carried(const Movement *placed, const BodyMotion *motion)
{
    Movement move = motion->body.move;
    if (move.stance == STANCE_AIR && placed->stance == STANCE_AIR && !move.lost) {
        move.feet = motion->head.local;
        movement_shift(&move, placed->feet);
        move.frame = placed->frame;
        move.surface = placed->surface;
        move.sighting = (Sighting){0};
        return move;
    }
    Movement landed = *placed;
    landed.velocity = vec2_at(vec2_of(move.velocity), 0);
    landed.budget = move.budget;
    return landed;
}

static bool add_changes(World *world, const BodyMotion *motion, Body *body, Error *error)
{
    Change **end = &body->changes;
    for (size_t i = 0; i < motion->change_count; i++, end = &(*end)->next) {
        *end = malloc(sizeof **end);
        if (!*end)
            return FAIL_MEMORY(error);
        **end = motion->changes[i].when;
        (*end)->profile = world_profile(world, &motion->changes[i].settings, error);
        if (!(*end)->profile)
            return false;
    }
    return true;
}

bool body_motion_apply(World *world, Body *body, const BodyMotion *motion, Error *error)
{
    Body next = motion->body;
    next.profile = world_profile(world, &motion->settings, error);
    next.impulse = motion->has_impulse ? malloc(sizeof *next.impulse) : NULL;
    if (!next.profile || !(next.impulse || !motion->has_impulse || FAIL_MEMORY(error)) ||
        !add_changes(world, motion, &next, error)) {
        body_release(&next);
        return false;
    }
    if (next.impulse)
        *next.impulse = motion->impulse;
    next.id = body->id;
    next.follows = body->follows;
    next.lag_ms = (float)motion->settings.lag_ms;
    next.move = body->move;
    body_release(body);
    *body = next;

    Draft draft;
    draft_begin(&draft, world, body);
    const MotionHead *head = &motion->head;
    bool is_there =
        body->move.frame->id == head->parent && vec3_equal(body->move.feet, head->local);
    draft.move = is_there ? resumed(world, &body->move, motion) : carried(&body->move, motion);
    body_commit(world, body, &draft);
    return true;
}
