#include "base/random.h"
#include "tests/support/house.h"
#include "tests/support/pathing.h"
#include "world/frame/building.h"

TestSuite(path, .init = pathing_begin, .fini = pathing_end, .timeout = 120);

#define WEST vec3(-3, 0, -3)
#define EAST vec3(3, 0, -3)

static uint64_t tiles_built(void)
{
    return tile_cache_figures(stage_tiles).built;
}

/* A yard, with a wall at x = 0 that has a gap from z = 2 on. */
static void add_yard(double gap)
{
    add_floor(0, -6, 6, -6, 6);
    add_wall(vec2(0, -7), vec2(0, 2), 0, 3);
    add_wall(vec2(0, 2 + gap), vec2(0, 7), 0, 3);
}

Test(path, is_straight_in_the_open_and_needs_no_tile)
{
    add_ground();
    const NavPath *path = path_between(vec3(0, 1.5, 0), vec3(12, 0, 16));
    cr_assert(path->count == 2 && tiles_built() == 0);
    assert_near(nav_path_length(path, 0), 20, 1e-6);
}

Test(path, goes_through_a_gap_that_fits_the_body_and_through_no_other)
{
    add_yard(0.9);
    assert_near(nav_path_length(path_between(WEST, EAST), 0), 12.6, 0.05 * 12.6);
    stage.settings.radius = 0.475;
    cr_assert_not(has_path(WEST, EAST));
}

Test(path, heeds_the_height_and_the_step_of_the_body)
{
    add_yard(2);
    add_box(vec3(-1, 1.5, 1), vec3(1, 3, 5));
    add_box(vec3(2, 0, -5), vec3(5, 0.5, -1));
    cr_assert_not(has_path(WEST, vec3(3, 0, 3)));
    stage.settings.height = 1.45;
    cr_assert(has_path(WEST, vec3(3, 0, 3)));
    cr_assert_not(has_path(WEST, vec3(3.5, 0.5, -3)));
    stage.settings.step = 0.5;
    cr_assert(has_path(WEST, vec3(3.5, 0.5, -3)));
}

Test(path, crosses_a_plank_that_is_narrower_than_the_body)
{
    add_floor(0, -6, -2, -6, 6);
    add_floor(0, 2, 6, -6, 6);
    add_floor(0, -2, 2, 3, 3.4);
    const NavPath *path = path_between(WEST, EAST);
    cr_assert_geq(path->count, 4);
    put_body(1, WEST);
    assert_reaches(1, EAST, 5);
}

Test(path, lies_on_the_floor_over_a_hill)
{
    add_floor(0, -6, -4, -3, 3);
    add_quad(vec3(-4, 0, -3), vec3(-4, 0, 3), vec3(0, 3, 3), vec3(0, 3, -3));
    add_quad(vec3(4, 0, -3), vec3(4, 0, 3), vec3(0, 3, 3), vec3(0, 3, -3));
    add_floor(0, 4, 6, -3, 3);
    const NavPath *path = path_between(vec3(-5, 0, 0), vec3(5, 0, 0));
    cr_assert(path->count > 2 && path->count < 8);
    for (size_t i = 1; i < path->count; i++)
        for (int tenth = 0; tenth <= 10; tenth++) {
            Vec3 at = vec3_lerp(path->items[i - 1].at, path->items[i].at, tenth / 10.0);
            assert_near(at.y, greater(3 - 0.75 * fabs(at.x), 0), 0.3);
        }
}

Test(path, goes_up_a_slope_with_no_step_at_all_for_any_size_of_body)
{
    static const double radii[] = {0.05, 0.25, 0.7, 2};
    add_floor(0, -15, -4, -8, 8);
    add_quad(vec3(-4, 0, 3), vec3(-4, 0, 8), vec3(0, 3, 8), vec3(0, 3, 3));
    add_floor(3, 0, 15, -8, 8);
    stage.settings.step = 0;
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        stage.settings.radius = radii[i];
        stage.settings.tolerance = radii[i] / 4;
        stage.settings.height = 4 * radii[i];
        cr_assert(has_path(vec3(-7, 0, 1), vec3(3, 3, 1)), "radius %g", radii[i]);
    }
}

