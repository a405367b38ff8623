/* A sequence of calls on the demo world or, for one size of input in four, on the lanes. Methods
 * and their keys come from the daemon's own table, so a new one is fuzzed too. With
 * FOOTING_FUZZ_KEEP=FILE they are also written as a transcript, which keeps its meaning when that
 * table changes. */
#include <time.h>

#include "store/body_state.h"
#include "tests/fuzz/choices.h"
#include "tests/fuzz/session.h"
#include "world/state/driver.h"

#define WORLD "demo"
#define LONGEST_JOURNEY 16
/* A tick may use its whole budget of work, and hundreds of those would pass for one call that never
 * ends. So an input makes no further call after this much processor time. */
#define PATIENCE (CLOCKS_PER_SEC / 2)

typedef struct {
    Session session;
    Choices choices;
    Writer request;
    msgpack_zone zone;
    int calls;
    clock_t began;
    FILE *transcript; /* or NULL */
} Game;

/* Words for the keys that take any text, and the usual sizes of those that take a number. */
static const struct {
    const char *key, *words[4];
    double usual;
} HINTS[] = {
    {"model", .words = {"ferry", "cottage", "inn", "cart"}},
    {"name", .words = {"copy", "lift", "other", WORLD}},
    {"from", .words = {WORLD, WORLD, WORLD, "copy"}},
    {"at_tick", .usual = 24},
    {"history_ms", .usual = 2400},
    {"lag_ms", .usual = 1000},
    {"acceleration", .usual = 40},
    {"turn_rate", .usual = 360},
    {"air_drag", .usual = 0.8},
    {"skin", .usual = 0.2},
    {"within", .usual = 6},
    {"radius", .usual = 1.5},
    {"step", .usual = 0.8},
    {"tolerance", .usual = 0.2},
    {"speed", .usual = 20},
    {"jump_speed", .usual = 12},
    {"fall_speed", .usual = 60},
    {"mass", .usual = 120},
    {"yaw", .usual = 360},
    {"bank_ms", .usual = 2400},
    {"duration_ms", .usual = 2400},
    {NULL, {"", "", "", ""}, 3},
};

static size_t hint_for(const char *key)
{
    size_t i = 0;
    while (HINTS[i].key && strcmp(HINTS[i].key, key) != 0)
        i++;
    return i;
}

static bool has_time(const Game *game)
{
    return clock() - game->began < PATIENCE;
}

static void write_number(Writer *writer, double number)
{
    write_value(writer, &(Value){MSGPACK_OBJECT_FLOAT64, .via.f64 = number});
}

static void write_coordinates(Writer *writer, Vec3 vector)
{
    write_number(writer, vector.x);
    write_number(writer, vector.y);
    write_number(writer, vector.z);
}

static void write_vector(Writer *writer, Vec3 vector)
{
    write_array(writer, 3);
    write_coordinates(writer, vector);
}

static Map begin_call(Game *game, const char *method)
{
    writer_clear(&game->request);
    write_array(&game->request, 4);
    write_integer(&game->request, 0);
    write_integer(&game->request, ++game->calls);
    write_text(&game->request, text_of(method));
    write_array(&game->request, 1);
    return write_map(&game->request, AXES_IDENTITY);
}

static void finish_call(Game *game)
{
    Value message;
    if (game->transcript) {
        fwrite(game->request.bytes.items, 1, game->request.bytes.count, game->transcript);
        fflush(game->transcript);
    }
    msgpack_zone_clear(&game->zone);
    msgpack_unpack(game->request.bytes.items, game->request.bytes.count, NULL, &game->zone,
                   &message);
    REQUIRE(session_receive(&game->session, &message), "a call isn't MessagePack-RPC");
    require_well_formed(&game->session.peer.out);
    writer_clear(&game->session.peer.out);
}

static Vec3 choose_sizes(Choices *choices)
{
    double x = choose_size(choices, 2), y = choose_size(choices, 2);
    return vec3(x, y, choose_size(choices, 2));
}

