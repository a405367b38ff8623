/* Two players and what is between them. The wall is in the plane x = 0. */
#include <png.h>

#include "library/footing.h"
#include "tests/support/house.h"
#include "tests/support/level_files.h"
#include "world/frame/building.h"
#include "world/sight/lookout.h"

#define OTHER 3
#define DOOR 9

static Lookout *lookout;
static Error error;

static void forget_lookout(void)
{
    lookout_free(lookout);
    lookout = NULL;
}

TestSuite(lookout, .fini = forget_lookout);

static void put_body(Id id, double x, double y, double z)
{
    if (!stage.world)
        stage_open();
    body_remove(stage.world, id, &error);
    cr_assert(body_spawn(stage.world, id, on_stage(x, y, z), 0, &stage.settings, &error), "%s",
              error.message);
}

/* After one more tick. Each is in the slot in which it was first spawned. */
static bool is_hidden(void)
{
    lookout = lookout ? lookout : lookout_create();
    wait_ms(ROW_MS);
    lookout_begin(lookout, stage.world);
    bool hidden = lookout_hides(lookout, 0, 1);
    cr_assert_eq(lookout_hides(lookout, 1, 0), hidden);
    return hidden;
}

static bool hidden_between(double x, double z, double other_x, double other_z)
{
    put_body(PLAYER, x, 0, z);
    put_body(OTHER, other_x, 0, other_z);
    forget_lookout();
    return is_hidden();
}

/* Of four boxes, round an opening. */
static void add_pierced_wall(double thickness, double left, double right, double low, double high)
{
    double x = thickness / 2;
    add_ground();
    add_box(vec3(-x, 0, -40), vec3(x, 8, left));
    add_box(vec3(-x, 0, right), vec3(x, 8, 40));
    add_box(vec3(-x, high, left), vec3(x, 8, right));
    if (low > 0)
        add_box(vec3(-x, 0, left), vec3(x, low, right));
}

SCENARIO(lookout, a_wall_hides_even_those_who_lean_on_it)
{
    add_ground();
    add_wall(vec2(0, -40), vec2(0, 40), 0, 5);
    cr_assert(hidden_between(-10, 0, 10, 3));
    cr_assert(hidden_between(-0.35, 0, 0.35, 0));
    cr_assert(hidden_between(-0.35, 0, 0.35, 2));
    cr_assert(hidden_between(-0.35, -4, 0.35, 4));
    cr_assert_not(hidden_between(-10, 0, -1, 3));
}

SCENARIO(lookout, a_slit_of_a_centimetre_shows_whoever_can_get_in_line_with_it)
{
    add_pierced_wall(0.02, 0.3, 0.31, 0.5, 2.5);
    for (int i = 0; i < 27; i++) {
        double near = (double[]){0.5, 4, 30}[i % 3], far = (double[]){0.5, 4, 30}[i / 3 % 3],
               aside = (double[]){-0.9, 0.3, 1.5}[i / 9];
        cr_assert_not(hidden_between(-near, aside, far, aside), "case %d", i);
        cr_assert(hidden_between(-near, aside + 5, far, aside + 5), "case %d", i);
    }
}

SCENARIO(lookout, so_do_a_deep_loophole_and_a_low_one)
{
    add_pierced_wall(1, 0, 0.04, 1.55, 1.7);
    add_box(vec3(-0.05, 0.15, 40), vec3(0.05, 8, 80));
    cr_assert_not(hidden_between(-1, 0.02, 20, 0.3));
    cr_assert_not(hidden_between(-1, 1, 20, 0));
    cr_assert_not(hidden_between(-10, 60, 0.5, 60), "its feet show");
}

SCENARIO(lookout, a_body_shows_as_far_from_a_corner_as_both_can_run_in_the_lag)
{
    add_ground();
    add_box(vec3(-0.2, 0, -40), vec3(0.2, 8, 0));
    for (int lag = 0; lag <= 1000; lag += 250) {
        double run = stage.settings.speed * (stage.settings.lag_ms = lag) / 1000;
        cr_assert_not(hidden_between(-8, -run, 8, -run - 0.25), "lag %d", lag);
        cr_assert(hidden_between(-8, -1.1 * run - 0.6, 8, -1.1 * run - 0.6), "lag %d", lag);
    }
}

SCENARIO(lookout, a_jump_or_a_pad_may_lift_it_over_a_wall)
{
    add_ground();
    add_box(vec3(-0.2, 0, -40), vec3(0.2, 2.6, 0));
    add_box(vec3(-0.2, 0, 0), vec3(0.2, 3.4, 40));
    cr_assert_not(hidden_between(-8, -20, 8, -20));
    cr_assert(hidden_between(-8, 20, 8, 20));
    ObjectSpec pad =
        object_of(&(Shape){.kind = SHAPE_BOX, .half = {0.3, 0.05, 0.3}}, on_stage(9, 0, 20), 0);
    pad.launch = vec3(0, 12, 0);
    put_object(DOOR, pad);
    cr_assert_not(is_hidden());
}

