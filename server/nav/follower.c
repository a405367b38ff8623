/* When a follower needs a path, when it has arrived, and when it gives up. */
#include "nav/follower.h"

#include <stdlib.h>

#include "nav/steering.h"
#include "nav/trial_walk.h"
#include "world/collide/probe.h"

/* It looks for changes in this many seconds of its path, once in so many ticks. */
#define LOOK_SECONDS 2.0
#define LOOK_TICKS 5
/* It is stuck when it has got no further for this long. That is one strike if it was crowded, and
 * otherwise three. */
#define STUCK_MS 1000.0
#define MAX_STRIKES 15
/* In radii: the gap at which it has caught up with a target, and at which it sets off again. */
#define CAUGHT_UP 0.5
#define LEFT_BEHIND 2.0
/* And how near a goal will do, if others are in the way. */
#define CROWDED_RANGE 5.0

/* Where its goal is now, in the body's frame. */
typedef struct {
    Vec3 origin;
    Vec3 place;    /* to walk to: of an object or a vehicle, the foot of its nearest side */
    double radius; /* of a body */
    double height;
} Aim;

static Vec3 into_frame(const Body *body, const Frame *from, Vec3 point)
{
    return frame_convert_at(from, body->move.frame, point, &PRESENT);
}

static Aim aim_at_box(const Body *body, const Frame *frame, Vec3 origin, Box bounds)
{
    Vec3 feet = frame_convert_at(body->move.frame, frame, body->move.feet, &PRESENT);
    Vec3 side = vec2_at(vec2_of(vec3_max(bounds.min, vec3_min(feet, bounds.max))), bounds.min.y);
    return (Aim){into_frame(body, frame, origin), into_frame(body, frame, side), 0,
                 bounds.max.y - bounds.min.y};
}

/* False if its goal has gone. */
static bool find_aim(const NavGoal *goal, const World *world, const Body *body, Aim *aim)
{
    const Body *other = world_body(world, goal->target);
    const Object *object = world_object(world, goal->target);
    const Frame *frame = goal->target ? frame_find(world, goal->target) : NULL,
                *parent = goal->target ? NULL : world_frame(world, goal->parent);
    if (other) {
        Vec3 feet = into_frame(body, other->move.frame, other->move.feet);
        *aim = (Aim){feet, feet, other->profile->settings.radius, other->profile->settings.height};
    } else if (object) {
        *aim = aim_at_box(body, object->frame, object->pose.origin, object->bounds);
    } else if (frame) {
        *aim = aim_at_box(body, frame->parent, frame->local.origin,
                          pose_box(&frame->local, frame->reach));
    } else if (parent) {
        Vec3 place = into_frame(body, parent, goal->position);
        *aim = (Aim){place, place, 0, 0};
    }
    return other || object || frame || parent;
}

static double radius_of(const Body *body)
{
    return body->profile->settings.radius;
}

/* Whether no more than that many radii, and no wall, lie between them. */
static bool is_within(const Follower *follower, const World *world, const Body *body,
                      const Aim *aim, double radii)
{
    Vec3 apart = vec3_sub(aim->place, body->move.feet);
    if (vec2_length(vec2_of(apart)) > aim->radius + (1 + radii) * radius_of(body) ||
        apart.y > body->profile->settings.height / 2 ||
        -apart.y > greater(aim->height, body->profile->settings.height) / 2)
        return false;
    Trace trace = body_trace(world, body);
    trace.ignored = follower->goal.target;
    return !probe_crosses(&trace, body->profile, body->move.feet, aim->place);
}

static void drop_path(Follower *follower)
{
    follower->path.count = follower->crossings.count = follower->next = 0;
}

void follower_aim(Follower *follower, NavGoal goal, double now_ms)
{
    follower->goal = goal;
    follower->wants_path = true;
    follower->has_caught_up = false;
    follower->retry_ms = follower->strikes = 0;
    follower->best = follower->least_gap = INFINITY;
    follower->snag = (Snag){0};
    follower->progress_ms = now_ms;
}

void follower_free(Follower *follower)
{
    free(follower->path.items);
    free(follower->crossings.items);
    profile_release(follower->profile);
    free(follower);
}

static uint64_t stamp_of(const NavView *view, TilePlace place)
{
    TileStamp stamp = contents_stamp(view, place);
    return stamp.key ^ stamp.shut;
}

