/* What the daemon's memory grows by for each body, and for each empty instance of the level. */
#include <stdio.h>

#include "tests/bench/audience.h"
#include "tests/bench/bench.h"
#include "tests/bench/throng.h"

#define MOST_BODY_BYTES 512
#define MOST_INSTANCE_BYTES (64 << 10)
#define INSTANCES 2000

/* Arrays grow in jumps, so the worst of many counts is taken. */
#define FIRST_BODIES ROWS_PER_CALL
#define LEAST_BODIES 31000
#define MOST_BODIES 101000
#define BODIES_STEP 5000
#define AREA_FOR_EACH 20.0 /* m² */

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

/* Spawns up to that many, gives each of them a row, and ticks. */
static bool grow(Throng *throng, size_t count, Error *error)
{
    size_t first = throng->spawned;
    if (!throng_grow(throng, count, error))
        return false;
    Text response;
    for (; first < count; first += ROWS_PER_CALL) {
        throng_move(throng, first, 1);
        if (!line_await(&throng->line, &response, error))
            return false;
    }
    line_step(&throng->line, SERVED_WORLD);
    return line_await(&throng->line, &response, error);
}

static bool weigh_bodies(bool streamed, Usage *worst, Error *error)
{
    Throng throng;
    Audience audience = {0};
    bool ok = throng_open(&throng, MOST_BODIES, AREA_FOR_EACH, "manual", error) &&
              grow(&throng, FIRST_BODIES, error) &&
              (!streamed || audience_open(&audience, &throng.served, 1, 1, error));
    Usage before = usage_of(&throng.served);
    *worst = (Usage){0};
    for (size_t count = FIRST_BODIES + BODIES_STEP; ok && count <= MOST_BODIES;
         count += BODIES_STEP) {
        ok = grow(&throng, count, error);
        Usage each = usage_for_each(&throng.served, before, count - FIRST_BODIES);
        if (count >= LEAST_BODIES)
            *worst = (Usage){greater(worst->allocated, each.allocated),
                             greater(worst->resident, each.resident)};
    }
    audience_close(&audience);
    throng_close(&throng);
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
