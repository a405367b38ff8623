#include "cli/load/options.h"

#include <getopt.h>

#include "base/array.h"
#include "cli/usage.h"

static const struct {
    const char *name;
    size_t offset;
    double least, most, usual;
    bool whole;
    const char *help;
} NUMBERS[] = {
    {"bodies", offsetof(Load, bodies), 1, 1e6, 100, true, "bots in all"},
    {"connections", offsetof(Load, connections), 1, 1e4, 1, true, "connections that share them"},
    {"rate", offsetof(Load, rate), 1, 1000, 20, false, "rows a second from each bot"},
    {"batch", offsetof(Load, batch), 1, 1e5, 1000, true, "most rows in one call"},
    {"seconds", offsetof(Load, seconds), 0.001, 86400, 10, false, "how long the bots walk"},
    {"cheats", offsetof(Load, cheats), 0, 1, 0, false, "share of bots that cheat, from 0 to 1"},
    {"seed", offsetof(Load, seed), 0, 9e15, 1, true, "chooses the routes and the tricks"},
    {"timeout", offsetof(Load, timeout), 0.01, 3600, 10, false, "seconds that the daemon may lag"},
    {"first-id", offsetof(Load, first_id), 1, 9e15, 0, true,
     "the first bot's id (a random high one)"},
    {"passengers", offsetof(Load, passengers), 1, MAX_PASSENGERS, 12, true, "who take the ferry"},
    {"ferry-yaw", offsetof(Load, ferry_yaw), -360, 360, 0, false, "the ferry's yaw, in degrees"},
    {"tourists", offsetof(Load, tourists), 1, MAX_TOURISTS, 8, true, "who go round the waypoints"},
    {"carts", offsetof(Load, carts), 1, MAX_CARTS, 2, true, "that go round the circuit"},
    {"circuit-radius", offsetof(Load, circuit_radius), 3, 1e4, 12, false, "in metres"},
    {"max-p99-ms", offsetof(Load, max_p99_ms), 0, 1e7, NAN, false, "fail if p99 latency is higher"},
    {"min-moves", offsetof(Load, min_moves), 0, 1e9, NAN, false, "fail with fewer rows a second"},
    {"max-corrected", offsetof(Load, max_corrected), 0, 9e15, NAN, true,
     "fail if more honest rows aren't accepted"},
    {"min-caught", offsetof(Load, min_caught), 0, 1, NAN, false,
     "fail if a smaller share of the cheats is corrected"},
};

enum {
    CONNECT = COUNT_OF(NUMBERS),
    WORLD,
    FERRY,
    BERTH,
    LANDING,
    WAYPOINT,
    CART,
    CIRCUIT,
    BASE,
    JSON,
    HELP,
    OPTION_COUNT
};

void options_print_help(void)
{
    puts("Usage: footing load [OPTION...]\n\n"
         "Runs bots against a daemon, and reports moves per second, latency and verdicts.\n\n"
         "  --connect ADDRESS  HOST:PORT or unix:PATH (" DEFAULT_LISTEN ")\n"
         "  --world NAME       needed if the daemon serves more than one");
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        printf("  --%s N%*s%s", NUMBERS[i].name, 15 - (int)strlen(NUMBERS[i].name), "",
               NUMBERS[i].help);
        if (NUMBERS[i].usual >= NUMBERS[i].least)
            printf(" (%g)", NUMBERS[i].usual);
        putchar('\n');
    }
    puts("  --ferry MODEL      also sail a vehicle of this model to and fro, with passengers\n"
         "  --berth X,Y,Z      twice: where the ferry's origin lies at each end\n"
         "  --landing X,Y,Z    twice: where its passengers wait at each end\n"
         "  --waypoint X,Y,Z   twice or more: a ring for tourists, who swim and take pads\n"
         "  --cart MODEL       also drive vehicles of this model round a circle\n"
         "  --circuit X,Y,Z    the centre of that circle\n"
         "  --base X,Y,Z       level ground on which two bots build a hut and tear it down\n"
         "  --json             print the report as JSON\n\n"
         "FOOTING_TOKEN gives the daemon's token.");
}

static double *number_in(Load *load, size_t index)
{
    return (double *)((char *)load + NUMBERS[index].offset);
}

static bool read_number(Load *load, size_t index, const char *text, Error *error)
{
    double value, least = NUMBERS[index].least, most = NUMBERS[index].most;
    bool whole = NUMBERS[index].whole;
    if (!parse_number(text, least, most, &value) || (whole && value != floor(value)))
        return FAIL(error, ERROR_INVALID, "--%s takes a %snumber from %.16g to %.16g, not \"%s\"",
                    NUMBERS[index].name, whole ? "whole " : "", least, most, text);
    *number_in(load, index) = value;
    return true;
}

