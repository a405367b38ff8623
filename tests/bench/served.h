/* The real daemon, as a child of the benchmark, serving one level on loopback. Its owner calls
 * served_stop, whether or not it started. */
#ifndef FOOTING_BENCH_SERVED_H
#define FOOTING_BENCH_SERVED_H

#include <sys/types.h>

#include "footing_client.h"
#include "world/world.h"

#define SERVED_WORLD "level"

typedef struct {
    pid_t pid;
    int rpc_port, admin_port;
    FootingClient *client; /* for setting up; what is timed goes over a Line */
    Axes axes;
    char folder[32]; /* its own, with its level and any saved state */
} Served;

/* Runs $FOOTING_BINARY. `clock` is "manual" or "realtime". */
bool served_start(Served *served, const Level *level, const char *clock, Error *error);
/* The same on the real-time clock, with saved state. */
bool served_start_saving(Served *served, const Level *level, Error *error);
void served_stop(Served *served);

/* A further connection, for the caller to close, or NULL. */
FootingClient *served_connect(const Served *served, Error *error);
/* Turns what a client's function returned into an error. */
bool client_succeeded(const FootingClient *client, FootingStatus status, Error *error);

/* Default bodies with that mask, numbered from `first`. */
bool served_spawn(const Served *served, const char *world, Id first, const Vec3 *feet, size_t count,
                  uint16_t mask, Error *error);

/* The whole of /metrics, for the caller to free; or NULL. */
char *served_metrics(const Served *served);
/* The sum of the series whose lines hold that text. NAN without a page. */
double metrics_sum(char *page, const char *text);
double served_metric(const Served *served, const char *text);
/* The share of all rows so far that were accepted. */
double served_accepted(const Served *served);

/* User and system time of all its threads. */
double process_ns(pid_t pid);
/* A field of /proc/PID/status, such as "VmData", in bytes; or NAN. */
double process_bytes(pid_t pid, const char *field);
/* As fork, but the child ends with the benchmark, however that ends. */
pid_t process_fork(void);
void process_end(pid_t pid);

#endif
