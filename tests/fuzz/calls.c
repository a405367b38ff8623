/* A sequence of calls on the demo world. Methods and their keys come from the daemon's own table,
 * so a new one is fuzzed too. */
#include <time.h>

#include "commands/table.h"
#include "tests/fuzz/choices.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"

#define WORLD "demo"
#define MOST_CALLS 200
#define LONGEST_JOURNEY 24
#define MOST_TICKS 20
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
} Game;

/* Words for the keys that take text, and the usual sizes of those that take a number. */
static const struct {
    const char *key, *words[4];
    double usual;
} HINTS[] = {
    {"model", .words = {"ferry", "cottage", "inn", "store"}},
    {"kind", .words = {"sight", "move", "sight", "move"}},
    {"blocks", .words = {"both", "move", "sight", "both"}},
    {"mode", .words = {"loop", "call", "loop", "call"}},
    {"crush", .words = {"stop", "reverse", "continue", "continue"}},
    {"name", .words = {"copy", "lift", "other", WORLD}},
    {"from", .words = {WORLD, WORLD, WORLD, "copy"}},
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

/* A move or a walk of one body. It goes on for some ticks, so that it reaches stairs and doors. */
static void journey(Game *game, const char *method)
{
    Choices *choices = &game->choices;
    Id id = choose_id(choices, "body");
    Vec3 velocity = choose_offset(choices, 7);
    double dt_ms = choose_size(choices, 240);
    bool in_world = choose_rarely(choices, 8), ticks = !choose_rarely(choices, 4);
    BodyView body = {0};
    for (size_t legs = 1 + choose(choices, LONGEST_JOURNEY); legs > 0 && has_time(game); legs--) {
        body_get(choices->world, id, &body, &(Error){0});
        Id parent = in_world ? 0 : body.parent;
        Vec3 goal =
            vec3_add(parent ? body.local : body.position, vec3_scale(velocity, dt_ms / 1000));
        Map keys = begin_call(game, method);
        map_text(&keys, "world", WORLD);
        Writer *row = map_key(&keys, "rows");
        write_array(row, 1);
        write_array(row, 8);
        write_integer(row, id);
        write_integer(row, body.seq + 1);
        write_integer(row, body.epoch);
        write_number(row, dt_ms);
        write_coordinates(row, strcmp(method, "walk") == 0 ? velocity : goal);
        write_integer(row, parent);
        finish_call(game);
        for (double ms = 0; ticks && ms < lesser(dt_ms, 250); ms += 50)
            service_tick(&game->session.service,
                         service_find(&game->session.service, text_of(WORLD), &(Error){0}));
    }
}

static void write_key(Game *game, const Key *key, const char *kind, Id parent, Writer *writer)
{
    Choices *choices = &game->choices;
    size_t hint = hint_for(key->name);
    bool is_place = strcmp(key->name, "position") == 0 || strcmp(key->name, "from") == 0 ||
                    strcmp(key->name, "to") == 0;
    const char *word = NULL;
    switch (key->type) {
    case KEY_TEXT:
        word = HINTS[hint].words[choose(choices, 4)];
        write_text(writer, text_of(word ? word : ""));
        break;
    case KEY_FLAG:
        write_value(writer, &(Value){MSGPACK_OBJECT_BOOLEAN, .via.boolean = choose(choices, 2)});
        break;
    case KEY_NUMBER:
        write_number(writer, choose_size(choices, HINTS[hint].usual));
        break;
    case KEY_USED_ID:
    case KEY_ANY_ID:
        write_integer(writer, choose_id(choices, key->type == KEY_USED_ID ? kind : "any"));
        break;
    case KEY_VECTOR:
        write_vector(writer, is_place                             ? choose_place(choices, parent)
                             : strcmp(key->name, "velocity") == 0 ? choose_offset(choices, 12)
                                                                  : choose_sizes(choices));
        break;
    case KEY_SCALE:
        write_vector(writer, choose_sizes(choices));
        break;
    case KEY_ROTATION:
        write_rotation(choices, writer);
        break;
    case KEY_LIST:
        write_shapes(choices, writer);
        break;
    default:
        write_integer(writer, (int64_t)choose(choices, choose(choices, 2) ? 100 : 4) +
                                  (key->type == KEY_ID));
    }
}

static bool is_wanted(Choices *choices, const Method *method, const Key *key)
{
    if (key->need == REQUIRED)
        return true;
    if (key->type == KEY_LIST)
        return strcmp(key->name, "shapes") == 0 &&
               choose_rarely(choices, 6) != (strcmp(method->name, "object.add") == 0);
    bool is_usual = key->type == KEY_USED_ID || strcmp(key->name, "id") == 0 ||
                    (key->type == KEY_VECTOR && strcmp(key->name, "half_extents") != 0);
    return choose_rarely(choices, is_usual ? 16 : 6) != is_usual;
}

static void call_method(Game *game, const Method *method)
{
    Choices *choices = &game->choices;
    Arguments declared = {0};
    method_declare_keys(method, &declared);
    char kind[16];
    snprintf(kind, sizeof kind, "%.*s", (int)strcspn(method->name, "."), method->name);
    Id parent = choose_rarely(choices, 4) ? choose_id(choices, "frame") : 0;
    /* The demo world stays, since the choices look at it. */
    bool in_copy = strcmp(method->name, "world.remove") == 0 || choose_rarely(choices, 64);
    Map keys = begin_call(game, method->name);
    for (const Key *key = declared.keys; key < declared.keys + declared.count; key++)
        if (strcmp(key->name, "world") == 0)
            map_text(&keys, "world", in_copy ? "copy" : WORLD);
        else if (strcmp(key->name, "parent") == 0)
            map_integer(&keys, "parent", parent);
        else if (is_wanted(choices, method, key))
            write_key(game, key, kind, parent, map_key(&keys, key->name));
    finish_call(game);
}

/* Those that change the world come up more often than in the table. */
static const Method *choose_method(Choices *choices)
{
    static const char *const busy[] = {"body.spawn", "walk",        "move",         "object.add",
                                       "world.step", "object.move", "vehicle.move", "vehicle.add",
                                       "body.spawn", "walk",        "move",         "object.set"};
    if (choose(choices, 2) == 0)
        return method_find(text_of(busy[choose(choices, COUNT_OF(busy))]));
    size_t count = 0;
    while (METHODS[count].name)
        count++;
    return &METHODS[choose(choices, count)];
}

void fuzz_calls(const uint8_t *bytes, size_t size)
{
    static Level *demo;
    if (!demo)
        demo = sandbox_level("configs/demo.json");
    Game game = {.began = clock()};
    session_open(&game.session, WORLD, demo);
    game.session.service.limits.ticks_per_step = MOST_TICKS;
    game.choices = (Choices){bytes, bytes + size, game.session.service.instances.items[0]->world};
    msgpack_zone_init(&game.zone, MSGPACK_ZONE_CHUNK_SIZE);
    while (game.choices.next < game.choices.end && game.calls < MOST_CALLS && has_time(&game)) {
        const Method *method = choose_method(&game.choices);
        if (strcmp(method->name, "move") == 0 || strcmp(method->name, "walk") == 0)
            journey(&game, method->name);
        else
            call_method(&game, method);
    }
    msgpack_zone_destroy(&game.zone);
    writer_free(&game.request);
    session_close(&game.session);
}
