#include "cli/load/builders.h"

#include "base/array.h"

#define BUILDERS 2
/* In m/s, metres and seconds: their pace, how near counts as there, the time that a piece takes,
 * and how long they try for one place. */
#define PACE 3.0
#define ARRIVED 0.2
#define WORK_SECONDS 0.4
#define PATIENCE 4.0
/* They meet what is in the default group, as pieces are, and not one another. */
#define BUILDER_GROUP 0x4000
/* After the ids of the ferry, its passengers and the tourists. */
#define ID_OFFSET 10000

/* In metres along the hut, up, and towards its door, from the middle of its plot. */
static const Box PIECES[] = {
    {{-3, 0, -1.5}, {0, 0.2, 1.5}},      {{0, 0, -1.5}, {3, 0.2, 1.5}},
    {{-3, 0.2, -1.5}, {0, 2.8, -1.3}},   {{0, 0.2, -1.5}, {3, 2.8, -1.3}},
    {{-3, 0.2, -1.3}, {-2.8, 2.8, 1.3}}, {{2.8, 0.2, -1.3}, {3, 2.8, 1.3}},
    {{-3, 0.2, 1.3}, {-0.7, 2.8, 1.5}},  {{0.7, 0.2, 1.3}, {3, 2.8, 1.5}},
    {{-3, 2.8, -1.5}, {0, 3, 1.5}},      {{0, 2.8, -1.5}, {3, 3, 1.5}},
    {{-0.7, 2.3, 1.3}, {0, 2.8, 1.5}},   {{0, 2.3, 1.3}, {0.7, 2.8, 1.5}},
};
static const Vec3 VISIT[] = {{0, 0, 2.3}, {0, 0, 0}, {2, 0, 0}, {0, 0, 0}, {0, 0, 2.3}};

/* Each builder has every other piece. */
#define SHARE (COUNT_OF(PIECES) / BUILDERS)
#define STEPS (2 * SHARE + COUNT_OF(VISIT))

typedef struct {
    size_t step;
    double seconds, worked; /* since the step began, and at its place */
    Vec3 feet;
} Builder;

struct Builders {
    Load *load;
    FootingClient *client;
    BaseTally *tally;
    int64_t first_id, seq; /* the pieces' ids follow the builders' */
    size_t spawned;
    Builder all[BUILDERS];
    int64_t epochs[BUILDERS];
    bool stands[COUNT_OF(PIECES)];
};

/* In the wire's axes. */
static Vec3 turned(const Load *load, Vec3 v)
{
    Vec3 along = fabs(load->up.x) > 0.5 ? vec3(0, 1, 0) : vec3(1, 0, 0);
    return vec3_add(vec3_add(vec3_scale(along, v.x), vec3_scale(load->up, v.y)),
                    vec3_scale(vec3_cross(along, load->up), v.z));
}

/* The piece that a builder adds or removes at a step, or none beyond the last. */
static size_t piece_at(size_t builder, size_t step)
{
    size_t round = step < SHARE ? step : STEPS - 1 - step;
    return round < SHARE ? round * BUILDERS + builder : COUNT_OF(PIECES);
}

static Vec3 place_for(const Builders *builders, size_t builder, size_t step)
{
    size_t piece = piece_at(builder, step);
    Vec3 place = piece < COUNT_OF(PIECES)
                     ? vec3((PIECES[piece].min.x + PIECES[piece].max.x) / 2, 0, VISIT->z)
                     : VISIT[step - SHARE];
    return vec3_add(builders->load->base, turned(builders->load, place));
}

bool builders_open(Builders **opened, Load *load, FootingClient *client, Tally *tally, Error *error)
{
    Builders *builders = *opened = malloc(sizeof *builders);
    if (!builders)
        return FAIL_MEMORY(error);
    *builders = (Builders){load, client, &tally->base,
                           .first_id = (int64_t)(load->first_id + load->bodies) + ID_OFFSET};
    for (size_t i = 0; i < BUILDERS; i++, builders->spawned++) {
        Vec3 feet = builders->all[i].feet = place_for(builders, i, 0);
        const FootingKey *keys = FOOTING_KEYS(footing_client_integer("group", BUILDER_GROUP),
                                              footing_client_integer("mask", 1), TRANSIENT);
        if (!load_check(client,
                        footing_client_body_spawn(client, load->world,
                                                  builders->first_id + (int64_t)i,
                                                  (double[]){feet.x, feet.y, feet.z}, keys, NULL),
                        "spawning a builder", error))
            return false;
    }
    return true;
}

static FootingKey id_of_piece(const Builders *builders, size_t piece)
{
    return footing_client_integer("id", builders->first_id + BUILDERS + (int64_t)piece);
}

