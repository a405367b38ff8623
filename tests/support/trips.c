#include "tests/support/trips.h"

#include <stdlib.h>

#include "world/world.h"

#define TICK_MS 50.0
#define SPARE_MS 60000.0

static void hear(void *context, const Event *event)
{
    Trip *trip = context;
    if (event->type == EVENT_REACHED || event->type == EVENT_NO_PATH)
        trip->result = event->type == EVENT_REACHED ? TRIP_MADE : TRIP_NO_PATH;
}

static void follow(World *world, TileCache *tiles, Trip *trip)
{
    Axes axes = world_level(world)->wire_axes;
    Vec3 goal = axes_in(axes, trip->last->feet);
    BodySettings settings = settings_default();
    PlannedIds planned = {0};
    BodyView body;
    Error error;
    trip->result = TRIP_NO_ROOM;
    if (!body_spawn(world, 1, axes_in(axes, trip->first->feet), 0, &settings, &error) ||
        !body_follow(world, 1, (NavGoal){true, .position = goal}, &error))
        return;
    world_listen(world, hear, trip);
    trip->result = TRIP_LATE;
    for (double until =
             world_clock(world) + SPARE_MS + (double)(trip->last - trip->first) * TICK_MS;
         trip->result == TRIP_LATE && world_clock(world) < until; planned.count = 0) {
        world_set_clock(world, world_clock(world) + TICK_MS);
        followers_tick(world, tiles, PLAN_WAITING, &planned);
        world_tick(world);
    }
    body_get(world, 1, &body, &error);
    trip->ended = body.position;
    if (trip->result == TRIP_MADE && vec3_distance(body.position, goal) > 2 * settings.radius)
        trip->result = TRIP_ELSEWHERE;
    body_remove(world, 1, &error);
    free(planned.items);
}

bool trips_try(const Trace *trace, Level *level, TileCache *tiles, Trips *trips)
{
    World *world = world_create(level);
    bool ok = world != NULL;
    for (const Run *run = trace->runs.items; run < trace->runs.items + trace->runs.count; run++)
        for (size_t first = 0, end = 0; ok && first < run->count; first = ++end) {
            while (end < run->count && run->samples[end].grounded == GROUNDED_YES)
                end++;
            Trip trip = {.first = &run->samples[first], .last = &run->samples[end - (end > first)]};
            if (vec3_distance(trip.first->feet, trip.last->feet) < 1)
                continue;
            follow(world, tiles, &trip);
            ok = ARRAY_PUSH(trips, trip);
        }
    followers_free(world);
    world_free(world);
    return ok;
}
