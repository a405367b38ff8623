#include "world/collide/query.h"

#include "base/random.h"
#include "space/raycast.h"
#include "tests/support/stage.h"

static Error error;

static RayHit cast(Vec3 from, Vec3 to, Filter filter)
{
    Ray ray = {.from = vec3_add(stage.origin, from),
               .to = vec3_add(stage.origin, to),
               .faces = FACE_BLOCKS_SIGHT,
               .filter = filter};
    RayHit hit;
    long work = QUERY_WORK;
    cr_assert(query_ray(stage.world, &ray, &hit, &work, &error), "%s", error.message);
    return hit;
}

static FreePlace find_free(Vec3 position, double within, bool reachable)
{
    FreeSearch search = {vec3_add(stage.origin, position), within, reachable, {0}, 0};
    FreePlace place;
    cr_assert(query_free(stage.world, &search, &stage.settings, &place, &error));
    if (place.found) {
        cr_assert(body_spawn(stage.world, 99, place.position, 0, &stage.settings, &error));
        cr_assert(body_remove(stage.world, 99, &error));
    }
    place.position = vec3_sub(place.position, stage.origin);
    return place;
}

SCENARIO(query, a_ray_meets_a_body_as_an_exact_cylinder)
{
    add_ground();
    add_wall(vec2(8, -5), vec2(8, 5), 0, 3);
    spawn_at(5, 0, 0);
    Filter player_only = {.mask = 1, .ignore = {&(Id){2}, 1}};
    RayHit side = cast(vec3(0, 1, 0.18), vec3(20, 1, 0.18), player_only);
    cr_assert_eq(side.id, PLAYER);
    assert_near(side.distance, 4.76, 1e-9);
    assert_near(vec3_distance(side.normal, vec3(-0.8, 0, 0.6)), 0, 1e-9);
    RayHit top = cast(vec3(5.1, 4, 0), vec3(5.1, -4, 0), player_only);
    assert_near(top.distance, 2.2, 1e-9);
    cr_assert_eq(top.normal.y, 1);
    assert_near(cast(vec3(0, 1, 0.301), vec3(20, 1, 0.301), player_only).distance, 8, 1e-9);
    assert_near(cast(vec3(5, 1, 0), vec3(20, 1, 0), player_only).distance, 3, 1e-9);
    assert_near(cast(vec3(20, 1, 0), vec3(0, 1, 0), player_only).distance, 12, 1e-9);
    cr_assert_not(cast(vec3(0, 1, 0), vec3(4.69, 1, 0), player_only).hit);
    cr_assert_not(cast(vec3(0, 1, 0), vec3(0, 1, 0), player_only).hit);
}

SCENARIO(query, a_free_place_is_the_nearest_that_clears_walls_and_bodies)
{
    add_ground();
    add_wall(vec2(8, -5), vec2(8, 5), 0, 3);
    add_floor(3, -2, 2, -2, 2);
    stage.settings.mask = 1;
    spawn_at(5, 0, 0);
    assert_near(find_free(vec3(0, 0, 0), 0, false).distance, 0, 1e-9);
    assert_near(find_free(vec3(7.9, 0, 0), 4, false).position.x, 7.7, 0.005);
    assert_near(find_free(vec3(5.1, 0, 0.1), 4, false).distance, 0.6 - sqrt(0.02), 0.01);
    assert_near(find_free(vec3(0, 2, 0), 4, false).position.y, 3, 0.002);
    assert_near(find_free(vec3(0, 1, 0), 4, false).position.y, 0, 0.002);
    cr_assert_not(find_free(vec3(0, 40, 0), 32, false).found);
}

SCENARIO(query, a_reachable_place_is_never_behind_a_wall)
{
    add_ground();
    add_wall(vec2(0, -2), vec2(0, 9), 0, 3);
    add_wall(vec2(0.4, -2), vec2(0.4, 9), 0, 3);
    stage_open();
    assert_near(find_free(vec3(0.1, 0, 0), 8, false).position.x, -0.3, 0.005);
    FreePlace reached = find_free(vec3(0.1, 0, 0), 8, true);
    cr_assert(reached.found);
    assert_near(reached.position.z, -2.22, 0.1);
    cr_assert_not(find_free(vec3(0.1, 0, 0), 1, true).found);
}