static msgpack_object text_value(const char *text)
{
    return footing_client_text("", text).value;
}

static FootingStatus add_piece(Builders *builders, size_t piece)
{
    const Load *load = builders->load;
    Box box = PIECES[piece];
    Vec3 at = vec3_add(load->base, turned(load, vec3_lerp(box.min, box.max, 0.5))),
         half = turned(load, vec3_scale(vec3_sub(box.max, box.min), 0.5));
    msgpack_object sizes[] = {footing_client_number("", fabs(half.x)).value,
                              footing_client_number("", fabs(half.y)).value,
                              footing_client_number("", fabs(half.z)).value};
    msgpack_object_kv keys[] = {
        {text_value("type"), text_value("box")},
        {text_value("half_extents"), {MSGPACK_OBJECT_ARRAY, {.array = {3, sizes}}}}};
    msgpack_object shape = {MSGPACK_OBJECT_MAP, {.map = {2, keys}}},
                   shapes = {MSGPACK_OBJECT_ARRAY, {.array = {1, &shape}}};
    double position[] = {at.x, at.y, at.z};
    FootingStatus status = footing_client_call(
        builders->client, "object.add", load->world,
        FOOTING_KEYS(id_of_piece(builders, piece), footing_client_vector("position", position),
                     footing_client_object("shapes", shapes), footing_client_flag("if_free", true),
                     TRANSIENT),
        NULL);
    builders->stands[piece] = !status;
    builders->tally->placed += !status;
    builders->tally->blocked += status == FOOTING_BLOCKED;
    return status == FOOTING_BLOCKED ? FOOTING_OK : status;
}

static FootingStatus remove_piece(Builders *builders, size_t piece)
{
    if (!builders->stands[piece])
        return FOOTING_OK;
    builders->stands[piece] = false;
    builders->tally->removed++;
    return footing_client_send(builders->client, "object.remove", builders->load->world,
                               FOOTING_KEYS(id_of_piece(builders, piece)), NULL, NULL);
}

/* Neither gets more than a step ahead of the other. */
static FootingStatus work(Builders *builders, size_t index)
{
    Builder *one = &builders->all[index];
    size_t step = one->step % STEPS, piece = piece_at(index, step);
    if ((one->worked < WORK_SECONDS && one->seconds < PATIENCE) ||
        one->step > builders->all[(index + 1) % BUILDERS].step)
        return FOOTING_OK;
    *one = (Builder){one->step + 1, .feet = one->feet};
    return piece == COUNT_OF(PIECES) ? FOOTING_OK
                                     : (step < SHARE ? add_piece : remove_piece)(builders, piece);
}

static FootingRow steer(Builders *builders, size_t index)
{
    const Load *load = builders->load;
    Builder *one = &builders->all[index];
    Vec3 way = vec3_sub(place_for(builders, index, one->step % STEPS), one->feet);
    way = vec3_sub(way, vec3_scale(load->up, vec3_dot(way, load->up)));
    double distance = vec3_length(way);
    one->seconds += 1 / load->rate;
    one->worked += distance < ARRIVED ? 1 / load->rate : 0;
    Vec3 v = vec3_scale(way, lesser(PACE / greater(distance, ARRIVED), load->rate));
    return (FootingRow){builders->first_id + (int64_t)index, builders->seq, builders->epochs[index],
                        1000 / load->rate, .vector = {v.x, v.y, v.z}};
}

bool builders_beat(Builders *builders, Error *error)
{
    FootingRow rows[BUILDERS];
    FootingResult results[BUILDERS];
    builders->seq++;
    for (size_t i = 0; i < BUILDERS; i++)
        rows[i] = steer(builders, i);
    FootingStatus status =
        footing_client_walk(builders->client, builders->load->world, rows, BUILDERS, results);
    for (size_t i = 0; !status && i < BUILDERS; i++) {
        builders->all[i].feet = load_vector(results[i].position);
        builders->epochs[i] = results[i].epoch;
        status = work(builders, i);
    }
    return load_check(builders->client, status, "building the base", error);
}

void builders_close(Builders *builders)
{
    for (size_t i = 0; builders && i < COUNT_OF(PIECES); i++)
        if (builders->stands[i])
            footing_client_send(builders->client, "object.remove", builders->load->world,
                                FOOTING_KEYS(id_of_piece(builders, i)), NULL, NULL);
    for (size_t i = 0; builders && i < builders->spawned; i++)
        footing_client_send(
            builders->client, "body.remove", builders->load->world,
            FOOTING_KEYS(footing_client_integer("id", builders->first_id + (int64_t)i)), NULL,
            NULL);
    free(builders);
}
