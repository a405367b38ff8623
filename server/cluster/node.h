/* The inside of a Cluster, which this folder's files share. What talks to etcd is a job, written as
 * plain code that waits. */
#ifndef FOOTING_CLUSTER_NODE_H
#define FOOTING_CLUSTER_NODE_H

#include "cluster/cluster.h"
#include "cluster/directory.h"
#include "cluster/world_log.h"
#include "net/log.h"

/* How many worlds are being placed, taken, handed on or compacted at once. */
#define MAX_TASKS 16

typedef enum {
    ASK_REDIRECT, /* a call for a world that is not served here */
    ASK_LOCATE,
    ASK_CREATE,
    ASK_CREATED, /* the world has been made, and is yet to be served */
    ASK_DISCARD,
    ASK_DRAIN,
} InquiryKind;

/* A call whose answer has been promised. */
typedef struct Inquiry {
    Cluster *cluster;
    InquiryKind kind;
    Ticket promise;
    char name[MAX_NAME_SIZE + 1], from[MAX_NAME_SIZE + 1];
    bool is_transient, is_busy;
    int64_t
        beat; /* once the directory shows this heartbeat, it has all that came before the call */
    double deadline_ms;
    TAILQ_ENTRY(Inquiry) among_open;
} Inquiry;

struct Cluster {
    ClusterHooks hooks; /* first, so that its address is the cluster's */
    Service *service;
    const ClusterOptions *options;
    const char *prefix;
    char address[ADDRESS_TEXT_SIZE], admin[2 * ADDRESS_TEXT_SIZE];
    Etcd etcd;
    Transport transport;
    EtcdClient client;
    Logs logs;
    CommitWaiters *waiters; /* NULL until it has started */
    Directory directory;

    /* Its session, which lasts as long as its lease. */
    int64_t lease, created; /* both 0 between sessions */
    double lease_ms;
    double judge_until_ms, heard_ms; /* by the last heartbeat that etcd took */
    int64_t beats_sent, beats_taken, wanted_beat;
    Error trouble; /* with the last heartbeat, or none */
    bool is_lost;  /* it must drop its worlds and join again */
    bool was_judging;
    Post *watch; /* while one is open */
    bool is_watching, is_listed;
    JobBody *greeting;      /* for the next step to start */
    double behind_since_ms; /* the watch has lacked a heartbeat since then; or 0 */

    Level **levels;
    LevelOpener *open;
    MisfitListener *misfit;
    JobLock opening, loading;
    struct {
        int64_t stamp;
        Level *level;
        RestoreReport *report;
    } offer; /* of the PUT that is under way */

    TAILQ_HEAD(, Inquiry) inquiries;
    size_t inquiry_count;
    Ticket promises;

    uv_timer_t timer;
    JobQueue news; /* woken at each step */
    size_t jobs, tasks;
    double scanned_ms;
    bool is_draining, is_leaving, is_closed;
    ClusterDone *done; /* of joining or of leaving */
    void *context;
    ClusterFigures figures;
};

/* cluster.c */
/* It goes on while the machine sleeps, as a lease does. */
double cluster_now_ms(void);
/* A number from 1 to MAX_ID. */
int64_t cluster_random(void);
/* Has the next turn of the loop take a step. */
void cluster_stir(Cluster *cluster);
/* For a job: waits for the next step. False once the daemon is stopping. */
bool cluster_await(Cluster *cluster);
/* Its body ends with cluster_end_job. */
bool cluster_start_job(Cluster *cluster, JobBody *body, void *context);
void cluster_end_job(Cluster *cluster);
void cluster_call_done(Cluster *cluster, const Error *failure);

static inline bool cluster_may_judge(const Cluster *cluster)
{
    return cluster_now_ms() < cluster->judge_until_ms;
}

static inline bool cluster_holds(const Cluster *cluster, const ClusterWorld *world)
{
    return world && world->lease && world->lease == cluster->lease;
}

static inline EtcdKey cluster_key(const Cluster *cluster, const char *folder, const char *name)
{
    return key_of(cluster->prefix, folder, name);
}

/* session.c */
/* The job that joins, beats and leaves. */
void session_run(void *context);
/* Notices a lease that has lapsed, and a watch that has stalled. */
void session_step(Cluster *cluster);
void session_lose(Cluster *cluster, const char *why);
/* Asks for a heartbeat at once, and gives its number. */
int64_t session_hurry(Cluster *cluster);
bool session_has_seen(const Cluster *cluster, int64_t beat);
/* For a job: waits until the directory has all that etcd has now. */
bool session_catch_up(Cluster *cluster, Error *error);

/* watch.c */
bool watch_list(Cluster *cluster, Error *error);
/* The job that keeps the directory up to date, for one session. */
void watch_run(void *context);

/* placing.c; each is for a job */
bool place_orphan(Cluster *cluster, const char *name, Error *error);
/* Makes the world's key, with that holder. Once it returns, the directory has both. */
bool place_new(Cluster *cluster, const char *name, WorldFacts facts, ClusterNode *holder,
               Error *error);
bool place_branch(Cluster *cluster, const Inquiry *inquiry, Error *error);
bool place_given(Cluster *cluster, Error *error);

/* tasks.c */
/* Starts whatever the directory calls for. */
void tasks_step(Cluster *cluster);
bool task_start(Cluster *cluster, JobBody *body, void *context);
void task_end(Cluster *cluster);

/* tenure.c; each is for a job */
bool tenure_take(Cluster *cluster, const Tenure *tenure, Error *error);
bool tenure_announce(Cluster *cluster, const Tenure *tenure, Error *error);
bool tenure_hand_on(Cluster *cluster, const Tenure *tenure, Error *error);
bool tenure_compact(Cluster *cluster, const Tenure *tenure, Error *error);
/* NULL, with an error, once it is over. */
ClusterWorld *tenure_world(const Cluster *cluster, const Tenure *tenure, Error *error);

/* levels.c; each is for a job */
/* Sets `given` and `source`, and gives the level, which the caller releases; or NULL. */
Level *level_of_world(Cluster *cluster, const Tenure *tenure, WorldRecord *record, int64_t *stamp,
                      Error *error);
RestoreReport *level_report(Cluster *cluster, int64_t stamp, RestoreReport *otherwise);
/* Gives a world the level that it, or its origin, has been given since. */
bool level_renew(Cluster *cluster, const Tenure *tenure, Error *error);

/* inquiries.c */
void inquiries_set_hooks(Cluster *cluster);
void inquiries_step(Cluster *cluster);
/* Whether it holds no world, and those that it held are served elsewhere. */
bool cluster_is_drained(const Cluster *cluster);

#endif
