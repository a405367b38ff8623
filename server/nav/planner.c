#include "nav/planner.h"

#include <stdlib.h>

#include "nav/detour.h"
#include "nav/trial_walk.h"
#include "world/collide/free_place.h"
#include "world/collide/probe.h"

/* A straight walk of up to this many radii is tried before any tile. */
#define STRAIGHT_RADII 80
/* With a tile that it lacks, a search orders those round it, and this many towards its goal. */
#define TILES_AHEAD 16
#define STAMP_WORK 300
/* An end at which the body can't stand is moved by up to this many radii. */
#define END_RADII 2
#define END_WORK 500000L

typedef struct {
    PathQuery *query;
    long work;
    bool is_short; /* of memory */
} Planning;

static bool stand_near(Planning *planning, Vec3 *feet, Id target)
{
    const NavView *view = &planning->query->view;
    Trace trace = view_trace(view, *feet);
    if (free_place_stand(&trace, view->profile, feet, &(SurfaceRef){0}))
        return true;
    FreeSearch search = {.position = *feet,
                         .within = END_RADII * view->scale.radius,
                         .reachable = true,
                         .through = target};
    long work = END_WORK;
    FreePlace place =
        free_place_find_alone(view->world, view->frame, view->profile, &search, &work);
    planning->work -= END_WORK - work;
    *feet = place.found ? place.position : *feet;
    return place.found;
}

/* A place in the air counts as the floor under it, and one just under the ground as that. */
static bool place_end(Planning *planning, Vec3 *feet, Id target)
{
    if (stand_near(planning, feet, target))
        return true;
    Trace trace = view_trace(&planning->query->view, *feet);
    double height = trace.profile->settings.height;
    Ground ground = probe_axis(&trace, vec2_of(*feet), feet->y - 2 * height, feet->y);
    if (ground.centre == -INFINITY)
        ground = probe_axis(&trace, vec2_of(*feet), feet->y, feet->y + height);
    if (ground.centre == -INFINITY || fabs(ground.centre - feet->y) < SKIN)
        return false;
    feet->y = ground.centre;
    return stand_near(planning, feet, target);
}

static bool ends_at(const NavView *view, Trial trial, Vec3 place, double slack)
{
    Vec3 off = vec3_sub(trial.feet, place);
    return !trial.fell && vec2_length(vec2_of(off)) <= slack &&
           fabs(off.y) < view->scale.height / 2;
}

static bool goes_straight(Planning *planning, Vec3 from, Vec3 to)
{
    const NavView *view = &planning->query->view;
    if (vec3_distance(from, to) > STRAIGHT_RADII * view->scale.radius)
        return false;
    Trial trial =
        trial_walk(view, (TrialWalk){from, vec2_of(to), .stops_at_a_touch = true}, &planning->work);
    return ends_at(view, trial, to, view->scale.radius / 4) &&
           fabs(trial.feet.y - to.y) <= view->scale.step;
}

static bool walks(Planning *planning, Vec3 from, Vec3 to)
{
    const NavView *view = &planning->query->view;
    Trial trial = trial_walk(view, (TrialWalk){from, .to = vec2_of(to)}, &planning->work);
    return ends_at(view, trial, to, view->scale.radius / 2);
}

/* The way out from a goal has the body's whole width, where a place on the mesh may be too near a
 * wall for that. But it may be a drop that can't be climbed. */
static bool joins(void *context, Vec3 end, Vec3 place, bool is_goal)
{
    Planning *planning = context;
    return walks(planning, end, place) &&
           (!is_goal ||
            walks(planning, floor_near(&planning->query->view, place, vec2_of(place)), end));
}

static void order(Planning *planning, TilePlace place)
{
    PathQuery *query = planning->query;
    uint64_t key = contents_stamp(&query->view, place).key;
    planning->work -= STAMP_WORK;
    world_pause(query->view.world);
    if (!tile_cache_find(query->tiles, key))
        planning->is_short |=
            !tile_cache_order(query->tiles, &query->view, place, key, &planning->work);
}

