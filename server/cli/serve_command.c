/* `footing serve`: makes a configuration of its flags and its file, and serves that. */

#include <malloc.h>

#include "cli/config.h"
#include "cli/level_flags.h"
#include "cli/serving.h"
#include "cli/usage.h"
#include "net/log.h"

static const char HELP[] =
    "Usage: footing serve [FILE...] [FLAG...]\n\n"
    "Serves each level, manifest or baked file as a world, named by the file's name up to its\n"
    "first dot. Flags override the configuration file.\n\n"
    "  --config FILE        a JSON configuration file\n"
    "  --listen ADDRESS     HOST:PORT or unix:PATH for MessagePack-RPC; may be repeated\n"
    "                       (" DEFAULT_LISTEN "; port 0 picks a free one)\n"
    "  --admin ADDRESS      the same for HTTP (" DEFAULT_ADMIN ")\n"
    "  --socket-mode MODE   the permissions of --listen's Unix sockets, such as 660\n"
    "  --clock KIND         realtime, or manual: time passes only through world.step\n"
    "  --tick-hz N          ticks a second (20)\n"
    "  --log-level LEVEL    debug, info (the default), warning or error\n"
    "  --log-format FORMAT  text (the default) or json\n"
    "  --worlds-dir DIR     the folder from which the admin port may load worlds\n"
    "  --record DIR         record each world's calls there, for `footing replay`\n"
    "  --data-dir DIR       where state is saved (a folder in $XDG_STATE_HOME/footing that is\n"
    "                       named for the address; none on port 0 or the manual clock)\n"
    "  --no-save            keep state in memory only\n"
    "  --salvage            if the saved state is damaged, start with what can be read\n"
    "  --cluster URL,...    be a node of a cluster, whose state is in the etcd at these URLs\n"
    "  --node NAME          its name there\n"
    "  --advertise ADDRESS  the HOST:PORT to which clients are sent (the one that it listens on)\n"
    "  --lease SECONDS      how long a node may be silent before others take its worlds (3)\n"
    "  --etcd-prefix TEXT   what the cluster's keys begin with (footing)\n"
    "  --etcd-cacert FILE   the authority that signed etcd's certificate\n"
    "  --etcd-cert FILE     this node's certificate for etcd\n"
    "  --etcd-key FILE      and its key\n"
    "  --etcd-user NAME     etcd's user, whose password is in "
    "FOOTING_ETCD_PASSWORD\n" LEVEL_FLAGS_HELP;

static const struct option FLAGS[] = {
    {"config", required_argument, NULL, 'f'},
    {"listen", required_argument, NULL, 'l'},
    {"admin", required_argument, NULL, 'a'},
    {"socket-mode", required_argument, NULL, 'm'},
    {"clock", required_argument, NULL, 'c'},
    {"tick-hz", required_argument, NULL, 't'},
    {"data-dir", required_argument, NULL, 'd'},
    {"no-save", no_argument, NULL, 'n'},
    {"salvage", no_argument, NULL, 'S'},
    {"worlds-dir", required_argument, NULL, 'w'},
    {"record", required_argument, NULL, 'r'},
    {"log-level", required_argument, NULL, 'v'},
    {"log-format", required_argument, NULL, 'j'},
    {"cluster", required_argument, NULL, 'C'},
    {"node", required_argument, NULL, 'N'},
    {"advertise", required_argument, NULL, 'A'},
    {"lease", required_argument, NULL, 'L'},
    {"etcd-prefix", required_argument, NULL, 'P'},
    {"etcd-cacert", required_argument, NULL, 'T'},
    {"etcd-cert", required_argument, NULL, 'E'},
    {"etcd-key", required_argument, NULL, 'K'},
    {"etcd-user", required_argument, NULL, 'U'},
    {"help", no_argument, NULL, 'h'},
    LEVEL_FLAGS,
    {0},
};

static bool read_tick_hz(const char *text, double *tick_hz, Error *error)
{
    return parse_number(text, MIN_TICK_HZ, MAX_TICK_HZ, tick_hz) ||
           FAIL(error, ERROR_INVALID, "expected a number from %g to %g, not \"%s\"", MIN_TICK_HZ,
                MAX_TICK_HZ, text);
}

static bool read_lease(const char *text, long *lease, Error *error)
{
    double seconds;
    if (!parse_number(text, LEAST_LEASE_SECONDS, MOST_LEASE_SECONDS, &seconds) ||
        seconds != floor(seconds))
        return FAIL(error, ERROR_INVALID, "expected a whole number from %d to %d, not \"%s\"",
                    LEAST_LEASE_SECONDS, MOST_LEASE_SECONDS, text);
    *lease = (long)seconds;
    return true;
}

