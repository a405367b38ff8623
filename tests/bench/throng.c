#include "tests/bench/throng.h"

#include <stdlib.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/faces.h"

#define LAP_RADIUS 10.0 /* metres, which makes 4.9 m/s */

/* One in each square of a grid, in an order that has nothing to do with their ids. */
static void scatter(Vec3 *starts, size_t count, size_t side, double square)
{
    Random random = {1};
    for (size_t i = 0; i < count; i++) {
        size_t column = i % side, row = i / side, other = random_below(&random, i + 1);
        starts[i] = starts[other];
        starts[other].x = square * ((double)column + random_between(&random, 0.1, 0.9));
        starts[other].z = square * ((double)row + random_between(&random, 0.1, 0.9));
    }
}

bool throng_open(Throng *throng, size_t most, double area, const char *clock, Error *error)
{
    *throng = (Throng){.starts = calloc(most, sizeof(Vec3))};
    if (!throng->starts)
        return FAIL_MEMORY(error);
    double side = ceil(sqrt((double)most));
    scatter(throng->starts, most, (size_t)side, sqrt(area));
    for (int i = 0; i < THRONG_LAP_ROWS; i++) {
        double degrees = 360.0 * i / THRONG_LAP_ROWS;
        throng->lap[i] =
            vec3_scale(vec3(cos_degrees(degrees), 0, sin_degrees(degrees)), LAP_RADIUS);
    }

    const double a = -3 * LAP_RADIUS, b = side * sqrt(area) - a;
    const Vec3 corners[] = {{a, 0, a}, {a, 0, b}, {b, 0, b}, {a, 0, a}, {b, 0, b}, {b, 0, a}};
    Level *plane = level_bake_triangles(corners, 2, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, error);
    if (!plane)
        return false;
    bool started = served_start(&throng->served, plane, clock, error);
    level_release(plane);
    return started && line_open(&throng->line, throng->served.rpc_port, error);
}

void throng_close(Throng *throng)
{
    line_close(&throng->line);
    served_stop(&throng->served);
    free(throng->starts);
}

bool throng_grow(Throng *throng, size_t count, Error *error)
{
    size_t first = throng->spawned;
    throng->spawned = count;
    return served_spawn(&throng->served, SERVED_WORLD, (Id)first + 1, throng->starts + first,
                        count - first, settings_default().mask, error);
}

void throng_move(Throng *throng, size_t first, int64_t seq)
{
    Row rows[ROWS_PER_CALL];
    for (size_t i = first; i < first + ROWS_PER_CALL; i++) {
        Vec3 walked = vec3_sub(throng->lap[(i + (size_t)seq) % THRONG_LAP_ROWS],
                               throng->lap[i % THRONG_LAP_ROWS]);
        rows[i - first] = (Row){.id = (Id)i + 1,
                                .seq = seq,
                                .dt_ms = THRONG_ROW_MS,
                                .vector = vec3_add(throng->starts[i], walked)};
    }
    line_move(&throng->line, SERVED_WORLD, throng->served.axes, rows, ROWS_PER_CALL);
}
