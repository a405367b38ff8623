/* Placing and removing a building, on a small heightmap and on a huge one. */
#include <stdio.h>

#include "tests/bench/bench.h"
#include "tests/bench/plots.h"
#include "world/frame/building.h"
#include "world/world.h"

#define ROUNDS 1000
#define SMALL_SIDE 257
#define HUGE_SIDE 4097

/* The mean microseconds of placing on a free plot, of placing on a body, and of removing. */
static bool measure(unsigned long side, double us[3], Error *error)
{
    Level *level = plots_make(side, error);
    if (!level)
        return false;
    World *world = world_create(level);
    BodySettings settings = settings_default();
    Vec3 plot = {50, 0.06, 50};
    bool ok = world ? body_spawn(world, 1, plot, 0, &settings, error) : FAIL_MEMORY(error);
    for (int round = 0; ok && round < 2 * ROUNDS; round++) {
        ok = body_teleport(world, 1, round % 2 ? plot : vec3(20, plot.y, 20), 0, error);
        double start = thread_ns();
        ok = ok &&
             building_place(world, 2, level->models.items, plot, quat_from_yaw(round * 7.3), error);
        double placed = thread_ns();
        ok = ok && building_remove(world, 2, error);
        us[round % 2] += (placed - start) / 1e3 / ROUNDS;
        us[2] += (thread_ns() - placed) / 1e3 / (2 * ROUNDS);
    }
    world_free(world);
    level_release(level);
    return ok;
}

bool bench_placing(Bench *bench, Error *error)
{
    static const unsigned long sides[] = {SMALL_SIDE, HUGE_SIDE};
    cJSON *section = cJSON_AddArrayToObject(bench->report, "placing");
    puts("\nPlacing a building, in microseconds\n  heightmap   free plot   on a body   removing");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        double us[3] = {0};
        if (!measure(sides[i], us, error))
            return false;
        printf("%9lu^2 %11.1f %11.1f %10.1f\n", sides[i], us[0], us[1], us[2]);
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(section, row);
        cJSON_AddNumberToObject(row, "side", (double)sides[i]);
        cJSON_AddNumberToObject(row, "place_us", us[0]);
        cJSON_AddNumberToObject(row, "place_on_body_us", us[1]);
        cJSON_AddNumberToObject(row, "remove_us", us[2]);
    }
    return true;
}