static void write_rotation(Choices *choices, Writer *writer)
{
    write_array(writer, 4);
    write_coordinates(writer, choose_offset(choices, 1));
    write_number(writer, choose_size(choices, 4));
}

static void write_shapes(Choices *choices, Writer *writer)
{
    static const char *const types[] = {"box", "sphere", "cylinder", "capsule"};
    size_t count = 1 + choose(choices, 3);
    write_array(writer, count);
    while (count--) {
        Map shape = write_map(writer, AXES_IDENTITY);
        size_t type = choose(choices, COUNT_OF(types));
        map_text(&shape, "type", types[type]);
        if (type == 0)
            write_vector(map_key(&shape, "half_extents"), choose_sizes(choices));
        else
            write_number(map_key(&shape, "radius"), choose_size(choices, 1));
        if (type >= 2)
            write_number(map_key(&shape, "height"), choose_size(choices, 6));
        if (choose_rarely(choices, 3))
            write_vector(map_key(&shape, "offset"), choose_offset(choices, 2));
        if (choose_rarely(choices, 4))
            write_rotation(choices, map_key(&shape, "rotation"));
    }
}

static Map begin_world_call(Game *game, const char *method)
{
    Map keys = begin_call(game, method);
    map_text(&keys, "world", WORLD);
    return keys;
}

/* Where a journey's next row starts. */
typedef struct {
    Vec3 place;
    Id parent;
    int64_t seq, epoch;
} Start;

static Start start_of(const World *world, Id id, bool in_world)
{
    BodyView body = {0};
    const Frame *frame = frame_find(world, id);
    if (frame && frame->driver)
        return (Start){frame->pose.origin, 0, frame->driver->seq, frame->driver->epoch};
    if (frame)
        return (Start){.place = frame->pose.origin};
    body_get(world, id, &body, &(Error){0});
    Id parent = in_world ? 0 : body.parent;
    return (Start){parent ? body.local : body.position, parent, body.seq, body.epoch};
}

/* Rows of one body or driver. They go on for some ticks, so that they reach stairs and doors. */
static void journey(Game *game, const char *method)
{
    Choices *choices = &game->choices;
    bool drives = strcmp(method, "drive") == 0, walks = strcmp(method, "walk") == 0;
    Id id = choose_id(choices, drives ? "vehicle" : "body");
    Vec3 velocity = choose_offset(choices, drives ? 20 : 7);
    Vec3 turn = drives ? vec3_scale(choose_offset(choices, 1), 0.05) : vec3(0, 0, 0);
    double dt_ms = choose_size(choices, 240);
    bool in_world = choose_rarely(choices, 8), ticks = !choose_rarely(choices, 4);
    size_t legs = 1 + choose(choices, 1 + choose(choices, LONGEST_JOURNEY));
    for (size_t leg = 1; leg <= legs && has_time(game); leg++) {
        Start start = start_of(choices->world, id, in_world);
        Map keys = begin_world_call(game, method);
        Writer *row = map_key(&keys, "rows");
        write_array(row, 1);
        write_array(row, drives ? 11 : 8);
        write_integer(row, id);
        write_integer(row, start.seq + 1);
        write_integer(row, start.epoch);
        write_number(row, dt_ms);
        write_coordinates(row, walks ? velocity
                                     : vec3_add(start.place, vec3_scale(velocity, dt_ms / 1000)));
        if (drives)
            write_coordinates(row, vec3_scale(vec3(turn.y, turn.x, 0), (double)leg));
        write_integer(row, drives ? 1 : start.parent);
        finish_call(game);
        keys = begin_world_call(game, "world.step");
        map_integer(&keys, "ticks", dt_ms < 200 ? (int64_t)(dt_ms / 50) + 1 : 5);
        if (ticks)
            finish_call(game);
    }
}

static void write_word(Choices *choices, const Key *key, Writer *writer)
{
    size_t count = 0;
    while (key->words && key->words[count])
        count++;
    write_text(writer, text_of(count ? key->words[choose(choices, count)]
                                     : HINTS[hint_for(key->name)].words[choose(choices, 4)]));
}