static Vec3 random_point(Random *random, Vec3 centre, double spread)
{
    double x = random_between(random, -spread, spread), y = random_between(random, -spread, spread);
    return vec3_add(centre, vec3(x, y / 4, random_between(random, -spread, spread)));
}

/* Solves for the ray's and the triangle's own coordinates, which the product never does. */
static double first_by_brute_force(const Space *space, Vec3 from, Vec3 to, uint32_t flags)
{
    double first = INFINITY;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        Vec3 ab = vec3_sub(t->b, t->a), ac = vec3_sub(t->c, t->a), back = vec3_sub(from, to);
        Vec3 start = vec3_sub(from, t->a);
        double whole = vec3_dot(back, vec3_cross(ab, ac));
        double along = vec3_dot(start, vec3_cross(ab, ac)) / whole;
        double u = vec3_dot(back, vec3_cross(start, ac)) / whole;
        double v = vec3_dot(back, vec3_cross(ab, start)) / whole;
        if ((t->flags & flags) && u >= 0 && v >= 0 && u + v <= 1 && along >= 0 && along <= 1)
            first = lesser(first, along);
    }
    return first;
}

/* Three villages of loose triangles, the last of them hundreds of kilometres away. */
static const Vec3 VILLAGES[] = {{0, 0, 0}, {90, 5, -70}, {400000, 900, 300000}};

static Space scatter_triangles(Random *random, size_t villages)
{
    Space space = {0};
    for (size_t i = 0; i < 900; i++) {
        Vec3 a = random_point(random, VILLAGES[i % villages], 20);
        Vec3 b = random_point(random, a, i % 50 ? 4 : 60), c = random_point(random, a, 4);
        Triangle triangle;
        cr_assert(triangle_make(&triangle, a, b, c));
        triangle.flags = random_below(random, 2) ? FACE_SOLID : FACE_BLOCKS_MOVE;
        cr_assert(ARRAY_PUSH(&space.triangles, triangle));
    }
    cr_assert(space_index(&space, &error));
    return space;
}

Test(query, rays_agree_with_brute_force_and_stay_cheap_in_sparse_levels)
{
    Random random = {8};
    for (size_t villages = 1; villages <= COUNT_OF(VILLAGES); villages++) {
        Space space = scatter_triangles(&random, villages);
        int hits = 0;
        for (int i = 0; i < 2000; i++) {
            Vec3 from = random_point(&random, VILLAGES[random_below(&random, 3)], 30);
            Vec3 to = random_point(&random, VILLAGES[random_below(&random, 3)], 30);
            to = i % 7 ? to : vec3_raised(from, -50);
            uint32_t flags = i % 2 ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT;
            double expected = first_by_brute_force(&space, from, to, flags);
            SpaceHit hit;
            long work = 20000;
            bool found = space_ray(&space, from, to, flags, &hit, &work);
            cr_assert(work >= 0 && found == (expected <= 1), "ray %d, work %ld", i, work);
            SpaceHit same;
            long portable_work = 20000;
            grid_use_vectors(space.grid, false);
            cr_assert(
                space_ray(&space, from, to, flags, &same, &portable_work) == found &&
                portable_work == work &&
                (!found || (same.fraction == hit.fraction && vec3_equal(same.normal, hit.normal))));
            grid_use_vectors(space.grid, true);
            if (!found)
                continue;
            hits++;
            assert_near((hit.fraction - expected) * vec3_distance(from, to), 0, 1e-5);
            cr_assert_lt(vec3_dot(hit.normal, vec3_sub(to, from)), 0);
        }
        cr_assert(hits > 200 && hits < 1800, "%d hits", hits);
        space_free(&space);
    }
}

SCENARIO(query, a_ray_that_runs_out_of_work_is_an_error_and_no_miss)
{
    add_ground();
    stage_open();
    Ray ray = {.from = on_stage(0, 1, 0), .to = on_stage(9, -1, 0), .faces = FACE_BLOCKS_SIGHT};
    long work = 1;
    cr_assert_not(query_ray(stage.world, &ray, &(RayHit){0}, &work, &error));
    cr_assert_eq(error.code, ERROR_LIMIT);
}
