/* A recording as a playtest. Its calls run again, so doors, vehicles and impulses are as they were,
 * in a world that only observes. Each id that made a claim is a player. */
#ifndef FOOTING_TUNE_RECORDED_PLAY_H
#define FOOTING_TUNE_RECORDED_PLAY_H

#include "tune/playtest.h"

/* The playtest starts zeroed, and borrows the path. Free it after a failure too. */
bool recorded_play_open(Playtest *playtest, const char *path, Error *error);

#endif
