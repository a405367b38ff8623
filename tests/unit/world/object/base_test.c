/* A base of objects is the same whether its sectors are cached or not, and the same as if baked. */
#include <criterion/criterion.h>
#include <limits.h>

#include "tests/support/base.h"
#include "world/collide/query.h"
#include "world/world.h"

#define PAIRS 12 /* of a body that walks, and one that claims to be about there */
#define FIRST_PIECE 1000
#define EXACT 1e-6

enum {
    CACHED,
    UNCACHED,
    BAKED,
    WORLD_COUNT
};

static World *worlds[WORLD_COUNT];
static Base base;
static Random dice;
static Error error;
static int64_t epochs[2 * PAIRS], seq;
static Vec3 headings[PAIRS];
static int verdicts[VERDICT_COUNT];

static void end(void)
{
    for (int i = 0; i < WORLD_COUNT; i++) {
        world_free(worlds[i]);
        worlds[i] = NULL;
    }
    free(base.pieces.items);
    base = (Base){0};
}

TestSuite(base, .fini = end);

static bool add_piece(World *world, size_t index)
{
    ObjectSpec spec = base_object(&base.pieces.items[index]);
    return object_add(world, FIRST_PIECE + (Id)index, &spec, &error);
}

static void spawn(Id id)
{
    BodySettings settings = settings_default();
    settings.group = 2;
    settings.mask = 1;
    Vec3 feet;
    do
        feet = base_any_place(&base, &dice);
    while (!body_spawn(worlds[CACHED], id, feet, 0, &settings, &error));
    for (int i = 0; i < WORLD_COUNT; i++)
        cr_assert((i == CACHED || body_spawn(worlds[i], id, feet, 0, &settings, &error)) &&
                  body_spawn(worlds[i], id + PAIRS, feet, 0, &settings, &error));
}

static void begin(uint64_t seed, double yaw)
{
    end();
    dice = (Random){seed};
    base = base_make(seed, 5, yaw);
    for (int i = 0; i < WORLD_COUNT; i++) {
        Level *level = base_bake(&base, i == BAKED ? base.pieces.count : 0, &error);
        worlds[i] = world_create(level);
        level_release(level);
        for (size_t k = 0; i != BAKED && k < base.pieces.count; k++)
            cr_assert(add_piece(worlds[i], k), "%s", error.message);
    }
    worlds[UNCACHED]->sectors.debt = LONG_MAX;
    for (Id id = 1; id <= PAIRS; id++)
        spawn(id);
    memset(epochs, 0, sizeof epochs);
}

/* What stops a body is a wall in the one, and an envelope in the others. */
static RowResult send(void (*method)(World *, const Row *, size_t, RowResult *), Id id, Vec3 vector)
{
    RowResult results[WORLD_COUNT] = {0}, *first = results;
    for (int i = 0; i < WORLD_COUNT && worlds[i]; i++) {
        RowResult *result = &results[i];
        method(worlds[i], &(Row){id, seq, epochs[id - 1], 50, .vector = vector}, 1, result);
        bool is_alike =
            i == BAKED && first->verdict == VERDICT_ENVELOPE && result->verdict == VERDICT_WALL;
        cr_assert((is_alike || result->verdict == first->verdict) &&
                      vec3_distance(result->position, first->position) < EXACT,
                  "world %d, body %ld, row %ld: verdicts %d and %d, %g m apart", i, (long)id,
                  (long)seq, first->verdict, result->verdict,
                  vec3_distance(result->position, first->position));
    }
    verdicts[first->verdict]++;
    epochs[id - 1] = first->epoch;
    return *first;
}

static Vec3 any_way(double length)
{
    return vec3(random_between(&dice, -length, length), random_between(&dice, -length, length),
                random_between(&dice, -length, length));
}

static void play_tick(void)
{
    seq++;
    for (int i = 0; i < WORLD_COUNT && worlds[i]; i++) {
        world_set_clock(worlds[i], world_clock(worlds[i]) + 50);
        world_tick(worlds[i]);
    }
    for (Id id = 1; id <= PAIRS; id++) {
        Vec3 *heading = &headings[id - 1];
        if (random_below(&dice, 12) == 0)
            *heading = random_below(&dice, 6) ? vec2_at(vec2_of(any_way(3.5)), 0) : vec3(0, 0, 0);
        Vec3 feet =
            send(world_walk, id, vec3_raised(*heading, random_below(&dice, 30) ? 0 : 5)).position;
        send(world_move, id + PAIRS, random_below(&dice, 10) ? feet : vec3_add(feet, any_way(0.3)));
    }
}

