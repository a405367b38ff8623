#include "cli/load/ferry.h"

#include <inttypes.h>
#include <stdio.h>

/* In m/s. */
#define SAILING_SPEED 4.0
#define HURRY_SPEED 4.5
#define STROLL_SPEED 1.2
/* In metres: how far passengers stray from the ferry's origin or a landing, and what is there. */
#define STRAY 1.2
#define ARRIVED 0.3
/* In seconds: the ferry leaves without those who take longer. */
#define PATIENCE 30.0

typedef struct {
    int berth;    /* where it waits, or last boarded */
    bool travels; /* it wants to be aboard */
    Vec3 spot;    /* its goal, from the ferry's origin or from the landing */
    Vec3 feet;
    int64_t twin_epoch, epoch, parent;
} Passenger;

struct Ferry {
    Load *load;
    FootingClient *client;
    Tally *tally;
    char scratch[64];
    bool has_scratch, added;
    int64_t id, seq; /* the passengers' ids follow the ferry's */
    size_t count, spawned;
    int berth; /* where it lies, or is bound */
    bool sailing;
    double seconds; /* since it came or left */
    Vec3 position;
    Passenger passengers[MAX_PASSENGERS];
    FootingRow rows[MAX_PASSENGERS];
    FootingResult results[MAX_PASSENGERS];
};

static bool call(Ferry *ferry, const char *method, const char *world, const FootingKey *keys,
                 Error *error)
{
    return load_check(ferry->client, footing_client_call(ferry->client, method, world, keys, NULL),
                      method, error);
}

/* A move gives a `model` without a name, which ends the keys there. */
static bool place(Ferry *ferry, const char *method, const char *world, FootingKey model,
                  Error *error)
{
    double at[3] = {ferry->position.x, ferry->position.y, ferry->position.z};
    const FootingKey *keys =
        FOOTING_KEYS(footing_client_integer("id", ferry->id), footing_client_vector("position", at),
                     footing_client_number("yaw", ferry->load->ferry_yaw), model, TRANSIENT);
    const msgpack_object *vehicle;
    if (!load_check(ferry->client,
                    footing_client_call(ferry->client, method, world, keys, &vehicle), method,
                    error))
        return false;
    footing_client_read_vector(footing_client_find(vehicle, "position"), at);
    return vec3_distance(load_vector(at), ferry->position) < ARRIVED ||
           FAIL(error, ERROR_SYSTEM, "the ferry's way is blocked at %.2f,%.2f,%.2f", at[0], at[1],
                at[2]);
}

static int64_t passenger_id(const Ferry *ferry, size_t index)
{
    return ferry->id + 1 + (int64_t)index;
}

static bool spawn(Ferry *ferry, const char *world, size_t index, Error *error)
{
    Vec3 feet = ferry->passengers[index].feet;
    double at[3] = {feet.x, feet.y, feet.z};
    return call(ferry, "body.spawn", world,
                FOOTING_KEYS(footing_client_integer("id", passenger_id(ferry, index)),
                             footing_client_vector("position", at),
                             footing_client_number("speed", BOT_SPEED),
                             footing_client_integer("mask", 0), TRANSIENT),
                error);
}

static Vec3 any_spot(Load *load)
{
    Vec3 heading = load_any_heading(load);
    return vec3_scale(heading, random_between(&load->random, 0, STRAY));
}

/* Those who came with it step off, and those who waited there board. */
static void dock(Ferry *ferry)
{
    ferry->sailing = false;
    ferry->seconds = 0;
    for (Passenger *one = ferry->passengers; one < ferry->passengers + ferry->count; one++) {
        one->travels = one->parent != ferry->id && one->berth == ferry->berth;
        if (one->parent == ferry->id)
            one->berth = ferry->berth;
        one->spot = any_spot(ferry->load);
    }
}

bool ferry_open(Ferry **opened, Load *load, FootingClient *client, Tally *tally, Error *error)
{
    Ferry *ferry = *opened = calloc(1, sizeof *ferry);
    if (!ferry)
        return FAIL_MEMORY(error);
    ferry->load = load;
    ferry->client = client;
    ferry->tally = tally;
    ferry->id = (int64_t)(load->first_id + load->bodies);
    ferry->count = (size_t)load->passengers;
    ferry->position = load->berths.at[0];
    snprintf(ferry->scratch, sizeof ferry->scratch, SCRATCH_PREFIX "ferry-%" PRId64, ferry->id);
    FootingKey model = footing_client_text("model", load->ferry);
    ferry->has_scratch = load_check(client, load_create_scratch(load, client, ferry->scratch),
                                    "world.create", error);
    ferry->added = ferry->has_scratch && place(ferry, "vehicle.add", load->world, model, error);
    if (!ferry->added || !place(ferry, "vehicle.add", ferry->scratch, model, error))
        return false;
    for (size_t i = 0; i < ferry->count; i++) {
        ferry->passengers[i] = (Passenger){.berth = (int)(i % 2), .feet = load->landings.at[i % 2]};
        if (!spawn(ferry, ferry->scratch, i, error) || !spawn(ferry, load->world, i, error))
            return false;
        ferry->spawned++;
    }
    dock(ferry);
    return true;
}

