/* What the daemon's memory grows by for each body, and for each empty instance of the level. */
#include <stdio.h>

#include "bake/bake.h"
#include "tests/bench/audience.h"
#include "tests/bench/bench.h"
#include "tests/support/faces.h"

#define MOST_BODY_BYTES 512
#define MOST_INSTANCE_BYTES (64 << 10)
#define INSTANCES 2000

/* Arrays grow in jumps, so the worst of many counts is taken. */
#define FIRST_BODIES ROWS_PER_CALL
#define LEAST_BODIES 31000
#define MOST_BODIES 101000
#define BODIES_STEP 5000
#define COLUMNS 320
/* In metres. */
#define SPACING 4.5
#define RADIUS 50.0

typedef struct {
    double allocated; /* with the room that arrays have yet to use */
    double resident;
} Usage;

static Usage usage_of(const Served *served)
{
    return (Usage){process_bytes(served->pid, "VmData:"), process_bytes(served->pid, "RssAnon:")};
}

static Usage usage_for_each(const Served *served, Usage before, size_t count)
{
    Usage now = usage_of(served);
    return (Usage){(now.allocated - before.allocated) / (double)count,
                   (now.resident - before.resident) / (double)count};
}

/* Spawns the bodies from the index `first` up to `end`, gives each of them a row, and ticks. */
static bool grow(const Served *served, Line *line, size_t first, size_t end, Error *error)
{
    Text response;
    for (; first < end; first += ROWS_PER_CALL) {
        Vec3 feet[ROWS_PER_CALL];
        Row rows[ROWS_PER_CALL];
        for (size_t i = 0; i < ROWS_PER_CALL; i++) {
            size_t column = (first + i) % COLUMNS, row = (first + i) / COLUMNS;
            feet[i] = vec3((double)column * SPACING, 0, (double)row * SPACING);
            rows[i] = (Row){(Id)(first + i) + 1, 1, 0, 50, vec3_add(feet[i], vec3(0.2, 0, 0)), 0};
        }
        line_move(line, SERVED_WORLD, served->axes, rows, ROWS_PER_CALL);
        if (!served_spawn(served, SERVED_WORLD, rows[0].id, feet, ROWS_PER_CALL,
                          settings_default().mask, error) ||
            !line_await(line, &response, error))
            return false;
    }
    line_step(line, SERVED_WORLD);
    return line_await(line, &response, error);
}

static bool subscribe(Audience *audience, const Served *served, Error *error)
{
    if (!audience_open(audience, served, 1, error))
        return false;
    line_subscribe(audience->lines, SERVED_WORLD, 0, 0);
    line_subscribe(audience->lines, SERVED_WORLD, 1, RADIUS);
    return audience_listen(audience, served, 2, error);
}

static bool weigh_bodies(bool streamed, Usage *worst, Error *error)
{
    static const Vec3 floor[] = {{-5000, 0, -3000}, {0, 0, 5000}, {5000, 0, -3000}};
    Level *plane = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, error);
    if (!plane)
        return false;
    Served served;
    Line line = {0};
    Audience audience = {0};
    bool ok = served_start(&served, plane, "manual", error) &&
              line_open(&line, served.rpc_port, error) &&
              grow(&served, &line, 0, FIRST_BODIES, error) &&
              (!streamed || subscribe(&audience, &served, error));
    Usage before = usage_of(&served);
    *worst = (Usage){0};
    for (size_t count = FIRST_BODIES + BODIES_STEP; ok && count <= MOST_BODIES;
         count += BODIES_STEP) {
        ok = grow(&served, &line, count - BODIES_STEP, count, error);
        Usage each = usage_for_each(&served, before, count - FIRST_BODIES);
        if (count >= LEAST_BODIES)
            *worst = (Usage){greater(worst->allocated, each.allocated),
                             greater(worst->resident, each.resident)};
    }
    audience_close(&audience);
    line_close(&line);
    served_stop(&served);
    level_release(plane);
    return ok;
}

static bool weigh_instances(const Level *level, Usage *each, Error *error)
{
    Served served;
    bool ok = served_start(&served, level, "manual", error);
    Usage before = usage_of(&served);
    for (int i = 0; ok && i < INSTANCES; i++) {
        char name[24];
        snprintf(name, sizeof name, "instance%d", i);
        FootingClient *client = served.client;
        ok = client_succeeded(client, footing_client_world_create(client, name, SERVED_WORLD),
                              error) &&
             client_succeeded(client, footing_client_world_step(client, name, 1), error);
    }
    *each = usage_for_each(&served, before, INSTANCES);
    served_stop(&served);
    return ok;
}

static bool report(Bench *bench, const char *key, Usage usage, int most, Error *error)
{
    cJSON *all = cJSON_GetObjectItem(bench->report, "memory");
    cJSON *json =
        cJSON_AddObjectToObject(all ? all : cJSON_AddObjectToObject(bench->report, "memory"), key);
    printf("\nBytes for each %s\n", key);
    bench_figure(json, "allocated", usage.allocated);
    bench_figure(json, "resident", usage.resident);
    return (usage.allocated > 0 && usage.allocated <= most) ||
           FAIL(error, ERROR_LIMIT, "each %s takes %.0f bytes, and may take %d", key,
                usage.allocated, most);
}

bool bench_memory(Bench *bench, Error *error)
{
    Usage body, instance;
    return weigh_instances(bench->level, &instance, error) &&
           report(bench, "instance", instance, MOST_INSTANCE_BYTES, error) &&
           weigh_bodies(false, &body, error) && report(bench, "body", body, MOST_BODY_BYTES, error);
}

bool bench_stream_memory(Bench *bench, Error *error)
{
    Usage body;
    return weigh_bodies(true, &body, error) &&
           report(bench, "streamed_body", body, MOST_BODY_BYTES, error);
}