Test(path, sees_an_object_as_soon_as_it_is_placed_moved_or_removed)
{
    add_yard(2);
    cr_assert(has_path(WEST, EAST));
    put_box(9, vec3(-1, 0, 1), vec3(1, 2, 5), true);
    cr_assert_not(has_path(WEST, EAST));
    put_box(9, vec3(3, 0, 1), vec3(5, 2, 5), true);
    cr_assert(has_path(WEST, EAST));
    Shape pillar = {SHAPE_CYLINDER, .half = {0.7, 1, 0.7}};
    put_object(9, object_of(&pillar, on_stage(0, 1, 3), 0));
    cr_assert_not(has_path(WEST, EAST));
    stage.settings.mask = 0;
    cr_assert(has_path(WEST, EAST));
    stage.settings.mask = 1;
    uint64_t built = tiles_built();
    cr_assert(object_remove(stage.world, 9, &(Error){0}) && has_path(WEST, EAST));
    cr_assert_eq(tiles_built(), built);
}

Test(path, opens_and_shuts_with_a_door_and_builds_nothing_for_it)
{
    add_yard(2);
    put_box(9, vec3(-0.1, 0, 2), vec3(0.1, 2.2, 4), true);
    cr_assert_not(has_path(WEST, EAST));
    cr_assert(has_path(vec3(1, 0, -5.5), vec3(1, 0, 5.5)));
    uint64_t built = tiles_built();
    for (int round = 1; round <= 4; round++) {
        put_box(9, vec3(-0.1, 0, 2), vec3(0.1, 2.2, 4), round % 2 == 0);
        cr_assert_eq(has_path(WEST, EAST), round % 2);
    }
    cr_assert_eq(tiles_built(), built);
}

Test(path, enters_a_building_by_its_door)
{
    house_floor("room=hall,ceiling=2.4", 0, 0, 4, -3, 3);
    house_edge("door", vec3(0, 0, -0.5), vec3(0, 0, 0.5));
    house_open(true, 0, 200);
    cr_assert_gt(nav_path_length(path_between(vec3(5, 0, 0), vec3(3, 0, 0)), 0), 14);
    cr_assert(building_remove(stage.world, HOUSE, &(Error){0}));
    cr_assert_eq(path_between(vec3(5, 0, 0), vec3(3, 0, 0))->count, 2);
}

Test(path, builds_only_the_tiles_along_it_on_a_vast_level)
{
    add_floor(0, -5000, 5000, -5000, 5000);
    add_box(vec3(200, 0, 60), vec3(210, 5, 100));
    const NavPath *path = path_between(vec3(0, 0, 0), vec3(400, 0, 160));
    assert_near(nav_path_length(path, 0), 433, 0.03 * 433);
    cr_assert_lt(tiles_built(), 120);
}

Test(path, soon_finds_that_a_goal_on_a_vast_level_is_shut_in)
{
    add_floor(0, -5000, 5000, -5000, 5000);
    add_box(vec3(2, 0, 2), vec3(8, 3, 8));
    cr_assert_not(has_path(vec3(-9, 0, 0), vec3(5, 0, 5)));
    cr_assert_not(has_path(vec3(-9, 0, 0), vec3(5, 3, 5)));
    cr_assert_lt(tiles_built(), 60);
}

Test(path, gives_up_between_two_vast_shores_and_keeps_within_its_memory)
{
    add_floor(0, -5000, -200, -5000, 5000);
    add_floor(0, 200, 5000, -5000, 5000);
    tile_cache_release(stage_tiles);
    stage_tiles = tile_cache_create(NULL, 50000);
    cr_assert_not(has_path(vec3(-300, 0, 0), vec3(300, 0, 0)));
    cr_assert(tiles_built() > 500 && tiles_built() < 800, "%lu", tiles_built());
    cr_assert_lt(tile_cache_figures(stage_tiles).bytes, 55000);
}

