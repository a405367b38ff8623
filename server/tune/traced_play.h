/* A trace on a level, as a playtest. Each name in its column `body` is a player. */
#ifndef FOOTING_TUNE_TRACED_PLAY_H
#define FOOTING_TUNE_TRACED_PLAY_H

#include "tune/playtest.h"

/* The playtest starts zeroed, and holds the level. Free it after a failure too. */
bool traced_play_open(Playtest *playtest, const char *path, double tick_hz, Level *level,
                      Error *error);

#endif