static void write_state(Choices *choices, Writer *writer)
{
    char *state = body_state_export(choices->world, choose_id(choices, "body"), &(Error){0});
    write_text(writer, text_of(state ? state : ""));
    free(state);
}

static void write_ids(Choices *choices, const char *kind, Writer *writer)
{
    size_t count = choose(choices, 4);
    write_array(writer, count);
    while (count--)
        write_integer(writer, choose_id(choices, kind));
}

static void write_rays(Choices *choices, Writer *writer)
{
    size_t count = 1 + choose(choices, 3);
    write_array(writer, count);
    while (count--) {
        write_array(writer, 3);
        write_vector(writer, vec3_add(choose_place(choices, 0), vec3(0, 1, 0)));
        write_vector(writer, choose_place(choices, 0));
        write_ids(choices, "any", writer);
    }
}

/* What a call's keys have in common. */
typedef struct {
    const Method *method;
    char kind[16]; /* what its name has before the dot */
    Id parent;
} Topic;

static void write_key(Choices *choices, const Topic *topic, const Key *key, Writer *writer)
{
    bool is_place = strcmp(key->name, "position") == 0 || strcmp(key->name, "from") == 0 ||
                    strcmp(key->name, "to") == 0;
    switch (key->type) {
    case KEY_TEXT:
        if (strcmp(key->name, "state") == 0)
            write_state(choices, writer);
        else
            write_word(choices, key, writer);
        break;
    case KEY_FLAG:
        write_value(writer, &(Value){MSGPACK_OBJECT_BOOLEAN, .via.boolean = !choose(choices, 2)});
        break;
    case KEY_NUMBER:
        write_number(writer, choose_size(choices, HINTS[hint_for(key->name)].usual));
        break;
    case KEY_USED_ID:
    case KEY_ANY_ID:
        write_integer(writer, choose_id(choices, key->type == KEY_USED_ID ? topic->kind : "any"));
        break;
    case KEY_IDS:
        write_ids(choices, "any", writer);
        break;
    case KEY_VECTOR:
        write_vector(writer, is_place ? choose_place(choices, topic->parent)
                             : strcmp(key->name, "half_extents") == 0 ? choose_sizes(choices)
                                                                      : choose_offset(choices, 12));
        break;
    case KEY_SCALE:
        write_vector(writer, choose_sizes(choices));
        break;
    case KEY_ROTATION:
        write_rotation(choices, writer);
        break;
    case KEY_LIST:
        (strcmp(key->name, "rays") == 0 ? write_rays : write_shapes)(choices, writer);
        break;
    default:
        write_integer(writer, (int64_t)choose(choices, choose_rarely(choices, 3) ? 100 : 3) +
                                  (key->type == KEY_ID));
    }
}

/* Keys that are optional only since another may stand for them. */
static bool is_usual(const Topic *topic, const Key *key)
{
    static const char *const usual[] = {"raycast from",          "raycast to",
                                        "overlap shapes",        "object.add shapes",
                                        "body.import id",        "body.follow position",
                                        "subscribe around",      "subscribe radius",
                                        "vehicle.move position", "vehicle.teleport position"};
    size_t size = strlen(topic->method->name);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strncmp(usual[i], topic->method->name, size) == 0 &&
            strcmp(usual[i] + size + 1, key->name) == 0)
            return true;
    return false;
}

/* Up to four keys are unusual: given though optional, or left out though usual. */
static void write_keys(Choices *choices, const Topic *topic, const Key *keys, Map *map)
{
    size_t count = 0;
    while (keys[count].name)
        count++;
    uint64_t unusual = 0;
    for (size_t left = count ? choose(choices, 5) : 0; left > 0; left--)
        unusual |= (uint64_t)1 << choose(choices, count);
    for (const Key *key = keys; key->name; key++, unusual >>= 1)
        if (strcmp(key->name, "parent") == 0)
            map_integer(map, "parent", topic->parent);
        else if (strcmp(key->name, "world") != 0 &&
                 (key->need == REQUIRED || is_usual(topic, key) != (unusual & 1)))
            write_key(choices, topic, key, map_key(map, key->name));
}

