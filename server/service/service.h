/* All that the methods act on: the named worlds and their clock. It owns the worlds. It reads no
 * clock and has no sockets, so that the same calls give the same answers over any transport. */
#ifndef FOOTING_SERVICE_SERVICE_H
#define FOOTING_SERVICE_SERVICE_H

#include "protocol/verdict.h"
#include "protocol/version.h"
#include "service/corrections.h"
#include "service/job.h"
#include "service/limits.h"
#include "service/meters.h"
#include "store/recording_folder.h"
#include "store/state_file.h"
#include "stream/stream.h"
#include "wire/peer.h"
#include "world/world.h"

#define MAX_NAME_SIZE 255
#define MAX_SOURCE_SIZE 4096

typedef struct Recorder Recorder;

/* How far the saving of one kind's poses has got. */
typedef struct {
    ARRAY(uint32_t) seen; /* by slot, a fingerprint of the pose that was last saved */
    size_t next;
} Sweeping;

/* A world, with what the daemon adds to it. */
typedef struct {
    char *name;
    char *origin; /* the world from a file whose level it shares, or NULL for such a one */
    char *source; /* how an operator loaded it from the worlds folder, or NULL */
    World *world;
    Axes axes;      /* of the wire */
    double born_ms; /* on the service's clock */
    JobLock lock;
    bool tick_is_due; /* on the real-time clock, it has yet to have the latest */
    Channel channel;
    Recorder *recorder; /* NULL unless it is being recorded */
    Sweeping sweeping[ENTITY_KIND_COUNT];
    Corrections corrections;
    uint64_t verdicts[VERDICT_COUNT]; /* rows so far */
} Instance;

/* Its owner zeroes it and sets the fields up to `state`. */
typedef struct {
    Limits limits;
    bool manual_clock;
    double tick_hz;
    int64_t boot;
    const char *game_token, *admin_token; /* or NULL */
    const char *worlds_dir;               /* or NULL */
    RecordingFolder *recordings;          /* or NULL; its owner closes it after service_free */
    StateFile *state;                     /* likewise */

    /* The commit for which the last call's answer must wait, or 0. */
    Ticket unsaved;
    /* Saved state or a recording is being read, which may call what clients can't. */
    bool restoring;
    double now_ms;               /* the real-time clock, which the owner keeps up */
    ARRAY(Instance *) instances; /* in order of name */
    Jobs jobs;
    Streams streams;
    Meters meters;
} Service;

void service_free(Service *service);

bool service_check_name(Text name, Error *error);
/* The new world holds the level. */
bool service_add(Service *service, Text name, Level *level, Error *error);
/* A new, empty world on the level of another. NULL, with an error, if it fails. */
Instance *service_branch(Service *service, Text name, Text from, Error *error);
/* Locks the world for the running job, which may have to wait, and brings its ticks and its time
 * up to now. False if it was removed meanwhile. */
bool service_enter(Service *service, Instance *instance);
/* Finds it and enters it. NULL, with an error, if there is none. */
Instance *service_find(Service *service, Text name, Error *error);
/* Enters every world that was created from this one, which the job has entered. */
void service_enter_branches(Service *service, const Instance *origin);
void service_remove(Service *service, Instance *instance);
/* Takes a new world in place of the instance's. Its subscriptions and its recording end. */
void service_replace(Service *service, Instance *instance, World *world);

/* Takes `source`. The instance then has a level of its own. */
void instance_set_source(Instance *instance, char *source);
static inline bool instance_comes_from(const Instance *instance, const Instance *origin)
{
    return instance->origin && strcmp(instance->origin, origin->name) == 0;
}

/* One tick of one world, on either clock, with its notifications. On the real-time clock, those of
 * many subscribers are left for streams_send_some. */
void service_tick(Service *service, Instance *instance);
/* The new subscription's id, or 0 when memory runs out. */
int64_t service_subscribe(Service *service, Instance *instance, Peer *peer, Range range);
/* Ends the peer's subscriptions, without telling it. */
void service_forget(Service *service, Peer *peer);

static inline const char *service_clock_name(const Service *service)
{
    return service->manual_clock ? "manual" : "realtime";
}

#endif
