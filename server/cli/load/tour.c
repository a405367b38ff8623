#include "cli/load/tour.h"

#include <inttypes.h>
#include <stdio.h>

/* In m/s. */
#define PACE 4.0
/* In metres: how far from a waypoint each heads, and how near counts as there, across and up. */
#define STRAY 0.5
#define ARRIVED 1.0
#define ARRIVED_UP 2.0
/* In seconds: between two that set out, and until one gives up a waypoint. */
#define HEADWAY 1.0
#define PATIENCE 20.0
/* Tourists meet what is in the default group, as objects are, and not one another. */
#define TOURIST_GROUP 0x8000

typedef struct {
    int waypoint;
    double seconds; /* for which it has headed there; below 0, it has yet to set out */
    Vec3 feet, aside;
    int64_t twin_epoch, epoch;
    bool thrown;
} Tourist;

struct Tour {
    Load *load;
    FootingClient *client;
    TourTally *tally;
    char scratch[64];
    bool has_scratch;
    int64_t first_id, seq;
    size_t count, spawned;
    Tourist tourists[MAX_TOURISTS];
    FootingRow rows[MAX_TOURISTS];
    FootingResult results[MAX_TOURISTS];
};

static bool spawn(Tour *tour, const char *world, size_t index, Error *error)
{
    Vec3 feet = tour->tourists[index].feet;
    double at[3] = {feet.x, feet.y, feet.z};
    const FootingKey *keys = FOOTING_KEYS(
        footing_client_integer("id", tour->first_id + (int64_t)index),
        footing_client_vector("position", at), footing_client_number("speed", BOT_SPEED),
        footing_client_integer("group", TOURIST_GROUP), footing_client_integer("mask", 1),
        TRANSIENT);
    return load_check(tour->client,
                      footing_client_call(tour->client, "body.spawn", world, keys, NULL),
                      "spawning a tourist", error);
}

bool tour_open(Tour **opened, Load *load, FootingClient *client, Tally *tally, Error *error)
{
    Tour *tour = *opened = calloc(1, sizeof *tour);
    if (!tour)
        return FAIL_MEMORY(error);
    tour->load = load;
    tour->client = client;
    tour->tally = &tally->tour;
    /* After the ferry and its passengers. */
    tour->first_id = (int64_t)(load->first_id + load->bodies + 1 + load->passengers);
    tour->count = (size_t)load->tourists;
    snprintf(tour->scratch, sizeof tour->scratch, SCRATCH_PREFIX "tour-%" PRId64, tour->first_id);
    tour->has_scratch =
        load_check(client, load_create_scratch(load, client, tour->scratch), "world.create", error);
    for (size_t i = 0; tour->has_scratch && i < tour->count; i++) {
        tour->tourists[i] = (Tourist){1, -HEADWAY * (double)i, load->waypoints[0],
                                      .aside = vec3_scale(load_any_heading(load), STRAY)};
        if (!spawn(tour, tour->scratch, i, error) || !spawn(tour, load->world, i, error))
            return false;
        tour->spawned++;
    }
    return tour->has_scratch;
}

/* It dives for a waypoint that is below it, but never jumps. */
static Vec3 steer(Tour *tour, Tourist *one)
{
    const Load *load = tour->load;
    Vec3 way = vec3_sub(vec3_add(load->waypoints[one->waypoint], one->aside), one->feet);
    double rise = vec3_dot(way, load->up);
    Vec3 across = vec3_sub(way, vec3_scale(load->up, rise));
    bool has_arrived = vec3_length(across) < ARRIVED && fabs(rise) < ARRIVED_UP;
    one->seconds += 1 / load->rate;
    if (has_arrived || one->seconds > PATIENCE) {
        tour->tally->waypoints += has_arrived;
        one->waypoint = (one->waypoint + 1) % load->waypoint_count;
        one->seconds = 0;
    }
    if (one->seconds < 0)
        return vec3(0, 0, 0);
    return vec3_add(vec3_scale(across, PACE / greater(vec3_length(across), ARRIVED)),
                    vec3_scale(load->up, clamp(rise, -1, 0)));
}

/* Turns a twin's result into a claim. */
static void follow_twin(Tour *tour, Tourist *one, const FootingResult *twin, FootingRow *row)
{
    bool thrown = vec3_dot(load_vector(twin->velocity), tour->load->up) > BOT_SPEED;
    tour->tally->launches += thrown && !one->thrown;
    one->thrown = thrown;
    one->feet = load_vector(twin->position);
    one->twin_epoch = twin->epoch;
    row->epoch = one->epoch;
    memcpy(row->vector, twin->position, sizeof row->vector);
}

bool tour_beat(Tour *tour, int64_t ticks, Error *error)
{
    FootingClient *client = tour->client;
    const FootingKey *step = FOOTING_KEYS(footing_client_integer("ticks", ticks));
    FootingStatus status =
        ticks > 0 ? footing_client_call(client, "world.step", tour->scratch, step, NULL)
                  : FOOTING_OK;
    tour->seq++;
    for (size_t i = 0; i < tour->count; i++) {
        Vec3 v = steer(tour, &tour->tourists[i]);
        tour->rows[i] =
            (FootingRow){tour->first_id + (int64_t)i, tour->seq, tour->tourists[i].twin_epoch,
                         1000 / tour->load->rate, .vector = {v.x, v.y, v.z}};
    }
    if (!status)
        status = footing_client_walk(client, tour->scratch, tour->rows, tour->count, tour->results);
    for (size_t i = 0; !status && i < tour->count; i++)
        follow_twin(tour, &tour->tourists[i], &tour->results[i], &tour->rows[i]);
    if (!status)
        status =
            footing_client_move(client, tour->load->world, tour->rows, tour->count, tour->results);
    for (size_t i = 0; !status && i < tour->count; i++) {
        tour->tally->claims++;
        tour->tally->corrections += tour->results[i].verdict != FOOTING_VERDICT_ACCEPTED;
        tour->tourists[i].epoch = tour->results[i].epoch;
    }
    return load_check(client, status, "moving the tourists", error);
}

void tour_close(Tour *tour)
{
    if (!tour)
        return;
    for (size_t i = 0; i < tour->spawned; i++)
        footing_client_send(tour->client, "body.remove", tour->load->world,
                            FOOTING_KEYS(footing_client_integer("id", tour->first_id + (int64_t)i)),
                            NULL, NULL);
    if (tour->has_scratch)
        footing_client_send(tour->client, "world.remove", tour->scratch, NULL, NULL, NULL);
    free(tour);
}
