/* What `serve` is to do: the defaults, then the configuration file, then the flags. It owns its
 * strings, and its owner calls config_free. */
#ifndef FOOTING_CLI_CONFIG_H
#define FOOTING_CLI_CONFIG_H

#include "bake/bake.h"
#include "cli/commands.h"
#include "cli/daemon.h"
#include "cluster/cluster.h"
#include "net/log.h"
#include "service/limits.h"

#define MIN_TICK_HZ 1.0
#define MAX_TICK_HZ 1000.0

typedef struct {
    Endpoints endpoints;
    bool manual_clock;
    double tick_hz;
    bool saves_nothing, salvages;
    char *data_dir;   /* or NULL */
    char *worlds_dir; /* or NULL */
    char *record_dir; /* or NULL */
    ARRAY(GivenLevel) worlds;
    Limits limits;
    LogStyle log;
    ClusterOptions cluster; /* its `members` are NULL for a lone daemon */
} Config;

bool config_start(Config *config, Error *error);
void config_free(Config *config);

/* Errors name the file and the key. Paths in the file are relative to it. */
bool config_read(Config *config, const char *path, Error *error);

/* For flags and keys alike, so their errors name neither. */
bool config_add_listener(Config *config, const char *text, Error *error);
bool config_set_clock(Config *config, const char *text, Error *error);
bool config_set_text(char **text, const char *value, Error *error);
bool config_set_folder(char **folder, const char *path, Error *error);
/* Without a name, it takes the file's, up to the first dot. */
bool config_add_world(Config *config, const char *path, const char *name,
                      const LevelOptions *options, Error *error);

#endif
