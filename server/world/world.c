#include <stdlib.h>

#include "world/state.h"
#include "world/walk.h"

/* A body has left the world once it is this far below the lowest triangle, in metres. */
#define ABYSS_DEPTH 50

World *world_create(Level *level)
{
    World *world = calloc(1, sizeof *world);
    if (!world)
        return NULL;
    world->level = level_hold(level);
    world->strolls = true;
    world->ground = (Frame){.space = &level->ground, .pose = POSE_IDENTITY};
    world->abyss =
        (box_is_empty(level->ground.bounds) ? 0 : level->ground.bounds.min.y) - ABYSS_DEPTH;
    return world;
}

void world_free(World *world)
{
    if (!world)
        return;
    for (size_t i = 0; i < world->bodies.count; i++)
        body_release(&world->bodies.items[i]);
    free(world->bodies.items);
    roster_free(&world->roster);
    figure_release(world->last_figure);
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
}

double world_clock(const World *world)
{
    return world->now_ms;
}

void world_tick(World *world)
{
    world->ticks++;
    for (size_t i = 0; i < world->bodies.count; i++) {
        Body *body = &world->bodies.items[i];
        if (body->id != 0 && (body->stance == STANCE_AIR || body->impulse))
            walk_overdue(world, body);
    }
}

uint64_t world_ticks(const World *world)
{
    return world->ticks;
}

void world_emit(World *world, const Frame *frame, Event event)
{
    if (!world->listener)
        return;
    event.position = frame_to_world(frame, event.position);
    world->listener(world->listener_context, &event);
}

Frame *world_frame(World *world, Id parent)
{
    return parent == 0 ? &world->ground : NULL;
}

Figure *world_figure(World *world, const BodySettings *settings, Error *error)
{
    if (world->last_figure && settings_equal(settings, &world->last_figure->settings))
        return figure_hold(world->last_figure);
    if (!settings_check(settings, error))
        return NULL;
    Figure *figure = figure_create(settings, world->level);
    if (!figure) {
        error_set(error, ERROR_SYSTEM, "out of memory");
        return NULL;
    }
    figure_release(world->last_figure);
    world->last_figure = figure_hold(figure);
    return figure;
}

size_t world_count(const World *world, EntityKind kind)
{
    return world->roster.kinds[kind].count;
}

size_t world_slot_count(const World *world, EntityKind kind)
{
    return world->roster.kinds[kind].slots;
}

bool world_placement(const World *world, EntityKind kind, size_t slot, Placement *placement)
{
    (void)kind;
    const Body *body = &world->bodies.items[slot];
    if (body->id == 0)
        return false;
    *placement =
        (Placement){body->id, body->frame->id, frame_to_world(body->frame, body->feet), body->feet};
    return true;
}

bool world_find(const World *world, Id id, Placement *placement)
{
    const RosterEntry *entry = roster_find(&world->roster, id);
    return entry && world_placement(world, entry->kind, entry->slot, placement);
}
