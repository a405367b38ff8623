/* All that the methods act on: the named worlds and their clock. It owns the worlds. It reads no
 * clock and has no sockets, so that the same calls give the same answers over any transport. */
#ifndef FOOTING_SERVICE_SERVICE_H
#define FOOTING_SERVICE_SERVICE_H

#include "bake/bake.h"
#include "nav/followers.h"
#include "protocol/verdict.h"
#include "protocol/version.h"
#include "service/cluster_hooks.h"
#include "service/corrections.h"
#include "service/job.h"
#include "service/limits.h"
#include "service/meters.h"
#include "service/transient.h"
#include "service/waiting_world.h"
#include "store/journal.h"
#include "store/ledger.h"
#include "store/recording_folder.h"
#include "stream/stream.h"
#include "wire/peer.h"
#include "world/world.h"

#define MAX_NAME_SIZE 255

typedef struct Recorder Recorder;
typedef struct Service Service;

/* A level that the daemon was started with. */
typedef struct {
    char *path, *name;
    LevelOptions options;
} GivenLevel;

/* What a world has reported during a saved call. */
typedef struct {
    Id id;
    bool removed;
} ChangeReport;

typedef struct {
    ChangeReport *items;
    size_t count, capacity;
    bool is_short; /* memory ran out for some */
} ChangeReports;

/* A world, with what the daemon adds to it. */
struct Instance {
    Service *service;
    char *name;
    WorldRecord record;
    World *world;
    Axes axes;      /* of the wire */
    double born_ms; /* on the service's clock */
    JobLock lock;
    bool tick_is_due; /* on the real-time clock, it has yet to have the latest */
    Channel channel;
    Recorder *recorder; /* NULL unless it is being recorded */
    Ledger ledger;
    size_t journaled; /* about how many bytes it has given the journal */
    TransientIds transient;
    ChangeReports reports;
    bool is_restoring;         /* so its events are no news */
    Level *next_level;         /* held, if a reload has yet to give it that */
    ARRAY(Level *) old_levels; /* held, since events that are not yet sent have their texts */
    TileCache *tiles;          /* held, once it has asked for a path */
    PlannedIds planned;        /* the followers that got one in the last tick */
    Corrections corrections;
    uint64_t verdicts[VERDICT_COUNT]; /* rows so far */
};

/* Its owner zeroes it and sets the fields up to `cluster`. */
struct Service {
    Limits limits;
    bool manual_clock;
    double tick_hz;
    int64_t boot;
    const char *game_token, *admin_token; /* or NULL */
    const char *worlds_dir;               /* or NULL */
    const GivenLevel *given;
    size_t given_count;
    RecordingFolder *recordings; /* or NULL; its owner closes it after service_free */
    Journal *journal;            /* likewise */
    ClusterHooks *cluster;       /* NULL for a lone daemon */

    /* The commit for which the last call's answer must wait, or 0. */
    Ticket unsaved;
    /* A recording is being replayed, which may call what clients can't. */
    bool restoring;
    double now_ms;               /* the real-time clock, which the owner keeps up */
    ARRAY(Instance *) instances; /* in order of name */
    WaitingWorlds waiting;
    uint64_t last_serial;   /* of any world's record */
    struct uv_loop_s *loop; /* whose pool builds tiles; NULL in a replay */
    Jobs jobs;
    Streams streams;
    Meters meters;
    HistoryPool histories;
    double (*read_utc_ms)(void); /* for the times that people read; or NULL */
};

void service_free(Service *service);

bool service_check_name(Text name, Error *error);
/* Fails unless a new world may have that name. */
bool service_admit(const Service *service, Text name, Error *error);
/* A record without a level, whose key no other has. False without memory; the caller frees it. */
bool service_new_record(Service *service, Text name, WorldRecord *record);
/* Serves the world, which it takes, under the record's name. It takes and empties the record too,
 * unless it gives NULL for want of memory. */
Instance *service_open(Service *service, WorldRecord *record, World *world);
/* A new world, which holds the level. */
bool service_add(Service *service, Text name, Level *level, Error *error);
/* A new, empty world on the level of another. NULL, with an error, if it fails. */
Instance *service_branch(Service *service, Text name, Text from, Error *error);
/* Locks the world for the running job, which may have to wait, and brings its ticks and its time
 * up to now. False if it was removed meanwhile. */
bool service_enter(Service *service, Instance *instance);
/* NULL, with an error, if there is none. Another job may be within it. */
Instance *service_look_up(const Service *service, Text name, Error *error);
/* Finds it and enters it. NULL, with an error, if there is none. */
Instance *service_find(Service *service, Text name, Error *error);
/* The same for a caller, who in a cluster learns where else it is. */
Instance *service_reach(Service *service, Text name, Error *error);
void service_remove(Service *service, Instance *instance);
/* Takes a new world in place of the instance's. Its time and subscriptions go on, once those have
 * been sent the last tick. */
void service_replace(Service *service, Instance *instance, World *world);

/* The records of the worlds that are served, by name, and then of those that wait. */
static inline size_t service_record_count(const Service *service)
{
    return service->instances.count + service->waiting.count;
}
WorldRecord *service_record(const Service *service, size_t index);
/* NULL, with an error, if there is none. `name` may be NULL. */
const GivenLevel *service_given(const Service *service, const char *name, Error *error);

/* One tick of one world, on either clock, with its notifications. On the real-time clock, those of
 * many subscribers are left for streams_send_some. */
void service_tick(Service *service, Instance *instance);
/* The new subscription's id, or 0 when memory runs out. */
int64_t service_subscribe(Service *service, Instance *instance, Peer *peer, Range range);
/* Ends the peer's subscriptions, without telling it. */
void service_forget(Service *service, Peer *peer);

/* Since 1970, or 0 if its owner has given it no such clock. */
static inline double service_utc_ms(const Service *service)
{
    return service->read_utc_ms ? service->read_utc_ms() : 0;
}

/* False for a node whose worlds another may have taken. */
static inline bool service_may_judge(const Service *service)
{
    return !service->cluster || service->cluster->may_judge(service->cluster);
}

/* Adds the key `node`, in a cluster. */
static inline void service_name_node(const Service *service, Map *map)
{
    if (service->cluster)
        map_text(map, "node", service->cluster->node);
}

static inline const char *service_clock_name(const Service *service)
{
    return service->manual_clock ? "manual" : "realtime";
}

#endif
