#include "tests/support/pathing.h"

#include <limits.h>

#include "nav/drape.h"
#include "world/state/lookup.h"

TileCache *stage_tiles;

static NavPath found;
static PlannedIds planned;

void pathing_begin(void)
{
    stage_begin(vec3(10000, 250, -10000));
    stage.settings = settings_default();
    stage_tiles = tile_cache_create(NULL, TILE_CACHE_BYTES);
}

void pathing_end(void)
{
    followers_free(stage.world);
    tile_cache_release(stage_tiles);
    free(found.items);
    free(planned.items);
    stage_end();
}

static World *world(void)
{
    if (!stage.world)
        stage_open();
    return stage.world;
}

const NavPath *path_between(Vec3 from, Vec3 to)
{
    Profile *profile = world_profile(world(), &stage.settings, &(Error){0});
    PathQuery query = {nav_view(stage.world, &stage.world->ground, profile, false), stage_tiles,
                       vec3_add(stage.origin, from), vec3_add(stage.origin, to), .waits = LONG_MAX};
    found.count = 0;
    if (path_find(&query, &found) == PATH_FOUND)
        cr_assert(path_drape(&query.view, &found));
    else
        found.count = 0;
    for (size_t i = 0; i < found.count; i++)
        found.items[i].at = vec3_sub(found.items[i].at, stage.origin);
    profile_release(profile);
    return &found;
}

void put_body(Id id, Vec3 position)
{
    Error error;
    cr_assert(body_spawn(world(), id, vec3_add(stage.origin, position), 0, &stage.settings, &error),
              "%s", error.message);
}

void put_box(Id id, Vec3 min, Vec3 max, bool solid)
{
    Shape box = {SHAPE_BOX, .half = vec3_scale(vec3_sub(max, min), 0.5)};
    ObjectSpec spec = object_of(&box, vec3_add(stage.origin, vec3_lerp(min, max, 0.5)), 0);
    spec.solid = solid;
    put_object(id, spec);
}

Vec3 body_place(Id id)
{
    Placement place;
    cr_assert(world_find(stage.world, id, &place));
    return vec3_sub(place.position, stage.origin);
}

void send_to(Id id, Vec3 position)
{
    NavGoal goal = {true, .position = vec3_add(stage.origin, position)};
    cr_assert(body_follow(stage.world, id, goal, &(Error){0}));
}

void send_after(Id id, Id target)
{
    cr_assert(body_follow(stage.world, id, (NavGoal){true, .target = target}, &(Error){0}));
}

void follow_for(int ticks)
{
    for (int i = 0; i < ticks; i++) {
        planned.count = 0;
        world_set_clock(stage.world, world_clock(stage.world) + ROW_MS);
        followers_tick(stage.world, stage_tiles, PLAN_WAITING, &planned);
        world_tick(stage.world);
    }
}

static int endings(void)
{
    return stage.events[EVENT_REACHED] + stage.events[EVENT_NO_PATH];
}

double follow_until(int events, double most)
{
    int ticks = 0;
    for (; endings() < events && ticks * ROW_MS < most * 1000; ticks++)
        follow_for(1);
    cr_assert(endings() >= events, "%d of %d after %g s", endings(), events, most);
    return ticks * ROW_MS / 1000;
}

double assert_reaches(Id id, Vec3 position, double most_seconds)
{
    int before = stage.events[EVENT_REACHED];
    send_to(id, position);
    double seconds = follow_until(endings() + 1, most_seconds);
    Vec3 at = body_place(id);
    cr_assert(stage.events[EVENT_REACHED] == before + 1 && vec3_distance(at, position) < 0.05,
              "it ended at (%.2f, %.2f, %.2f)", at.x, at.y, at.z);
    return seconds;
}
