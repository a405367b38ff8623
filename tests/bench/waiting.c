/* How long a call to another world waits beside each of the dearest calls that the limits allow. */
#include <stdio.h>
#include <stdlib.h>

#include "admin/json.h"
#include "bake/bake.h"
#include "tests/bench/bench.h"
#include "tests/bench/line.h"
#include "tests/bench/served.h"
#include "tests/support/faces.h"

#define OTHER_WORLD "other"
#define PROBE_GAP_MS 1.0
#define PATIENCE_MS 120000.0
#define FILL_BYTES (1 << 20) /* sent at a time while a world is filled */

/* Calls, as JSON with an apostrophe for a double quote. There are `count` of them or, with an
 * `item`, one whose keys end in a list of that many. Each is numbered from 1, which # stands for,
 * and has its own place X, Z on a square lattice. C is as many large capsules as an object may
 * have. */
typedef struct {
    const char *method, *keys;
    long count;
    double spacing;
    const char *item;
} Calls;

typedef struct {
    const char *name;
    Calls fill[2];  /* sent before anything is timed */
    Calls dearest;  /* its answer ends the timing */
    double then_ms; /* unless the ticks that follow are timed too */
    bool in_town;   /* on the demo, and not on the plain */
    bool saves;
} Case;

/* clang-format off */
#define SPREAD(count, spacing) {.method = "body.spawn", "'id': #, 'position': [X, 0, Z]", count, spacing}
#define PILE(count, place) {.method = "body.spawn", "'id': #, 'position': " place, count}
#define FERRY(place) {.method = "vehicle.add", "'id': 8000000, 'model': 'ferry', 'position': " place, 1}
#define CUBE "'shapes': [{'type': 'box', 'half_extents': [0.5, 0.5, 0.5]}]"
#define SENSORS {.method = "object.add", "'objects'", 1000, 0.1, \
    "{'id': 9000#, 'position': [X, 0, Z], 'sensor': true, 'shapes': [{'type': 'sphere', 'radius': 100}]}"}

static const Case CASES[] = {
    {"move", .fill = {SPREAD(100000, 3)}, {.method = "move", "'rows'", 100000, 3, "[#, 1, 0, 50, X, 9, Z]"}},
    {"saved_move", .fill = {SPREAD(100000, 3)},
     {.method = "move", "'rows'", 100000, 3, "[#, 1, 0, 50, X, 0.1, Z]"},
     .then_ms = 2500, .saves = true},
    {"saved_objects", .dearest =
     {.method = "object.add", "'objects'", 10000, 2, "{'id': #, 'position': [X, 1, Z], " CUBE "}"},
     .saves = true},
    {"walk_pile", .fill = {PILE(16000, "[0, 0, 0]")}, {.method = "walk", "'rows'", 16000, 0, "[#, 1, 0, 50, 5, 0, 0]"}},
    {"add_sensors", .fill = {SPREAD(10000, 1)}, SENSORS},
    {"stream_events", .fill = {SPREAD(10000, 1), {.method = "subscribe", "", 1}}, SENSORS,
     .then_ms = 500},
    {"walk_sensors", .fill = {SPREAD(10000, 1), SENSORS},
     {.method = "walk", "'rows'", 10000, 0, "[#, 1, 0, 50, 2, 0, 0]"}},
    {"move_capsules", .fill = {{.method = "object.add", "'id': #, 'position': [X, 1, Z], 'shapes': [C]", 300, 1}},
     {.method = "object.move", "'objects'", 300, 1, "{'id': #, 'position': [X, 30, Z]}"}},
    {"raycast", .fill = {SPREAD(50000, 4.5)},
     {.method = "raycast", "'rays'", 1000, 0, "[[-530, 5, -530], [530, 5.#, 530]]"}},
    {"raycast_many", .fill = {SPREAD(50000, 4.5)},
     {.method = "raycast", "'rays'", 100000, 3, "[[X, 5, Z], [Z, 5, X]]"}},
    {"crate_pile", .dearest =
     {.method = "object.add", "'objects'", 250, 0, "{'id': #, 'position': [0, 3, 0], 'mass': 20, " CUBE "}"},
     .then_ms = 2000},
    {"falling_bodies", .fill = {{.method = "body.spawn", "'id': #, 'position': [X, 500, Z]", 30000, 3}},
     {.method = "world.get", "", 1}, .then_ms = 1000},
    {"add_on_bodies", .fill = {SPREAD(2500, 1)},
     {.method = "object.add", "'id': 8000000, 'position': [0, 0, 0], "
                    "'shapes': [{'type': 'box', 'half_extents': [3, 5, 30]}]", 1}},
    {"nearest_free", .fill = {SPREAD(10000, 0.7)},
     {.method = "nearest_free", "'position': [0, 0, 0], 'within': 32", 1}},
    {"place_building", .fill = {PILE(200, "[-27, 0, 9]")},
     {.method = "building.place", "'id': 8000000, 'model': 'cottage', 'position': [-30, 0, 6]", 1},
     .in_town = true},
    {"add_vehicle", .fill = {PILE(2000, "[-27, 0, 9]")}, FERRY("[-27, 0.5, 9]"), .in_town = true},
    {"remove_vehicle", .fill = {FERRY("[-27, 2, 9]"), PILE(2000, "[0, 0, 0], 'parent': 8000000")},
     {.method = "vehicle.remove", "'id': 8000000", 1}, .in_town = true},
    {"list_bodies", .fill = {SPREAD(1000000, 1)}, {.method = "body.list", "", 1}},
    {"near_bodies", .fill = {SPREAD(1000000, 1)},
     {.method = "body.near", "'position': [0, 0, 0], 'radius': 2000", 1}},
    {"subscribe", .fill = {SPREAD(1000000, 1)}, {.method = "subscribe", "", 1}, .then_ms = 1000},
    {"remove_world", .fill = {SPREAD(1000000, 1)}, {.method = "world.remove", "", 1}},
    {"list_objects", .fill = {{.method = "object.add", "'id': #, 'position': [X, 1, Z], " CUBE, 1000000, 2}},
     {.method = "object.list", "", 1}, .then_ms = 200},
    {"list_worlds", .fill = {{.method = "world.create", "'name': 'w#', 'from': '" SERVED_WORLD "'", 9998}},
     {.method = "world.list", "", 1}, .then_ms = 200},
    {"longest_message", .dearest = {.method = "object.get", .count = 8000000}},
};
/* clang-format on */