static bool take_cluster_flag(ClusterOptions *it, int flag, const char *value, Error *error)
{
    const struct {
        int flag;
        char **text;
    } texts[] = {{'C', &it->members},  {'N', &it->node},    {'A', &it->advertise},
                 {'P', &it->prefix},   {'T', &it->ca_file}, {'E', &it->cert_file},
                 {'K', &it->key_file}, {'U', &it->user}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (flag == texts[i].flag)
            return config_set_text(texts[i].text, value, error);
    return flag != 'L' || read_lease(value, &it->lease_seconds, error);
}

static bool take_flag(Config *config, int flag, const char *value, Error *error)
{
    switch (flag) {
    case 'l':
        return config_add_listener(config, value, error);
    case 'a':
        return address_parse(value, &config->endpoints.admin, error);
    case 'm':
        return address_parse_mode(value, &config->endpoints.socket_mode, error);
    case 'c':
        return config_set_clock(config, value, error);
    case 't':
        return read_tick_hz(value, &config->tick_hz, error);
    case 'n':
        return config->saves_nothing = true;
    case 'S':
        return config->salvages = true;
    case 'd':
        config->saves_nothing = false;
        return config_set_folder(&config->data_dir, value, error);
    case 'v':
        return log_parse_level(value, &config->log, error);
    case 'j':
        return log_parse_format(value, &config->log, error);
    case 'w':
        return config_set_folder(&config->worlds_dir, value, error);
    case 'r':
        return config_set_folder(&config->record_dir, value, error);
    default:
        return take_cluster_flag(&config->cluster, flag, value, error);
    }
}

static void override(LevelOptions *own, const LevelOptions *flags)
{
    own->scale = flags->scale ? flags->scale : own->scale;
    own->up = (char)(flags->up ? flags->up : own->up);
    own->axes = flags->has_axes ? flags->axes : own->axes;
    own->has_axes |= flags->has_axes;
}

/* The second pass over the arguments, once the file is read. */
static bool take_arguments(Config *config, int argc, char **argv, Error *error)
{
    LevelOptions options = {0};
    bool has_listeners = false;
    optind = 0;
    for (int flag, index; (flag = getopt_long(argc, argv, "h", FLAGS, &index)) != -1;) {
        if (flag == 'l' && !has_listeners) {
            has_listeners = true;
            config->endpoints.rpc_count = 0;
        }
        if (flag >= LEVEL_FLAG_SCALE) {

            if (!level_flag_take(&options, flag, optarg, error))
                return false;
        } else if (!take_flag(config, flag, optarg, error)) {
            error_prefix(error, "--%s", FLAGS[index].name);
            return false;
        }
    }
    for (size_t i = 0; i < config->worlds.count; i++)
        override(&config->worlds.items[i].options, &options);
    for (int i = optind; i < argc; i++)
        if (!config_add_world(config, argv[i], NULL, &options, error))
            return false;
    return config->cluster.members || !(config->cluster.node || config->cluster.advertise) ||
           FAIL(error, ERROR_INVALID, "--node and --advertise need --cluster");
}

static int report_failure(const Config *config, const Error *error)
{
    if (!config->log.as_json)
        return complain_of_failure(error);
    log_set_style(config->log);
    log_line(LOG_ERROR, "%s", error->message);
    return STATUS_FAILED;
}

int serve_main(int argc, char **argv)
{
    const char *config_path = NULL;
    for (int flag; (flag = getopt_long(argc, argv, "h", FLAGS, NULL)) != -1;) {
        if (flag == 'h')
            return show_help(HELP);
        if (flag == '?')
            return complain_of_usage("serve", NULL);
        if (flag == 'f')
            config_path = optarg;
    }
    /* With a heap for each, every thread that ever opened a level would keep twice its size, which
     * malloc_trim doesn't give back. */
    mallopt(M_ARENA_MAX, 1);
    /* Left to itself this rises, and then arrays that grow in the heap leave holes behind them. */
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    Config config;
    Error error;
    bool configured = config_start(&config, &error) &&
                      (!config_path || config_read(&config, config_path, &error));
    int status;
    if (configured && !take_arguments(&config, argc, argv, &error))
        status = complain_of_usage("serve", error.message);
    else
        status =
            configured && serve(&config, &error) ? STATUS_DONE : report_failure(&config, &error);
    config_free(&config);
    return status;
}
