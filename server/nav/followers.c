#include "nav/followers.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "nav/follower.h"
#include "world/body/commit.h"
#include "world/world.h"

/* Searches begin until they have spent this in one tick: about 10 ms. */
#define PLAN_WORK 1500000L
/* A follower whose tiles change faster than they are built would never get a path. So after the
 * first number of tries a tick waits for two, if the pool is idle, and for one more after each of
 * the second. */
#define PATIENT_TRIES 10
#define TRIES_PER_WAIT 100
#define WAIT_WORK (PLAN_WORK / 2)
/* A longer tick counts as this long, in seconds. */
#define LONGEST_TICK 1.0

/* A body's own flag says whether its entry still counts, so a removal or a teleport needs no call.
 */
struct Followers {
    ARRAY(Follower *) by_id;
    size_t turn; /* who is first in line for a path */
};

static size_t place_of(const Followers *followers, Id id)
{
    size_t low = 0, high = followers->by_id.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (followers->by_id.items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Body *following(const World *world, Id id)
{
    Body *body = world_body(world, id);
    return body && body->follows ? body : NULL;
}

static Follower *follower_of(const World *world, Id id)
{
    return following(world, id) ? world->followers->by_id.items[place_of(world->followers, id)]
                                : NULL;
}

NavGoal body_goal(const World *world, Id id)
{
    const Follower *follower = follower_of(world, id);
    return follower ? follower->goal : (NavGoal){0};
}

size_t followers_count(const World *world)
{
    return world->followers ? world->followers->by_id.count : 0;
}

/* NULL without memory. */
static Follower *enlist(World *world, Id id)
{
    if (!world->followers)
        world->followers = calloc(1, sizeof *world->followers);
    Followers *followers = world->followers;
    Follower *follower = calloc(1, sizeof *follower);
    if (!followers || !follower || !ARRAY_RESERVE(&followers->by_id, followers->by_id.count + 1)) {
        free(follower);
        return NULL;
    }
    follower->id = id;
    size_t place = place_of(followers, id), after = followers->by_id.count - place;
    Follower **at = &followers->by_id.items[place];
    if (after > 0 && (*at)->id == id) {
        follower_free(*at);
    } else {
        memmove((void *)(at + 1), (void *)at, after * sizeof(Follower *));
        followers->by_id.count++;
    }
    return *at = follower;
}

bool body_resume_goal(World *world, Id id, NavGoal goal)
{
    if (!goal.is_set)
        return true;
    Follower *follower = follower_of(world, id);
    follower = follower ? follower : enlist(world, id);
    if (!follower)
        return false;
    follower_aim(follower, goal, world->now_ms);
    world_body(world, id)->follows = true;
    world_note_id(world, id);
    return true;
}

static void stop(World *world, Body *body)
{
    body->follows = false;
    world_steer(world, body->id, vec3(0, 0, 0), 0);
}

static bool check_goal(const World *world, Id id, NavGoal goal, Error *error)
{
    if (!goal.target)
        return position_check(goal.position, "position", error) &&
               frame_find_parent(world, goal.parent, error);
    if (goal.target == id)
        return FAIL(error, ERROR_INVALID, "a body can't follow itself");
    return world_find(world, goal.target, &(Placement){0}) ||
           FAIL(error, ERROR_NOT_FOUND, "there is no body, object or vehicle with id %" PRId64,
                goal.target);
}

bool body_follow(World *world, Id id, NavGoal goal, Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body || !check_goal(world, id, goal, error))
        return false;
    if (!goal.is_set && body->follows)
        stop(world, body);
    return body_resume_goal(world, id, goal) || FAIL_MEMORY(error);
}

void followers_free(World *world)
{
    if (!world || !world->followers)
        return;
    for (size_t i = 0; i < world->followers->by_id.count; i++)
        follower_free(world->followers->by_id.items[i]);
    free((void *)world->followers->by_id.items);
    free(world->followers);
    world->followers = NULL;
}

static void tell(World *world, const Follower *follower, Body *body, EventType type)
{
    if (type == EVENT_NO_PATH || !follower->goal.target)
        stop(world, body);
    body_emit(world, body, (Event){.type = type, .other = follower->goal.target});
}

/* Drops those that have stopped, and lists those of the rest that want a path. */
static void review(World *world)
{
    Followers *followers = world->followers;
    size_t kept = 0;
    for (size_t i = 0; i < followers->by_id.count; i++) {
        Follower *follower = followers->by_id.items[i];
        const Body *body = following(world, follower->id);
        world_pause(world);
        if (!body) {
            follower_free(follower);
            continue;
        }
        follower->is_due = follower_review(follower, world, body);
        followers->by_id.items[kept++] = follower;
    }
    followers->by_id.count = kept;
}

/* False if it must try again. */
static bool serve(World *world, Follower *follower, PathQuery *query)
{
    Body *body = world_body(world, follower->id);
    world_pause(world);
    PathOutcome outcome = follower_plan(follower, world, body, query);
    if (outcome == PATH_NONE)
        tell(world, follower, body, EVENT_NO_PATH);
    return outcome != PATH_LATER && outcome != PATH_NO_MEMORY;
}

static void serve_recorded(World *world, TileCache *tiles, const PlannedIds *planned)
{
    for (size_t i = 0; i < planned->count; i++) {
        Follower *follower = follower_of(world, planned->items[i]);
        if (follower)
            serve(world, follower, &(PathQuery){.tiles = tiles, .waits = LONG_MAX});
    }
}

static long waits_for(const Follower *follower, bool is_pool_idle)
{
    return (is_pool_idle && follower->postponed >= PATIENT_TRIES ? 2 : 0) +
           follower->postponed / TRIES_PER_WAIT;
}

static void serve_in_turn(World *world, TileCache *tiles, bool always_waits, PlannedIds *planned)
{
    Followers *followers = world->followers;
    bool is_pool_idle = tile_cache_figures(tiles).building == 0;
    size_t count = followers->by_id.count;
    long work = 0;
    for (size_t seen = 0; seen < count && work < PLAN_WORK; seen++) {
        Follower *follower = followers->by_id.items[followers->turn++ % count];
        if (!follower->is_due || !ARRAY_RESERVE(planned, planned->count + 1))
            continue;
        long waits = always_waits ? LONG_MAX : waits_for(follower, is_pool_idle);
        PathQuery query = {.tiles = tiles, .waits = waits};
        bool is_served = serve(world, follower, &query);
        if (is_served)
            planned->items[planned->count++] = follower->id;
        follower->postponed = is_served ? 0 : follower->postponed + 1;
        work += query.work + (always_waits ? 0 : (waits - query.waits) * WAIT_WORK);
    }
}

void followers_tick(World *world, TileCache *tiles, PlanChoice choice, PlannedIds *planned)
{
    if (!world->followers)
        return;
    review(world);
    if (choice == PLAN_RECORDED)
        serve_recorded(world, tiles, planned);
    else
        serve_in_turn(world, tiles, choice == PLAN_WAITING, planned);
    double seconds = lesser((world->now_ms - world->ticked_ms) / 1000, LONGEST_TICK);
    for (size_t i = 0; i < world->followers->by_id.count; i++) {
        Follower *follower = world->followers->by_id.items[i];
        Body *body = following(world, follower->id);
        FollowResult result = body ? follower_advance(follower, world, body, seconds) : FOLLOW_ON;
        if (result != FOLLOW_ON)
            tell(world, follower, body, result == FOLLOW_REACHED ? EVENT_REACHED : EVENT_NO_PATH);
    }
}