SCENARIO(lookout, a_door_hides_from_the_tick_at_which_it_shuts_until_it_opens)
{
    add_pierced_wall(0.3, -0.6, 0.6, 0, 2.2);
    stage.settings.mask = UINT16_MAX;
    cr_assert_not(hidden_between(-1, 0, 1, 0.2));
    Shape leaf = {.kind = SHAPE_BOX, .half = {0.05, 1.1, 0.6}};
    ObjectSpec door = object_of(&leaf, on_stage(0, 1.1, 0), 0);
    for (int i = 0; i < 4; i++) {
        door.solid = i % 2 == 0;
        put_object(DOOR, door);
        for (int tick = 0; tick < 3; tick++)
            cr_assert_eq(is_hidden(), door.solid, "change %d, tick %d", i, tick);
    }
    door.solid = true;
    put_object(DOOR, door);
    cr_assert(is_hidden());
    cr_assert(object_remove(stage.world, DOOR, &error));
    cr_assert_not(is_hidden());
    door.blocks = FACE_BLOCKS_MOVE;
    put_object(DOOR, door);
    cr_assert_not(is_hidden(), "it is of glass");
}

SCENARIO(lookout, a_teleport_counts_at_once)
{
    add_ground();
    add_wall(vec2(0, -40), vec2(0, 40), 0, 5);
    cr_assert(hidden_between(-10, 0, 0.35, 0));
    cr_assert(body_teleport(stage.world, OTHER, on_stage(-0.35, 0, 0), 0, &error));
    cr_assert_not(is_hidden());
    cr_assert(body_teleport(stage.world, OTHER, on_stage(0.35, 0, 0), 0, &error));
    cr_assert(is_hidden());
}

SCENARIO(lookout, a_building_hides_until_it_is_removed_but_not_through_its_door)
{
    house_floor("room=hall,ceiling=4", 0, -6, 6, -6, 6);
    house_edge("door", vec3(-6, 0, -1), vec3(-6, 0, 1));
    house_open(true, 0, 200);
    cr_assert_not(hidden_between(-15, 0, 3, 0));
    cr_assert(hidden_between(15, 0, 3, 0));
    cr_assert(hidden_between(0, -15, 0, 15));
    cr_assert(building_remove(stage.world, HOUSE, &error));
    cr_assert_not(is_hidden());
}

SCENARIO(lookout, libfooting_sees_and_shoots_as_the_daemon_does)
{
    add_ground();
    add_wall(vec2(0, -40), vec2(0, 40), 0, 5);
    put_body(PLAYER, -5, 0, 0);
    put_body(OTHER, -9, 0, 0);
    FootingWorld *world = (FootingWorld *)stage.world;
    bool sees = false;
    cr_assert(!footing_body_sees(world, PLAYER, OTHER, &sees, NULL) && sees);
    cr_assert(!footing_world_keep_history(world, 100, NULL));
    footing_world_tick(world, 50);
    put_body(OTHER, 9, 0, 0);
    cr_assert(!footing_body_sees(world, PLAYER, OTHER, &sees, NULL) && !sees);
    cr_assert(footing_body_sees(world, PLAYER, DOOR, &sees, NULL));

    Vec3 from = on_stage(-5, 1, 0);
    FootingRay ray = {{from.x, from.y, from.z}, {from.x - 20, from.y, from.z}, .mask = 1};
    FootingHit hit;
    cr_assert(!footing_sweep(world, &ray, 0.2, &hit, NULL) && !hit.hit);
    FootingCast cast = {
        .radius = 0.2, .rewound = true, .at_tick = (double)footing_world_ticks(world)};
    cr_assert(!footing_cast(world, &ray, &cast, &hit, NULL));
    cr_assert_eq(hit.id, OTHER);
    assert_near(hit.distance, 3.5, 1e-6);

    cast.ignore = (int64_t[]){900, OTHER, 800, -3};
    cast.ignore_count = 4;
    cr_assert(!footing_cast(world, &ray, &cast, &hit, NULL) && !hit.hit);
    cast.ignore_count = 1;
    cr_assert(!footing_cast(world, &ray, &cast, &hit, NULL) && hit.id == OTHER);
    ray.ignore = OTHER;
    cr_assert(!footing_cast(world, &ray, &cast, &hit, NULL) && !hit.hit);
    cast.ignore_count = 1025;
    cr_assert(footing_cast(world, &ray, &cast, &hit, NULL));
}

/* A ridge 6 m high at x = 0, in cells of 25 cm. One row of its samples, at z = 12, is left out. */
Test(lookout, a_hill_of_many_small_faces_hides_but_not_by_a_cleft, .fini = level_files_remove)
{
    static png_byte heights[129][257];
    for (int row = 0; row < 129; row++)
        for (int column = 0; column < 257; column++)
            heights[row][column] =
                row == 112 ? 0 : (png_byte)greater(255 - 4 * abs(column - 128), 0);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 257, .height = 129};
    cr_assert(png_image_write_to_file(&image, level_path("ridge.png"), 0, heights, 0, NULL));
    stage_begin(vec3(0, 0, 0));
    stage_open_level(level_expect(
        level_json("ridge.json", "{'landscape': [{'file': 'ridge.png', 'cell': 0.25, 'height': 6,"
                                 "'position': [-32, 0, -16]}]}"),
        PLAIN));
    cr_assert(hidden_between(-25, -5, 25, 0));
    cr_assert_not(hidden_between(-25, 12, 25, 12));
    cr_assert_not(hidden_between(-25, -5, -20, 5));
    put_body(OTHER, 25, 12, 0);
    cr_assert_not(is_hidden());
    stage_end();
}