static void expand(FILE *text, const char *pattern, const Calls *calls, long number)
{
    long side = (long)ceil(sqrt((double)calls->count)), column = number % side, row = number / side;
    for (const char *at = pattern; *at; at++)
        if (*at == '#')
            fprintf(text, "%ld", number + 1);
        else if (*at == 'X' || *at == 'Z')
            fprintf(text, "%g",
                    ((double)(*at == 'X' ? column : row) - (double)side / 2) * calls->spacing);
        else if (*at == 'C')
            for (int i = 0; i < MAX_SHAPES; i++)
                fprintf(text,
                        "%s{\"type\": \"capsule\", \"radius\": 10, \"height\": 60, "
                        "\"offset\": [%d, 0, %d]}",
                        i ? "," : "", i % 16, i / 16);
        else
            fputc(*at == '\'' ? '"' : *at, text);
}

static bool write_json(Writer *out, const char *json, size_t size, Error *error)
{
    msgpack_zone zone;
    Value map = {.type = MSGPACK_OBJECT_MAP};
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return FAIL_MEMORY(error);
    bool ok = json_unpack(json, size, &zone, &map.via.map, error);
    if (ok)
        write_value(out, &map);
    msgpack_zone_destroy(&zone);
    return ok;
}

/* The most values that a message can hold, which is what takes longest to unpack. */
static bool queue_longest(Line *line, const char *method, long count)
{
    line_begin(line, method, true);
    Map keys = write_map(&line->out, AXES_IDENTITY);
    map_text(&keys, "world", SERVED_WORLD);
    write_array(map_key(&keys, "ids"), (size_t)count);
    for (long i = 0; i < count; i++)
        write_integer(&line->out, 1);
    return true;
}

/* A request, or a notification, which has no answer to wait for. */
static bool queue_call(Line *line, const Calls *calls, long number, bool is_request, Error *error)
{
    if (!calls->keys)
        return queue_longest(line, calls->method, calls->count);
    char *json = NULL;
    size_t size;
    FILE *text = open_memstream(&json, &size);
    if (!text)
        return FAIL_MEMORY(error);
    bool is_global = !strcmp(calls->method, "world.create") || !strcmp(calls->method, "world.list");
    fprintf(text, "{%s%s", is_global ? "" : "\"world\": \"" SERVED_WORLD "\"",
            !is_global && *calls->keys ? "," : "");
    expand(text, calls->keys, calls, number);
    for (long i = 0; calls->item && i < calls->count; i++) {
        fputs(i ? "," : ": [", text);
        expand(text, calls->item, calls, i);
    }
    fputs(calls->item ? "]}" : "}", text);
    line_begin(line, calls->method, is_request);
    bool ok =
        (fclose(text) == 0 || FAIL_MEMORY(error)) && write_json(&line->out, json, size, error);
    free(json);
    return ok;
}

static bool is_response(Text message)
{
    return message.size > 3 && message.bytes[1] == 1;
}

