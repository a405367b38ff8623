#include "nav/steering.h"

#include "nav/trial_walk.h"
#include "world/world.h"

/* Rows in one tick. Each ends at a corner, so that none is cut. */
#define MAX_LEGS 8
/* In metres. */
#define THERE 0.01
/* In m/s: enough to keep it against a ladder, and too little to count as walking past. */
#define LADDER_LEAN 0.4
/* A sidestep is this many radii long, and turns by a multiple of this many degrees. */
#define SIDESTEP_RADII 2.0
#define SIDESTEP_DEGREES 30
#define SIDESTEP_TURNS 5
/* It waits this long when there is no way round. */
#define HEMMED_IN_MS 250.0

static void go_on(Follower *follower)
{
    const Waypoint *points = follower->path.items;
    if (++follower->next < follower->path.count)
        follower->beyond -= vec3_distance(points[follower->next - 1].at, points[follower->next].at);
}

void steering_begin(Follower *follower)
{
    follower->next = 0;
    follower->beyond = nav_path_length(&follower->path, 0);
    go_on(follower);
}

static const Waypoint *waypoint(const Follower *follower)
{
    return follower->next < follower->path.count ? &follower->path.items[follower->next] : NULL;
}

double steering_left(const Follower *follower, const Body *body)
{
    const Waypoint *to = waypoint(follower);
    return to ? follower->beyond + vec3_distance(body->move.feet, to->at) : 0;
}

static Vec2 direction(Vec3 from, Vec3 to)
{
    Vec2 way = vec2_of(vec3_sub(to, from));
    return vec2_scale(way, 1 / greater(vec2_length(way), 1e-9));
}

Vec2 steering_heading(const Follower *follower, const Body *body)
{
    const Waypoint *to = waypoint(follower);
    return to ? direction(body->move.feet, to->at) : vec2(0, 0);
}

static bool floats(const Body *body)
{
    return body->move.stance == STANCE_SWIM ||
           (body->move.stance == STANCE_AIR && body->profile->settings.fly);
}

bool steering_may_turn(const Follower *follower, const Body *body)
{
    return body->move.stance == STANCE_GROUND || floats(body) ||
           (body->move.stance == STANCE_WALKWAY && !waypoint(follower));
}

static Trial try_way(const World *world, const Body *body, const Profile *profile, Vec2 way)
{
    NavView view = {world, body->move.frame, profile, .skips_movers = true};
    Vec2 to = vec2_add(vec2_of(body->move.feet), way);
    return trial_walk(&view, (TrialWalk){body->move.feet, to, .self = body->id}, &(long){0});
}

static bool goes_whole_way(const Body *body, Trial trial, Vec2 way)
{
    return !trial.fell &&
           vec2_dot(vec2_of(vec3_sub(trial.feet, body->move.feet)), way) > 0.8 * vec2_dot(way, way);
}

static bool would_fall(const World *world, const Body *body, Vec2 way)
{
    Profile hopping = profile_hopping(body->profile);
    return try_way(world, body, &hopping, way).fell;
}

/* Jumps just high enough, if it is only a ledge that holds it up. */
static bool hop(const Follower *follower, World *world, const Body *body)
{
    const Profile *profile = body->profile;
    Profile hopping = profile_hopping(profile);
    Vec2 way = vec2_scale(steering_heading(follower, body), profile->settings.radius);
    Trial trial = try_way(world, body, &hopping, way);
    if (hopping.settings.step == profile->settings.step || !goes_whole_way(body, trial, way))
        return false;
    double speed = sqrt(2 * profile->gravity * (hopping.settings.step - profile->air_step / 2));
    world_steer(world, body->id, vec3(0, lesser(speed, profile->settings.jump_speed), 0), 0);
    return true;
}

static Vec2 turned(Vec2 way, double degrees)
{
    double sine = sin_degrees(degrees), cosine = cos_degrees(degrees);
    return vec2(way.x * cosine - way.z * sine, way.x * sine + way.z * cosine);
}

static bool try_sidestep(Follower *follower, const World *world, const Body *body, int turn)
{
    double length = SIDESTEP_RADII * body->profile->settings.radius;
    Vec2 heading = turned(steering_heading(follower, body), turn * SIDESTEP_DEGREES);
    Vec2 way = vec2_scale(heading, length);
    if (!goes_whole_way(body, try_way(world, body, body->profile, way), way))
        return false;
    follower->sidestep = (Sidestep){heading, length, turn > 0 ? 1 : -1, 0};
    return true;
}

/* The least turn that is free. It keeps to one side of an obstacle until it is past, and all prefer
 * the same side, so that two who meet head on pass each other. */
static void find_sidestep(Follower *follower, const World *world, const Body *body)
{
    int side = follower->sidestep.side;
    if (world->now_ms < follower->sidestep.retry_ms)
        return;
    for (int turn = 1; turn <= SIDESTEP_TURNS; turn++)
        if ((side >= 0 && try_sidestep(follower, world, body, turn)) ||
            (side <= 0 && try_sidestep(follower, world, body, -turn)))
            return;
    follower->sidestep = (Sidestep){.side = -side, .retry_ms = world->now_ms + HEMMED_IN_MS};
}

