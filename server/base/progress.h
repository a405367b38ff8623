/* How long work tells its caller where it is. A zeroed one tells nobody. */
#ifndef FOOTING_BASE_PROGRESS_H
#define FOOTING_BASE_PROGRESS_H

#include <stddef.h>

typedef struct {
    /* `done` runs from 0 to 1 within a task, and is negative where that can't be known. */
    void (*report)(void *context, const char *task, double done);
    void *context;
} Progress;

static inline void progress_report(const Progress *progress, const char *task, double done)
{
    if (progress->report)
        progress->report(progress->context, task, done);
}

/* For a loop over many items: reports at every 1024th. */
static inline void progress_count(const Progress *progress, const char *task, size_t item,
                                  size_t count)
{
    if (item % 1024 == 0)
        progress_report(progress, task, (double)item / (double)count);
}

#endif