static bool read_place(Vec3 *places, int *count, int most, const char *name, const char *text,
                       Error *error)
{
    double v[3];
    const char *next = text;
    for (int i = 0; i < 3; i++) {
        char *end;
        v[i] = strtod(next, &end);
        if (end == next || *end != (i < 2 ? ',' : 0) || !isfinite(v[i]))
            return FAIL(error, ERROR_INVALID, "--%s takes X,Y,Z, not \"%s\"", name, text);
        next = end + 1;
    }
    if (*count == most)
        return FAIL(error, ERROR_INVALID, "--%s is given more than %d times", name, most);
    places[(*count)++] = load_vector(v);
    return true;
}

static bool read_end(Ends *ends, const char *name, const char *text, Error *error)
{
    return read_place(ends->at, &ends->count, COUNT_OF(ends->at), name, text, error);
}

static bool check_ferry(const Load *load, Error *error)
{
    int ends = load->ferry ? 2 : 0;
    if (load->berths.count != ends || load->landings.count != ends)
        return FAIL(error, ERROR_INVALID, "a ferry takes --ferry, two --berth and two --landing");
    return !load->ferry || vec3_distance(load->berths.at[0], load->berths.at[1]) > 0 ||
           FAIL(error, ERROR_INVALID, "the two --berth are the same place");
}

static bool take_option(Load *load, int option, const char *value, Error *error)
{
    switch (option) {
    case CONNECT:
        load->address = value;
        return true;
    case WORLD:
        load->world = value;
        return true;
    case FERRY:
        load->ferry = value;
        return true;
    case BERTH:
        return read_end(&load->berths, "berth", value, error);
    case LANDING:
        return read_end(&load->landings, "landing", value, error);
    case WAYPOINT:
        return read_place(load->waypoints, &load->waypoint_count, MAX_WAYPOINTS, "waypoint", value,
                          error);
    case CART:
        load->cart = value;
        return true;
    case CIRCUIT:
        return read_place(&load->circuit, &load->circuit_count, 1, "circuit", value, error);
    case BASE:
        return read_place(&load->base, &load->base_count, 1, "base", value, error);
    case JSON:
        load->json = true;
        return true;
    default:
        return read_number(load, (size_t)option, value, error);
    }
}

static bool check_crowd(const Load *load, Error *error)
{
    if (!load->cart != !load->circuit_count)
        return FAIL(error, ERROR_INVALID, "carts take both --cart and --circuit");
    if (load->waypoint_count == 1)
        return FAIL(error, ERROR_INVALID, "a tour takes at least two --waypoint");
    if (load->min_caught > 0 && round(load->bodies * load->cheats) == 0)
        return FAIL(error, ERROR_INVALID, "--min-caught needs a bot that cheats; raise --cheats");
    return load->connections <= load->bodies ||
           FAIL(error, ERROR_INVALID, "--connections can't be more than --bodies");
}

bool options_read(Load *load, int argc, char **argv, bool *help, Error *error)
{
    struct option options[OPTION_COUNT + 1] = {
        [CONNECT] = {"connect", required_argument, NULL, CONNECT},
        [WORLD] = {"world", required_argument, NULL, WORLD},
        [FERRY] = {"ferry", required_argument, NULL, FERRY},
        [BERTH] = {"berth", required_argument, NULL, BERTH},
        [LANDING] = {"landing", required_argument, NULL, LANDING},
        [WAYPOINT] = {"waypoint", required_argument, NULL, WAYPOINT},
        [CART] = {"cart", required_argument, NULL, CART},
        [CIRCUIT] = {"circuit", required_argument, NULL, CIRCUIT},
        [BASE] = {"base", required_argument, NULL, BASE},
        [JSON] = {"json", no_argument, NULL, JSON},
        [HELP] = {"help", no_argument, NULL, 'h'},
    };
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        options[i] = (struct option){NUMBERS[i].name, required_argument, NULL, (int)i};
        *number_in(load, i) = NUMBERS[i].usual;
    }
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == ':' || option == '?')
            return FAIL(error, ERROR_INVALID, "%s %s", argv[optind - 1],
                        option == ':' ? "needs a value" : "is not an option");
        if (option == 'h')
            *help = true;
        else if (!take_option(load, option, optarg, error))
            return false;
    }
    if (optind < argc)
        return FAIL(error, ERROR_INVALID, "unexpected argument \"%s\"", argv[optind]);
    return check_ferry(load, error) && check_crowd(load, error);
}
