#include <stdlib.h>

#include "geometry/pose.h"
#include "tests/bench/ours.h"
#include "tests/support/places.h"

#define TRIES_FOR_EACH_WALKER 200

typedef struct {
    World *world;
    Random random;
    size_t rows, touches; /* of the walks kept so far */
} Planner;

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
 * False if this one fell off the level. */
static bool plan_walk(Planner *planner, Course *course, size_t walker)
{
    World *world = planner->world;
    uint64_t rows_at_a_wall = planner->touches * 2 < planner->rows ? 60 : 4;
    Vec3 feet = course->starts[walker];
    Vec2 velocity = any_velocity(&planner->random);
    size_t touches = 0;
    for (int row = 0; row < COURSE_ROWS; row++) {
        world_set_clock(world, world_clock(world) + COURSE_ROW_MS);
        Row walk = {1, row + 1, 0, COURSE_ROW_MS, vec2_at(velocity, 0), 0};
        RowResult result;
        world_walk(world, &walk, 1, &result);
        if (result.position.y < world_level(world)->ground.bounds.min.y - 0.01)
            return false;

        Stride *stride = &course->strides[row][walker];
        *stride = (Stride){velocity, result.position};
        bool touched = stride_touched(stride, feet, result.position);
        touches += touched;
        feet = result.position;
        if (random_below(&planner->random, touched ? rows_at_a_wall : 100) == 0)
            velocity = any_velocity(&planner->random);
    }
    planner->rows += COURSE_ROWS;
    planner->touches += touches;
    return true;
}

bool course_plan(Course *course, Level *level, const Mover *detour, Error *error)
{
    Places places;
    if (!places_open(&places, level))
        return FAIL(error, ERROR_INVALID, "the level has no floor");
    Planner planner = {.world = world_create(level), .random = {1}};
    BodySettings settings = walker_settings();
    course->walkers = COURSE_WALKERS;
    course->rows = COURSE_ROWS;
    size_t planned = 0;
    for (int tries = COURSE_WALKERS * TRIES_FOR_EACH_WALKER;
         planner.world && planned < COURSE_WALKERS && tries; tries--) {
        BodyView body;
        if (!places_spawn(&places, &planner.random, planner.world, 1, &settings, &body))
            break;
        course->starts[planned] = body.position;
        if (detour_covers(detour->self, body.position) && plan_walk(&planner, course, planned))
            planned++;
        body_remove(planner.world, 1, error);
    }
    if (planner.world)
        world_free(planner.world);
    places_free(&places);
    return planned == COURSE_WALKERS ||
           FAIL(error, ERROR_INVALID, "only %zu of %d walkers found a walk that stays on the level",
                planned, COURSE_WALKERS);
}

Course *course_on(Level *level, Error *error)
{
    Venue venue = venue_of(level);
    Mover detour = detour_mover(&venue);
    Course *course = malloc(sizeof *course);
    bool planned = (detour.self || FAIL(error, ERROR_INVALID, "Detour can't take this level")) &&
                   (course || FAIL_MEMORY(error)) && course_plan(course, level, &detour, error);
    detour.destroy(detour.self);
    if (planned)
        return course;
    free(course);
    return NULL;
}
