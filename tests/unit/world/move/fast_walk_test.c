/* The walk's short cuts, held to the mover's full search on the portable path. A crowd of every
 * size walks, jumps and stands in both worlds, and each row must leave the same bits. */
#include <criterion/criterion.h>
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/support/base.h"
#include "tests/support/level_files.h"
#include "tests/support/places.h"
#include "world/state/lookup.h"

#define WALKERS 100
#define TICKS 150
#define FIRST_OBJECT 1000
#define SIDE 65 /* samples of the heightmap */

typedef struct {
    World *world;
    double events; /* a sum that follows their order */
} Side;

static Side tuned, plain;
static Random dice;

static void hear(void *context, const Event *event)
{
    Side *side = context;
    side->events = side->events * 0.99 + event->type + (double)event->id + event->amount;
}

/* Takes over the levels. */
static void open_sides(Level *first, Level *second)
{
    cr_assert(first && second);
    grid_use_vectors(second->ground.grid, false);
    tuned.world = world_create(first);
    plain.world = world_create(second);
    plain.world->has_fast_paths = false;
    world_listen(tuned.world, hear, &tuned);
    world_listen(plain.world, hear, &plain);
    level_release(first);
    level_release(second);
    dice = (Random){5};
}

static void close_sides(void)
{
    world_free(tuned.world);
    world_free(plain.world);
}

TestSuite(fast_walk, .fini = close_sides);

static bool spawn(Id id, Vec3 feet)
{
    static const double sizes[][3] = {
        {0.4, 1.8, 0.4}, {0.3, 1.8, 0.35}, {0.4, 1, 0.6}, {0.8, 3, 0.6}, {0.15, 0.5, 0}};
    const double *size = sizes[id % COUNT_OF(sizes)];
    BodySettings settings = settings_default();
    settings.radius = size[0];
    settings.height = size[1];
    settings.step = size[2];
    settings.mask = id % 3 ? settings.mask : 0;
    Error error;
    return body_spawn(tuned.world, id, feet, 0, &settings, &error) &&
           body_spawn(plain.world, id, feet, 0, &settings, &error);
}

static void steer(Row *row)
{
    static const double times_ms[] = {50, 50, 50, 50, 50, 16, 16, 100, 0, 200};
    if (row->seq++ == 0 || random_below(&dice, 15) == 0) {
        double degrees = random_between(&dice, 0, 360),
               speed = clamp(random_between(&dice, -0.5, 7), 0, random_below(&dice, 9) ? 5 : 6);
        row->vector = vec3(speed * cos_degrees(degrees), 0, speed * sin_degrees(degrees));
        row->dt_ms = times_ms[random_below(&dice, COUNT_OF(times_ms))];
    }
    row->vector.y = random_below(&dice, 60) ? 0 : 5;
}

static bool are_alike(const Movement *a, const Movement *b)
{
    return vec3_equal(a->feet, b->feet) && vec3_equal(a->velocity, b->velocity) &&
           a->stance == b->stance && a->surface == b->surface && a->precarious == b->precarious &&
           a->fall == b->fall && a->air_clock == b->air_clock && a->arc.base == b->arc.base &&
           a->arc.cap == b->arc.cap && a->fall_bound.speed == b->fall_bound.speed &&
           a->budget.bank_ms == b->budget.bank_ms && a->budget.reserve == b->budget.reserve;
}

static void compare(double least_fast)
{
    Row rows[WALKERS] = {0};
    RowResult results[2][WALKERS] = {0};
    double fast = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        for (int i = 0; i < WALKERS; i++) {
            rows[i].id = i + 1;
            rows[i].epoch = results[0][i].epoch;
            steer(&rows[i]);
        }
        for (int i = 0; i < 2; i++) {
            World *world = i ? plain.world : tuned.world;
            world_set_clock(world, 50 * tick);
            world_tick(world);
            world_walk(world, rows, WALKERS, results[i]);
        }
        for (int i = 0; i < WALKERS; i++) {
            const Movement *move = &world_body(tuned.world, i + 1)->move;
            if (results[0][i].verdict != results[1][i].verdict ||
                !are_alike(move, &world_body(plain.world, i + 1)->move))
                cr_assert_fail("the paths differ for body %d in tick %d", i + 1, tick);
            fast += move->known == KNOWN_FOOTHOLD && !move->foothold.has_heights;
        }
        cr_assert_eq(tuned.events, plain.events, "the events differ in tick %d", tick);
    }
    cr_expect_gt(fast / (WALKERS * TICKS), least_fast);
}

/* Everybody starts within `reach` of the origin. */
static void compare_on(const char *path, double reach)
{
    if (access(path, R_OK))
        cr_skip_test("%s is absent", path);
    Error error;
    open_sides(level_load(path, &(LevelOptions){0}, &error),
               level_load(path, &(LevelOptions){0}, &error));
    Places places;
    cr_assert(places_open(&places, world_level(tuned.world)));
    for (Id id = 1; id <= WALKERS;) {
        Vec3 feet = places_pick(&places, &dice);
        id += vec3_length(feet) < reach && spawn(id, feet);
    }
    places_free(&places);
    compare(0.1);
}

Test(fast_walk, agrees_with_the_mover_in_the_playground)
{
    compare_on("tests/fixtures/traces/playground.obj", INFINITY);
}

Test(fast_walk, and_in_the_dungeon)
{
    compare_on("../shared/levels/dungeon.obj", INFINITY);
}

Test(fast_walk, and_in_the_deathmatch_map)
{
    compare_on("../shared/levels/zdm2.glb", INFINITY);
}

Test(fast_walk, and_among_the_demos_buildings_water_and_pads)
{
    compare_on("configs/demo.json", 45);
}

Test(fast_walk, and_on_a_heightmap, .fini = level_files_remove)
{
    png_byte heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = (png_byte)random_below(&dice, i < SIDE * SIDE / 2 ? 60 : 256);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE};
    cr_assert(png_image_write_to_file(&image, level_path("land.png"), 0, heights, 0, NULL));
    compare_on(
        level_text("land.json",
                   "{\"landscape\": [{\"file\": \"land.png\", \"cell\": 1, \"height\": 1.2}]}"),
        INFINITY);
}

static void compare_in_a_base(bool has_crates)
{
    Base base = base_make(2, 5, 25);
    Error error;
    open_sides(base_bake(&base, 0, &error), base_bake(&base, 0, &error));
    for (size_t i = 0; i < base.pieces.count; i++) {
        ObjectSpec spec = base_object(&base.pieces.items[i]);
        spec.mass = has_crates && i % 40 == 39 ? 20 : 0;
        cr_assert(object_add(tuned.world, FIRST_OBJECT + (Id)i, &spec, &error) &&
                  object_add(plain.world, FIRST_OBJECT + (Id)i, &spec, &error));
    }
    for (Id id = 1; id <= WALKERS;)
        id += spawn(id, base_any_place(&base, &dice));
    free(base.pieces.items);
    compare(has_crates ? 0.02 : 0.1);
}

Test(fast_walk, and_among_pieces)
{
    compare_in_a_base(false);
}

Test(fast_walk, and_among_pieces_that_fall_and_are_pushed)
{
    compare_in_a_base(true);
}
