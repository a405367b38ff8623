/* The flags that say how to read a level, which several commands take. */
#ifndef FOOTING_CLI_LEVEL_FLAGS_H
#define FOOTING_CLI_LEVEL_FLAGS_H

#include <getopt.h>

#include "bake/bake.h"

/* What getopt_long returns for them, clear of any command's own values. */
enum {
    LEVEL_FLAG_SCALE = 0x4000,
    LEVEL_FLAG_UP,
    LEVEL_FLAG_AXES
};

/* Entries for a table of `struct option`. */
/* clang-format off */
#define LEVEL_FLAGS                                       \
    {"scale", required_argument, NULL, LEVEL_FLAG_SCALE}, \
    {"up", required_argument, NULL, LEVEL_FLAG_UP},       \
    {"axes", required_argument, NULL, LEVEL_FLAG_AXES}
/* clang-format on */

#define LEVEL_FLAGS_HELP                                                                           \
    "  --scale S            multiply the level's size by S\n"                                      \
    "  --up y|z             which axis is up in the file\n"                                        \
    "  --axes X,Y,Z         the game's axes in terms of the level's. For Unity -x,y,z\n"           \
    "                       and for Unreal x,z,y; if Z is up, -x,z,-y and x,-y,z\n"

/* Takes the value of one of the three flags. Failure is bad usage. */
bool level_flag_take(LevelOptions *options, int flag, const char *value, Error *error);

#endif
