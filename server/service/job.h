/* Jobs: work that runs in slices on the one thread, each on a stack of its own. A job gives the
 * thread up only where it pauses or waits for a lock, so it is written as plain code. It locks what
 * must not change meanwhile. */
#ifndef FOOTING_SERVICE_JOB_H
#define FOOTING_SERVICE_JOB_H

#include <stdbool.h>
#include <stddef.h>

#include "base/pacer.h"

/* How long jobs may keep the thread before they pause, in milliseconds. */
#define SLICE_MS 5.0

typedef struct Job Job;
typedef void JobBody(void *context);

typedef struct {
    Job *first, *last;
} JobQueue;

/* Jobs get it in the order in which they asked. A zeroed one is free. */
typedef struct JobLock {
    Job *holder;
    JobQueue waiting;
    struct JobLock *next_held; /* by the same job */
} JobLock;

/* Its owner zeroes it, and calls jobs_finish. */
typedef struct {
    Pacer pacer; /* pauses the running job once its slice is over; first, to share its address */
    double (*read_ms)(void); /* or NULL, and then no slice ever ends */
    double slice_ends_ms;
    Job *running;
    JobQueue ready; /* paused, or given the lock that they waited for */
    Job *spare;     /* one that has ended, kept for its stack */
} Jobs;

/* Runs it until it ends, pauses or waits. Not from within a job. False without memory. */
bool job_start(Jobs *jobs, JobBody *body, void *context);
/* Shares one slice among those that are ready, in turn. */
void jobs_resume(Jobs *jobs);
/* Runs them all to their ends. */
void jobs_finish(Jobs *jobs);

static inline bool jobs_are_ready(const Jobs *jobs)
{
    return jobs->ready.first != NULL;
}

static inline bool jobs_slice_is_over(const Jobs *jobs)
{
    return jobs->read_ms && jobs->read_ms() >= jobs->slice_ends_ms;
}

static inline bool job_holds(const Jobs *jobs, const JobLock *lock)
{
    return jobs->running && lock->holder == jobs->running;
}

/* Waits until the running job holds it. False if it was abolished meanwhile. Outside a job nothing
 * pauses, so it does nothing; no job may then be under way. */
bool job_lock(Jobs *jobs, JobLock *lock);
/* The running job waits, with its locks, until the queue is woken. */
void job_wait(Jobs *jobs, JobQueue *queue);
void job_wake_all(Jobs *jobs, JobQueue *queue);
/* Gives up all that the running job holds, as its end does. */
void job_unlock_all(Jobs *jobs);
/* Before a lock is freed, by its holder if it has one. */
void job_abolish_lock(Jobs *jobs, JobLock *lock);

#endif