/* So that the next try gets further than by one tile. */
static void order_ahead(Planning *planning, TilePlace place)
{
    TilePlace goal = tile_under(&planning->query->view.scale, planning->query->to);
    order(planning, place);
    for (int i = 0; i < TILES_AHEAD; i++) {
        Vec2 left = vec2(goal.x - place.x, goal.z - place.z);
        double longest = greater(fabs(left.x), fabs(left.z));
        if (i > longest)
            break;
        Vec2 along = vec2_scale(left, i / greater(longest, 1));
        order(planning, (TilePlace){place.x + (int)round(along.x), place.z + (int)round(along.z)});
    }
    for (int i = 1; i < 9; i += 2)
        order(planning, (TilePlace){place.x + i % 3 - 1, place.z + i / 3 - 1});
}

static const NavTile *await(Planning *planning, TilePlace place, uint64_t key)
{
    PathQuery *query = planning->query;
    const NavTile *tile;
    /* Whether it had to wait must not show in what the search costs. */
    long unpaid = 0;
    while (!(tile = tile_cache_find(query->tiles, key)) && !planning->is_short) {
        planning->is_short = !tile_cache_order(query->tiles, &query->view, place, key, &unpaid);
        if (tile_cache_figures(query->tiles).building > 0)
            tile_cache_wait(query->view.world->pacer);
    }
    return tile;
}

static const NavTile *fetch(void *context, TilePlace place, uint16_t *shut)
{
    Planning *planning = context;
    PathQuery *query = planning->query;
    world_pause(query->view.world);
    TileStamp stamp = contents_stamp(&query->view, place);
    planning->work -= STAMP_WORK;
    query->has_skipped |= stamp.has_skipped;
    *shut = stamp.shut;
    const NavTile *tile = tile_cache_find(query->tiles, stamp.key);
    if (tile)
        return tile;
    if (query->waits == 0) {
        order_ahead(planning, place);
        return NULL;
    }
    query->waits--;
    return await(planning, place, stamp.key);
}

/* An end takes the place of the mesh's own, unless that is a way off or at a ladder. */
static bool add_ends(const NavScale *scale, NavPath *path, Vec3 from, const Vec3 *to)
{
    if (!ARRAY_RESERVE(path, path->count + 2))
        return false;
    Waypoint *points = path->items;
    if (path->count < 2 || points[1].by_ladder ||
        vec2_length(vec2_of(vec3_sub(points[0].at, from))) > scale->cell) {
        for (size_t i = path->count++; i > 0; i--)
            points[i] = points[i - 1];
    }
    points[0] = (Waypoint){from, false};
    if (!to)
        return true;
    const Waypoint *last = &points[path->count - 1];
    path->count += path->count < 2 || last->by_ladder ||
                   vec2_length(vec2_of(vec3_sub(last->at, *to))) > scale->cell;
    points[path->count - 1] = (Waypoint){*to, false};
    return true;
}

static PathOutcome plan(Planning *planning, NavPath *path)
{
    const PathQuery *query = planning->query;
    const NavScale *scale = &query->view.scale;
    Vec3 from = query->from, to = query->to;
    if (!place_end(planning, &from, 0) || !place_end(planning, &to, query->target))
        return PATH_NONE;
    bool is_snagged = vec2_length(query->snag.heading) > 0;
    PathOutcome outcome = PATH_FOUND;
    MeshSearch search = {scale, from, to, query->snag, fetch, joins, planning, &planning->work};
    if (is_snagged || !goes_straight(planning, from, to))
        outcome = mesh_search(&search, path);
    if (outcome == PATH_NONE && is_snagged && goes_straight(planning, from, to))
        outcome = PATH_FOUND;
    if (outcome == PATH_FOUND || outcome == PATH_PARTIAL)
        planning->is_short |= !add_ends(scale, path, from, outcome == PATH_FOUND ? &to : NULL);
    return planning->is_short ? PATH_NO_MEMORY : outcome;
}

PathOutcome path_find(PathQuery *query, NavPath *path)
{
    Planning planning = {.query = query};
    PathOutcome outcome = plan(&planning, path);
    query->work -= planning.work;
    return outcome;
}
