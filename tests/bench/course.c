#include <stdlib.h>

#include "geometry/pose.h"
#include "tests/bench/ours.h"
#include "tests/support/places.h"
#include "world/frame/building.h"

#define TRIES_FOR_EACH_WALKER 200
#define ROWS_TO_A_JUMP 60

/* In degrees a second. */
#define WANDERING_TURN 90.0
#define AVOIDING_TURN 180.0

typedef struct {
    World *world;
    Manner manner;
    Random random;
    size_t rows, touches; /* of the walks kept so far */
} Planner;

typedef struct {
    Vec2 velocity;
    uint64_t rows_at_a_wall; /* on average, for one that keeps straight */
    double turn;             /* of one that steers */
    bool touched;            /* in its last row */
} Bot;

Venue venue_of(const Level *level)
{
    BodySettings body = walker_settings();
    return (Venue){
        .triangles = level->ground.triangles.items,
        .triangle_count = level->ground.triangles.count,
        .bounds = level->ground.bounds,
        .radius = body.radius,
        .height = body.height,
        .step = body.step,
        .slope_limit = level->slope_limit,
        .gravity = level->gravity,
    };
}

Vec2 any_velocity(Random *random)
{
    double degrees = random_between(random, 0, 360);
    return vec2_scale(vec2(cos_degrees(degrees), sin_degrees(degrees)), walker_settings().speed);
}

/* Walkers linger at walls while under half of all rows touch one, and turn away sooner otherwise.
 */
static void keep_straight(Planner *planner, Bot *bot, bool touched)
{
    if (random_below(&planner->random, touched ? bot->rows_at_a_wall : 100) == 0)
        bot->velocity = any_velocity(&planner->random);
}

/* Bots wander along curves, and turn from a wall to the side that it deflects them to. */
static void steer(Planner *planner, Bot *bot, bool touched, Vec3 moved)
{
    if (touched && !bot->touched)
        bot->turn = copysign(AVOIDING_TURN, vec2_cross(bot->velocity, vec2_of(moved)));
    else if (!touched &&
             (bot->touched || bot->turn == 0 || random_below(&planner->random, 20) == 0))
        bot->turn = random_between(&planner->random, -WANDERING_TURN, WANDERING_TURN);
    bot->touched = touched;
    double degrees = bot->turn * COURSE_ROW_MS / 1000;
    Vec2 ahead = bot->velocity, aside = {-ahead.z, ahead.x};
    bot->velocity =
        vec2_add(vec2_scale(ahead, cos_degrees(degrees)), vec2_scale(aside, sin_degrees(degrees)));
}

static bool has_strayed(const Planner *planner, Vec3 feet)
{
    BodyView body;
    if (!planner->manner.building)
        return feet.y < world_level(planner->world)->ground.bounds.min.y - 0.01;
    return !body_get(planner->world, 1, &body, &(Error){0}) ||
           body.site != planner->manner.building;
}

/* False if this one fell off the level, or left its building. */
static bool plan_walk(Planner *planner, Course *course, size_t walker)
{
    World *world = planner->world;
    Vec3 feet = course->starts[walker];
    Bot bot = {.velocity = any_velocity(&planner->random),
               .rows_at_a_wall = planner->touches * 2 < planner->rows ? 60 : 4};
    size_t touches = 0;
    for (int row = 0; row < COURSE_ROWS; row++) {
        world_set_clock(world, world_clock(world) + COURSE_ROW_MS);
        bool jumps = planner->manner.jumps && random_below(&planner->random, ROWS_TO_A_JUMP) == 0;
        Row walk = {1,
                    row + 1,
                    0,
                    COURSE_ROW_MS,
                    vec2_at(bot.velocity, jumps ? walker_settings().jump_speed : 0),
                    0};
        RowResult result;
        world_walk(world, &walk, 1, &result);
        if (has_strayed(planner, result.position))
            return false;

        Stride *stride = &course->strides[row][walker];
        *stride = (Stride){bot.velocity, result.position};
        bool touched = stride_touched(stride, feet, result.position);
        touches += touched;
        if (planner->manner.steers)
            steer(planner, &bot, touched && result.verdict != VERDICT_ACCEPTED,
                  vec3_sub(result.position, feet));
        else
            keep_straight(planner, &bot, touched);
        feet = result.position;
    }
    planner->rows += COURSE_ROWS;
    planner->touches += touches;
    return true;
}

static void plan_walks(Planner *planner, Course *course, const Frame *frame, const Places *places)
{
    BodySettings settings = walker_settings();
    const Mover *detour = planner->manner.detour;
    for (int tries = COURSE_WALKERS * TRIES_FOR_EACH_WALKER;
         course->walkers < COURSE_WALKERS && tries; tries--) {
        BodyView body;
        Error error;
        Vec3 feet = pose_apply(&frame->pose, places_pick(places, &planner->random));
        if (!body_spawn(planner->world, 1, feet, 0, &settings, &error) ||
            !body_get(planner->world, 1, &body, &error))
            continue;
        course->starts[course->walkers] = body.position;
        if ((!detour || detour_covers(detour->self, body.position)) &&
            plan_walk(planner, course, course->walkers))
            course->walkers++;
        body_remove(planner->world, 1, &error);
    }
}

bool course_plan(Course *course, Level *level, Manner manner, Error *error)
{
    Planner planner = {.world = world_create(level), .manner = manner, .random = {1}};
    if (!planner.world)
        return FAIL_MEMORY(error);
    const Frame *frame = manner.building ? building_find(planner.world, manner.building, error)
                                         : &planner.world->ground;
    course->walkers = 0;
    course->rows = COURSE_ROWS;
    Places places;
    if (frame && places_open_space(&places, frame->space)) {
        plan_walks(&planner, course, frame, &places);
        places_free(&places);
    }
    world_free(planner.world);
    return course->walkers == COURSE_WALKERS ||
           FAIL(error, ERROR_INVALID, "only %zu of %d walkers found a walk that stays on the level",
                course->walkers, COURSE_WALKERS);
}

Course *course_on(Level *level, Error *error)
{
    Venue venue = venue_of(level);
    Mover detour = detour_mover(&venue);
    Course *course = malloc(sizeof *course);
    bool planned = (detour.self || FAIL(error, ERROR_INVALID, "Detour can't take this level")) &&
                   (course || FAIL_MEMORY(error)) &&
                   course_plan(course, level, (Manner){.detour = &detour}, error);
    detour.destroy(detour.self);
    if (planned)
        return course;
    free(course);
    return NULL;
}
