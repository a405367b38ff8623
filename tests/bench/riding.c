/* A rider's claim beside one on the same floor as a level, and a vehicle's move by its triangles.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bake/bake.h"
#include "tests/bench/bench.h"
#include "world/frame/vehicle.h"
#include "world/world.h"

#define BODIES 1000
#define SHIP (BODIES + 1)
#define TICKS 100
#define ROUNDS 9

/* A deck of 80 m square, in `side` by `side` cells that are not quite level, so that none merge. */
static void put_deck(FILE *file, int side, const char *name)
{
    fprintf(file, "o %s\n", name);
    for (int i = 0; i <= side; i++)
        for (int j = 0; j <= side; j++)
            fprintf(file, "v %g %g %g\n", 80.0 * i / side - 40, (i + j) % 2 * 0.01,
                    80.0 * j / side - 40);
    for (int i = 0; i < side * side; i++) {
        int at = i / side * (side + 1) + i % side + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", at, at + 1, at + side + 2, at, at + side + 2,
                at + side + 1);
    }
}

static Level *make_level(Error *error)
{
    static const struct {
        const char *file, *name;
        int side;
    } files[] = {{"world.json", NULL, 0},
                 {"quay.obj", "Quay", 10},
                 {"small.obj", "Deck[part=interior]", 10},
                 {"large.obj", "Deck[part=interior]", 100}};
    char folder[] = "/tmp/footing-bench-XXXXXX", paths[COUNT_OF(files)][64] = {0};
    bool ok = mkdtemp(folder);
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i].file);
        FILE *file = fopen(paths[i], "w");
        if (file && files[i].side)
            put_deck(file, files[i].side, files[i].name);
        else if (file)
            fputs("{\"level\": [{\"file\": \"quay.obj\"}], \"models\": {\"small\": {\"file\": "
                  "\"small.obj\"}, \"large\": {\"file\": \"large.obj\"}}}",
                  file);
        ok = file && fclose(file) == 0;
    }
    ok = ok || FAIL(error, ERROR_SYSTEM, "can't write in %s", folder);
    Level *level = ok ? level_load(paths[0], &(LevelOptions){0}, error) : NULL;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(paths[i]);
    rmdir(folder);
    return level;
}

static Vec3 place_at(int body, int tick)
{
    int column = body % 32, row = body / 32;
    return vec3(2.0 * column - 32 + cos(tick * 0.2 + body), 0.01,
                2.0 * row - 32 + sin(tick * 0.2 + body));
}

/* Lowers `*claim_ns` and `*move_ns` to this round's means. Without a model, nobody rides. */
static bool run_round(World *world, const Model *model, double *claim_ns, double *move_ns,
                      Error *error)
{
    static Row rows[BODIES];
    static RowResult results[BODIES];
    BodySettings settings = settings_default();
    settings.mask = 0;
    Id parent = model ? SHIP : 0;
    bool ok = !model || vehicle_add(world, SHIP,
                                    &(VehicleSpec){model, {200, 0, 0}, QUAT_IDENTITY, 1, 1}, error);
    /* A second one lies far off, as in a real world. */
    ok = ok &&
         (!model || vehicle_add(world, SHIP + 1,
                                &(VehicleSpec){model, {-900, 0, 0}, QUAT_IDENTITY, 1, 1}, error));
    for (int i = 0; ok && i < BODIES; i++)
        ok = body_spawn(world, i + 1, place_at(i, 0), parent, &settings, error);
    double claims = 0, moves = 0;
    for (int tick = 1; ok && tick <= TICKS; tick++) {
        for (int i = 0; i < BODIES; i++)
            rows[i] = (Row){i + 1, tick, 0, 50, place_at(i, tick), parent};
        world_set_clock(world, tick * 50.0);
        MotionResult motion;
        double start = thread_ns();
        ok = !model ||
             vehicle_move(world, SHIP, vec3(200 + tick, 0, 0), quat_from_yaw(tick), &motion, error);
        double moved = thread_ns();
        world_move(world, rows, BODIES, results);
        claims += thread_ns() - moved;
        moves += moved - start;
        for (int i = 0; ok && i < BODIES; i++)
            ok = results[i].verdict == VERDICT_ACCEPTED ||
                 FAIL(error, ERROR_INVALID, "an honest claim was refused");
    }
    *claim_ns = lesser(*claim_ns, claims / TICKS / BODIES);
    *move_ns = lesser(*move_ns, moves / TICKS);
    return ok;
}

bool bench_riding(Bench *bench, Error *error)
{
    Level *level = make_level(error);
    if (!level)
        return false;
    const Model *models[] = {NULL, level_model(level, "small", 5, error),
                             level_model(level, "large", 5, error)};
    double claim[] = {INFINITY, INFINITY, INFINITY}, move[] = {INFINITY, INFINITY, INFINITY};
    bool ok = true;
    for (int i = 0; ok && i < 3 * ROUNDS; i++) {
        World *world = world_create(level);
        ok = world ? run_round(world, models[i % 3], &claim[i % 3], &move[i % 3], error)
                   : FAIL_MEMORY(error);
        world_free(world);
    }
    level_release(level);
    if (!ok)
        return false;
    printf("\nRiding, in nanoseconds\n  a claim: %.0f on the ground, %.0f aboard (%.2f times)\n"
           "  a vehicle's move: %.0f with 200 triangles, %.0f with 20,000 (%.2f times)\n",
           claim[0], claim[1], claim[1] / claim[0], move[1], move[2], move[2] / move[1]);
    cJSON *section = cJSON_AddObjectToObject(bench->report, "riding");
    cJSON_AddNumberToObject(section, "ground_ns", claim[0]);
    cJSON_AddNumberToObject(section, "rider_ns", claim[1]);
    cJSON_AddNumberToObject(section, "rider_ratio", claim[1] / claim[0]);
    cJSON_AddNumberToObject(section, "move_ns", move[1]);
    cJSON_AddNumberToObject(section, "move_growth", move[2] / move[1]);
    return true;
}
