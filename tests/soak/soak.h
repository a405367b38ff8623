/* The soak's own model of what the daemon must hold, and the parts that stir and check it. It is
 * all of fixed size. A part fails the test where the daemon differs from the model. */
#ifndef FOOTING_TESTS_SOAK_H
#define FOOTING_TESTS_SOAK_H

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "tests/support/cheater.h"
#include "tests/support/wire.h"

#define DEMO "configs/demo.json"
#define DEMO_OBJECTS 2         /* its pond and its pad */
#define SOAK_SOCKET "rpc.sock" /* in the scratch folder */
#define STREAM_BACKLOG_BYTES 131072
#define ROUND_MS 50
#define ROUNDS_PER_SECOND (1000L / ROUND_MS)
/* How long the daemon may take to catch up with something, on however busy a machine. */
#define PATIENCE_SECONDS 60

#define REALMS 3
#define MAX_THINGS 64
#define WATCHERS 4 /* for each realm */
#define VISITORS 6

#define VECTOR "[%.17g, %.17g, %.17g]"
#define XYZ(v) (v).x, (v).y, (v).z

typedef enum {
    KIND_BODY,
    KIND_OBJECT,
    KIND_BUILDING,
    KIND_VEHICLE,
    KIND_COUNT
} Kind;

typedef enum {
    ROLE_NONE, /* a free slot */
    ROLE_WALKER,
    ROLE_GUIDE,  /* a walker whose steps an honest player claims */
    ROLE_HONEST, /* which comes and goes with its guide */
    ROLE_CHEAT,
    ROLE_OBSTACLE,
    ROLE_CRATE,
    ROLE_SENSOR,
    ROLE_HOUSE,
    ROLE_LANDMARK, /* a building of the manifest's */
    ROLE_FERRY,
    ROLE_COUNT
} Role;

typedef struct {
    Role role;
    bool is_stray; /* pushed from its partner, or fallen out of the world */
    /* A tick took it round a corner, as only an impulse may that is played out. */
    bool owes_a_push;
    Id id, parent, partner;
    Vec3 position, local;
    double heading; /* in radians */

    /* For a body. */
    double height;
    int64_t seq, epoch;
    double heard_at; /* when it last had a row; 0 while it may jump */
    Cheater cheater;
} Thing;

typedef struct {
    Id id;
    Vec3 position;
} LastSeen;

/* An enter event that has had no leave yet. */
typedef struct {
    size_t kind;
    Id id, other;
    char name[32]; /* of the room or the kind of walkway, which may span several surfaces */
} Stay;

typedef struct Realm Realm;

/* A connection with one subscription, and the world as that has told it. */
typedef struct {
    Realm *realm;
    Wire *wire; /* NULL in a free slot */
    int64_t sub, tick, event_number;
    Id around; /* or 0 */
    double radius;
    long asleep_until; /* the round before which it reads nothing */
    char ended[32];    /* the daemon's reason */
    LastSeen view[2 * MAX_THINGS];
    size_t view_count;
} Watcher;

/* One world. The game calls it through its first watcher, which sees all from the start. */
struct Realm {
    char name[32];
    Thing things[MAX_THINGS];
    Watcher watchers[WATCHERS];
    Stay stays[16 * MAX_THINGS];
    size_t stay_count;
};

typedef struct {
    long rows, honest_claims, claims_aboard, corrections, moves_traced, added[ROLE_COUNT];
    long worlds, subscriptions, views_compared, events, events_lost, stays, visits, admin_requests;
} SoakTally;

typedef struct {
    Random random;
    long round;
    Id last_id;
    Realm realms[REALMS]; /* the first is the demo itself */
    Oracle *land, *buildings, *ferry;
    Wire *visitors[VISITORS];
    SoakTally tally;
} Soak;

extern Soak soak;

typedef struct {
    const char *name, *plural;
} KindNames;

extern const KindNames KIND_NAMES[KIND_COUNT];

static inline bool one_in(long count)
{
    return random_below(&soak.random, (uint64_t)count) == 0;
}

static inline double between(double low, double high)
{
    return random_between(&soak.random, low, high);
}

/* calls.c */
double soak_seconds(void);
/* For a loop that waits for `what`: pauses, or fails once it has waited too long since then. */
void soak_wait(double since, const char *what);
int64_t json_integer(const cJSON *root, const char *path);
/* Three finite numbers, from that item of an array on. */
Vec3 json_vector(const cJSON *first);
Vec3 json_position(const cJSON *map);
/* Hears the notifications that came before the last response. */
void watcher_catch_up(Watcher *watcher);
/* Adds the world to these keys, and catches up. NULL for `blocked`;
 * any other error fails. */
const cJSON *watcher_call(Watcher *watcher, const char *method, const char *format, ...) PRINTF(3);
#define NO_KEYS "%s", ""
#define REALM_CALL(realm, ...) watcher_call((realm)->watchers, __VA_ARGS__)

/* things.c */
Kind thing_kind(const Thing *thing);
Thing *things_find(Realm *realm, Id id);
/* Any one of that kind, or NULL. */
Thing *things_pick(Realm *realm, Kind kind);
size_t things_count(const Realm *realm, Kind kind);

static inline size_t things_listed(const Realm *realm, Kind kind)
{
    return things_count(realm, kind) + (kind == KIND_OBJECT ? DEMO_OBJECTS : 0);
}
void things_populate(Realm *realm);
void things_stir(Realm *realm);
/* Teleports a body, and its partner to the same place. */
void things_relocate(Realm *realm, Thing *body);
/* With its partner. */
void things_remove(Realm *realm, Thing *thing);
/* Whether an honest player could be spawned there, which takes room for its core. */
bool things_core_fits(Realm *realm, Vec3 position, Id parent);
void things_remove_all(Realm *realm);

/* players.c */
void players_move(Realm *realm);

/* walls.c */
void walls_load(void);
void walls_free(void);
/* Moves the model's body to where the daemon says it is, which must not be through a wall. */
void walls_follow(Thing *body, Vec3 position, Id parent, Vec3 local, bool by_tick);

/* watchers.c */
void watcher_open(Watcher *watcher, Realm *realm, Id around);
void watcher_close(Watcher *watcher);
void watcher_hear(Watcher *watcher, const char *method, const cJSON *map);
const LastSeen *watcher_sighting(const Watcher *watcher, Id id);
void watchers_stir(Realm *realm);

/* realms.c */
void realm_open(Realm *realm, const char *name);
void realm_create(Realm *realm);
void realm_remove(Realm *realm, bool one_by_one);

/* audit.c */
void audit_realm(Realm *realm);

/* visitors.c */
void visitors_stir(void);
void visitors_dismiss(void);

/* operator.c */
void operator_look(Realm *realm);
void operator_load_guest(void);

/* contents.c */
/* What a restart must keep of every realm. The caller deletes it. */
cJSON *contents_take(void);
void contents_expect(const cJSON *before);

/* vitals.c */
int vitals_descriptors(void);
long vitals_resident_kib(void);
long vitals_heap_kib(void);
double vitals_processor_seconds(pid_t pid);

#endif