/* Whether it has done with a corner that it may not be able to stand on. */
static bool has_rounded(const Follower *follower, const Body *body, bool is_held_up)
{
    const Waypoint *corner = waypoint(follower);
    double radius = body->profile->settings.radius;
    Vec3 apart = vec3_sub(body->move.feet, corner->at);
    double distance = vec2_length(vec2_of(apart));
    if (fabs(apart.y) > body->profile->settings.height * 0.75)
        return false;
    if (distance < THERE || (is_held_up && distance < radius / 2))
        return true;
    if (follower->next + 1 == follower->path.count || corner[1].by_ladder || distance > 3 * radius)
        return false;
    return (is_held_up && follower->is_crowded) ||
           (follower->is_astray &&
            vec2_dot(vec2_of(apart), direction(corner[-1].at, corner->at)) > 0);
}

static double pace_of(const Body *body)
{
    const BodySettings *settings = &body->profile->settings;
    return body->move.stance == STANCE_SWIM ? settings_swim_speed(settings) : settings->speed;
}

/* A flier or a swimmer makes for its corner's height too. For anyone else, up would be a jump. */
static Vec3 way_on(const Follower *follower, const Body *body)
{
    Vec3 way = vec3_sub(waypoint(follower)->at, body->move.feet);
    if (follower->sidestep.left > 0)
        return vec2_at(vec2_scale(follower->sidestep.heading, follower->sidestep.left), 0);
    return floats(body) ? way : vec2_at(vec2_of(way), 0);
}

/* An object that has settled is in the mesh, and no more likely to make way than the level. */
static bool is_fixture(const World *world, Id id)
{
    const Object *object = world_object(world, id);
    return object && object->spec.mass == 0 &&
           !is_settling(world, object->has_moved, object->changed_ms);
}

/* Gives how long it walked. Off its line, or on a path that may be out of date, it looks first. */
static double walk_leg(Follower *follower, World *world, Body *body, double seconds, double most)
{
    Sidestep *sidestep = &follower->sidestep;
    Vec3 from = body->move.feet, corner = waypoint(follower)->at, way = way_on(follower, body);
    double speed = pace_of(body), length = lesser(lesser(vec3_length(way), most), speed * seconds);
    Vec3 heading = vec3_scale(way, 1 / greater(vec3_length(way), 1e-9));
    bool stands = body->move.stance == STANCE_GROUND,
         is_at_brink = stands && (follower->is_astray || follower->wants_path) &&
                       would_fall(world, body, vec2_scale(vec2_of(heading), length));
    Verdict verdict =
        world_steer(world, body->id, vec3_scale(heading, is_at_brink ? 0 : speed), length / speed);
    bool is_blocked = is_at_brink || verdict == VERDICT_WALL || verdict == VERDICT_ENVELOPE;
    bool is_held_up =
        is_blocked && vec3_dot(vec3_sub(body->move.feet, from), heading) < 0.3 * length;
    follower->is_astray |= is_blocked;
    follower->is_crowded |= verdict == VERDICT_ENVELOPE && !is_fixture(world, body->touching);
    sidestep->left = is_held_up ? 0 : greater(sidestep->left - length - 1e-9, 0);
    if (has_rounded(follower, body, is_held_up)) {
        follower->is_astray &= vec2_length(vec2_of(vec3_sub(corner, body->move.feet))) >= THERE;
        sidestep->left = 0;
        go_on(follower);
    } else if (is_held_up && stands && !hop(follower, world, body)) {
        find_sidestep(follower, world, body);
    }
    return length / speed;
}

/* Whether it still has to climb, and not only to walk from the ladder to the leg's end. */
static bool is_climbing(const Waypoint *to, const Body *body)
{
    return body->move.stance == STANCE_WALKWAY ||
           (to->by_ladder &&
            fabs(to->at.y - body->move.feet.y) >
                lesser(fabs(to->at.y - to[-1].at.y) / 2, profile_step(body->profile)));
}

/* Going up, it leans in only while it can't rise, since a ladder with no wall behind it would let
 * it through. Going down, it first walks out over the edge. One whose path has no ladder here goes
 * down too. */
static Vec3 climbing_velocity(const Waypoint *to, const Body *body)
{
    double speed = body->profile->settings.speed;
    const Movement *move = &body->move;
    Vec2 way = direction(to[-1].at, to->at);
    if (!to->by_ladder || to->at.y <= to[-1].at.y)
        return vec2_at(vec2_scale(way, move->stance == STANCE_GROUND ? speed / 2 : 0), -speed);
    if (move->feet.y > to->at.y + profile_step(body->profile) / 2)
        return vec2_at(vec2_scale(way, speed), 0);
    bool is_rising = move->stance == STANCE_WALKWAY && move->velocity.y > 0;
    return vec2_at(vec2_scale(way, is_rising ? 0 : LADDER_LEAN), speed);
}

void steering_walk(Follower *follower, World *world, Body *body, double seconds, double most)
{
    for (int leg = 0; leg < MAX_LEGS && seconds > 1e-9; leg++) {
        const Waypoint *to = waypoint(follower);
        double speed = pace_of(body);
        bool stays = !to || speed == 0 || most < THERE || follower->frame != body->move.frame->id;
        if (stays || is_climbing(to, body)) {
            world_steer(world, body->id, stays ? vec3(0, 0, 0) : climbing_velocity(to, body),
                        seconds);
            return;
        }
        double walked = walk_leg(follower, world, body, seconds, most);
        seconds -= walked;
        most -= walked * speed;
    }
}