static bool way_has_changed(const Follower *follower, const World *world, const Body *body)
{
    NavView view = nav_view(world, body->move.frame, body->profile, true);
    double left = steering_left(follower, body),
           horizon = left - LOOK_SECONDS * body->profile->settings.speed;
    for (size_t i = 0; i < follower->crossings.count; i++) {
        const Crossing *crossing = &follower->crossings.items[i];
        if (crossing->leaves <= left && crossing->enters >= horizon &&
            crossing->stamp != stamp_of(&view, crossing->place))
            return true;
    }
    return false;
}

/* The further it has to go, the less a goal's moves matter. */
static bool goal_has_moved(const Follower *follower, const Body *body, const Aim *aim)
{
    return vec3_distance(aim->origin, follower->planned_for) >
           greater(steering_left(follower, body) / 5, radius_of(body) / 4);
}

bool follower_review(Follower *follower, const World *world, const Body *body)
{
    Aim aim;
    if (!find_aim(&follower->goal, world, body, &aim))
        return false;
    if (follower->has_caught_up) {
        if (vec3_distance(aim.origin, follower->planned_for) < radius_of(body) ||
            is_within(follower, world, body, &aim, LEFT_BEHIND))
            return false;
        follower_aim(follower, follower->goal, world->now_ms);
    }
    bool is_displaced = follower->frame != body->move.frame->id || follower->epoch != body->epoch;
    if (is_displaced)
        drop_path(follower);
    bool looks = (world->ticks + (uint64_t)follower->id) % LOOK_TICKS == 0;
    if (!follower->wants_path && (is_displaced || follower->profile != body->profile ||
                                  goal_has_moved(follower, body, &aim) ||
                                  (looks && way_has_changed(follower, world, body)))) {
        follower->wants_path = true;
        follower->best = INFINITY;
    }
    return follower->wants_path && world->now_ms >= follower->retry_ms &&
           steering_may_turn(follower, body);
}

static bool note_crossings(Follower *follower, const NavView *view)
{
    const NavPath *path = &follower->path;
    double left = nav_path_length(path, 0), stride = TILE_BORDER * view->scale.cell;
    for (size_t i = 1; i < path->count; i++) {
        Vec3 from = path->items[i - 1].at, to = path->items[i].at;
        double length = vec3_distance(from, to);
        long steps = (long)(length / stride) + 1;
        for (long k = 0; k <= steps; k++) {
            double share = (double)k / (double)steps, at = left - share * length;
            TilePlace place = tile_under(&view->scale, vec3_lerp(from, to, share));
            size_t count = follower->crossings.count;
            Crossing *last = count ? &follower->crossings.items[count - 1] : NULL;
            if (last && last->place.x == place.x && last->place.z == place.z)
                last->leaves = at;
            else if (!ARRAY_PUSH(&follower->crossings,
                                 (Crossing){place, stamp_of(view, place), at, at}))
                return false;
        }
        left -= length;
    }
    return true;
}

static void take_path(Follower *follower, const Body *body, NavPath path, const NavView *view)
{
    free(follower->path.items);
    drop_path(follower);
    follower->path = path;
    follower->wants_path = !note_crossings(follower, view);
    follower->retry_ms = 0;
    follower->frame = body->move.frame->id;
    follower->epoch = body->epoch;
    profile_release(follower->profile);
    follower->profile = profile_hold(body->profile);
    steering_begin(follower);
    follower->nearest = steering_left(follower, body);
}

/* Paths lie on the floor, whether a follower or its target is over it or on it. `at` may be NULL.
 */
static Vec3 place_under(const World *world, const Body *body, const Body *at, Vec3 place)
{
    if (!at || at->move.stance == STANCE_GROUND)
        return place;
    Trace trace = body_trace(world, body);
    Ground ground = probe_axis(&trace, vec2_of(place), -ENDLESS, place.y);
    return ground.centre > -INFINITY ? vec2_at(vec2_of(place), ground.centre) : place;
}

/* It goes as far as a search does, and searches again there, for as long as each gains a quarter of
 * what the shortest can cover. */
static bool is_worth_going(Follower *follower, const PathQuery *query, const NavPath *path)
{
    double gap = vec3_distance(path->items[path->count - 1].at, query->to),
           gain = 8 * tile_width(&query->view.scale);
    bool is_worth =
        gap < vec3_distance(query->from, query->to) - gain && gap < follower->least_gap + gain;
    follower->least_gap = lesser(follower->least_gap, gap);
    return is_worth;
}

/* It hops only where there is no way to walk. */
static PathOutcome find_way(PathQuery *query, NavPath *path)
{
    NavView walking = query->view;
    Profile hopping = profile_hopping(walking.profile);
    PathOutcome outcome = path_find(query, path);
    if (outcome != PATH_NONE || hopping.settings.step == walking.profile->settings.step)
        return outcome;
    query->view = nav_view(walking.world, walking.frame, &hopping, true);
    outcome = path_find(query, path);
    query->view = walking;
    return outcome;
}

