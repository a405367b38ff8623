#include "cli/load/routes.h"

#include <stdio.h>
#include <string.h>

#define SCOUTS 256
/* Landing parties. A level that fills little of its bounds takes many. */
#define MAX_PARTIES 40
#define ENOUGH_ROUTES 256
#define SHORTEST_ROUTE 8
/* A fall and a route each fit in a scout's bank of time, so scouting needs no clock. */
#define SCOUT_BANK_MS 10000.0
#define FALL_ROWS 32
#define FALL_ROW_MS 250.0
/* A longer stride could round a corner that the claim would cut, so at low rates bots stroll. */
#define LONGEST_STRIDE_MS 50.0
/* Metres of height that a stride may gain or lose: the default step. */
#define STEEPEST_STRIDE 0.4
/* In metres, and less than the gap between a level's bounds and its lid. */
#define BOUNDS_SLACK 0.005
/* A little less than how far above its position `ground` begins to look. */
#define GROUND_REACH 0.12
/* How far routes stay from the middle of an elevator and from the carts' circle, in metres. */
#define WIDE_BERTH 3.5

typedef struct {
    bool active;
    Vec3 feet, velocity;
    Route route;
    bool is_covered;
    Vec3 cover; /* what it has overhead */
} Scout;

typedef struct {
    Load *load;
    FootingClient *client;
    char world[64];
    Scout scouts[SCOUTS];
    ARRAY(Vec3) elevators;
} Party;

/* Learns from a result. False once the scout has nothing more to do. */
typedef bool Lesson(Party *party, Scout *scout, const FootingResult *result);

static void on_spawn(void *context, FootingStatus status, const msgpack_object *body)
{
    Scout *scout = context;
    double feet[3];
    scout->active =
        !status && footing_client_read_vector(footing_client_find(body, "position"), feet);
    if (scout->active)
        scout->feet = load_vector(feet);
}

/* A route begins on a floor, not on whatever else may have broken a scout's fall. */
static void on_spawn_at_rest(void *context, FootingStatus status, const msgpack_object *body)
{
    Scout *scout = context;
    on_spawn(scout, status, body);
    const msgpack_object *state = scout->active ? footing_client_find(body, "state") : NULL;
    if (state && state->type == MSGPACK_OBJECT_STR && state->via.str.size == strlen("air") &&
        memcmp(state->via.str.ptr, "air", strlen("air")) == 0)
        scout->active = false;
}

/* Spawns each active scout afresh where it is. One that is inside something drops out. */
static FootingStatus spawn_scouts(Party *party)
{
    FootingStatus status = FOOTING_OK;
    for (int i = 0; i < SCOUTS && !status; i++) {
        Scout *scout = &party->scouts[i];
        if (!scout->active)
            continue;
        const FootingKey *id = FOOTING_KEYS(footing_client_integer("id", i + 1));
        status = footing_client_send(party->client, "body.remove", party->world, id, NULL, NULL);
        if (!status)
            status = load_send_spawn(party->client, party->world, i + 1, scout->feet,
                                     footing_client_number("bank_ms", SCOUT_BANK_MS),
                                     scout->route.count ? on_spawn_at_rest : on_spawn, scout);
    }
    return status ? status : footing_client_drain(party->client);
}

static FootingStatus march(Party *party, int row_count, double dt_ms, Lesson *learn)
{
    FootingStatus status = spawn_scouts(party);
    for (int seq = 1; seq <= row_count && !status && !*party->load->interrupted; seq++) {
        FootingRow rows[SCOUTS];
        FootingResult results[SCOUTS];
        size_t count = 0;
        for (int i = 0; i < SCOUTS; i++) {
            Vec3 v = party->scouts[i].velocity;
            if (party->scouts[i].active)
                rows[count++] = (FootingRow){i + 1, seq, 0, dt_ms, {v.x, v.y, v.z}, 0};
        }
        if (!count)
            break;
        status = footing_client_walk(party->client, party->world, rows, count, results);
        for (size_t i = 0; i < count && !status; i++) {
            Scout *scout = &party->scouts[rows[i].id - 1];
            scout->active =
                results[i].verdict < FOOTING_VERDICT_STALE && learn(party, scout, &results[i]);
            scout->feet = load_vector(results[i].position);
        }
    }
    return status;
}

/* The ferry comes after the scouts, so routes stay as far from its course as its passengers wait.
 */
