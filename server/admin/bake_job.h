/* Makes one level at a time while the loop runs: `footing bake` in a child process, and then the
 * baked file opened on another thread. Its owner keeps it until it is no longer busy. */
#ifndef FOOTING_ADMIN_BAKE_JOB_H
#define FOOTING_ADMIN_BAKE_JOB_H

#include <limits.h>
#include <uv.h>

#include "bake/bake.h"

/* `level` is borrowed, or NULL with an error. */
typedef void BakeryDone(void *context, Level *level, const Error *error);

typedef struct Bakery {
    bool busy, running, opens;
    LevelOptions options;
    BakeryDone *done;
    void *context;
    char output[PATH_MAX];
    FILE *complaints;
    uv_process_t child;
    uv_timer_t patience;
    uv_work_t opening;
    Level *level;
    Error error, opening_error; /* the second is the other thread's */
} Bakery;

/* If this succeeds, `done` is called in a later turn of the loop. */
bool bakery_start(Bakery *bakery, uv_loop_t *loop, const char *path, const LevelOptions *options,
                  BakeryDone *done, void *context, Error *error);
/* Makes a bake under way fail soon. */
void bakery_cancel(Bakery *bakery, const char *reason);

#endif
