/* Recordings and predicting clients rely on every bit of a result, so tuning may change none. A
 * seeded crowd walks, claims and cheats over rubble, and all that comes of it is hashed. */
#include <criterion/criterion.h>
#include <string.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/faces.h"
#include "world/world.h"

#define BODIES 120
#define TICKS 100
#define SIDE 16 /* squares of ground, each 1.5 m */
#define SLABS 60

static uint64_t print;

static void add_number(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    print = (print ^ bits) * 0x9e3779b97f4a7c15U;
    print ^= print >> 29;
}

static void add_vector(Vec3 vector)
{
    add_number(vector.x);
    add_number(vector.y);
    add_number(vector.z);
}

static void add_event(void *context, const Event *event)
{
    (void)context;
    add_number(event->type);
    add_number(event->amount);
    add_vector(event->position);
}

static Vec3 within(Random *random, Vec3 low, Vec3 high)
{
    double x = random_between(random, low.x, high.x), y = random_between(random, low.y, high.y);
    return vec3(x, y, random_between(random, low.z, high.z));
}

static Vec3 *put_quad(Vec3 *at, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    const Vec3 corners[] = {a, b, c, a, c, d};
    memcpy(at, corners, sizeof corners);
    return at + COUNT_OF(corners);
}

/* Uneven ground, with walls, ramps and roofs at any angle. */
static Level *rubble(Random *random)
{
    static Vec3 ground[SIDE + 1][SIDE + 1], corners[6 * (SIDE * SIDE + SLABS)];
    for (int x = 0; x <= SIDE; x++)
        for (int z = 0; z <= SIDE; z++)
            ground[x][z] =
                vec3(1.5 * x, x < SIDE / 2 ? 0 : random_between(random, 0, 0.9), 1.5 * z);
    Vec3 *at = corners;
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++)
            at = put_quad(at, ground[x][z], ground[x + 1][z], ground[x + 1][z + 1],
                          ground[x][z + 1]);
    for (int i = 0; i < SLABS; i++) {
        Vec3 foot = within(random, vec3(0, 0, 0), vec3(24, i % 3 ? 0 : 2, 24));
        Vec3 along = within(random, vec3(-4, 0, -4), vec3(4, 0, 4));
        Vec3 up = i % 3 == 1 ? vec3(0, 3, 0) : within(random, vec3(-2, 0, -2), vec3(2, 2, 2));
        at = put_quad(at, foot, vec3_add(foot, along), vec3_add(vec3_add(foot, along), up),
                      vec3_add(foot, up));
    }
    Error error;
    return level_bake_triangles(corners, COUNT_OF(corners) / 3, DEFAULT_GRAVITY,
                                DEFAULT_SLOPE_LIMIT, &error);
}

static void spawn(World *walked, World *claimed, Random *random, Id id)
{
    BodySettings settings = settings_default();
    settings.group = id % 2;
    settings.claims_hit_bodies = id % 4 == 1;
    if (id % 3 == 0) {
        settings.radius = random_between(random, 0.15, 0.8);
        settings.height = random_between(random, 0.9, 2.6);
    }
    Error error;
    Vec3 place;
    do
        place = within(random, vec3(2, 0.3, 2), vec3(22, 1, 22));
    while (!body_spawn(walked, id, place, 0, &settings, &error));
    cr_assert(body_spawn(claimed, id, place, 0, &settings, &error));
}

static void steer(Row *walk, Random *random)
{
    if (walk->seq++ == 0 || random_below(random, 25) == 0)
        walk->vector = random_below(random, 4)
                           ? within(random, vec3(-3.5, 0, -3.5), vec3(3.5, 0, 3.5))
                           : vec3(0, 0, 0);
    walk->vector.y = random_below(random, 40) ? 0 : 5;
}

static void add_results(const RowResult *results, int verdicts[VERDICT_COUNT])
{
    for (const RowResult *result = results; result < results + BODIES; result++) {
        verdicts[result->verdict]++;
        add_number(result->verdict);
        add_vector(result->position);
        add_vector(result->velocity);
    }
}

Test(fingerprint, a_crowd_on_rubble_gives_the_same_bits_on_every_machine)
{
    Random random = {11};
    Level *level = rubble(&random);
    World *worlds[] = {world_create(level), world_create(level)};
    static Row walks[BODIES], claims[BODIES];
    static RowResult walked[BODIES], claimed[BODIES];
    for (Id id = 1; id <= BODIES; id++) {
        spawn(worlds[0], worlds[1], &random, id);
        walks[id - 1] = (Row){.id = id, .dt_ms = 50};
    }
    int verdicts[VERDICT_COUNT] = {0};
    for (int tick = 1; tick <= TICKS; tick++) {
        for (int i = 0; i < 2; i++) {
            world_listen(worlds[i], add_event, NULL);
            world_set_clock(worlds[i], 50 * tick);
            world_tick(worlds[i]);
        }
        for (int i = 0; i < BODIES; i++)
            steer(&walks[i], &random);
        world_walk(worlds[0], walks, BODIES, walked);
        for (int i = 0; i < BODIES; i++) {
            Vec3 lie = i % 5 ? vec3(0, 0, 0)
                             : within(&random, vec3(-0.3, -0.2, -0.3), vec3(0.3, 0.4, 0.3));
            claims[i] =
                (Row){i + 1, tick, claimed[i].epoch, 50, vec3_add(walked[i].position, lie), 0};
        }
        world_move(worlds[1], claims, BODIES, claimed);
        add_results(walked, verdicts);
        add_results(claimed, verdicts);
    }
    for (int verdict = 0; verdict <= VERDICT_TOO_HIGH; verdict++)
        cr_expect_gt(verdicts[verdict], 10, "verdict %d", verdict);
    cr_expect_eq(print, 0x23e1307b3b3521f6U, "the fingerprint is 0x%016lx", print);
    world_free(worlds[0]);
    world_free(worlds[1]);
    level_release(level);
}