static bool fill(Line *line, const Calls *calls, Error *error)
{
    for (long number = 0; number < (calls->item ? 1 : calls->count); number++) {
        if (!queue_call(line, calls, number, false, error))
            return false;
        for (bool is_full = line->out.bytes.count > FILL_BYTES; is_full && line->out.bytes.count;)
            if (!line_pump(line, PATIENCE_MS, error))
                return false;
    }
    line_get_world(line, SERVED_WORLD);
    for (Text answer = {0}; !is_response(answer);)
        if (!line_await(line, &answer, error))
            return false;
    return true;
}

typedef struct {
    double call_ms, wait_ms, turn_ms;
    bool is_refused;
} Timing;

/* For the gap between two calls to the other world, so that reading a long answer delays neither.
 */
static bool follow_game(Line *game, double began_ms, Timing *timing, Error *error)
{
    for (double until_ms = wall_ms() + PROBE_GAP_MS; wall_ms() < until_ms;) {
        if (!line_pump(game, until_ms - wall_ms(), error))
            return false;
        for (Text message; (message = line_take(game)).size;)
            if (is_response(message)) {
                /* [1, 1, nil, result] */
                timing->is_refused = (uint8_t)message.bytes[3] != 0xc0;
                timing->call_ms = wall_ms() - began_ms;
            }
    }
    return true;
}

/* Calls the other world again and again, until the dearest call and the time after it are over. */
static bool probe(const Case *trial, Line *game, Line *other, Timing *timing, Error *error)
{
    double began_ms = wall_ms();
    while (wall_ms() - began_ms <
           (timing->call_ms > 0 ? timing->call_ms + trial->then_ms : PATIENCE_MS)) {
        double asked_ms = wall_ms();
        Text answer;
        line_get_world(other, OTHER_WORLD);
        if (!line_await(other, &answer, error))
            return false;
        timing->wait_ms = greater(timing->wait_ms, wall_ms() - asked_ms);
        if (!follow_game(game, began_ms, timing, error))
            return false;
    }
    return timing->call_ms > 0 || FAIL(error, ERROR_SYSTEM, "%s had no answer", trial->name);
}

static bool measure(const Case *trial, const Level *level, Timing *timing, Error *error)
{
    Served served;
    Line game = {0}, other = {0};
    bool ok =
        (trial->saves ? served_start_saving(&served, level, error)
                      : served_start(&served, level, "realtime", error)) &&
        client_succeeded(served.client,
                         footing_client_world_create(served.client, OTHER_WORLD, SERVED_WORLD),
                         error) &&
        line_open(&game, served.rpc_port, error) && line_open(&other, served.rpc_port, error) &&
        fill(&game, &trial->fill[0], error) && fill(&game, &trial->fill[1], error) &&
        (served_metric(&served, "call_errors_total") == 0 ||
         FAIL(error, ERROR_SYSTEM, "the world for %s could not be filled", trial->name)) &&
        queue_call(&game, &trial->dearest, 0, true, error) &&
        probe(trial, &game, &other, timing, error);
    timing->turn_ms = ok ? 1000 * served_metric(&served, "longest_turn_seconds") : 0;
    line_close(&game);
    line_close(&other);
    served_stop(&served);
    return ok;
}

static void report(cJSON *json, const Case *trial, Timing timing)
{
    cJSON *figures = cJSON_AddObjectToObject(json, trial->name);
    cJSON_AddNumberToObject(figures, "call_ms", timing.call_ms);
    cJSON_AddNumberToObject(figures, "wait_ms", timing.wait_ms);
    cJSON_AddNumberToObject(figures, "turn_ms", timing.turn_ms);
    cJSON_AddBoolToObject(figures, "refused", timing.is_refused);
    printf("  %-16s %9.1f %9.1f %9.1f%s\n", trial->name, timing.call_ms, timing.wait_ms,
           timing.turn_ms, timing.is_refused ? "  refused" : "");
    fflush(stdout);
}

bool bench_waiting(Bench *bench, Error *error)
{
    static const Vec3 floor[] = {{-5000, 0, -3000}, {0, 0, 5000}, {5000, 0, -3000}};
    Level *plain = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, error),
          *town = plain ? level_load("configs/demo.json", &(LevelOptions){0}, error) : NULL;
    const char *only = getenv("FOOTING_CASE");
    cJSON *json = cJSON_AddObjectToObject(bench->report, "waiting");
    printf("\nIn ms: the dearest call, the longest wait of another world's, and the most CPU time\n"
           "in one turn of the daemon's loop\n  %-16s %9s %9s %9s\n",
           "", "call", "wait", "turn");
    bool ok = town != NULL;
    for (const Case *trial = CASES; ok && trial < CASES + COUNT_OF(CASES); trial++) {
        Timing timing = {0};
        if (only && strcmp(only, trial->name) != 0)
            continue;
        ok = measure(trial, trial->in_town ? town : plain, &timing, error);
        if (ok)
            report(json, trial, timing);
    }
    if (town)
        level_release(town);
    if (plain)
        level_release(plain);
    return ok;
}