/* From a body's eyes, so that it starts inside nothing. */
static void compare_ray(void)
{
    Vec3 eye =
        vec3_raised(world_body(worlds[CACHED], 1 + (Id)random_below(&dice, PAIRS))->move.feet, 1.2);
    Ray ray = {.from = eye,
               .to = vec3_add(eye, any_way(20)),
               .faces = FACE_BLOCKS_SIGHT,
               .filter = {.mask = 1}};
    RayHit hits[WORLD_COUNT] = {0};
    for (int i = 0; i < WORLD_COUNT && worlds[i]; i++) {
        cr_assert(query_ray(worlds[i], &ray, &hits[i], &(long){QUERY_WORK}, &error));
        query_note_ray(worlds[i], &ray, &hits[i]);
        cr_assert(hits[i].hit == hits->hit && fabs(hits[i].distance - hits->distance) < EXACT &&
                      vec3_distance(hits[i].normal, hits->normal) < 1e-3,
                  "world %d: %f and %f", i, hits->distance, hits[i].distance);
    }
    cr_assert_eq(hits[UNCACHED].id != 0, hits[CACHED].id != 0);
}

Test(base, rows_rays_and_free_places_are_the_same_as_if_it_were_baked)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        begin(seed, (double)(seed - 1) * 31);
        for (int tick = 0; tick < 150; tick++) {
            play_tick();
            for (int i = 0; i < 10; i++)
                compare_ray();
        }
        cr_assert(worlds[CACHED]->sectors.bytes > 0 && worlds[UNCACHED]->sectors.bytes == 0);
        BodySettings settings = settings_default();
        FreeSearch search = {.position = vec3_add(base_any_place(&base, &dice), any_way(1)),
                             .within = 3};
        FreePlace places[2];
        for (int i = 0; i < 2; i++)
            cr_assert(query_free(worlds[i], &search, &settings, &places[i], &error));
        cr_assert(vec3_distance(places[0].position, places[1].position) < EXACT);
    }
    cr_assert(verdicts[VERDICT_ACCEPTED] > 3000 && verdicts[VERDICT_ENVELOPE] > 1000);
}

static void change_piece(World *world, size_t index, uint64_t how)
{
    Id id = FIRST_PIECE + (Id)index;
    const Object *object = world_object(world, id);
    if (!object) {
        add_piece(world, index);
        return;
    }
    ObjectSpec spec = object->spec;
    spec.solid ^= how == 1;
    spec.group ^= how == 2 ? 5 : 0;
    spec.position.y += how == 3 ? 0.03 : 0;
    spec.blocks = how == 4 ? FACE_BLOCKS_MOVE : spec.blocks;
    (void)(how == 0 ? object_remove(world, id, &error) : object_set(world, id, &spec, &error));
}

Test(base, a_piece_that_comes_changes_or_goes_counts_for_the_very_next_row)
{
    begin(4, 20);
    world_free(worlds[BAKED]);
    worlds[BAKED] = NULL;
    int cached = 0;
    for (int tick = 0; tick < 300; tick++) {
        play_tick();
        compare_ray();
        /* So that each change finds a sector to spoil. */
        for (int i = 0; tick % 6 == 0 && i < 40; i++)
            sectors_note_search(worlds[CACHED], world_body(worlds[CACHED], 1 + i % 2)->move.feet);
        cached += worlds[CACHED]->sectors.bytes > 0;
        size_t index = random_below(&dice, base.pieces.count);
        uint64_t how = random_below(&dice, 7) % 5;
        for (int i = 0; i < BAKED; i++)
            change_piece(worlds[i], index, how);
        for (Id id = 1; id <= (Id)2 * PAIRS; id++)
            epochs[id - 1] = world_body(worlds[CACHED], id)->epoch;
    }
    cr_assert_gt(cached, 100);
}

Test(base, sectors_that_nobody_uses_are_freed)
{
    begin(5, 0);
    for (int tick = 0; tick < 20; tick++)
        play_tick();
    World *world = worlds[CACHED];
    cr_assert_gt(world->sectors.bytes, 0);
    for (Id id = 1; id <= (Id)2 * PAIRS; id++)
        cr_assert(body_remove(world, id, &error));
    world_set_clock(world, 60000);
    world_tick(world);
    cr_assert(world->sectors.bytes == 0 && world->sectors.count == 0);
}