static void write_batch(Choices *choices, const Topic *topic, Map *keys)
{
    const Batch *batch = topic->method->batch;
    if (!choose_rarely(choices, 4)) {
        write_keys(choices, topic, batch->keys, keys);
        return;
    }
    Writer *list = map_key(keys, batch->list);
    if (!batch->keys[1].name) {
        write_ids(choices, topic->kind, list);
        return;
    }
    size_t count = choose(choices, 4);
    write_array(list, count);
    while (count--) {
        Map item = write_map(list, AXES_IDENTITY);
        write_keys(choices, topic, batch->keys, &item);
    }
}

static void call_method(Game *game, const Method *method)
{
    Choices *choices = &game->choices;
    Topic topic = {method, .parent = choose_rarely(choices, 4) ? choose_id(choices, "frame") : 0};
    snprintf(topic.kind, sizeof topic.kind, "%.*s", (int)strcspn(method->name, "."), method->name);
    /* The first world stays, since the choices look at it. */
    bool in_copy = strcmp(method->name, "world.remove") == 0 || choose_rarely(choices, 64);
    Map keys = begin_call(game, method->name);
    if (method->keys->name && strcmp(method->keys->name, "world") == 0)
        map_text(&keys, "world", in_copy ? "copy" : WORLD);
    write_keys(choices, &topic, method->keys, &keys);
    if (method->batch)
        write_batch(choices, &topic, &keys);
    finish_call(game);
}

/* Those that change the world come up more often than in the table. */
static const Method *choose_method(Choices *choices)
{
    static const char *const busy[] = {"body.spawn",   "walk",          "move",       "drive",
                                       "object.add",   "object.move",   "object.set", "world.step",
                                       "vehicle.move", "body.teleport", "walk",       "move"};
    if (choose(choices, 2) == 0)
        return method_find(text_of(busy[choose(choices, COUNT_OF(busy))]));
    size_t count = 0;
    while (METHODS[count].name)
        count++;
    return &METHODS[choose(choices, count)];
}

static void add(Game *game, const char *method, const char *model, Vec3 position)
{
    Map keys = begin_world_call(game, method);
    map_integer(&keys, "id", 100 + game->calls);
    map_vector(&keys, "position", &position);
    if (model)
        map_text(&keys, "model", model);
    finish_call(game);
}

void fuzz_calls(Input input)
{
    const char *kept = getenv("FOOTING_FUZZ_KEEP");
    bool has_lanes = input.size % 4 == 3;
    Game game = {.transcript = kept ? fopen(kept, "wbe") : NULL};
    if (game.transcript)
        fprintf(game.transcript, "transcript\n%c", has_lanes ? 1 : 0);
    session_open(&game.session, WORLD, has_lanes ? LEVEL_LANES : LEVEL_DEMO);
    game.began = clock();
    game.choices = (Choices){input.bytes, input.bytes + input.size,
                             game.session.service.instances.items[0]->world};
    msgpack_zone_init(&game.zone, MSGPACK_ZONE_CHUNK_SIZE);
    /* So that a short input has something to act on. */
    add(&game, "body.spawn", NULL, vec3(0, 0, 0));
    add(&game, "vehicle.add", "cart", vec3(6, 0, -6));
    while (game.choices.next < game.choices.end && has_time(&game)) {
        const Method *method = choose_method(&game.choices);
        if (method->keys->name && method->keys[1].name && strcmp(method->keys[1].name, "rows") == 0)
            journey(&game, method->name);
        else
            call_method(&game, method);
    }
    if (game.transcript)
        fclose(game.transcript);
    msgpack_zone_destroy(&game.zone);
    writer_free(&game.request);
    session_close(&game.session);
}
