#include "tests/support/hostile.h"

#include <criterion/criterion.h>

#include "tests/support/cheater.h"
#include "tests/support/faces.h"
#include "tests/support/places.h"

#define CHEATERS 32
#define TICK_MS 50
#define MEAN_ROWS_IN_A_LIFE 150
#define CROSSINGS_DESCRIBED 5

#define POINT "(%.17g, %.17g, %.17g)"
#define XYZ(v) (v).x, (v).y, (v).z

typedef struct {
    World *world;
    Triangle *faces;
    Oracle *oracle;
    Places places;
    Random random;
    HostileTally tally;
} Siege;

static size_t from_environment(const char *name, size_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

uint64_t hostile_seed(void)
{
    return from_environment("FOOTING_HOSTILE_SEED", 1);
}

size_t hostile_rows(void)
{
    return from_environment("FOOTING_HOSTILE_ROWS", 20000);
}

static Cheater spawn(Siege *siege, Id id)
{
    BodySettings settings = cheater_settings(&siege->random);
    Error error;
    cr_assert(settings_check(&settings, &error), "%s", error.message);
    BodyView body;
    cr_assert(places_spawn(&siege->places, &siege->random, siege->world, id, &settings, &body),
              "a body %g m tall fits nowhere", settings.height);
    return cheater_begin(&body);
}

static void attack(Siege *siege, Cheater *cheater)
{
    Attempt attempt = cheater_attempt(cheater, siege->oracle, &siege->random);
    Cheater before = *cheater;
    RowResult result;
    (attempt.walks ? world_walk : world_move)(siege->world, &attempt.row, 1, &result);
    cheater_learn(cheater, &result);
    siege->tally.rows++;
    siege->tally.verdicts[result.verdict]++;
    if (!vec3_within(result.position, MAX_COORDINATE))
        cr_assert_fail("row %zu ended at " POINT, siege->tally.rows, XYZ(result.position));

    long crossed = oracle_crossing(siege->oracle, cheater_centre(&before), cheater_centre(cheater));
    if (crossed == ORACLE_CLEAR || ++siege->tally.crossings > CROSSINGS_DESCRIBED)
        return;
    const Triangle *face = &siege->faces[crossed];
    const BodySettings *body = &cheater->settings;
    cr_expect_fail("row %zu, a %s (%s) of %.17g ms by radius %g, height %g, step %g, tolerance %g\n"
                   "from " POINT "\nsent " POINT "\ngot  " POINT " with verdict %d\n"
                   "through (%g, %g, %g) (%g, %g, %g) (%g, %g, %g)",
                   siege->tally.rows, attempt.walks ? "walk" : "claim", attempt.trick,
                   attempt.row.dt_ms, body->radius, body->height, body->step, body->tolerance,
                   XYZ(before.feet), XYZ(attempt.row.vector), XYZ(result.position), result.verdict,
                   XYZ(face->a), XYZ(face->b), XYZ(face->c));
}

HostileTally hostile_run(Level *level, uint64_t seed, size_t rows)
{
    const Space *ground = &level->ground;
    size_t count = space_face_count(ground);
    Triangle *faces = calloc(count + 1, sizeof *faces);
    cr_assert(faces);
    for (size_t i = 0; i < count; i++)
        faces[i] = space_face(ground, i);
    Siege siege = {.world = world_create(level),
                   .faces = faces,
                   .oracle = oracle_create(faces, count),
                   .random = {seed}};
    cr_assert(siege.world && places_open(&siege.places, level));
    Cheater cheaters[CHEATERS];
    for (Id i = 0; i < CHEATERS; i++)
        cheaters[i] = spawn(&siege, i + 1);

    for (size_t row = 0; row < rows; row++) {
        if (row % CHEATERS == 0) {
            world_set_clock(siege.world, world_clock(siege.world) + TICK_MS);
            world_tick(siege.world);
        }
        Cheater *cheater = &cheaters[row % CHEATERS];
        attack(&siege, cheater);
        bool fell_off = cheater->feet.y + cheater->settings.height < ground->bounds.min.y;
        if (fell_off || random_below(&siege.random, MEAN_ROWS_IN_A_LIFE) == 0) {
            body_remove(siege.world, cheater->id, &(Error){0});
            *cheater = spawn(&siege, cheater->id);
        }
    }
    places_free(&siege.places);
    oracle_free(siege.oracle);
    free(faces);
    world_free(siege.world);
    return siege.tally;
}