static bool is_in_the_ferrys_way(const Load *load, Vec3 feet)
{
    if (!load->ferry)
        return false;
    Vec3 from = load->berths.at[0], course = vec3_sub(load->berths.at[1], from);
    double share = vec3_dot(vec3_sub(feet, from), course) / greater(vec3_dot(course, course), 1e-9);
    return vec3_distance(feet, vec3_add(from, vec3_scale(course, clamp(share, 0, 1)))) <
           vec3_distance(load->landings.at[0], from);
}

static double distance_across(const Load *load, Vec3 from, Vec3 to)
{
    Vec3 way = vec3_sub(to, from);
    return vec3_length(vec3_sub(way, vec3_scale(load->up, vec3_dot(way, load->up))));
}

/* A route must stay clear whatever comes by later, and whichever gates are shut by then. */
static bool is_in_traffic(const Party *party, Vec3 feet)
{
    const Load *load = party->load;
    for (size_t i = 0; i < party->elevators.count; i++)
        if (distance_across(load, party->elevators.items[i], feet) < WIDE_BERTH)
            return true;
    return is_in_the_ferrys_way(load, feet) ||
           (load->cart &&
            fabs(distance_across(load, load->circuit, feet) - load->circuit_radius) < WIDE_BERTH);
}

static bool find_elevators(Party *party, Error *error)
{
    const msgpack_object *result;
    if (!load_check(
            party->client,
            footing_client_call(party->client, "elevator.list", party->world, NULL, &result),
            "elevator.list", error))
        return false;
    const msgpack_object *list = footing_client_find(result, "elevators");
    for (size_t i = 0; list && list->type == MSGPACK_OBJECT_ARRAY && i < list->via.array.size;
         i++) {
        double at[3];
        if (footing_client_read_vector(footing_client_find(&list->via.array.ptr[i], "position"),
                                       at) &&
            !ARRAY_PUSH(&party->elevators, load_vector(at)))
            return FAIL_MEMORY(error);
    }
    return true;
}

/* A scout that has come to rest within the level begins its route there. */
static bool learn_fall(Party *party, Scout *scout, const FootingResult *result)
{
    Vec3 feet = load_vector(result->position);
    Box place = box_between(feet, feet), level = box_grown(party->load->bounds, BOUNDS_SLACK);
    if (!vec3_equal(feet, scout->feet))
        return true;
    if (box_overlaps(&place, &level) && !is_in_traffic(party, feet))
        scout->route.points[scout->route.count++] = feet;
    return false;
}

static bool learn_stride(Party *party, Scout *scout, const FootingResult *result)
{
    Load *load = party->load;
    Vec3 feet = load_vector(result->position), moved = vec3_sub(feet, scout->feet);
    bool falls = vec3_dot(load_vector(result->velocity), load->up) < 0;
    if (falls || result->parent || fabs(vec3_dot(moved, load->up)) > STEEPEST_STRIDE ||
        is_in_traffic(party, feet))
        return false;
    scout->route.points[scout->route.count++] = feet;
    if (random_below(&load->random, result->verdict ? 8 : 40) == 0)
        scout->velocity = vec3_scale(load_any_heading(load), BOT_SPEED);
    return true;
}

static void on_floor_below(void *context, FootingStatus status, const msgpack_object *hit)
{
    Scout *scout = context;
    if (!status && footing_client_find(hit, "underside"))
        scout->route.count = 0;
}

static void on_cover(void *context, FootingStatus status, const msgpack_object *hit)
{
    Scout *scout = context;
    double place[3];
    int64_t id = 0;
    scout->is_covered = !status &&
                        footing_client_read_vector(footing_client_find(hit, "position"), place) &&
                        footing_client_read_integer(footing_client_find(hit, "id"), &id) && id == 0;
    if (scout->is_covered)
        scout->cover = load_vector(place);
}

static void on_floor_above(void *context, FootingStatus status, const msgpack_object *hit)
{
    Scout *scout = context;
    if (!status && !footing_client_find(hit, "underside"))
        scout->route.count = 0;
}

static FootingStatus ask_ground(Party *party, Scout *scout, Vec3 place, FootingOnReply *on_reply)
{
    double position[3] = {place.x, place.y, place.z};
    return footing_client_send(party->client, "ground", party->world,
                               FOOTING_KEYS(footing_client_vector("position", position),
                                            footing_client_integer("mask", 0)),
                               on_reply, scout);
}