PathOutcome follower_plan(Follower *follower, const World *world, const Body *body,
                          PathQuery *query)
{
    Aim aim;
    if (!find_aim(&follower->goal, world, body, &aim))
        return PATH_NONE;
    query->view = nav_view(world, body->move.frame, body->profile, true);
    query->from = place_under(world, body, body, body->move.feet);
    query->to = place_under(world, body, world_body(world, follower->goal.target), aim.place);
    query->target = follower->goal.target;
    query->snag = follower->snag;
    NavPath path = {0};
    PathOutcome outcome = find_way(query, &path);
    if (outcome == PATH_PARTIAL && !is_worth_going(follower, query, &path))
        outcome = PATH_NONE;
    if (outcome == PATH_FOUND || outcome == PATH_PARTIAL) {
        take_path(follower, body, path, &query->view);
        follower->is_partial = outcome == PATH_PARTIAL;
        follower->planned_for = aim.origin;
        return outcome;
    }
    free(path.items);
    if (outcome != PATH_NONE || !query->has_skipped || follower->retry_ms > 0)
        return outcome;
    drop_path(follower);
    follower->retry_ms = world->now_ms + SETTLING_MS;
    return PATH_PARTIAL;
}

static FollowResult get_unstuck(Follower *follower, const World *world, const Body *body,
                                const Aim *aim)
{
    if (is_within(follower, world, body, aim, follower->is_crowded ? CROWDED_RANGE : 0))
        return FOLLOW_REACHED;
    if (follower->strikes > 0)
        follower->snag = (Snag){body->move.feet, steering_heading(follower, body)};
    follower->strikes += follower->is_crowded ? 1 : 3;
    follower->wants_path = true;
    follower->is_crowded = false;
    follower->progress_ms = world->now_ms;
    return follower->strikes < MAX_STRIKES ? FOLLOW_ON : FOLLOW_NO_PATH;
}

static FollowResult watch_progress(Follower *follower, const World *world, const Body *body,
                                   const Aim *aim)
{
    double left = steering_left(follower, body), speed = body->profile->settings.speed;
    double margin = lesser(radius_of(body), speed * STUCK_MS / 1000) / 4;
    bool is_excused = speed == 0 || (follower->wants_path && steering_may_turn(follower, body));
    if (left < follower->nearest - margin || is_excused) {
        follower->nearest = left;
        follower->progress_ms = world->now_ms;
        follower->is_crowded = false;
    }
    if (left < follower->best - 2 * radius_of(body)) {
        follower->strikes = follower->best == INFINITY ? follower->strikes : 0;
        follower->best = left;
        follower->sidestep.side = 0;
    }
    return world->now_ms < follower->progress_ms + STUCK_MS
               ? FOLLOW_ON
               : get_unstuck(follower, world, body, aim);
}

static FollowResult judge(Follower *follower, const World *world, const Body *body, const Aim *aim)
{
    if (follower->goal.target && is_within(follower, world, body, aim, CAUGHT_UP))
        return FOLLOW_REACHED;
    if (follower->next < follower->path.count)
        return watch_progress(follower, world, body, aim);
    follower->progress_ms = world->now_ms;
    if (follower->wants_path || !steering_may_turn(follower, body))
        return FOLLOW_ON;
    if (!follower->is_partial && !goal_has_moved(follower, body, aim))
        return FOLLOW_REACHED;
    follower->wants_path = true;
    follower->best = INFINITY;
    return FOLLOW_ON;
}

FollowResult follower_advance(Follower *follower, World *world, Body *body, double seconds)
{
    Aim aim;
    if (body->move.lost || !find_aim(&follower->goal, world, body, &aim))
        return FOLLOW_NO_PATH;
    Vec3 apart = vec3_sub(aim.place, body->move.feet);
    double room = vec2_length(vec2_of(apart)) - aim.radius - (1 + CAUGHT_UP / 2) * radius_of(body);
    bool is_last_leg = follower->next + 1 == follower->path.count;
    steering_walk(follower, world, body, seconds,
                  follower->goal.target && is_last_leg && room > 0 ? room : INFINITY);
    if (follower->has_caught_up || !find_aim(&follower->goal, world, body, &aim))
        return FOLLOW_ON;
    FollowResult result = judge(follower, world, body, &aim);
    if (result == FOLLOW_REACHED) {
        drop_path(follower);
        follower->has_caught_up = true;
        follower->planned_for = aim.origin;
    }
    return result;
}
