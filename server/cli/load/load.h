/* `footing load`: what it was asked to do, and what it learned of the daemon. load_main owns it. */
#ifndef FOOTING_CLI_LOAD_LOAD_H
#define FOOTING_CLI_LOAD_LOAD_H

#include <signal.h>

#include "base/error.h"
#include "base/random.h"
#include "footing_client.h"
#include "geometry/vec.h"

/* In m/s. Bots are default bodies, but say so, as their routes are made for it. */
#define BOT_SPEED 5.0
/* Starts the name of the instance in which routes are found. */
#define SCRATCH_PREFIX "footing-load-"
#define MAX_PASSENGERS 1000
#define MAX_TOURISTS 1000
#define MAX_CARTS 100
#define MAX_WAYPOINTS 32

/* One place at each end of a ferry's crossing. */
typedef struct {
    Vec3 at[2];
    int count;
} Ends;

typedef struct {
    const char *address, *token, *world;
    /* Doubles all, so that one table reads them. Those that count things are whole. */
    double bodies, connections, batch, rate, seconds, cheats, seed, first_id, timeout;
    bool json;
    const char *ferry; /* a model's name, or NULL */
    Ends berths, landings;
    double passengers, ferry_yaw;
    Vec3 waypoints[MAX_WAYPOINTS];
    int waypoint_count;
    double tourists;
    const char *cart; /* a model's name, or NULL */
    Vec3 circuit;
    int circuit_count;
    double carts, circuit_radius;
    Vec3 base; /* the middle of the builders' plot */
    int base_count;
    double max_p99_ms, min_moves, max_corrected, min_caught; /* each is NAN unless given */

    char only_world[256]; /* holds the name, if none was given */
    Random random;
    const volatile sig_atomic_t *interrupted;
    double manual_tick_hz; /* 0 under the real-time clock */
    Box bounds;            /* like every place here, in the wire's axes */
    Vec3 up;
} Load;

/* Connects and says hello. The caller closes the client. */
FootingClient *load_connect(const Load *load, Error *error);
/* Fills in the daemon's clock, the world if none was named, and its bounds. */
bool load_survey(Load *load, FootingClient *client, Error *error);
/* Whether a call went well. If not, the error is what was being done, and the client's message. */
bool load_check(FootingClient *client, FootingStatus status, const char *doing, Error *error);

/* Whatever the load makes has this key, so that a daemon that stops meanwhile saves none of it. */
#define TRANSIENT footing_client_flag("transient", true)
/* A transient instance of the load's world. */
FootingStatus load_create_scratch(const Load *load, FootingClient *client, const char *name);
/* Bots pass through other bodies, and so never get in a real player's way. */
FootingStatus load_send_spawn(FootingClient *client, const char *world, int64_t id, Vec3 position,
                              FootingKey setting, FootingOnReply *on_reply, void *context);
/* A level direction, of length 1. */
Vec3 load_any_heading(Load *load);

static inline Vec3 load_vector(const double v[3])
{
    return vec3(v[0], v[1], v[2]);
}

#endif
