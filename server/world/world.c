#include "world/world.h"

#include <stdlib.h>

#include "world/body/commit.h"
#include "world/body/displace.h"
#include "world/body/pending_settings.h"
#include "world/drive/drive.h"
#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/shove.h"
#include "world/frame/transfer.h"
#include "world/move/drift.h"
#include "world/move/overdue.h"
#include "world/object/object_move.h"
#include "world/populate.h"
#include "world/state/tick_history.h"

/* How long rows have to come in after the daemon itself was held up, in ms. */
#define EXCUSE_MS 2000.0
/* Delays that follow one another add up, as the rows behind them do, but to no more than this. */
#define MOST_EXCUSED_MS 60000.0

World *world_create(Level *level)
{
    return world_create_paced(level, NULL);
}

World *world_create_paced(Level *level, Pacer *pacer)
{
    World *world = calloc(1, sizeof *world);
    if (!world)
        return NULL;
    world->level = level_hold(level);
    world->has_fast_paths = true;
    world->ground = (Frame){.space = &level->ground, .pose = POSE_IDENTITY, .turn = QUAT_IDENTITY};
    world_set_pacer(world, pacer);
    world_find_abyss(world);
    if (populate(world))
        return world;
    world_free(world);
    return NULL;
}

/* Now and then cuts an array down to its first `count` items and pauses, since the system takes
 * long to free many pages at once. */
static void *shed(const World *world, void *items, size_t count, size_t size)
{
    if (count == 0 || count % 8192 != 0)
        return items;
    void *shorter = realloc(items, count * size);
    world_pause(world);
    return shorter ? shorter : items;
}

void world_free(World *world)
{
    if (!world)
        return;
    world_keep_history(world, 0, NULL);
    while (world->bodies.count) {
        body_release(&world->bodies.items[--world->bodies.count]);
        world->bodies.items = shed(world, world->bodies.items, world->bodies.count, sizeof(Body));
    }
    free(world->bodies.items);
    while (world->objects.count) {
        free(world->objects.items[world->objects.count - 1].history);
        object_spec_free(&world->objects.items[--world->objects.count].spec);
        world->objects.items =
            shed(world, world->objects.items, world->objects.count, sizeof(Object));
    }
    free(world->objects.items);
    for (size_t i = 0; i < world->frames.count; i++)
        frame_free(world->frames.items[i]);
    free(world->frames.items);
    broad_phase_free(&world->near_frames);
    broad_phase_free(&world->near_bodies);
    broad_phase_free(&world->near_objects);
    broad_phase_free(&world->near_sensors);
    broad_phase_free(&world->near_loose);
    sectors_free(&world->sectors);
    broad_phase_free(&world->near_effects);
    object_history_free(&world->past_objects);
    id_map_free(&world->ids);
    profile_release(world->last_profile);
    populate_free(world);
    level_release(world->level);
    free(world);
}

Level *world_level(const World *world)
{
    return world->level;
}

void world_listen(World *world, EventListener *listener, void *context)
{
    world->listener = listener;
    world->listener_context = context;
}

void world_set_pacer(World *world, Pacer *pacer)
{
    world->pacer = world->ids.pacer = pacer;
    world->near_bodies.pacer = world->near_objects.pacer = world->near_loose.pacer = pacer;
}

void world_set_observe(World *world, bool observe)
{
    world->observe = observe;
}

bool world_observes(const World *world)
{
    return world->observe;
}

void world_set_clock(World *world, double now_ms)
{
    world->now_ms = greater(now_ms, world->now_ms);
    if (world->now_ms > world->excused_until_ms)
        world->excused_ms = 0;
}

void world_excuse(World *world, double usual_ms)
{
    double gap_ms = world->now_ms - world->ticked_ms;
    if (gap_ms <= usual_ms)
        return;
    world->excused_ms = lesser(world->excused_at_tick_ms + gap_ms, MOST_EXCUSED_MS);
    world->excused_until_ms = world->now_ms + EXCUSE_MS;
}

double world_clock(const World *world)
{
    return world->now_ms;
}

static void move_overdue(World *world, Body *body, void (*move)(Draft *draft))
{
    if (body->move.sighting.vehicle)
        shove_catch_up(world, body);
    Draft draft;
    draft_begin(&draft, world, body);
    move(&draft);
    if (world->near_effects.count > 0)
        drift_alone(&draft, body->move.feet);
    if (world->near_frames.count > 0)
        frame_follow(&draft);
    body_commit(world, body, &draft);
}

static void tick_body(World *world, Body *body)
{
    world_pause(world);
    if (sighting_is_overdue(world, &body->move))
        shove_catch_up(world, body);
    /* Nothing else tells it that what held it up has gone. */
    if (body->move.precarious)
        body_unsettle(world, body);
    if (impulse_is_overdue(world, body))
        move_overdue(world, body, overdue_push);
    if (fall_is_overdue(world, body))
        move_overdue(world, body, overdue_fall);
}

void world_tick(World *world)
{
    world->ticks++;
    if (world->past_objects.entries.count > 0)
        object_history_tend(&world->past_objects, world->now_ms - HISTORY_MS);
    elevators_tick(world);
    drivers_tick(world);
    motion_tick(world, (world->now_ms - world->ticked_ms) / 1000);
    sectors_tick(world);
    world->ticked_ms = world->now_ms;
    world->excused_at_tick_ms = world->excused_ms;
    for (size_t i = 0; i < world->bodies.count; i++) {
        Body *body = &world->bodies.items[i];
        if (i + 16 < world->bodies.count)
            __builtin_prefetch(body + 16);
        if (body->move.stance == STANCE_AIR || body->impulse || body->move.sighting.late ||
            body->move.precarious)
            tick_body(world, body);
    }
    if (world->history)
        tick_history_record(world);
}

uint64_t world_ticks(const World *world)
{
    return world->ticks;
}

void world_resume_time(World *world, uint64_t ticks, double now_ms)
{
    world->ticks = ticks;
    world->now_ms = world->ticked_ms = now_ms;
    for (size_t slot = 0; slot < world->frames.count; slot++)
        if (elevator_in_slot(world, slot))
            world->frames.items[slot]->lift->since_ms = now_ms;
}