/* The level way from a passenger to its goal. */
static Vec3 way_of(const Ferry *ferry, const Passenger *one)
{
    const Load *load = ferry->load;
    Vec3 centre = one->travels ? ferry->position : load->landings.at[one->berth],
         way = vec3_sub(vec3_add(centre, one->spot), one->feet);
    return vec3_sub(way, vec3_scale(load->up, vec3_dot(way, load->up)));
}

/* Plans each twin's step. True if all are where they should be when the ferry leaves. */
static bool steer(Ferry *ferry)
{
    bool settled = true;
    double seconds = 1 / ferry->load->rate;
    ferry->seq++;
    for (size_t i = 0; i < ferry->count; i++) {
        Passenger *one = &ferry->passengers[i];
        Vec3 way = way_of(ferry, one);
        double far = vec3_length(way);
        bool hurries = far > 2 * STRAY + ARRIVED || one->travels != (one->parent == ferry->id);
        settled = settled && !hurries;
        if (far < ARRIVED && one->travels)
            one->spot = any_spot(ferry->load);
        double speed = lesser(hurries ? HURRY_SPEED : STROLL_SPEED, far / seconds);
        Vec3 v = vec3_scale(way, speed / greater(far, 1e-9));
        ferry->rows[i] = (FootingRow){passenger_id(ferry, i), ferry->seq, one->twin_epoch,
                                      seconds * 1000, .vector = {v.x, v.y, v.z}};
    }
    return settled;
}

static void cast_off(Ferry *ferry)
{
    ferry->sailing = true;
    ferry->seconds = 0;
    ferry->berth = !ferry->berth;
    for (Passenger *one = ferry->passengers; one < ferry->passengers + ferry->count; one++)
        one->travels = one->parent == ferry->id;
}

static bool sail(Ferry *ferry, Error *error)
{
    Vec3 from = ferry->load->berths.at[!ferry->berth], to = ferry->load->berths.at[ferry->berth];
    double share = lesser(ferry->seconds * SAILING_SPEED / vec3_distance(from, to), 1);
    /* It gathers way and loses it gently. */
    ferry->position = vec3_lerp(from, to, share * share * (3 - 2 * share));
    if (share == 1) {
        ferry->tally->ferry.crossings++;
        dock(ferry);
    }
    return place(ferry, "vehicle.move", ferry->scratch, (FootingKey){0}, error) &&
           place(ferry, "vehicle.move", ferry->load->world, (FootingKey){0}, error);
}

/* Turns the twins' results into claims: local ones while aboard. */
static void follow_twins(Ferry *ferry)
{
    for (size_t i = 0; i < ferry->count; i++) {
        const FootingResult *twin = &ferry->results[i];
        FootingRow *row = &ferry->rows[i];
        ferry->passengers[i].feet = load_vector(twin->position);
        ferry->passengers[i].twin_epoch = twin->epoch;
        row->epoch = ferry->passengers[i].epoch;
        row->parent = twin->parent;
        memcpy(row->vector, twin->parent ? twin->local : twin->position, sizeof row->vector);
    }
}

static void count_results(Ferry *ferry)
{
    FerryTally *tally = &ferry->tally->ferry;
    for (size_t i = 0; i < ferry->count; i++) {
        const FootingResult *result = &ferry->results[i];
        Passenger *one = &ferry->passengers[i];
        tally->claims++;
        tally->corrections += result->verdict != FOOTING_VERDICT_ACCEPTED;
        tally->boardings += result->parent == ferry->id && one->parent != ferry->id;
        tally->landings += result->parent != ferry->id && one->parent == ferry->id;
        one->parent = result->parent;
        one->epoch = result->epoch;
    }
}

static bool move_passengers(Ferry *ferry, Error *error)
{
    FootingClient *client = ferry->client;
    FootingStatus status =
        footing_client_walk(client, ferry->scratch, ferry->rows, ferry->count, ferry->results);
    if (!load_check(client, status, "walking the passengers", error))
        return false;
    follow_twins(ferry);
    status =
        footing_client_move(client, ferry->load->world, ferry->rows, ferry->count, ferry->results);
    if (!load_check(client, status, "moving the passengers", error))
        return false;
    count_results(ferry);
    return true;
}

bool ferry_beat(Ferry *ferry, int64_t ticks, Error *error)
{
    if (ticks > 0 && !call(ferry, "world.step", ferry->scratch,
                           FOOTING_KEYS(footing_client_integer("ticks", ticks)), error))
        return false;
    ferry->seconds += 1 / ferry->load->rate;
    bool settled = steer(ferry);
    if (!ferry->sailing && (settled || ferry->seconds > PATIENCE))
        cast_off(ferry);
    return (!ferry->sailing || sail(ferry, error)) && move_passengers(ferry, error);
}

static void send_removal(Ferry *ferry, const char *method, int64_t id)
{
    footing_client_send(ferry->client, method, ferry->load->world,
                        FOOTING_KEYS(footing_client_integer("id", id)), NULL, NULL);
}

void ferry_close(Ferry *ferry)
{
    if (!ferry)
        return;
    for (size_t i = 0; i < ferry->spawned; i++)
        send_removal(ferry, "body.remove", passenger_id(ferry, i));
    if (ferry->added)
        send_removal(ferry, "vehicle.remove", ferry->id);
    if (ferry->has_scratch)
        footing_client_send(ferry->client, "world.remove", ferry->scratch, NULL, NULL, NULL);
    free(ferry);
}
