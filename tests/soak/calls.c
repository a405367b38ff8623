/* Calls to a realm, and the reading of their answers. */
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

#include "tests/soak/soak.h"

double soak_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void soak_wait(double since, const char *what)
{
    cr_assert_lt(soak_seconds() - since, PATIENCE_SECONDS, "round %ld: waited in vain for %s",
                 soak.round, what);
    usleep(10000);
}

int64_t json_integer(const cJSON *root, const char *path)
{
    return (int64_t)json_number(root, path);
}

Vec3 json_vector(const cJSON *first)
{
    double values[3];
    for (int i = 0; i < 3; i++, first = first->next) {
        cr_assert(cJSON_IsNumber(first) && isfinite(first->valuedouble),
                  "round %ld: a coordinate is not a finite number", soak.round);
        values[i] = first->valuedouble;
    }
    return vec3(values[0], values[1], values[2]);
}

Vec3 json_position(const cJSON *map)
{
    return json_vector(json_at(map, "position.0"));
}

static void note_tick(Watcher *watcher, const cJSON *map)
{
    if (!json_at(map, "tick"))
        return;
    int64_t tick = json_integer(map, "tick");
    cr_assert_geq(tick, watcher->tick, "round %ld: a tick went back", soak.round);
    watcher->tick = tick;
}

void watcher_catch_up(Watcher *watcher)
{
    Wire *wire = watcher->wire;
    for (const cJSON *message; (message = wire->heard->child);) {
        note_tick(watcher, json_at(message, "2.0"));
        watcher_hear(watcher, json_at(message, "1")->valuestring, json_at(message, "2.0"));
        cJSON_DeleteItemFromArray(wire->heard, 0);
    }
}

const cJSON *watcher_call(Watcher *watcher, const char *method, const char *format, ...)
{
    char *keys;
    va_list arguments;
    va_start(arguments, format);
    cr_assert_geq(vasprintf(&keys, format, arguments), 0);
    va_end(arguments);
    const cJSON *response = wire_try(watcher->wire, method, "{'world': '%s'%s%s}",
                                     watcher->realm->name, *keys ? "," : "", keys);
    watcher_catch_up(watcher);
    const char *code = cJSON_GetStringValue(json_at(response, "2.code"));
    cr_assert(!code || strcmp(code, "blocked") == 0, "round %ld: %s {%s} failed: %s", soak.round,
              method, keys, json_at(response, "2.message")->valuestring);
    free(keys);
    note_tick(watcher, json_at(response, "3"));
    return code ? NULL : json_at(response, "3");
}