/* ---- Mazes, against a flood of their rooms ---- */

#define ROOMS 6
#define ROOM_WIDTH 3.0

typedef struct {
    Vec2 from, to;
} Wall;

static Wall walls[4 * ROOMS * ROOMS];
static size_t wall_count;
static int parts[ROOMS * ROOMS];

/* The maze is turned, so that no wall lies along the cells. */
static Vec2 in_maze(double x, double z)
{
    return vec2_scale(vec2(0.8 * x - 0.6 * z, 0.6 * x + 0.8 * z), ROOM_WIDTH);
}

static int part_of(int room)
{
    return parts[room] == room ? room : part_of(parts[room]);
}

static void add_side(Random *random, Vec2 from, Vec2 to, int room, int other)
{
    static const double gaps[] = {0, 0.5, 0.72, 0.88, 1, 2};
    double gap = other < 0 ? 0 : gaps[random_below(random, COUNT_OF(gaps))] / ROOM_WIDTH,
           start = random_between(random, 0.1, 0.9 - gap);
    Vec2 along = vec2_sub(to, from);
    walls[wall_count++] = (Wall){from, vec2_add(from, vec2_scale(along, start))};
    walls[wall_count++] = (Wall){vec2_add(from, vec2_scale(along, start + gap)), to};
    if (gap * ROOM_WIDTH > 0.8)
        parts[part_of(room)] = part_of(other);
}

static void add_maze(Random *random)
{
    for (int room = 0; room < ROOMS * ROOMS; room++)
        parts[room] = room;
    for (int room = 0; room < ROOMS * ROOMS; room++) {
        int x = room % ROOMS, z = room / ROOMS;
        add_side(random, in_maze(x, z), in_maze(x, z + 1), room, x ? room - 1 : -1);
        add_side(random, in_maze(x, z), in_maze(x + 1, z), room, z ? room - ROOMS : -1);
    }
    for (size_t i = 0; i < wall_count; i++)
        add_wall(walls[i].from, walls[i].to, 0, 3);
    add_wall(in_maze(ROOMS, 0), in_maze(ROOMS, ROOMS), 0, 3);
    add_wall(in_maze(0, ROOMS), in_maze(ROOMS, ROOMS), 0, 3);
    add_ground();
}

static bool lie_apart(Wall line, Wall ends)
{
    Vec2 along = vec2_sub(line.to, line.from);
    return vec2_cross(along, vec2_sub(ends.from, line.from)) *
               vec2_cross(along, vec2_sub(ends.to, line.from)) <
           0;
}

static Vec3 middle_of(int room)
{
    int x = room % ROOMS, z = room / ROOMS;
    return vec2_at(in_maze(x + 0.5, z + 0.5), 0);
}

Test(path, joins_just_the_rooms_of_a_maze_that_wide_enough_gaps_join)
{
    Random random = {20};
    add_maze(&random);
    int joined = 0;
    for (int trip = 0; trip < 200; trip++) {
        int from = (int)random_below(&random, COUNT_OF(parts)),
            to = (int)random_below(&random, COUNT_OF(parts));
        const NavPath *path = path_between(middle_of(from), middle_of(to));
        cr_assert_eq(path->count > 0, part_of(from) == part_of(to), "from %d to %d: %zu points",
                     from, to, path->count);
        for (size_t i = 1; i < path->count; i++) {
            Wall leg = {vec2_of(path->items[i - 1].at), vec2_of(path->items[i].at)};
            for (size_t k = 0; k < wall_count; k++)
                cr_assert(!lie_apart(leg, walls[k]) || !lie_apart(walls[k], leg));
        }
        if (path->count == 0)
            continue;
        joined++;
        double length = nav_path_length(path, 0);
        put_body(1, middle_of(from));
        assert_reaches(1, middle_of(to), 1.3 * length / stage.settings.speed + 0.5);
        cr_assert(body_remove(stage.world, 1, &(Error){0}));
    }
    cr_assert(joined > 40 && joined < 190, "%d", joined);
}
