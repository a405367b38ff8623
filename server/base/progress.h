/* How long work tells its caller where it is. A zeroed one tells nobody. */
#ifndef FOOTING_BASE_PROGRESS_H
#define FOOTING_BASE_PROGRESS_H

typedef struct {
    /* `done` runs from 0 to 1 within a stage, and is negative where that can't be known. */
    void (*report)(void *context, const char *stage, double done);
    void *context;
} Progress;

static inline void progress_report(const Progress *progress, const char *stage, double done)
{
    if (progress->report)
        progress->report(progress->context, stage, done);
}

#endif
