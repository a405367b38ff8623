/* A driver's rows as a file: the track's name, and then a line for each Attempt. */
#ifndef FOOTING_ADVERSARY_DRIVERS_SCRIPT_H
#define FOOTING_ADVERSARY_DRIVERS_SCRIPT_H

#include "tests/adversary/drivers/game.h"

#define MAX_ATTEMPTS 1500

typedef struct {
    size_t count;
    Attempt attempts[MAX_ATTEMPTS];
} DriverScript;

/* To what a file holds, so that a script reruns bit for bit. */
Attempt attempt_rounded(Attempt attempt);

/* These exit with a message on a fault. */
void driver_script_write(const DriverScript *script, const Track *track, const char *path);
const Track *driver_script_read(DriverScript *script, const char *path);

/* Leaves out rows for as long as the rest still break that bound by `excess`. */
void driver_script_shrink(DriverScript *script, const Track *track, Level *level, bool observes,
                          DriverBound bound, double excess);

#endif
