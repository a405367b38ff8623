/* Rays among many bodies and objects of every size, against brute force. */
#include "base/random.h"
#include "geometry/span.h"
#include "tests/support/stage.h"
#include "world/collide/query.h"

#define THINGS 3000

static Random dice = {16};
static struct {
    Vec3 base;
    double radius, height;
} things[THINGS];

static Vec3 any_point(double reach)
{
    Vec3 point = {random_between(&dice, -reach, reach), random_between(&dice, 0.01, 2.5),
                  random_between(&dice, -reach, reach)};
    /* Many lie on the edge of a cell. */
    return random_below(&dice, 4) ? point : vec3(round(point.x), point.y, round(point.z));
}

/* Upright cylinders: bodies with odd ids, and objects with even ones. */
static void add_things(double reach)
{
    add_floor(0, -2000, 2000, -2000, 2000);
    stage_open();
    for (int i = 0; i < THINGS; i++) {
        double radius = i % 200 < 2 ? random_between(&dice, 1, 18) : random_between(&dice, 0.2, 1);
        things[i].base = vec3_add(stage.origin, vec2_at(vec2_of(any_point(reach)), 0));
        things[i].radius = stage.settings.radius = radius;
        things[i].height = stage.settings.height = radius > 1 ? 0.6 : 1.8;
        double half = things[i].height / 2;
        Shape post = {
            .kind = SHAPE_CYLINDER, .half = {radius, half, radius}, .centre = {0, half, 0}};
        Error error;
        if (i % 2)
            put_object(i + 1, object_of(&post, things[i].base, 0));
        else
            cr_assert(body_spawn(stage.world, i + 1, things[i].base, 0, &stage.settings, &error),
                      "%s", error.message);
    }
}

/* Gives the work that it took. */
static long cast(Vec3 from, Vec3 to, RayHit *hit)
{
    Ray ray = {.from = from, .to = to, .faces = FACE_BLOCKS_SIGHT, .filter = {.mask = 1}};
    long work = QUERY_WORK;
    cr_assert(query_ray(stage.world, &ray, hit, &work, &(Error){0}));
    return QUERY_WORK - work;
}

static double first_entry(Vec3 from, Vec3 to)
{
    double first = INFINITY, fraction;
    for (int i = 0; i < THINGS; i++)
        if (span_enters_cylinder(from, vec3_sub(to, from), things[i].base, things[i].radius,
                                 things[i].height, &fraction, &(Vec3){0}))
            first = lesser(first, fraction * vec3_distance(from, to));
    return first;
}

SCENARIO(raycast, meets_the_first_of_many_things_in_any_direction)
{
    add_things(400);
    int hits = 0;
    for (int i = 0; i < 1500; i++) {
        Vec3 from = vec3_add(stage.origin, any_point(450)),
             way = any_point(pow(10, random_between(&dice, 0, 3.5)));
        Vec3 to = {from.x + (i % 7 ? way.x : 0), stage.origin.y + way.y,
                   from.z + (i % 5 ? way.z : 0)};
        RayHit hit;
        cast(from, to, &hit);
        double expected = first_entry(from, to);
        cr_assert(hit.hit ? fabs(hit.distance - expected) < 0.01 : isinf(expected),
                  "ray %d: %g m, not %g", i, hit.distance, expected);
        hits += hit.hit;
    }
    cr_assert(hits > 200 && hits < 1300, "%d hits", hits);
}

SCENARIO(raycast, costs_its_length_and_not_its_square)
{
    add_things(150);
    RayHit hit;
    long short_work = cast(on_stage(-15, 5, -15), on_stage(15, 5, 15), &hit),
         long_work = cast(on_stage(-150, 5, -150), on_stage(150, 5, 150), &hit);
    cr_assert_lt(long_work, 12 * short_work);
    cr_assert_lt(long_work, THINGS, "it looked at %ld", long_work);
}