static FootingStatus look_up(Party *party, Scout *scout)
{
    const Load *load = party->load;
    double top =
        greater(vec3_dot(load->bounds.min, load->up), vec3_dot(load->bounds.max, load->up));
    double room = greater(top - vec3_dot(scout->feet, load->up), 1);
    Vec3 a = vec3_add(scout->feet, vec3_scale(load->up, 0.5));
    Vec3 b = vec3_add(scout->feet, vec3_scale(load->up, room + BOUNDS_SLACK));
    double from[3] = {a.x, a.y, a.z}, to[3] = {b.x, b.y, b.z};
    return footing_client_send(
        party->client, "raycast", party->world,
        FOOTING_KEYS(footing_client_vector("from", from), footing_client_vector("to", to),
                     footing_client_text("kind", "move"), footing_client_integer("mask", 0)),
        on_cover, scout);
}

/* A scout that sees the back of a face, underfoot or overhead, is under the ground, inside a solid
 * or on top of a ceiling. */
static FootingStatus recall_strays(Party *party)
{
    FootingStatus status = FOOTING_OK;
    Scout *end = party->scouts + SCOUTS;
    for (Scout *scout = party->scouts; scout < end && !status; scout++)
        if (scout->route.count) {
            status = ask_ground(party, scout, scout->feet, on_floor_below);
            status = status ? status : look_up(party, scout);
        }
    status = status ? status : footing_client_drain(party->client);
    for (Scout *scout = party->scouts; scout < end && !status; scout++)
        if (scout->is_covered)
            status = ask_ground(party, scout,
                                vec3_sub(scout->cover, vec3_scale(party->load->up, GROUND_REACH)),
                                on_floor_above);
    return status ? status : footing_client_drain(party->client);
}

static FootingStatus explore(Party *party, bool takes_strays)
{
    Load *load = party->load;
    /* An extra metre lets scouts start above the highest floor. */
    Box sky = box_union(load->bounds, (Box){vec3_add(load->bounds.min, load->up),
                                            vec3_add(load->bounds.max, load->up)});
    for (Scout *scout = party->scouts; scout < party->scouts + SCOUTS; scout++) {
        *scout = (Scout){.active = true};
        scout->feet.x = random_between(&load->random, sky.min.x, sky.max.x);
        scout->feet.y = random_between(&load->random, sky.min.y, sky.max.y);
        scout->feet.z = random_between(&load->random, sky.min.z, sky.max.z);
    }
    FootingStatus status = march(party, FALL_ROWS, FALL_ROW_MS, learn_fall);
    if (!status && !takes_strays)
        status = recall_strays(party);
    for (Scout *scout = party->scouts; scout < party->scouts + SCOUTS; scout++) {
        scout->active = scout->route.count;
        scout->velocity = vec3_scale(load_any_heading(load), BOT_SPEED);
    }
    double stride_ms = lesser(1000 / load->rate, LONGEST_STRIDE_MS);
    return status ? status : march(party, ROUTE_POINTS - 1, stride_ms, learn_stride);
}

static bool gather(Party *party, Routes *routes, Error *error)
{
    Load *load = party->load;
    size_t wanted = (size_t)lesser(load->bodies, ENOUGH_ROUTES);
    for (int i = 0; i < MAX_PARTIES && routes->count < wanted && !*load->interrupted; i++) {
        /* A level may be drawn inside out. */
        bool takes_strays = i >= MAX_PARTIES - 4 && routes->count == 0;
        if (!load_check(party->client, explore(party, takes_strays), "finding routes", error))
            return false;
        for (const Scout *scout = party->scouts; scout < party->scouts + SCOUTS; scout++)
            if (scout->route.count >= SHORTEST_ROUTE && !ARRAY_PUSH(routes, scout->route))
                return FAIL_MEMORY(error);
    }
    return routes->count || *load->interrupted ||
           FAIL(error, ERROR_NOT_FOUND,
                "none of %d scouts found a floor to walk on in \"%s\"; `footing inspect` on its "
                "level may say why",
                MAX_PARTIES * SCOUTS, load->world);
}

bool routes_find(Routes *routes, Load *load, FootingClient *client, Error *error)
{
    Party *party = calloc(1, sizeof *party);
    if (!party)
        return FAIL_MEMORY(error);
    party->load = load;
    party->client = client;
    snprintf(party->world, sizeof party->world, SCRATCH_PREFIX "%.0f", load->first_id);
    bool found = load_check(client, load_create_scratch(load, client, party->world),
                            "making a scratch world", error);
    if (found) {
        found = find_elevators(party, error) && gather(party, routes, error);
        FootingStatus status = footing_client_world_remove(client, party->world);
        found = found && load_check(client, status, "removing the scratch world", error);
    }
    /* No reply may come to a scout that has been freed. */
    if (footing_client_unanswered(client))
        footing_client_disconnect(client);
    free(party->elevators.items);
    free(party);
    return found;
}
