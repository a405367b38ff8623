#include "cli/load/carts.h"

#include <stdlib.h>

#include "geometry/pose.h"

/* In m/s and m/s². */
#define CART_SPEED 7.0
#define CART_ACCELERATION 3.0
/* In metres: from a cart's origin to its axles and its wheels, and how far above the circle's
 * centre the ground is sought from. */
#define HALF_BASE 1.0
#define HALF_TRACK 0.7
#define SKY 50.0
/* They meet nothing but the level, so that they push no bot off its route. */
#define CART_MASK 0

struct Carts {
    Load *load;
    FootingClient *client;
    CartTally *tally;
    int64_t first_id, seq;
    size_t count, added;
    double speed, distance; /* of them all */
    FootingDriveRow rows[MAX_CARTS];
    FootingDriveResult results[MAX_CARTS];
};

static Vec3 unit(Vec3 v)
{
    return vec3_scale(v, 1 / vec3_length(v));
}

/* The shortest turn from one direction to another. */
static Quat turn_between(Vec3 from, Vec3 to)
{
    Vec3 axis = vec3_cross(from, to);
    return quat_normalized((Quat){axis.x, axis.y, axis.z, 1 + vec3_dot(from, to)});
}

static bool drop_to_ground(Carts *carts, size_t index, Vec3 *place, Error *error)
{
    Vec3 from = vec3_add(*place, vec3_scale(carts->load->up, SKY));
    double at[3] = {from.x, from.y, from.z};
    const FootingKey *keys = FOOTING_KEYS(
        footing_client_vector("position", at), footing_client_integer("mask", CART_MASK),
        footing_client_integer("ignore", carts->first_id + (int64_t)index));
    const msgpack_object *ground;
    if (!load_check(carts->client,
                    footing_client_call(carts->client, "ground", carts->load->world, keys, &ground),
                    "finding a cart's ground", error))
        return false;
    if (!footing_client_read_vector(footing_client_find(ground, "position"), at))
        return FAIL(error, ERROR_INVALID, "the --circuit has no ground at %g,%g,%g", place->x,
                    place->y, place->z);
    *place = load_vector(at);
    return true;
}

/* A model faces along the first level axis. */
static bool find_pose(Carts *carts, size_t index, Error *error)
{
    const Load *load = carts->load;
    Vec3 up = load->up, nose = fabs(up.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    double angle =
        carts->distance / load->circuit_radius + 2 * M_PI * (double)index / (double)carts->count;
    Vec3 axis = vec3_scale(up, sin(angle / 2));
    Quat yaw = {axis.x, axis.y, axis.z, cos(angle / 2)};
    Pose level = pose_make(load->circuit, yaw);
    Vec3 ahead = pose_turn(&level, nose), outward = vec3_cross(ahead, up),
         middle = vec3_add(load->circuit, vec3_scale(outward, load->circuit_radius)), wheels[4];
    for (int i = 0; i < 4; i++) {
        wheels[i] =
            vec3_add(middle, vec3_add(vec3_scale(ahead, i & 1 ? HALF_BASE : -HALF_BASE),
                                      vec3_scale(outward, i & 2 ? HALF_TRACK : -HALF_TRACK)));
        if (!drop_to_ground(carts, index, &wheels[i], error))
            return false;
    }
    Vec3 normal = unit(vec3_cross(vec3_sub(wheels[3], wheels[0]), vec3_sub(wheels[1], wheels[2]))),
         at = vec3_lerp(vec3_lerp(wheels[0], wheels[3], 0.5), vec3_lerp(wheels[1], wheels[2], 0.5),
                        0.5);
    Quat turn = quat_after(turn_between(up, normal), yaw);
    carts->rows[index] = (FootingDriveRow){carts->first_id + (int64_t)index,
                                           carts->seq,
                                           carts->results[index].row.epoch,
                                           1000 / load->rate,
                                           {at.x, at.y, at.z},
                                           {turn.x, turn.y, turn.z, turn.w}};
    return true;
}

static bool call(Carts *carts, const char *method, const FootingKey *keys, Error *error)
{
    return load_check(carts->client,
                      footing_client_call(carts->client, method, carts->load->world, keys, NULL),
                      method, error);
}

static bool add_cart(Carts *carts, const FootingDriveRow *row, Error *error)
{
    FootingKey id = footing_client_integer("id", row->id);
    msgpack_object parts[4], rotation = {MSGPACK_OBJECT_ARRAY, .via.array = {4, parts}};
    for (int i = 0; i < 4; i++)
        parts[i] = (msgpack_object){MSGPACK_OBJECT_FLOAT64, .via.f64 = row->rotation[i]};
    if (!call(carts, "vehicle.add",
              FOOTING_KEYS(id, footing_client_text("model", carts->load->cart),
                           footing_client_vector("position", row->position),
                           footing_client_object("rotation", rotation),
                           footing_client_integer("mask", CART_MASK), TRANSIENT),
              error))
        return false;
    carts->added++;
    double turn_rate = CART_SPEED / carts->load->circuit_radius * 180 / M_PI;
    return call(carts, "vehicle.set",
                FOOTING_KEYS(id, footing_client_number("speed", CART_SPEED),
                             footing_client_number("acceleration", CART_ACCELERATION),
                             footing_client_number("turn_rate", turn_rate)),
                error);
}

bool carts_open(Carts **opened, Load *load, FootingClient *client, Tally *tally, Error *error)
{
    Carts *carts = *opened = calloc(1, sizeof *carts);
    if (!carts)
        return FAIL_MEMORY(error);
    carts->load = load;
    carts->client = client;
    carts->tally = &tally->carts;
    /* After the ferry, its passengers and the tourists. */
    carts->first_id =
        (int64_t)(load->first_id + load->bodies + 1 + load->passengers + MAX_TOURISTS);
    carts->count = (size_t)load->carts;
    for (size_t i = 0; i < carts->count; i++)
        if (!find_pose(carts, i, error) || !add_cart(carts, &carts->rows[i], error))
            return false;
    return true;
}

bool carts_beat(Carts *carts, Error *error)
{
    double seconds = 1 / carts->load->rate, was = carts->speed;
    carts->speed = lesser(was + CART_ACCELERATION * seconds, CART_SPEED);
    carts->distance += (was + carts->speed) / 2 * seconds;
    carts->seq++;
    for (size_t i = 0; i < carts->count; i++)
        if (!find_pose(carts, i, error))
            return false;
    if (!load_check(carts->client,
                    footing_client_drive(carts->client, carts->load->world, carts->rows,
                                         carts->count, carts->results),
                    "driving the carts", error))
        return false;
    carts->tally->metres = carts->distance;
    carts->tally->claims += carts->count;
    for (size_t i = 0; i < carts->count; i++)
        carts->tally->corrections += carts->results[i].row.verdict != FOOTING_VERDICT_ACCEPTED;
    return true;
}

void carts_close(Carts *carts)
{
    for (size_t i = 0; carts && i < carts->added; i++)
        footing_client_send(
            carts->client, "vehicle.remove", carts->load->world,
            FOOTING_KEYS(footing_client_integer("id", carts->first_id + (int64_t)i)), NULL, NULL);
    free(carts);
}
